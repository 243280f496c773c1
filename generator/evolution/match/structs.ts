import { shapeOf } from "../../layout/shape-of.ts";
import { within, type Shape } from "../../layout/shape.ts";
import { defaultOf, fromJson, misfitOf, own } from "../../model/values.ts";
import { describeValue, typeDigest } from "../../model/fingerprint.ts";
import type { Field, Json, Modifiers, StructType, Type } from "../../model/types.ts";
import { inside } from "../change.ts";
import { constantShape } from "../values.ts";
import { noteRivals, shown, type Bridge, type Match } from "./matcher.ts";
import { pairByName, type Pairing } from "./names.ts";

/** A modifier of a field may also sit inside its `optional`. */
function modifierOf<K extends "formerly" | "ignorable">(type: Type, key: K): Modifiers[K] {
  return type[key] ?? (type.kind === "optional" ? type.value[key] : undefined);
}

export function pairFields(old: StructType, current: StructType): Pairing<Field, Field> {
  return pairByName(old.fields, current.fields, ({ type }) => modifierOf(type, "formerly") ?? []);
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
    read: { kind: "sequence", parts: parts.flatMap((part) => part.read ?? []) },
    write: { kind: "sequence", parts: parts.flatMap((part) => part.write ?? []) },
  };
}

/** A new field in a struct, or in the structs inside it. A list or a union is a new value as a whole. */
function gainedField(old: Type, current: Type): Field | undefined {
  if (typeDigest(old) === typeDigest(current)) return undefined;
  if (old.kind === "optional" && current.kind === "optional") return gainedField(old.value, current.value);
  if (old.kind === "array" && current.kind === "array") return gainedField(old.item, current.item);
  if (old.kind !== "struct" || current.kind !== "struct") return undefined;
  const { oldOf } = pairFields(old, current);
  const inner = (field: Field): Field | undefined =>
    oldOf.has(field) ? gainedField(oldOf.get(field)!.type, field.type) : field;
  return current.fields.map(inner).find(Boolean);
}

function keptField(match: Match<StructType>, was: Field, now: Field): Bridge {
  const gained = match.current.partialOf && !match.stored && gainedField(was.type, now.type);
  if (gained) {
    match.note({
      what: `The field ${gained.name} is new inside ${now.name}, which a patch replaces whole. The older side's patches would reset it.`,
      at: gained.at,
      waysOut: [`Move ${gained.name} out of ${now.name}, into ${match.current.partialOf!.name} itself.`],
    });
  }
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
  const dropped = modifierOf(type, "ignorable");
  const reading = `It is read as ${shown(value)}`;
  const outcome =
    dropped || match.stored
      ? { bridge: match.stored ? `${reading}.` : `${reading}, and left out when writing.` }
      : {
          bridge: `${reading}, and only that can be written.`,
          unsendable: `${name} other than ${shown(value)}`,
          waysOut: [`Add .ignorable() to ${name}, if the older side can do without it.`],
        };
  match.note({ ...change, what: `The field ${name} is new.`, ...outcome });
  return dropped ? { read: implied } : { read: implied, write: implied };
}

function removedField(match: Match<StructType>, { name, type }: Field, added: Field[]): Partial<Bridge> {
  const { removed, partialOf } = match.current;
  // What a partial leaves out is absent, whatever its struct writes for the field.
  const declared = partialOf && own(partialOf.removed, name) !== undefined ? null : own(removed, name);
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
  if (value === undefined || misfit) {
    const why = misfit
      ? `Its value under removed does not fit: ${misfit.path}: ${misfit.reason}.`
      : "It had no default.";
    const waysOut = [...rename, `Add removed: { ${name}: value }, with the value that the older side should get.`];
    match.note({ ...change, what: `${change.what} ${why}`, waysOut });
    return { read };
  }
  match.note({
    ...change,
    bridge: `It is skipped when reading, and written as ${shown(value)}.`,
    written: { field: name, value: describeValue(type, value) },
    waysOut: rename,
  });
  return { read, write: constantShape(type, fromJson(type, value)) };
}
