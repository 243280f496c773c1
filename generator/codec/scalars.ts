// Bools, numbers and enums: their checks, and the way between a value and its bits.
import { rangeOf, type Range } from "../model/integers.ts";
import { boundsOf, isOpen, type EnumType } from "../model/types.ts";
import type { Body } from "./body.ts";
import { binary, halvesOf, joined, masked, mutable, select, VERSION, widthOf } from "./ir.ts";
import type { Expr, Statement } from "./ir.ts";
import { carriedRange, contains, integerOf, numberValue, rawOf } from "./numbers.ts";
import type { Place } from "./place.ts";
import type { EnumCodec, IntegerCodec, ScalarCodec, Versions } from "./shape.ts";

/** Past this many comparisons, a switch is smaller and faster. */
const MOST_TESTS = 4;

/** Checks what has been taken from a place, and gives its halves. For an enum, `member` is its checked number. */
export function encodeScalar(body: Body, codec: ScalarCodec, bits: number, place: Place, member: Expr): Expr[] {
  const halves = halvesOf(0n, bits);
  switch (codec.kind) {
    case "bool":
    case "float":
      return halves.map((_, half) => ({ op: "bits", place, half, bias: 0n }));
    case "integer":
      return encodeInteger(body, codec, bits, place);
    case "enum":
      return [
        isOpen(place.type)
          ? place.type.signed
            ? masked(member, bits)
            : member
          : encodeMember(body, codec, place, member),
      ];
    case "versions": {
      const raws = halves.map(() => mutable("raw", "word"));
      body.emit(...raws.map((variable): Statement => ({ op: "let", variable, value: 0 })));
      const write = (form: ScalarCodec): void =>
        encodeScalar(body, form, bits, place, member).forEach((half, index) => body.assign(raws[index]!, half));
      branchOnVersion(body, codec, (form) => body.nested(() => write(form)));
      return raws;
    }
  }
}

/** Checks bits, and sets a place or, given `to`, a union's tag. */
export function decodeScalar(
  body: Body,
  codec: ScalarCodec,
  bits: number,
  place: Place,
  halves: Expr[],
  to?: Tag,
): void {
  switch (codec.kind) {
    case "bool":
    case "float":
      return place.skipped ? undefined : body.emit({ op: "set", place, value: { is: codec.kind, halves } });
    case "integer":
      return decodeInteger(body, codec, bits, place, halves);
    case "enum": {
      const raw = body.keep(to ? "tag" : "raw", halves[0]!);
      if (isOpen(place.type)) {
        const sign = 0 - boundsOf(place.type).min;
        return body.emit({
          op: "set",
          place,
          value: { is: "member", number: binary(binary(raw, "^", sign), "-", sign) },
        });
      }
      const raws = codec.cases.map((each) => each.raw);
      refuseOthers(body, raw, raws, place);
      if (place.skipped && !to) return;
      const numbers = to ? undefined : numbersOf(place);
      const pairs = codec.cases.map(({ raw: from, name }) => ({ from, to: to?.numberOf(name) ?? numbers!.get(name)! }));
      const number = translated(body, raw, pairs);
      return to ? to.keep(number) : body.emit({ op: "set", place, value: { is: "member", number } });
    }
    case "versions": {
      const kept = halves.map((half) => body.keep("raw", half));
      if (!to && !place.skipped) body.emit({ op: "declare", place });
      return branchOnVersion(body, codec, (form) => body.nested(() => decodeScalar(body, form, bits, place, kept, to)));
    }
  }
}

/** Where a decoder keeps which arm a union has. */
export interface Tag {
  numberOf(arm: string): number;
  keep(number: Expr): void;
}

