import { shapeOf } from "../../codec/shape-of.ts";
import { within, type Shape } from "../../codec/shape.ts";
import { defaultOf, fromJson, misfitOf, own } from "../../model/values.ts";
import { describeValue, typeDigest } from "../../model/fingerprint.ts";
import { listed } from "../../model/names.ts";
import { childrenOf, type Field, type Json, type StructType, type Type } from "../../model/types.ts";
import { inside } from "../change.ts";
import { constantShape } from "../values.ts";
import { pairArms } from "./choices.ts";
import { noteRivals, shown, type Bridge, type Match } from "./matcher.ts";
import { formerNamesOf, removedNamesOf } from "../../model/members.ts";
import { pairByName, type Pairing } from "./names.ts";

export function pairFields(old: StructType, current: StructType): Pairing<Field, Field> {
  return pairByName(old.fields, current.fields, (field) => formerNamesOf(current, field));
}

export function matchStructs(match: Match<StructType>): Bridge {
  const { old, current } = match;
  const pairing = pairFields(old, current);
  noteRivals(match, pairing);
  const added = current.fields.filter((field) => !pairing.oldOf.has(field));
  const removed = old.fields.filter((field) => !pairing.currentOf.has(field));
  // New fields come first: they are not on the wire, and the last old field can then end the message itself.
  const parts = [
    ...added.map((field) => newField(match, field, removed)),
    ...old.fields.map((was) => {
      const now = pairing.currentOf.get(was);
      return now ? keptField(match, was, now) : removedField(match, was, added);
    }),
  ];
  const inOldOrder = old.fields.flatMap((field) => pairing.currentOf.get(field) ?? []);
  if (current.fields.filter((field) => pairing.oldOf.has(field)).some((field, index) => field !== inOldOrder[index])) {
    match.note({ what: "The fields are in another order.", bridge: "Each is carried by name." });
  }
  return {
    read: { kind: "struct", parts: parts.flatMap((part) => part.read ?? []) },
    write: { kind: "struct", parts: parts.flatMap((part) => part.write ?? []) },
  };
}

/** A field that only one side has, at any depth. Whoever replaces the whole value must make one up for it. */
function unsharedField(old: Type, current: Type, seen: Map<Type, Type>): { field: Field; isNew: boolean } | undefined {
  if (old.kind !== current.kind || seen.get(current) === old || typeDigest(old) === typeDigest(current))
    return undefined;
  seen.set(current, old);
  let inner: [Type, Type][] = childrenOf(old).map((child) => [child, childrenOf(current)[0]!]);
  if (old.kind === "union" && current.kind === "union") {
    const arms = [...pairArms(old, current).currentOf].filter(([, now]) => now.type);
    inner = arms.map(([was, now]) => [was.type ?? { kind: "struct", name: was.name, fields: [] }, now.type!]);
  } else if (old.kind === "struct" && current.kind === "struct") {
    const { oldOf, currentOf } = pairFields(old, current);
    const stated = removedNamesOf(current);
    const added = current.fields.find((field) => !oldOf.has(field));
    const field = added ?? old.fields.find((was) => !currentOf.has(was) && !stated.includes(was.name));
    if (field) return { field, isNew: field === added };
    inner = [...currentOf].map(([was, now]) => [was.type, now.type]);
  }
  return inner.map(([was, now]) => unsharedField(was, now, seen)).find(Boolean);
}

/** A patch promises to leave alone what its sender does not know, and yet it replaces each of its fields whole. */
function notePatchedField(match: Match<StructType>, was: Field, now: Field): void {
  const whole = match.current.partialOf ?? match.old.partialOf;
  const unshared = whole && !match.stored && unsharedField(was.type, now.type, new Map());
  if (!unshared) return;
  const { field, isNew } = unshared;
  const [how, side] = isNew ? ["is new", "older"] : ["was removed", "newer"];
  match.note({
    what: `The field ${field.name} ${how} inside ${now.name}, which a patch replaces whole. The ${side} side's patches would reset it.`,
    at: isNew ? field.at : now.at,
    waysOut: [
      isNew
        ? `Move ${field.name} out of ${now.name}, into ${whole.name} itself.`
        : `Add removed: { ${field.name}: value }, if the older side may be reset to that value.`,
    ],
  });
}

