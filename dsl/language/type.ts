import { build, modifiers } from "./declared.ts";

declare const VALUE: unique symbol;
declare const ON_THE_WIRE: unique symbol;

/** Something that describes values. The property exists only for the type checker. */
export interface Describes<Value> {
  readonly [VALUE]: Value;
}

/** The TypeScript type of the values of a type, message or record: `Infer<typeof Fire>`. */
export type Infer<T extends Describes<unknown>> = T[typeof VALUE];

/** A value as a declaration gives it, which may be `as const`. */
export type Given<Value> = Value extends Uint8Array
  ? Value
  : Value extends object
    ? { readonly [Key in keyof Value]: Given<Value[Key]> }
    : Value;

/** Any type that a field can have. A helper's type parameter extends this. */
export interface AnyType extends Describes<unknown> {
  readonly [ON_THE_WIRE]: true;
  readonly kind: string;
}

/** A type with values of `Value`. Each modifier returns a copy, which keeps the type's name. */
export interface WireType<Value> extends AnyType {
  readonly [VALUE]: Value;
  /** The value to start from, and the one to read when an older release lacks the field. */
  default(value: Given<Value>): this;
  /** The value that stands in for one that the other release cannot express. */
  fallback(value: Given<Value>): this;
  /** Lets the field be dropped when writing to a release that lacks it. */
  ignorable(): this;
  /** Names that the field or arm had in earlier releases. */
  formerly(name: string, ...more: string[]): this;
  /** In an external format: the order of the bytes of each number in it that is whole bytes wide. */
  byteOrder(order: ByteOrder): this;
  /** In an external format: the end at which its bytes fill. It must start and end on byte boundaries. */
  bitOrder(order: BitOrder): this;
  /**
   * In a CAN message: the field's start bit, as a DBC file gives it. Bit 0 is the lowest of the first byte. An Intel field
   * starts with its lowest bit, and a Motorola field with its highest. Left out, the order is Intel, unless the format is big-endian.
   */
  at(startBit: number, order?: "intel" | "motorola"): this;
}

export type ByteOrder = "little" | "big";
export type BitOrder = "lsb" | "msb";

/** Earlier names, under the current ones: `{ Heat: "On" }`. */
export type Renames<Name extends string> = { readonly [Key in Name]?: string | readonly string[] };

/** A type whose members or arms have names of their own. */
export interface ChoiceType<Value, Name extends string> extends WireType<Value> {
  /** Names that the field or arm had in earlier releases. Given an object, those that its members or arms had. */
  formerly(name: string | Renames<Name>, ...more: string[]): this;
  /** Members or arms of earlier releases that are gone, and were not renamed. They are read as the fallback. */
  removed(name: string, ...more: string[]): this;
}

const TYPE_MODIFIERS = modifiers(
  "default",
  "fallback",
  "ignorable",
  "writeOnly",
  "formerly",
  "removed",
  "byteOrder",
  "bitOrder",
  "at",
);

export function buildType<Result, const Args extends readonly unknown[]>(
  kind: string,
  args: Args,
  readable: (args: Args) => object,
): Result {
  return build(kind, TYPE_MODIFIERS, args, readable);
}
