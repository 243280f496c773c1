// Decides what is shared. The layouts of all releases become one shape, which branches only where they differ.
// A type that is used more than once becomes a call.
import { childrenOf, heightOf, type Type } from "../model/types.ts";
import { isSmall } from "./loops.ts";
import type { Entry } from "./lower.ts";
import { memoized } from "./measure.ts";
import { Place } from "./place.ts";
import { NATIVE, NOTHING, shapesIn } from "./shape.ts";
import type { ArmShape, Callee, Items, ListShape, Shape, UnionShape } from "./shape.ts";

/** One thing's form in each version that has it. */
type ByVersion<T = Shape> = Map<number, T>;

/** What a shape takes from its surroundings. */
type Context = Pick<Callee, "type" | "skipped" | "order" | "frame">;

/** A type of up to this weight takes no more room inlined than its calls would. */
const INLINE_WEIGHT = 3;

/** Each entry's shape, and the types that may be called, each before those inside it. */
export function share(entries: Entry[], inline: boolean): { shapes: Shape[]; callees: Callee[] } {
  const sharing = new Sharing(inline);
  const shapes = entries.map(({ type, layouts, frame }) =>
    sharing.merged(layouts, { type, skipped: false, order: NATIVE, frame: frame?.limited ? frame : undefined }),
  );
  return { shapes, callees: sharing.mergeCallees() };
}

class Sharing {
  private readonly inline: boolean;
  private readonly numbers = new Map<string, number>();
  /** By their value's type and context. One type has several if a release had different layouts for it. */
  private readonly callees = new Map<string, { callee: Callee; layouts: ByVersion }[]>();
  /** The same by rank, which is higher than that of anything inside. */
  private readonly ranked: { callee: Callee; layouts: ByVersion }[][] = [];

  constructor(inline: boolean) {
    this.inline = inline;
  }

  /** A number that equal shapes have in common. */
  private readonly identity: (shape: Shape) => number = memoized((shape) => {
    const text = described(shape, this.identity);
    return this.numbers.get(text) ?? this.numbers.set(text, this.numbers.size).get(text)!;
  });

  /** What shapes must have in common to be merged, with any branches further in. */
  private outline(shape: Shape): string | number {
    if (shape.kind === "struct" || shape.kind === "union") return shape.kind;
    if (shape.kind === "scalar" || shape.kind === "tag") return `${shape.kind} ${shape.bits}`;
    if (!["within", "array", "list", "optional"].includes(shape.kind)) return this.identity(shape);
    return described(shape, (inner) => (inner === shapesIn(shape)[0] && !isText(shape) ? "" : this.identity(inner)));
  }

  /** A callee is merged once all its uses are known, which is after all that can hold it. */
  mergeCallees(): Callee[] {
    const all: Callee[] = [];
    for (let rank = this.ranked.length - 1; rank >= 0; rank--) {
      for (const { callee, layouts } of this.ranked[rank] ?? []) {
        callee.shape = this.merged(layouts, callee);
        all.push(callee);
      }
    }
    return all;
  }

  merged(layouts: ByVersion, context: Context): Shape {
    return branched(
      layouts,
      (shape) => this.outline(shape),
      (alike) => this.mergedAlike(alike, context),
    );
  }

  /** The whole of a field, an item or an arm, which may be a call. */
  private value(layouts: ByVersion, context: Context): Shape {
    const isOnWire = (shape: Shape): boolean => shape !== NOTHING && shape.kind !== "implied";
    return branched(
      layouts,
      (shape) => (isOnWire(shape) ? "" : this.identity(shape)),
      (some) => {
        const distinct = [...new Map([...some.values()].map((shape) => [this.identity(shape), shape])).values()];
        const weight = distinct.reduce((sum, shape) => sum + weightOf(shape), 0);
        const isCallable =
          !this.inline && isOnWire(distinct[0]!) && standsAlone(distinct[0]!) && weight > INLINE_WEIGHT;
        return isCallable && (context.skipped || canBePassed(context.type))
          ? this.call(some, context)
          : this.merged(some, context);
      },
    );
  }

