// Arrays, lists, `bytes` and `text`.
import { width } from "../model/integers.ts";
import { wireSize } from "../model/sizes.ts";
import type { ListType } from "../model/types.ts";
import { branches } from "./choices.ts";
import { binary, BIT, convert, LIMIT, POS, select, variable, widthOf, type Expr, type Variable } from "./ir.ts";
import { lowerLoop } from "./loops.ts";
import type { Lowering } from "./lower.ts";
import { fixedBits, hasCall, phaseAfter } from "./measure.ts";
import { capacityOf, LayoutError, type Place } from "./place.ts";
import { isSwapped, type Items, type ListShape, type Shape } from "./shape.ts";

/** The bytes that items of different sizes take. An encoder keeps where it goes, and comes back to fill it in. */
interface ByteLength {
  size: Variable;
  bits: number;
  bigEndian: boolean;
}

/** For each list, the first thing that gave its length; or that it ran to the end with none. */
export type Lengths = Map<Place, Variable | ByteLength | "none">;

interface Count {
  max: number;
  /** Written for a count above `max` that the value's own type allows. Without it, such a count is unsupported. */
  fallback?: number | undefined;
  /** The wire holds the number of bytes that items of this many bits take. */
  itemBits?: number | undefined;
  /** Where a decoder gets the number, if the wire does not hold it. */
  given?: Expr;
}

const itemBitsOf = (items: Items): number | undefined => (typeof items === "string" ? 8 : fixedBits(items));

/** A size may have only 16 bits, and the bits of a large list do not fit in those. */
function bytesOf(count: Expr, itemBits: number, max: number): Expr {
  if (itemBits % 8 === 0) return itemBits && binary(count, "*", itemBits / 8);
  const bits = binary(max * itemBits < 0xfff8 ? count : convert("word", count), "*", itemBits);
  return convert("size", binary(binary(bits, "+", 7), "/", 8));
}

function itemsIn(bytes: Expr, itemBits: number): Expr {
  if (itemBits % 8 === 0) return binary(bytes, "/", itemBits / 8);
  return convert("size", binary(binary(convert("word", bytes), "*", 8), "/", itemBits));
}

export function lowerArray(l: Lowering, shape: Shape & { kind: "array" }, place: Place): void {
  const [bits, end] = [fixedBits(shape), phaseAfter(shape, l.phase)];
  l.take(place);
  const write = (): void => {
    lowerLoop(l, shape.item, place, shape.length);
    if (l.phase !== end) l.settle(end, true);
  };
  if (bits === undefined) return write();
  l.reserve(bits);
  l.withoutChecks(write);
}

export function lowerLength(l: Lowering, { bits, unit, list }: Shape & { kind: "length" }, place: Place): void {
  const itemBits = itemBitsOf(list.items);
  if (unit === "bytes" && itemBits === undefined) return byteLength(l, bits, place);
  if (unit === "bytes" && itemBits === 0) throw noSize(place);
  const largest = unit === "count" ? list.max : Math.ceil((list.max * itemBits!) / 8);
  if (width(largest) > bits) {
    const cause = `Its ${unit === "count" ? "count" : "length in bytes"} can reach ${largest}, which does not fit in ${bits} bits.`;
    throw new LayoutError(place, cause, "Lower its capacity, or give the length a wider type.");
  }
  countField(l, bits, { max: list.max, itemBits: unit === "bytes" && itemBits !== 8 ? itemBits : undefined }, place);
}

function byteLength(l: Lowering, bits: number, place: Place): void {
  if (l.lengths.has(place)) throw oneLengthOnly(place);
  if (l.phase !== 0 || bits % 8 !== 0) {
    const cause = "Its items differ in size, so their length in bytes must be whole bytes on a byte boundary.";
    throw new LayoutError(place, cause, "Use u8, u16 or u32 for it, at the start of a byte.");
  }
  l.useBytes();
  const at = l.byteAt();
  const size = l.direction === "encode" ? variable("at", "size") : variable("size", "word", bits);
  const encode = (): Expr[] => (l.assign(size, at), [0]);
  l.field(bits, { place, is: "length", encode, decode: ([raw]) => l.assign(size, raw!) });
  l.lengths.set(place, { size, bits, bigEndian: (l.order.bitOrder === "msb") !== isSwapped(bits, l.order) });
}

/** Adds a list's count, and gives the variable that holds it. */
function countField(l: Lowering, bits: number, codec: Count, place: Place): Variable {
  const first = l.lengths.get(place);
  if (first && (first === "none" || "size" in first)) throw oneLengthOnly(place);
  const count = variable("count", "size");
  if (!first) l.lengths.set(place, count);
  l.take(place);
  l.field(bits, {
    place,
    is: codec.itemBits ? "length" : "count",
    encode: () => [encodeCount(l, count, codec, place)],
    decode: ([raw]) => {
      decodeCount(l, count, codec.given ?? raw!, codec, place);
      if (first) l.check(binary(first, "!=", count), "BAD_LENGTH", place);
    },
  });
  return count;
}

