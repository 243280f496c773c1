// Optionals, unions, and what differs between releases.
import { memberNumber, type ArrayType, type EnumType } from "../model/types.ts";
import { exactValue } from "./constants.ts";
import { differs } from "./cursor.ts";
import { binary, joined, masked, mutable, select, variable, type Expr, type Statement, type Variable } from "./ir.ts";
import type { Lowering } from "./lower.ts";
import { commonPhase, fixedBits, hasCall, isFlat, shift } from "./measure.ts";
import type { Place } from "./place.ts";
import { branchOnVersion, checkMember, decodeScalar, encodeScalar, memberIn } from "./scalars.ts";
import { NOTHING, shapesIn, type Shape, type UnionShape, type Versions } from "./shape.ts";

/** For each union, the variable that holds its arm's number. An arm that only an old layout has comes after the others. */
export type Tags = Map<Place, { kind: Variable; numbers: Map<string, number> }>;

/**
 * Prepares for a choice between shapes, and gives the function that lowers one branch. Each starts from the same position,
 * and ends at the same. Its `write` is told whether the value ends with it, and says whether it has finished the value.
 */
export function branches(
  l: Lowering,
  shapes: Shape[],
  last: boolean,
): (write: (last: boolean) => boolean) => Statement[] {
  l.endRun();
  const start = l.position;
  const phase = commonPhase(shapes, start.phase);
  return (write) =>
    l.nested(() => {
      l.position = start;
      if (!write(last)) {
        if (last) l.finish(true);
        else l.settle(phase, shapes.some(hasCall));
      }
      l.endRun();
    });
}

export function lowerOptional(l: Lowering, value: Shape, place: Place, last: boolean): boolean {
  let test: Expr = { op: "present", place, is: true };
  l.take(place);
  l.field(1, {
    place,
    is: "presence",
    encode: () => [select(test, 1, 0)],
    decode: ([bit]) => (test = binary(bit!, "!=", 0)),
  });
  l.set(place);
  const branch = branches(l, [value, NOTHING], last);
  const [present, absent] = [true, false].map((is) =>
    branch((end) => {
      const ended = is && l.add(value, place.value(), end);
      l.set(place, { is: "optional", present: is });
      return ended;
    }),
  );
  l.branch(test, present!, absent);
  return last;
}

/** Both choices have the same size, so the run of fixed-size fields goes on through them. */
export function lowerSentinel(l: Lowering, { value, absent, same }: Shape & { kind: "sentinel" }, place: Place): void {
  const bits = fixedBits(value)!;
  const encoding = l.direction === "encode";
  let test: Expr = { op: "present", place, is: true };
  l.take(place);
  l.set(place);
  l.useBytes();
  l.reserve(bits);
  l.flush();
  l.withoutChecks(() => {
    if (!encoding) {
      const decode = (halves: Expr[]): void => void (test = differs(halves, absent, bits));
      l.field(bits, { place, is: "sentinel", raw: absent, encode: () => [], decode });
      l.skip(-bits);
    }
    const start = l.position;
    const [present, missing] = [true, false].map((is) =>
      l.nested(() => {
        l.position = start;
        if (is) l.add(value, place.value());
        else if (encoding) l.constant(bits, absent, place);
        else l.skip(bits);
        if (is && encoding && same !== undefined) refuseSame(l, place.value(), exactValue(place.value().type, same));
        l.set(place, { is: "optional", present: is });
        if (!isFlat(value.kind === "ordered" ? value.shape : value)) l.settle(shift(start.phase, bits), false);
      }),
    );
    l.branch(test, present!, missing);
  });
}

/** Refuses the value whose bits mean "not available". It is a number, a member, or an array of bytes. */
function refuseSame(l: Lowering, place: Place, same: unknown): void {
  const isArray = place.type.kind === "array";
  const places = isArray ? Array.from({ length: (place.type as ArrayType).length }, (_, i) => place.item(i)) : [place];
  const tests = places.map((each, index): Expr => {
    const value = isArray ? (same as unknown[])[index] : same;
    l.take(each);
    if (each.type.kind !== "enum") return { op: "equals", place: each, value, is: true };
    return binary(masked(memberIn(each), each.type.signed ? each.type.bits : 32), "==", rawOfMember(each.type, value));
  });
  l.check(joined("&&", tests), "OUT_OF_RANGE", place);
}

