import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyValue } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, buildProgram, run, WARNINGS } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";

const ITEMS = [
  "bool",
  "int(0, 2)",
  "int(0, 4)",
  "int(0, 10)",
  "uint(4)",
  "Mode",
  "int(1, 6)",
  "i8",
  "u16",
  "f32",
  "i64",
];
const SHAPES = ["a: array($, 16)", "a: array($, 27), b: bool", "a: list($, 30), b: u8", "b: bool, a: array($, 16)"];

const messages = ITEMS.flatMap((item) => SHAPES.map((shape) => shape.replace("$", item)));
const generated = await generate(`
  export const Mode = enumeration(["A", "B", "C"], { bits: 4 });
  ${messages.map((fields, i) => `export const M${i} = message({ id: ${i + 1}, fields: { ${fields} } });`).join("\n")}
  export const Note = message({ id: 200, fields: { note: text(20) } });
  export default protocol({ name: "app" });`);
const codecs = await ThreeCodecs.of(generated);

test("long arrays and lists give the same bytes, values and errors in both languages", () => {
  assertCleanC(generated);
  const values = generated.protocol.messages.flatMap(({ name, type }) =>
    fc.sample(fc.noBias(anyValue(type)), { seed: 1, numRuns: 3 }).map((value) => ({ message: name, value })),
  );
  const encoded = codecs.run(values).map(({ bytes }, i) => ({ message: values[i].message, bytes }));
  codecs.run(encoded).forEach(({ value }, i) => deepStrictEqual(value, values[i].value));

  const small = encoded.filter(({ bytes }) => bytes.length < 20);
  const damaged = small.flatMap(({ message, bytes }) =>
    [...bytes.keys()].flatMap((at) =>
      [0x0f, 0xf0].map((bits) => ({ message, bytes: bytes.with(at, bytes[at] | bits) })),
    ),
  );
  const codes = new Set(codecs.run(damaged).map(({ code }) => code));
  assert.ok(codes.has("OUT_OF_RANGE") && codes.has("UNKNOWN_MEMBER"));
});

test("an encoder refuses a wrong item at any position", () => {
  const message = `M${messages.indexOf("a: array(int(0, 10), 27), b: bool")}`;
  const zeros = Array(27).fill(0);
  const jobs = [11, 16, 128, 139, 255].flatMap((wrong) =>
    zeros.map((_, at) => ({ message, value: { a: zeros.with(at, wrong), b: true } })),
  );
  assert.equal([...new Set(codecs.run(jobs).map(({ code }) => code))], ["OUT_OF_RANGE"]);
});

test("text is checked at every position, after any run of ASCII", () => {
  const bytes = Uint8Array.of(200, 13, ...Buffer.from("thirteen byte"));
  const jobs = [0, 0x80, 0xc3, 0xff].flatMap((wrong) =>
    Array.from({ length: 13 }, (_, at) => ({ message: "Note", bytes: bytes.with(2 + at, wrong) })),
  );
  assert.equal([...new Set(codecs.run(jobs).map(({ code }) => code))], ["BAD_TEXT"]);
  const notes = Array.from({ length: 19 }, (_, ascii) => ({
    message: "Note",
    value: { note: `${"a".repeat(ascii)}é` },
  }));
  assert.equal([...new Set(codecs.run(notes).map(({ code }) => code))], ["OK"]);
});

test("a build for size gives the same bytes and values, without a warning", () => {
  const name = `app_m${messages.indexOf("a: array(int(0, 10), 16)")}`;
  const main = `#include <stdio.h>\n#include <string.h>\n#include "app.h"
    int main(void) {
      ${name}_t sent = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 1, 2, 3, 4, 5}}, received;
      uint8_t buf[9];
      size_t len;
      if (${name}_encode(&sent, buf, sizeof buf, &len) || ${name}_decode(&received, buf, len)) return 1;
      for (size_t i = 1; i < len; i++) printf("%02x", buf[i]);
      return memcmp(&sent, &received, sizeof sent) != 0;
    }`;
  assert.is(run(buildProgram(generated, main, ["-Os", ...WARNINGS])), "21436587a9103254");
});

test.run();
