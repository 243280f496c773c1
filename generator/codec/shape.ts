import type { ErrorCode } from "../model/errors.ts";
import type { Range } from "../model/integers.ts";
import type { Json, Type } from "../model/types.ts";
import type { Orders } from "../model/wire-forms.ts";
import type { Frame } from "./frame.ts";

export type Order = Required<Orders>;

export const NATIVE: Order = { byteOrder: "little", bitOrder: "lsb" };

/** Whether a number's bytes go the other way than its bits. */
export function isSwapped(bits: number, { byteOrder, bitOrder }: Order): boolean {
  return bits > 8 && bits % 8 === 0 && (byteOrder === "big") !== (bitOrder === "msb");
}

/** A number on the wire, and the member or arm that it stands for. An arm that only an old layout has is in brackets. */
export interface Case {
  raw: number;
  name: string;
}

/** The wire holds `value - bias`, or the value in two's complement. */
export interface IntegerCodec {
  kind: "integer";
  range: Range;
  bias: bigint;
  twos: boolean;
  /** Stands in for a number that the receiving side's range lacks. Without it, such a number is unsupported. */
  fallback?: bigint;
}

/** In an encoder, a member with no case is unsupported. In a decoder, a number with no case is unknown. */
export interface EnumCodec {
  kind: "enum";
  cases: Case[];
}

/** What differs between releases, with the versions that each form serves. */
export interface Versions<T> {
  kind: "versions";
  arms: { versions: number[]; form: T }[];
}

export type ScalarCodec = { kind: "bool" } | { kind: "float" } | IntegerCodec | EnumCodec | Versions<ScalarCodec>;

export type Items = Shape | "bytes" | "text";

/** What a bridge does with a list that is longer than `limit`, which is the most that the receiving side holds. */
export type Overflow =
  | { kind: "write"; limit: number; count: number; items: Shape }
  | { kind: "skip"; limit: number; type: Type; items: Items; value: Json };

export interface ListShape {
  kind: "list";
  max: number;
  items: Items;
  /** What ends it, if not a count of its own: an earlier `length`, the end of the message, or a fixed size. */
  until?: "length" | "end" | "fixed";
  overflow?: Overflow;
}

export interface ArmShape {
  name: string;
  /** Bound to the union itself, so an arm with a value starts with `within`. */
  shape: Shape | null;
}

export interface UnionShape {
  kind: "union";
  /** Absent if a field in front of the union holds its tag. */
  tag?: Shape;
  arms: ArmShape[];
}

/** The bits of a field that selects others, and the numbers at which it selects one. */
export interface Selector {
  name: string;
  offset: number;
  bits: number;
  order: Order;
  ranges: [from: number, to: number][];
}

export interface PlacedField {
  name: string;
  /** In bits from the start, counted in its own bit order. */
  offset: number;
  order: Order;
  /** With selectors it is that of an optional's value, which is there if all of them hold. */
  shape: Shape;
  when: Selector[];
}

/** A type that gets a function of its own, if it has more than one use. */
export interface Callee {
  type: Type;
  /** Whether it is outside the value. */
  skipped: boolean;
  order: Order;
  /** The frame that it is in, if an encoder must keep to that one's size. */
  frame: Frame | undefined;
  shape: Shape;
  /** Whether it serves ordinary text of any capacity. Its type and shape are then those of its first use. */
  anyText: boolean;
  uses: number;
}

export type Step = { to: "field"; name: string } | { to: "arm"; name: string };

/**
 * What is on the wire, and which part of a value each piece belongs to. A type's own shape mirrors the type.
 * A bridge has an old type's wire, bound to the current value. Only `share.ts` makes `versions` and `call`.
 */
export type Shape =
  | { kind: "scalar"; bits: number; codec: ScalarCodec }
  /** An encoder writes it. A decoder refuses anything else with `error` or, without that, ignores it. */
  | { kind: "constant"; bits: number; raw: bigint; error?: ErrorCode }
  | { kind: "pad" }
  /** A `struct` is a sequence that covers all the fields of one. */
  | { kind: "sequence" | "struct"; parts: Shape[] }
  /** All the fields of a message of `bits` bits, each at its own position. Other bits are zeros, which a decoder ignores. */
  | { kind: "placed"; bits: number; fields: PlacedField[] }
  | { kind: "within"; step: Step; shape: Shape }
  | { kind: "ordered"; orders: Orders; shape: Shape }
  | { kind: "array"; length: number; item: Shape }
  | ListShape
  /** A list's number of items or bytes, apart from the list. */
  | { kind: "length"; bits: number; unit: "count" | "bytes"; list: ListShape }
  | { kind: "optional"; value: Shape }
  /** An optional with no presence bit. Its bits are `absent` when it is; `same` is the value that has those bits too. */
  | { kind: "sentinel"; value: Shape; absent: bigint; same: Json | undefined }
  | UnionShape
  | { kind: "tag"; bits: number; codec: ScalarCodec }
  /** Outside the value, in the form of `type`. A decoder checks it and drops it. For an encoder it is all constants. */
  | { kind: "skip"; name?: string; type: Type; shape: Shape }
  /** Not on the wire: a decoder fills the value in, and an encoder refuses any other. */
  | { kind: "implied"; value: Json }
  | Versions<Shape>
  | { kind: "call"; callee: Callee };

export const NOTHING: Shape = { kind: "sequence", parts: [] };

export function sequence(parts: Shape[]): Shape {
  return { kind: "sequence", parts };
}

export function tagShape(bits: number, cases: Case[]): Shape {
  return { kind: "tag", bits, codec: { kind: "enum", cases } };
}

export function within(to: Step["to"], name: string, shape: Shape): Shape {
  return { kind: "within", step: { to, name }, shape };
}

export function ordered({ byteOrder, bitOrder }: Orders, shape: Shape): Shape {
  if (!byteOrder && !bitOrder) return shape;
  return { kind: "ordered", orders: { ...(byteOrder && { byteOrder }), ...(bitOrder && { bitOrder }) }, shape };
}

/** The shapes directly inside a shape. */
export function shapesIn(shape: Shape): Shape[] {
  switch (shape.kind) {
    case "sequence":
    case "struct":
      return shape.parts;
    case "placed":
      return shape.fields.map((field) => field.shape);
    case "within":
    case "ordered":
    case "skip":
      return [shape.shape];
    case "array":
      return [shape.item];
    case "list":
      return [shape.items, shape.overflow?.items].filter((items) => typeof items === "object");
    case "length":
      return [shape.list];
    case "optional":
    case "sentinel":
      return [shape.value];
    case "union":
      return [shape.tag ?? [], ...shape.arms.map((arm) => arm.shape ?? [])].flat();
    case "versions":
      return shape.arms.map(({ form }) => form);
    case "call":
      return [shape.callee.shape];
    case "scalar":
    case "constant":
    case "pad":
    case "tag":
    case "implied":
      return [];
  }
}
