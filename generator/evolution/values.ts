import { decode, encode, Refusal } from "../codec/interpreter.ts";
import { floatToBits, integerOf, integerValue, numberValue, rawOf } from "../codec/numbers.ts";
import { isUniform } from "../codec/constants.ts";
import { lowerAlone } from "../codec/lower.ts";
import { integerCodec, shapeOf } from "../codec/shape-of.ts";
import { sequence, type Shape } from "../codec/shape.ts";
import { bitsOf, rangeOf, width } from "../model/integers.ts";
import type { Type } from "../model/types.ts";
import { own } from "../model/values.ts";

// Values here are in the form that generated TypeScript uses.

/** What the older side reads when a bridge writes a value, or undefined if the bridge refuses it. */
export function asOldValue(old: Type, current: Type, write: Shape, value: unknown): { value: unknown } | undefined {
  try {
    const bytes = encode(lowerAlone(current, write, "encode"), value);
    return { value: decode(lowerAlone(old, shapeOf(old), "decode"), bytes) };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Some value of a type: the smallest. */
export function leastValue(type: Type): unknown {
  switch (type.kind) {
    case "bool":
      return false;
    case "int":
    case "uint":
    case "sint":
    case "scaled":
      return numberValue(type, rangeOf(integerOf(type)).min);
    case "float":
      return 0;
    case "enum":
      return type.members[0]!.name;
    case "text":
    case "bytes":
    case "list":
      return valueOfLength(type, 0);
    case "array":
      return new Array<unknown>(type.length).fill(leastValue(type.item));
    case "optional":
      return undefined;
    case "struct": {
      const required = type.fields.filter((field) => field.type.kind !== "optional");
      return Object.fromEntries(required.map((field) => [field.name, leastValue(field.type)]));
    }
    case "union":
      return armValue(type.arms[0]!);
  }
}

export function armValue({ name, type }: { name: string; type: Type | null }): unknown {
  return type ? { kind: name, value: leastValue(type) } : { kind: name };
}

export function valueOfLength(type: Type & { kind: "text" | "bytes" | "list" }, length: number): unknown {
  if (type.kind === "list") return length === 0 ? [] : new Array<unknown>(length).fill(leastValue(type.item));
  return type.kind === "text" ? "a".repeat(length) : new Uint8Array(length);
}

const PAD: Shape = { kind: "pad" };
const constant = (bits: number, raw: number | bigint): Shape => ({ kind: "constant", bits, raw: BigInt(raw) });

/** The wire of one value. */
export function constantShape(type: Type, value: unknown): Shape {
  const parts = value as Record<string, unknown>;
  switch (type.kind) {
    case "bool":
      return constant(1, value ? 1 : 0);
    case "int":
    case "uint":
    case "sint":
    case "scaled": {
      const bits = bitsOf(integerOf(type));
      return constant(bits, rawOf(integerCodec(integerOf(type)), bits, integerValue(type, value)));
    }
    case "float":
      return constant(type.bits, floatToBits(value as number, type.bits));
    case "enum":
      return constant(type.bits, type.members.find(({ name }) => name === value)!.value);
    case "text":
    case "bytes":
    case "list": {
      const { count, items } = constantItems(type, value);
      return sequence([constant(width(type.max), count), PAD, items]);
    }
    case "array":
      return repeated(type.item, value as unknown[]);
    case "optional":
      return value === undefined ? constant(1, 0) : sequence([constant(1, 1), constantShape(type.value, value)]);
    case "struct":
      return sequence(type.fields.map((field) => constantShape(field.type, own(parts, field.name))));
    case "union": {
      const tag = type.arms.findIndex(({ name }) => name === parts.kind);
      const arm = type.arms[tag]!.type;
      return sequence([constant(width(type.arms.length - 1), tag), ...(arm ? [constantShape(arm, parts.value)] : [])]);
    }
  }
}

/** The items of one list, `bytes` or `text`, with the padding after them. */
export function constantItems(
  type: Type & { kind: "text" | "bytes" | "list" },
  value: unknown,
): { count: number; items: Shape } {
  const items = type.kind === "list" ? (value as unknown[]) : [...Buffer.from(value as string)];
  const item: Type = type.kind === "list" ? type.item : { kind: "uint", bits: 8 };
  return { count: items.length, items: sequence([repeated(item, items), PAD]) };
}

/** Many equal items make a loop, so that their number does not grow the code. */
function repeated(item: Type, items: unknown[]): Shape {
  if (items.length <= 8 || !isUniform(items)) return sequence(items.map((each) => constantShape(item, each)));
  const type: Type = { kind: "array", item, length: items.length };
  return { kind: "skip", type, shape: { kind: "array", length: items.length, item: constantShape(item, items[0]) } };
}
