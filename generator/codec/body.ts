import type { ErrorCode } from "../model/errors.ts";
import type { Range } from "../model/integers.ts";
import { binary, mutable, typeOf, variable, widthOf, type Expr, type Statement, type Variable } from "./ir.ts";
import type { Place } from "./place.ts";

/** Collects the statements of one function. */
export class Body {
  /** The innermost block that is being written. */
  protected statements: Statement[] = [];
  /** How many loops are open. */
  loops = 0;

  /** Writes out whatever has been held back. */
  flush(): void {
    // A plain body holds nothing back.
  }

  emit(...statements: Statement[]): void {
    this.flush();
    for (const statement of statements) this.statements.push(statement);
  }

  /** The statements that `write` adds, as a block of their own. */
  nested(write: () => void): Statement[] {
    this.flush();
    const outer = this.statements;
    const inner: Statement[] = (this.statements = []);
    write();
    this.flush();
    this.statements = outer;
    return inner;
  }

  /** Keeps a value in a variable, unless it is one or a constant. */
  keep(name: string, value: Expr): Expr {
    if (typeof value === "number" || (value.op === "variable" && !value.mutable)) return value;
    const kept = variable(name, typeOf(value), widthOf(value));
    this.emit({ op: "let", variable: kept, value });
    return kept;
  }

  /** Declares a constant, or assigns a mutable variable. */
  assign(to: Variable, value: Expr): void {
    if (value !== to) this.emit({ op: to.mutable ? "assign" : "let", variable: to, value });
  }

  branch(test: Expr, then: Statement[], otherwise: Statement[] = []): void {
    if (typeof test === "number") this.emit(...(test ? then : otherwise));
    else this.emit({ op: "if", test, then, otherwise });
  }

  /** Fails if the test holds. */
  check(test: Expr, code: ErrorCode, place?: Place, limit?: Expr | Range): void {
    this.branch(test, [{ op: "fail", code, place, limit }]);
  }

  /** A loop over `count` items or, given a test, for as long as that holds. */
  repeat(until: Expr | { test: Expr }, step: number, write: (index: Variable) => void): void {
    const index = mutable("ijk"[this.loops] ?? `i${this.loops}`, "size");
    const test = typeof until === "object" && !("op" in until) ? until.test : binary(index, "<", until);
    this.loops++;
    const body = this.nested(() => write(index));
    this.loops--;
    this.emit({ op: "loop", index, test, step, body });
  }
}
