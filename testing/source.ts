import { numberLiteral } from "../generator/backends/typescript/literals.ts";
import type { Json, StructType, Type } from "../generator/model/types.ts";
import { fromJson, isObject } from "../generator/model/values.ts";
import type { Length, WireField, WireNumber } from "../generator/model/wire-forms.ts";

/** A declaration of these messages, called M1, M2 and so on. `options` are more of the protocol's, such as its format. */
export function declarationOf(messages: StructType[], options = ""): string {
  const lines = messages.map((type, index) => {
    const removed = type.removed ? `, removed: ${literal(type.removed)}` : "";
    return `export const M${index + 1} = message({ id: ${index + 1}, fields: ${fieldsOf(type)}${removed} });`;
  });
  return `${lines.join("\n")}\nexport default protocol({ name: "drawn", ${options} });\n`;
}

const object = (entries: [string, string][]): string =>
  `{ ${entries.map(([key, value]) => `${key}: ${value}`).join(", ")} }`;

function fieldsOf({ fields, wireFields = [] }: StructType): string {
  const before = (index: number): [string, string][] =>
    wireFields.filter((field) => field.before === index).map((field) => [field.name, wireFieldOf(field)]);
  const own = fields.flatMap(({ name, type }, index): [string, string][] => [...before(index), [name, sourceOf(type)]]);
  return object([...own, ...before(fields.length)]);
}

const numberOf = ({ bits, byteOrder }: WireNumber): string =>
  `uint(${bits})${byteOrder ? `.byteOrder("${byteOrder}")` : ""}`;

function wireFieldOf(field: WireField): string {
  if (field.is === "reserved") return `reserved(${field.bits})`;
  if (field.is !== "constant")
    return `${{ count: "countOf", bytes: "byteLengthOf", tag: "tagOf" }[field.is]}("${field.of}", ${numberOf(field)})`;
  return `constant(${numberOf(field)}, ${field.values.length === 1 ? `${field.values[0]}n` : `[${field.values.join(", ")}]`})`;
}

function lengthOf(length: Length | undefined): string {
  if (!length) return "";
  if ("bits" in length) return `, { ${length.by === "count" ? "count" : "byteLength"}: ${numberOf(length)} }`;
  return `, { ${length.by === "end" ? "toEnd" : "fixed"}: true }`;
}

function literal(value: unknown): string {
  if (typeof value === "number" || typeof value === "bigint") return numberLiteral(value);
  if (value instanceof Uint8Array) return `new Uint8Array([${value.join(", ")}])`;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (isObject(value)) return object(Object.entries(value).map(([key, item]) => [key, literal(item)]));
  return value == null ? "undefined" : JSON.stringify(value);
}

/** The builder call that makes a type, with its modifiers. */
export function sourceOf(type: Type): string {
  const given = (modifier: string, json: Json | undefined): string =>
    json === undefined ? "" : `.${modifier}(${literal(fromJson(type, json))} as never)`;
  return [
    builderOf(type),
    given("default", type.default),
    given("fallback", type.fallback),
    type.byteOrder ? `.byteOrder("${type.byteOrder}")` : "",
    type.bitOrder ? `.bitOrder("${type.bitOrder}")` : "",
    type.ignorable ? ".ignorable()" : "",
    type.formerMembers ? `.formerly(${JSON.stringify(type.formerMembers)})` : "",
    type.removedMembers ? `.removed(${type.removedMembers.map(literal).join(", ")})` : "",
    type.formerly ? `.formerly(${type.formerly.map(literal).join(", ")})` : "",
  ].join("");
}

function builderOf(type: Type): string {
  switch (type.kind) {
    case "bool":
      return "bool";
    case "int":
      return `int(${type.min}, ${type.max})`;
    case "uint":
    case "sint":
      return `${type.kind}(${type.bits})`;
    case "float":
      return `f${type.bits}`;
    case "scaled":
      return `scaled(${sourceOf(type.raw)}, { step: ${type.step}, offset: ${type.offset} })`;
    case "enum": {
      const members = object(type.members.map(({ name, value }) => [name, String(value)]));
      return `enumeration(${members}${type.bits > 0 ? `, { bits: ${type.bits} }` : ""})`;
    }
    case "struct":
      return `struct(${fieldsOf(type)}${type.removed ? `, { removed: ${literal(type.removed)} }` : ""})`;
    case "array":
      return `array(${sourceOf(type.item)}, ${type.length})`;
    case "list":
      return `list(${sourceOf(type.item)}, ${type.max}${lengthOf(type.length)})`;
    case "bytes":
    case "text":
      return `${type.kind}(${type.max}${lengthOf(type.length)})`;
    case "optional":
      return `optional(${sourceOf(type.value)}${type.absent ? `, { absent: ${type.absent}n }` : ""})`;
    case "union": {
      const arms = object(type.arms.map((arm) => [arm.name, arm.type ? sourceOf(arm.type) : "null"]));
      const tags = type.arms.flatMap(({ name, tag }): [string, string][] =>
        tag === undefined ? [] : [[name, String(tag)]],
      );
      const stated = [
        ...(type.tag ? [`tag: ${numberOf(type.tag)}`] : []),
        ...(tags.length > 0 ? [`tags: ${object(tags)}`] : []),
      ];
      return `union(${arms}${stated.length > 0 ? `, { ${stated.join(", ")} }` : ""})`;
    }
  }
}
