import fc from "fast-check";
import { fromRaw, isBigint, rangeOf, width } from "../generator/model/integers.ts";
import { wireSize } from "../generator/model/sizes.ts";
import type { IntegerType, StructType, Type } from "../generator/model/types.ts";

/** How many times more cases a property test draws. */
export const EFFORT = process.env.THOROUGH ? 20 : 1;
/** How many messages or records a drawn protocol has. Compiling them is most of a test's time. */
export const BREADTH = process.env.THOROUGH ? 40 : 20;

/** Ordinary names, and names that C, C++, TypeScript or generated code use for themselves. */
export const FIELD_NAMES = `oak elm fir yew pine birch maple cedar rowan larch hazel alder willowTree
  value kind count items present word bits held size raw tag item wide old sent steps pos bit buf len cap msg
  buffer bytes offset i j default class errno linux new this length toString constructor get16 scratch memcpy`.split(
  /\s+/,
);

const MEMBER_NAMES = "Oak Elm Fir Yew Pine Birch Maple Cedar Rowan Count Default Value Kind".split(" ");

const pick = <T>(...values: T[]): fc.Arbitrary<T> => fc.constantFrom(...values);
const between = (min: number, max: number): fc.Arbitrary<number> => fc.noBias(fc.integer({ min, max }));
const someOf = (names: string[], minLength: number, maxLength: number): fc.Arbitrary<string[]> =>
  fc.shuffledSubarray(names, { minLength, maxLength });

const range = fc
  .tuple(
    pick(0, 0, 0, 1, -1, -127, -128, 1000, -(2 ** 31), 2 ** 31, 2 ** 40, -(2 ** 52)),
    pick(0, 1, 2, 5, 7, 100, 143, 255, 256, 5000, 65535, 2 ** 24, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 52),
  )
  .map(([min, span]): IntegerType => ({ kind: "int", min, max: min + span }));

const sized = (most: number): fc.Arbitrary<IntegerType> =>
  fc.record({
    kind: pick("uint" as const, "sint" as const),
    bits: fc.oneof(between(1, 12), between(1, most), pick(8, 16, 32, most)),
  });

const enumType = fc
  .tuple(someOf(MEMBER_NAMES, 1, 9), pick(1, 1, 1, 3, 1000, 2 ** 27), pick(0, 0, 0, 1, 3))
  .map(([names, stride, spare]): Type => {
    const members = names.map((name, index) => ({ name, value: index * stride }));
    return { kind: "enum", name: "", members, bits: Math.min(32, width(members.at(-1)!.value) + spare) };
  });

const scaledType = fc
  .tuple(
    fc.oneof(sized(32), pick<IntegerType>({ kind: "int", min: -400, max: 1250 })),
    pick(0.1, 0.025, 0.5, 1e-7, 2, 1 / 3),
    pick(0, 0, -40, 0.5),
  )
  .map(([raw, step, offset]): Type => ({ kind: "scaled", name: "", raw, step, offset }));

export const scalarType: fc.Arbitrary<Type> = fc.oneof(
  fc.record({ kind: pick("bool" as const) }),
  range,
  sized(64),
  enumType,
  fc.oneof(scaledType, fc.record({ kind: pick("float" as const), bits: pick(32 as const, 64 as const) })),
);

function structOf(inner: fc.Arbitrary<Type>, most: number): fc.Arbitrary<StructType> {
  return someOf(FIELD_NAMES, 0, most)
    .chain((names) => fc.tuple(...names.map((name) => inner.map((type) => ({ name, type })))))
    .map((fields) => ({ kind: "struct", name: "", fields }));
}

