import type { Type } from "../../model/types.ts";
import type { Change } from "../change.ts";
import { candidate, STYLES, type Focus } from "./candidates.ts";
import type { Reading, Side, Witness } from "./witness.ts";

/** A silent misread tells the most. */
const TELLING: Reading["outcome"][] = [
  "misread",
  "refused",
  "unread",
  "unknown",
  "unanswered",
  "renamed",
  "same",
  "loaded",
];

/** These two keep the time linear in the size of a message, however much of it has changed. */
const MOST_CHANGES = 4;
const MOST_BYTES = 32_768;

/** Below this many bytes, distinct values tell more than a shorter witness of zeros. */
const SHORT_ENOUGH = 16;

/** Tries values that show the changes, and gives the most telling witness; of equals, the shortest and then the first. */
export function search(
  types: Partial<Record<Side, Type>>,
  changes: Change[],
  attempt: (writer: Side, value: unknown) => Witness | undefined,
): Witness | undefined {
  const leads = leadsOf(changes).filter(([writer]) => types[writer]);
  const rank = ({ reading }: Witness): number => TELLING.indexOf(reading.outcome);
  const length = ({ bytes }: Witness): number => Math.max(bytes.length, SHORT_ENOUGH);
  let best: Witness | undefined;
  let spent = 0;
  for (const style of STYLES) {
    for (const [writer, focus] of leads.length > 0 ? leads : [["old", undefined] as const]) {
      const witness = attempt(writer, candidate(types[writer]!, style, focus));
      if (!witness) continue;
      if (!best || (rank(witness) - rank(best) || length(witness) - length(best)) < 0) best = witness;
      spent += witness.bytes.length;
    }
    if (spent > MOST_BYTES) break;
  }
  // A format's encoder may refuse every value that has the changed part.
  return best ?? (changes.length > 0 ? search(types, [], attempt) : undefined);
}

/** Where something is breaking, the witness shows that, and not a lesser change beside it. */
function leadsOf(changes: Change[]): [Side, Focus][] {
  const breaking = changes.filter(({ verdict }) => verdict === "breaking");
  return (breaking.length > 0 ? breaking : changes).slice(0, MOST_CHANGES).flatMap(({ where, example }) => {
    // What breaks is a value of the older side. One of the current side might only show what is new.
    const sides: Side[] = example ? [example.side] : breaking.length > 0 ? ["old"] : ["old", "current"];
    return sides.map((side): [Side, Focus] => [side, { path: where[side], example }]);
  });
}