/** Runs the block of the form that serves `VERSION`. A version that no arm lists never gets here. */
export function branchOnVersion<T>(body: Body, { arms }: Versions<T>, write: (form: T) => Statement[]): void {
  const blocks = arms.map(({ form }) => write(form));
  const chain = blocks.reduceRight((otherwise, then, index): Statement[] => {
    const left = arms.slice(index).flatMap(({ versions }) => versions);
    return [{ op: "if", test: isAmong(VERSION, arms[index]!.versions, left), then, otherwise }];
  });
  body.emit(...chain);
}

function encodeInteger(body: Body, codec: IntegerCodec, bits: number, place: Place): Expr[] {
  const carried = carriedRange(codec, place.type);
  const isWhole = contains(carried, rangeOf(integerOf(place.type)));
  const isLost: Expr = isWhole ? 0 : carried.min > carried.max ? 1 : { op: "outside", place, range: carried };
  if (codec.fallback === undefined) body.check(isLost, "UNSUPPORTED", place);
  return halvesOf(rawOf(codec, bits, codec.fallback ?? codec.bias), bits).map((substitute, half) => {
    const own: Expr = { op: "bits", place, half, bias: codec.bias };
    const raw = codec.twos ? masked(own, bits - 32 * half) : own;
    return codec.fallback === undefined ? raw : select(isLost, substitute, raw);
  });
}

function decodeInteger(body: Body, codec: IntegerCodec, bits: number, place: Place, given: Expr[]): void {
  const { range, bias, twos } = codec;
  const carried = place.skipped ? range : carriedRange(codec, place.type);
  const isChecked = range.max - range.min < 2n ** BigInt(bits) - 1n;
  const halves = isChecked || !contains(carried, range) ? given.map((half) => body.keep("raw", half)) : given;
  // With its sign flipped, two's complement counts up from the least value, as a range does.
  const counted = halvesOf(twos ? -range.min : 0n, bits).map((sign, half) => binary(halves[half]!, "^", sign));
  const isOutside = ({ min, max }: Range, known: Range): Expr =>
    binary(
      min > known.min ? compared(counted, "<", min - range.min, bits) : 0,
      "||",
      max < known.max ? compared(counted, ">", max - range.min, bits) : 0,
    );
  if (isChecked) body.check(compared(counted, ">", range.max - range.min, bits), "OUT_OF_RANGE", place, range);
  if (place.skipped) return;
  const literal = (n: bigint): Statement => ({
    op: "set",
    place,
    value: { is: "literal", value: numberValue(place.type, n) },
  });
  const own: Statement =
    bits === 0 ? literal(bias) : { op: "set", place, value: { is: "integer", halves, bits, bias, twos } };
  if (contains(carried, range)) return body.emit(own);
  body.emit({ op: "declare", place });
  body.branch(carried.min > carried.max ? 1 : isOutside(carried, range), [literal(codec.fallback!)], [own]);
}

function compared([low, high]: Expr[], operator: "<" | ">", limit: bigint, bits: number): Expr {
  const [lowLimit, highLimit] = halvesOf(limit, bits);
  const byLow = binary(low!, operator, lowLimit!);
  if (high === undefined) return byLow;
  return binary(binary(high, operator, highLimit!), "||", binary(binary(high, "==", highLimit!), "&&", byLow));
}

const numbersOf = ({ type }: Place): Map<string, number> =>
  new Map((type as EnumType).members.map(({ name, value }) => [name, value]));

/** The number of the member or arm in a place. It has yet to be checked. */
export function memberIn(place: Place): Expr {
  return { op: "bits", place, half: 0, bias: 0n };
}

export function checkMember(body: Body, number: Expr, place: Place): void {
  if (isOpen(place.type)) {
    const { min, max } = boundsOf(place.type);
    return body.check(binary(masked(binary(number, "+", 0 - min), 32), ">", max - min), "UNKNOWN_MEMBER", place);
  }
  refuseOthers(body, number, [...numbersOf(place).values()], place);
}

