import { exactValue } from "../../codec/constants.ts";
import type { Table } from "../../model/protocol.ts";
import type { Type } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import { type CNames, StaticNames } from "../../naming/c.ts";
import { Code, documented, indentLines } from "../shared/code.ts";
import { type CContext, type COutput, definition, header, INDENT, source } from "./context.ts";
import { declare, docOf, spelledOut } from "./declarations.ts";
import { Initializers } from "./initializers.ts";
import { reading } from "./strings/wording.ts";

/** One source file for all tables. Each has its own array, which `--gc-sections` drops unless it is looked up. */
export function tableFiles({ protocol: { tables }, names }: CContext): COutput {
  if (tables.length === 0) return { files: {} };
  const { prefix } = names;
  const contract =
    "/* A lookup never returns NULL. A key that is not a member gives a row of zeros and first members. */";
  const declarations = tables.flatMap((table) => {
    const { typedef, signature } = lookupOf(table, names);
    return [typedef, documented(`${signature};`, docOf(table.doc, table.value))].filter(Boolean).join("\n");
  });
  const [initializers, statics] = [new Initializers(names), new StaticNames(names)];
  const definitions = tables.flatMap((table) => tableSource(table, names, initializers, statics));
  const includes = [`"${prefix}_tables.h"`, ...(initializers.needsMath ? ["<math.h>"] : [])];
  const designators = initializers.designators > 0 ? DESIGNATED : "";
  return {
    files: {
      [`include/${prefix}_tables.h`]: header([`"${prefix}_types.h"`], [contract, ...declarations]),
      [`src/${prefix}_tables.c`]: source(includes, [designators, ...definitions]),
    },
  };
}

const DESIGNATED = `/* Only a designator can pick a union's arm. C++ has them from C++20, and GCC and Clang before that. */
#if defined(__cplusplus) && defined(__GNUC__)
#define WIRE_DESIGNATED __extension__
#else
#define WIRE_DESIGNATED
#endif`;

const isScalar = ({ kind }: Type): boolean => ["bool", "int", "uint", "sint", "float", "scaled", "enum"].includes(kind);

/** How a row reaches the caller: a number by value, text and arrays as their first item, anything else by address. */
interface Lookup {
  /** Names a type that has no name in the declaration. */
  typedef?: string;
  /** The type of a row or, for text and arrays, of an item. */
  element: string;
  signature: string;
}

function lookupOf({ name, key, value }: Table, names: CNames): Lookup {
  const type = value.kind === "array" ? value.item : value;
  const lookup: Omit<Lookup, "signature"> = { element: "char" };
  if (value.kind !== "text" && (type.name || isScalar(type))) lookup.element = declare(type, "", names).trimEnd();
  else if (value.kind !== "text") {
    lookup.element = names.extraSymbol(name, value.kind === "array" ? "item" : "row", "t");
    lookup.typedef = `typedef ${spelledOut(type, lookup.element, names)};`;
  }
  const returned = isScalar(value) ? `${lookup.element} ` : `const ${lookup.element} *`;
  return { ...lookup, signature: `${returned}${names.symbol(name)}(${names.type(key.name)} key)` };
}

function tableSource(table: Table, names: CNames, initializers: Initializers, statics: StaticNames): string[] {
  const { key, value } = table;
  const members = key.members.toSorted((a, b) => a.value - b.value);
  const values = members.map(({ name }) => exactValue(value, own(table.rows, name)));
  const designatorsBefore = initializers.designators;
  const rows = [...values, undefined].map((row, index) => {
    const initializer = initializers.of(value, row);
    const member = `/* ${members[index]?.name ?? "Any other key"} */`;
    const shown = reading(initializers.texts.splice(0));
    const isShort = !shown && !initializer.includes("\n");
    return isShort ? `${initializer}, ${member}` : [member, shown, `${initializer},`].filter(Boolean).join("\n");
  });

  const { element, signature } = lookupOf(table, names);
  const longest = (): number =>
    values.reduce((most: number, text) => Math.max(most, Buffer.byteLength(text as string)), 0);
  const inner = value.kind === "text" ? `[${longest() + 1}]` : value.kind === "array" ? `[${value.length}]` : "";
  const data = statics.fresh("s", table.name, "rows");
  const keyword = initializers.designators > designatorsBefore ? "WIRE_DESIGNATED static" : "static";
  const fields = value.kind === "struct" ? value.fields.map((field) => names.member(field.name, field.type)) : [];
  const array = `${keyword} const ${element} ${data}[${rows.length}]${inner} = {\n${indentLines(rows.join("\n"), INDENT)}\n};`;

  const row = (index: string | number): string => `return ${isScalar(value) || inner ? "" : "&"}${data}[${index}];`;
  const code = new Code(INDENT);
  if (members.every((member, index) => member.value === index)) {
    code.line("size_t index = (size_t)key;");
    code.line(row(`index < ${members.length} ? index : ${members.length}`));
  } else {
    code.line("switch (key) {");
    members.forEach(({ name }, index) => code.line(`case ${names.macro(key.name, name)}: ${row(index)}`));
    code.line(`default: ${row(members.length)}\n}`);
  }
  return [
    documented(array, fields.length > 0 ? `Each row has ${fields.join(", ")}.` : undefined),
    definition(signature, String(code)),
  ];
}
