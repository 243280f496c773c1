// A CAN message's encoder takes only the fields that its selectors call for, so a candidate must have just those.
import { integerOf, integerValue, numberValue } from "../../codec/numbers.ts";
import { selectionOf, selectionsOf, selects } from "../../model/can.ts";
import { placedBits } from "../../model/sizes.ts";
import { memberNumber, memberValue, type StructType, type Type } from "../../model/types.ts";

const unwrapped = (type: Type): Type => (type.kind === "optional" ? unwrapped(type.value) : type);

/** The bits of a selector that has a value. */
function numberOf(type: Type, value: unknown): number {
  if (type.kind === "bool") return Number(value);
  const integer = type.kind === "enum" ? BigInt(memberNumber(type, value)!) : integerValue(type, value) - biasOf(type);
  return Number(BigInt.asUintN(placedBits(type), integer));
}

function valueOf(type: Type, number: number): unknown {
  if (type.kind === "bool") return number === 1;
  const isSigned = type.kind === "enum" ? type.signed : integerOf(type).kind === "sint";
  const integer = isSigned ? BigInt.asIntN(placedBits(type), BigInt(number)) : BigInt(number);
  return type.kind === "enum" ? memberValue(type, Number(integer)) : numberValue(type, integer + biasOf(type));
}

function biasOf(type: Type): bigint {
  const integer = integerOf(type);
  return integer.kind === "int" ? BigInt(integer.min) : 0n;
}

/** Sets the selectors so that the field `wanted` is there, its own to `number` if given, and drops what they do not select. */
export function keepSelected(
  { fields }: StructType,
  values: Map<string, unknown>,
  wanted: string | undefined,
  number: number | undefined,
): void {
  const types = new Map(fields.map(({ name, type }) => [name, type]));
  const needed = wanted !== undefined && types.has(wanted) ? selectionsOf({ type: types.get(wanted)! }, types) : [];
  needed.forEach(({ field, ranges }, depth) =>
    values.set(field, valueOf(unwrapped(types.get(field)!), (depth === 0 ? number : undefined) ?? ranges[0]![0])),
  );
  for (const { name, type } of fields) {
    const selection = selectionOf(type);
    if (!selection) continue;
    const [selector, value] = [unwrapped(types.get(selection.field)!), values.get(selection.field)];
    if (value === undefined || !selects(selection, numberOf(selector, value))) values.set(name, undefined);
  }
}
