import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyFields, anyValue, BREADTH, EFFORT } from "../../../testing/arbitrary.ts";
import {
  assertCleanC,
  assertCleanTypeScript,
  AVR,
  buildProgram,
  MIPS,
  NATIVE,
  programFor,
  run,
  runC,
} from "../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { declarationOf } from "../../../testing/source.ts";
import { readValue } from "../../cli/values.ts";
import { misfitOf, toJson } from "../../model/values.ts";

/** Reads lines of a message's index and bytes, and prints the message. With no bytes, it prints one made of noise. */
function printer({ protocol }) {
  const cases = protocol.messages.map(({ name }, index) => {
    const stem = `drawn_${name.toLowerCase()}`;
    return `case ${index}: PRINT(${stem}_t, ${stem}_decode, ${stem}_to_json); break;`;
  });
  return `#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include "drawn.h"
    #define PRINT(type, decode, print) { type *msg = malloc(sizeof *msg); \\
      for (size_t i = 0; i < sizeof *msg; i++) ((uint8_t *)msg)[i] = (uint8_t)(rand() % 256 >> rand() % 9); \\
      assert(len == 0 || decode(msg, bytes, len) == DRAWN_OK); \\
      size_t size = print(msg, NULL, 0), cap = 1 + (size_t)rand() % size; char *whole = malloc(size + 1), *cut = malloc(cap); \\
      assert(print(msg, whole, size + 1) == size && strlen(whole) == size && print(msg, cut, cap) == size); \\
      assert(strlen(cut) + 4 >= cap && !strncmp(cut, whole, strlen(cut)) && (whole[strlen(cut)] & 0xC0) != 0x80); \\
      puts(whole); free(whole); free(cut); free(msg); }
    int main(void) {
      static uint8_t bytes[DRAWN_MAX_MESSAGE_SIZE];
      for (unsigned index, len, byte; scanf("%u %u", &index, &len) == 2;) {
        for (unsigned i = 0; i < len && scanf("%u", &byte) == 1; i++) bytes[i] = (uint8_t)byte;
        switch (index) { ${cases.join("\n")} }
      }
    }`;
}

/** Holds C, TypeScript and the commands against each other. `jobs` are the indexes of messages, with values. */
async function assertSameJson(generated, jobs, processor = NATIVE) {
  const module = await importGenerated(generated);
  const print = programFor(processor, generated, printer(generated));
  const encoded = jobs.map(([index, value]) => module[`encodeM${index + 1}`](value));
  const inC = print(encoded.map((bytes, i) => `${jobs[i][0]} ${bytes.length} ${bytes.join(" ")}\n`).join("")).split(
    "\n",
  );
  jobs.forEach(([index, value], i) => {
    const text = JSON.stringify(toJson(value));
    assert.equal([inC[i], module[`m${index + 1}ToJson`](value)], [text, text]);
    deepStrictEqual(module[`m${index + 1}FromJson`](text), module[`decodeM${index + 1}`](encoded[i]));
    deepStrictEqual(toJson(readValue(generated.protocol.messages[index].type, text)), toJson(value));
  });
  return { module, print };
}

const WRONG = [
  "null",
  '"Nope"',
  '"\\ud800"',
  "-1",
  "0.5",
  '"NaN"',
  '"-0"',
  "1e300",
  '"18446744073709551616"',
  "true",
  "[]",
  "{}",
];

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`C, TypeScript and the commands have one JSON form for drawn protocol ${seed}`, async () => {
    const generated = await generate(declarationOf(fc.sample(fc.noBias(anyFields(3)), { seed, numRuns: BREADTH })));
    assertCleanC(generated, { json: true });
    const { messages } = generated.protocol;
    const jobs = messages.flatMap(({ type }, index) =>
      fc.sample(anyValue(type), { seed, numRuns: 12 }).map((value) => [index, value]),
    );
    const { module, print } = await assertSameJson(generated, jobs);

    for (const line of print(jobs.map(([index]) => `${index} 0\n`).join(""))
      .trimEnd()
      .split("\n"))
      JSON.parse(line);

    jobs.forEach(([index, value], i) => {
      const { type } = messages[index];
      let parts = 0;
      const wrong = JSON.parse(WRONG[i % WRONG.length]);
      const text = JSON.stringify(toJson(value), (_, part) => (parts++ === i % 7 ? wrong : part));
      JSON.parse(module[`m${index + 1}ToJson`](JSON.parse(text)));
      const parse = () => module[`m${index + 1}FromJson`](text);
      if (misfitOf(type, readValue(type, text)))
        assert.throws(parse, (error) => error instanceof module.WireError, text);
      else deepStrictEqual(toJson(parse()), toJson(readValue(type, text)));
    });
  });
}

