import { kindsOf } from "../../codec/place.ts";
import { decimalScale, rangeOf } from "../../model/integers.ts";
import type { Constant } from "../../model/protocol.ts";
import { childrenOf, type EnumType, type NamedType, perType, type ScaledType, type Type } from "../../model/types.ts";
import type { CNames } from "../../naming/c.ts";
import { Code, documented, plus } from "../shared/code.ts";
import { template } from "../shared/templates.ts";
import { type CContext, type COutput, definition, header, INDENT, source } from "./context.ts";
import { docOf, enumDefinition, integerType, nameFunction, spelledOut } from "./declarations.ts";
import { doubleLiteral, integerLiteral } from "./literals.ts";
import { ERRORS, type ErrorCode } from "../../model/errors.ts";

/** What a type adds to the header, and to the source. */
interface Printed {
  declared: string[];
  defined: string[];
}

export const holdsF64: (type: Type) => boolean = perType((type) =>
  type.kind === "float" ? type.bits === 64 : childrenOf(type).some(holdsF64),
);

const F64_CHECK = `#if DBL_MANT_DIG != 53
#error "This protocol has an f64, and this compiler's double does not have 64 bits. Declare an f32 instead."
#endif`;

/** Constants and types, with the functions that name an enum's members and convert a scaled number. */
export function typeFiles({ protocol, names }: CContext): COutput {
  const { prefix } = names;
  const types = protocol.types.map((type) => printType(type, names));
  const hasF64 = [...protocol.types, ...protocol.tables.map(({ value }) => value)].some(holdsF64);
  const blocks = [
    hasF64 ? F64_CHECK : "",
    template("c", "small-enum.h", { macro: `${names.PREFIX}_SMALL_ENUM` }).trimEnd(),
    protocol.constants.map((constant) => printConstant(constant, names)).join("\n"),
    ...types.flatMap(({ declared }) => declared),
  ];
  const defined = types.flatMap((type) => type.defined);
  const includes = [...(hasF64 ? ["<float.h>"] : []), "<stdbool.h>", "<stddef.h>", "<stdint.h>", `"${prefix}_error.h"`];
  const files = { [`include/${prefix}_types.h`]: header(includes, blocks) };
  if (defined.length > 0)
    files[`src/${prefix}_types.c`] = source([`"${prefix}_types.h"`, `"${prefix}_wire.h"`], defined);
  return { files };
}

function printConstant({ name, value, doc }: Constant, names: CNames): string {
  const literal = Number.isSafeInteger(value) ? integerLiteral(BigInt(value)) : doubleLiteral(value);
  return documented(`#define ${names.macro(name)} ${literal.startsWith("-") ? `(${literal})` : literal}`, doc);
}

function printType(type: NamedType, names: CNames): Printed {
  if (type.kind === "enum") return printEnum(type, names.type(type.name), names);
  const typedef = documented(`typedef ${spelledOut(type, names.type(type.name), names)};`, docOf(type.doc, type));
  if (type.kind === "scaled") return printScaled(type, typedef, names);
  if (type.kind !== "union") return { declared: [typedef], defined: [] };
  const kinds = printEnum(kindsOf(type), names.kindType(type.name), names);
  return { declared: [...kinds.declared, typedef], defined: kinds.defined };
}

function printEnum(type: EnumType, cType: string, names: CNames): Printed {
  const members = type.members.map(({ name, value, doc }) => ({
    symbol: names.macro(type.name, name),
    text: name,
    value,
    doc,
  }));
  const signature = `const char *${names.nameFunction(cType)}(${cType} value)`;
  const keyword = `enum ${names.PREFIX}_SMALL_ENUM`;
  // In C++, an enum cannot hold a number far beyond its members'.
  const defined = type.open
    ? `typedef ${integerType(rangeOf({ kind: type.signed ? "sint" : "uint", bits: type.bits }))} ${cType};\n${enumDefinition(keyword, undefined, members)}`
    : enumDefinition(keyword, cType, members);
  const lines = [
    documented(defined, type.doc),
    `#define ${names.extraMacro(type.name, "Count")} ${members.length}`,
    `${signature};`,
  ];
  return { declared: [lines.join("\n")], defined: [nameFunction(signature, members)] };
}

function printScaled(type: ScaledType, typedef: string, names: CNames): Printed {
  const cType = names.type(type.name);
  const fromRaw = `double ${names.extraSymbol(type.name, "from_raw")}(${cType} raw)`;
  const toRaw = `${names.errorType} ${names.extraSymbol(type.name, "to_raw")}(double value, ${cType} *raw)`;

  const { step, offset, unit } = decimalScale(type);
  const whole = plus(step === 1 ? "(double)raw" : `(double)raw * ${doubleLiteral(step)}`, offset, doubleLiteral);
  const value = unit === 1 ? whole : `${offset === 0 ? whole : `(${whole})`} / ${doubleLiteral(unit)}`;

  const { min, max } = rangeOf(type.raw);
  const shifted = type.offset === 0 ? "value" : `(${plus("value", -type.offset, doubleLiteral)})`;
  const rounded = `wire_round(${shifted} / ${doubleLiteral(type.step)}, ${integerLiteral(min)}, ${integerLiteral(max)}, &steps)`;
  const body = new Code(INDENT);
  body.line("int64_t steps;");
  body.when(`!${rounded}`, `return ${names.error("OUT_OF_RANGE")};`);
  body.line(`*raw = (${cType})steps;`);
  body.line(`return ${names.ok};`);
  return {
    declared: [[typedef, `${fromRaw};`, `${toRaw};`].join("\n")],
    defined: [definition(fromRaw, `${INDENT}return ${value};`), definition(toRaw, String(body))],
  };
}

export function errorFiles({ names }: CContext): COutput {
  const codes = Object.keys(ERRORS) as ErrorCode[];
  const members = [
    { symbol: names.ok, text: "OK", value: 0 },
    ...codes.map((code, index) => ({ symbol: names.error(code), text: code, value: index + 1, doc: ERRORS[code] })),
  ];
  const signature = `const char *${names.prefix}_err_name(${names.errorType} value)`;
  const blocks = [
    enumDefinition("enum", names.errorType, members),
    documented(`${signature};`, 'Such as "TRUNCATED": the `code` of the same error in TypeScript.'),
  ];
  return {
    files: {
      [`include/${names.prefix}_error.h`]: header(["<stddef.h>"], blocks),
      [`src/${names.prefix}_error.c`]: source([`"${names.prefix}_error.h"`], [nameFunction(signature, members)]),
    },
  };
}
