import { planMessages } from "../../layout/messages.ts";
import type { Plan } from "../../layout/plan.ts";
import { Unplannable } from "../../layout/unplannable.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { shareSender, type Message, type Protocol } from "../../model/protocol.ts";

/** Each frame of a format must be one that a decoder can follow, and that tells which message it is. */
export function* checkFrames(protocol: Protocol): Iterable<Diagnostic> {
  if (!protocol.format) return;
  const planOf = planMessages(protocol);
  const planned: { message: Message; plan: Plan }[] = [];
  for (const message of protocol.messages) {
    try {
      planOf(message, "encode");
      planned.push({ message, plan: planOf(message, "decode") });
    } catch (error) {
      if (!(error instanceof Unplannable)) throw error;
      const { place, message: cause, fix } = error;
      const path = [message.name, place.path(() => "")].filter(Boolean).join(".");
      yield diagnostic("bad-form", place.type.at ?? message.at, { cause: `${path}: ${cause}`, fix });
    }
  }
  const byId = new Map<number, typeof planned>();
  for (const each of planned) {
    const { message, plan } = each;
    const { envelope, size } = plan.frame!;
    if (size.min < (envelope.length?.uncovered ?? 0)) {
      const cause = `The length of the smallest frame of ${message.name} would be below 0.`;
      yield diagnostic("bad-envelope", message.at, { cause, fix: "Correct the length's plus." });
    }
    const earlier = byId.get(message.id) ?? [];
    const twin = earlier.find((other) => shareSender(other.message, message) && !canTellApart(other.plan, plan));
    if (twin) yield diagnostic("ambiguous-frame", message.at, { first: twin.message.name, second: message.name });
    byId.set(message.id, [...earlier, each]);
  }
}

function canTellApart(a: Plan, b: Plan): boolean {
  const [first, second] = [a.frame!, b.frame!];
  if (first.envelope !== second.envelope || first.size.max < second.size.min || second.size.max < first.size.min)
    return true;
  const accepted = leadingValues(a);
  return [...leadingValues(b)].some(([where, raws]) => accepted.get(where)?.every((raw) => !raws.includes(raw)));
}

/** The numbers that a decoder accepts for each constant and enum, by their fixed place. */
function leadingValues({ ops }: Plan): Map<string, bigint[]> {
  const leaves = ops.flatMap((op) => (op.op === "block" && op.cursor === "start" ? op.leaves : []));
  const values = new Map<string, bigint[]>();
  for (const { codec, offset, bits, order } of leaves) {
    const where = JSON.stringify([offset, bits, order]);
    if (codec.kind === "constant" && codec.error) values.set(where, [codec.raw]);
    if (codec.kind === "enum")
      values.set(
        where,
        codec.cases.map(({ raw }) => BigInt(raw)),
      );
  }
  return values;
}
