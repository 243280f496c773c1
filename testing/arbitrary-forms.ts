import { rawOf, integerOf } from "../generator/codec/numbers.ts";
import { lowerAlone } from "../generator/codec/lower.ts";
import { integerCodec, shapeOf } from "../generator/codec/shape-of.ts";
import { ordered } from "../generator/codec/shape.ts";
import { LayoutError } from "../generator/codec/place.ts";
import { bitsOf, rangeOf } from "../generator/model/integers.ts";
import type { StructType, Type, UnionType } from "../generator/model/types.ts";
import type { Length, Orders, WireField, WireNumber } from "../generator/model/wire-forms.ts";
import { Dice, mapChildren } from "./dice.ts";

/** The same fields, with things that an external format may state. Some results cannot be lowered. */
export function withForms(fields: StructType, seed: number): StructType {
  const dice = new Dice(seed);
  const visit = (given: Type): Type => {
    const type = stated(mapChildren(given, visit), dice);
    return {
      ...type,
      ...(dice.chance(20) ? { byteOrder: dice.pick(["little", "big"] as const) } : {}),
      ...(dice.chance(3) ? { bitOrder: dice.pick(["lsb", "msb"] as const) } : {}),
    };
  };
  return withWireFields(mapChildren(fields, visit) as StructType, dice);
}

/** Whether a decoder can follow these fields, in a format with these orders. */
export function canBeLowered(fields: StructType, orders: Orders): boolean {
  try {
    for (const direction of ["encode", "decode"] as const)
      lowerAlone(fields, ordered(orders, shapeOf(fields)), direction);
    return true;
  } catch (error) {
    if (error instanceof LayoutError) return false;
    throw error;
  }
}

function wireNumber(dice: Dice): WireNumber {
  return {
    bits: dice.pick([8, 8, 16, 16, 32, 12]),
    ...(dice.chance(30) ? { byteOrder: dice.pick(["little", "big"] as const) } : {}),
  };
}

function stated(type: Type, dice: Dice): Type {
  switch (type.kind) {
    case "list":
    case "bytes":
    case "text": {
      const lengths: Length[] = [
        { by: "count", ...wireNumber(dice) },
        { by: "bytes", ...wireNumber(dice) },
        { by: "end" },
      ];
      return dice.chance(70)
        ? { ...type, length: dice.pick(type.kind === "text" ? [...lengths, { by: "fixed" }] : lengths) }
        : type;
    }
    case "union":
      return dice.chance(60) ? { ...withTags(type, dice), tag: wireNumber(dice) } : type;
    case "struct":
      return withWireFields(type, dice);
    case "int":
    case "uint":
    case "sint":
    case "scaled": {
      const integer = integerOf(type);
      const bits = bitsOf(integer);
      if (bits === 0 || !dice.chance(20)) return type;
      const absent = dice.pick([2n ** BigInt(bits) - 1n, rawOf(integerCodec(integer), bits, rangeOf(integer).min)]);
      return { kind: "optional", value: type, absent: String(absent) };
    }
    case "enum":
      return type.bits > 0 && dice.chance(20)
        ? { kind: "optional", value: type, absent: String(2 ** type.bits - 1) }
        : type;
    case "bool":
      return dice.chance(10)
        ? { kind: "optional", value: { kind: "array", item: { kind: "uint", bits: 8 }, length: 6 }, absent: "255" }
        : type;
    default:
      return type;
  }
}

function withTags(type: UnionType, dice: Dice): UnionType {
  const tags = dice.shuffled([0, 1, 2, 3, 7, 128, 255]);
  return { ...type, arms: type.arms.map((arm, index) => ({ ...arm, tag: tags[index]! })) };
}

function withWireFields(type: StructType, dice: Dice): StructType {
  const wireFields: WireField[] = [];
  const fields = type.fields.map((field, index) => {
    const named = (): { name: string; before: number } => ({
      name: `wire${wireFields.length}`,
      before: dice.below(index + 1),
    });
    const { type: inner, name: of } = field;
    if (dice.chance(15)) wireFields.push({ ...named(), is: "reserved", bits: dice.pick([1, 3, 8, 16, 40, 100]) });
    if (dice.chance(15)) {
      const number = { ...wireNumber(dice), ...(dice.chance(15) ? { bits: 64 } : {}) };
      const values = dice.pick([["170"], [String(2n ** BigInt(number.bits) - 2n)], ["85", "0"]]);
      wireFields.push({ ...named(), is: "constant", values, ...number });
    }
    if (inner.kind === "union" && !inner.tag && dice.chance(60)) {
      wireFields.push({ ...named(), is: "tag", of, ...wireNumber(dice) });
      return { ...field, type: withTags(inner, dice) };
    }
    while ("max" in inner && inner.kind !== "int" && dice.chance(30)) {
      const after = dice.chance(20) ? { before: index + 1 } : {};
      wireFields.push({ ...named(), ...after, is: dice.pick(["count", "bytes"] as const), of, ...wireNumber(dice) });
    }
    return field;
  });
  return {
    ...type,
    fields,
    ...(wireFields.length > 0 ? { wireFields: wireFields.sort((a, b) => a.before - b.before) } : {}),
  };
}
