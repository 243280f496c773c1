import type { Read, Term } from "../../../lower/machines/chart.ts";
import { isWithin } from "../../../lower/machines/ranges.ts";
import { needsBrackets } from "../../../lower/machines/text.ts";
import { type Range, rangeOf, storageOf } from "../../../model/integers.ts";
import type { IntegerType } from "../../../model/types.ts";
import type { CNames } from "../../../naming/c.ts";
import { grouped } from "../../shared/code.ts";
import { definition, INDENT } from "../context.ts";
import { integerType } from "../declarations.ts";

/** The bits that a C expression has at least. C promises no more than 16 for `int`. */
type Width = 16 | 32 | 64;

/** The narrowest signed type that holds some ranges. Its least number is left out: it cannot be negated, nor divided by -1. */
function widthOf(...ranges: (Range | undefined)[]): Width {
  const holds = (bits: bigint): boolean =>
    ranges.every((range) => !range || isWithin(range, { min: 1n - 2n ** (bits - 1n), max: 2n ** (bits - 1n) - 1n }));
  return holds(16n) ? 16 : holds(32n) ? 32 : 64;
}

const widest = (...widths: number[]): Width => Math.max(16, ...widths) as Width;

const HELPERS = {
  min: "a < b ? a : b",
  max: "a > b ? a : b",
  abs: "a < 0 ? -a : a",
  floor: "a / b - (a % b != 0 && (a < 0) != (b < 0))",
  ceil: "a / b + (a % b != 0 && (a < 0) == (b < 0))",
};
const HELPER_NAMES = { min: "min", max: "max", abs: "abs", floor: "floor_div", ceil: "ceil_div" };
const SYMBOLS: Record<string, string> = { "===": "==", "!==": "!=" };

interface Printed {
  text: string;
  /** Its outermost operator, as `needsBrackets` names it. */
  op: string;
  width: Width;
}

/** `value` is the C for the event's value, with its dot or arrow. */
export function readText({ event, fields, property }: Read, names: CNames, value?: string): string {
  const start = event ? (value ?? `event->value.${names.member(event.name)}.`) : "m->context.";
  const members = fields.map(({ name, type }) => names.member(name, type));
  return start + [...members, ...(property ? [property === "length" ? "count" : property] : [])].join(".");
}

/** Prints terms in signed arithmetic, with a cast wherever a step could overflow the type that its operands have. */
export class TermPrinter {
  /** The definitions of the functions that the printed terms call. */
  readonly helpers = new Map<string, string>();
  readonly #names: CNames;

  constructor(names: CNames) {
    this.#names = names;
  }

  /** With `before`, the context is read from a copy of that name. */
  text(term: Term, before?: string): string {
    return this.#print(term, before).text;
  }

  /** A term as a value of a C integer type, which holds its range. */
  cast(term: Term, type: string, before?: string): string {
    if (term.op === "constant") return String(term.value);
    if (term.op !== "read") return `(${type})${grouped(this.text(term, before))}`;
    return (type === integerType(rangeOf(term.type as IntegerType)) ? "" : `(${type})`) + this.#read(term, before);
  }

  #read(read: Read, before: string | undefined): string {
    const text = readText(read, this.#names);
    return before && !read.event ? text.replace("m->context", before) : text;
  }

  #print(term: Term, before: string | undefined): Printed {
    const atom = (text: string, width: Width = 16): Printed => ({ text, op: "", width });
    if (term.op === "constant") {
      const width = widthOf(term.range);
      return atom(width === 64 ? `INT64_C(${term.value})` : String(term.value), width);
    }
    if (term.op === "member") return atom(this.#names.macro(term.type!.name, term.name));
    if (term.op === "call") return atom(`m->hooks.${this.#names.member(term.name)}(m, event)`);
    if (term.op === "read") {
      const text = this.#read(term, before);
      if (term.type.kind === "bool" || term.type.kind === "enum") return atom(text);
      const { signed, bits } = storageOf(rangeOf(term.type));
      if (signed || bits === 8) return atom(text, widest(bits));
      // Where `int` has 16 bits, a uint16_t would make the arithmetic around it unsigned.
      const width = widest(32, widthOf(term.range));
      return atom(`(int${width}_t)${text}`, width);
    }

    const args = term.args.map((arg) => this.#print(arg, before));
    const operands = term.op === "?:" ? args.slice(1) : args;
    const given = widest(...operands.map((arg) => arg.width));
    const width = term.range ? widest(given, widthOf(term.range, ...term.args.map(({ range }) => range))) : 16;
    if (Object.hasOwn(HELPERS, term.op)) {
      const bits = widest(width, 32);
      return atom(`${this.#helper(term.op as "min", bits)}(${args.map(({ text }) => text).join(", ")})`, bits);
    }
    const op = term.op === "trunc" ? "/" : term.op;
    if (width > given) args[args.length - operands.length] = atom(`(int${width}_t)${grouped(operands[0]!.text)}`);
    const [a, b, c] = args.map((arg, index) => (needsBrackets(op, arg.op, index === 0) ? `(${arg.text})` : arg.text));
    if (op === "!" || op === "negate") return { text: (op === "!" ? "!" : "-") + a, op, width };
    return { text: op === "?:" ? `${a} ? ${b} : ${c}` : `${a} ${SYMBOLS[op] ?? op} ${b}`, op, width };
  }

  #helper(op: keyof typeof HELPERS, bits: Width): string {
    const [name, type] = [`wire_${HELPER_NAMES[op]}${bits}`, `int${bits}_t`];
    const parameters = op === "abs" ? `${type} a` : `${type} a, ${type} b`;
    this.helpers.set(name, definition(`static ${type} ${name}(${parameters})`, `${INDENT}return ${HELPERS[op]};`));
    return name;
  }
}
