import { isBigint } from "../../model/integers.ts";
import type { Arm, EnumType, Field, NamedType, Type } from "../../model/types.ts";
import type { TsNames } from "../../naming/typescript.ts";
import { docComment, documented, grouped, identifiersIn, indentLines, LINE_WIDTH } from "../shared/code.ts";
import { withLimits } from "../shared/describe.ts";
import { INDENT, type TsContext } from "./context.ts";
import { exactValue } from "../../codec/constants.ts";
import type { Table } from "../../model/protocol.ts";
import { own } from "../../model/values.ts";
import { valueLiteral } from "./literals.ts";

export function typeBlocks({ protocol, names }: TsContext): string[] {
  const constants = protocol.constants.map(({ name, value, doc }) =>
    documented(`export const ${names.local(name)} = ${value};`, doc),
  );
  return [constants.join("\n"), ...protocol.types.map((type) => declaration(type, names))];
}

/** A type as TypeScript writes it. */
export function typeText(type: Type, names: TsNames): string {
  return type.name ? names.local(type.name) : spelledOut(type, names);
}

function spelledOut(type: Type, names: TsNames): string {
  switch (type.kind) {
    case "bool":
      return "boolean";
    case "int":
    case "uint":
    case "sint":
      return isBigint(type) ? "bigint" : "number";
    case "float":
    case "scaled":
      return "number";
    case "text":
      return "string";
    case "bytes":
      return "WireBytes";
    case "array":
    case "list":
      return `${grouped(typeText(type.item, names))}[]`;
    case "optional":
      return `${typeText(type.value, names)} | undefined`;
    case "enum":
    case "struct":
    case "union":
      return typeText(type, names);
  }
}

function declaration(type: NamedType, names: TsNames): string {
  const name = names.local(type.name);
  switch (type.kind) {
    case "enum": {
      const members = type.members.map((member) => ({ text: `"${member.name}"`, doc: member.doc }));
      if (type.open) members.push({ text: "number", doc: undefined });
      return `${documented(oneOf(name, members), type.doc)}\n${membersOf(type, names)}`;
    }
    case "union":
      return documented(
        oneOf(
          name,
          type.arms.map((arm) => ({ text: armText(arm, names), doc: arm.doc })),
        ),
        type.doc,
      );
    case "struct": {
      if (type.fields.length === 0) return documented(`export type ${name} = Record<string, never>;`, type.doc);
      const fields = indentLines(type.fields.map((field) => property(field, names)).join("\n"), INDENT);
      return documented(`export interface ${name} {\n${fields}\n}`, type.doc);
    }
    default:
      return documented(`export type ${name} = ${spelledOut(type, names)};`, withLimits(type.doc, type));
  }
}

function property({ name, type, doc }: Field, names: TsNames): string {
  const optional = type.kind === "optional";
  // An optional's own type has `undefined`, which `exactOptionalPropertyTypes` would otherwise refuse.
  const text = typeText(type, names);
  return documented(`${name}${optional ? "?" : ""}: ${text};`, type.name ? doc : withLimits(doc, type));
}

function armText({ name, type }: Arm, names: TsNames): string {
  return type ? `{ kind: "${name}"; value: ${typeText(type, names)} }` : `{ kind: "${name}" }`;
}

export function oneOf(name: string, choices: { text: string; doc: string | undefined }[]): string {
  const short = `export type ${name} = ${choices.map(({ text }) => text).join(" | ")};`;
  if (short.length <= LINE_WIDTH && choices.every(({ doc }) => !doc)) return short;
  const lines = choices.flatMap(({ text, doc }) => [docComment(doc), `| ${text}`]).filter(Boolean);
  return `export type ${name} =\n${indentLines(lines.join("\n"), INDENT)};`;
}

function membersOf({ name, members, open }: EnumType, names: TsNames): string {
  const head = `export const ${names.members(name)}: readonly ${open ? `Exclude<${names.local(name)}, number>` : names.local(name)}[] = `;
  return `${arrayLiteral(
    head,
    members.map((member) => `"${member.name}"`),
  )};`;
}

/** `head` and an array, on one line if it fits. */
export function arrayLiteral(head: string, items: string[]): string {
  const short = `${head}[${items.join(", ")}]`;
  return short.length < LINE_WIDTH
    ? short
    : `${head}[\n${indentLines(items.map((item) => `${item},\n`).join(""), INDENT)}]`;
}

export function tableBlocks({ protocol, names }: TsContext): string[] {
  return protocol.tables.map((table) => tableConstant(table, names));
}

function tableConstant({ name, key, value, rows, doc }: Table, names: TsNames): string {
  const lines = key.members.map((member) => {
    const row = exactValue(value, own(rows, member.name));
    return `${INDENT}${member.name}: ${valueLiteral(value, row, names)},\n`;
  });
  const object = `{\n${lines.join("")}}`;
  const record = `Record<${typeText(key, names)}, ${typeText(value, names)}>`;
  // A bundler keeps a call or a `new` for its side effects, unless it is told that there are none.
  const words = identifiersIn(object);
  const makesCalls = words.has("Array") || words.has("Uint8Array");
  const data = makesCalls ? `/* @__PURE__ */ ((): ${record} => (${object}))()` : object;
  const about = value.name ? doc : withLimits(doc, value);
  return documented(`export const ${names.local(name)}: DeepReadonly<${record}> = ${data};`, about);
}
