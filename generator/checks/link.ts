import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { checkPacket, LINK, nameKey } from "../model/link.ts";
import type { Protocol } from "../model/protocol.ts";
import { wireSize } from "../model/sizes.ts";
import { repeats } from "./walk.ts";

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
