import type { Applied } from "../../../dsl/language/declared.ts";
import type { Format } from "../../model/format.ts";
import type { Described, Modifiers, Type } from "../../model/types.ts";
import { isObject, own } from "../../model/values.ts";
import { Call, type SourceFacts } from "../call.ts";
import { readPlacement } from "./can.ts";
import { readByteOrder, readChoice } from "./forms.ts";

/** What a type's modifiers add to it. A copy with a default or fallback lies where that was written, for the checks to point at. */
export function readModifiers(
  applied: readonly Applied[],
  type: Type,
  typeIsFaulty: boolean,
  source: SourceFacts,
  format: Format | undefined,
): Modifiers & Described {
  const read: Modifiers & Described = {};
  for (const { name, args, result } of applied) {
    const call = new Call(source, result, args, type.at);
    if (call.faulty || typeIsFaulty) continue;
    if (name === "ignorable" || name === "writeOnly") read[name] = true;
    else if (name === "at") {
      const placement = readPlacement(call, format);
      Object.assign(read, placement && { placement }, call.at && { at: call.at });
    } else if (name === "byteOrder" || name === "bitOrder") {
      const order =
        name === "byteOrder"
          ? readByteOrder(call, args[0])
          : readChoice(call, args[0], "The bit order", ["lsb", "msb"]);
      Object.assign(read, order && { [name]: order }, call.at && { at: call.at });
    } else if (name === "default" || name === "fallback") {
      const value = call.json(args[0], `The ${name}`);
      if (value !== undefined) Object.assign(read, { [name]: value }, call.at && { at: call.at });
    } else if (name === "removed") {
      read.removedMembers = merged(read.removedMembers, call.strings(args, "A removed name"));
    } else if (isObject(args[0]) && (type.kind === "enum" || type.kind === "union")) {
      const before = read.formerMembers;
      const renames = call
        .entries(args[0], "The renames")
        .filter(({ value }) => value !== undefined)
        .map(({ name: member, value }) => [member, merged(own(before, member), call.strings(value, "A former name"))]);
      read.formerMembers = { ...before, ...Object.fromEntries(renames) };
      if (args.length > 1) read.formerly = merged(read.formerly, call.strings(args.slice(1), "A former name"));
    } else read.formerly = merged(read.formerly, call.strings(args, "A former name"));
  }
  return read;
}

export function merged(before: string[] = [], more: string[] = []): string[] {
  return [...new Set([...before, ...more])];
}
