import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { checkPacket, LINK, nameKey } from "../model/link.ts";
import type { Protocol, Transport } from "../model/protocol.ts";
import { LIMITS, wireSize } from "../model/sizes.ts";
import { heightOf } from "../model/types.ts";
import { isWhole, repeats } from "./walk.ts";

export function* checkLink(protocol: Protocol): Iterable<Diagnostic> {
  const { link, roles, messages, tables, at } = protocol;
  if (!link) return;
  for (const option of ["everyMs", "missed"] as const) {
    const [value, least] = [link.heartbeat[option], LINK.leastHeartbeat[option]];
    if (value < least) yield diagnostic("hasty-heartbeat", at, { option, value, least });
  }
  if (roles.length > LINK.roles) yield diagnostic("too-many-roles", at, { count: roles.length, most: LINK.roles });
  for (const [what, names] of Object.entries({ roles, tables: tables.map(({ name }) => name) })) {
    for (const { first, again } of repeats(names, nameKey))
      yield diagnostic("same-key", at, { what, first, second: again });
  }
  for (const message of messages) yield* checkPacket(protocol, message, 1 + wireSize(message.type).max, []);
}

const TRANSPORTS: Transport[] = ["serial", "websocket", "packet"];

export function* checkLinkOptions({ link, at }: Protocol): Iterable<Diagnostic> {
  if (!link) return;
  const bad = (cause: string, fix: string): Diagnostic => diagnostic("bad-link", at, { cause, fix });
  for (const name of link.transports.filter((transport) => !TRANSPORTS.includes(transport))) {
    yield bad(`There is no transport ${JSON.stringify(name)}.`, `Use one of ${TRANSPORTS.join(", ")}.`);
  }
  for (const { again } of repeats(link.transports))
    yield bad(`The transport "${again}" is listed twice.`, "Remove one.");
  const numbers = [
    ["The heartbeat's everyMs", link.heartbeat.everyMs, 65_535],
    ["The heartbeat's missed", link.heartbeat.missed, 255],
    ["maxSize", link.maxSize ?? 1, LIMITS.wireBytes],
  ] as const;
  for (const [what, value, most] of numbers) {
    if (!isWhole(value, 1, most)) yield bad(`${what} cannot be ${value}.`, `Use a whole number from 1 to ${most}.`);
  }
  if (link.maxSize !== undefined && !link.transports.includes("packet")) {
    yield bad("maxSize limits only the packet transport.", 'Add "packet" to the transports, or remove maxSize.');
  }
}

const NOUNS = { failure: "An error", synced: "Synced state", write: "Synced state", transfer: "A transfer" };

export function* checkServices({ link, messages }: Protocol): Iterable<Diagnostic> {
  const isOrdered = link?.transports.some((transport) => transport !== "packet");
  for (const { kind, name, maxBytes = 0, type, at } of messages) {
    const bad = (cause: string, fix: string): Diagnostic => diagnostic("bad-service", at, { cause, fix });
    if (kind && !(kind === "failure" ? link : isOrdered))
      yield bad(`${NOUNS[kind]} needs a link.`, 'Give the protocol the transport "websocket" or "serial".');
    if (!isWhole(maxBytes, 0, 2 ** 32 - 1))
      yield bad(`The maxBytes of ${name} cannot be ${maxBytes}.`, "Use a whole number below 2^32.");
    if (kind === "synced" && heightOf(type) > LIMITS.depth)
      yield bad(
        `The state of ${name} nests too deeply: its changes take up to five levels for each of its own.`,
        "Flatten some of the levels.",
      );
  }
}
