import { type Diagnostic, diagnostic } from "../model/diagnostics/index.ts";
import type { Protocol } from "../model/protocol.ts";
import { childrenOf, type Json, type Position, type Type } from "../model/types.ts";
import { fromJson, misfitOf } from "../model/values.ts";
import { isSound } from "./shapes.ts";
import { usesOfTypes } from "./walk.ts";

export function checkConstants({ constants }: Protocol): Diagnostic[] {
  return constants
    .filter(({ value }) => !Number.isFinite(value))
    .map((item) => diagnostic("bad-constant", item.at, item));
}

export function* checkModifiers(protocol: Protocol): Iterable<Diagnostic> {
  for (const type of usesOfTypes(protocol).filter(isSound)) {
    for (const key of ["default", "fallback"] as const) {
      if (type[key] !== undefined) yield* checkValue(`The ${key}`, type, type[key], type.at);
    }
    if (type.formerMembers && (type.kind === "enum" || type.kind === "union")) {
      const members = (type.kind === "enum" ? type.members : type.arms).map(({ name }) => name);
      yield* checkKeys(type.formerMembers, type.name, members, type.at);
    }
  }
}

/** One use of a type may sit in several places, as `Settings.fields.level` does. It needs to take effect in only one. */
export function* checkIgnoredModifiers(protocol: Protocol): Iterable<Diagnostic> {
  const uses = usesOfTypes(protocol);
  const withValue = (type: Type): Type[] => (type.kind === "optional" ? [type, type.value] : [type]);
  const typesIn = (kind: Type["kind"]): Type[] =>
    uses.flatMap((type) => (type.kind === kind ? childrenOf(type).flatMap(withValue) : []));
  const [fields, arms] = [new Set(typesIn("struct")), new Set(typesIn("union"))];
  const items = [...typesIn("list"), ...typesIn("array"), ...typesIn("scaled")];
  const ignored = ({ at }: Type, modifier: string, where: string, belongs: string): Diagnostic =>
    diagnostic("ignored-modifier", at ?? protocol.at, { modifier, where, belongs });

  for (const type of [...items, ...arms].filter((each) => !fields.has(each))) {
    const where = arms.has(type) ? "an arm" : "an item, or the integer under a scale";
    if (type.ignorable) yield ignored(type, "ignorable", where, "the type of the field itself");
    if (type.formerly && !arms.has(type)) yield ignored(type, "formerly", where, "the type of the field itself");
  }
  for (const type of uses.filter(({ writeOnly }) => writeOnly)) {
    if (type.kind !== "text" && type.kind !== "bytes")
      yield ignored(type, "writeOnly", `a type of kind ${type.kind}`, "text or bytes");
    else if (items.includes(type)) yield ignored(type, "writeOnly", "an item", "a field of a struct that is the item");
  }
  for (const type of uses) {
    const { kind } = withValue(type).at(-1)!;
    if (type.fallback !== undefined && ["bool", "float", "struct", "array"].includes(kind)) {
      yield ignored(
        type,
        "fallback",
        `${kind === "array" ? "an" : "a"} ${kind}`,
        "the number, enum, union or list that has changed",
      );
    } else if (type.fallback === null) {
      yield ignored(type, "fallback", "an optional when it is undefined", "the optional, with a value");
    }
    if (type.removedMembers && type.kind !== "enum" && type.kind !== "union") {
      yield ignored(type, "removed", "a type with no members or arms", "an enum, a union or a string table");
    }
  }
}

export function* checkTables({ tables }: Protocol): Iterable<Diagnostic> {
  for (const { name, key, value, rows, at } of tables.filter((table) => isSound(table.key))) {
    const members = key.members.map((member) => member.name);
    const missing = members.filter((member) => !Object.hasOwn(rows, member));
    if (missing.length > 0) yield diagnostic("incomplete-table", at, { name, missing });
    yield* checkKeys(rows, key.name, members, at);
    if (!isSound(value)) continue;
    for (const [member, row] of Object.entries(rows)) yield* checkValue(`The row ${member} of ${name}`, value, row, at);
  }
}

/** For a sound type, and a value as the model stores it. */
export function checkValue(what: string, type: Type, value: Json, at: Position | undefined): Diagnostic[] {
  const misfit = misfitOf(type, fromJson(type, value));
  return misfit ? [diagnostic("bad-value", at, { what, ...misfit })] : [];
}

function checkKeys(object: object, name: string, members: string[], at: Position | undefined): Diagnostic[] {
  const known = new Set(members);
  const strays = Object.keys(object).filter((key) => !known.has(key));
  return strays.map((member) => diagnostic("unknown-member", at, { name, member, members }));
}