/** Any type, nested at most this deep. Those that need a name have an empty one. */
export function anyType(depth: number): fc.Arbitrary<Type> {
  const text = fc.record({ kind: pick("text" as const, "bytes" as const), max: pick(1, 4, 16, 255, 300) });
  if (depth === 0) return fc.oneof({ weight: 8, arbitrary: scalarType }, { weight: 1, arbitrary: text });
  const inner = anyType(depth - 1);
  const union = someOf(MEMBER_NAMES, 1, 5)
    .chain((names) => fc.tuple(...names.map((name) => fc.option(inner, { freq: 3 }).map((type) => ({ name, type })))))
    .map((arms): Type => ({ kind: "union", name: "", arms }));
  return fc.oneof(
    { weight: 4, arbitrary: anyType(0) },
    ...[
      structOf(inner, 4),
      union,
      fc.record({ kind: pick("array" as const), item: inner, length: pick(1, 2, 3, 4, 8, 9) }),
      fc.record({ kind: pick("list" as const), item: inner, max: pick(1, 2, 3, 7, 9) }),
      inner.map((value): Type => (value.kind === "optional" ? value : { kind: "optional", value })),
    ].map((arbitrary) => ({ weight: 1, arbitrary: arbitrary as fc.Arbitrary<Type> })),
  );
}

/** The fields of a message. */
export function anyFields(depth: number): fc.Arbitrary<StructType> {
  return structOf(anyType(depth), 6).filter((type) => wireSize(type).max < 20_000);
}

function anyInteger(type: IntegerType): fc.Arbitrary<bigint> {
  const { min, max } = rangeOf(type);
  return fc.oneof(pick(min, max), fc.noBias(fc.bigInt({ min, max })));
}

/** Any value of a type, in the form that generated TypeScript uses. */
export function anyValue(type: Type): fc.Arbitrary<unknown> {
  switch (type.kind) {
    case "bool":
      return fc.boolean();
    case "int":
    case "uint":
    case "sint":
      return anyInteger(type).map((n) => (isBigint(type) ? n : Number(n)));
    case "scaled":
      return anyInteger(type.raw).map((raw) => fromRaw(type, Number(raw)));
    case "float":
      return fc.oneof(type.bits === 32 ? fc.float() : fc.double(), pick(NaN, -0, 1.5, -Infinity));
    case "enum":
      return pick(...type.members.map(({ name }) => name));
    case "bytes":
      return fc.uint8Array({ maxLength: type.max, size: "max" });
    case "text": {
      const chars = fc.oneof(
        pick("a", "?", "\\", '"', "\n"),
        pick("a", "é", "€", "😀", "\ufeff", "\u{10ffff}", "\x7f"),
      );
      return fc.array(chars, { maxLength: type.max, size: "max" }).map((all) => {
        let size = 0;
        return all.filter((char) => (size += Buffer.byteLength(char)) <= type.max).join("");
      });
    }
    case "array":
      return fc.array(anyValue(type.item), { minLength: type.length, maxLength: type.length });
    case "list":
      return fc.array(anyValue(type.item), { maxLength: type.max, size: "max" });
    case "optional":
      return fc.option(anyValue(type.value), { nil: undefined, freq: 3 });
    case "struct":
      return fc
        .tuple(...type.fields.map((field) => anyValue(field.type).map((value) => [field.name, value] as const)))
        .map((fields) => Object.fromEntries(fields.filter(([, value]) => value !== undefined)));
    case "union":
      return fc.oneof(
        ...type.arms.map(({ name: kind, type: arm }) =>
          arm ? anyValue(arm).map((value) => ({ kind, value })) : pick({ kind }),
        ),
      );
  }
}

/** Bytes with a flipped bit or a changed byte, cut short, or made longer. */
export function anyDamage(bytes: Uint8Array): fc.Arbitrary<Uint8Array> {
  const at = between(0, bytes.length - 1);
  const changed = (index: number, byte: number): Uint8Array => bytes.map((old, i) => (i === index ? byte : old));
  return fc.oneof(
    fc.tuple(at, between(0, 7)).map(([index, bit]) => changed(index, bytes[index]! ^ (1 << bit))),
    fc.tuple(at, pick(0, 0xff, 0x80, 0xc0, 0xed, 0xf4)).map(([index, byte]) => changed(index, byte)),
    between(0, 7).map((bit) => changed(bytes.length - 1, bytes.at(-1)! ^ (1 << bit))),
    fc.oneof(
      at.map((length) => bytes.slice(0, length)),
      pick(0, 0xff).map((byte) => Uint8Array.of(...bytes, byte)),
    ),
  );
}
