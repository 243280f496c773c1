import type { Compiled } from "../../compile.ts";
import type { FrameEnvelope } from "../../runtime/typescript/envelope.ts";

/** A format's envelopes, each with its messages, in the order of their first use. */
export function envelopesOf({
  messages,
}: Compiled): { envelope: FrameEnvelope; number: string; messages: Compiled["messages"] }[] {
  const envelopeOf = ({ today }: Compiled["messages"][0]): FrameEnvelope => today.decode.frame!.envelope;
  const all = [...new Set(messages.map(envelopeOf))];
  return all.map((envelope, index) => ({
    envelope,
    // What tells their names apart, if there are several.
    number: all.length > 1 ? String(index + 1) : "",
    messages: messages.filter((message) => envelopeOf(message) === envelope),
  }));
}