function encodeMember(body: Body, { cases }: EnumCodec, place: Place, member: Expr): Expr {
  const numbers = numbersOf(place);
  const carried = new Set(cases.map(({ name }) => name));
  const lost = [...numbers].flatMap(([name, number]) => (carried.has(name) ? [] : number));
  body.check(isAmong(member, lost, [...numbers.values()]), "UNSUPPORTED", place);
  const pairs = cases.map(({ raw, name }) => ({ from: numbers.get(name)!, to: raw }));
  return translated(body, member, pairs);
}

const ascending = (numbers: number[]): number[] => numbers.toSorted((a, b) => a - b);

/** Splits sorted items wherever one does not go on from the run so far. */
function runsOf<T>(items: T[], goesOn: (run: T[], item: T) => boolean): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    if (runs.length > 0 && goesOn(runs.at(-1)!, item)) runs.at(-1)!.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** Whether a number that is one of `all` is one of `some`. */
function isAmong(number: Expr, some: number[], all: number[]): Expr {
  const wanted = new Set(some);
  const runs = runsOf(ascending(all), ([first], each) => wanted.has(first!) === wanted.has(each));
  const tests = runs.map((run, index) => {
    if (!wanted.has(run[0]!)) return 0;
    if (run.length === 1 && runs.length > 1) return binary(number, "==", run[0]!);
    const from = index === 0 ? 1 : binary(number, ">=", run[0]!);
    return binary(from, "&&", index === runs.length - 1 ? 1 : binary(number, "<=", run.at(-1)!));
  });
  return joined("||", tests);
}

/** Refuses any number but these, as an unknown member or arm. */
function refuseOthers(body: Body, number: Expr, known: number[], place: Place): void {
  const fail: Statement[] = [{ op: "fail", code: place.route.to === "kind" ? "UNKNOWN_ARM" : "UNKNOWN_MEMBER", place }];
  const sorted = ascending(known);
  const runs = runsOf(sorted, (run, each) => each === run.at(-1)! + 1);
  if (runs.length >= MOST_TESTS)
    return body.emit({ op: "switch", subject: number, cases: [{ labels: sorted, body: [] }], otherwise: fail });
  const gaps = runs.map((run, index) =>
    binary(index === 0 ? 1 : binary(number, ">", runs[index - 1]!.at(-1)!), "&&", binary(number, "<", run[0]!)),
  );
  body.branch(joined("||", [...gaps, binary(number, ">", sorted.at(-1)!)]), fail);
}

/** Turns a number that is known to be one `from` into its `to`. It costs a test for each stretch that moves alike. */
function translated(body: Body, number: Expr, pairs: { from: number; to: number }[]): Expr {
  type Pair = (typeof pairs)[0];
  const by = ({ from, to }: Pair): number => to - from;
  const runs = runsOf(
    pairs.toSorted((a, b) => a.from - b.from),
    ([first, second], each) =>
      (by(each) === by(first!) && by(second ?? each) === by(each)) ||
      (each.to === first!.to && (second ?? each).to === each.to),
  );
  const valueOf = (run: Pair[]): Expr =>
    by(run[0]!) === by(run.at(-1)!) && (run.length > 1 || by(run[0]!) === 0)
      ? binary(number, "+", by(run[0]!))
      : run[0]!.to;
  if (runs.length <= 1) return runs[0] ? valueOf(runs[0]) : 0;
  const result = mutable("number", "word", Math.max(...pairs.map(({ to }) => widthOf(to))));
  const assign = (run: Pair[]): Statement[] => [{ op: "assign", variable: result, value: valueOf(run) }];
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best));
  body.emit({ op: "let", variable: result, value: valueOf(longest) });
  const others = runs.filter((run) => run !== longest);
  const froms = (some: Pair[]): number[] => some.map(({ from }) => from);
  if (others.length <= MOST_TESTS)
    for (const run of others) body.branch(isAmong(number, froms(run), froms(pairs)), assign(run));
  else {
    const cases = others.map((run) => ({ labels: froms(run), body: assign(run) }));
    body.emit({ op: "switch", subject: number, cases, otherwise: [] });
  }
  return result;
}
