import { hex32, type LinkDefinition } from "../../shared/link-plan.ts";
import { template } from "../../shared/templates.ts";
import type { LinkContext } from "./names.ts";

/** Fills in one of this folder's templates. Each may use the prefix as `wp` and `WP`. */
export function fill(name: string, { names }: LinkContext, data: object): string {
  return template("c/link", name, { wp: names.c.prefix, WP: names.c.PREFIX, ...data }).trimEnd();
}

export function roleConstants(context: LinkContext): string {
  const roles = context.plan.roles.map(({ name }, index) => ({ macro: context.names.role(name), number: index + 1 }));
  return fill("roles.h", context, { roles });
}

/** What the runtime knows of the protocol when it is compiled. */
export function specConstants(context: LinkContext, hasLargeBuffers: boolean): string {
  const { protocol, plan } = context;
  const { transports, heartbeat } = protocol.link!;
  return fill("spec.h", context, {
    key: hex32(plan.key),
    digest: hex32(plan.digest),
    ...heartbeat,
    roles: plan.roles.length,
    roleBits: [8, 16, 32].find((bits) => plan.roles.length <= bits),
    messages: plan.messages.length,
    definitions: plan.definitions.length,
    has: {
      websocket: Number(transports.includes("websocket")),
      packet: Number(transports.includes("packet")),
      services: Number(plan.messages.some(({ definition: { kind } }) => kind === "synced" || kind === "transfer")),
      largeBuffers: Number(hasLargeBuffers),
    },
  });
}

/** The constant tables that the handshake and the checks of roles read. */
export function specDefinitions(context: LinkContext): string {
  const { protocol, plan, names } = context;
  const { PREFIX } = names.c;
  const mask = (roles: string[] = []): string =>
    `0x${plan.roles.reduce((bits, { name }, at) => bits + (roles.includes(name) ? 2 ** at : 0), 0).toString(16)}`;
  const flags = ({ message, current }: LinkDefinition): string =>
    [
      !message && "TABLE",
      current && "CURRENT",
      message?.definition.evenOnMismatch && "EVEN_ON_MISMATCH",
      message?.definition.kind === "synced" && "SYNCED",
      ["write", "transfer"].includes(message?.definition.kind ?? "") && "ACCEPTED",
    ]
      .flatMap((flag) => (flag ? `${PREFIX}_LINK_DEFINITION_${flag}` : []))
      .join(" | ");
  const fingerprints = names.symbol("fingerprints");
  let offset = 0;
  const definitions = plan.definitions.map((definition) => ({
    name: definition.name,
    key: definition.message ? definition.key : hex32(definition.key),
    flags: flags(definition),
    reply: definition.message?.reply?.definition.id ?? 0,
    count: definition.fingerprints.length,
    offset: (offset += definition.fingerprints.length) - definition.fingerprints.length,
    fingerprints: definition.fingerprints.map(hex32).join(", "),
    from: mask(definition.message?.from),
    to: mask(definition.message?.to),
  }));
  const releases = plan.releases.map(({ label, layouts }, index) => ({
    label: JSON.stringify(label).replaceAll("?", "\\?"),
    index,
    entries: layouts.map((layout) => (layout < 0 ? "0" : `${PREFIX}_LINK_AGREED | ${layout}`)),
  }));
  return fill("spec.c", context, {
    symbols: {
      fingerprints,
      layouts: names.symbol("release", "layouts"),
    },
    hasPackets: protocol.link!.transports.includes("packet"),
    roles: plan.roles.map(({ name, key }) => ({ name, key: hex32(key) })),
    definitions,
    releases,
  });
}
