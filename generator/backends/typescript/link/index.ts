import { isCompanion, type Transport } from "../../../model/protocol.ts";
import {
  hex32,
  largestInOf,
  largestOf,
  type LinkMessage,
  type LinkDefinition,
  type LinkPlan,
  linkPlanOf,
  type LinkRole,
} from "../../shared/link-plan.ts";
import type { TsContext } from "../context.ts";
import { exportsOf } from "../linker.ts";
import { Services } from "./services.ts";
import { camelCase } from "../../../model/names.ts";
import { refusalBlocks } from "./refusals.ts";
import { template } from "../../shared/templates.ts";

/** The files of runtime/typescript that each transport adds. They bring what they import. */
const TRANSPORTS: Record<Transport, string[]> = {
  serial: ["serial-adapters", "serial-tap", "serial-log"],
  websocket: ["websocket-adapters", "page", "stand-in"],
  packet: ["packet"],
};

/** Each role with its dispatcher and, if the protocol names transports, the link that the roles run on. */
export function linkBlocks(context: TsContext): string[] {
  const { compiled, protocol } = context;
  if (compiled.messages.length === 0 || protocol.format) return [];
  const link = protocol.link ? ["link", ...protocol.link.transports.flatMap((name) => TRANSPORTS[name])] : [];
  const plan = linkPlanOf(compiled);
  const has = (use: "owns" | "gives"): boolean => plan.roles.some((role) => role[use].length > 0);
  if (has("owns")) link.push("replica");
  if (has("gives")) link.push("transfers");
  if (has("owns") || protocol.link?.transports.includes("websocket")) link.push("server");
  const refusals = protocol.link ? refusalBlocks(plan, context) : [];
  return [...roleBlocks(plan, context), ...refusals, ...["roles", ...link].map(exportsOf)];
}

const fill = (name: string, data: object): string => template("typescript/link", name, data).trimEnd();
const quoted = (texts: string[]): string => `[${texts.map((text) => JSON.stringify(text)).join(", ")}]`;

/** The protocol as plain data, each role with the codecs that it needs, and the decoder of any message. */
function roleBlocks(plan: LinkPlan, context: TsContext): string[] {
  const { protocol, names } = context;
  const spec = names.internal("wireSpec");
  const releases = plan.releases.map(({ label, layouts }) => {
    const entries = layouts.flatMap((layout, at) =>
      layout < 0 ? [] : `${plan.messages[at]!.definition.id}: ${layout}`,
    );
    return `{ label: ${JSON.stringify(label)}, layouts: { ${entries.join(", ")} } }`;
  });
  const services = new Services(plan, names);
  const roles = plan.roles.map((role) =>
    fill("role.ts", { spec, ...roleView(role, context), ...services.viewOf(role) }),
  );
  return [
    fill("any-message.ts", {
      type: names.extra("AnyMessage"),
      name: names.extra("messageFromBytes"),
      messages: plan.messages
        .filter(({ definition }) => !isCompanion(definition))
        .map(({ definition }) => ({
          ...definition,
          type: names.local(definition.name),
          decode: names.codec(definition.name, "decode"),
        })),
    }),
    fill("spec.ts", {
      spec,
      key: hex32(plan.key),
      digest: hex32(plan.digest),
      ...(protocol.link?.heartbeat ?? { everyMs: 0, missed: 0 }),
      roles: plan.roles.map(({ name, key }) => ({ name, key: hex32(key) })),
      definitions: plan.definitions.map(definitionText),
      releases,
    }),
    ...services.blocks,
    ...roles,
  ];
}

function definitionText({ name, key, fingerprints, current, message }: LinkDefinition): string {
  const properties = [
    `name: "${name}"`,
    `key: ${message ? key : hex32(key)}`,
    `fingerprints: [${fingerprints.map(hex32).join(", ")}]`,
    message ? `from: ${quoted(message.from)}, to: ${quoted(message.to)}` : "table: true",
    !current && "former: true",
    message?.reply && `reply: ${message.reply.definition.id}`,
    message?.definition.evenOnMismatch && "evenOnMismatch: true",
    message?.definition.kind && `kind: "${message.definition.kind}"`,
    message?.definition.kind === "transfer" && `maxBytes: ${message.definition.maxBytes}`,
  ];
  return `{ ${properties.filter(Boolean).join(", ")} }`;
}

function roleView(role: LinkRole, { protocol, names, codecs }: TsContext): object {
  const exchanges = (messages: LinkMessage[], written: "value" | "reply"): string =>
    messages
      .map(({ definition, reply }) => {
        const typed = (key: typeof written, name: string): string =>
          `${key}: ${key === written ? `DeepReadonly<${names.local(name)}>` : names.local(name)}`;
        const answer = reply ? `; ${typed("reply", reply.definition.name)}` : "";
        return `| { message: "${definition.name}"; ${typed("value", definition.name)}${answer} }`;
      })
      .join("\n  ") || "never";
  return {
    role: role.name,
    partner: role.partner,
    name: names.extra(`${camelCase(role.name)}Role`),
    use: protocol.link ? "createLink" : "createSender and createDispatcher",
    sends: exchanges(role.sends, "value"),
    receives: exchanges(role.receives, "reply"),
    largestOut: largestOf(role.encodes),
    largestIn: largestInOf(role),
    encoders: role.encodes.map(({ definition, encode }) => `${definition.id}: ${codecs.nameOf(encode)}`),
    decoders: role.decodes.map(({ definition, decode }) => `${definition.id}: ${codecs.nameOf(decode)}`),
  };
}
