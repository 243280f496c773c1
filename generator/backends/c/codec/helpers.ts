import type { Case } from "../../../layout/shape.ts";
import { snakeCase } from "../../../model/names.ts";
import { indentLines } from "../../shared/code.ts";
import { definition, INDENT } from "../context.ts";

/** The static functions that the codecs of one file need for their enums. Each is defined once. */
export class Helpers {
  private readonly names = new Map<string, string>();
  private readonly used = new Set<string>();
  readonly definitions: string[] = [];

  /** A function that tells whether a number is one of these. */
  isOneOf(enumName: string, numbers: number[]): string {
    const sorted = numbers.toSorted((a, b) => a - b);
    const body = isDense(sorted)
      ? `return number <= ${sorted.length - 1};`
      : `switch (number) {\n${sorted.map((n) => `case ${n}:`).join("\n")}\n${INDENT}return true;\ndefault:\n${INDENT}return false;\n}`;
    return this.define("bool", `is_${snakeCase(enumName)}`, body);
  }

  /** A function that turns each first number into the second, and any other into -1. */
  mapping(name: string, pairs: { from: number | string; to: number | string }[]): string {
    const cases = pairs.map(({ from, to }) => `case ${from}: return ${to};\n`);
    return this.define("int32_t", snakeCase(name), `switch (number) {\n${cases.join("")}default: return -1;\n}`);
  }

  private define(returns: string, base: string, body: string): string {
    const key = `${base}\n${body}`;
    if (this.names.has(key)) return this.names.get(key)!;
    let name = `wire_enum_${base}`;
    for (let count = 2; this.used.has(name); count++) name = `wire_enum_${base}${count}`;
    this.used.add(name);
    this.names.set(key, name);
    this.definitions.push(definition(`static inline ${returns} ${name}(uint32_t number)`, indentLines(body, INDENT)));
    return name;
  }
}

/** Whether distinct numbers are 0, 1, 2 and so on, in any order. */
export function isDense(numbers: number[]): boolean {
  return numbers.every((number) => number < numbers.length);
}

/** Whether each case has the same number on the wire as in today's enum. */
export function keepsNumbers(cases: Case[], members: { name: string; value: number }[]): boolean {
  const values = new Map(members.map(({ name, value }) => [name, value]));
  return cases.every(({ name, raw }) => values.get(name) === raw);
}
