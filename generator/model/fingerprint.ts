import { createHash } from "node:crypto";
import type { Envelope, Format } from "./format.ts";
import { bitsOf, rangeOf, toRaw } from "./integers.ts";
import type { Message, StoredRecord, Table } from "./protocol.ts";
import { perType, type Json, type Type } from "./types.ts";
import { fromJson, isObject, own } from "./values.ts";
import type { WireField, WireNumber } from "./wire-forms.ts";

// Devices in the field hold fingerprints, so nothing here may ever change what it gives for a declaration that is
// valid now. docs/reference/formats.md specifies it. A new model property must add nothing while it is at its default.

/** The SHA-256 of a description, in hex. Equal digests mean equal layouts. */
export type Digest = string;

const digest = (description: string): Digest => createHash("sha256").update(description).digest("hex");
const call = (name: string, ...parts: (string | number | bigint)[]): string => `${name}(${parts.join(",")})`;
const sorted = (names: string[]): string[] => names.toSorted();

function doubleBits(value: number): string {
  if (Number.isNaN(value)) return "nan";
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(value);
  return bytes.toString("hex");
}

/** Covers what gives a type's bytes their meaning. A type inside it appears as its own digest. */
export function typeDigest(type: Type): Digest {
  const { byteOrder, bitOrder, placement } = type;
  const ordered =
    byteOrder || bitOrder ? digest(call("order", byteOrder ?? "", bitOrder ?? "", bareDigest(type))) : bareDigest(type);
  return placement ? digest(call("at", placement.bit, placement.order, ordered)) : ordered;
}

const bareDigest: (type: Type) => Digest = perType((type) => digest(describe(type) + statedForm(type)));

/** What an external format states about a type's bytes. It is compared in a diff, and never sent or stored. */
export function statedForm(type: Type): string {
  const number = ({ bits, byteOrder }: WireNumber): string => `${bits}${byteOrder ?? ""}`;
  const wireField = (field: WireField): string =>
    call(
      field.is,
      field.before,
      number(field),
      ...("values" in field ? field.values : "of" in field ? [field.of] : []),
    );
  switch (type.kind) {
    case "struct":
      return (type.wireFields ?? []).map(wireField).join("") + (type.size === undefined ? "" : call("size", type.size));
    case "enum":
      return type.open ? call(type.signed ? "signed" : "open") : "";
    case "list":
    case "bytes":
    case "text":
      return type.length ? call(type.length.by, "bits" in type.length ? number(type.length) : "") : "";
    case "optional":
      if (type.when) return call("when", type.when.field, ...type.when.ranges.flat());
      return type.absent === undefined ? "" : call("absent", type.absent);
    case "union": {
      const tags = type.arms.flatMap(({ tag }) => tag ?? []);
      return type.tag || tags.length > 0 ? call("tag", type.tag ? number(type.tag) : "", ...tags) : "";
    }
    default:
      return "";
  }
}

function describe(type: Type): string {
  switch (type.kind) {
    case "bool":
      return call("bool");
    case "int":
    case "uint":
      return call("int", rangeOf(type).min, rangeOf(type).max);
    case "sint":
      return call("sint", bitsOf(type));
    case "float":
      return call("float", type.bits);
    case "scaled":
      return call("scaled", typeDigest(type.raw), doubleBits(type.step), doubleBits(type.offset + 0));
    case "enum": {
      const members = type.members.toSorted((a, b) => a.value - b.value);
      return call("enum", type.bits, ...members.map(({ name, value }) => `${name}=${value}`));
    }
    case "struct":
      return call("struct", ...type.fields.map((field) => `${field.name}:${typeDigest(field.type)}`));
    case "array":
      return call("array", type.length, typeDigest(type.item));
    case "list":
      return call("list", type.max, typeDigest(type.item));
    case "bytes":
    case "text":
      return call(type.kind, type.max);
    case "optional":
      return call("optional", typeDigest(type.value));
    case "union":
      return call("union", ...type.arms.map((arm) => `${arm.name}:${arm.type ? typeDigest(arm.type) : ""}`));
  }
}

/** A value as text that does not depend on how it was written. */
export function describeValue(type: Type, json: Json | undefined): string {
  return valueText(type, fromJson(type, json));
}

function valueText(type: Type, value: unknown): string {
  const each = (items: string[]): string => `[${items.join(",")}]`;
  const parts = value as Record<string, unknown>;
  switch (type.kind) {
    case "bool":
    case "int":
    case "uint":
    case "sint":
    case "enum":
      return String(value);
    case "float":
      return doubleBits(type.bits === 32 ? Math.fround(value as number) : (value as number));
    case "scaled":
      return String(toRaw(type, value as number));
    case "text":
    case "bytes":
      return `x${Buffer.from(value as string).toString("hex")}`;
    case "array":
    case "list":
      return each((value as unknown[]).map((item) => valueText(type.item, item)));
    case "optional":
      return each(value === undefined ? [] : [valueText(type.value, value)]);
    case "struct":
      return each(type.fields.map((field) => valueText(field.type, own(parts, field.name))));
    case "union": {
      const arm = type.arms.find(({ name }) => name === parts.kind)!;
      return each(arm.type ? [arm.name, valueText(arm.type, parts.value)] : [arm.name]);
    }
  }
}

/** The reply appears by its id, so that renaming or changing it leaves the request's fingerprint alone. */
export function messageDigest(message: Message, replyId: number | undefined): Digest {
  const roles = [call("from", ...sorted(message.from)), call("to", ...sorted(message.to))];
  return digest(
    call(message.kind ?? "message", message.name, message.id, ...roles, replyId ?? "", typeDigest(message.type)),
  );
}

export function recordDigest(record: StoredRecord): Digest {
  return digest(call("record", record.name, typeDigest(record.type)));
}

export function tableDigest(table: Table): Digest {
  const members = sorted(table.key.members.map(({ name }) => name));
  const rows = members.map((name) => `${name}=${describeValue(table.value, own(table.rows, name))}`);
  return digest(call("table", table.name, typeDigest(table.value), ...rows));
}

/** What crosses the wire and is stored: the first four bytes of a digest, as a big-endian number. */
export function fingerprintOf(full: Digest): number {
  return Number.parseInt(full.slice(0, 8), 16);
}

/** For a message of an external format. A parser's `maxSize` is left out, since it changes no frame. */
export function frameDigest(message: Digest, envelope: Envelope, format: Format): Digest {
  const { parts, endsAtSilence, ignoresExtraBytes, stuffing, canIdBits } = envelope;
  const text = (part: object): string =>
    call(
      "",
      ...Object.entries(part)
        .map(([key, value]) => `${key}=${isObject(value) ? text(value) : value}`)
        .sort(),
    );
  const extra = [ignoresExtraBytes && "ignoresExtraBytes", stuffing && text(stuffing), canIdBits].flatMap(
    (each) => each ?? [],
  );
  return digest(call("frame", message, text(format), String(endsAtSilence), ...parts.map(text), ...extra));
}
