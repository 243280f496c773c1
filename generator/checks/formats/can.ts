import { fixedBits } from "../../codec/measure.ts";
import { shapeOf } from "../../codec/shape-of.ts";
import { canIdText, canKey, excludeEachOther, isCan, isExtended, isPlaced, maskOf } from "../../model/can.ts";
import {
  MOST_CAN_BYTES,
  MOST_SELECTOR_BITS,
  offsetOf,
  placementOf,
  selectionOf,
  selectionsOf,
} from "../../model/can.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { width } from "../../model/integers.ts";
import type { Message, Protocol } from "../../model/protocol.ts";
import { placedBits } from "../../model/sizes.ts";
import { childrenOf, type Field, type StructType, type Type } from "../../model/types.ts";
import type { Selection } from "../../model/wire-forms.ts";
import { distinctTypes, repeats } from "../walk.ts";

type Problem = [cause: string, fix: string];

const bad = (at: Field["at"], [cause, fix]: Problem): Diagnostic => diagnostic("bad-form", at, { cause, fix });

/** Needs sound types. */
export function* checkCan(protocol: Protocol): Iterable<Diagnostic> {
  const messages = isCan(protocol) ? protocol.messages : [];
  const own = new Set<string | undefined>(messages.map(({ name }) => name));
  for (const type of distinctTypes(protocol).filter((each) => !own.has(each.name) && each.kind !== "optional")) {
    if (childrenOf(type).some((inner) => placementOf(inner) ?? selectionOf(inner)))
      yield bad(type.at, [
        ".at() and when() are for the fields of a CAN message itself.",
        `${isCan(protocol) ? "Put them on the message's own fields" : 'Add bus: "can" to the format'}, or remove them.`,
      ]);
  }
  for (const message of messages) yield* isPlaced(message.type) ? placedMistakes(message) : packedMistakes(message);
  for (const { first, again } of repeats(messages, (message) => canKey(message.id, isExtended(message)))) {
    const id = canIdText(again.id, isExtended(again));
    yield diagnostic("duplicate-can-id", again.at, { first: first.name, second: again.name, id });
  }
}

function* packedMistakes({ name, type, at }: Message): Iterable<Diagnostic> {
  const selected = type.fields.find((field) => selectionOf(field.type));
  if (selected)
    yield bad(selected.at, [`${selected.name} has a selector, and no position.`, "Give each field one, with .at()."]);
  const bits = fixedBits(shapeOf({ ...type, fields: [...type.fields], size: undefined }));
  if (!selected && type.size !== undefined && !(bits !== undefined && bits <= type.size * 8))
    yield bad(at, [
      `The fields of ${name} ${bits === undefined ? "have no fixed size" : "do not fit in its size"}.`,
      "Remove its size, or change the fields.",
    ]);
}

function* placedMistakes({ type, at }: Message): Iterable<Diagnostic> {
  const earlier = new Map<string, Type>();
  const mistakes = type.fields.flatMap((field) => {
    const problem = fieldProblem(field, type, earlier);
    earlier.set(field.name, field.type);
    return problem ? bad(field.at ?? at, problem) : [];
  });
  for (const field of type.wireFields ?? [])
    mistakes.push(
      bad(field.at ?? at, [`${field.name} has no position.`, "Remove it. Bits that no field takes are zero."]),
    );
  if (mistakes.length > 0) return yield* mistakes;

  const taken: { name: string; mask: bigint; when: Selection[] }[] = [];
  for (const field of type.fields) {
    const [mask, when] = [maskOf(placementOf(field.type)!, placedBits(field.type)), selectionsOf(field, earlier)];
    const other = taken.find((each) => (each.mask & mask) !== 0n && !excludeEachOther(each.when, when));
    const shared = other ? other.mask & mask : 0n;
    if (other)
      yield diagnostic("overlap", field.at ?? at, {
        first: other.name,
        second: field.name,
        bit: width(shared & -shared) - 1,
      });
    taken.push({ name: field.name, mask, when });
  }
}

const statesOrder = (type: Type): boolean =>
  Boolean(type.byteOrder ?? type.bitOrder) || childrenOf(type).some(statesOrder);

function fieldProblem(
  { name, type }: Field,
  { size = MOST_CAN_BYTES }: StructType,
  earlier: Map<string, Type>,
): Problem | undefined {
  const [placement, selection] = [placementOf(type), selectionOf(type)];
  const value = type.kind === "optional" && (selection ?? type.absent) !== undefined ? type.value : type;
  if (!placement) return [`${name} has no position, and other fields have.`, "Give it one, with .at()."];
  if (!["bool", "int", "uint", "sint", "float", "scaled", "enum"].includes(value.kind))
    return [
      `${name} cannot have a position.`,
      "Use a number, a bool or an enum. For an optional one, use when() or absent.",
    ];
  if (statesOrder(type) || (type.placement && value !== type && value.placement))
    return [`${name} states its order or its position twice.`, 'Keep one .at(), with "intel" or "motorola".'];
  const end = Math.ceil((offsetOf(placement) + placedBits(type)) / 8);
  if (end > size)
    return [
      `${name} needs a frame of ${end} bytes, and this has at most ${size}.`,
      "Correct its position, or the size.",
    ];
  if (!selection) return undefined;
  const selector = earlier.get(selection.field);
  const bits =
    selector && (selector.kind === "optional" ? selector.value : selector).kind !== "float" ? placedBits(selector) : 0;
  if (bits === 0 || bits > MOST_SELECTOR_BITS)
    return [
      `${JSON.stringify(selection.field)} cannot select ${name}.`,
      `Name an earlier field that is an integer, a bool or an enum of 1 to ${MOST_SELECTOR_BITS} bits.`,
    ];
  const most = selection.ranges.at(-1)![1];
  return most < 2 ** bits
    ? undefined
    : [`${selection.field} is never ${most}: it holds at most ${2 ** bits - 1}.`, "Correct the number."];
}
