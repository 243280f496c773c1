// What a message of a CAN format states: the width of its id, and where its fields are.
import type { Message, Protocol } from "./protocol.ts";
import type { Field, StructType, Type } from "./types.ts";
import type { Placement, Selection } from "./wire-forms.ts";

export const MOST_CAN_BYTES = 64;
export const MOST_SELECTOR_BITS = 32;

export const isCan = ({ format }: Protocol): boolean => format?.bus === "can";

export const isExtended = ({ envelope }: Message): boolean => envelope?.canIdBits === 29;

/** As candump writes it: three hex digits, or eight for an id of 29 bits. */
export function canIdText(id: number, extended: boolean): string {
  return id
    .toString(16)
    .toUpperCase()
    .padStart(extended ? 8 : 3, "0");
}

/** One number for both widths of id, as a DBC file and SocketCAN have it. */
export const canKey = (id: number, extended: boolean): number => id + (extended ? 2 ** 31 : 0);

/** `.at()` can stand on an optional or on its value. */
export function placementOf(type: Type): Placement | undefined {
  return type.placement ?? (type.kind === "optional" ? type.value.placement : undefined);
}

export const isPlaced = ({ fields }: StructType): boolean => fields.some(({ type }) => placementOf(type));

export const selectionOf = (type: Type): Selection | undefined => (type.kind === "optional" ? type.when : undefined);

/** How many bits come before a field's first, where bytes fill from their lowest bit for Intel, and from their highest for Motorola. */
export function offsetOf({ bit, order }: Placement): number {
  return order === "intel" ? bit : bit ^ 7;
}

/** The bits of the frame that a field takes. Bit 8 is the lowest of the second byte. */
export function maskOf(placement: Placement, bits: number): bigint {
  let mask = 0n;
  for (let at = offsetOf(placement), left = bits; left > 0; at++, left--)
    mask |= 1n << BigInt(offsetOf({ ...placement, bit: at }));
  return mask;
}

/** What must hold for a field to be in the frame: its own selection, then its selector's, and so on. Selectors come first in `fields`. */
export function selectionsOf({ type }: Pick<Field, "type">, fields: Map<string, Type>): Selection[] {
  const selection = selectionOf(type);
  return selection ? [selection, ...selectionsOf({ type: fields.get(selection.field)! }, fields)] : [];
}

export const selects = ({ ranges }: Selection, number: number): boolean =>
  ranges.some(([from, to]) => from <= number && number <= to);

/** Whether no frame has two fields, given what must hold for each. */
export function excludeEachOther(first: Selection[], second: Selection[]): boolean {
  const meet = (a: Selection, b: Selection): boolean =>
    a.ranges.some(([low, high]) => b.ranges.some(([from, to]) => low <= to && from <= high));
  return first.some((a) => second.some((b) => a.field === b.field && !meet(a, b)));
}

/** Sorted, with those that touch joined, so that the same numbers have one form. */
export function joinedRanges(ranges: Selection["ranges"]): Selection["ranges"] {
  const joined: Selection["ranges"] = [];
  for (const [from, to] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

/** Such as "page is 1 or 4 to 7". */
export function selectionText({ field, ranges }: Selection): string {
  return `${field} is ${ranges.map(([from, to]) => (from === to ? from : `${from} to ${to}`)).join(" or ")}`;
}

export function placementText({ bit, order }: Placement): string {
  return `bit ${bit}, ${order === "intel" ? "Intel" : "Motorola"}`;
}
