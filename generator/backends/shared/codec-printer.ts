import {
  BIT,
  POS,
  type Computed,
  type Expr,
  type Operator,
  type Routine,
  type Statement,
  type Value,
  type Variable,
} from "../../codec/ir.ts";
import type { Place } from "../../codec/place.ts";
import { decimalScale } from "../../model/integers.ts";
import type { ScaledType } from "../../model/types.ts";
import { grouped, plus, type Code } from "./code.ts";

export type Op<Name extends Statement["op"]> = Statement & { op: Name };

/** The statements and expressions that each language spells in its own way. */
export type OwnStatement = Exclude<Statement, { op: "let" | "assign" | "if" | "switch" | "loop" }>;
export type OwnExpr = Exclude<Computed, { op: "variable" | "binary" | "select" }>;

export type Binary = Computed & { op: "binary" };

const COMPARISONS = ["<", ">", "<=", ">=", "==", "!="];

/** Prints one function of the IR. */
export abstract class CodecPrinter {
  protected readonly routine: Routine;
  protected code!: Code;
  /** The variables that the text reads, and the parameters. Compilers warn of any other. */
  protected used = new Set<Variable | string>();
  private readonly unused = new Set<Variable>();
  protected declared = new Map<Variable, string>();
  private readonly keys = new Map<Place, Record<string, object>>();

  constructor(routine: Routine) {
    this.routine = routine;
  }

  protected abstract newCode(): Code;
  protected abstract variableName(base: string): string;
  /** `LIMIT`, `BIT` or `VERSION`. */
  protected abstract builtIn(variable: Variable): string;
  protected abstract definition(name: string, variable: Variable, value: string): string;
  /** An assignment, which applies the operator if there is one. */
  protected abstract assignment(name: string, operator: Operator | undefined, value: Expr): string;
  protected abstract branch(statement: Op<"if">): void;
  protected abstract choose(statement: Op<"switch">): void;
  protected abstract loop(statement: Op<"loop">): void;
  protected abstract ownExpr(expr: OwnExpr): string;
  protected abstract ownStatement(statement: OwnStatement): void;
  protected abstract literal(number: number, isBits: boolean): string;

  /** The lines of the body. It is printed again until it declares nothing that it does not read. */
  protected body(): string {
    for (;;) {
      [this.code, this.used, this.declared] = [this.newCode(), new Set(), new Map()];
      this.statements(this.routine.body);
      const unread = [...this.declared.keys()].filter((variable) => !this.used.has(variable));
      if (unread.length === 0) return String(this.code);
      for (const variable of unread) this.unused.add(variable);
    }
  }

  protected use(name: string): string {
    this.used.add(name);
    return name;
  }

  /** The key under which `code` binds something that goes with a place, such as the variable that branches assign. */
  protected keyOf(place: Place, what: string): object {
    if (!this.keys.has(place)) this.keys.set(place, {});
    return (this.keys.get(place)![what] ??= {});
  }

  protected statements(statements: Statement[]): void {
    for (const s of statements) {
      if (s.op === "let") this.declare(s.variable, () => this.expr(s.value));
      else if (s.op === "assign") this.assign(s.variable, s.value);
      else if (s.op === "read" && this.unused.has(s.variable))
        this.code.line(this.assignment(this.expr(BIT), "+", s.bits));
      else if (s.op === "if") this.branch(s);
      else if (s.op === "switch") this.choose(s);
      else if (s.op === "loop") this.loop(s);
      else this.ownStatement(s);
      if (s.op === "fail") return;
    }
  }

  protected declare(variable: Variable, value: () => string): void {
    if (this.unused.has(variable)) return;
    const text = value();
    this.code.line(this.definition(this.named(variable), variable, text));
  }

  protected named(variable: Variable): string {
    const name = variable === POS ? POS.name : this.variableName(variable.name);
    this.declared.set(variable, name);
    return name;
  }

  private assign(variable: Variable, value: Expr): void {
    if (this.unused.has(variable)) return;
    const name = this.declared.get(variable) ?? this.builtIn(variable);
    const isUpdate = typeof value === "object" && value.op === "binary" && value.left === variable;
    const wasUsed = this.used.has(variable);
    this.code.line(
      isUpdate ? this.assignment(name, value.operator, value.right) : this.assignment(name, undefined, value),
    );
    if (!wasUsed) this.used.delete(variable);
  }

  /** The blocks of a chain of `if` and `else`, up to the last that has lines. */
  protected armsOf(first: Op<"if">): { test?: Expr; lines: string[] }[] {
    const { code } = this;
    const arms: { test?: Expr; lines: string[] }[] = [];
    let rest: Statement[] = [first];
    for (let next; rest.length === 1 && (next = rest[0]!).op === "if"; rest = next.otherwise) {
      const { test, then } = next;
      arms.push({ test, lines: code.captured(() => this.statements(then)) });
    }
    arms.push({ lines: code.captured(() => this.statements(rest)) });
    while (arms.at(-1)?.lines.length === 0) arms.pop();
    return arms;
  }

  protected expr(e: Expr): string {
    if (typeof e === "number") return this.literal(e, false);
    if (e.op === "variable")
      return (
        this.used.add(e),
        this.declared.get(e) ?? (this.routine.parameters?.includes(e) ? e.name : this.builtIn(e))
      );
    if (e.op === "select") return this.select(e.test, e.then, e.otherwise);
    return e.op === "binary" ? this.binary(e) : this.ownExpr(e);
  }