const floats = (bits) =>
  generate(
    `export const M1 = message({ id: 1, fields: { x: f${bits} } }); export default protocol({ name: "drawn" });`,
  );
const jobsOf = (numbers) => numbers.map((x) => [0, { x }]);

test("C prints each double with JavaScript's digits", async () => {
  const powers = (base, least, most) => Array.from({ length: most - least + 1 }, (_, i) => base(least + i));
  const edges = [...powers((n) => 2 ** n, -1074, 1023), ...powers((n) => Number(`1e${n}`), -323, 308)];
  const drawn = fc.sample(fc.noBias(fc.double()), { seed: 1, numRuns: 500 * EFFORT });
  const near = powers((n) => Number(`1e${n}`), -30, 30).flatMap((x) => [
    x * (1 + 2 ** -52),
    x * (1 - 2 ** -53),
    x * 1.25,
  ]);
  const ties = powers((n) => 2 ** 50 + n / 4, 0, 40);
  await assertSameJson(await floats(64), jobsOf([...edges, ...near, ...ties, ...drawn, Number.MAX_VALUE, 0, -0, NaN]));
});

for (const [name, processor] of Object.entries({ "is big-endian": MIPS, "has an int of 16 bits": AVR })) {
  test(`and each float, where the processor ${name}`, async () => {
    const numbers = [0.1, -1e-45, 3.4e38, 1, 16777216, -Infinity].map(Math.fround);
    await assertSameJson(await floats(32), jobsOf(numbers), processor);
  });
}

const KINDS = `
  export const Mode = enumeration(["Off", "On"]);
  export const Name = text(3), Flag = bool, Big = i64, Row = array(u8, 2), Maybe = optional(u8), Few = list(u8, 2);
  export const Grid = array(Row, 2), Down = scaled(u8, { step: 0.5, offset: -3 });
  export const Shape = union({ Dot: null, Ring: Maybe });
  export const Saved = record({ mode: Mode.default("On"), name: Name, few: Few, shape: Shape });
  export const Used = message({ id: 1, fields: { cell: u8 } });
  export default protocol({ name: "app" });`;
const kinds = await generate(KINDS);
const app = await importGenerated(kinds);
const shown = (calls) => calls.map((call) => `{ char buf[200]; app_${call}, buf, sizeof buf); puts(buf); }`).join("\n");

test("each kind of named type prints itself", () => {
  assertCleanC(kinds, { json: true });
  assertCleanTypeScript(kinds);
  const calls = [
    ["mode_to_json(APP_MODE_ON", app.modeToJson("On"), '"On"'],
    ['name_to_json((app_name_t){"\\x1b\\t\\1"}', app.nameToJson("\x1b\t\x01"), '"\\u001b\\t\\u0001"'],
    ["flag_to_json(true", app.flagToJson(true), "true"],
    ["big_to_json(INT64_MIN", app.bigToJson(-(2n ** 63n)), '"-9223372036854775808"'],
    ["row_to_json((app_row_t){1, 2}", app.rowToJson([1, 2]), "[1,2]"],
    ["maybe_to_json(&(app_maybe_t){0}", app.maybeToJson(undefined), "null"],
    ["down_to_json(1", app.downToJson(-2.5), "-2.5"],
    ["shape_to_json(&(app_shape_t){APP_SHAPE_RING}", app.shapeToJson({ kind: "Ring" }), '{"kind":"Ring"}'],
  ];
  const inC = runC(kinds, shown(calls.map(([call]) => call))).split("\n");
  calls.forEach(([, inTypeScript, text], i) => assert.equal([inC[i], inTypeScript], [text, text]));
});

