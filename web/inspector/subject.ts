import { codecOf } from "../../generator/codec/messages.ts";
import type { Routine } from "../../generator/codec/ir.ts";
import type { Message, Protocol } from "../../generator/model/protocol.ts";
import type { WireSpec } from "../../generator/runtime/typescript/roles.ts";
import type { StreamParser } from "../../generator/runtime/typescript/stream-parser.ts";
import type { Served } from "./served.ts";

/** A declared message. Its generated decoder reads the traffic, and its routine explains the frame that is selected. */
export interface Known {
  message: Message;
  routine: Routine;
  decode(bytes: Uint8Array): unknown;
}

/** The protocol under inspection. */
export interface Subject {
  protocol: Protocol;
  spec: WireSpec | undefined;
  messages: Known[];
  createParser(from?: string): StreamParser<{ message: string }>;
}

export async function subjectOf({ protocol, spec, module, parser, decoders }: Served): Promise<Subject> {
  const generated = (await import(module)) as Record<string, never>;
  const messages = protocol.messages.map((message, index): Known => ({
    message,
    routine: codecOf(protocol, message, "decode"),
    decode: generated[decoders[index]!]!,
  }));
  return { protocol, spec, messages, createParser: generated[parser]! };
}
