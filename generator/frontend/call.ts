import { ts } from "ts-morph";
import { recipeOf } from "../../dsl/language/declared.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostics/index.ts";
import { LIMITS } from "../model/sizes.ts";
import type { Described, Json, Position } from "../model/types.ts";
import { isObject, toJson } from "../model/values.ts";
import { describe, docOf, positionOf } from "./syntax.ts";
import type { Trace } from "./trace.ts";

/** One property of an object that the user wrote. */
export interface Entry extends Described {
  name: string;
  value: unknown;
}

/**
 * The arguments of one call of a builder or modifier. A declaration runs even with type errors, so they can be anything.
 * Each method returns a value of the kind that it names, or else reports why not and returns undefined.
 */
export class Call {
  readonly args: readonly unknown[];
  readonly at: Position | undefined;
  /** Whether a mistake in this call has been reported, by the compiler or by a reader. */
  faulty: boolean;
  readonly #hasTypeError: boolean;
  readonly #source: SourceFacts;

  constructor(source: SourceFacts, result: object, args: readonly unknown[], fallback?: Position) {
    const [node] = source.trace.callsOf(result);
    this.#source = source;
    this.args = args;
    this.at = node ? positionOf(node) : fallback;
    this.faulty = this.#hasTypeError = source.trace.callsOf(result).some((call) => source.mistyped.has(call));
  }

  report(mistake: Diagnostic): undefined {
    this.faulty = true;
    if (!this.#hasTypeError) this.#source.diagnostics.push(mistake);
  }

  refuse(value: unknown, what: string, wanted: string, at = this.at): undefined {
    this.faulty = true;
    // A type error elsewhere, such as a misspelt import, is the likely source of a stray value.
    if (this.#source.hasTypeErrors) return undefined;
    return this.report(diagnostic("bad-argument", at, { what, wanted, got: kindOf(value) }));
  }

  number(value: unknown, what: string): number | undefined {
    // Adding 0 turns -0 into 0, which JSON can hold.
    return typeof value === "number" ? value + 0 : this.refuse(value, what, "a number");
  }

  string(value: unknown, what: string): string | undefined {
    return typeof value === "string" ? value : this.refuse(value, what, "text in quotes");
  }

  /** One string, or a list of them. */
  strings(value: unknown, what: string): string[] | undefined {
    const items: unknown[] = Array.isArray(value) && value.length <= LIMITS.decodedBytes ? [...value] : [value];
    const stray = items.findIndex((item) => typeof item !== "string");
    return stray < 0 ? (items as string[]) : this.refuse(items[stray], what, "a name in quotes, or a list of them");
  }

  object(value: unknown, what: string): Record<string, unknown> | undefined {
    const isPlain = isObject(value) && !recipeOf(value) && !(Symbol.iterator in value);
    return isPlain ? value : this.refuse(value, what, "an object in braces");
  }

  /** An object of options. The compiler misses a misspelt key when the object comes from a variable. */
  options(value: unknown, what: string, keys: string[]): Record<string, unknown> {
    const options = (value === undefined ? undefined : this.object(value, what)) ?? {};
    for (const key of Object.keys(options).filter((given) => !keys.includes(given))) {
      this.report(diagnostic("unknown-option", this.describe(options, key).at, { key, keys }));
    }
    return options;
  }

  /** An object's properties, each with its doc comment and position. */
  entries(value: unknown, what: string): Entry[] {
    const object = this.object(value, what) ?? {};
    // In a literal, this key sets the prototype and leaves no property behind.
    if (!Object.hasOwn(object, "__proto__") && this.#source.trace.entryOf(object, "__proto__")) {
      this.report(diagnostic("bad-name", this.describe(object, "__proto__").at, { what: "key", name: "__proto__" }));
    }
    return Object.entries(object).map(([name, item]) => ({ name, value: item, ...this.describe(object, name) }));
  }

  /** The doc comment and position of an object's property, or of a string in an array. */
  describe(container: unknown, key: string): Described {
    return { ...(this.at && { at: this.at }), ...describe(this.#source.trace.entryOf(container, key)) };
  }

  /** A value as the model stores it. Whether it fits its type is for the checks to say. */
  json(value: unknown, what: string): Json | undefined {
    return isBounded(value) ? toJson(value) : this.refuse(value, what, "data that is not circular, vast or a type");
  }
}

/** What readers know of the source, and where they put the mistakes that they find. */
export class SourceFacts {
  readonly diagnostics: Diagnostic[] = [];
  readonly hasTypeErrors: boolean;
  /** For each type error, the innermost call of a builder or modifier around it, or else the variable that it initializes. */
  readonly mistyped = new Set<ts.Node>();
  readonly trace: Trace;
  readonly checker: ts.TypeChecker;

  constructor(trace: Trace, checker: ts.TypeChecker, typeErrors: ts.Node[]) {
    this.trace = trace;
    this.checker = checker;
    this.hasTypeErrors = typeErrors.length > 0;
    for (const node of typeErrors) {
      const call = ts.findAncestor(node, (outer) => trace.declaringCalls.has(outer) || ts.isVariableDeclaration(outer));
      if (call) this.mistyped.add(call);
      // A wrong argument that is itself a call, such as the message in array(message(...), 2), is its parent's mistake too.
      if (call?.getStart() === node.getStart() && trace.declaringCalls.has(call.parent)) this.mistyped.add(call.parent);
    }
  }

  /** The doc comment of the const that declares a value. */
  docOf(core: object): string | undefined {
    const holders = this.trace.holdersOf(core);
    const declaring = holders.filter(({ value }) => value === holders[0]!.value || value === core);
    return declaring.map(({ node }) => docOf(node)).find((doc) => doc !== undefined);
  }
}

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  const kind = recipeOf(value)?.kind ?? (Array.isArray(value) ? "list" : typeof value);
  return kind === "number" ? `the number ${value}` : `${/^[aeio]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** Whether data is small enough to fit some type. A union takes one level, and a table's rows another. */
function isBounded(value: unknown): boolean {
  let budget = 2 * LIMITS.decodedBytes;
  const fits = (item: unknown, depth: number): boolean => {
    if (typeof item !== "object" || item === null) return true;
    const items = Array.isArray(item) || item instanceof Uint8Array ? item : Object.values(item);
    budget -= items.length;
    if (budget < 0 || depth > LIMITS.depth + 2 || recipeOf(item)) return false;
    return items.every((inner) => fits(inner, depth + 1));
  };
  return fits(value, 0);
}
