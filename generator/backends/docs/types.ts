import type { Arm, Field, NamedType, StructType, Type } from "../../model/types.ts";
import { limitsText } from "../shared/describe.ts";
import { cell, code, linkTo, plain, section, table } from "./markdown.ts";

/** A type in a few words of Markdown. */
export function typeSummary(type: Type): string {
  return type.name ? linkTo(type.name) : spelledOut(type);
}

function spelledOut(type: Type): string {
  switch (type.kind) {
    case "bool":
      return "bool";
    case "float":
      return `${type.bits}-bit float`;
    case "array":
      return `${type.length} × ${typeSummary(type.item)}`;
    case "list":
      return `up to ${type.max} × ${typeSummary(type.item)}`;
    case "optional":
      return `optional ${typeSummary(type.value)}`;
    default:
      return limitsText(type) ?? typeSummary(type);
  }
}

export function fieldTable({ fields }: StructType): string {
  return table(["Field", "Type", "Default", "About"], fields.map(partRow));
}

function partRow({ name, type, doc }: Field | Arm): string[] {
  const given = type?.default === undefined ? "" : JSON.stringify(type.default);
  return [
    code(name),
    type ? typeSummary(type) : "",
    given && code(given.length > 60 ? `${given.slice(0, 59)}…` : given),
    cell(doc),
  ];
}

export function typeSection(type: NamedType): string {
  return section(3, type.name, [type.doc && plain(type.doc), details(type)]);
}

function details(type: NamedType): string {
  switch (type.kind) {
    case "enum": {
      const rows = type.members.map(({ name, value, doc }) => [String(value), code(name), cell(doc)]);
      return `An enum in ${type.bits} bits.${type.open ? " Any other number is a value too." : ""}\n\n${table(["Number", "Member", "About"], rows)}`;
    }
    case "union":
      return table(
        ["Number", "Arm", "Value", "Default", "About"],
        type.arms.map((arm, number) => [String(arm.tag ?? number), ...partRow(arm)]),
      );
    case "struct":
      return fieldTable(type) || "It has no fields.";
    default:
      return `Holds ${spelledOut(type)}.`;
  }
}
