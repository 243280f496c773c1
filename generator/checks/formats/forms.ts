import { integerOf } from "../../codec/numbers.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { statedForm } from "../../model/fingerprint.ts";
import { bitsOf, width } from "../../model/integers.ts";
import { LIMITS } from "../../model/sizes.ts";
import type { Protocol } from "../../model/protocol.ts";
import {
  childrenOf,
  perType,
  type OptionalType,
  type Position,
  type StructType,
  type Type,
  type UnionType,
} from "../../model/types.ts";
import type { WireField, WireNumber } from "../../model/wire-forms.ts";
import { isSound } from "../shapes.ts";
import { distinctTypes, isWhole, repeats, usesOfTypes } from "../walk.ts";

const bad = (at: Position | undefined, cause: string, fix: string): Diagnostic =>
  diagnostic("bad-form", at, { cause, fix });

/** What a type itself states about its bytes, in words. */
function formOf(type: Type): string | undefined {
  if (type.byteOrder || type.bitOrder) return `A ${type.byteOrder ? "byte" : "bit"} order`;
  if (type.placement) return "A position";
  if (type.kind === "scaled" && type.step < 0) return "A step below 0";
  if (statedForm(type) === "") return undefined;
  if (type.kind === "struct") return type.wireFields ? `A field such as ${type.wireFields[0]!.name}` : "A stated size";
  if (type.kind === "enum") return "An open enum";
  if (type.kind === "optional" && type.when) return "A selector";
  return type.kind === "union"
    ? "A stated tag"
    : type.kind === "optional"
      ? 'A value for "not available"'
      : "A stated length";
}

const firstFormInside: (type: Type) => Type | undefined = perType((type) =>
  childrenOf(type).map(firstForm).find(Boolean),
);
const firstForm = (type: Type): Type | undefined => (formOf(type) ? type : firstFormInside(type));

/** Bridges know only wirepact's own wire, so whatever has a fingerprint must keep to it. */
export function* checkFormsAllowed(protocol: Protocol): Iterable<Diagnostic> {
  const offenders = protocol.format
    ? protocol.records.flatMap(({ name, type }) => (firstForm(type) ? { type: firstForm(type)!, record: name } : []))
    : usesOfTypes(protocol).flatMap((type) => (formOf(type) ? { type, record: undefined } : []));
  for (const { type, record } of [...offenders, ...(protocol.format ? strangeValues(protocol) : [])])
    yield diagnostic("needs-format", type.at, { what: formOf(type)!, ...(record && { record }) });
}

const firstStrange: (type: Type) => Type | undefined = perType((type) =>
  (type.kind === "enum" && type.open) || (type.kind === "scaled" && type.step < 0)
    ? type
    : childrenOf(type).map(firstStrange).find(Boolean),
);

/** An open enum and a step below 0 change a type's values, which tables, machines and strings do not allow for. */
function strangeValues({ tables, machines = [], types }: Protocol): { type: Type; record: string }[] {
  const users = [
    ...tables.map(({ name, key, value }) => ({ name, used: [key, value] })),
    ...machines.map(({ name, context, events }) => ({ name, used: [context, ...events.map(({ type }) => type)] })),
    ...types.filter((type) => type.kind === "union" && type.wording).map((type) => ({ name: type.name, used: [type] })),
  ];
  return users.flatMap(({ name, used }) => {
    const type = used.map((each) => each && firstStrange(each)).find(Boolean);
    return type ? { type, record: name } : [];
  });
}

export function* checkForms(protocol: Protocol): Iterable<Diagnostic> {
  for (const type of distinctTypes(protocol).filter(isSound)) {
    if (type.kind === "struct") yield* wireFieldMistakes(type);
    if (type.kind === "union") yield* tagMistakes(type, type.tag, type.at);
    if (type.kind === "optional" && type.absent !== undefined) yield* absentMistakes(type, BigInt(type.absent));
    if ("max" in type && type.kind !== "int" && type.length && "bits" in type.length)
      yield* widthMistakes(type.length, 32, type.at);
  }
}

function widthMistakes({ bits }: WireNumber, most: number, at: Position | undefined): Diagnostic[] {
  return isWhole(bits, 1, most) ? [] : [bad(at, `This cannot be ${bits} bits wide.`, `Use 1 to ${most} bits.`)];
}

