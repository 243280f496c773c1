import { rangeOf, storageOf, type Range } from "../../model/integers.ts";
import type { Arm, Field, Type } from "../../model/types.ts";
import type { CNames } from "../../naming/c.ts";
import { documented, indentLines } from "../shared/code.ts";
import { limitsText, withLimits } from "../shared/describe.ts";
import { INDENT } from "./context.ts";
import { template } from "../shared/templates.ts";

export function integerType(range: Range): string {
  const { signed, bits } = storageOf(range);
  return `${signed ? "" : "u"}int${bits}_t`;
}

/** All the numbers that the C type for a range can hold. */
export function storageRange(range: Range): Range {
  const { signed, bits } = storageOf(range);
  return rangeOf({ kind: signed ? "sint" : "uint", bits });
}

export function countType(max: number): string {
  return integerType({ min: 0n, max: BigInt(max) });
}

/** Declares `name` as a type, such as `char name[17]`. */
export function declare(type: Type, name: string, names: CNames): string {
  return type.name ? `${names.type(type.name)} ${name}` : spelledOut(type, name, names);
}

/** As `declare`, without using the type's own name. An enum is always used by its name. */
export function spelledOut(type: Type, name: string, names: CNames): string {
  const aggregate = (keyword: string, members: string[], as: string): string =>
    `${keyword} {\n${indentLines(members.join("\n"), INDENT)}\n} ${as}`;
  switch (type.kind) {
    case "bool":
      return `bool ${name}`;
    case "int":
    case "uint":
    case "sint":
      return `${integerType(rangeOf(type))} ${name}`;
    case "float":
      return `${type.bits === 32 ? "float" : "double"} ${name}`;
    case "scaled":
      return declare(type.raw, name, names);
    case "enum":
      return declare(type, name, names);
    case "array":
      return declare(type.item, `${name}[${type.length}]`, names);
    case "text":
      return `char ${name}[${type.max + 1}]`;
    case "list":
    case "bytes": {
      const items = `items[${type.max}]`;
      const declared = type.kind === "list" ? declare(type.item, items, names) : `uint8_t ${items}`;
      return aggregate("struct", [`${countType(type.max)} count;`, `${declared};`], name);
    }
    case "optional":
      return aggregate("struct", ["bool present;", `${declare(type.value, "value", names)};`], name);
    case "struct": {
      const members = type.fields.map((field) => member(field, names));
      return aggregate("struct", members.length > 0 ? members : ["uint8_t unused; /* C has no empty struct. */"], name);
    }
    case "union": {
      const arms = type.arms.filter((arm) => arm.type).map((arm) => member({ ...arm, doc: undefined }, names));
      const value = arms.length > 0 ? [`${aggregate("union", arms, "value")};`] : [];
      return aggregate("struct", [`${names.kindType(type.name)} kind;`, ...value], name);
    }
  }
}

function member({ name, type, doc }: Field | Arm, names: CNames): string {
  return documented(`${declare(type!, names.member(name, type!), names)};`, type!.name ? doc : docOf(doc, type!));
}

/** A doc comment, with the limits that the C declaration does not show by itself. */
export function docOf(doc: string | undefined, type: Type): string | undefined {
  return hidesLimits(type) && limitsText(type) ? withLimits(doc, type) : doc;
}

function hidesLimits(type: Type): boolean {
  switch (type.kind) {
    case "int":
    case "uint":
    case "sint": {
      const [range, storage] = [rangeOf(type), storageRange(rangeOf(type))];
      return range.min !== storage.min || range.max !== storage.max;
    }
    case "array":
    case "list":
      return !type.item.name && hidesLimits(type.item);
    case "optional":
      return Boolean(type.when) || hidesLimits(type.value);
    default:
      return type.kind === "scaled";
  }
}

export interface Enumerator {
  symbol: string;
  /** What the enum's name function gives. */
  text: string;
  value: number;
  doc?: string | undefined;
}

/** `keyword` is `enum`, with any attribute. */
export function enumDefinition(keyword: string, name: string | undefined, members: Enumerator[]): string {
  const lines = members.map(({ symbol, value, doc }) => documented(`${symbol} = ${value},`, doc));
  const body = `${keyword} {\n${indentLines(lines.join("\n"), INDENT)}\n}`;
  return name ? `typedef ${body} ${name};` : `${body};`;
}

/** The function's parameter is called `value`. */
export function nameFunction(signature: string, cases: Enumerator[]): string {
  return template("c", "name-function.c", { signature, cases }).trimEnd();
}
