import { bitsOf, rangeOf, width } from "../generator/model/integers.ts";
import type { Arm, EnumType, Field, IntegerType, StructType, Type, UnionType } from "../generator/model/types.ts";
import { anyType } from "./arbitrary.ts";
import { Dice, mapChildren } from "./dice.ts";

/** The same fields with new defaults, fallbacks and `ignorable`, most of the time. */
export function withModifiers(fields: StructType, seed: number): StructType {
  const dice = new Dice(seed);
  const decorate = ({ default: _d, fallback: _f, ignorable: _i, ...bare }: Type, isField: boolean): Type => {
    const type = mapChildren(bare as Type, decorate);
    const takesFallback = !["bool", "float", "struct", "array", "optional"].includes(type.kind);
    return {
      ...type,
      ...(isField && dice.chance(75) ? { default: dice.value(type) } : {}),
      ...(takesFallback && dice.chance(75) ? { fallback: dice.value(type) } : {}),
      ...(isField && dice.chance(30) ? { ignorable: true } : {}),
    };
  };
  return mapChildren(fields, decorate) as StructType;
}

/** A later version of a message's fields: changed in any way, or in none. New names start with "Fresh". */
export function mutated(fields: StructType, seed: number): StructType {
  const dice = new Dice(seed);
  const percent = dice.pick([0, 15, 30, 30, 60]);
  const visit = (type: Type): Type => {
    const inner = mapChildren(type, visit);
    if (!dice.chance(percent)) return inner;
    return dice.chance(4) ? dice.draw(anyType(1)) : changed(inner, type, dice);
  };
  const inner = mapChildren(fields, visit) as StructType;
  return withModifiers(dice.chance(percent * 2) ? changedStruct(inner, fields, dice) : inner, seed + 1);
}

function changed(type: Type, old: Type, dice: Dice): Type {
  switch (type.kind) {
    case "int":
    case "uint":
    case "sint":
      return changedInteger(type, 64, dice);
    case "scaled":
      return dice.chance(85) ? { ...type, raw: changedInteger(type.raw, 32, dice) } : { ...type, step: type.step * 2 };
    case "enum":
      return changedEnum(type, dice);
    case "union":
      return changedUnion(type, dice);
    case "struct":
      return changedStruct(type, old as StructType, dice);
    case "list":
    case "bytes":
    case "text":
      return { ...type, max: dice.pick([type.max + 1, type.max + 5, Math.ceil(type.max / 2), 1]) };
    case "array":
      return dice.chance(10) ? { ...type, length: type.length + 1 } : type;
    case "bool":
    case "float":
    case "optional":
      return type;
  }
}

function changedInteger(type: IntegerType, most: number, dice: Dice): IntegerType {
  const [min, max] = Object.values(rangeOf(type)).map(Number) as [number, number];
  if (bitsOf(type) >= Math.min(most, 50) || dice.chance(30)) {
    return {
      kind: dice.pick(["uint", "sint"] as const),
      bits: dice.pick([bitsOf(type) || 1, 1 + dice.below(most), most]),
    };
  }
  const [low, high] = [
    min + dice.pick([0, 0, -1, -300, 1]),
    max + dice.pick([0, 1, 1000, -1, -Math.floor((max - min) / 2)]),
  ];
  return { kind: "int", min: Math.min(low, high), max: Math.max(low, high) };
}

interface Edited<T> {
  members: T[];
  former: Map<string, string>;
}

/** Adds, removes, renames or reorders fields, members or arms. */
function changedMembers<T extends { name: string }>(
  members: T[],
  fresh: (name: string) => T,
  least: number,
  dice: Dice,
): Edited<T> {
  const former = new Map<string, string>();
  let result = [...members];
  for (let edits = 1 + dice.below(2); edits > 0; edits--) {
    const index = dice.below(result.length);
    const edit = result.length === 0 ? "add" : dice.pick(["add", "add", "remove", "rename", "reorder"]);
    if (edit === "add") result.splice(dice.pick([index, result.length]), 0, fresh(dice.name()));
    if (edit === "remove" && result.length > least) result.splice(index, 1);
    if (edit === "reorder") result = dice.shuffled(result);
    if (edit === "rename" && !result[index]!.name.startsWith("Fresh")) {
      const name = dice.name();
      if (dice.chance(85)) former.set(name, result[index]!.name);
      result[index] = { ...result[index]!, name };
    }
  }
  return {
    members: result,
    former: new Map([...former].filter(([name]) => result.some((each) => each.name === name))),
  };
}

/** What a declaration says of an enum's or a union's names: the renames, and most of the time the removals. */
function statedNames(
  before: { name: string }[],
  { members, former }: Edited<{ name: string }>,
  dice: Dice,
): Pick<Type, "formerMembers" | "removedMembers"> {
  const removed = goneFrom(before, { members, former }).map(({ name }) => name);
  return {
    ...(former.size > 0 && { formerMembers: Object.fromEntries([...former].map(([name, old]) => [name, [old]])) }),
    ...(removed.length > 0 && dice.chance(80) && { removedMembers: removed }),
  };
}

function goneFrom<T extends { name: string }>(before: T[], { members, former }: Edited<T>): T[] {
  const kept = new Set([...members.map(({ name }) => name), ...former.values()]);
  return before.filter(({ name }) => !kept.has(name));
}

function changedEnum(type: EnumType, dice: Dice): EnumType {
  const edited = changedMembers(type.members, (name) => ({ name, value: 0 }), 1, dice);
  const stride = dice.pick([1, 1, 1, 5]);
  const members = edited.members.map(({ name }, index) => ({ name, value: index * stride }));
  const bits = Math.max(width(members.at(-1)!.value), dice.chance(50) ? type.bits : 0);
  return { ...type, members, bits, ...statedNames(type.members, edited, dice) };
}

function changedUnion(type: UnionType, dice: Dice): UnionType {
  const fresh = (name: string): Arm => ({ name, type: dice.chance(50) ? dice.draw(anyType(1)) : null });
  const edited = changedMembers(type.arms, fresh, 1, dice);
  return { ...type, arms: edited.members, ...statedNames(type.arms, edited, dice) };
}

function changedStruct(type: StructType, old: StructType, dice: Dice): StructType {
  const edited = changedMembers(type.fields, (name): Field => ({ name, type: dice.draw(anyType(2)) }), 0, dice);
  const { former } = edited;
  const fields = edited.members.map((field) =>
    former.has(field.name) ? { ...field, type: { ...field.type, formerly: [former.get(field.name)!] } } : field,
  );
  const removed = goneFrom(old.fields, edited).filter(() => dice.chance(60));
  return {
    ...type,
    fields,
    ...(removed.length > 0
      ? { removed: Object.fromEntries(removed.map((field) => [field.name, dice.value(field.type)])) }
      : {}),
  };
}
