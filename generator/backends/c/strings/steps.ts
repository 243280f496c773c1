import type { Phrase } from "../../../lower/strings/index.ts";
import { allPieces, countedRange, type Piece, type Plural, type Select } from "../../../lower/strings/pieces.ts";
import type { PluralType } from "../../../lower/strings/cldr.ts";
import { storageOf } from "../../../model/integers.ts";
import type { Arm, Field, Type } from "../../../model/types.ts";
import type { CNames } from "../../../naming/c.ts";
import { Code } from "../../shared/code.ts";
import { INDENT } from "../context.ts";
import { spelledOut } from "../declarations.ts";
import { switchOn } from "../lines.ts";
import { integerLiteral } from "../literals.ts";

/** The numbers of one byte: those below show an argument, and those from it on choose a branch. See wp_text.h. */
const [SHOW, CHOOSE, MORE, PER_BYTE] = [0x80, 0xa0, 0xf5, 32];

/** The steps of a protocol's texts, by name. One is such as SHOW_1 or PLURAL_2, for an entry's first or second argument. */
export class StepNames {
  readonly #chooses = new Map<string, boolean>();

  add(name: string, chooses: boolean): void {
    this.#chooses.set(name, chooses);
  }

  definitions(): string {
    if (this.#chooses.size === 0) return "";
    const macros = [...this.#chooses].map(([name, chooses], number) => {
      const bytes = [
        ...Array(Math.floor(number / PER_BYTE)).fill(MORE),
        (chooses ? CHOOSE : SHOW) + (number % PER_BYTE),
      ];
      return `#define WIRE_${name} "${bytes.map((byte: number) => `\\${byte.toString(8)}`).join("")}"`;
    });
    const members = [...this.#chooses.keys()].map((name) => `${INDENT}WIRE_STEP_${name},`);
    const about =
      "/* What a text asks of its entry's arguments, which count from 1, and how each is written in a text. */";
    return [about, "enum {", ...members, "};", ...macros].join("\n");
  }
}

/** The functions that give what differs by locale. Each is defined when it is first asked for. */
export interface LocaleFunctions {
  /** Undefined if no text of the table has a form to choose. */
  form(type: PluralType): string | undefined;
  separator(phrases: Phrase[]): string;
}

/** An integer in C, by the helpers that suit it. */
interface Integer {
  value: string;
  signed: boolean;
  bits: 32 | 64;
  /** Set if `value` is a magnitude: whether the number is negative. */
  negative?: string;
}

function integerOf(type: Type, value: string, offset = 0n): Integer {
  const { signed, bits } = storageOf(countedRange(type)!);
  if (offset === 0n) return { value, signed, bits: bits === 64 ? 64 : 32 };
  if (bits < 64) {
    const wide = bits === 32 || offset > 2n ** 30n ? 64 : 32;
    return { value: `(int${wide}_t)${value} - ${offset}`, signed: true, bits: wide };
  }
  // No C type holds every 64-bit number less an offset, but uint64_t holds the distance between them.
  const negative = `${value} < ${offset}`;
  const distance = `${negative} ? ${offset} - (uint64_t)${value} : (uint64_t)${value} - ${offset}`;
  return { value: distance, signed: false, bits: 64, negative };
}

/** What a plural counts: an integer itself, or the items of a list. */
function countOf(type: Type, lvalue: string): string {
  if (type.kind === "list") return `wire_count(${lvalue}.count, ${type.max})`;
  return type.kind === "array" ? `UINT32_C(${type.length})` : lvalue;
}

type Step = Exclude<Piece, { is: "text" }>;

/** The code behind the placeholders of one entry, in all its locales. */
export class EntrySteps {
  readonly arm: Arm;
  /** Entries with the same shape can share their code: their arguments lie alike, and their texts ask the same. */
  readonly shape: string;
  readonly #names: CNames;
  readonly #phrases: Phrase[];
  readonly #functions: LocaleFunctions;
  readonly #steps = new Map<string, Step>();
  readonly #nameOf = new Map<Piece, string>();