const rawOfMember = (type: EnumType, value: unknown): number =>
  (memberNumber(type, value)! + 2 ** type.bits) % 2 ** type.bits;

/** `varies` says that branches give the tag. */
function startTag(l: Lowering, place: Place, varies: boolean): void {
  const { members } = place.kind().type as EnumType;
  const kind = (varies && l.direction === "decode" ? mutable : variable)(
    "kind",
    "word",
    l.direction === "decode" ? 31 : 32,
  );
  l.tags.set(place, { kind, numbers: new Map(members.map(({ name, value }) => [name, value])) });
  l.take(place);
  l.later(() => {
    if (kind.mutable) l.emit({ op: "let", variable: kind, value: 0 });
    if (l.direction === "decode") return;
    l.assign(kind, memberIn(place.kind()));
    checkMember(l, kind, place.kind());
  });
}

export function lowerTag(l: Lowering, { bits, codec }: Shape & { kind: "tag" }, place: Place): void {
  if (!l.tags.has(place)) startTag(l, place, false);
  const { kind, numbers } = l.tags.get(place)!;
  const numberOf = (arm: string): number => numbers.get(arm) ?? numbers.set(arm, numbers.size).get(arm)!;
  l.field(bits, {
    place: place.kind(),
    is: "value",
    encode: () => encodeScalar(l, codec, bits, place.kind(), kind),
    decode: (halves) =>
      decodeScalar(l, codec, bits, place.kind(), halves, { numberOf, keep: (n) => l.assign(kind, n) }),
  });
}

export function lowerUnion(l: Lowering, { tag, arms }: UnionShape, place: Place, last: boolean): boolean {
  if (tag) {
    startTag(l, place, tag.kind === "versions" || (tag.kind === "tag" && tag.codec.kind === "versions"));
    l.add(tag, place);
  }
  const { kind, numbers } = l.tags.get(place)!;
  const type = place.kind().type as EnumType;
  const labelOf = (arm: string): Expr => {
    const number = numbers.get(arm)!;
    return number < type.members.length && !place.skipped ? { op: "member", type, number } : number;
  };
  // The arms without a value share one branch. The tag has been checked, so the last branch needs no label.
  const bare = arms.filter((arm) => !arm.shape);
  const groups = [...arms.filter((arm) => arm.shape).map((arm) => [arm]), ...(bare.length > 0 ? [bare] : [])];
  const shapes = groups.map(([arm]) => arm!.shape ?? NOTHING);
  const write = (index: number, end: boolean): boolean => {
    const { name, shape } = groups[index]![0]!;
    const ended = l.add(shapes[index]!, place, end);
    if (!shape) l.set(place, { is: "union", kind });
    // A bridge fills in the fallback for an arm that the union no longer has.
    else if (place.hasValue(name)) l.set(place, { is: "union", kind: labelOf(name), arm: name });
    return ended;
  };
  if (groups.length <= 1) return groups.length === 1 && write(0, last);
  l.set(place);
  const branch = branches(l, shapes, last);
  const cases = groups.map((group, index) => ({
    labels: group.map(({ name }) => labelOf(name)),
    body: branch((end) => write(index, end)),
  }));
  l.emit({ op: "switch", subject: kind, cases: cases.slice(0, -1), otherwise: cases.at(-1)!.body });
  return last;
}

export function lowerVersions(l: Lowering, shape: Versions<Shape>, place: Place, last: boolean): boolean {
  if (!shapesIn(shape).every((form) => form === NOTHING || form.kind === "tag" || form.kind === "skip")) l.set(place);
  const branch = branches(l, shapesIn(shape), last);
  const { lengths } = l;
  branchOnVersion(l, shape, (form) => {
    l.lengths = new Map();
    return branch((end) => l.add(form, place, end));
  });
  l.lengths = lengths;
  return last;
}
