import { ts } from "ts-morph";
import { recipeOf } from "../../../dsl/language/declared.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import { memberBits, NUMBER_BITS } from "../../model/integers.ts";
import { LIMITS } from "../../model/sizes.ts";
import type { IntegerType, Member } from "../../model/types.ts";
import type { Call, SourceFacts } from "../call.ts";
import type { TypeReader } from "../reading.ts";

export const readBool: TypeReader = () => ({ kind: "bool" });

export const readFloat: TypeReader = ({ call }) => ({ kind: "float", bits: call.args[0] as 32 | 64 });

export const readInt: TypeReader = ({ call }) => {
  const min = call.number(call.args[0], "The minimum");
  const max = call.number(call.args[1], "The maximum");
  return min === undefined || max === undefined ? undefined : { kind: "int", min, max };
};

export function readBits(kind: "uint" | "sint"): TypeReader {
  return ({ core, call }, { source }) => {
    const bits = call.number(call.args[0], "The number of bits");
    if (bits === undefined) return undefined;
    const isBigint = Number.isInteger(bits) && bits > NUMBER_BITS && bits <= 64;
    if (isBigint && hasComputedWidth(core, source)) call.report(diagnostic("computed-width", call.at, { kind, bits }));
    return { kind, bits };
  };
}

/** Whether the editor sees the width as any `number`. A generic helper hands the question on to its caller. */
function hasComputedWidth(core: object, { trace, checker }: SourceFacts): boolean {
  for (const call of trace.callsOf(core)) {
    const property = checker.getTypeAtLocation(call).getProperty("bits");
    const bits = property && checker.getTypeOfSymbol(property);
    if (bits && !(bits.flags & ts.TypeFlags.TypeParameter))
      return (bits.flags & (ts.TypeFlags.Number | ts.TypeFlags.Any)) !== 0;
  }
  return false;
}

export const readScaled: TypeReader = ({ core, call }, reading) => {
  const [given, scale] = call.args;
  if (!["int", "uint", "sint"].includes(recipeOf(given)?.kind ?? "")) {
    return call.refuse(given, "What is scaled", "an integer type such as u16");
  }
  const raw = reading.flat(() =>
    reading.type(given, call, "What is scaled", { owner: core, label: "Raw", kind: "owned" }),
  );
  const options = call.options(scale, "The scale", ["step", "offset"]);
  const step = call.number(options.step, "The step");
  const offset = call.number(options.offset ?? 0, "The offset");
  if (step === undefined || offset === undefined || call.faulty || reading.isFaulty(raw)) return undefined;
  return { kind: "scaled", name: "", raw: raw as IntegerType, step, offset };
};

export const readEnum: TypeReader = ({ call }) => {
  const members = readMembers(call);
  const options = call.options(call.args[1], "The options", ["bits", "open", "signed"]);
  const flags = {
    ...(options.open === true && { open: true as const }),
    ...(options.signed === true && { signed: true as const }),
  };
  const needed = members.reduce((most, { value }) => Math.max(most, memberBits(value, flags.signed)), 0);
  const bits = call.number(options.bits ?? Math.min(needed, LIMITS.enumBits), "The number of bits");
  return bits === undefined || call.faulty ? undefined : { kind: "enum", name: "", bits, members, ...flags };
};

function readMembers(call: Call): Member[] {
  const [given] = call.args;
  if (Array.isArray(given)) {
    const names = call.strings(given, "A member") ?? [];
    return names.map((name, value) => ({ name, value, ...call.describe(given, name) }));
  }
  const entries = call.entries(given, "The members");
  return entries.map((entry) => ({ ...entry, value: call.number(entry.value, `The member ${entry.name}`) ?? 0 }));
}