  constructor(phrases: Phrase[], names: CNames, functions: LocaleFunctions, all: StepNames) {
    this.arm = phrases[0]!.arm;
    this.#names = names;
    this.#phrases = phrases;
    this.#functions = functions;
    const args = this.arm.type?.kind === "struct" ? this.arm.type.fields : [];
    const byCode = new Map<string, string>();
    for (const piece of phrases.flatMap(({ pieces }) => allPieces(pieces))) {
      if (piece.is === "text" || hasOnlyOther(piece)) continue;
      const code = new Code("");
      const position = args.indexOf(piece.arg) + 1;
      this.#print(code, piece, `argument${position}`);
      if (!byCode.has(String(code))) {
        const chooses = piece.is === "select" || piece.is === "plural";
        const base = `${chooses ? piece.is.toUpperCase() : "SHOW"}_${position}`;
        let name = base;
        for (let variant = 2; this.#steps.has(name); variant++) name = `${base}_V${variant}`;
        byCode.set(String(code), name);
        this.#steps.set(name, piece);
        all.add(name, chooses);
      }
      this.#nameOf.set(piece, byCode.get(String(code))!);
    }
    const layout = args.map(({ type }) => spelledOut(type, "", names).replace(/\/\*[^]*?\*\//g, ""));
    this.shape = byCode.size === 0 ? "" : JSON.stringify([layout, [...byCode].sort()]);
  }

  /** Undefined for a choice that has nothing to choose from. */
  macroOf(piece: Piece): string | undefined {
    return this.#nameOf.has(piece) ? `WIRE_${this.#nameOf.get(piece)}` : undefined;
  }

  /** The statements that take the step that `out` has come to. */
  print(code: Code, entry: string): void {
    const args = `${entry}->value.${this.#names.member(this.arm.name, this.arm.type!)}`;
    const lvalue = ({ name, type }: Field): string => `${args}.${this.#names.member(name, type)}`;
    for (const [index, [name, step]] of [...this.#steps].entries()) {
      const write = (): void => this.#print(code, step, lvalue(step.arg));
      if (this.#steps.size === 1) write();
      else code.block(`${index > 0 ? "else " : ""}if (out->step == WIRE_STEP_${name})`, write);
    }
  }

  #print(code: Code, step: Step, lvalue: string): void {
    const { type } = step.arg;
    if (step.is === "value") this.#value(code, type, lvalue);
    else if (step.is === "number") this.#integer(code, integerOf(type, countOf(type, lvalue), step.offset));
    else if (step.is === "select") this.#select(code, step, lvalue);
    else this.#plural(code, step, countOf(type, lvalue));
  }

  #integer(code: Code, { value, signed, bits, negative }: Integer): void {
    if (negative) code.when(negative, 'wire_say(out, "-");');
    code.line(`wire_say_${signed ? "i" : "u"}${bits}(out, ${value});`);
  }

  #value(code: Code, type: Type, lvalue: string): void {
    if (type.kind === "text") return code.line(`wire_say_text(out, ${lvalue}, ${type.max});`);
    if (type.kind === "enum")
      return code.line(`wire_say(out, ${labelFunction(type.name, this.#names)}(${lvalue}, locale));`);
    if (type.kind !== "list" && type.kind !== "array") return this.#integer(code, integerOf(type, lvalue));
    code.block(`for (uint32_t i = 0, count = ${countOf(type, lvalue)}; i < count; i++)`, () => {
      code.line(`if (i > 0) wire_say(out, ${this.#functions.separator(this.#phrases)}(locale, i, count));`);
      this.#value(code, type.item, `${lvalue}${type.kind === "list" ? ".items" : ""}[i]`);
    });
  }

  #select(code: Code, { arg: { type }, cases }: Select, lvalue: string): void {
    if (type.kind !== "enum") {
      const test = cases[0]!.key === "true" ? lvalue : `!${lvalue}`;
      return code.line(`wire_choose(out, ${test} ? WIRE_TO_CASE(0) : WIRE_TO_OTHER);`);
    }
    const take = (index: number) => () => code.line(`wire_choose(out, WIRE_TO_CASE(${index}));\nbreak;`);
    switchOn(
      code,
      lvalue,
      cases.map(({ key }, index) => [this.#names.macro(type.name, key), take(index)]),
      "wire_choose(out, WIRE_TO_OTHER);\nbreak;",
    );
  }

  #plural(code: Code, { arg, offset, rules, exact }: Plural, count: string): void {
    const { value, signed, bits } = integerOf(arg.type, count, offset);
    const magnitude = signed ? `wire_abs${bits}(${value})` : value;
    const form = this.#functions.form(rules.type);
    const operand = bits === 64 ? `wire_plural_operand(${magnitude})` : magnitude;
    const tests = exact.map(
      ({ key }, index) => `if (${count} == ${integerLiteral(key)}) wire_choose(out, WIRE_TO_CASE(${index}));`,
    );
    code.line(
      [...tests, `wire_choose(out, ${form ? `${form}(locale, ${operand})` : "WIRE_TO_OTHER"});`].join("\nelse "),
    );
  }
}

function hasOnlyOther(step: Step): boolean {
  if (step.is === "select") return step.cases.length === 0;
  return step.is === "plural" && step.cases.length + step.exact.length === 0;
}

export function labelFunction(enumName: string, names: CNames): string {
  return names.extraSymbol(enumName, "label");
}
