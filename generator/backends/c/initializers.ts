import type { Type } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import { LONGEST_TEXT } from "../../model/wording.ts";
import type { CNames } from "../../naming/c.ts";
import { indentLines } from "../shared/code.ts";
import { INDENT } from "./context.ts";
import { scalarLiteral, stringLiteral } from "./literals.ts";

const WIDTH = 100;

/** Items in braces: on one line if they fit, else as many short ones to a line as fit. */
function braces(items: string[]): string {
  const short = `{ ${items.join(", ")} }`;
  if (short.length <= WIDTH && !short.includes("\n")) return short;
  const isFlat = items.every((item) => !item.startsWith("{") && !item.includes("\n"));
  const lines: string[] = [];
  for (const item of items) {
    if (isFlat && lines.length > 0 && lines.at(-1)!.length + item.length < WIDTH)
      lines[lines.length - 1] += ` ${item},`;
    else lines.push(`${item},`);
  }
  return `{\n${indentLines(lines.join("\n"), INDENT)}\n}`;
}

/** Constant initializers. They go by position, as C++17 needs, except where only a name can pick a union's arm. */
export class Initializers {
  /** How many have been printed. */
  designators = 0;
  needsMath = false;
  /** Each text that has been printed. */
  readonly texts: string[] = [];
  private readonly names: CNames;

  constructor(names: CNames) {
    this.names = names;
  }

  /** For a value in the form that generated TypeScript uses. Undefined gives zeros, with the braces that compilers want. */
  of(type: Type, value: unknown): string {
    const parts = value as Record<string, unknown> | undefined;
    switch (type.kind) {
      case "bool":
        return String(value ?? false);
      case "int":
      case "uint":
      case "sint":
      case "scaled":
        return value === undefined ? "0" : scalarLiteral(type, value, this.names);
      case "float":
        if (Number.isFinite(value ?? 0)) return scalarLiteral(type, value ?? 0, this.names);
        this.needsMath = true;
        return `${value === -Infinity ? "-" : ""}${type.bits === 64 ? "(double)" : ""}${Number.isNaN(value) ? "NAN" : "INFINITY"}`;
      case "enum":
        return scalarLiteral(type, value ?? type.members[0]!.name, this.names);
      case "text":
        return this.text((value as string | undefined) ?? "");
      case "array":
        return this.items(type.item, (value as unknown[] | undefined) ?? []);
      case "list":
      case "bytes": {
        const items = Array.from((value as ArrayLike<unknown> | undefined) ?? []);
        const item: Type = type.kind === "list" ? type.item : { kind: "uint", bits: 8 };
        return braces([String(items.length), this.items(item, items)]);
      }
      case "optional":
        return braces([String(value !== undefined), this.of(type.value, value)]);
      case "struct":
        return braces(
          type.fields.length > 0 ? type.fields.map((one) => this.of(one.type, own(parts, one.name))) : ["0"],
        );
      case "union": {
        const arm = type.arms.find(({ name }) => name === parts?.kind) ?? type.arms[0]!;
        const kind = this.names.macro(type.name, arm.name);
        const first = type.arms.find((each) => each.type);
        if (!first) return braces([kind]);
        if (!arm.type || arm === first) return braces([kind, braces([this.of(first.type!, parts?.value)])]);
        this.designators++;
        return braces([
          kind,
          braces([`.${this.names.member(arm.name, arm.type)} = ${this.of(arm.type, parts?.value)}`]),
        ]);
      }
    }
  }

  /** C has no empty braces, and fills the rest with zeros. */
  private items(item: Type, values: unknown[]): string {
    return braces((values.length > 0 ? values : [undefined]).map((value) => this.of(item, value)));
  }

  private text(text: string): string {
    const bytes = Buffer.from(text);
    if (bytes.length > LONGEST_TEXT) return braces([...bytes].map((byte) => `'\\${byte.toString(8)}'`));
    if (text) this.texts.push(text);
    return stringLiteral(text);
  }
}
