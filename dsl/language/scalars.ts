import { type AnyType, buildType, type ChoiceType, type WireType } from "./type.ts";

export interface BoolType extends WireType<boolean> {
  readonly kind: "bool";
}

/** One bit. */
export const bool: BoolType = buildType("bool", [], () => ({}));

export interface RangeType extends WireType<number> {
  readonly kind: "int";
  readonly min: number;
  readonly max: number;
}

/** An integer from `min` to `max`, both included, in as few bits as that range needs. */
export function int(min: number, max: number): RangeType {
  return buildType("int", [min, max], () => ({ min, max }));
}

/** A `number` is exact up to 53 bits. */
type IntegerOf<Bits extends number> = Bits extends 54 | 55 | 56 | 57 | 58 | 59 | 60 | 61 | 62 | 63 | 64
  ? bigint
  : number;

export interface BitsType<Bits extends number = number> extends WireType<IntegerOf<Bits>> {
  readonly kind: "uint" | "sint";
  readonly bits: Bits;
  readonly min: IntegerOf<Bits>;
  readonly max: IntegerOf<Bits>;
}

function bounds(bits: number, signed: boolean): object {
  if (!Number.isInteger(bits) || bits < 1 || bits > 64) return { bits, min: 0, max: 0 };
  const span = 1n << BigInt(bits);
  const min = signed ? -span / 2n : 0n;
  const exact = bits > 53 ? BigInt : Number;
  return { bits, min: exact(min), max: exact(min + span - 1n) };
}

/** An unsigned integer of 1 to 64 bits. Above 53 bits its values are bigints. */
export function uint<Bits extends number>(bits: Bits): BitsType<Bits> {
  return buildType("uint", [bits], () => bounds(bits, false));
}

/** A two's complement integer of 1 to 64 bits. Above 53 bits its values are bigints. */
export function sint<Bits extends number>(bits: Bits): BitsType<Bits> {
  return buildType("sint", [bits], () => bounds(bits, true));
}

/** 0 to 255. */
export const u8: BitsType<8> = uint(8);
/** 0 to 65,535. */
export const u16: BitsType<16> = uint(16);
/** 0 to 16,777,215. */
export const u24: BitsType<24> = uint(24);
/** 0 to 4,294,967,295. */
export const u32: BitsType<32> = uint(32);
/** 0 to 2^64 - 1, as a bigint. */
export const u64: BitsType<64> = uint(64);
/** -128 to 127. */
export const i8: BitsType<8> = sint(8);
/** -32,768 to 32,767. */
export const i16: BitsType<16> = sint(16);
/** -8,388,608 to 8,388,607. */
export const i24: BitsType<24> = sint(24);
/** -2,147,483,648 to 2,147,483,647. */
export const i32: BitsType<32> = sint(32);
/** -2^63 to 2^63 - 1, as a bigint. */
export const i64: BitsType<64> = sint(64);

export interface FloatType extends WireType<number> {
  readonly kind: "float";
  readonly bits: 32 | 64;
}

/** An IEEE 754 single: `float` in C. */
export const f32: FloatType = buildType("float", [32], ([bits]) => ({ bits }));
/** An IEEE 754 double: `double` in C. */
export const f64: FloatType = buildType("float", [64], ([bits]) => ({ bits }));

/** An integer type of at most 53 bits. */
export interface NarrowInteger extends AnyType {
  readonly kind: "int" | "uint" | "sint";
  readonly min: number;
  readonly max: number;
}

export interface ScaledType extends WireType<number> {
  readonly kind: "scaled";
  readonly raw: NarrowInteger;
  readonly step: number;
  readonly offset: number;
}

/**
 * A number that is sent as an integer: value = raw * step + offset.
 * @example scaled(int(-400, 1250), { step: 0.1 }) // -40.0 to 125.0
 */
export function scaled(raw: NarrowInteger, scale: { step: number; offset?: number }): ScaledType {
  return buildType("scaled", [raw, scale], () => ({ raw, step: scale?.step, offset: scale?.offset ?? 0 }));
}

export interface EnumType<Member extends string = string, Other = never> extends ChoiceType<Member | Other, Member> {
  readonly kind: "enum";
  /** The names, in written order. */
  readonly members: readonly Member[];
  /** Each member's number. */
  readonly values: { readonly [Name in Member]: number };
}

type Members = readonly string[] | { readonly [name: string]: number };

/**
 * One of several names. A list numbers them from 0. It takes the bits that the largest number needs, or `bits`.
 * In an external format it can be `open`: a number that has no name is then a value too. An open one can be `signed`.
 * @example enumeration(["Off", "Heat", "Cool"])
 * @example enumeration({ Ack: 6, Nak: 21 }, { bits: 8 })
 */
export function enumeration<const Given extends Members, const Open extends boolean = false>(
  members: Given,
  options?: { bits?: number; open?: Open; signed?: Open },
): EnumType<
  Given extends readonly string[] ? Given[number] : keyof Given & string,
  Open extends true ? number : never
> {
  return buildType("enum", [members as Members, options], ([given]) => {
    const pairs = Array.isArray(given) ? given.map((name, value) => [name, value]) : Object.entries(given ?? {});
    return { members: Object.freeze(pairs.map(([name]) => name)), values: Object.freeze(Object.fromEntries(pairs)) };
  });
}
