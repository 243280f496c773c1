// Changes to synced state: finding, applying and judging them. States are frozen, and share what has not changed.
import { WireError } from "./support/codec.ts";

type WireShapes = Readonly<Record<string, WireShape>>;

/** As much of a type as these functions need. A leaf is replaced whole. */
type WireShape =
  | "leaf"
  | "secret"
  | { readonly fields: WireShapes }
  | { readonly arms: WireShapes }
  | { readonly value: WireShape }
  | { readonly item: WireShape };

type WireFields = Record<string | symbol, unknown>;

interface WireChoice {
  kind: string;
  value?: unknown;
}

interface WireListChange {
  was: number;
  count?: number | undefined;
  entries: { at: number; value?: unknown; from?: number | undefined; change?: WireChoice }[];
}

/** On an item of a draft: the item of the state that it came from. A spread copies it along. */
const WIRE_ORIGIN: symbol = /* @__PURE__ */ Symbol("origin");
/** For a list of a state: the first of its forebears whose items had the same places. */
const wireLineages: WeakMap<object, object> = /* @__PURE__ */ new WeakMap();
/** For a list of a draft: the length that it started with, or -1 once it has been seen with another. */
const wireLengths: WeakMap<object, number> = /* @__PURE__ */ new WeakMap();

function wireLineage(list: unknown): object {
  return wireLineages.get(list as object) ?? (list as object);
}

/** Every object inherits such names as `toString`. */
function wireOwn(object: unknown, name: string): unknown {
  return Object.prototype.hasOwnProperty.call(object, name) ? (object as WireFields)[name] : undefined;
}

