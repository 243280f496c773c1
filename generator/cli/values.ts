import { text } from "node:stream/consumers";
import { findNodeAtLocation, type Node } from "jsonc-parser";
import { isBigint } from "../model/integers.ts";
import { parseJson } from "../model/json.ts";
import { membersOf } from "../model/members.ts";
import type { Type } from "../model/types.ts";
import { fromJson, isObject, joinPath, misfitOf, own } from "../model/values.ts";
import { Refused, WrongUse } from "./report.ts";

/** JSON as a person types it, as a value of a type. What does not fit passes through, for `misfitOf` to name. */
export function readValue(type: Type, text: string): unknown {
  const json = typedJson(text);
  return fromJson(type, complete(type, json.value, json.tree(), json.text));
}

/**
 * JSON as a change to a state. An object changes the fields that it names or, in a list, the items at its keys.
 * All else replaces what is there.
 */
export function readEdit(name: string, state: Type, text: string): (draft: unknown) => void {
  const { value, tree, text: source } = typedJson(text);
  const refuse = (path: string, reason: string): Refused => new Refused(name, { code: "WRONG_TYPE", path }, reason);
  const edited = (type: Type, json: unknown, node: Node, path: string, before: unknown): unknown => {
    const inner = type.kind === "optional" ? type.value : type;
    if (!isObject(json) || before === undefined || !(inner.kind === "struct" || "item" in inner)) {
      const whole = fromJson(type, complete(type, json, node, source));
      const misfit = misfitOf(type, whole, path);
      if (misfit) throw refuse(misfit.path, misfit.reason);
      return whole;
    }
    const parts = before as Record<string, unknown>;
    for (const [key, part] of Object.entries(json)) {
      const at = inner.kind === "struct" ? joinPath(path, key) : `${path}[${key}]`;
      const slot = inner.kind === "struct" ? inner.fields.find((field) => field.name === key)?.type : inner.item;
      if (!slot)
        throw refuse(
          at,
          `no such field; ${inner.name} has ${membersOf(inner)
            .map((each) => each.name)
            .join(", ")}`,
        );
      if (Array.isArray(before) && !(/^\d+$/.test(key) && key in before))
        throw refuse(at, `no such item; there are ${before.length}`);
      parts[key] = edited(slot, part, findNodeAtLocation(node, [key])!, at, own(parts, key));
    }
    return before;
  };
  if (!isObject(value)) throw refuse("", "expected an object with the fields to change");
  return (draft) => void edited(state, value, tree(), "", draft);
}

function typedJson(text: string): Exclude<ReturnType<typeof parseJson>, { problem: string }> {
  const json = parseJson(text);
  if ("problem" in json) {
    const hint = `Quote it as one argument, like '{"cell": 5}', or give - and send it on standard input.`;
    throw new WrongUse(`the value is not JSON, at ${json.at.line}:${json.at.column}: ${json.problem}. ${hint}`);
  }
  return json;
}

/** Fills in declared defaults, and takes each integer from its digits. */
function complete(type: Type, json: unknown, node: Node, source: string): unknown {
  const digits = (): string => source.slice(node.offset, node.offset + node.length);
  const inner = (innerType: Type, step: string | number): unknown =>
    complete(innerType, (json as Record<string, unknown>)[step], findNodeAtLocation(node, [step])!, source);
  switch (type.kind) {
    case "int":
    case "uint":
    case "sint": {
      if (typeof json !== "number") return json;
      const exact = exactInteger(digits());
      if (exact !== undefined) return isBigint(type) || !Number.isSafeInteger(json) ? exact : Number(exact);
      // A fraction too fine for a double would pass for an integer.
      return Number.isInteger(json) ? digits() : json;
    }
    case "float":
    case "scaled":
      // A finite number too large for a double must not pass for Infinity.
      return typeof json === "number" && !Number.isFinite(json) ? digits() : json;
    case "array":
    case "list":
      return Array.isArray(json) ? json.map((_, index) => inner(type.item, index)) : json;
    case "optional":
      return json === null ? null : complete(type.value, json, node, source);
    case "struct": {
      if (!isObject(json)) return json;
      const fields = type.fields.flatMap(({ name, type: field }) => {
        if (own(json, name) !== undefined) return [[name, inner(field, name)]];
        // An optional that is left out is absent, as `decode` prints it.
        return field.kind === "optional" || field.default === undefined ? [] : [[name, field.default]];
      });
      return { ...json, ...Object.fromEntries(fields) };
    }
    case "union": {
      const arm = isObject(json) && "value" in json && type.arms.find(({ name }) => name === json.kind)?.type;
      return arm ? { ...json, value: inner(arm, "value") } : json;
    }
    case "bool":
    case "enum":
    case "bytes":
    case "text":
      return json;
  }
}

/** Past this many digits a number fits no integer type. */
const MAX_DIGITS = 30;

/** The integer that a JSON number stands for, such as 1e3 or 5.0, if it stands for one. */
function exactInteger(token: string): bigint | undefined {
  const [, sign, whole, fraction = "", exponent = "0"] = /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(token)!;
  const digits = whole + fraction;
  const last = [...digits].findLastIndex((digit) => digit !== "0");
  if (last < 0) return 0n;
  const zeros = whole!.length + Number(exponent) - (last + 1);
  return zeros < 0 || zeros > MAX_DIGITS ? undefined : BigInt(sign + digits.slice(0, last + 1) + "0".repeat(zeros));
}

/** An argument's text, or all of standard input if it is `-`. */
export async function textOf(argument: string): Promise<string> {
  return argument === "-" ? text(process.stdin) : argument;
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, "0")).join(" ");
}

/** Bytes as people paste them: "0205F2", "02 05 f2", "02:05:F2" or "0x2, 0x05, 0xF2". */
export function fromHex(text: string): Uint8Array {
  const groups = text.split(/[\s,:]+|(?=0x)/i).filter((group) => group !== "");
  if (groups.length === 0) throw new WrongUse("there are no bytes to decode.");
  const digits = groups.map((group) => {
    if (/^0x[\da-f]$/i.test(group)) return `0${group[2]}`;
    const bare = group.replace(/^0x/i, "");
    const shown = group.length > 24 ? `${group.slice(0, 21)}...` : group;
    if (!/^[\da-f]+$/i.test(bare)) throw new WrongUse(`"${shown}" is not hex. Write bytes like 02 05 F2.`);
    if (bare.length % 2) throw new WrongUse(`"${shown}" has an odd number of digits. Write two for each byte.`);
    return bare;
  });
  return Uint8Array.from(Buffer.from(digits.join(""), "hex"));
}
