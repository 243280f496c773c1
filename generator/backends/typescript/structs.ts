import { exactValue } from "../../codec/constants.ts";
import { camelCase, upperFirst } from "../../model/names.ts";
import type { Protocol } from "../../model/protocol.ts";
import { clearingName, type Json, type StructType } from "../../model/types.ts";
import { avoiding } from "../../naming/claim.ts";
import type { TsNames } from "../../naming/typescript.ts";
import { documented, indentLines, LINE_WIDTH } from "../shared/code.ts";
import { partials, structsWithDefaults } from "../../model/values.ts";
import { definition, INDENT, type TsContext } from "./context.ts";
import { isInherited, objectLiteral, valueLiteral } from "./literals.ts";

/** The functions that give a struct's defaults, and those that apply a partial to its struct. */
export function structBlocks({ protocol, names }: TsContext): string[] {
  const taken = suffixedNames(protocol);
  const nameFor = (verb: string, type: StructType): string =>
    names.extra(avoiding(verb + upperFirst(type.name), (name) => taken.has(name)));
  return [
    ...structsWithDefaults(protocol).map(({ type, value }) => defaults(nameFor("default", type), type, value, names)),
    ...partials(protocol).map(({ patch, whole }) => apply(nameFor("apply", patch), patch, whole, names)),
  ];
}

/** The conveniences that start with a user's name. A message called Default has `defaultId`, as would a struct called Id. */
function suffixedNames({ messages, records, types }: Protocol): Set<string> {
  return new Set([
    ...messages.map(({ name }) => `${camelCase(name)}Id`),
    ...[...messages, ...records].map(({ name }) => `${camelCase(name)}MaxSize`),
    ...types.flatMap(({ name }) => [`${camelCase(name)}ToJson`, `${camelCase(name)}FromJson`]),
    ...types.filter(({ kind }) => kind === "enum").map(({ name }) => `${camelCase(name)}Members`),
  ]);
}

function defaults(name: string, type: StructType, json: Json, names: TsNames): string {
  const value = exactValue(type, json);
  // The literal of a struct with one field, without its braces, is that field's property.
  const properties = type.fields.map((field) => valueLiteral({ ...type, fields: [field] }, value, names).slice(2, -2));
  return documented(
    definition(`export function ${name}(): ${names.local(type.name)}`, returning(properties.filter(Boolean))),
    `A new ${type.name}, with each field at its default.`,
  );
}

function apply(name: string, patch: StructType, whole: StructType, names: TsNames): string {
  const properties = whole.fields.map(({ name: field, type: { kind } }) => {
    const given = isInherited(field)
      ? `(Object.keys(patch).includes("${field}") ? patch.${field} : undefined)`
      : `patch.${field}`;
    const kept =
      kind === "optional" ? `(patch.${clearingName(field)} ? undefined : target.${field})` : `target.${field}`;
    return `${field}: ${given} ?? ${kept}`;
  });
  const unused = properties.length === 0 ? "_" : "";
  const type = names.local(whole.name);
  const parameters = `${unused}target: ${type}, ${unused}patch: ${names.local(patch.name)}`;
  return documented(
    definition(`export function ${name}(${parameters}): ${type}`, returning(properties)),
    `A new ${whole.name}, with the fields that \`patch\` has and the others of \`target\`. It is a shallow copy.`,
  );
}

function returning(properties: string[]): string {
  const short = `${INDENT}return ${objectLiteral(properties)};`;
  if (short.length <= LINE_WIDTH) return short;
  return indentLines(`return {\n${properties.map((property) => `${INDENT}${property},\n`).join("")}};`, INDENT);
}
