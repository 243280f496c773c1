import { isPlaced, offsetOf, placementOf, selectionsOf } from "../model/can.ts";
import type { ErrorCode } from "../model/errors.ts";
import { bitsOf, rangeOf, tagBits } from "../model/integers.ts";
import { placedBits, statedSize } from "../model/sizes.ts";
import {
  memberValue,
  perType,
  type IntegerType,
  type Json,
  type OptionalType,
  type StructType,
  type Type,
  type UnionType,
} from "../model/types.ts";
import { toJson } from "../model/values.ts";
import type { WireField } from "../model/wire-forms.ts";
import { fixedBits } from "./measure.ts";
import { integerOf, numberValue } from "./numbers.ts";
import type { Place } from "./place.ts";
import {
  NATIVE,
  ordered,
  sequence,
  tagShape,
  within,
  type Case,
  type IntegerCodec,
  type Items,
  type ListShape,
  type Order,
  type Shape,
  type UnionShape,
} from "./shape.ts";

type Sized = Type & { kind: "list" | "bytes" | "text" };

export function integerCodec(type: IntegerType): IntegerCodec {
  const range = rangeOf(type);
  return { kind: "integer", range, bias: type.kind === "int" ? range.min : 0n, twos: type.kind === "sint" };
}

export function itemsOf(type: Sized): Items {
  return type.kind === "list" ? shapeOf(type.item) : type.kind;
}

/** A type's own wire. */
export function shapeOf(type: Type): Shape {
  return ordered(type, bareShape(type));
}

const bareShape: (type: Type) => Shape = perType((type): Shape => {
  switch (type.kind) {
    case "bool":
      return { kind: "scalar", bits: 1, codec: { kind: "bool" } };
    case "int":
    case "uint":
    case "sint":
      return { kind: "scalar", bits: bitsOf(type), codec: integerCodec(type) };
    case "float":
      return { kind: "scalar", bits: type.bits, codec: { kind: "float" } };
    case "scaled":
      return shapeOf(type.raw);
    case "enum": {
      const cases = type.members.map(({ name, value }) => ({ name, raw: value }));
      return { kind: "scalar", bits: type.bits, codec: { kind: "enum", cases } };
    }
    case "struct":
      return { kind: "struct", parts: fieldShapes(type) };
    case "array":
      return { kind: "array", length: type.length, item: shapeOf(type.item) };
    case "list":
    case "bytes":
    case "text":
      return listShape(type, false);
    case "optional":
      return type.absent === undefined
        ? { kind: "optional", value: shapeOf(type.value) }
        : sentinelShape(type, BigInt(type.absent));
    case "union":
      return { ...unionShape(type), tag: ordered(type.tag ?? {}, tagShape(tagBits(type), casesOf(type))) };
  }
});

/** `measured` says that a field in front of it gives its length. */
function listShape(type: Sized, measured: boolean): Shape {
  const list: ListShape = { kind: "list", max: type.max, items: itemsOf(type) };
  const { length } = type;
  if (length && "bits" in length) {
    const own = ordered(length, { kind: "length", bits: length.bits, unit: length.by, list });
    return sequence([own, { ...list, until: "length" }]);
  }
  return length || measured ? { ...list, until: length?.by ?? "length" } : list;
}

function unionShape({ arms }: UnionType): UnionShape {
  const shapes = arms.map(({ name, type }) => ({ name, shape: type && within("arm", name, shapeOf(type)) }));
  return { kind: "union", arms: shapes };
}

/** The numbers on the wire of an enum's members, or of a union's arms. */
export function casesAt({ type, route, parent }: Place): Case[] | undefined {
  if (route.to === "kind") return casesOf(parent!.type as UnionType);
  return type.kind === "enum" ? type.members.map(({ name, value }) => ({ name, raw: value })) : undefined;
}

function casesOf({ arms }: UnionType): Case[] {
  return arms.map(({ name, tag }, position) => ({ name, raw: tag ?? position }));
}

