import { recipeOf } from "../../../dsl/language/declared.ts";
import { clearingName, type Field, type Json, type StructType, type Type } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import type { WireField } from "../../model/wire-forms.ts";
import type { Reading, Subject, TypeReader } from "../reading.ts";
import { isWireField, readInteger, readLength, readWireField, readWireNumber } from "./forms.ts";

/** The struct of some fields, for `struct()` itself and for whatever else has fields. */
export function readFields({ core, call }: Subject, reading: Reading, given: unknown, removed?: unknown): StructType {
  const fields: Field[] = [];
  const wireFields: WireField[] = [];
  for (const entry of call.entries(given, "The fields")) {
    const { value, ...field } = entry;
    const site = { owner: core, label: field.name, kind: "field" } as const;
    if (isWireField(entry)) wireFields.push(...[readWireField(entry, fields.length, reading) ?? []].flat());
    else fields.push({ ...field, type: reading.type(value, call, `The field ${field.name}`, site, field.at) });
  }
  const values = removed !== undefined && call.object(removed, "removed") && call.entries(removed, "removed");
  const pairs = (values || []).map(({ name, value }): [string, Json] => [
    name,
    call.json(value, `The removed ${name}`) ?? null,
  ]);
  const stated = {
    ...(pairs.length > 0 && { removed: Object.fromEntries(pairs) }),
    ...(wireFields.length > 0 && { wireFields }),
  };
  return { kind: "struct", name: "", fields, ...stated };
}

/** For the arguments `(fields, { removed })`. */
export function readStruct(subject: Subject, reading: Reading): StructType {
  const [fields, options] = subject.call.args;
  return readFields(subject, reading, fields, subject.call.options(options, "The options", ["removed"]).removed);
}

export const readPartial: TypeReader = ({ core, call }, reading) => {
  const [given] = call.args;
  const kind = recipeOf(given)?.kind;
  if (kind !== "struct" && kind !== "record") return call.refuse(given, "What is made partial", "a struct or record");
  const whole = reading.type(given, call, "What is made partial", { owner: core, label: "Whole", kind: "owned" });
  if (whole.kind !== "struct") return undefined;

  const declared = (given as { fields: Record<string, unknown> }).fields;
  const fields = whole.fields.flatMap((field): Field[] => {
    const { default: _, formerly, ignorable, ...rest } = field.type;
    const modifiers = { ...(formerly && { formerly }), ...(ignorable && { ignorable }) };
    if (rest.kind !== "optional") {
      const value: Type = rest;
      const inner = recipeOf(declared[field.name]);
      if (inner) reading.whenNamed(inner.core, (name) => (value.name = name));
      return [{ ...field, type: { kind: "optional", value, ...modifiers } }];
    }
    const former = [...(formerly ?? []), ...(rest.value.formerly ?? [])].map(clearingName);
    const clearing: Type = { kind: "optional", value: { kind: "bool" } };
    if (former.length > 0) clearing.formerly = former;
    if (ignorable ?? rest.value.ignorable) clearing.ignorable = true;
    return [
      { ...field, type: { kind: "optional", value: rest.value, ...modifiers } },
      { ...field, name: clearingName(field.name), doc: `True makes ${field.name} absent.`, type: clearing },
    ];
  });
  return { kind: "struct", name: "", fields, partialOf: whole };
};

export const readUnion: TypeReader = ({ core, call }, reading) => {
  const options = call.options(call.args[1], "The options", ["tag", "tags"]);
  const tag = options.tag !== undefined && readWireNumber(call, options.tag, "The tag");
  const entries = call.entries(call.args[0], "The arms");
  const tags = call.options(
    options.tags,
    "The tags",
    entries.map(({ name }) => name),
  );
  const arms = entries.map(({ value, ...arm }) => {
    const site = { owner: core, label: arm.name, kind: "field" } as const;
    const type = value === null ? null : reading.type(value, call, `The arm ${arm.name}`, site, arm.at);
    const stated =
      own(tags, arm.name) === undefined ? undefined : call.number(tags[arm.name], `The tag of ${arm.name}`);
    return { ...arm, type, ...(stated !== undefined && { tag: stated }) };
  });
  return arms.length === 0 && call.faulty ? undefined : { kind: "union", name: "", arms, ...(tag && { tag }) };
};

function readWrapped({ core, call }: Subject, reading: Reading, label: "Item" | "Value"): Type {
  return reading.type(call.args[0], call, `The ${label.toLowerCase()}`, { owner: core, label, kind: "wrapped" });
}

export const readArray: TypeReader = (subject, reading) => ({
  kind: "array",
  item: readWrapped(subject, reading, "Item"),
  length: subject.call.number(subject.call.args[1], "The length") ?? 1,
});

export const readList: TypeReader = (subject, reading) => ({
  kind: "list",
  item: readWrapped(subject, reading, "Item"),
  max: subject.call.number(subject.call.args[1], "The most items") ?? 1,
  ...readLength(subject.call, subject.call.args[2], false),
});

export function readBuffer(kind: "bytes" | "text"): TypeReader {
  return ({ call }) => ({
    kind,
    max: call.number(call.args[0], "The most bytes") ?? 1,
    ...readLength(call, call.args[1], kind === "text"),
  });
}

export const readOptional: TypeReader = (subject, reading) => {
  const { call } = subject;
  const given = call.options(call.args[1], "The options", ["absent"]).absent;
  const absent = given === undefined ? undefined : readInteger(call, given, "absent");
  return { kind: "optional", value: readWrapped(subject, reading, "Value"), ...(absent && { absent }) };
};