function encodeCount(l: Lowering, count: Variable, { max, fallback, itemBits }: Count, place: Place): Expr {
  const capacity = capacityOf(place);
  l.emit({ op: "measure", variable: count, place, max: capacity });
  l.check(binary(count, ">", capacity), "TOO_LONG", place, capacity);
  if (fallback !== undefined) return select(binary(count, ">", max), fallback, convert("word", count));
  if (max < capacity) l.check(binary(count, ">", max), "UNSUPPORTED", place);
  if (itemBits === undefined) return convert("word", count);
  const bytes = bytesOf(count, itemBits, max);
  // A decoder would take padding that is as wide as an item for one more item.
  if (itemBits < 8) l.check(binary(itemsIn(bytes, itemBits), "!=", count), "BAD_LENGTH", place);
  return convert("word", bytes);
}

function decodeCount(l: Lowering, count: Variable, raw: Expr, { max, itemBits }: Count, place: Place): void {
  const most = Math.ceil((max * (itemBits ?? 8)) / 8);
  const number = itemBits ? variable("size", "size") : count;
  const fitsSize = widthOf(raw) <= 16;
  if (!fitsSize) l.check(binary(raw, ">", most), "TOO_LONG", place, max);
  l.assign(number, convert("size", raw));
  if (fitsSize && most < 2 ** widthOf(raw) - 1) l.check(binary(number, ">", most), "TOO_LONG", place, max);
  if (!itemBits) return;
  l.assign(count, itemsIn(number, itemBits));
  if (Math.floor((most * 8) / itemBits) > max) l.check(binary(count, ">", max), "TOO_LONG", place, max);
  if (8 % itemBits !== 0) l.check(binary(bytesOf(count, itemBits, max), "!=", number), "BAD_LENGTH", place);
}

export function lowerList(l: Lowering, shape: ListShape, place: Place, last: boolean): boolean {
  const { max, items, overflow, until } = shape;
  if (until === "fixed") return fixedText(l, max, place);
  if (until === "end") return toEnd(l, shape, place);
  const fallback = overflow?.kind === "write" ? overflow.count : undefined;
  const count = until
    ? (l.lengths.get(place) as Variable | ByteLength)
    : countField(l, width(max), { max, fallback }, place);
  l.pad(place);
  if ("size" in count) return uncounted(l, shape, place, count);
  const fitting = (): boolean => countedItems(l, items, place, count, max);
  if (!overflow) return fitting();
  const overflowing = (): boolean => {
    if (overflow.kind === "write") return l.add(overflow.items, place);
    countedItems(l, overflow.items, place.skip(overflow.type), count, max);
    return l.add({ kind: "implied", value: overflow.value }, place);
  };
  l.set(place);
  const branch = branches(l, [shape], last);
  l.branch(binary(count, ">", overflow.limit), branch(overflowing), branch(fitting));
  return last;
}

/** A list's items and the padding after them. */
function countedItems(l: Lowering, items: Items, place: Place, count: Variable, max: number): false {
  const bits = itemBitsOf(items);
  if (bits !== undefined) l.reserveItems(bytesOf(count, bits, max));
  if (typeof items === "string") {
    copy(l, place, count);
    l.moveTo(binary(l.byteAt(), "+", count));
    return false;
  }
  const write = (): void => {
    lowerLoop(l, items, place, count);
    l.pad(place);
  };
  if (bits === undefined) write();
  else l.withoutChecks(write);
  return false;
}

function copy(l: Lowering, place: Place, count: Expr, fixed?: number): void {
  const at = l.byteAt();
  l.emit(l.note("value", place, binary(fixed ?? count, "*", 8)));
  if (l.direction === "encode") l.emit({ op: "copy", place, at, count, fixed });
  else if (!place.skipped || place.type.kind === "text")
    l.emit({ op: "set", place, value: { is: "bytes", at, count } });
}

/** The parameters of the function that all ordinary text shares. */
export const ANY_TEXT = [variable("max", "size"), variable("bits", "size", 5)] as const;

