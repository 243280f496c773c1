import type { IntegerType, ScaledType, UnionType } from "./types.ts";

/** The widest integer that a JavaScript number holds exactly. Wider ones are bigints. */
export const NUMBER_BITS = 53;

export interface Range {
  min: bigint;
  max: bigint;
}

/** The number of bits needed to write `n`. */
export function width(n: number | bigint): number {
  return n > 0 ? n.toString(2).length : 0;
}

/** The bits that the number of an enum's member needs. */
export function memberBits(value: number, signed: boolean | undefined): number {
  return signed ? width(Math.max(value, -value - 1)) + 1 : width(value);
}

export function rangeOf(type: IntegerType): Range {
  if (type.kind === "int") return { min: BigInt(type.min), max: BigInt(type.max) };
  const span = 1n << BigInt(type.bits);
  return type.kind === "uint" ? { min: 0n, max: span - 1n } : { min: -span / 2n, max: span / 2n - 1n };
}

export function bitsOf(type: IntegerType): number {
  const { min, max } = rangeOf(type);
  return width(max - min);
}

/** The width of a union's tag. */
export function tagBits({ arms, tag }: UnionType): number {
  return tag?.bits ?? width(arms.reduce((largest, arm, position) => Math.max(largest, arm.tag ?? position), 0));
}

export function isBigint(type: IntegerType): boolean {
  return type.kind !== "int" && type.bits > NUMBER_BITS;
}

/** The smallest machine integer that holds a range. */
export function storageOf({ min, max }: Range): { signed: boolean; bits: 8 | 16 | 32 | 64 } {
  const signed = min < 0n;
  const needed = signed ? Math.max(width(-min - 1n), width(max)) + 1 : width(max);
  return { signed, bits: needed <= 8 ? 8 : needed <= 16 ? 16 : needed <= 32 ? 32 : 64 };
}

function decimalPlaces(n: number): number {
  const [digits = "", exponent] = Math.abs(n).toExponential().split("e");
  return Math.max(0, digits.replace(".", "").length - 1 - Number(exponent));
}

/**
 * A scale in whole numbers, so that `(raw * step + offset) / unit` rounds once and lands on the step's decimal places.
 * Where doubles cannot hold that exactly, as for a step of 1/3, the unit is 1.
 */
export function decimalScale(type: ScaledType): { step: number; offset: number; unit: number } {
  const places = Math.max(decimalPlaces(type.step), decimalPlaces(type.offset));
  const shifted = (n: number): number => {
    const [digits, exponent] = n.toExponential().split("e");
    return Number(`${digits}e${Number(exponent) + places}`);
  };
  const [step, offset] = [shifted(type.step), shifted(type.offset)];
  const { min, max } = rangeOf(type.raw);
  const largest = Math.max(Math.abs(Number(min)), Math.abs(Number(max))) * Math.abs(step) + Math.abs(offset);
  const LARGEST_EXACT_POWER = 22;
  return places <= LARGEST_EXACT_POWER && largest <= Number.MAX_SAFE_INTEGER
    ? { step, offset, unit: Number(`1e${places}`) }
    : { step: type.step, offset: type.offset, unit: 1 };
}

export function fromRaw(type: ScaledType, raw: number): number {
  const { step, offset, unit } = decimalScale(type);
  return (raw * step + offset) / unit;
}

/** The nearest raw number, with ties away from zero. It may be out of range, or NaN. */
export function toRaw(type: ScaledType, value: number): number {
  const steps = (value - type.offset) / type.step;
  return steps < 0 ? 0 - Math.round(-steps) : Math.round(steps) + 0;
}
