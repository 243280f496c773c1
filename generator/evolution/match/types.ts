import { placementText, selectionOf, selectionText, selects } from "../../model/can.ts";
import { shapeOf } from "../../codec/shape-of.ts";
import { NOTHING } from "../../codec/shape.ts";
import { statedForm, typeDigest } from "../../model/fingerprint.ts";
import { splitModifiers } from "../../model/snapshot/format.ts";
import type { OptionalType, Position, Type } from "../../model/types.ts";
import { inside, pathText, ROOT, type Change, type Where } from "../change.ts";
import { matchEnums, matchUnions } from "./choices.ts";
import { matchLists } from "./lists.ts";
import type { Bridge, Match } from "./matcher.ts";
import { matchNumbers } from "./numbers.ts";
import { matchStructs } from "./structs.ts";

export interface TypeComparison {
  /** A type that is used in several places is reported at the first. */
  changes: Change[];
  /** Undefined if any change is breaking, or if its use needs none. */
  bridge: Bridge | undefined;
}

/** A record is only read: by name, or by a bridge if it was packed in version 1. An external format has no bridges at all. */
export type Use = "message" | "write" | "record" | "packed" | "format";

/** Compares a type with its older self. */
export function compareTypes(oldRoot: Type, currentRoot: Type, use: Use): TypeComparison {
  const changes: Change[] = [];
  const known = new Map<Type, Map<Type, Bridge>>();
  let broken = use === "format" || use === "record";

  function compare(old: Type, current: Type, where: Where, at: Position | undefined): Bridge {
    if (typeDigest(old) === typeDigest(current)) return { read: shapeOf(current), write: shapeOf(current) };
    const bridges = known.get(current) ?? known.set(current, new Map()).get(current)!;
    if (bridges.has(old)) return bridges.get(old)!;
    const bridge = (use === "record" ? matchStoredKinds : matchKinds)({
      old,
      current,
      where,
      stored: use === "record" || use === "packed",
      isWrite: use === "write",
      inner: (was, now, inner, innerAt) => compare(was, now, inner, innerAt ?? at),
      isBroken: () => broken,
      note(note) {
        const verdict = note.bridge === undefined ? "breaking" : "bridged";
        broken ||= verdict === "breaking";
        changes.push({ verdict, where, touchesSource: false, waysOut: [], ...note, at: note.at ?? current.at ?? at });
      },
    });
    bridges.set(old, bridge);
    return bridge;
  }

  const bridge = compare(oldRoot, currentRoot, ROOT, currentRoot.at);
  const added = new Map(changes.flatMap((change) => (change.added ? [[change.added, change.where]] : [])));
  const judged = changes.map((change) => unlessMoved(change, added));
  return {
    changes: judged,
    bridge: broken || judged.some(({ verdict }) => verdict === "breaking") ? undefined : bridge,
  };
}

/** A field that goes from one struct and is new in another has probably moved, and a bridge would lose its value. */
function unlessMoved(change: Change, added: Map<string, Where>): Change {
  const { bridge: _, written, ...rest } = change;
  const to = written && !written.isStated && added.get(written.field);
  if (!to) return change;
  const { field } = written;
  return {
    ...rest,
    verdict: "breaking",
    what: `The field ${field} may have moved to ${pathText([...to.current, { field }])}, and no bridge carries it there.`,
    waysOut: ["Move it back.", `If the two have nothing to do with each other, add removed: { ${field}: value }.`],
  };
}

/** Version 2 stores some kinds alike, so that a type may turn into one that holds more. */
function matchStoredKinds(match: Match): Bridge {
  const { old, current, where } = match;
  const widened = (inner?: () => Bridge): Bridge => {
    const what = `It was ${kindText(old)}, and is now ${kindText(current)}.`;
    match.note({ what, touchesSource: true, bridge: "It is stored alike." });
    return inner?.() ?? { read: NOTHING, write: NOTHING };
  };
  if (current.kind === "optional" && old.kind !== "optional")
    return widened(() => match.inner(old, valueWithFallback(current), where));
  if (old.kind === "array" && current.kind === "list" && current.max >= old.length)
    return widened(() => match.inner(old.item, current.item, inside(where, "item")));
  return old.kind === "float" && current.kind === "float" && current.bits > old.bits ? widened() : matchKinds(match);
}

