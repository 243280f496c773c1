// A protocol's messages as entries. Only here does it matter whether they have an id in front, or an envelope.
import type { Message, Protocol } from "../model/protocol.ts";
import { frameShape, framesOf, type Frame } from "./frame.ts";
import type { Direction, Routine } from "./ir.ts";
import { lower, type Entry } from "./lower.ts";
import { shapeOf } from "./shape-of.ts";

/** Both directions have the very same frames. */
const framed = new WeakMap<Message[], Map<Message, Frame>>();

/** Each message in its current layout. */
export function messageEntries({ format, messages }: Protocol, direction: Direction): Entry[] {
  const frames = format && (framed.get(messages) ?? framed.set(messages, framesOf(messages)).get(messages));
  return messages.map((message) => ({
    name: message.name,
    type: message.type,
    layouts: new Map([[0, format ? frameShape(message, format, direction === "decode") : shapeOf(message.type)]]),
    ...(frames ? { frame: frames.get(message) } : { id: message.id }),
  }));
}

const lowered = new WeakMap<Protocol, Partial<Record<Direction, Routine[]>>>();

/** A message's codec in its current layout, for the interpreter. It is lowered when it is first needed. */
export function codecOf(protocol: Protocol, message: Message, direction: Direction): Routine {
  const known = lowered.get(protocol) ?? lowered.set(protocol, {}).get(protocol)!;
  return (known[direction] ??= lower(messageEntries(protocol, direction), direction).entries)[
    protocol.messages.indexOf(message)
  ]!;
}
