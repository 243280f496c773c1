import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { bitsOf, fromRaw, isBigint, memberBits, NUMBER_BITS, rangeOf, toRaw, width } from "../model/integers.ts";
import { decodedSize, LIMITS, wireSize } from "../model/sizes.ts";
import type { Protocol } from "../model/protocol.ts";
import { childrenOf, perType, type EnumType, type RangeType, type ScaledType, type Type } from "../model/types.ts";
import { distinctTypes, isWhole, repeats } from "./walk.ts";

/** Each builder's own arguments must make sense. */
export function checkShapes(protocol: Protocol): Diagnostic[] {
  return distinctTypes(protocol).flatMap(mistakesIn);
}

/** Whether a type and all in it pass `checkShapes`. Only then does it have a size and a set of values. */
export const isSound: (type: Type) => boolean = perType(
  (type) => mistakesIn(type).length === 0 && childrenOf(type).every(isSound),
);

function mistakesIn(type: Type): Diagnostic[] {
  const { at } = type;
  switch (type.kind) {
    case "bool":
    case "float":
    case "struct":
      return [];
    case "int":
      return mistakesInRange(type);
    case "uint":
    case "sint":
      if (isWhole(type.bits, 1, 64)) return [];
      return [diagnostic("bad-width", at, { what: `${type.kind}()`, bits: type.bits, least: 1, most: 64 })];
    case "scaled":
      return mistakesInScale(type);
    case "enum":
      return [...mistakesInEnum(type)];
    case "array":
    case "list":
    case "bytes":
    case "text": {
      const length = type.kind === "array" ? type.length : type.max;
      return isWhole(length, 1, Number.MAX_SAFE_INTEGER)
        ? []
        : [diagnostic("bad-length", at, { kind: type.kind, length })];
    }
    case "optional":
      return type.value.kind === "optional" ? [diagnostic("nested-optional", at)] : [];
    case "union":
      return type.arms.length > 0 ? [] : [diagnostic("empty-choice", at, { name: type.name, choice: "arm" })];
  }
}

function mistakesInRange(type: RangeType): Diagnostic[] {
  const bound = [type.min, type.max].find((end) => !Number.isSafeInteger(end));
  if (bound !== undefined) return [diagnostic("bad-bound", type.at, { bound })];
  if (type.min > type.max) return [diagnostic("empty-range", type.at, type)];
  return bitsOf(type) > NUMBER_BITS ? [diagnostic("range-too-wide", type.at, type)] : [];
}

function mistakesInScale(type: ScaledType): Diagnostic[] {
  const { raw, step, offset } = type;
  const bad = (cause: string, fix: string): Diagnostic[] => [diagnostic("bad-scale", type.at, { cause, fix })];
  if (step === 0 || !Number.isFinite(step))
    return bad(`The step cannot be ${step}.`, "Use a finite number other than 0.");
  if (!Number.isFinite(offset)) return bad(`The offset cannot be ${offset}.`, "Use a finite number.");
  if (!isSound(raw)) return [];
  if (isBigint(raw))
    return bad("A scaled value is a double, which holds at most 53 bits.", "Scale a narrower integer.");
  const { min, max } = rangeOf(raw);
  const ends = [Number(min), Number(max)];
  if (!ends.every((end) => Number.isFinite(fromRaw(type, end)))) {
    return bad("The ends of this scale are too large for a double.", "Use a smaller step or offset.");
  }
  if (min < max && toRaw(type, offset + step) !== 1) {
    return bad(
      `A double cannot show a step of ${step} beside an offset of ${offset}.`,
      "Use a larger step or a smaller offset.",
    );
  }
  return [];
}

function* mistakesInEnum({ name, members, bits, open, signed, at }: EnumType): Iterable<Diagnostic> {
  if (members.length === 0) yield diagnostic("empty-choice", at, { name, choice: "member" });
  for (const { again } of repeats(members, (member) => member.name)) {
    yield diagnostic("duplicate-member", again.at, { name, member: again.name });
  }
  if (signed && !open)
    yield diagnostic("bad-form", at, { cause: "Only an open enum can be signed.", fix: "Add open: true." });
  const most = LIMITS.memberValue;
  const least = signed ? -most : 0;
  const valid = members.filter(({ value }) => isWhole(value, least, most));
  for (const member of members.filter(({ value }) => !isWhole(value, least, most))) {
    yield diagnostic("bad-member-value", member.at, { member: member.name, value: member.value, most });
  }
  for (const { first, again } of repeats(valid, ({ value }) => value)) {
    yield diagnostic("duplicate-value", again.at, { first: first.name, second: again.name, value: again.value });
  }
  const mostBits = open ? width(most) : LIMITS.enumBits;
  if (!isWhole(bits, open ? 1 : 0, mostBits)) {
    yield diagnostic("bad-width", at, { what: open ? "An open enum" : "An enum", bits, least: 1, most: mostBits });
  } else if (members.length > 0 && valid.length === members.length) {
    const largest = valid.reduce((a, b) =>
      memberBits(b.value, signed) > memberBits(a.value, signed) || (!signed && b.value > a.value) ? b : a,
    );
    const needed = memberBits(largest.value, signed);
    if (needed > bits)
      yield diagnostic("member-too-wide", largest.at, { member: largest.name, value: largest.value, bits, needed });
  }
}

/** Points at the innermost type that is too large, and not at all that hold it. */
export function checkSizes(protocol: Protocol): Diagnostic[] {
  const messages = new Set(protocol.messages.map(({ name }) => name));
  const excess = (type: Type): Diagnostic | undefined => {
    const what = type.name ?? `This ${type.kind}`;
    const idBytes = messages.has(what) ? 1 : 0;
    const over = [
      { where: "on the wire", size: wireSize(type).max + idBytes, limit: LIMITS.wireBytes },
      { where: "once decoded", size: decodedSize(type), limit: LIMITS.decodedBytes },
    ].find(({ size, limit }) => !(size <= limit));
    return over && diagnostic("too-large", type.at, { what, ...over });
  };
  return distinctTypes(protocol)
    .filter((type) => isSound(type) && !childrenOf(type).some(excess))
    .flatMap((type) => excess(type) ?? []);
}
