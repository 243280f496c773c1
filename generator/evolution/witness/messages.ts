import type { ErrorCode } from "../../model/errors.ts";
import { rolesOf } from "../../model/link.ts";
import type { Message, Protocol } from "../../model/protocol.ts";
import type { Comparison } from "../compare.ts";
import { candidate, STYLES } from "./candidates.ts";
import { Codec, orRefused } from "./codec.ts";
import { bytesOf, hear } from "./exchange.ts";
import { meaningOf } from "./meaning.ts";
import { search } from "./search.ts";
import type { Carried, Reading, Side, Witness } from "./witness.ts";

const other = (side: Side): Side => (side === "old" ? "current" : "old");

export function messageWitness(
  comparison: Comparison<Message>,
  protocols: Record<Side, Protocol>,
): Witness | undefined {
  const { old, current, changes, bridge } = comparison;

  function attempt(writer: Side, value: unknown): Witness | undefined {
    const [message, paired] = [comparison[writer]!, comparison[other(writer)]];
    const bytes = bytesOf(protocols[writer], message, value);
    if (!bytes) return undefined;
    const sent = { writer, name: message.name, value, bytes };
    const heard = hear(protocols[other(writer)], bytes, message, paired);
    if ("code" in heard) return { ...sent, reading: heard };

    const { reader, value: read } = heard;
    if (reader !== paired) return { ...sent, reading: { outcome: "misread", name: reader.name, value: read } };
    const [was, now] = writer === "old" ? [value, read] : [read, value];
    const meaning = meaningOf({ type: old.type, value: was }, { type: current!.type, value: now }, writer, reader.name);
    const isRenamed = meaning.outcome === "same" && message.name !== reader.name;
    return { ...sent, reading: isRenamed ? { outcome: "renamed", name: reader.name, value: read } : meaning };
  }

  const byHeader = current?.id === old.id ? headerWitness({ old, current }, protocols) : undefined;
  const witness = byHeader ?? search({ old: old.type, current: current?.type }, changes, attempt);
  if (!bridge || !witness) return witness;
  const across = new Codec(current!.type, old.id, bridge);
  const carried = orRefused((): Carried => {
    if (witness.writer === "old") return { outcome: "carried", value: across.decode(witness.bytes) };
    const bytes = across.encode(witness.value);
    return { outcome: "carried", value: new Codec(old.type, old.id).decode(bytes), bytes };
  });
  return { ...witness, bridge: carried };
}

/** Any message of the older side, for a change that lets none through. */
export function unheardWitness(old: Protocol, code: ErrorCode): Witness | undefined {
  return old.messages[0] && anyValueOf(old, old.messages[0], "old", { outcome: "refused", code, path: "" });
}

function anyValueOf(protocol: Protocol, message: Message, writer: Side, reading: Reading): Witness | undefined {
  for (const style of STYLES) {
    const value = candidate(message.type, style);
    const bytes = bytesOf(protocol, message, value);
    if (bytes) return { writer, name: message.name, value, bytes, reading };
  }
  return undefined;
}

/** Other roles or another reply show whatever the value is. */
function headerWitness(messages: Record<Side, Message>, protocols: Record<Side, Protocol>): Witness | undefined {
  // A format's parser checks neither. It looks among the sender's messages, which the search does too.
  if (protocols.old.format ?? protocols.current.format) return undefined;
  for (const writer of ["old", "current"] as const) {
    const role = strayRole(messages[writer], messages[other(writer)], protocols[writer]);
    const refused: Reading = { outcome: "refused", code: "WRONG_ROLE", path: "" };
    if (role) return { ...anyValueOf(protocols[writer], messages[writer], writer, refused)!, role };
  }
  const writer: Side = messages.old.reply === undefined ? "current" : "old";
  const [awaited, given] = [writer, other(writer)].map((side) => replyOf(messages[side], protocols[side]));
  if (awaited?.id === given?.id) return undefined;
  return anyValueOf(protocols[writer], messages[writer], writer, {
    outcome: "unanswered",
    awaited: titleOf(awaited)!,
    given: titleOf(given),
  });
}

/** A sender or a receiver that the writer allows, and the reader does not. */
function strayRole(written: Message, read: Message, protocol: Protocol): Witness["role"] {
  for (const direction of ["from", "to"] as const) {
    const allowed = written[direction].length > 0 ? written[direction] : rolesOf(protocol);
    const name = read[direction].length > 0 ? allowed.find((role) => !read[direction].includes(role)) : undefined;
    if (name) return { direction, name };
  }
  return undefined;
}

function replyOf({ reply }: Message, { messages }: Protocol): Message | undefined {
  return reply === undefined ? undefined : messages.find(({ name }) => name === reply);
}

function titleOf(message: Message | undefined): string | undefined {
  return message && `${message.name} (id ${message.id})`;
}