  protected select(test: Expr, then: Expr, otherwise: Expr): string {
    return `${this.expr(test)} ? ${this.operand(then)} : ${this.operand(otherwise)}`;
  }

  protected binary({ left, operator, right }: Binary): string {
    return `${this.operand(left, operator, true)} ${this.operator(operator)} ${this.operand(right, operator)}`;
  }

  protected operator(operator: Operator): string {
    return operator;
  }

  /** Brackets are left out only where no reader, and no compiler's warning, would ask for them. */
  protected operand(e: Expr, outer?: Operator, isLeft = false): string {
    if (typeof e === "number") return this.literal(e, ["&", "|", "^"].includes(outer!));
    const inner = e.op === "binary" ? e.operator : "";
    const isBare =
      (inner === outer && (["|", "&&", "||"].includes(inner) || (inner === "+" && isLeft))) ||
      (inner === "*" && outer === "+") ||
      (["+", "-", "*"].includes(inner) && COMPARISONS.includes(outer!)) ||
      (COMPARISONS.includes(inner) && (outer === "&&" || outer === "||"));
    return isBare ? this.expr(e) : grouped(this.expr(e));
  }

  /** A place's path, as in an error. An index that is no constant goes through `show`. */
  protected path(place: Place, show: (index: string) => string): string {
    return place.path((index) => (typeof index === "number" ? String(index) : show(this.expr(index))));
  }
}

/** The same, in a language with braces. */
export abstract class BracedPrinter extends CodecPrinter {
  /** What comes before a variable's name where it is declared. */
  protected abstract declarer(variable: Variable): string;
  /** What comes after it. */
  protected abstract annotation(variable: Variable): string;
  /** How far a `case` is indented from its `switch`. */
  protected abstract readonly indentsCases: boolean;

  protected definition(name: string, variable: Variable, value: string): string {
    return `${this.declarer(variable)} ${name}${this.annotation(variable)} = ${value};`;
  }

  protected assignment(name: string, operator: Operator | undefined, value: Expr): string {
    if (value === 1 && (operator === "+" || operator === "-")) return `${name}${operator.repeat(2)};`;
    return `${name} ${operator ? this.operator(operator) : ""}= ${this.expr(value)};`;
  }

  protected branch(first: Op<"if">): void {
    const { code } = this;
    const arms = this.armsOf(first);
    if (arms.length === 2 && arms[0]!.lines.length === 0 && arms[1]!.test === undefined)
      return code.braced(`if (!${grouped(this.expr(first.test))})`, arms[1]!.lines);
    if (arms.length === 1 && arms[0]!.lines.length === 1 && !/^ *(if|const) /.test(arms[0]!.lines[0]!))
      return code.when(this.expr(first.test), arms[0]!.lines[0]!.trim());
    arms.forEach(({ test, lines }, index) =>
      code.braced(
        [index > 0 && "else", test !== undefined && `if (${this.expr(test)})`].filter(Boolean).join(" "),
        lines,
      ),
    );
  }

  protected choose({ subject, cases, otherwise }: Op<"switch">): void {
    const { code } = this;
    const print = (): void => {
      const arms = [...cases, { labels: undefined, body: otherwise }].map(({ labels, body }) => {
        const lines = code.captured(() => this.statements(body));
        return { labels, lines, ends: body.at(-1)?.op === "fail" };
      });
      if (arms.every(({ lines }) => lines.length === 0)) return;
      for (const { labels, lines, ends } of arms) {
        const head = labels?.map((label) => `case ${this.expr(label)}:`).join("\n") ?? "default:";
        code.braced(head, ends ? lines : [...lines, ...code.captured(() => code.line("break;"))]);
      }
    };
    const lines = code.captured(print, this.indentsCases ? 1 : 0);
    if (lines.length > 0) code.braced(`switch (${this.expr(subject)})`, lines);
  }

  protected loop({ index, test, step, body }: Op<"loop">): void {
    const { code } = this;
    const lines = code.captured(() => {
      this.named(index);
      this.statements(body);
    });
    const name = this.declared.get(index)!;
    this.used.add(index);
    const next = step === 1 ? `${name}++` : `${name} += ${step}`;
    if (lines.length > 0) code.braced(`for (${this.declarer(index)} ${name} = 0; ${this.expr(test)}; ${next})`, lines);
  }
}

export const isComparison = (operator: Operator | undefined): boolean => COMPARISONS.includes(operator!);

function isSteady(e: Expr): boolean {
  if (typeof e === "number") return true;
  if (e.op === "binary") return isSteady(e.left) && isSteady(e.right);
  return e.op === "variable" ? !e.mutable : e.op === "load" && isSteady(e.at);
}

/** Whether a value is the same later on, so that it can stand in its object's literal. */
export function isPure(value: Value): boolean {
  const inputs = "halves" in value ? value.halves : value.is === "member" ? [value.number] : undefined;
  return inputs?.every(isSteady) ?? ["struct", "optional", "union"].includes(value.is);
}

/** The number that a raw one stands for. `literal` prints a double. */
export function scaledText(type: ScaledType, raw: string, literal: (n: number) => string = String): string {
  const { step, offset, unit } = decimalScale(type);
  const product = grouped(raw) + (literal(step) === "1" ? "" : ` * ${literal(Math.abs(step))}`);
  // A product with a step below 0 would make -0 of 0.
  const whole = step < 0 ? `${literal(offset)} - ${product}` : plus(product, offset, literal);
  return unit === 1 ? whole : `${whole === product ? whole : `(${whole})`} / ${literal(unit)}`;
}
