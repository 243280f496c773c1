import { exactValue } from "../../codec/constants.ts";
import { clearingName, type Json, type StructType, type Type } from "../../model/types.ts";
import type { CNames } from "../../naming/c.ts";
import { Code, documented } from "../shared/code.ts";
import { partials, structsWithDefaults } from "../../model/values.ts";
import { CPrinter } from "./codec-printer.ts";
import { symbolsOf } from "./codecs.ts";
import { definition, header, INDENT, source, type CContext, type COutput } from "./context.ts";

interface CFunction {
  doc: string;
  signature: string;
  body: Code | string;
}

/** The functions that set a struct to its defaults, and those that apply a partial to its struct. */
export function structFiles(context: CContext): COutput {
  const { protocol, names } = context;
  const { prefix } = names;
  const functions = [
    ...structsWithDefaults(protocol).map(({ type, value }) => setDefaults(type, value, context)),
    ...partials(protocol).map(({ patch, whole }) => apply(patch, whole, names)),
  ];
  if (functions.length === 0) return { files: {} };
  return {
    files: {
      [`include/${prefix}_structs.h`]: header(
        [`"${prefix}_types.h"`],
        functions.map(({ signature, doc }) => documented(`${signature};`, doc)),
      ),
      [`src/${prefix}_structs.c`]: source(
        [`"${prefix}_structs.h"`, `"${prefix}_wire.h"`],
        functions.map(({ signature, body }) => definition(signature, String(body))),
      ),
    },
  };
}

function setDefaults(type: StructType, value: Json, context: CContext): CFunction {
  const { names } = context;
  const body =
    `${INDENT}memset(value, 0, sizeof *value);\n${CPrinter.assignment(type, exactValue(type, value), symbolsOf(context))}`.trimEnd();
  return {
    doc: `Gives each field of ${type.name} its default.`,
    signature: `void ${names.extraSymbol(type.name, "set_defaults")}(${names.type(type.name)} *value)`,
    body,
  };
}

function apply(patch: StructType, whole: StructType, names: CNames): CFunction {
  const body = new Code(INDENT);
  if (whole.fields.length === 0) body.line("(void)target;\n(void)patch;");
  for (const { name, type } of whole.fields) {
    const member = names.member(name, type);
    const [target, from] = [`target->${member}`, `patch->${member}.value`];
    const [to, held] = type.kind === "optional" ? [`${target}.value`, type.value] : [target, type];
    const copy = isAssignable(held) ? `${to} = ${from};` : `memcpy(&${to}, &${from}, sizeof ${to});`;
    if (type.kind === "optional") {
      const clear = `patch->${names.member(clearingName(name), { kind: "bool" })}`;
      body.when(`${clear}.present && ${clear}.value`, `memset(&${target}, 0, sizeof ${target});`);
      body.when(`patch->${member}.present`, `${target}.present = true;`);
    }
    body.when(`patch->${member}.present`, copy);
  }
  const parameters = `${names.type(whole.name)} *target, const ${names.type(patch.name)} *patch`;
  return {
    doc: "Sets each field of `target` that `patch` has, and leaves the others alone.",
    signature: `void ${names.extraSymbol(patch.name, "apply")}(${parameters})`,
    body,
  };
}

/** C assigns no array. Nor does it assign one anonymous struct to another, however alike they are. */
function isAssignable({ kind, name }: Type): boolean {
  if (kind === "list" || kind === "bytes") return name !== undefined;
  return kind !== "array" && kind !== "text";
}