function keptField(match: Match<StructType>, was: Field, now: Field): Bridge {
  notePatchedField(match, was, now);
  if (was.name !== now.name) {
    const what = `The field ${was.name} is now called ${now.name}.`;
    match.note({ what, at: now.at, touchesSource: true, bridge: "It is carried under each side's name." });
  }
  const { read, write } = match.inner(
    was.type,
    now.type,
    inside(match.where, { field: was.name }, { field: now.name }),
    now.at,
  );
  return { read: within("field", now.name, read), write: within("field", now.name, write) };
}

function newField(match: Match, { name, type, at }: Field, removed: Field[]): Partial<Bridge> {
  const value = defaultOf(type);
  const change = { at, touchesSource: type.kind !== "optional" };
  if (value === undefined) {
    const rename = removed.length > 0 ? [`If it was renamed, add .formerly("${removed[0]!.name}") to it.`] : [];
    const waysOut = [...rename, `Give ${name} a .default(value), or make it optional.`];
    match.note({ ...change, what: `The field ${name} is new, and has no default.`, waysOut });
    return {};
  }
  const implied = within("field", name, { kind: "implied", value });
  const dropped = type.ignorable ?? (type.kind === "optional" && type.value.ignorable);
  const reading = `It is read as ${shown(value)}`;
  const outcome =
    dropped || match.stored
      ? { bridge: match.stored ? `${reading}.` : `${reading}, and left out when writing.` }
      : {
          bridge: `${reading}, and only that can be written.`,
          unsendable: `${name} other than ${shown(value)}`,
          waysOut: match.isWrite ? [] : [`Add .ignorable() to ${name}, if the older side can do without it.`],
        };
  match.note({ ...change, what: `The field ${name} is new.`, added: name, ...outcome });
  return dropped ? { read: implied } : { read: implied, write: implied };
}

function removedField(match: Match<StructType>, { name, type }: Field, added: Field[]): Partial<Bridge> {
  const { removed, partialOf } = match.current;
  // What a partial leaves out is absent, whatever its struct writes for the field.
  const declared = partialOf && removedNamesOf(match.current).includes(name) ? null : own(removed, name);
  const read: Shape = { kind: "skip", name, type, shape: shapeOf(type) };
  const change = { what: `The field ${name} was removed.`, touchesSource: true };
  const rename = added.length > 0 ? [`If it was renamed, add .formerly("${name}") to its new type.`] : [];
  if (match.stored) {
    const waysOut = [...rename, `Add removed: { ${name}: value }, to say that what was stored in it may be dropped.`];
    match.note(
      declared === undefined ? { ...change, waysOut } : { ...change, bridge: "What was stored in it is dropped." },
    );
    return { read };
  }
  const value: Json | undefined = declared !== undefined ? declared : defaultOf(type);
  const misfit = value === undefined ? undefined : misfitOf(type, fromJson(type, value), name);
  const mayBeRenamed = declared === undefined && added.length > 0;
  if (value === undefined || misfit || mayBeRenamed) {
    const why = misfit
      ? `Its value under removed does not fit: ${misfit.path}: ${misfit.reason}.`
      : value === undefined
        ? "It had no default."
        : `It may have become ${listed(
            added.map((field) => field.name),
            "or",
          )}.`;
    const waysOut = [...rename, `Add removed: { ${name}: value }, with the value that the older side should get.`];
    match.note({ ...change, what: `${change.what} ${why}`, waysOut });
    return { read };
  }
  match.note({
    ...change,
    bridge: `It is skipped when reading, and written as ${shown(value)}.`,
    written: { field: name, value: describeValue(type, value), isStated: declared !== undefined },
  });
  return { read, write: constantShape(type, fromJson(type, value)) };
}
