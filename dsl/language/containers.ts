import { type BitsType, bool } from "./scalars.ts";
import { type AnyType, buildType, type ChoiceType, type Infer, type WireType } from "./type.ts";

export interface Fields {
  readonly [name: string]: AnyType;
}

/** Fields that earlier releases had, each with the value to write to them in its place. */
export interface Removed {
  readonly [name: string]: unknown;
}

type Flat<T> = { [Key in keyof T]: T[Key] } & {};
type IsOptional = { readonly kind: "optional" };
type IsWireField = { readonly kind: "wire" };

/** The object that some fields make. An optional field may be left out. */
export type ValueOfFields<F extends Fields> = Flat<
  { -readonly [Name in keyof F as F[Name] extends IsOptional | IsWireField ? never : Name]: Infer<F[Name]> } & {
    -readonly [Name in keyof F as F[Name] extends IsOptional ? Name : never]?: Infer<F[Name]>;
  }
>;

export interface StructType<F extends Fields = Fields> extends WireType<ValueOfFields<F>> {
  readonly kind: "struct";
  readonly fields: Readonly<F>;
}

/**
 * Named fields, sent in written order with nothing between them.
 * @example struct({ x: int(0, 63), y: int(0, 63) })
 */
export function struct<F extends Fields>(fields: F, options?: { removed?: Removed }): StructType<F> {
  return buildType("struct", [fields, options], ([copy]) => ({ fields: copy }));
}

export interface AnyStruct<F extends Fields = Fields> extends AnyType {
  readonly kind: "struct";
  readonly fields: Readonly<F>;
}

/** The fields of a partial. An optional field `pin` also gets `clearPin`, which makes it absent. */
export type PartialFields<F extends Fields> = {
  [Name in keyof F]: F[Name] extends IsOptional ? F[Name] : OptionalType<F[Name]>;
} & {
  [Name in keyof F & string as F[Name] extends IsOptional ? `clear${Capitalize<Name>}` : never]: OptionalType<
    typeof bool
  >;
};

/** A struct or record with each field made optional, to send only what changed. Generated code can apply it to the whole. */
export function partial<F extends Fields>(
  whole: AnyStruct<F> | { readonly kind: "record"; readonly fields: Readonly<F> },
): StructType<PartialFields<F>> {
  return buildType("partial", [whole], () => {
    const fields = Object.entries(whole?.fields ?? {}).flatMap(([name, type]) =>
      type?.kind === "optional"
        ? [
            [name, type],
            [`clear${name.charAt(0).toUpperCase()}${name.slice(1)}`, optional(bool)],
          ]
        : [[name, optional(type)]],
    );
    return { kind: "struct", fields: Object.freeze(Object.fromEntries(fields)) };
  });
}

export interface ArrayType<Item extends AnyType = AnyType> extends WireType<Infer<Item>[]> {
  readonly kind: "array";
  readonly item: Item;
  readonly length: number;
}

/** Exactly `length` items. No count is sent. */
export function array<Item extends AnyType>(item: Item, length: number): ArrayType<Item> {
  return buildType("array", [item, length], () => ({ item, length }));
}

/** In an external format: what takes the place of the usual count. State one. */
export interface Extent {
  /** The type of a count in front. */
  count?: BitsType;
  /** The type of a length in front, in bytes. */
  byteLength?: BitsType;
  /** It runs until only the fixed-size fields after it are left. */
  toEnd?: boolean;
}

export interface ListType<Item extends AnyType = AnyType> extends WireType<Infer<Item>[]> {
  readonly kind: "list";
  readonly item: Item;
  readonly max: number;
}

/** Up to `max` items, after their count. */
export function list<Item extends AnyType>(item: Item, max: number, extent?: Extent): ListType<Item> {
  return buildType("list", [item, max, extent], () => ({ item, max }));
}

export interface BytesType extends WireType<Uint8Array> {
  /** Marks a secret. It can be written, but is empty for the readers of synced state, and masked in JSON. */
  writeOnly(): this;
  readonly kind: "bytes";
  readonly max: number;
}

/** Up to `max` bytes, after their count. */
export function bytes(max: number, extent?: Extent): BytesType {
  return buildType("bytes", [max, extent], () => ({ max }));
}

export interface TextType extends WireType<string> {
  /** Marks a secret. It can be written, but is empty for the readers of synced state, and masked in JSON. */
  writeOnly(): this;
  readonly kind: "text";
  readonly max: number;
}

export interface TextExtent extends Extent {
  /** It always takes `max` bytes, and ends at the first zero byte if it has one. */
  fixed?: boolean;
}

/** UTF-8 text of up to `max` bytes, not characters. C gets one more byte for the terminator. */
export function text(max: number, extent?: TextExtent): TextType {
  return buildType("text", [max, extent], () => ({ max }));
}

export interface OptionalType<Value extends AnyType = AnyType> extends WireType<Infer<Value> | undefined> {
  readonly kind: "optional";
  readonly value: Value;
}

/** A value that may be absent. One bit says which or, in an external format, the raw value `absent` does. */
export function optional<Value extends AnyType>(
  value: Value,
  options?: { absent?: number | bigint },
): OptionalType<Value> {
  return buildType("optional", [value, options], () => ({ value }));
}

/** Both ends are included. */
export interface Between {
  from: number;
  to: number;
}

/**
 * In a CAN message: a field that is there only while the bits of an earlier field, its selector, hold one of these numbers.
 * @example oilTemp: when("page", [1, { from: 4, to: 7 }], u8.at(8))
 */
export function when<Value extends AnyType>(
  selector: string,
  numbers: number | Between | readonly (number | Between)[],
  value: Value,
): OptionalType<Value> {
  return buildType("when", [selector, numbers, value], () => ({ kind: "optional", value }));
}

export interface Arms {
  readonly [name: string]: AnyType | null;
}

export type ValueOfArms<A extends Arms> = {
  [Name in keyof A]: A[Name] extends AnyType ? { kind: Name; value: Infer<A[Name]> } : { kind: Name };
}[keyof A];

export interface UnionType<A extends Arms = Arms> extends ChoiceType<ValueOfArms<A>, keyof A & string> {
  readonly kind: "union";
  readonly arms: Readonly<A>;
}

/** In an external format: how a union's arm is chosen. */
export interface Tags<Name extends PropertyKey> {
  /** The type of the tag in front. Leave it out if a `tagOf()` field holds the tag. */
  tag?: BitsType;
  /** Each arm's tag. Left out, its position. */
  tags?: { readonly [Key in Name]: number };
}

/**
 * One of several arms, each with a type of its own, or `null` for an arm that carries nothing.
 * @example union({ Move: Position, Pass: null })
 */
export function union<A extends Arms>(arms: A, options?: Tags<keyof A>): UnionType<A> {
  return buildType("union", [arms, options], ([copy]) => ({ arms: copy }));
}
