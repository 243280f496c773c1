// How Python holds each type, and writes its values.
import { exactValue, isUniform } from "../../codec/constants.ts";
import type { Compiled } from "../../compile.ts";
import { childrenOf, clearingName, isOpen } from "../../model/types.ts";
import type { EnumType, NamedType, StructType, Type, UnionType } from "../../model/types.ts";
import { defaultOf, own, partials, structsWithDefaults } from "../../model/values.ts";
import type { PyNames } from "../../naming/python.ts";
import { withLimits } from "../shared/describe.ts";
import { bytesLiteral, docstring, floatLiteral, listing, stringLiteral, suite, unionText } from "./code.ts";
import type { PyContext } from "./index.ts";

/** A type as an annotation. In a class, `hidden` has the fields, which may hide built-ins. */
export function typeText(type: Type, names: PyNames, hidden?: Set<string>): string {
  if (type.kind === "union") return names.class("Any", type.name);
  if (isOpen(type)) return `${names.of(type.name)} | ${spelledOut({ kind: "uint", bits: type.bits }, names, hidden)}`;
  return type.name ? names.of(type.name) : spelledOut(type, names, hidden);
}

function spelledOut(type: Type, names: PyNames, hidden?: Set<string>): string {
  const builtIn = (name: string): string => (hidden?.has(name) ? `builtins.${name}` : name);
  switch (type.kind) {
    case "bool":
    case "bytes":
    case "float":
      return builtIn(type.kind);
    case "int":
    case "uint":
    case "sint":
      return builtIn("int");
    case "scaled":
      return builtIn("float");
    case "text":
      return builtIn("str");
    case "array":
    case "list":
      return `${builtIn("list")}[${typeText(type.item, names, hidden)}]`;
    case "optional":
      return `${typeText(type.value, names, hidden)} | None`;
    case "enum":
    case "struct":
    case "union":
      return typeText(type, names);
  }
}

/** The test for a value of the wrong class, and what the error says was expected. Numbers and members have none. */
export function classCheck(
  type: Type,
  value: string,
  names: PyNames,
): { isWrong: string; expected: string } | undefined {
  const notOf = (classes: string): string => `not isinstance(${value}, ${classes})`;
  switch (type.kind) {
    case "bool":
      return { isWrong: notOf("bool"), expected: "a bool" };
    case "text":
      return { isWrong: notOf("str"), expected: "a str" };
    case "bytes":
      return { isWrong: notOf("(bytes, bytearray)"), expected: "bytes" };
    case "list":
      return { isWrong: notOf("(list, tuple)"), expected: "a list" };
    case "array":
      return {
        isWrong: `${notOf("(list, tuple)")} or len(${value}) != ${type.length}`,
        expected: `${type.length} items`,
      };
    case "struct":
      return { isWrong: notOf(typeText(type, names)), expected: typeText(type, names) };
    case "union":
      return { isWrong: `${value} is None`, expected: "an arm" };
    default:
      return undefined;
  }
}

export function armClass(type: UnionType, arm: string, names: PyNames): string {
  return `${names.of(type.name)}.${names.arm(type, arm)}`;
}

export function memberText(type: EnumType, member: string, names: PyNames): string {
  return `${names.of(type.name)}.${names.member(type, member)}`;
}

/** A call of a struct's class, with this text for each field. */
export function structText(type: StructType, names: PyNames, textOf: (field: string, type: Type) => string): string {
  const fields = type.fields.map(({ name, type: field }) => `${names.field(type, name)}=${textOf(name, field)}`);
  return listing(`${names.of(type.name)}(`, fields, ")");
}

/** An expression that makes a new copy of a value each time it runs. The value has the form that TypeScript uses. */
export function valueLiteral(type: Type, value: unknown, names: PyNames): string {
  switch (type.kind) {
    case "bool":
      return value ? "True" : "False";
    case "int":
    case "uint":
    case "sint":
      return String(value);
    case "float":
    case "scaled":
      return floatLiteral(value as number);
    case "enum":
      return typeof value === "number" ? String(value) : memberText(type, value as string, names);
    case "text":
      return stringLiteral(value as string);
    case "bytes":
      return bytesLiteral(value as Uint8Array);
    case "array":
    case "list": {
      const [items, literal] = [value as unknown[], (item: unknown): string => valueLiteral(type.item, item, names)];
      return isUniform(items)
        ? `[${literal(items[0])} for _ in range(${items.length})]`
        : listing("[", items.map(literal), "]");
    }
    case "optional":
      return value === undefined ? "None" : valueLiteral(type.value, value, names);
    case "struct":
      return structText(type, names, (name, field) =>
        valueLiteral(field, own(value as Record<string, unknown>, name), names),
      );
    case "union": {
      const { kind, value: inner } = value as { kind: string; value?: unknown };
      const arm = type.arms.find(({ name }) => name === kind)!.type;
      return `${armClass(type, kind, names)}(${arm ? valueLiteral(arm, inner, names) : ""})`;
    }
  }
}

const withDoc = (line: string, doc: string | undefined): string => [line, docstring(doc)].filter(Boolean).join("\n");

