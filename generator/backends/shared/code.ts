import { own } from "../../model/values.ts";

export const LINE_WIDTH = 120;

interface Scope {
  /** The last number given to each name. */
  counts: Record<string, number>;
  variables: Set<string>;
  bound: Map<object, string>;
}

const newScope = (): Scope => ({ counts: {}, variables: new Set(), bound: new Map() });

/** The lines of a function's body, in a language with braces. It also names variables, block by block. */
export class Code {
  private lines: string[] = [];
  private depth = 1;
  private readonly scopes = [newScope()];
  private readonly indent: string;
  private readonly allows: (name: string) => boolean;

  constructor(indent: string, allows: (name: string) => boolean = () => true) {
    this.indent = indent;
    this.allows = allows;
  }

  line(text: string): void {
    for (const line of text.split("\n")) this.lines.push(this.margin() + line);
  }

  comment(text: string): void {
    this.line(`/* ${text} */`);
  }

  /** `head {`, what `write` adds, and `}`. */
  block(head: string, write: () => void): void {
    this.braced(head, this.captured(write));
  }

  /** The same around lines from `captured`. A head that starts with `else` goes on the line of the last `}`. */
  braced(head: string, lines: string[]): void {
    if (head.startsWith("else")) this.lines.push(`${this.lines.pop()} ${head} {`);
    else this.line(head ? `${head} {` : "{");
    this.place(lines);
    this.line("}");
  }

  indented(write: () => void): void {
    this.place(this.captured(write));
  }

  /** Adds lines from `captured`. */
  protected place(lines: string[]): void {
    for (const line of lines) this.lines.push(line);
  }

  /** The lines that `write` adds in a block of its own, for the caller to place. Comments alone count as none. */
  captured(write: () => void, levels = 1): string[] {
    const outer = this.lines;
    this.lines = [];
    this.scopes.push(newScope());
    this.depth += levels;
    write();
    this.depth -= levels;
    this.scopes.pop();
    const inner = this.lines;
    this.lines = outer;
    return inner.every((line) => /^\s*\/\*.*\*\/$/.test(line)) ? [] : inner;
  }

  /** `if (condition) statement`, on one line if it fits. */
  when(condition: string, statement: string): void {
    if (this.fits(`if (${condition}) ${statement}`)) this.line(`if (${condition}) ${statement}`);
    else this.block(`if (${condition})`, () => this.line(statement));
  }

  /** `before`, the terms with `separator` between them, and `after`. Each term gets a line if one line is too long. */
  joined(before: string, terms: string[], separator: string, after: string): void {
    const short = before + terms.join(separator) + after;
    if (terms.length < 2 || this.fits(short)) return this.line(short);
    const continued = `${separator.trimEnd()}\n${" ".repeat(Math.min(before.length, 32))}`;
    this.line(before + terms.join(continued) + after);
  }

  fits(text: string): boolean {
    return this.margin().length + text.length <= LINE_WIDTH;
  }

  /** A name for a new variable: `base`, or `base2` and so on. */
  variable(base: string): string {
    const scope = this.scopes.at(-1)!;
    let count = Math.max(...this.scopes.map(({ counts }) => own(counts, base) ?? 0));
    let name: string;
    do name = ++count === 1 ? base : base + count;
    while (this.scopes.some(({ variables }) => variables.has(name)) || !this.allows(name));
    scope.counts[base] = count;
    scope.variables.add(name);
    return name;
  }

  /** Records the expression that stands for something in this block and the blocks within it. */
  bind(key: object, expression: string): string {
    this.scopes.at(-1)!.bound.set(key, expression);
    return expression;
  }

  lookup(key: object): string | undefined {
    return this.scopes.findLast(({ bound }) => bound.has(key))?.bound.get(key);
  }

  /** The lines, one level in. */
  toString(): string {
    return this.lines.join("\n");
  }

  private margin(): string {
    return this.indent.repeat(this.depth);
  }
}

/** An expression in brackets, unless it is a single term. */
export function grouped(expression: string): string {
  let depth = 0;
  for (const char of expression) {
    if ("([".includes(char)) depth++;
    else if (")]".includes(char)) depth--;
    else if (char === " " && depth === 0) return `(${expression})`;
  }
  return expression;
}

/** Adds up terms, leaving out those that are empty or zero. */
export function sum(...terms: (string | number)[]): string {
  return terms.filter((term) => term !== "" && term !== 0).join(" + ") || "0";
}

/** `expression + amount` or `expression - amount`. `literal` prints the amount without its sign. */
export function plus<N extends number | bigint>(
  expression: string,
  amount: N,
  literal: (n: N) => string = String,
): string {
  if (Number(amount) === 0) return expression;
  return amount < 0 ? `${expression} - ${literal(-amount as N)}` : `${expression} + ${literal(amount)}`;
}

export function indentLines(text: string, indent: string): string {
  return text.replace(/^(?=.)/gm, indent);
}

/** Paragraphs as a doc comment, in C or TypeScript. A user's text cannot end it, splice a line or reorder the code. */
export function docComment(...paragraphs: (string | undefined)[]): string {
  const text = paragraphs
    .filter(Boolean)
    .join("\n\n")
    .replace(/[\u2028\u2029\r]/g, "\n")
    .replace(/\t/g, " ")
    .replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, "")
    .replace(/\*(?=\/)|\/(?=\*)|\?(?=\?\/)/g, "$& ")
    .replace(/\\[ ]*$/gm, "\\.")
    .replace(/@(?=ts-|jsx|internal|__)/g, "@ ");
  if (text === "") return "";
  if (!text.includes("\n") && text.length < LINE_WIDTH - 12) return `/** ${text} */`;
  return ["/**", ...text.split("\n").map((line) => ` * ${line}`.trimEnd()), " */"].join("\n");
}

/** A declaration under its doc comment, if it has one. */
export function documented(declaration: string, ...paragraphs: (string | undefined)[]): string {
  return [docComment(...paragraphs), declaration].filter(Boolean).join("\n");
}

export function identifiersIn(code: string): Set<string> {
  return new Set(code.replace(/"(?:\\.|[^"\\\n])*"|\/\*[^]*?\*\/|\/\/.*/g, " ").match(/[A-Za-z_$][\w$]*/g));
}
