import { fromRaw, isBigint, rangeOf, toRaw, type Range } from "../model/integers.ts";
import type { EnumType, IntegerType, Type } from "../model/types.ts";
import type { IntegerCodec } from "./shape.ts";

/** The integer behind a type: itself, or a scaled number's raw one. */
export function integerOf(type: Type): IntegerType {
  if (type.kind === "scaled") return type.raw;
  if (type.kind === "int" || type.kind === "uint" || type.kind === "sint") return type;
  throw new Error(`A ${type.kind} is not an integer.`);
}

/** The integer behind a value of an integer or scaled type. */
export function integerValue(type: Type, value: unknown): bigint {
  return BigInt(type.kind === "scaled" ? toRaw(type, value as number) : (value as number | bigint));
}

/** The number that an encoder has for a value that is not of its enum. The checks that follow refuse it. */
export function noMember({ members, open, bits }: EnumType): number {
  return open ? 2 ** bits : members.reduce((most, { value }) => Math.max(most, value), 0) + 1;
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.min <= inner.min && inner.max <= outer.max;
}

/** The numbers that both the wire and the value's type can hold. It may be empty. */
export function carriedRange(codec: IntegerCodec, type: Type): Range {
  const own = rangeOf(integerOf(type));
  return {
    min: own.min > codec.range.min ? own.min : codec.range.min,
    max: own.max < codec.range.max ? own.max : codec.range.max,
  };
}

/** The bits that stand for a number on the wire. */
export function rawOf(codec: IntegerCodec, bits: number, value: bigint): bigint {
  return BigInt.asUintN(bits, value - codec.bias);
}

const view = new DataView(new ArrayBuffer(8));

export function floatToBits(value: number, bits: number): bigint {
  if (bits === 32) view.setFloat32(0, value);
  else view.setFloat64(0, value);
  return bits === 32 ? BigInt(view.getUint32(0)) : view.getBigUint64(0);
}

export function floatFromBits(raw: bigint, bits: number): number {
  view.setBigUint64(0, raw);
  return bits === 32 ? view.getFloat32(4) : view.getFloat64(0);
}

/** The value of an integer or scaled type that an integer stands for. */
export function numberValue(type: Type, integer: bigint): number | bigint {
  if (type.kind === "scaled") return fromRaw(type, Number(integer));
  return isBigint(integerOf(type)) ? integer : Number(integer);
}