  private call(layouts: ByVersion, context: Context): Shape {
    const { type, skipped, order, frame } = context;
    const anyText = [...layouts.values()].every((shape) => isOrdinaryText(shape, context));
    // What is skipped has one layout, whichever version skips it.
    const own = skipped || anyText ? new Map([[0, first(layouts)]]) : layouts;
    const key = anyText
      ? "text"
      : JSON.stringify([skipped ? this.identity(first(own)) : spelling(type), order, frame?.size.max]);
    const known = this.callees.get(key) ?? this.callees.set(key, []).get(key)!;
    const agrees = (other: ByVersion): boolean =>
      [...own].every(([version, shape]) => this.identity(other.get(version) ?? shape) === this.identity(shape));
    let found = known.find((each) => anyText || agrees(each.layouts));
    if (!found) {
      found = { callee: { type, skipped, order, frame, shape: NOTHING, anyText, uses: 0 }, layouts: new Map() };
      known.push(found);
      (this.ranked[heightOf(type) + (skipped ? 0 : SKIPPED_RANKS)] ??= []).push(found);
    }
    for (const [version, shape] of own) found.layouts.set(version, shape);
    found.callee.uses++;
    return { kind: "call", callee: found.callee };
  }

  private mergedAlike(layouts: ByVersion, context: Context): Shape {
    const shape = first(layouts);
    const inner = (index = 0): ByVersion => mapped(layouts, (each) => shapesIn(each)[index]!);
    const child = (): Context => ({ ...context, type: childrenOf(context.type)[0]! });
    switch (shape.kind) {
      case "scalar":
      case "tag": {
        const arms = grouped(layouts, this.identity).map((alike) => ({
          versions: [...alike.keys()],
          form: (first(alike) as typeof shape).codec,
        }));
        return arms.length === 1 ? shape : { ...shape, codec: { kind: "versions", arms } };
      }
      case "struct":
        return { kind: "struct", parts: this.columns(layouts).map((column) => this.merged(column, context)) };
      case "sequence":
        if (shape === NOTHING) return shape;
        return { kind: "sequence", parts: shape.parts.map((_, index) => this.merged(inner(index), context)) };
      case "within":
        return {
          ...shape,
          shape: this.value(inner(), { ...context, type: new Place(context.type).step(shape.step).type }),
        };
      case "skip":
        return { ...shape, shape: this.value(inner(), { ...context, type: shape.type, skipped: true }) };
      case "ordered":
        return { ...shape, shape: this.merged(inner(), { ...context, order: { ...context.order, ...shape.orders } }) };
      case "optional":
        return { ...shape, value: this.value(inner(), child()) };
      case "array":
        return { ...shape, item: this.items(inner(), child()) };
      case "list":
        return this.list(shape, () => this.items(inner(), child()), context);
      case "union":
        return this.union(layouts as ByVersion<UnionShape>, context);
      default:
        return shape;
    }
  }

  /** Small items stay in their loop, which packs them. */
  private items(layouts: ByVersion, context: Context): Shape {
    return [...layouts.values()].every(isSmall)
      ? new Sharing(true).merged(layouts, context)
      : this.value(layouts, context);
  }

  private list(shape: ListShape, merge: () => Shape, context: Context): Shape {
    const { overflow } = shape;
    const items: Items = typeof shape.items === "string" ? shape.items : merge();
    if (overflow?.kind !== "skip" || typeof overflow.items === "string") return { ...shape, items };
    const skipped = { ...context, type: childrenOf(overflow.type)[0]!, skipped: true };
    return { ...shape, items, overflow: { ...overflow, items: this.items(new Map([[0, overflow.items]]), skipped) } };
  }

