import { deepStrictEqual, ok } from "node:assert";
import { join } from "node:path";
import { pythonWith } from "../../../../scripts/lib/python-tools.js";
import { ThreeCodecs } from "../../../../testing/codecs.ts";
import { run } from "../../../../testing/compilers.ts";
import { isExtended, placementOf } from "../../../model/can.ts";
import { memberNumber } from "../../../model/types.ts";
import { own } from "../../../model/values.ts";

const bytesOf = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
const letters = (text) => text.toLowerCase().replace(/[^a-z]/g, "");

export function cantoolsFrames(file, count) {
  return JSON.parse(run(pythonWith(), [join(import.meta.dirname, "cantools_frames.py"), file, String(count)]));
}

/** What cantools says a signal is, as a value of the field's type. A type without a scale gets the raw number. */
function valueOf(type, { raw, scaled, label }) {
  if (type.kind === "scaled" || type.kind === "int") return Number(scaled);
  if (type.kind === "bool") return raw === "1";
  if (type.kind !== "enum") return type.kind !== "float" && type.bits > 53 ? BigInt(raw) : Number(raw);
  if (label === null) return Number(raw);
  const { name, doc } = type.members.find(({ value }) => value === Number(raw));
  ok(letters(doc ?? name).startsWith(letters(label)), `${name} is not ${label}`);
  deepStrictEqual(memberNumber(type, name), Number(raw));
  return name;
}

/** Throws unless C, TypeScript and the interpreter decode each frame as cantools does, and encode its values to its bytes. */
export async function assertAgreement(generated, frames) {
  const codecs = await ThreeCodecs.of(generated);
  const cases = frames.map((frame) => {
    const { name, type } = generated.protocol.messages.find(
      (each) => each.id === frame.id && isExtended(each) === frame.extended,
    );
    const { message } = codecs.module.decodeCanFrame({ ...frame, data: bytesOf(frame.noisy) });
    deepStrictEqual(message, name);
    return { ...frame, message, fields: type.fields };
  });
  const decoded = codecs.run(cases.map(({ message, noisy }) => ({ message, bytes: bytesOf(noisy) })));
  const values = cases.map(({ message, fields, signals }, index) => {
    const ours = decoded[index].value;
    // No two signals of a frame have the same start bit, so that pairs them without their names.
    const present = fields.filter(({ name }) => own(ours, name) !== undefined);
    deepStrictEqual(
      present.map(({ type }) => String(placementOf(type).bit)).sort(),
      Object.keys(signals).sort(),
      message,
    );
    const entries = present.map(({ name, type: outer }) => {
      const type = outer.kind === "optional" ? outer.value : outer;
      const theirs = valueOf(type, signals[placementOf(outer).bit]);
      // cantools rounds twice, and wirepact once.
      const slack = type.kind === "scaled" ? (Math.abs(theirs) + Math.abs(type.offset)) * 1e-14 : 0;
      ok(
        ours[name] === theirs || (slack > 0 && Math.abs(ours[name] - theirs) <= slack),
        `${message}.${name} is ${ours[name]}, not ${theirs}`,
      );
      return [name, theirs];
    });
    return { message, value: Object.fromEntries(entries) };
  });
  codecs
    .run(values)
    .forEach((outcome, index) => deepStrictEqual(outcome, { code: "OK", bytes: bytesOf(cases[index].data) }));
  return values.reduce((sum, { value }) => sum + Object.keys(value).length, 0);
}
