import { joinedRanges, MOST_CAN_BYTES } from "../../model/can.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import type { Envelope, Format } from "../../model/format.ts";
import { isObject } from "../../model/values.ts";
import type { Placement, Selection } from "../../model/wire-forms.ts";
import type { Call } from "../call.ts";
import type { TypeReader } from "../reading.ts";
import { readChoice } from "./forms.ts";

function readWhole(call: Call, value: unknown, what: string, most: number): number | undefined {
  const isWhole = typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most;
  return isWhole ? value + 0 : call.refuse(value, what, `a whole number from 0 to ${most}`);
}

/** The arguments of `.at()`. */
export function readPlacement(call: Call, format: Format | undefined): Placement | undefined {
  const [given, stated = format?.byteOrder === "big" ? "motorola" : "intel"] = call.args;
  const bit = readWhole(call, given, "The start bit", MOST_CAN_BYTES * 8 - 1);
  const order = readChoice(call, stated, "The order", ["intel", "motorola"]);
  return bit === undefined || !order ? undefined : { bit, order };
}

export const readWhen: TypeReader = ({ core, call }, reading) => {
  const [selector, given, inner] = call.args;
  const field = call.string(selector, "The selector's name");
  const number = (value: unknown): number => readWhole(call, value, "A selector's number", 2 ** 32 - 1) ?? 0;
  const ranges = [given].flat().map((each): Selection["ranges"][0] => {
    const { from, to } = isObject(each) ? call.options(each, "A range", ["from", "to"]) : { from: each, to: each };
    return [number(from), number(to)];
  });
  if (!call.faulty && (ranges.length === 0 || ranges.some(([from, to]) => from > to)))
    call.report(
      diagnostic("bad-form", call.at, {
        cause: "This names no number.",
        fix: "Give one, or a range from low to high.",
      }),
    );
  const value = reading.type(inner, call, "The value", { owner: core, label: "Value", kind: "wrapped" });
  return field === undefined || call.faulty
    ? undefined
    : { kind: "optional", value, when: { field, ranges: joinedRanges(ranges) } };
};

/** What a message's options say of its CAN frame. Outside a CAN format they may say nothing. */
export function readCanFrame(
  call: Call,
  { extended, size, envelope }: Record<string, unknown>,
  format: Format | undefined,
): { envelope: Envelope; size: number | undefined } | undefined {
  const isCan = format?.bus === "can";
  const problem = isCan
    ? envelope !== undefined && { cause: "A CAN frame has no envelope.", fix: "Remove the envelope, or the bus." }
    : (extended ?? size) !== undefined && {
        cause: "Only a CAN message can state extended or a size.",
        fix: 'Add format: { bus: "can" } to the protocol\'s options, or remove this.',
      };
  if (problem) call.report(diagnostic("bad-envelope", call.at, problem));
  if (!isCan) return undefined;
  return {
    envelope: { parts: [{ is: "payload" }], maxSize: MOST_CAN_BYTES, canIdBits: extended ? 29 : 11 },
    size: size === undefined ? undefined : readWhole(call, size, "The size", MOST_CAN_BYTES),
  };
}