/** Constants, types and tables, and the functions that give a struct's defaults or apply a partial. */
export function typeBlocks(context: PyContext, bases: Map<string, string>): string[] {
  const { compiled, names } = context;
  const { protocol } = compiled;
  const constants = protocol.constants.map(({ name, value, doc }) =>
    withDoc(`${names.of(name)}: typing.Final = ${Number.isSafeInteger(value) ? value : floatLiteral(value)}`, doc),
  );
  const defaults = structsWithDefaults(protocol).map(({ type, value }) =>
    suite(`def ${names.function("default", type.name)}() -> ${names.of(type.name)}`, [
      docstring(`A new ${type.name}, with each field at its default.`),
      `return ${valueLiteral(type, exactValue(type, value), names)}`,
    ]),
  );
  return [
    constants.join("\n"),
    ...protocol.types.map((type) => declaration(type, names, bases.get(type.name))),
    ...tables(compiled, names),
    ...defaults,
    ...partials(protocol).map(({ patch, whole }) => apply(patch, whole, names)),
  ];
}

function declaration(type: NamedType, names: PyNames, base: string | undefined): string {
  const name = names.of(type.name);
  switch (type.kind) {
    case "enum": {
      const members = type.members.map((each) => withDoc(`${names.member(type, each.name)} = ${each.value}`, each.doc));
      return suite(`class ${name}(enum.Enum)`, [docstring(type.doc), members.join("\n")], "\n\n");
    }
    case "union": {
      const arms = type.arms.map((arm) =>
        suite(
          `@dataclasses.dataclass(slots=True)\nclass ${names.arm(type, arm.name)}`,
          [docstring(arm.doc), arm.type ? attribute("value", arm.type, names) : undefined],
          "\n\n",
        ),
      );
      const alias = `${typeText(type, names)}: typing.TypeAlias = `;
      const any = unionText(type.arms.map((arm) => armClass(type, arm.name, names)));
      return `${suite(`class ${name}`, [docstring(type.doc), ...arms], "\n\n")}\n\n\n${alias}${any}`;
    }
    case "struct": {
      const hidden = new Set(type.fields.map((field) => names.field(type, field.name)));
      const fields = type.fields.map(({ name: field, type: inner, doc }) =>
        withDoc(attribute(names.field(type, field), inner, names, hidden), inner.name ? doc : withLimits(doc, inner)),
      );
      const head = `@dataclasses.dataclass(kw_only=True, slots=True)\nclass ${name}${base ? `(${base})` : ""}`;
      return suite(head, [docstring(type.doc), fields.join("\n")], "\n\n");
    }
    default:
      return withDoc(`${name}: typing.TypeAlias = ${spelledOut(type, names)}`, withLimits(type.doc, type));
  }
}

/** Whether the `repr` of a value would show a secret. A class hides its own. */
function showsSecret(type: Type): boolean {
  return type.writeOnly ?? (type.kind !== "struct" && type.kind !== "union" && childrenOf(type).some(showsSecret));
}

function attribute(name: string, type: Type, names: PyNames, hidden?: Set<string>): string {
  const json = defaultOf(type);
  const value = json === undefined ? undefined : exactValue(type, json);
  const literal = json === undefined ? "" : valueLiteral(type, value, names);
  const isMutable = typeof value === "object" && !(value instanceof Uint8Array);
  const options = [
    ...(literal ? [isMutable ? `default_factory=lambda: ${literal}` : `default=${literal}`] : []),
    ...(showsSecret(type) ? ["repr=False"] : []),
  ];
  const given = isMutable || showsSecret(type) ? `dataclasses.field(${options.join(", ")})` : literal;
  return `${name}: ${typeText(type, names, hidden)}${given && ` = ${given}`}`;
}

function tables({ protocol }: Compiled, names: PyNames): string[] {
  return protocol.tables.map(({ name, key, value, rows, doc }) => {
    const items = key.members.map(({ name: member }) => {
      const row = valueLiteral(value, exactValue(value, own(rows, member)), names);
      return `${memberText(key, member, names)}: ${row}`;
    });
    const type = `typing.Final[dict[${names.of(key.name)}, ${typeText(value, names)}]]`;
    return withDoc(listing(`${names.of(name)}: ${type} = {`, items, "}", 0), value.name ? doc : withLimits(doc, value));
  });
}

function apply(patch: StructType, whole: StructType, names: PyNames): string {
  const merged = structText(whole, names, (field, { kind }) => {
    const [given, target] = [`patch.${names.field(patch, field)}`, `target.${names.field(whole, field)}`];
    const kept =
      kind === "optional" ? `(None if patch.${names.field(patch, clearingName(field))} else ${target})` : target;
    return `${kept} if ${given} is None else ${given}`;
  });
  const type = names.of(whole.name);
  return suite(
    `def ${names.function("apply", patch.name)}(target: ${type}, patch: ${names.of(patch.name)}) -> ${type}`,
    [
      docstring(
        `A new ${whole.name}, with the fields that \`patch\` has and the others of \`target\`. It is a shallow copy.`,
      ),
      `return ${merged}`,
    ],
  );
}
