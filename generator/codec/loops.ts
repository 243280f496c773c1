// The loop over a known number of items.
import { binary, convert, mutable, POS, type Expr, type Variable } from "./ir.ts";
import type { Lowering } from "./lower.ts";
import { fixedBits, hasCall, isFlat, phaseAfter, shift } from "./measure.ts";
import type { Place } from "./place.ts";
import type { Shape } from "./shape.ts";

/** Items below this size fit a register of 31 bits, at any phase. */
const SMALL_BITS = 24;

/** Whether items straddle bytes and are so small that several should share a load or a store. */
export function isSmall(item: Shape): boolean {
  const bits = fixedBits(item);
  return bits !== undefined && bits % 8 !== 0 && bits < SMALL_BITS && isFlat(item);
}

/** Small items go in groups that make whole bytes, or through a shift register. Others go one by one. */
export function lowerLoop(l: Lowering, item: Shape, place: Place, count: number | Variable): void {
  const { phase } = l;
  const bits = fixedBits(item);
  const small = isSmall(item) && phase !== undefined;
  const group = small && typeof count === "number" ? groupSize(bits!, count) : 1;
  l.set(place, { is: "list", count });
  if (small && group === 1 && l.order.bitOrder === "lsb") return throughRegister(l, item, place, count);

  const steady = group > 1 || phaseAfter(item, phase) === phase ? phase : undefined;
  const settle = (): void => {
    l.settle(steady, hasCall(item));
    if (bits === undefined) l.endRun();
  };
  settle();
  l.repeat(count, group, (index) => {
    for (let offset = 0; offset < group; offset++) l.add(item, place.item(binary(index, "+", offset)));
    settle();
  });
}

/** How many items make whole bytes within one word, if the array divides into such groups. Otherwise 1. */
function groupSize(bits: number, length: number): number {
  const group = [2, 4, 8].find((size) => (size * bits) % 8 === 0)!;
  return group * bits <= 32 && length % group === 0 ? group : 1;
}

/** Streams items through a variable, so that none needs a position of its own. A list also gets its padding. */
function throughRegister(l: Lowering, item: Shape, place: Place, count: number | Variable): void {
  const [before, size] = [l.phase!, fixedBits(item)!];
  const [whole, rest] = [size >> 3, size % 8];
  const after = typeof count === "number" ? shift(before, size * count)! : undefined;
  const [bits, held] = [mutable("bits", "word", 31), mutable("held", "size")];
  const update = (to: Variable, operator: "+" | "-" | "|" | ">>", by: Expr): void =>
    l.assign(to, binary(to, operator, by));
  const load = (bytes: number): Expr => ({ op: "load", at: POS, bytes, bigEndian: false });
  const store = (bytes: number): void => l.emit({ op: "store", at: POS, bytes, bigEndian: false, value: bits });
  const when = (test: Expr, write: () => void): void => l.branch(test, l.nested(write));
  const start = (first: Expr, heldFirst: number): void =>
    l.emit({ op: "let", variable: bits, value: first }, { op: "let", variable: held, value: heldFirst });
  const advance = (bytes: number): void => {
    update(POS, "+", bytes);
    update(bits, ">>", bytes * 8);
  };
  // The whole bytes move last, after any extra one. That way a compiler keeps each variable in one register.
  const write = (value: Expr): void => {
    update(bits, "|", binary(value, "<<", held));
    if (whole > 0) store(whole);
    update(held, "+", rest);
    when(binary(held, ">=", 8), () => {
      const [at, extra] = [binary(POS, "+", whole), binary(bits, ">>", whole * 8)];
      l.emit({ op: "store", at, bytes: 1, bigEndian: false, value: extra });
      advance(1);
      update(held, "-", 8);
    });
    advance(whole);
  };
  const fill = (bytes: number): void => {
    update(bits, "|", binary(load(bytes), "<<", held));
    update(POS, "+", bytes);
  };
  const next = binary(binary(convert("word", POS), "*", 8), "-", held);
  const fields = (index: Variable): void => {
    l.register = { at: binary(next, "-", whole * 8), bits, write };
    l.add(item, place.item(index));
    l.flush();
    l.register = undefined;
  };

  l.settle(before, false);
  if (l.direction === "encode") {
    start(before && load(1), before);
    l.repeat(count, 1, fields);
    if (after === undefined) when(binary(held, ">", 0), () => (store(1), update(POS, "+", 1)));
    else if (after > 0) store(1);
  } else {
    start(before && binary(load(1), ">>", before), before && 8 - before);
    if (before > 0) update(POS, "+", 1);
    l.repeat(count, 1, (index) => {
      when(binary(held, "<", rest), () => (fill(1), update(held, "+", 8)));
      if (whole > 0) fill(whole);
      fields(index);
      update(bits, ">>", size);
      update(held, "-", rest);
    });
    if (after === undefined) {
      l.emit({ op: "note", is: "padding", place, at: next, bits: held, order: l.order });
      l.check(binary(bits, "!=", 0), "PADDING", place);
    } else if (after > 0) update(POS, "-", 1);
  }
  l.position = { from: "pos", offset: after ?? 0, phase: after ?? 0, shared: false };
}
