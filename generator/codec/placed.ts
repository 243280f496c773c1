// Fields at stated positions. The cursor jumps to each, and an encoder adds it to bytes that it has cleared.
import { binary, joined, type Expr } from "./ir.ts";
import type { Lowering } from "./lower.ts";
import type { Place } from "./place.ts";
import type { PlacedField, Selector, Shape } from "./shape.ts";
import { unpacked, wordsOf, type Field } from "./words.ts";

/** It is a whole message, so its offsets count from the start of the buffer. */
export function lowerPlaced(l: Lowering, { bits, fields }: Shape & { kind: "placed" }, place: Place): void {
  const outer = l.order;
  const selectors = new Map<string, Expr>();
  const holds = (selector: Selector): Expr => {
    if (!selectors.has(selector.name)) selectors.set(selector.name, l.keep("selector", bitsOf(selector)));
    const raw = selectors.get(selector.name)!;
    const tests = selector.ranges.map(([from, to]) => {
      if (from === to) return binary(raw, "==", from);
      return binary(
        from === 0 ? 1 : binary(raw, ">=", from),
        "&&",
        to === 2 ** selector.bits - 1 ? 1 : binary(raw, "<=", to),
      );
    });
    return joined("||", tests);
  };
  l.reserve(bits);
  for (let at = 0; l.direction === "encode" && at < bits / 8; at += 4)
    l.emit({ op: "store", at, bytes: Math.min(4, bits / 8 - at), bigEndian: false, value: 0 });
  l.overlays = true;
  l.withoutChecks(() => {
    for (const field of fields) {
      if (field.when.length === 0) add(l, field, place.field(field.name));
      else addSelected(l, field, place.field(field.name), joined("&&", field.when.map(holds)));
    }
  });
  l.flush();
  l.overlays = false;
  l.seek(bits, outer);
}

function add(l: Lowering, { offset, order, shape }: PlacedField, place: Place): void {
  l.seek(offset, order);
  l.add(shape, place);
}

/** An encoder has written the selectors by now, so both directions take them from the buffer. */
function addSelected(l: Lowering, field: PlacedField, place: Place, test: Expr): void {
  l.take(place);
  l.set(place);
  const [present, absent] = [true, false].map((is) =>
    l.nested(() => {
      if (l.direction === "encode") l.check({ op: "present", place, is: !is }, "WRONG_SELECTOR", place);
      if (is) add(l, field, place.value());
      l.set(place, { is: "optional", present: is });
    }),
  );
  l.branch(test, present!, absent);
}

function bitsOf({ offset, bits, order }: Selector): Expr {
  const field: Field = { offset, bits, order, pieces: [] };
  wordsOf([field], true);
  return unpacked(field, (word) => ({
    op: "load",
    at: word.offset / 8,
    bytes: word.bits / 8,
    bigEndian: word.bigEndian,
  }))[0]!;
}