/** A struct's fields, with those that are only on the wire among them. */
export function fieldShapes(struct: StructType): Shape[] {
  if (isPlaced(struct)) return [placedShape(struct)];
  const { fields, wireFields = [], size = 0 } = struct;
  const types = new Map(fields.map(({ name, type }) => [name, type]));
  const derived = new Set<string>();
  const extras = (index: number): Shape[] =>
    wireFields
      .filter(({ before }) => before === index)
      .map((field) => {
        if ("of" in field) derived.add(field.of);
        return wireFieldShape(field, types);
      });
  const shapes = fields.flatMap(({ name, type }, index) => {
    const leading = extras(index);
    if (!derived.has(name)) return [...leading, within("field", name, shapeOf(type))];
    const shape = type.kind === "union" ? unionShape(type) : listShape(type as Sized, true);
    return [...leading, within("field", name, ordered(type, shape))];
  });
  shapes.push(...extras(fields.length));
  const unused = size && size * 8 - fixedBits(sequence(shapes))!;
  return unused > 0 ? [...shapes, reservedShape("unused", unused)] : shapes;
}

const MOTOROLA: Order = { byteOrder: "big", bitOrder: "msb" };

function placedShape(struct: StructType): Shape {
  const types = new Map(struct.fields.map(({ name, type }) => [name, type]));
  const placed = (name: string): { name: string; offset: number; order: Order } => {
    const placement = placementOf(types.get(name)!)!;
    return { name, offset: offsetOf(placement), order: placement.order === "intel" ? NATIVE : MOTOROLA };
  };
  const fields = struct.fields.map(({ name, type }) => ({
    ...placed(name),
    shape: shapeOf(type.kind === "optional" && type.when ? type.value : type),
    when: selectionsOf({ type }, types)
      .reverse()
      .map(({ field, ranges }) => ({ ...placed(field), bits: placedBits(types.get(field)!), ranges })),
  }));
  return { kind: "placed", bits: statedSize(struct) * 8, fields };
}

function wireFieldShape(field: WireField, types: Map<string, Type>): Shape {
  const { name, bits } = field;
  if (field.is === "reserved") return reservedShape(name, bits);
  if (field.is === "constant")
    return ordered(field, constantsShape(name, bits, field.values.map(BigInt), "WRONG_CONSTANT"));
  const type = types.get(field.of)!;
  const shape: Shape =
    field.is === "tag"
      ? tagShape(bits, casesOf(type as UnionType))
      : {
          kind: "length",
          bits,
          unit: field.is,
          list: { kind: "list", max: (type as Sized).max, items: itemsOf(type as Sized) },
        };
  return within("field", field.of, ordered(field, shape));
}

/** Numbers that a decoder insists on. `name` is the path in its error. */
export function constantsShape(name: string, bits: number, values: bigint[], error: ErrorCode): Shape {
  const shape = sequence(values.map((raw) => ({ kind: "constant", bits, raw, error })));
  return { kind: "skip", name, type: { kind: "uint", bits }, shape };
}

/** Zeros from an encoder, which a decoder ignores. */
export function reservedShape(name: string, bits: number): Shape {
  const zeros = (count: number): Shape => ({ kind: "constant", bits: count, raw: 0n });
  if (bits <= 64) return { kind: "skip", name, type: { kind: "uint", bits }, shape: zeros(bits) };
  const type: Type = { kind: "array", item: { kind: "uint", bits: 8 }, length: bits >> 3 };
  return {
    kind: "skip",
    name,
    type,
    shape: sequence([{ kind: "array", length: type.length, item: zeros(8) }, zeros(bits % 8)]),
  };
}

/** An array is absent when each of its bytes is the raw value. */
function sentinelShape({ value }: OptionalType, raw: bigint): Shape {
  const item = value.kind === "array" ? value.item : value;
  const count = value.kind === "array" ? value.length : 1;
  const each = valueWithBits(item, raw);
  const absent = Array.from({ length: count }).reduce<bigint>((bits) => (bits << 8n) | raw, 0n);
  const same = each !== undefined && value.kind === "array" ? new Array<Json>(count).fill(each) : each;
  // The bits are looked at in the value's own order.
  const orders = value.kind === "scaled" ? { ...value, ...value.raw } : value;
  return ordered(orders, { kind: "sentinel", value: shapeOf(value), absent, same });
}

function valueWithBits(type: Type, raw: bigint): Json | undefined {
  if (type.kind === "enum") return memberValue(type, Number(type.signed ? BigInt.asIntN(type.bits, raw) : raw));
  const integer = integerOf(type);
  const { twos, bias, range } = integerCodec(integer);
  const number = twos ? BigInt.asIntN(bitsOf(integer), raw) : raw + bias;
  return number <= range.max ? toJson(numberValue(type, number)) : undefined;
}
