import { isExtended } from "../../model/can.ts";
import { decodeAny } from "../../codec/identify.ts";
import { encode } from "../../codec/interpreter.ts";
import { codecOf } from "../../codec/messages.ts";
import type { Message, Protocol } from "../../model/protocol.ts";
import { shareSender } from "../../model/protocol.ts";
import { orRefused, type Refused } from "./codec.ts";

/** Undefined if the encoder refuses the value, as a format's does with one whose bits mean "not available". */
export function bytesOf(protocol: Protocol, message: Message, value: unknown): Uint8Array | undefined {
  const bytes = orRefused(() => encode(codecOf(protocol, message, "encode"), value));
  return bytes instanceof Uint8Array ? bytes : undefined;
}

/** What a side makes of the bytes of `sent`. `paired` is its own version of that message, which wins a tie. */
export function hear(
  protocol: Protocol,
  bytes: Uint8Array,
  sent: Message,
  paired: Message | undefined,
): { reader: Message; value: unknown } | Refused {
  const readers = protocol.messages
    .filter((message) => (protocol.format ? shareSender(message, sent) : message.id === sent.id))
    .filter(
      (message) => !sent.envelope?.canIdBits || (message.id === sent.id && isExtended(message) === isExtended(sent)),
    )
    .sort((a, b) => Number(b === paired) - Number(a === paired));
  const [attempt] = decodeAny(readers, (message) => codecOf(protocol, message, "decode"), bytes);
  if (attempt && "value" in attempt) return { reader: attempt.candidate, value: attempt.value };
  const { code, path } = attempt?.refusal ?? ({ code: "WRONG_ID", path: "" } as const);
  return { outcome: "refused", code, path };
}
