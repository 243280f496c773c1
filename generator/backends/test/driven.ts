import { readFileSync } from "node:fs";
import * as assert from "uvu/assert";
import type { StructType } from "../../model/types.ts";
import { packagePath } from "../../package-root.ts";
import { flatten, visitor } from "../../../testing/c-values.ts";
import { NATIVE, programFor } from "../../../testing/compilers.ts";
import { importGenerated, type Generated } from "../../../testing/generated.ts";
import { plain, Python } from "../../../testing/python.ts";
import { cNames } from "../c/index.ts";

/** The bodies of an encoder and a decoder for c-driver.c. Each sees `msg`, `buf` and `len`. */
interface Row {
  type: StructType;
  maxSize?: string;
  encode?: string;
  decode: string;
}

type Line = (string | number | bigint)[];
type Job = { input: Line; output: Line };

/** Builds c-driver.c on these functions. What it returns gives the driver each input, and expects each output. */
export function driven(generated: Generated, rows: Row[], processor = NATIVE): (jobs: Job[]) => void {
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
  const program = programFor(processor, generated, main);
  return (jobs) => {
    const lines = program(jobs.map(({ input }) => input.join(" ")).join("\n")).split("\n");
    jobs.forEach(({ input, output }, i) => assert.is(lines[i], output.join(" "), input.join(" ")));
  };
}

/** Loads and saves records in TypeScript and Python, which must agree. `check` then does the same in C, and expects the same values, bytes and errors. */
export async function drivenRecords(generated: Generated, processor = NATIVE) {
  const module = await importGenerated(generated);
  const names = cNames(generated.compiled);
  const { records } = generated.protocol;
  const rows = records.flatMap(({ name, type }) => [
    {
      type,
      maxSize: names.macro(name, "MaxSize"),
      encode: `return ${names.codec(name, "encode")}(msg, buf, cap, len);`,
      decode: `return ${names.codec(name, "decode")}(msg, buf, len);`,
    },
    {
      type,
      decode: `${names.type(name)} *value = msg; ${visitor(type, "(*value)", names)}
        size_t size = len + ${names.macro(name, "MaxSize")};
        uint8_t *out = allocate(size);
        const int error = ${names.extraSymbol(name, "update")}(value, buf, len, out, size, &size);
        for (size_t i = 0; i < size; i++) printf("%u ", out[i]);
        free(out);
        return error;`,
    },
  ]);
  const jobs: Job[] = [];
  const python = processor === NATIVE ? new Python(generated.compiled) : undefined;
  const find = (name: string) => {
    const index = records.findIndex((record) => record.name === name);
    return { row: 2 * index, type: records[index]!.type };
  };
  return {
    load(name: string, bytes: Uint8Array) {
      const { row, type } = find(name);
      const input = ["d", row, bytes.length, ...bytes];
      const inPython = (expected: object) =>
        python?.expect(python.names.function("decode", name), () => [plain(bytes)], expected, "load");
      const unread: string[] = [];
      let value;
      try {
        value = module[`decode${name}`](bytes, (path: string) => unread.push(path));
      } catch (error) {
        const { code, path } = error as { code: string; path: string };
        jobs.push({ input, output: [code] });
        inPython({ code, path });
        throw error;
      }
      jobs.push({ input, output: ["OK", ...flatten(type, value)] });
      inPython({ value: [python?.value(type, value), unread] });
      return value;
    },
    unread(name: string, bytes: Uint8Array) {
      const paths: string[] = [];
      module[`decode${name}`](bytes, (path: string) => paths.push(path));
      return paths;
    },
    save(name: string, value: unknown, stored?: Uint8Array): Uint8Array {
      const { row, type } = find(name);
      const [bytes, numbers] = [module[`encode${name}`](value, stored), flatten(type, value)];
      python?.expect(python.names.function("encode", name), () => [python.value(type, value), plain(stored)], {
        value: plain(bytes),
      });
      jobs.push(
        stored
          ? { input: ["d", row + 1, stored.length, ...stored, ...numbers], output: [...bytes, "OK", ...numbers] }
          : { input: ["e", row, ...numbers], output: ["OK", ...bytes] },
      );
      return bytes;
    },
    check: () => driven(generated, rows, processor)(jobs),
  };
}
