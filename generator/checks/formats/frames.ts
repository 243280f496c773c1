import type { Routine } from "../../codec/ir.ts";
import { lower } from "../../codec/lower.ts";
import { messageEntries } from "../../codec/messages.ts";
import { LayoutError } from "../../codec/place.ts";
import { casesAt } from "../../codec/shape-of.ts";
import { isOpen } from "../../model/types.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { shareSender, type Message, type Protocol } from "../../model/protocol.ts";

/** Each frame of a format must be one that a decoder can follow, and that tells which message it is. */
export function* checkFrames(protocol: Protocol): Iterable<Diagnostic> {
  if (!protocol.format) return;
  const encoded = messageEntries(protocol, "encode");
  const lowered: { message: Message; decoder: Routine }[] = [];
  for (const [index, entry] of messageEntries(protocol, "decode").entries()) {
    const message = protocol.messages[index]!;
    try {
      lower([encoded[index]!], "encode", true);
      const decoder = lower([entry], "decode", true).entries[0]!.fields;
      // A CAN frame has no envelope to check, and its id alone tells its message.
      if (decoder) lowered.push({ message, decoder });
    } catch (error) {
      if (!(error instanceof LayoutError)) throw error;
      const { place, message: cause, fix } = error;
      const path = [message.name, place.path(() => "")].filter(Boolean).join(".");
      yield diagnostic("bad-form", place.type.at ?? message.at, { cause: `${path}: ${cause}`, fix });
    }
  }
  const byId = new Map<number, typeof lowered>();
  for (const each of lowered) {
    const { message, decoder } = each;
    const { envelope, size } = decoder.frame!;
    if (size.min < (envelope.length?.uncovered ?? 0)) {
      const cause = `The length of the smallest frame of ${message.name} would be below 0.`;
      yield diagnostic("bad-envelope", message.at, { cause, fix: "Correct the length's plus." });
    }
    const earlier = byId.get(message.id) ?? [];
    const twin = earlier.find((other) => shareSender(other.message, message) && !canTellApart(other.decoder, decoder));
    if (twin) yield diagnostic("ambiguous-frame", message.at, { first: twin.message.name, second: message.name });
    byId.set(message.id, [...earlier, each]);
  }
}

function canTellApart(a: Routine, b: Routine): boolean {
  const [first, second] = [a.frame!, b.frame!];
  if (first.envelope !== second.envelope || first.size.max < second.size.min || second.size.max < first.size.min)
    return true;
  const accepted = leadingValues(a);
  return [...leadingValues(b)].some(([where, raws]) => accepted.get(where)?.every((raw) => !raws.includes(raw)));
}

/** The numbers that a decoder accepts for each constant and enum, by their fixed place. */
function leadingValues({ body }: Routine): Map<string, bigint[]> {
  const notes = body.filter((each) => each.op === "note").filter(({ fixed }) => fixed?.from === "start");
  return new Map(
    notes.flatMap(({ is, place, fixed, bits, order, raw }) => {
      const accepted =
        is === "constant"
          ? [raw!]
          : is === "value" && !isOpen(place.type) && casesAt(place)?.map((each) => BigInt(each.raw));
      return accepted ? [[JSON.stringify([fixed, bits, order]), accepted] as const] : [];
    }),
  );
}