test("an invalid value shows what is wrong with it", () => {
  const saved = `saved_to_json(&(app_saved_t){9, {'a', (char)0xFF, 'c', (char)0xC3}, {200, {1, 2}}, {7}}`;
  assert.is(
    runC(kinds, shown([saved])),
    '{"mode":9,"name":"a\\ufffdc\\ufffd","few":[1,2,"TOO_LONG: 200"],"shape":{"kind":7}}\n',
  );
});

test("reading fills in defaults, and names what does not fit", () => {
  const rest = '"name":"","shape":{"kind":"Dot"}';
  assert.equal(app.savedFromJson(`{"few":[],${rest}}`), { mode: "On", name: "", few: [], shape: { kind: "Dot" } });
  for (const [text, code, path] of [
    ["{", "WRONG_TYPE", ""],
    [`{"few":[1,256],${rest}}`, "OUT_OF_RANGE", "few[1]"],
    [`{"few":[],"mdoe":"On",${rest}}`, "WRONG_TYPE", "mdoe"],
    [`{${rest}}`, "WRONG_TYPE", "few"],
  ]) {
    assert.throws(
      () => app.savedFromJson(text),
      (error) => error.code === code && error.path === path,
      text,
    );
  }
  assert.throws(() => app.bigFromJson("9007199254740993"), /digits in quotes/);
});

test("a secret prints as a mask wherever it is, and the mask is not read back", async () => {
  const generated = await generate(`
    export const Pin = text(4).writeOnly(), Word = text(4);
    export const Keys = struct({ open: Word, shut: Word.writeOnly(), pin: Pin, key: optional(bytes(2).writeOnly()) });
    export const Either = union({ Key: bytes(2).writeOnly() }), Patch = partial(Keys), Only = struct({ pin: Pin });
    export default protocol({ name: "app" });`);
  assertCleanC(generated, { json: true });
  const module = await importGenerated(generated);
  const key = Uint8Array.of(7);
  const calls = [
    ['pin_to_json((app_pin_t){"1234"}', module.pinToJson("1234"), '"***"'],
    [
      'keys_to_json(&(app_keys_t){"a", "b", "c", {true, {1, {7}}}}',
      module.keysToJson({ open: "a", shut: "b", pin: "c", key }),
      '{"open":"a","shut":"***","pin":"***","key":"***"}',
    ],
    [
      "either_to_json(&(app_either_t){APP_EITHER_KEY, {{1, {7}}}}",
      module.eitherToJson({ kind: "Key", value: key }),
      '{"kind":"Key","value":"***"}',
    ],
    ['patch_to_json(&(app_patch_t){.shut = {true, "b"}}', module.patchToJson({ shut: "b" }), '{"shut":"***"}'],
  ];
  const inC = runC(generated, shown(calls.map(([call]) => call))).split("\n");
  calls.forEach(([, inTypeScript, text], i) => assert.equal([inC[i], inTypeScript], [text, text]));
  assert.equal(module.patchFromJson('{"shut":"b"}'), { shut: "b" });
  assert.throws(() => module.patchFromJson('{"shut":"***"}'), /mask/);
});

test("a page and a program pay only for the JSON that they use", () => {
  const bundle = (name) => {
    const stdin = { contents: `export { ${name} } from "./ts/index.ts";`, resolveDir: kinds.folder };
    return buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles[0].text;
  };
  assert.not.match(bundle("encodeUsed"), /json|Form\b/i);
  assert.not.match(bundle("usedToJson"), /savedForm|downForm|valueOfJson/);
  const flags = ["-O1", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"];
  const program = (call) =>
    buildProgram(kinds, `#include "app.h"\nint main(void) { app_used_t msg = {0}; return ${call}; }`, flags);
  assert.not.match(readFileSync(program("app_used_decode(&msg, NULL, 0)"), "latin1"), /to_json|wire_json_|"kind"/);
  assert.not.match(run("nm", [program("(int)app_used_to_json(&msg, NULL, 0)")]), /saved|wire_big|json_float/);
});

test.run();