  /** The tag may differ in each version. Each arm is merged by its name, from the versions that have it. */
  private union(layouts: ByVersion<UnionShape>, context: Context): Shape {
    const byName = new Map<string, ByVersion>();
    for (const [version, { arms }] of layouts) {
      for (const { name, shape } of arms)
        byName.set(name, (byName.get(name) ?? new Map()).set(version, shape ?? NOTHING));
    }
    const arms = [...byName].map(([name, forms]): ArmShape => {
      const shape = this.merged(forms, context);
      return { name, shape: shape === NOTHING ? null : shape };
    });
    const tag =
      first(layouts).tag &&
      this.merged(
        mapped(layouts, (each) => each.tag!),
        context,
      );
    return { kind: "union", tag, arms };
  }

  /** Lines up the parts of a struct's layouts, so that a field that kept its order stands once. */
  private columns(layouts: ByVersion): ByVersion[] {
    const isField = (part: Shape): part is Shape & { kind: "within" } => part.kind === "within";
    const isImplied = (part: Shape): boolean => isField(part) && part.shape.kind === "implied";
    const keyOf = (part: Shape): string | number => (isField(part) ? part.step.name : this.identity(part));
    let columns: { key: string | number; forms: ByVersion }[] = [];
    const distinct = grouped(layouts, this.identity);
    for (const some of distinct) {
      const parts = shapesIn(first(some));
      const onWire = parts.filter((part) => !isImplied(part));
      const own = onWire.map((part) => ({ key: keyOf(part), forms: mapped(some, () => part) }));
      columns = aligned(columns, own, (a, b) => ({ key: a.key, forms: new Map([...a.forms, ...b.forms]) }));
    }
    // What is not on the wire can stand anywhere, so it becomes a branch of its field.
    const byKey = new Map(columns.map(({ key, forms }) => [key, forms]));
    for (const some of distinct) {
      for (const part of shapesIn(first(some)).filter(isImplied)) {
        if (!byKey.has(keyOf(part)))
          columns.unshift({ key: keyOf(part), forms: byKey.set(keyOf(part), new Map()).get(keyOf(part))! });
        for (const version of some.keys()) byKey.get(keyOf(part))!.set(version, part);
      }
    }
    return columns.map(({ forms }) => {
      const part = first(forms);
      return mapped(
        layouts,
        (_, version) => forms.get(version) ?? (isField(part) ? { ...part, shape: NOTHING } : NOTHING),
      );
    });
  }
}

/** No type nests deeper than this. A type that is skipped holds only such types, so they all rank below the others. */
const SKIPPED_RANKS = 64;

const first = <T>(forms: ByVersion<T>): T => forms.values().next().value!;

function mapped<T, U>(forms: ByVersion<T>, change: (form: T, version: number) => U): ByVersion<U> {
  return new Map([...forms].map(([version, form]) => [version, change(form, version)]));
}

/** In the order of the versions. */
function grouped<T>(forms: ByVersion<T>, keyOf: (form: T) => string | number): ByVersion<T>[] {
  if (forms.size === 1) return [forms];
  const groups = new Map<string | number, ByVersion<T>>();
  for (const [version, form] of [...forms].sort(([a], [b]) => a - b)) {
    const key = keyOf(form);
    groups.set(key, (groups.get(key) ?? new Map()).set(version, form));
  }
  return [...groups.values()];
}

/** Merges the forms that have the same key, with a branch between the groups if there are several. */
function branched(
  forms: ByVersion,
  keyOf: (form: Shape) => string | number,
  merge: (alike: ByVersion) => Shape,
): Shape {
  const arms = grouped(forms, keyOf).map((alike) => ({ versions: [...alike.keys()], form: merge(alike) }));
  return arms.length === 1 ? arms[0]!.form : { kind: "versions", arms };
}

