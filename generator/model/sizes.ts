import { isPlaced, offsetOf, placementOf } from "./can.ts";
import { bitsOf, rangeOf, storageOf, tagBits, width } from "./integers.ts";
import { perType, type Field, type StructType, type Type } from "./types.ts";

export interface Extent {
  min: number;
  max: number;
}

/** The bytes that a type takes on the wire when it starts on a byte boundary, last padding included. */
export function wireSize(type: Type): Extent {
  const { min, max } = ends(type);
  return { min: Math.ceil(min[0]! / 8), max: Math.ceil(max[0]! / 8) };
}

/** The bits of a field that has a position. */
export function placedBits(type: Type): number {
  return ends(type).max[0]!;
}

/** The bytes of a CAN message that states them, or that its fields' positions reach. */
export function statedSize({ fields, size }: StructType): number {
  const endOf = ({ type }: Field): number => (placementOf(type) ? offsetOf(placementOf(type)!) + placedBits(type) : 0);
  return size ?? Math.ceil(fields.reduce((most, field) => Math.max(most, endOf(field)), 0) / 8);
}

/** The bytes of a record in version 1: its fingerprint, its fields as a message has them, and its checksum. */
export function packedRecordSize(type: Type): Extent {
  const { min, max } = wireSize(type);
  return { min: min + 8, max: max + 8 };
}

/**
 * For a start at each of the bits 0 to 7, the bit at which a type ends. A later start never gives an earlier end,
 * so the costliest value of a sequence is made of the costliest values of its parts.
 */
type Ends = number[];

const STARTS: Ends = [0, 1, 2, 3, 4, 5, 6, 7];
const PAD: Ends = STARTS.map((start) => (start === 0 ? 0 : 8));
const skip = (bits: number): Ends => STARTS.map((start) => start + bits);

function chain(parts: Ends[]): Ends {
  // A size far past every limit may overflow to Infinity, which has no remainder.
  const then = (end: number, next: Ends): number => (end === Infinity ? end : end - (end % 8) + next[end % 8]!);
  return parts.reduce((before, next) => before.map((end) => then(end, next)), STARTS);
}

function repeat(part: Ends, times: number): Ends {
  if (times < 1) return STARTS;
  const half = repeat(part, Math.floor(times / 2));
  return chain(times % 2 ? [half, half, part] : [half, half]);
}

const ends: (type: Type) => { min: Ends; max: Ends } = perType((type) => ({
  min: endsOf(type, "min"),
  max: endsOf(type, "max"),
}));

type Sized = Type & { kind: "list" | "bytes" | "text" };

/** `given` says that a field in front of it holds its length or its tag. */
function endsOf(type: Type, bound: "min" | "max", given = false): Ends {
  const of = (inner: Type | null): Ends => (inner ? ends(inner)[bound] : STARTS);
  const counted = (item: Ends, { max, length }: Sized): Ends => {
    if (length?.by === "fixed") return skip(max * 8);
    const count = length ? ("bits" in length ? length.bits : 0) : given ? 0 : width(max);
    return chain([skip(count), PAD, repeat(item, bound === "max" ? max : 0), PAD]);
  };
  switch (type.kind) {
    case "bool":
      return skip(1);
    case "int":
    case "uint":
    case "sint":
      return skip(bitsOf(type));
    case "float":
    case "enum":
      return skip(type.bits);
    case "scaled":
      return of(type.raw);
    case "struct":
      return type.size !== undefined || isPlaced(type) ? skip(statedSize(type) * 8) : structEnds(type, bound);
    case "array":
      return repeat(of(type.item), type.length);
    case "list":
      return counted(of(type.item), type);
    case "bytes":
    case "text":
      return counted(skip(8), type);
    case "optional":
      return type.absent === undefined && !type.when
        ? chain([skip(1), of(bound === "max" ? type.value : null)])
        : of(type.value);
    case "union": {
      const arms = type.arms.map((arm) => of(arm.type));
      const extreme = arms.reduce((a, b) => a.map((end, start) => Math[bound](end, b[start]!)), arms[0] ?? STARTS);
      return chain([skip(given ? 0 : tagBits(type)), extreme]);
    }
  }
}

function structEnds({ fields, wireFields = [] }: StructType, bound: "min" | "max"): Ends {
  const before = (index: number): Ends[] =>
    wireFields
      .filter((field) => field.before === index)
      .map((field) => skip(field.bits * (field.is === "constant" ? field.values.length : 1)));
  const parts = fields.flatMap(({ name, type }, index) => {
    const given = wireFields.some((field) => "of" in field && field.of === name && field.before <= index);
    return [...before(index), given ? endsOf(type, bound, true) : ends(type)[bound]];
  });
  return chain([...parts, ...before(fields.length)]);
}

interface Footprint {
  size: number;
  align: number;
}

/** The `sizeof` of a type in C, with natural alignment and the smallest enums. */
export function decodedSize(type: Type): number {
  return footprint(type).size;
}

const scalar = (size: number): Footprint => ({ size, align: size });
const counter = (max: number): Footprint => scalar(storageOf({ min: 0n, max: BigInt(max) }).bits / 8);
const roundUp = (n: number, to: number): number => Math.ceil(n / to) * to;
const widest = (parts: Footprint[], key: keyof Footprint): number => parts.reduce((n, p) => Math.max(n, p[key]), 1);

function inSequence(parts: Footprint[]): Footprint {
  const align = widest(parts, "align");
  const end = parts.reduce((offset, part) => roundUp(offset, part.align) + part.size, 0);
  return { size: roundUp(Math.max(end, 1), align), align };
}

const footprint: (type: Type) => Footprint = perType((type) => {
  const items = ({ size, align }: Footprint, count: number): Footprint => ({ size: size * count, align });
  switch (type.kind) {
    case "bool":
      return scalar(1);
    case "int":
    case "uint":
    case "sint":
      return scalar(storageOf(rangeOf(type)).bits / 8);
    case "float":
      return scalar(type.bits / 8);
    case "scaled":
      return footprint(type.raw);
    case "enum":
      if (type.open) return counter(2 ** type.bits - 1);
      return counter(type.members.reduce((largest, { value }) => Math.max(largest, value), 0));
    case "struct":
      return inSequence(type.fields.map((field) => footprint(field.type)));
    case "array":
      return items(footprint(type.item), type.length);
    case "list":
      return inSequence([counter(type.max), items(footprint(type.item), type.max)]);
    case "bytes":
      return inSequence([counter(type.max), items(scalar(1), type.max)]);
    case "text":
      return items(scalar(1), type.max + 1);
    case "optional":
      return inSequence([scalar(1), footprint(type.value)]);
    case "union": {
      const arms = type.arms.flatMap((arm) => (arm.type ? footprint(arm.type) : []));
      const value = arms.length > 0 ? [{ size: widest(arms, "size"), align: widest(arms, "align") }] : [];
      return inSequence([counter(type.arms.length - 1), ...value]);
    }
  }
});

/** The limits that a declaration must keep. docs/reference/language.md lists them. */
export const LIMITS = {
  wireBytes: 65_535,
  decodedBytes: 1 << 20,
  /** Half of what a stored value's head can say, which leaves room for other builds' fields. */
  storedBytes: 1 << 23,
  depth: 32,
  /** C99 gives an enum's members the type `int`. */
  memberValue: 2 ** 31 - 1,
  enumBits: 32,
} as const;
