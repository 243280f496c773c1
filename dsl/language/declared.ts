// What builders remember for the generator's front end. Declarations cannot import this file.
// A builder never throws, whatever it is given: the front end reports every mistake in one run, with its position.

/** One call of a modifier, such as `.default(3)`. */
export interface Applied {
  name: string;
  args: readonly unknown[];
  /** The copy that the call returned. */
  result: object;
}

/** How a value came to be. */
export interface Recipe {
  kind: string;
  /** The builder's arguments, as they were at the call. Nothing has checked them. */
  args: readonly unknown[];
  /** What the builder returned. The copies that modifiers make all share it, and so share its name. */
  core: object;
  modifiers: readonly Applied[];
  /** Grows with each call of a builder. */
  serial: number;
}

const recipes = new WeakMap<object, Recipe>();
const originals = new WeakMap<object, object>();
let serial = 0;

/** Undefined unless a builder or a modifier made the value. */
export function recipeOf(value: unknown): Recipe | undefined {
  return recipes.get(value as object);
}

/** The object or array that the user wrote, given a builder's copy of it. */
export function originalOf(copy: object): object {
  return originals.get(copy) ?? copy;
}

/** Deeper or longer data fits no type, so it need not be copied. */
const COPIED = { depth: 80, length: 1 << 20 };

/** A frozen copy, so that a loop may reuse an object after passing it to a builder. */
export function frozenCopy<T>(value: T, copies = new Map<unknown, unknown>(), depth = 0): T {
  if (typeof value !== "object" || value === null || recipes.has(value) || originals.has(value)) return value;
  if (copies.has(value)) return copies.get(value) as T;
  if (value instanceof Uint8Array) return Uint8Array.from(value) as T;
  const plain = Array.isArray(value) ? value.length <= COPIED.length : !(Symbol.toStringTag in value);
  if (!plain || depth > COPIED.depth) return value;

  copies.set(value, value);
  const inner = (item: unknown): unknown => frozenCopy(item, copies, depth + 1);
  const copy = Array.isArray(value)
    ? Array.from(value, inner)
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
  copies.set(value, copy);
  originals.set(copy, value);
  return Object.freeze(copy) as T;
}

function register(prototype: object, properties: object, recipe: (made: object) => Recipe): object {
  const made: object = Object.freeze(Object.assign(Object.create(prototype), properties));
  recipes.set(made, recipe(made));
  return made;
}

/** Methods with these names, each of which returns a copy that remembers the call. */
export function modifiers(...names: string[]): object {
  const method = (name: string) =>
    function (this: object, ...args: unknown[]): object {
      const recipe = recipes.get(this)!;
      // Former and removed names add up. Any other modifier replaces its earlier use.
      const kept = recipe.modifiers.filter(
        (applied) => applied.name !== name || name === "formerly" || name === "removed",
      );
      return register(Object.getPrototypeOf(this), this, (result) => ({
        ...recipe,
        modifiers: [...kept, { name, args: frozenCopy(args), result }],
      }));
    };
  return Object.fromEntries(names.map((name) => [name, method(name)]));
}

/** A builder's result. `readable` gives the properties that a declaration can read back. */
export function build<Result, const Args extends readonly unknown[]>(
  kind: string,
  methods: object,
  given: Args,
  readable: (args: Args) => object,
): Result {
  const args = frozenCopy(given);
  const properties = { kind, ...readable(args) };
  return register(methods, properties, (core) => ({ kind, args, core, modifiers: [], serial: serial++ })) as Result;
}

/** An equal value with an identity of its own, which can take a name without giving it to the original. */
export function detached(value: object): object {
  return register(Object.getPrototypeOf(value), value, (core) => ({ ...recipes.get(value)!, core }));
}
