import { isBigint, rangeOf } from "../../model/integers.ts";
import { camelCase } from "../../model/names.ts";
import { boundsOf, type Field, type Type } from "../../model/types.ts";
import { MASK } from "../../model/values.ts";
import { documented } from "../shared/code.ts";
import { definition, INDENT, type TsContext } from "./context.ts";
import { jsonLiteral } from "./literals.ts";
import { arrayLiteral } from "./types.ts";

/** For each named type, its form as plain data, which shakes out, and the two functions that use it. */
export function jsonBlocks({ protocol, names }: TsContext): string[] {
  const constants = new Map<string, string>();
  // Uses of one text can differ in being secret.
  const formOf = (type: Type): string =>
    (type.kind !== "text" && type.kind !== "bytes" && constants.get(type.name ?? "")) || spelledOut(type);

  // An optional that is left out is absent, whatever its default.
  const fieldOf = ({ name, type }: Field): string => {
    const byDefault = type.kind === "optional" || type.default === undefined ? [] : [jsonLiteral(type.default)];
    return `[${[`"${name}"`, formOf(type), ...byDefault].join(", ")}]`;
  };

  const spelledOut = (type: Type): string => {
    switch (type.kind) {
      case "bool":
        return '{ is: "bool" }';
      case "int":
      case "uint":
      case "sint": {
        const { min, max } = rangeOf(type);
        return isBigint(type)
          ? `{ is: "bigint", min: "${min}", max: "${max}" }`
          : `{ is: "int", min: ${min}, max: ${max} }`;
      }
      case "float":
        return `{ is: "f${type.bits}" }`;
      case "scaled": {
        const { min, max } = rangeOf(type.raw);
        return `{ is: "scaled", min: ${min}, max: ${max}, step: ${type.step}, offset: ${type.offset} }`;
      }
      case "enum":
        return `{ is: "enum", members: ${names.members(type.name)}${type.open ? `, others: [${Object.values(boundsOf(type)).join(", ")}]` : ""} }`;
      case "text":
      case "bytes":
        return `{ is: "${type.kind}", max: ${type.max}${type.writeOnly ? `, mask: ${jsonLiteral(MASK)}` : ""} }`;
      case "array":
      case "list":
        return `{ is: "${type.kind}", of: ${formOf(type.item)}, max: ${type.kind === "list" ? type.max : type.length} }`;
      case "optional":
        return `{ is: "optional", of: ${formOf(type.value)} }`;
      case "struct":
        return `${arrayLiteral('{ is: "struct", fields: ', type.fields.map(fieldOf))} }`;
      case "union": {
        const arms = type.arms.map(({ name, type: arm }) => `["${name}"${arm ? `, ${formOf(arm)}` : ""}]`);
        return `${arrayLiteral('{ is: "union", arms: ', arms)} }`;
      }
    }
  };

  return protocol.types.map((type) => {
    const [stem, local] = [camelCase(type.name), names.local(type.name)];
    const [form, data] = [names.internal(`${stem}Form`), spelledOut(type)];
    constants.set(type.name, form);
    const print = `export function ${names.extra(`${stem}ToJson`)}(value: ${local}): string`;
    const parse = `export function ${names.extra(`${stem}FromJson`)}(text: string): ${local}`;
    return [
      `const ${form}: JsonForm = ${data};`,
      definition(print, `${INDENT}return printJson(${form}, value);`),
      documented(
        definition(parse, `${INDENT}return parseJson(${form}, text);`),
        "Throws a WireError for what does not fit.",
      ),
    ].join("\n\n");
  });
}