export function lowerAnyText(l: Lowering, place: Place): void {
  const [max, bits] = ANY_TEXT;
  const count = variable("count", "size");
  const at = l.keep("at", convert("size", binary(binary(BIT, "+", binary(bits, "+", 7)), "/", 8)));
  const end = binary(at, "+", count);
  if (l.direction === "encode") {
    l.emit({ op: "take", place }, { op: "measure", variable: count, place, max });
    l.check(binary(count, ">", max), "TOO_LONG", place, max);
    l.emit({ op: "need", size: end }, { op: "write", value: convert("word", count), bits, bigEndian: false });
    l.emit({ op: "copy", place, at, count });
  } else {
    const raw = variable("raw", "word", 16);
    l.emit({ op: "need", size: at }, l.note("count", place, bits), {
      op: "read",
      variable: raw,
      bits,
      bigEndian: false,
    });
    l.assign(count, convert("size", raw));
    l.check(binary(count, ">", max), "TOO_LONG", place, max);
    l.emit(l.note("padding", place, binary(binary(8, "-", binary(BIT, "&", 7)), "&", 7)));
    l.check(binary({ op: "padding", bigEndian: false }, "!=", 0), "PADDING", place);
    l.emit({ op: "need", size: end }, { ...l.note("value", place, binary(count, "*", 8)), at: binary(at, "*", 8) });
    l.emit({ op: "set", place, value: { is: "bytes", at, count } });
  }
  l.assign(BIT, binary(convert("word", end), "*", 8));
}

function fixedText(l: Lowering, max: number, place: Place): false {
  if (l.phase !== 0)
    throw new LayoutError(place, "Text of a fixed size starts inside a byte.", "Put reserved bits in front of it.");
  l.useBytes();
  l.reserve(max * 8);
  const count = countField(l, 0, { max, given: { op: "terminated", at: l.byteAt(), max } }, place);
  copy(l, place, count, max);
  l.skip(max * 8);
  return false;
}

function toEnd(l: Lowering, shape: ListShape, place: Place): false {
  const after = l.bytesAfter();
  if (after === undefined) {
    const fix = "Put it last, outside any list or array, with only fixed-size fields after it.";
    throw new LayoutError(place, "It runs to the end, but what follows it has no fixed size.", fix);
  }
  const { max, items } = shape;
  const itemBits = itemBitsOf(items);
  if (itemBits === 0) throw noSize(place);
  l.pad(place);
  l.useBytes();
  if (l.direction === "decode") l.reserve(after * 8);
  if (itemBits === undefined) {
    if (l.lengths.has(place)) throw oneLengthOnly(place);
    return uncounted(l, shape, place, after);
  }
  const given = binary(LIMIT, "-", l.byteAt(l.position.offset + after * 8));
  const count = countField(l, 0, { max, itemBits: itemBits === 8 ? undefined : itemBits, given }, place);
  return countedItems(l, items, place, count, max);
}

/** Items that differ in size, and take the bytes that a length gives, or all but some at the end. */
function uncounted(l: Lowering, { max, items }: ListShape, place: Place, length: ByteLength | number): false {
  const item = items as Shape;
  if (phaseAfter(item, 0) !== 0) {
    const cause = "It has no count, and its items do not all end on a byte boundary.";
    throw new LayoutError(place, cause, "Give it a count, or pad its items with reserved bits.");
  }
  if (wireSize((place.type as ListType).item).min === 0) throw noSize(place);
  l.lengths.set(place, "none");
  l.take(place);
  l.endRun();
  l.settle(0, false);
  if (l.direction === "encode") {
    const count = variable("count", "size");
    encodeCount(l, count, { max }, place);
    const start = l.keep("start", POS);
    lowerLoop(l, item, place, count);
    if (typeof length === "number") return false;
    if (hasCall(item)) l.useBytes();
    const { size: at, bits, bigEndian } = length;
    const size = binary(POS, "-", start);
    if (bits < 16) l.check(binary(size, ">", 2 ** bits - 1), "TOO_LONG", place, 2 ** bits - 1);
    l.emit({ op: "store", at, bytes: bits / 8, bigEndian, value: convert("word", size) });
    return false;
  }
  // Checked first, so that the sum cannot wrap.
  if (typeof length === "object") l.check(binary(length.size, ">", binary(LIMIT, "-", POS)), "TRUNCATED");
  const end = l.keep(
    "end",
    typeof length === "number" ? binary(LIMIT, "-", length) : binary(POS, "+", convert("size", length.size)),
  );
  l.set(place, { is: "list", count: 0 });
  l.repeat({ test: binary(POS, "<", end) }, 1, (index) => {
    l.check(binary(index, ">=", max), "TOO_LONG", place, max);
    l.add(item, place.item(index));
    l.set(place, { is: "grown", count: binary(index, "+", 1) });
    l.settle(0, false);
    l.endRun();
  });
  l.check(binary(POS, "!=", end), "BAD_LENGTH", place);
  return false;
}

function oneLengthOnly(place: Place): LayoutError {
  const cause = "Its items differ in size, so a length in bytes must be its only length, and stand in front of it.";
  return new LayoutError(place, cause, "Keep one length, or use a count.");
}

function noSize(place: Place): LayoutError {
  return new LayoutError(
    place,
    "An item can take no bits, so its bytes cannot tell how many there are.",
    "Give it a count.",
  );
}