function wireSame(a: unknown, b: unknown): boolean {
  if (Object.is(a ?? null, b ?? null)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  return [a, b].every((side) => Object.keys(side).every((key) => wireSame(wireOwn(a, key), wireOwn(b, key))));
}

/** A copy of a value, one level deep, with each value inside it mapped. */
function wireMapped(
  shape: WireShape,
  value: unknown,
  map: (shape: WireShape, inner: unknown, key: string) => unknown,
): unknown {
  if (typeof shape === "string") return value instanceof Uint8Array ? new Uint8Array(value) : value;
  if ("value" in shape) return value == null ? undefined : map(shape.value, value, "");
  if ("item" in shape) return Array.from(value as unknown[], (item) => map(shape.item, item, ""));
  if ("arms" in shape) {
    const { kind, value: inner } = value as WireChoice;
    const arm = wireOwn(shape.arms, kind) as WireShape | undefined;
    return arm ? { kind, value: map(arm, inner, kind) } : { kind };
  }
  const fields = Object.entries(shape.fields).map(([name, field]) => [name, map(field, wireOwn(value, name), name)]);
  return Object.fromEntries(fields.filter(([name, inner]) => inner !== undefined || (name as string) in {}));
}

/** A frozen copy. With `hides`, its secrets are empty, as a reader sees them. */
function wireSettled(shape: WireShape, value: unknown, hides = false): unknown {
  if (shape === "secret" && hides) return typeof value === "string" ? "" : new Uint8Array(0);
  const copy = wireMapped(shape, value, (inner, item) => wireSettled(inner, item, hides));
  if (Array.isArray(copy)) wireLineages.set(copy, wireLineage(value));
  return copy instanceof Uint8Array ? copy : Object.freeze(copy);
}

/** A copy to edit, whose items remember where they came from. */
function wireDraft(shape: WireShape, value: unknown): unknown {
  const copy = wireMapped(shape, value, wireDraft);
  if (!Array.isArray(copy) || typeof shape === "string" || !("item" in shape)) return copy;
  const items = value as WireFields[];
  wireLengths.set(copy, (wireLengths.get(items) ?? items.length) === items.length ? items.length : -1);
  items.forEach((item, at) => {
    if (typeof shape.item !== "string" && typeof item === "object" && item)
      copy[at][WIRE_ORIGIN] = item[WIRE_ORIGIN] ?? item;
  });
  return copy;
}

/** For each item of an edited list, its index in the list that it was made from, or -1 if it is new. */
function wireSources(base: unknown[], edited: unknown[]): number[] {
  const indexes = new Map(base.map((item, at) => [item, at]));
  const sources = edited.map((item, at) => {
    const origin = (item as WireFields | undefined)?.[WIRE_ORIGIN] ?? item;
    return at < base.length && base[at] === origin ? at : (indexes.get(origin) ?? -1);
  });
  // Items that were made anew, as by JSON, are known by their values or else, if none has moved, by their places.
  const used = new Set(sources);
  const settle = (find: (item: unknown, at: number) => number): void =>
    edited.forEach((item, at) => void (sources[at]! < 0 && used.add((sources[at] = find(item, at)))));
  settle((item, at) => (at < base.length && !used.has(at) && wireSame(base[at], item) ? at : -1));
  settle((item) => base.findIndex((each, index) => !used.has(index) && wireSame(each, item)));
  const hasStayed = sources.every((source, at) => source < 0 || source === at);
  if (hasStayed && edited.length === base.length && wireLengths.get(edited) !== -1) settle((_, at) => at);
  return sources;
}

/**
 * What turns `base` into `next`, or undefined if they are equal. Between two states, items go by their places.
 * If `next` is `edited`, a change carries its items' moves.
 */
function wireChangeOf(shape: WireShape, base: unknown, next: unknown, edited: boolean): unknown {
  if (typeof shape === "string") return wireSame(base, next) ? undefined : (next ?? null);
  if (Object.is(base, next)) return undefined;
  const edit = (change: unknown): unknown => (change === undefined ? undefined : { kind: "Edit", value: change });
  if ("fields" in shape) {
    const fields = Object.entries(shape.fields).map(([name, field]) => {
      // An encoder would take a leaf that is missing for one that has not changed.
      if (typeof field === "string" && wireOwn(next, name) == null) throw new WireError("WRONG_TYPE", name);
      return [name, wireChangeOf(field, wireOwn(base, name), wireOwn(next, name), edited)];
    });
    return fields.some(([, change]) => change !== undefined) ? Object.fromEntries(fields) : undefined;
  }
  if ("value" in shape) {
    if (next == null) return base === undefined ? undefined : { kind: "Absent" };
    if (base !== undefined && typeof shape.value !== "string")
      return edit(wireChangeOf(shape.value, base, next, edited));
    return wireSame(base, next) ? undefined : { kind: "Put", value: next };
  }
  if ("arms" in shape) {
    const [was, now] = [base, next] as [WireChoice, WireChoice];
    if (was.kind !== now.kind) return { kind: "Put", value: next };
    const arm = wireOwn(shape.arms, now.kind) as WireShape | undefined;
    const change = arm && wireChangeOf(arm, was.value, now.value, edited);
    return change === undefined ? undefined : edit({ [now.kind]: change });
  }
  const [was, now] = [base, next] as [unknown[], unknown[]];
  const byPlace = Array.from(now, (_, at) => (at < was.length ? at : -1));
  const sources = edited && typeof shape.item !== "string" ? wireSources(was, now) : byPlace;
  const entries = sources.flatMap((from, at): WireListChange["entries"] => {
    const change = from < 0 ? undefined : wireChangeOf(shape.item, was[from], now[at], edited);
    if (from === at && change === undefined) return [];
    if (typeof shape.item === "string") return [{ at, value: now[at] }];
    if (from < 0) return [{ at, change: { kind: "Put", value: now[at] } }];
    return [{ at, from: from === at ? undefined : from, change: (edit(change) ?? { kind: "Keep" }) as WireChoice }];
  });
  const isReshaped =
    was.length !== now.length ||
    (edited ? sources.some((from, at) => from !== at) : wireLineage(was) !== wireLineage(now));
  return isReshaped || entries.length > 0
    ? { was: was.length, count: isReshaped ? now.length : undefined, entries }
    : undefined;
}

/** The state after a change. Throws STALE if the change does not fit it. A reader's lists may have had another length. */
function wireApplied(shape: WireShape, base: unknown, change: unknown, isReader: boolean): unknown {
  const fits = (test: boolean): void => {
    if (!test) throw new WireError("STALE");
  };
  const inner = (each: WireShape, old: unknown, own: unknown): unknown => wireApplied(each, old, own, isReader);
  if (change === undefined) return base;
  if (typeof shape === "string") return wireSettled(shape, change);
  if ("fields" in shape)
    return Object.freeze(wireMapped(shape, base, (field, old, name) => inner(field, old, wireOwn(change, name))));
  if ("item" in shape) {
    const [{ was, count, entries }, old] = [change as WireListChange, base as unknown[]];
    fits(was === old.length || (isReader && count !== undefined));
    const items = old.slice(0, count);
    let [last, isReshaped] = [-1, count !== undefined];
    for (const { at, from = at, value, change: action } of entries) {
      fits(at > last && at <= items.length && at < (count ?? old.length));
      const isNew = action?.kind === "Put";
      fits(!action || isNew || from < old.length);
      items[(last = at)] =
        !action || isNew
          ? wireSettled(shape.item, action ? action.value : value)
          : inner(shape.item, old[from], action.value);
      isReshaped ||= isNew || from !== at;
    }
    fits(items.length === (count ?? old.length));
    if (!isReshaped) wireLineages.set(items, wireLineage(old));
    return Object.freeze(items);
  }
  const { kind, value } = change as WireChoice;
  if (kind !== "Edit") return wireSettled(shape, value);
  if ("value" in shape) return (fits(base !== undefined), inner(shape.value, base, value));
  fits(
    Object.entries(value as WireFields).every(([arm, edit]) => edit === undefined || arm === (base as WireChoice).kind),
  );
  return Object.freeze(wireMapped(shape, base, (arm, old, name) => inner(arm, old, wireOwn(value, name))));
}

/** Whether a change means in `current` what it meant in the state that its author had `seen`. */
function wireStillMeans(shape: WireShape, change: unknown, seen: unknown, current: unknown): boolean {
  if (change === undefined || typeof shape === "string" || seen === current) return true;
  const holdsIn = (shapes: WireShapes, changes: unknown, part: (whole: unknown, name: string) => unknown): boolean =>
    Object.entries(shapes).every(([name, each]) =>
      wireStillMeans(each, wireOwn(changes, name), part(seen, name), part(current, name)),
    );
  if ("fields" in shape) return holdsIn(shape.fields, change, wireOwn);
  if ("item" in shape) {
    const [was, now] = [seen, current] as [unknown[], unknown[]];
    if (wireLineage(was) !== wireLineage(now)) return wireSame(was, now) && was.length === now.length;
    return (change as WireListChange).entries.every(
      ({ at, from = at, change: action }) =>
        action?.kind !== "Edit" || wireStillMeans(shape.item, action.value, was[from], now[from]),
    );
  }
  const { kind, value } = change as WireChoice;
  if ("value" in shape) {
    if (typeof shape.value === "string") return true;
    return (
      (seen === undefined) === (current === undefined) &&
      (kind !== "Edit" || wireStillMeans(shape.value, value, seen, current))
    );
  }
  if ((seen as WireChoice).kind !== (current as WireChoice).kind) return false;
  const edits = kind === "Edit" ? { [(seen as WireChoice).kind]: wireOwn(value, (seen as WireChoice).kind) } : {};
  return holdsIn(shape.arms, edits, (whole) => (whole as WireChoice).value);
}

export { wireApplied, wireChangeOf, wireDraft, wireSettled, wireStillMeans };
export type { WireChoice, WireShape };
