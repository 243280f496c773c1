// The JSON form of values, which is also that of C's printers and of the `encode` and `decode` commands.

import { integerIn, isF32, outOfRange, stepsOf, tooLong, utf8Size, WireError, wrongType } from "./codec.ts";

/** What the JSON functions know of a type. */
export type JsonForm =
  | { is: "bool" | "f32" | "f64" }
  | { is: "int"; min: number; max: number }
  | { is: "bigint"; min: string; max: string }
  | { is: "scaled"; min: number; max: number; step: number; offset: number }
  | { is: "enum"; members: readonly string[]; others?: [min: number, max: number] }
  | { is: "text" | "bytes"; max: number; mask?: string }
  | { is: "array" | "list"; of: JsonForm; max: number }
  | { is: "optional"; of: JsonForm }
  | { is: "struct"; fields: JsonField[] }
  | { is: "union"; arms: [name: string, of?: JsonForm][] };

export type JsonField = [name: string, of: JsonForm, byDefault?: unknown];

/** A field called `constructor` must find nothing inherited. A class's getters do count. */
function jsonProperty(object: object, name: string): unknown {
  const isInherited = name in Object.prototype && !Object.keys(object).includes(name);
  return isInherited ? undefined : (object as Record<string, unknown>)[name];
}

/** It takes any value, valid or not, and prints only what the type declares. Undefined stands for an absent one. */
export function jsonOf(form: JsonForm, value: unknown): unknown {
  if (value === undefined || value === null) return undefined;
  if (form.is === "optional") return jsonOf(form.of, value);
  if ("mask" in form) return form.mask;
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object") return typeof value === "bigint" ? String(value) : value;
  switch (form.is) {
    case "bytes":
      return Array.from(value as Uint8Array, Number);
    case "array":
    case "list":
      return Array.from(value as unknown[], (item) => jsonOf(form.of, item));
    case "struct":
      return Object.fromEntries(form.fields.map(([name, of]) => [name, jsonOf(of, jsonProperty(value, name))]));
    case "union": {
      const kind = jsonProperty(value, "kind");
      const of = form.arms.find(([name]) => name === kind)?.[1];
      return { kind: String(kind), value: of && jsonOf(of, jsonProperty(value, "value")) };
    }
    default:
      return null;
  }
}

export function printJson(form: JsonForm, value: unknown): string {
  return JSON.stringify(jsonOf(form, value)) ?? "null";
}

export function parseJson<T>(form: JsonForm, text: string): T {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw wrongType("", "JSON");
  }
  return valueOfJson(form, json, "") as T;
}

function valueOfJson(form: JsonForm, json: unknown, path: string): unknown {
  if ("mask" in form && json === form.mask) throw wrongType(path, "a value, and not its mask");
  const number = (json === "-0" ? 0 : json) as number;
  switch (form.is) {
    case "bool":
      if (typeof json !== "boolean") throw wrongType(path, "a boolean");
      return json;
    case "int":
      return integerIn(number, form.min, form.max, path) + 0;
    case "bigint": {
      const isExact = typeof json === "string" ? /^-?\d{1,30}$/.test(json) : Number.isSafeInteger(json);
      if (!isExact) throw wrongType(path, "an integer's digits in quotes");
      const [value, min, max] = [BigInt(json as string), BigInt(form.min), BigInt(form.max)];
      if (value < min || value > max) throw outOfRange(path, min, max);
      return value;
    }
    case "f32":
    case "f64":
      if (["NaN", "Infinity", "-Infinity", "-0"].includes(json as string)) return Number(json);
      if (typeof json !== "number") throw wrongType(path, "a number");
      if (!Number.isFinite(json) || (form.is === "f32" && !isF32(json))) throw new WireError("OUT_OF_RANGE", path);
      return json;
    case "scaled": {
      const raw = stepsOf(number, form.step, form.offset);
      if (!(raw >= form.min && raw <= form.max)) throw new WireError("OUT_OF_RANGE", path);
      return number;
    }
    case "enum":
      if (form.others && typeof json === "number") return integerIn(json, ...form.others, path);
      if (!form.members.includes(json as string)) throw new WireError("UNKNOWN_MEMBER", path);
      return json;
    case "text":
      if (typeof json !== "string") throw wrongType(path, "a string");
      if (utf8Size(json) < 0) throw new WireError("BAD_TEXT", path);
      if (utf8Size(json) > form.max) throw tooLong(path, form.max);
      return json;
    case "bytes":
      return Uint8Array.from(itemsOfJson(form.max, json, path, (byte, at) => integerIn(byte as number, 0, 255, at)));
    case "array":
    case "list":
      if (form.is === "array" && (json as unknown[] | null)?.length !== form.max)
        throw wrongType(path, `an array of ${form.max} items`);
      return itemsOfJson(form.max, json, path, (item, at) => valueOfJson(form.of, item, at));
    case "optional":
      return json === null || json === undefined ? undefined : valueOfJson(form.of, json, path);
    case "struct":
      return fieldsOfJson(form.fields, json, path);
    case "union": {
      const arm = form.arms.find(([name]) => name === (json as { kind?: unknown } | null)?.kind);
      if (!arm) throw new WireError("UNKNOWN_ARM", path);
      const kind: JsonField = ["kind", { is: "enum", members: [arm[0]] }];
      if (!arm[1]) return fieldsOfJson([kind], json, path);
      return { kind: arm[0], value: undefined, ...fieldsOfJson([kind, ["value", arm[1]]], json, path) };
    }
  }
}

function itemsOfJson<T>(max: number, json: unknown, path: string, read: (item: unknown, path: string) => T): T[] {
  if (!Array.isArray(json)) throw wrongType(path, "an array");
  if (json.length > max) throw tooLong(path, max);
  return json.map((item, index) => read(item, `${path}[${index}]`));
}

function fieldsOfJson(fields: JsonField[], json: unknown, path: string): object {
  if (typeof json !== "object" || json === null || Array.isArray(json)) throw wrongType(path, "an object");
  const pathOf = (name: string): string => (path ? `${path}.${name}` : name);
  const known = new Set(fields.map(([name]) => name));
  const stray = Object.keys(json).find((key) => !known.has(key));
  if (stray !== undefined) throw wrongType(pathOf(stray), "no such field");
  const entries = fields.map(([name, of, byDefault]): [string, unknown] => {
    const given = jsonProperty(json, name);
    return [name, valueOfJson(of, given === undefined ? byDefault : given, pathOf(name))];
  });
  // An absent field called `constructor` is set to undefined, to hide the inherited one.
  return Object.fromEntries(entries.filter(([name, value]) => value !== undefined || name in Object.prototype));
}
