import { readFileSync } from "node:fs";
import * as assert from "uvu/assert";
import type { StructType } from "../../model/types.ts";
import { packagePath } from "../../package-root.ts";
import { visitor } from "../../../testing/c-values.ts";
import { buildProgram, run } from "../../../testing/compilers.ts";
import type { Generated } from "../../../testing/generated.ts";
import { cNames } from "../c/index.ts";

/** The bodies of an encoder and a decoder for c-driver.c. Each sees `msg`, `buf` and `len`. */
interface Row {
  type: StructType;
  maxSize?: string;
  encode?: string;
  decode: string;
}

type Line = (string | number | bigint)[];

/** Builds c-driver.c on these functions. What it returns gives the driver each input, and expects each output. */
export function driven(generated: Generated, rows: Row[]): (jobs: { input: Line; output: Line }[]) => void {
  const names = cNames(generated.compiled);
  const functions = rows.map(
    ({ type, encode = "return 0;", decode }, i) => `
static void visit_${i}(void *any) { ${names.type(type.name)} *msg = any; ${visitor(type, "(*msg)", names)} }
static int encode_${i}(const void *msg, uint8_t *buf, size_t cap, size_t *len) { ${encode} }
static int decode_${i}(void *msg, const uint8_t *buf, size_t len) { ${decode} }`,
  );
  const table = rows.map(
    ({ type, maxSize = "0" }, i) =>
      `{sizeof(${names.type(type.name)}), ${maxSize}, visit_${i}, encode_${i}, decode_${i}},`,
  );
  const main = `${readFileSync(packagePath("testing", "c-driver.c"), "utf8")}
#include "${names.prefix}.h"
${functions.join("\n")}
static const codec_t s_codecs[] = { ${table.join("\n")} };
static const codec_t *codec_at(size_t index) { return &s_codecs[index]; }
static const char *error_name(int error) { return ${names.prefix}_err_name(error); }`;
  const program = buildProgram(generated, main);
  return (jobs) => {
    const lines = run(program, [], { input: jobs.map(({ input }) => input.join(" ")).join("\n") }).split("\n");
    jobs.forEach(({ input, output }, i) => assert.is(lines[i], output.join(" "), input.join(" ")));
  };
}
