import { fromRaw, isBigint, rangeOf, toRaw } from "./integers.ts";
import {
  boundsOf,
  childrenOf,
  type IntegerType,
  type Json,
  memberNumber,
  perType,
  type StructType,
  type Type,
} from "./types.ts";
import type { Protocol } from "./protocol.ts";

/** Why a value does not belong to a type. */
export interface Misfit {
  /** Such as "cells[3].state". Empty for the value itself. */
  path: string;
  reason: string;
}

export function joinPath(path: string, name: string): string {
  return path === "" ? name : `${path}.${name}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Uint8Array);
}

/** A property that the object has itself, so that a field called `constructor` finds nothing inherited. */
export function own<T>(object: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return object && Object.hasOwn(object, key) ? object[key] : undefined;
}

/**
 * Any value as JSON: a bigint as decimal text, bytes as an array, and NaN, the infinities and -0 by their names.
 * An absent optional is left out of an object, and is null elsewhere.
 */
export function toJson(value: unknown): Json {
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
  if (Array.isArray(value) || value instanceof Uint8Array) return Array.from(value as unknown[], toJson);
  if (!isObject(value)) return String(value);
  const present = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(present.map(([key, item]) => [key, toJson(item)]));
}

/** What generated code prints in place of a `writeOnly` value. */
export const MASK = "***";

const FLOAT_NAMES = ["NaN", "Infinity", "-Infinity", "-0"];

/** The inverse of `toJson`. What does not fit the type passes through, for `misfitOf` to name. */
export function fromJson(type: Type, json: unknown): unknown {
  switch (type.kind) {
    case "bool":
    case "enum":
    case "text":
      return json;
    case "int":
    case "uint":
    case "sint":
    case "scaled":
      if (json === "-0") return fromJson(type, 0);
      if (type.kind === "scaled" || !isBigint(type)) return json;
      return (typeof json === "string" && /^-?\d+$/.test(json)) || Number.isSafeInteger(json)
        ? BigInt(json as string | number)
        : json;
    case "float":
      return FLOAT_NAMES.includes(json as string) ? Number(json) : json;
    case "bytes":
      return Array.isArray(json) && json.every((byte) => typeof byte === "number" && byte === (byte & 255))
        ? Uint8Array.from(json)
        : json;
    case "array":
    case "list":
      return Array.isArray(json) ? json.map((item) => fromJson(type.item, item)) : json;
    case "optional":
      return json === null || json === undefined ? undefined : fromJson(type.value, json);
    case "struct": {
      if (!isObject(json)) return json;
      const types = new Map(type.fields.map((field) => [field.name, field.type]));
      const entries = Object.entries(json).map(([name, item]) => {
        const field = types.get(name);
        return [name, field ? fromJson(field, item) : item] as const;
      });
      return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
    }
    case "union": {
      const arm = isObject(json) && type.arms.find(({ name }) => name === json.kind)?.type;
      return arm ? { ...json, value: fromJson(arm, json.value) } : json;
    }
  }
}

/** The first place where a value, in the form that generated TypeScript uses, does not belong to a type. */
export function misfitOf(type: Type, value: unknown, path = ""): Misfit | undefined {
  const expect = (fits: boolean, wanted: string): Misfit | undefined =>
    fits ? undefined : { path, reason: `expected ${wanted}, but got ${show(value)}` };
  switch (type.kind) {
    case "bool":
      return expect(typeof value === "boolean", "true or false");
    case "int":
    case "uint":
    case "sint": {
      const { min, max } = rangeOf(type);
      const whole = isBigint(type) ? typeof value === "bigint" : Number.isInteger(value);
      const fits = whole && (value as bigint) >= min && (value as bigint) <= max;
      return expect(fits, `an integer from ${min} to ${max}`);
    }
    case "float": {
      if (typeof value !== "number") return expect(false, "a number");
      return expect(type.bits === 64 || !overflowsF32(value), "a number that fits in 32 bits");
    }
    case "scaled": {
      const { min, max } = rangeOf(type.raw);
      const raw = typeof value === "number" ? toRaw(type, value) : NaN;
      const ends = [fromRaw(type, Number(min)), fromRaw(type, Number(max))].sort((a, b) => a - b);
      return expect(raw >= min && raw <= max, `a number from ${ends.join(" to ")}`);
    }
    case "enum": {
      const names = type.members.map(({ name }) => name);
      const others = type.open ? `, or a number from ${boundsOf(type).min} to ${boundsOf(type).max}` : "";
      return memberNumber(type, value) === undefined ? expect(false, `one of ${names.join(", ")}${others}`) : undefined;
    }
    case "text": {
      if (typeof value !== "string") return expect(false, "text");
      if (!isWireText(value)) return expect(false, "text with no U+0000 and no lone surrogate");
      const size = Buffer.byteLength(value);
      return size > type.max ? { path, reason: `${size} bytes of text, but the limit is ${type.max}` } : undefined;
    }
    case "bytes":
      return expect(value instanceof Uint8Array && value.length <= type.max, `at most ${type.max} bytes`);
    case "array":
    case "list": {
      const [least, most] = type.kind === "array" ? [type.length, type.length] : [0, type.max];
      if (!Array.isArray(value) || value.length < least || value.length > most) {
        return expect(false, `an array of ${type.kind === "array" ? "exactly" : "at most"} ${most} items`);
      }
      return first(value, (item, index) => misfitOf(type.item, item, `${path}[${index}]`));
    }
    case "optional":
      return value === undefined ? undefined : misfitOf(type.value, value, path);
    case "struct": {
      if (!isObject(value)) return expect(false, "an object");
      const names = type.fields.map(({ name }) => name);
      const known = new Set(names);
      const stray = Object.keys(value).find((key) => !known.has(key));
      if (stray !== undefined) {
        return { path: joinPath(path, stray), reason: `no such field; ${type.name} has ${names.join(", ") || "none"}` };
      }
      return first(type.fields, (field) => misfitOf(field.type, own(value, field.name), joinPath(path, field.name)));
    }
    case "union": {
      const arm = isObject(value) && type.arms.find(({ name }) => name === value.kind);
      if (!arm) return expect(false, `an object whose kind is one of ${type.arms.map(({ name }) => name).join(", ")}`);
      if (arm.type) return misfitOf(arm.type, value.value, joinPath(path, "value"));
      return expect(value.value === undefined, `${arm.name} without a value`);
    }
  }
}

/** Whether text can cross the wire: C strings cannot hold U+0000, and UTF-8 cannot hold a lone surrogate. */
export function isWireText(text: string): boolean {
  return text.isWellFormed() && !text.includes("\0");
}

export function overflowsF32(value: number): boolean {
  return Number.isFinite(value) && !Number.isFinite(Math.fround(value));
}

function first<T>(items: T[], check: (item: T, index: number) => Misfit | undefined): Misfit | undefined {
  for (const [index, item] of items.entries()) {
    const misfit = check(item, index);
    if (misfit) return misfit;
  }
  return undefined;
}

function show(value: unknown): string {
  if (value === undefined) return "nothing";
  if (Array.isArray(value) || value instanceof Uint8Array) return `${value.length} items`;
  const text = typeof value === "string" || isObject(value) ? JSON.stringify(toJson(value)) : String(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/**
 * The value that a type has when nothing gives it one: its declared default, else absent for an optional, else the
 * defaults of all its fields or items. Undefined if it has none.
 */
export function defaultOf(type: Type): Json | undefined {
  return type.default !== undefined ? type.default : derivedDefault(type);
}

const derivedDefault: (type: Type) => Json | undefined = perType((type) => {
  if (type.kind === "optional") return null;
  if (type.kind !== "struct" && type.kind !== "array") return undefined;
  const inner = childrenOf(type).map(defaultOf);
  if (inner.includes(undefined)) return undefined;
  if (type.kind === "array") return new Array<Json>(type.length).fill(inner[0]!);
  return Object.fromEntries(type.fields.map(({ name }, i) => [name, inner[i]!]).filter(([, value]) => value !== null));
});

/** A valid value of any type: its default, or else the emptiest, with numbers as near to zero as they can be. */
export function plainValueOf(type: Type): Json {
  if (type.default !== undefined) return type.default;
  switch (type.kind) {
    case "bool":
      return false;
    case "int":
    case "uint":
    case "sint":
      return isBigint(type) ? "0" : nearestIn(type, 0);
    case "scaled":
      return fromRaw(type, nearestIn(type.raw, toRaw(type, 0)));
    case "float":
      return 0;
    case "enum":
      return type.members[0]!.name;
    case "text":
      return "";
    case "bytes":
    case "list":
      return [];
    case "array":
      return new Array<Json>(type.length).fill(plainValueOf(type.item));
    case "optional":
      return null;
    case "struct":
      return Object.fromEntries(type.fields.map((field) => [field.name, plainValueOf(field.type)]));
    case "union": {
      const { name, type: inner } = type.arms[0]!;
      return { kind: name, ...(inner && { value: plainValueOf(inner) }) };
    }
  }
}

function nearestIn(type: IntegerType, wanted: number): number {
  const { min, max } = rangeOf(type);
  return Math.min(Number(max), Math.max(Number(min), wanted));
}

/** The structs that have a whole default value. One that would merely be empty, such as a partial, has none. */
export function structsWithDefaults({ types }: Protocol): { type: StructType; value: Json }[] {
  return types.flatMap((type) => {
    if (type.kind !== "struct" || !declaresDefault(type)) return [];
    const value = defaultOf(type);
    return value === undefined ? [] : { type, value };
  });
}

function declaresDefault(type: Type): boolean {
  return type.default !== undefined || containsDefault(type);
}

const containsDefault: (type: Type) => boolean = perType(
  (type) => (type.kind === "struct" || type.kind === "array") && childrenOf(type).some(declaresDefault),
);

export function partials({ types }: Protocol): { patch: StructType; whole: StructType }[] {
  return types.flatMap((type) =>
    type.kind === "struct" && type.partialOf ? { patch: type, whole: type.partialOf } : [],
  );
}
