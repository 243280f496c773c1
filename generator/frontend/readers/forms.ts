import { recipeOf } from "../../../dsl/language/declared.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import type { ByteOrder, Length, WireField, WireNumber } from "../../model/wire-forms.ts";
import { Call, type Entry } from "../call.ts";
import type { Reading } from "../reading.ts";

// What a type says about its bytes in an external format. Whether it makes sense is for the checks to say.

export function readChoice<T extends string>(
  call: Call,
  value: unknown,
  what: string,
  choices: readonly T[],
): T | undefined {
  const wanted = `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`;
  return choices.includes(value as T) ? (value as T) : call.refuse(value, what, wanted);
}

export function readByteOrder(call: Call, value: unknown): ByteOrder | undefined {
  return readChoice(call, value, "The byte order", ["little", "big"]);
}

/** A `uint` that holds a count, a tag or a constant. Only its width and its byte order matter. */
export function readWireNumber(call: Call, value: unknown, what: string): WireNumber | undefined {
  const recipe = recipeOf(value);
  if (recipe?.kind !== "uint") return call.refuse(value, what, "an unsigned type such as u8");
  const bits = call.number(recipe.args[0], what);
  const stated = recipe.modifiers.find(({ name }) => name === "byteOrder");
  const byteOrder = stated && readByteOrder(call, stated.args[0]);
  return bits === undefined ? undefined : { bits, ...(byteOrder && { byteOrder }) };
}

/** A whole number, in decimal. */
export function readInteger(call: Call, value: unknown, what: string): string | undefined {
  return typeof value === "bigint" || Number.isSafeInteger(value)
    ? String(value)
    : call.refuse(value, what, "a whole number");
}

export function readLength(call: Call, given: unknown, isText: boolean): { length?: Length } {
  const options = call.options(given, "The options", ["count", "byteLength", "toEnd", ...(isText ? ["fixed"] : [])]);
  const stated = Object.keys(options).filter((key) => options[key] !== undefined && options[key] !== false);
  if (stated.length > 1)
    call.report(diagnostic("bad-form", call.at, { cause: `It has both ${stated.join(" and ")}.`, fix: "Keep one." }));
  const [key] = stated;
  if (key === "toEnd" || key === "fixed") return { length: { by: key === "toEnd" ? "end" : "fixed" } };
  const number = (key === "count" || key === "byteLength") && readWireNumber(call, options[key], `The ${key}`);
  return number ? { length: { by: key === "count" ? "count" : "bytes", ...number } } : {};
}

export function isWireField({ value }: Entry): boolean {
  return recipeOf(value)?.kind === "wire";
}

export function readWireField({ value, ...entry }: Entry, before: number, reading: Reading): WireField | undefined {
  const { args } = recipeOf(value)!;
  const call = new Call(reading.source, value as object, args, entry.at);
  const [is, first, second] = args as [WireField["is"], unknown, unknown];
  const base = { ...entry, before };
  if (is === "reserved") {
    const bits = call.number(first, "The number of bits");
    return bits === undefined ? undefined : { ...base, is, bits };
  }
  const number = readWireNumber(call, first, "The type");
  if (is === "constant") {
    const values = [second].flat().flatMap((each) => readInteger(call, each, "A constant") ?? []);
    return number && !call.faulty ? { ...base, is, values, ...number } : undefined;
  }
  const of = call.string(second, "The field's name");
  return number && of !== undefined ? { ...base, is, of, ...number } : undefined;
}
