// Python's text: blocks, literals and docstrings.
import { Code, indentLines, LINE_WIDTH } from "../shared/code.ts";

export const INDENT = "    ";

/** The lines of a function's body. */
export class PyCode extends Code {
  constructor() {
    super(INDENT);
  }

  override braced(head: string, lines: string[]): void {
    this.line(`${head}:`);
    this.place(lines.length > 0 ? lines : this.captured(() => this.line("pass")));
  }

  override when(condition: string, statement: string): void {
    this.block(`if ${condition}`, () => this.line(statement));
  }
}

/** Whatever could end a literal, hide text or reorder the code is escaped. */
function escaped(text: string, special: RegExp): string {
  return text.replace(special, "\\$&").replace(/[^\P{C}\n]|[\u2028\u2029]/gu, (char) => {
    const hex = char.codePointAt(0)!.toString(16);
    return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
  });
}

export function stringLiteral(text: string): string {
  return `"${escaped(text, /["\\]/g).replaceAll("\n", "\\n")}"`;
}

export function bytesLiteral(bytes: Iterable<number>): string {
  return `b"${Array.from(bytes, (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}"`;
}

export function floatLiteral(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "math.nan" : value < 0 ? "-math.inf" : "math.inf";
  return Object.is(value, -0) ? "-0.0" : String(value).replace(/^-?\d+$/, "$&.0");
}

export function tupleLiteral(items: (string | number)[]): string {
  return `(${items.join(", ")}${items.length === 1 ? "," : ""})`;
}

export function docstring(...paragraphs: (string | undefined | false)[]): string {
  const given = paragraphs.filter(Boolean).join("\n\n").toWellFormed();
  const text = escaped(given.replace(/\r\n?/g, "\n").replaceAll("\t", " "), /\\|"(?="|$)/g).replace(/ +$/gm, "");
  return text && `"""${text}${text.includes("\n") ? "\n" : ""}"""`;
}

/** `head:` and its parts, which are not yet indented. */
export function suite(head: string, parts: (string | undefined | false)[], between = "\n"): string {
  return `${head}:\n${indentLines(parts.filter(Boolean).join(between) || "pass", INDENT)}`;
}

/** A function. `body` is indented already. */
export function definition(signature: string, doc: string, body: string): string {
  return (
    [`def ${signature}:`, indentLines(doc, INDENT), body].filter(Boolean).join("\n") + (doc || body ? "" : " pass")
  );
}

/** Items in brackets, on one line if they fit beside a `margin`. */
export function listing(open: string, items: string[], close: string, margin = 24): string {
  const short = open + items.join(", ") + close;
  if (items.length === 0 || (margin + short.length <= LINE_WIDTH && !short.includes("\n"))) return short;
  return `${open}\n${indentLines(items.map((item) => `${item},\n`).join(""), INDENT)}${close}`;
}

/** The type of any of these classes. Each `|` copies the union so far, and Python cannot compile thousands in a row. */
export function unionText(classes: string[]): string {
  if (classes.length > 64) return listing("typing.Union[  # noqa: UP007", classes, "]");
  return classes.length > 3 ? `(\n${INDENT}${classes.join(`\n${INDENT}| `)}\n)` : classes.join(" | ");
}

/** The modules whose members some code uses. */
export function modulesIn(code: string): Set<string> {
  const bare = code.replace(/"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|#.*/g, " ");
  return new Set(bare.match(/(?<![\w.])\w+(?=\.)/g));
}