function matchKinds(match: Match): Bridge {
  const { old, current, where } = match;
  const form = (type: Type): string => [type.byteOrder, type.bitOrder, statedForm(type)].join();
  const [was, now] = [placingText(old), placingText(current)];
  if (was !== now)
    match.note({
      what: `It ${[was && `was ${was}`, now ? `is now ${now}` : "no longer is"].filter(Boolean).join(", and ")}.`,
      ...selectorExample(old, current),
    });
  else if (form(old) !== form(current))
    match.note({ what: "Its order, length, tags, constants or missing value are stated differently." });
  const bare = (type: Type): string => typeDigest(splitModifiers(type).bare);
  if (form(old) + was !== form(current) + now && bare(old) === bare(current)) return { read: NOTHING, write: NOTHING };
  const as = <T extends Type>(was: T, now: T): Match<T> => ({ ...match, old: was, current: now });
  const isInteger = (type: Type): type is Type & { kind: "int" | "uint" | "sint" } =>
    ["int", "uint", "sint"].includes(type.kind);
  if (isInteger(old) && isInteger(current)) return matchNumbers(as(old, current));
  if (
    old.kind === "scaled" &&
    current.kind === "scaled" &&
    old.step === current.step &&
    old.offset === current.offset
  ) {
    return matchNumbers(as(old, current));
  }
  if (old.kind === "enum" && current.kind === "enum") return matchEnums(as(old, current));
  if (old.kind === "union" && current.kind === "union") return matchUnions(as(old, current));
  if (old.kind === "struct" && current.kind === "struct") return matchStructs(as(old, current));
  if ((old.kind === "list" || old.kind === "bytes" || old.kind === "text") && current.kind === old.kind) {
    return matchLists(as(old, current as typeof old));
  }
  if (old.kind === "array" && current.kind === "array" && old.length === current.length) {
    const { read, write } = match.inner(old.item, current.item, inside(where, "item"));
    return {
      read: { kind: "array", length: old.length, item: read },
      write: { kind: "array", length: old.length, item: write },
    };
  }
  if (old.kind === "optional" && current.kind === "optional") {
    const { read, write } = match.inner(old.value, valueWithFallback(current), where);
    return { read: { kind: "optional", value: read }, write: { kind: "optional", value: write } };
  }
  match.note({
    what: `It was ${kindText(old)}, and is now ${kindText(current)}.`,
    touchesSource: true,
    waysOut: ["Restore the type.", "Remove the field, and add one with another name and a default."],
  });
  return { read: NOTHING, write: NOTHING };
}

/** What a CAN message states of a type. */
function placingText(type: Type): string {
  const selection = selectionOf(type);
  const facts = [
    type.placement && `at ${placementText(type.placement)}`,
    selection && `there when ${selectionText(selection)}`,
    type.kind === "struct" && type.size !== undefined && `${type.size} bytes long`,
    type.kind === "enum" && type.open && (type.signed ? "open and signed" : "open"),
  ];
  return facts.filter(Boolean).join(", ");
}

function selectorExample(old: Type, current: Type): Pick<Change, "example"> {
  const [was, now] = [selectionOf(old), selectionOf(current)];
  if (!was || !now) return {};
  const edges = [...was.ranges, ...now.ranges].flatMap(([from, to]) => [from, to + 1]);
  const selector = edges.find((edge) => selects(was, edge) !== selects(now, edge));
  return selector === undefined ? {} : { example: { side: selects(was, selector) ? "old" : "current", selector } };
}

/** An optional's fallback serves its value too. */
function valueWithFallback({ value, fallback }: OptionalType): Type {
  return fallback === undefined || fallback === null || value.fallback !== undefined ? value : { ...value, fallback };
}

function kindText(type: Type): string {
  switch (type.kind) {
    case "int":
    case "uint":
    case "sint":
      return "an integer";
    case "float":
      return `an f${type.bits}`;
    case "scaled":
      return `a number in steps of ${type.step}${type.offset === 0 ? "" : ` from ${type.offset}`}`;
    case "array":
      return `an array of ${type.length}`;
    case "enum":
    case "optional":
      return `an ${type.kind}`;
    case "bool":
    case "struct":
    case "list":
    case "union":
      return `a ${type.kind}`;
    case "bytes":
    case "text":
      return type.kind;
  }
}