/** The shortest list that holds both in order, where two of the same key may be joined. */
function aligned<T extends { key: unknown }>(a: T[], b: T[], join: (a: T, b: T) => T): T[] {
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--)
      common[i]![j] =
        a[i]!.key === b[j]!.key ? common[i + 1]![j + 1]! + 1 : Math.max(common[i + 1]![j]!, common[i]![j + 1]!);
  }
  const all: T[] = [];
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    if (a[i]!.key === b[j]!.key) all.push(join(a[i++]!, b[j++]!));
    else all.push(common[i + 1]![j]! >= common[i]![j + 1]! ? a[i++]! : b[j++]!);
  }
  return [...all, ...a.slice(i), ...b.slice(j)];
}

/** A shape as text, in which `inner` stands for each shape inside. The type of what is skipped adds nothing to its shape. */
function described(shape: Shape, inner: (shape: Shape) => string | number): string {
  const shapes = new Set<unknown>(shapesIn(shape));
  const isType = (holder: unknown, key: string): boolean =>
    key === "type" && (holder === shape || holder === (shape as ListShape).overflow);
  return JSON.stringify(shape, function (this: unknown, key, value: unknown) {
    if (shapes.has(value)) return inner(value as Shape);
    return isType(this, key) ? undefined : typeof value === "bigint" ? `${value}` : Object.is(value, -0) ? "-0" : value;
  });
}

const isText = (shape: Shape): boolean => shape.kind === "list" && typeof shape.items === "string";

function isOrdinaryText(shape: Shape, { type, skipped, order, frame }: Context): boolean {
  const isOwn =
    type.kind === "text" && shape.kind === "list" && shape.max === type.max && !shape.until && !shape.overflow;
  return isOwn && !skipped && !frame && order.byteOrder === "little" && order.bitOrder === "lsb";
}

/** About how many plain fields' worth of code a shape takes. */
const weightOf: (shape: Shape) => number = memoized((shape) => {
  const inside = shapesIn(shape).reduce((sum, inner) => sum + weightOf(inner), 0);
  if (shape.kind === "list" || shape.kind === "union") return inside + INLINE_WEIGHT + 1;
  if (shape.kind === "array" || shape.kind === "optional" || shape.kind === "sentinel") return inside + 1;
  if (shape.kind !== "scalar") return inside || 1;
  if (shape.codec.kind !== "enum") return Math.max(1, shape.bits / 16);
  return 1 + shape.codec.cases.filter(({ raw }, index, cases) => raw !== (cases[index - 1]?.raw ?? -1) + 1).length / 2;
});

const runsToEnd: (shape: Shape) => boolean = memoized(
  (shape) => (shape.kind === "list" && shape.until === "end") || shapesIn(shape).some(runsToEnd),
);

/** Whether a shape is a whole value, and needs nothing from the fields around it. */
function standsAlone(shape: Shape): boolean {
  if (shape.kind === "ordered") return standsAlone(shape.shape);
  const isPart = shape.kind === "length" || shape.kind === "tag" || (shape.kind === "union" && !shape.tag);
  return !isPart && !(shape.kind === "list" && shape.until === "length") && !runsToEnd(shape);
}

/** Whether a parameter can have this type. C has no name for an optional, or for a list in a list, unless the user gave one. */
function canBePassed(type: Type): boolean {
  const isSpelled = (inner: Type): boolean =>
    inner.name !== undefined ||
    (inner.kind === "array" ? isSpelled(inner.item) : !["optional", "list", "bytes"].includes(inner.kind));
  return isSpelled(type) || type.kind === "bytes" || (type.kind === "list" && isSpelled(type.item));
}

/** Text that types have in common if their values are held alike. */
function spelling(type: Type): string {
  if (type.name !== undefined) return type.name;
  const { kind, min, max, bits, length } = type as Partial<Record<"min" | "max" | "bits" | "length", unknown>> & Type;
  return `${JSON.stringify([kind, min, max, bits, length])}(${childrenOf(type).map(spelling).join()})`;
}