function* wireFieldMistakes({ fields, wireFields = [], at: structAt }: StructType): Iterable<Diagnostic> {
  for (const field of wireFields) {
    const at = field.at ?? structAt;
    const widths = widthMistakes(
      field,
      { reserved: LIMITS.wireBytes * 8, constant: 64, count: 32, bytes: 32, tag: 32 }[field.is],
      at,
    );
    yield* widths;
    if (widths.length > 0 || field.is === "reserved") continue;
    if (field.before > fields.length)
      yield bad(at, `${field.name} stands past the end of its struct.`, "Generate the snapshot again.");
    if (field.is === "constant") {
      const stray = field.values.find((value) => BigInt(value) < 0n || width(BigInt(value)) > field.bits);
      if (stray)
        yield bad(
          at,
          `The constant ${stray} does not fit in ${field.bits} unsigned bits.`,
          "Change the value or the type.",
        );
    } else {
      yield* derivedMistakes(field, fields, wireFields, at);
    }
  }
}

function* derivedMistakes(
  field: WireField & { of: string },
  fields: StructType["fields"],
  all: WireField[],
  at: Position | undefined,
): Iterable<Diagnostic> {
  const kinds = field.is === "tag" ? ["union"] : ["list", "bytes", "text"];
  const index = fields.findIndex(({ name, type }) => name === field.of && kinds.includes(type.kind));
  const type = fields[index]?.type;
  if (!type) {
    const possible = fields.filter((each) => kinds.includes(each.type.kind)).map(({ name }) => name);
    yield bad(
      at,
      `This struct has no ${kinds.join(" or ")} called ${JSON.stringify(field.of)}.`,
      `Name one of its fields${possible.length > 0 ? `: ${possible.join(", ")}` : " of that kind"}.`,
    );
  } else if (type.kind === "union") {
    const isFirst = all.find((other) => other.is === "tag" && other.of === field.of) === field;
    if (field.before > index || type.tag || !isFirst)
      yield bad(at, `${field.of} must have one tag, in front of it.`, "Keep one tag, and put it first.");
    else yield* tagMistakes(type, field, at);
  }
}

function* tagMistakes(
  { arms, name, at: unionAt }: UnionType,
  tag: WireNumber | undefined,
  at: Position | undefined,
): Iterable<Diagnostic> {
  const tagged = arms.filter((arm) => arm.tag !== undefined);
  if (at === unionAt) {
    const untagged = arms.find((arm) => arm.tag === undefined);
    if (tagged.length > 0 && untagged)
      yield bad(untagged.at, `The arm ${untagged.name} has no value under tags.`, "Give each arm one.");
    for (const { first, again } of repeats(tagged, (arm) => arm.tag))
      yield bad(again.at, `${first.name} and ${again.name} have the same tag.`, "Change one.");
  }
  if (tag) yield* widthMistakes(tag, 32, at);
  const most = Math.min(2 ** (tag?.bits ?? 32) - 1, LIMITS.memberValue);
  const index = arms.findIndex((arm, position) => !isWhole(arm.tag ?? position, 0, most));
  if (index >= 0)
    yield bad(
      at,
      `The tag of ${name}.${arms[index]!.name} cannot be ${arms[index]!.tag ?? index}.`,
      `Use a whole number from 0 to ${most}.`,
    );
}

function absentMistakes({ value, at }: OptionalType, raw: bigint): Diagnostic[] {
  const bits = absentBits(value);
  if (!bits) {
    return [
      bad(
        at,
        'This type cannot have a value for "not available".',
        "Use an integer, a scaled number, an enum, or an array of up to eight one-byte integers.",
      ),
    ];
  }
  return raw >= 0n && width(raw) <= bits
    ? []
    : [
        bad(
          at,
          `${raw} does not fit in this value's ${bits} bits.`,
          "Give the bits as they are on the wire, such as 0x8000 or 0xff.",
        ),
      ];
}

/** The width of the raw value that means "not available", if a type can have one. */
function absentBits(type: Type): number | undefined {
  if (type.kind === "enum") return type.bits;
  if (type.kind === "array")
    return type.length <= 8 && type.item.kind !== "array" && absentBits(type.item) === 8 ? 8 : undefined;
  return ["int", "uint", "sint", "scaled"].includes(type.kind) ? bitsOf(integerOf(type)) : undefined;
}
