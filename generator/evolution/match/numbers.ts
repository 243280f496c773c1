import { contains, integerOf, integerValue, numberValue } from "../../codec/numbers.ts";
import { integerCodec } from "../../codec/shape-of.ts";
import type { Shape } from "../../codec/shape.ts";
import { bitsOf, isBigint, rangeOf, storageOf, type Range } from "../../model/integers.ts";
import type { IntegerType, ScaledType, Type } from "../../model/types.ts";
import { fromJson, toJson } from "../../model/values.ts";
import { lostValues, newValues, type Bridge, type Match } from "./matcher.ts";

/** Integers, or scaled numbers with the same scale. */
export function matchNumbers(given: Match<IntegerType | ScaledType>): Bridge {
  const match = { ...given, current: withRawFallback(given.current) };
  const { old, current } = match;
  const [was, now] = [old, current].map((type) => rangeOf(integerOf(type))) as [Range, Range];
  const fallback =
    current.fallback === undefined ? undefined : integerValue(current, fromJson(current, current.fallback));
  const sendable = fallback !== undefined && contains(was, { min: fallback, max: fallback });

  const text = (type: Type, { min, max }: Range): string => `${numberValue(type, min)} to ${numberValue(type, max)}`;
  const what = `The range was ${text(old, was)}, and is now ${text(current, now)}.`;
  const touchesSource =
    JSON.stringify(storageOf(was)) !== JSON.stringify(storageOf(now)) ||
    isBigint(integerOf(old)) !== isBigint(integerOf(current));
  const beyond = (inner: Range, outer: Range): bigint => (outer.max > inner.max ? outer.max : outer.min);
  if (!contains(now, was)) {
    const example = { side: "old", value: numberValue(old, beyond(now, was)) } as const;
    match.note({
      what,
      touchesSource: true,
      example,
      ...lostValues(match, `values outside ${text(current, now)}`, "Restore the range."),
    });
  }
  if (!contains(was, now)) {
    const example = { side: "current", value: numberValue(current, beyond(was, now)) } as const;
    match.note({ what, touchesSource, example, ...newValues(match, `values outside ${text(old, was)}`, sendable) });
  }
  if (contains(now, was) && contains(was, now)) {
    const example = { side: "old", value: numberValue(old, was.max) } as const;
    match.note({
      what: "The same range is written another way.",
      bridge: "Every value is carried.",
      touchesSource,
      example,
    });
  }

  const shape = (raw: bigint | undefined): Shape => ({
    kind: "scalar",
    bits: bitsOf(integerOf(old)),
    codec: { ...integerCodec(integerOf(old)), ...(raw === undefined ? {} : { fallback: raw }) },
  });
  return { read: shape(fallback), write: shape(sendable ? fallback : undefined) };
}

/** A fallback may also sit on the integer under a scale. */
function withRawFallback<T extends IntegerType | ScaledType>(type: T): T {
  if (type.kind !== "scaled" || type.fallback !== undefined || type.raw.fallback === undefined) return type;
  return { ...type, fallback: toJson(numberValue(type, BigInt(type.raw.fallback as number))) };
}
