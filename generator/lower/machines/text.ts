import type { Read, Term } from "./chart.ts";

export interface Wording {
  read(read: Read): string;
  call(name: string): string;
}

export function pathOf({ fields, property }: Read): string {
  return [...fields.map(({ name }) => name), ...(property ? [property] : [])].join(".");
}

const AS_DECLARED: Wording = {
  read: (read) => `${read.event ? "event" : "context"}.${pathOf(read)}`,
  call: (name) => name,
};

const LEVELS = [
  ["?:"],
  ["||"],
  ["&&"],
  ["===", "!==", "<", "<=", ">", ">="],
  ["+", "-"],
  ["*", "%", "/"],
  ["!", "negate"],
];
const levelOf = (op: string): number => LEVELS.findIndex((level) => level.includes(op)) + 1 || LEVELS.length + 1;

/** Whether an argument goes in brackets, in C and TypeScript alike. It adds those that compilers ask for. */
export function needsBrackets(outer: string, inner: string, isFirst: boolean): boolean {
  if (outer === "||" && inner === "&&") return true;
  if (inner === "!" && levelOf(outer) === levelOf("===")) return true;
  const chains = isFirst && ["||", "&&", "+", "-", "*", "%", "/"].includes(outer);
  return chains ? levelOf(inner) < levelOf(outer) : levelOf(inner) <= levelOf(outer);
}

/** A term as TypeScript. */
export function termText(term: Term, wording = AS_DECLARED): string {
  if (term.op === "read") return wording.read(term);
  if (term.op === "call") return wording.call(term.name);
  if (term.op === "constant") return String(term.value);
  if (term.op === "member") return JSON.stringify(term.name);
  const under = (op: string): string[] =>
    term.args.map((arg, index) =>
      needsBrackets(op, arg.op, index === 0) ? `(${termText(arg, wording)})` : termText(arg, wording),
    );
  switch (term.op) {
    case "min":
    case "max":
    case "abs":
      return `Math.${term.op}(${term.args.map((arg) => termText(arg, wording)).join(", ")})`;
    case "trunc":
    case "floor":
    case "ceil":
      return `Math.${term.op}(${under("/").join(" / ")})`;
    case "!":
    case "negate":
      return (term.op === "!" ? "!" : "-") + under(term.op)[0];
    case "?:": {
      const [test, yes, no] = under(term.op);
      return `${test} ? ${yes} : ${no}`;
    }
    case "<": {
      // TypeScript's parser can take `a < (b > (c` for type arguments.
      const [left, right] = under(term.op) as [string, string];
      return /^\(.*> \(/.test(right) ? `${right} > ${left}` : `${left} < ${right}`;
    }
    default:
      return under(term.op).join(` ${term.op} `);
  }
}
