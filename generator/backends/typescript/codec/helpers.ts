import type { Case } from "../../../layout/shape.ts";
import { camelCase } from "../../../model/names.ts";
import type { EnumType } from "../../../model/types.ts";
import type { TsNames } from "../../../naming/typescript.ts";
import { indentLines } from "../../shared/code.ts";
import { definition, INDENT } from "../context.ts";
import { arrayLiteral } from "../types.ts";

/** What `numberOf` gives for something that is no member, and for a member that an old layout lacks. */
export const UNKNOWN = -1;
export const UNSUPPORTED = -2;

/** The module's private functions and constants for the codecs. Each is defined once. */
export class Helpers {
  readonly definitions: string[] = [];
  private readonly known = new Map<string, string>();
  private readonly names: TsNames;

  constructor(names: TsNames) {
    this.names = names;
  }

  /** A function from a member or kind to its number on the wire. */
  numberOf(type: EnumType, cases: Case[]): string {
    const numbers = new Map(cases.map(({ name, raw }) => [name, raw]));
    const lines = type.members.map(({ name }) => `case "${name}": return ${numbers.get(name) ?? UNSUPPORTED};`);
    return this.define(`${camelCase(type.name)}Number`, (name) =>
      definition(`function ${name}(member: string): number`, switchOn("member", lines, String(UNKNOWN))),
    );
  }

  /** An expression for the member or kind with a number on the wire, or undefined. `memberType` is their type. */
  memberOf(type: EnumType, cases: Case[], raw: string, memberType: string, hasMembers: boolean): string {
    const sorted = cases.toSorted((a, b) => a.raw - b.raw);
    const base = `${camelCase(type.name)}Of`;
    if (sorted.some((each, index) => each.raw !== index)) {
      const lines = sorted.map((each) => `case ${each.raw}: return "${each.name}";`);
      const signature = (name: string): string => `function ${name}(raw: number): ${memberType} | undefined`;
      return `${this.define(base, (name) => definition(signature(name), switchOn("raw", lines, "undefined")))}(${raw})`;
    }
    const inOrder =
      sorted.length === type.members.length && sorted.every(({ name }, i) => name === type.members[i]!.name);
    if (hasMembers && inOrder) return `${this.names.members(type.name)}[${raw}]`;
    const items = sorted.map((each) => `"${each.name}"`);
    return `${this.define(base, (name) => `${arrayLiteral(`const ${name}: readonly ${memberType}[] = `, items)};`)}[${raw}]`;
  }

  /** `write` is given the name, and must always give the same text for it. */
  define(base: string, write: (name: string) => string): string {
    const key = write(base);
    if (!this.known.has(key)) {
      const name = this.names.internal(base);
      this.known.set(key, name);
      this.definitions.push(write(name));
    }
    return this.known.get(key)!;
  }
}

function switchOn(subject: string, cases: string[], otherwise: string): string {
  const body = indentLines([...cases, `default: return ${otherwise};`].join("\n"), INDENT);
  return indentLines(`switch (${subject}) {\n${body}\n}`, INDENT);
}
