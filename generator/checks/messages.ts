import { type Diagnostic, diagnostic } from "../model/diagnostics/index.ts";
import { isCompanion, type Message, type Protocol } from "../model/protocol.ts";
import { isWhole, repeats } from "./walk.ts";

const LAST_ID = 255;

/** An external format has its own rules for ids, in formats/. */
export function* checkIds({ messages: all, format }: Protocol): Iterable<Diagnostic> {
  if (format) return;
  const messages = all.filter((message) => !isCompanion(message));
  const hasId = ({ id }: Message): boolean => isWhole(id, 1, LAST_ID);
  for (const message of messages) if (!hasId(message)) yield diagnostic("bad-id", message.at, message);

  const used = new Set(messages.map(({ id }) => id));
  const free = Array.from({ length: LAST_ID }, (_, index) => index + 1).filter((id) => !used.has(id));
  const reported = new Set<string>();
  for (const { first, again } of repeats(messages.filter(hasId), ({ id }) => id)) {
    // A loop can give one id to many messages, all from one line.
    const mistake = JSON.stringify([again.id, again.at ?? again.name]);
    if (reported.has(mistake)) continue;
    reported.add(mistake);
    yield diagnostic("duplicate-id", again.at, {
      first: first.name,
      second: again.name,
      id: again.id,
      free: free.shift(),
    });
  }
}

export function* checkRoles({ roles, messages, at }: Protocol): Iterable<Diagnostic> {
  const doubled = new Set(repeats(roles).map(({ again }) => again));
  for (const role of doubled) yield diagnostic("duplicate-role", at, { role, where: "the protocol's roles" });

  const known = new Set(roles);
  for (const message of messages.filter((each) => !isCompanion(each))) {
    const { name } = message;
    for (const key of ["from", "to"] as const) {
      if (roles.length > 0 && message[key].length === 0)
        yield diagnostic("no-role", message.at, { message: name, key });
      for (const role of message[key]) {
        if (!known.has(role)) yield diagnostic("unknown-role", message.at, { message: name, role, roles });
      }
      for (const { again: role } of repeats(message[key])) {
        if (!doubled.has(role))
          yield diagnostic("duplicate-role", message.at, { role, where: `the "${key}" of ${name}` });
      }
    }
  }
}

export function* checkReplies({ roles, messages }: Protocol): Iterable<Diagnostic> {
  const known = new Set(roles);
  const hasRoles = ({ from, to }: Message): boolean =>
    [from, to].every((list) => list.length > 0 && list.every((role) => known.has(role)));
  const byName = new Map(messages.filter(hasRoles).map((message) => [message.name, message]));
  for (const request of byName.values()) {
    const reply = byName.get(request.reply ?? "");
    if (!reply) continue;
    for (const [key, opposite] of [
      ["from", "to"],
      ["to", "from"],
    ] as const) {
      // A role that could only be talking to itself, as when "from" is left out, does not count.
      const others = request[opposite].filter((role) => request[key].some((peer) => peer !== role));
      const role = (others.length > 0 ? others : request[opposite]).find((needed) => !reply[key].includes(needed));
      if (role === undefined) continue;
      yield diagnostic("reply-roles", request.at, { request: request.name, reply: reply.name, role, key });
      break;
    }
  }
}
