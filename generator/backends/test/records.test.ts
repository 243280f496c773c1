import { deepStrictEqual } from "node:assert";
import { inspect } from "node:util";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compareProtocols } from "../../evolution/compare.ts";
import { forward } from "../../evolution/test/carry.ts";
import { packedRecord } from "../../evolution/witness/index.ts";
import { compileSmall, linkedSize } from "../../../bench/c/build.ts";
import { anyDamage, anyFields, anyValue, BREADTH, EFFORT } from "../../../testing/arbitrary.ts";
import { flatten } from "../../../testing/c-values.ts";
import { assertCleanC, assertCleanTypeScript, AVR, MIPS, runC, sourcesOf } from "../../../testing/compilers.ts";
import { declare, protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { mutated, withModifiers } from "../../../testing/mutate.ts";
import { inVersion1, packedBytes, recordsOf } from "../../../testing/records.ts";
import { render } from "../index.ts";
import { drivenRecords } from "./driven.ts";

/** Bytes with the checksum made right again. */
const resealed = (bytes) => packedRecord(Buffer.from(bytes).readUInt32LE(), bytes.subarray(4, -4));

function codeOf(action) {
  try {
    action();
    return "OK";
  } catch (error) {
    return error.code ?? error;
  }
}

const radio = await generate(`
  export const Sound = record({ volume: int(0, 10), muted: bool });
  export const Nothing = record({});
  export const Owner = record({ name: text(20) });
  export const Ping = message({ id: 1 });
  export default protocol({ name: "radio" });`);
const module = await importGenerated(radio);

test("the manual's example has the same bytes in both languages", () => {
  const expected = "57505232ab0280ec4f39ca01decd9a39120760eecc7a1101a9ea8d06";
  assert.is(Buffer.from(module.encodeSound({ volume: 7, muted: true })).toString("hex"), expected);
  const inC = `uint8_t buf[RADIO_SOUND_MAX_SIZE]; size_t len;
    assert(radio_sound_encode(&(radio_sound_t){ 7, true }, buf, sizeof buf, &len) == RADIO_OK);
    for (size_t i = 0; i < len; i++) printf("%02x", buf[i]);`;
  assert.is(runC(radio, inC), expected);
});

test("encodeInto writes at its offset alone, and refuses a bad offset or a tight buffer", () => {
  for (const [name, value] of [
    ["Nothing", {}],
    ["Owner", { name: "Zoë" }],
  ]) {
    const bytes = module[`encode${name}`](value);
    const into = (buffer, offset) => module[`encode${name}Into`](value, buffer, offset);
    const buffer = new Uint8Array(bytes.length + 9).fill(0xa5);
    assert.is(into(buffer, 3), bytes.length);
    assert.equal([...buffer], [...Array(3).fill(0xa5), ...bytes, ...Array(6).fill(0xa5)]);
    assert.equal(module[`decode${name}`](buffer.subarray(3, -6)), value);
    assert.is(into(buffer, 9), bytes.length);
    for (const offset of [10, 100, -1, 0.5, NaN])
      assert.is(
        codeOf(() => into(buffer, offset)),
        "NO_ROOM",
      );
  }
});

test("what is not a record is refused with a code", () => {
  assert.is(
    codeOf(() => module.decodeSound("8d4ed0841788412aa5")),
    "WRONG_TYPE",
  );
  assert.is(
    codeOf(() => module.decodeSound(module.encodeNothing())),
    "UNKNOWN_LAYOUT",
  );
  assert.is(
    codeOf(() => module.decodeSound(new Uint8Array(4))),
    "DAMAGED",
  );
  assert.is(
    codeOf(() => module.encodeSound({ volume: 11, muted: true })),
    "OUT_OF_RANGE",
  );
});

test("a load says which fields it could not use, and puts in the fallback, a default or zero", async () => {
  const generated = await generate(`
    export const A = record({ n: u16, mode: enumeration(["Eco"]), temp: scaled(u8, { step: 0.5 }), xs: list(u16, 2), at: struct({ x: u8 }) }).formerly("R");
    export const B = record({
      n: u8.default(1).fallback(255), mode: enumeration(["On", "Off"]), temp: scaled(u8, { step: 1 }).default(20),
      xs: list(u8, 2).default([9]), at: struct({ x: u8, y: u8 }).default({ x: 1, y: 2 }), fresh: int(3, 9),
    }).formerly("R");
    export default protocol({ name: "app" });`);
  const both = await drivenRecords(generated);
  const value = { n: 300, mode: "Eco", temp: 7, xs: [1, 300], at: { x: 5 } };
  const bytes = both.save("A", value);
  const loaded = both.load("B", bytes);
  assert.equal(loaded, { n: 255, mode: "On", temp: 20, xs: [9], at: { x: 5, y: 2 }, fresh: 3 });
  assert.equal(both.unread("B", bytes), ["n", "mode", "temp", "xs", "fresh"]);
  assert.equal(both.load("A", both.save("B", { ...loaded, n: 4 }, bytes)), { ...value, n: 4 });
  both.check();
});

test("a float is read at the other width as a cast would give it, and big-endian and 16-bit processors agree", async () => {
  const others = "big: sint(64), small: int(-300, 5), name: optional(text(3))";
  const generated = await generate(`
    export const Wide = record({ x: f64.default(1), ${others} }).formerly("R");
    export const Narrow = record({ x: f32.default(1), ${others} }).formerly("R");
    export default protocol({ name: "app" });`);
  const narrow = await generate(`export const Narrow = record({ x: f32.default(1), ${others} }).formerly("R");
    export default protocol({ name: "app" });`);
  const all = [await drivenRecords(generated), await drivenRecords(generated, MIPS), await drivenRecords(narrow, AVR)];
  const edges = [
    0,
    -0,
    0.1,
    1e-40,
    2 ** -149,
    2 ** -150,
    3 * 2 ** -150,
    1 + 2 ** -24,
    1 + 3 * 2 ** -24,
    2 ** 128 - 2 ** 103,
  ];
  for (const x of [
    ...edges,
    1e300,
    -Infinity,
    NaN,
    ...fc.sample(fc.double({ min: -1e39, max: 1e39 }), { seed: 1, numRuns: 30 }),
  ]) {
    const value = { x, big: -(2n ** 63n), small: -256, name: "é" };
    const bytes = all[0].save("Wide", value);
    const fitted = { ...value, x: Number.isFinite(x) === Number.isFinite(Math.fround(x)) ? Math.fround(x) : 1 };
    for (const both of all) deepStrictEqual(both.load("Narrow", bytes), fitted);
    const saved = all.map((both) => both.save("Narrow", { ...fitted, small: -1 }, bytes))[0];
    for (const both of all.slice(0, 2)) {
      deepStrictEqual(both.load("Wide", saved), { ...value, small: -1 });
      deepStrictEqual(both.load("Wide", both.save("Narrow", fitted)), fitted);
    }
  }
  for (const both of all) both.check();
});

test("a C encoder refuses what a decoder could not give", async () => {
  const generated = await generate(`
    export const R = record({ n: int(-3, 9), mode: enumeration(["On"]), pick: union({ A: u8 }), xs: list(u8, 2), name: text(2) });
    export default protocol({ name: "app" });`);
  const faults = {
    "r.n = -4": "OUT_OF_RANGE",
    "r.mode = 1": "UNKNOWN_MEMBER",
    "r.pick.kind = 1": "UNKNOWN_ARM",
    "r.xs.count = 3": "TOO_LONG",
    'memcpy(r.name, "abc", 3)': "TOO_LONG",
    "r.name[0] = (char)0xFF": "BAD_TEXT",
  };
  const checks = Object.entries(faults).map(
    ([fault, code]) => `{ app_r_t r = {0}; uint8_t stored[APP_R_MAX_SIZE], buf[2 * APP_R_MAX_SIZE]; size_t len;
      assert(app_r_encode(&r, stored, sizeof stored, &len) == APP_OK);
      ${fault};
      assert(app_r_update(&r, stored, len, buf, sizeof buf, &len) == APP_ERR_${code}); }`,
  );
  runC(generated, checks.join("\n"));
});

test("a record takes and refuses the same values as a message, with the same code and path, also beside a format", async () => {
  const fields = `{ on: bool, n: int(0, 9), big: u64, x: f32, y: f64, t: scaled(u8, { step: 0.5 }), mode: enumeration(["A"]), name: text(2), key: bytes(2),
    pair: array(u8, 2), rows: list(struct({ toString: optional(u8) }), 2), pick: union({ A: u8, B: null }), maybe: optional(u8) }`;
  const generated =
    await generate(`export const R = record(${fields}); export const M = message({ id: 1, fields: ${fields} });
    export default protocol({ name: "app" });`);
  const { encodeM, encodeR } = await importGenerated(generated);
  const good = {
    on: true,
    n: 1,
    big: 1n,
    x: 1,
    y: 1,
    t: 1,
    mode: "A",
    name: "",
    key: new Uint8Array(),
    pair: [1, 2],
    rows: [{}],
    pick: { kind: "B" },
  };
  const odd = [
    undefined,
    null,
    true,
    1,
    0.5,
    -1,
    1e99,
    NaN,
    1n,
    "",
    "A",
    "abc",
    "\0",
    [],
    [1, 300],
    [1, 2, 3],
    [{ toString: 300 }],
    [null],
    {},
  ];
  const outcome = (encode, value) => {
    try {
      return encode(value) && "OK";
    } catch (error) {
      return `${error.code} ${error.path}`;
    }
  };
  const differences = [...Object.keys(good), "maybe"].flatMap((field) =>
    [...odd, new Uint8Array(2), new Uint8Array(3), { kind: "A" }, { kind: "C" }].flatMap((value) => {
      const [inMessage, inRecord] = [encodeM, encodeR].map((encode) => outcome(encode, { ...good, [field]: value }));
      return inMessage === inRecord ? [] : `${field} = ${inspect(value)}: ${inMessage}, but ${inRecord}`;
    }),
  );
  assert.is(differences.join("\n"), "");
  assertCleanC(
    await generate(`export const R = record(${fields}); export const M = message({ id: 1, fields: { n: u16 } });
    export default protocol({ name: "app", format: { byteOrder: "big", envelope: envelope({ id: u8, footer: [10] }) } });`),
  );
});

test("two names with one key are a diagnostic", async () => {
  const { diagnostics } = await declare(
    `export const R = record({ plumless: u8, buckeroo: u8 }); export default protocol({ name: "app" });`,
  );
  assert.equal(
    diagnostics.map(({ code }) => code),
    ["key-collision"],
  );
});

test("the reader and the writer take at most 4 KB on rv32imac, and a release adds nothing", async () => {
  const source = (fields) => `export const R = record({ n: u8, ${fields} }); export default protocol({ name: "app" });`;
  const flash = async (...args) => {
    const generated = await generate(...args);
    const objects = compileSmall(sourcesOf(generated), [`-I${generated.folder}/include`]);
    return linkedSize(objects, ["app_r_update", "app_r_decode"]).flash;
  };
  const TABLES = 3 * 40 + 2 * 8 + 16;
  const size = await flash(source(""));
  assert.ok(size - TABLES <= 4096, `they take ${size - TABLES}`);
  const [later, releases] = [source("m: u8.default(1)"), [{ label: "1", protocol: await protocolOf(source("")) }]];
  assert.is(await flash(later, releases), await flash(later));
});

test("a bundle holds only the records that it uses", () => {
  const bundle = (names) => {
    const stdin = { contents: `export { ${names} } from "./ts/index.ts";`, resolveDir: radio.folder };
    return buildSync({ stdin, bundle: true, format: "esm", write: false, tsconfigRaw: {} }).outputFiles[0].text;
  };
  assert.match(bundle("decodeSound"), "crc32");
  assert.not.match(bundle("decodeSound"), /"Owner"|Nothing|saveRecord/);
  assert.not.match(bundle("encodePing"), /Sound|crc32/);
});

test("a protocol with no record, default or partial gets no code for them", async () => {
  const { compiled } = await generate(
    'export const Ping = message({ id: 1 }); export default protocol({ name: "radio" });',
  );
  const { files } = render(compiled);
  assert.not.match([...files.keys()].join(), /record|nvs|crc|stored|structs/);
  assert.not.match(files.get("ts/index.ts"), /crc32|stored/i);
});

test("a user's name wins over those that records use", async () => {
  const generated = await generate(`
    export const Record = record({ saveRecord: u8, writeRecord: u8, payload: text(3), size: u8, err: bool });
    export const writeRecord = 1, readRecord = 2, crc32 = 3, storedRecord = 4, recordMaxStoredSize = 5;
    export const RecordLoad = table(enumeration(["A"]), u8, { A: 6 });
    export default protocol({ name: "store" });`);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const names = await importGenerated(generated);
  const value = { saveRecord: 1, writeRecord: 2, payload: "abc", size: 3, err: true };
  assert.equal(names.decodeRecord(names.encodeRecord(value)), value);
  assert.equal([names.writeRecord, names.readRecord, names.crc32, names.storedRecord], [1, 2, 3, 4]);
  assert.is(runC(generated, 'printf("%d %d", STORE_RECORD_MAX_STORED_SIZE, STORE_RECORD_MAX_STORED_SIZE_);'), "5 48");
});

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`C and TypeScript agree on drawn records ${seed}: their own, another build's, in version 1, and damaged`, async () => {
    const drawn = fc
      .sample(fc.noBias(anyFields(2)), { seed, numRuns: BREADTH })
      .map((type, i) => withModifiers(type, seed * 100 + i));
    const old = await protocolOf(recordsOf(drawn));
    const current = await protocolOf(recordsOf(drawn.map((type, i) => mutated(type, seed * 7919 + i * 104729))));
    const pairs = compareProtocols(inVersion1(old), current).records;
    const retired = pairs.filter(({ verdict }) => verdict === "breaking").map((pair) => pair.old.name);
    assert.ok(retired.length > 0 && pairs.some(({ verdict }) => verdict === "bridged"));

    const generated = await generate(current, [{ label: "1", protocol: inVersion1(old), retired }]);
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    const before = await importGenerated(await generate(old));
    const both = await drivenRecords(generated);

    generated.compiled.records.forEach(({ definition: { name, type }, size }, index) => {
      const samples = (of) => fc.sample(anyValue(of), { seed, numRuns: 6 });
      const values = samples(type);
      const holds = (bytes, value) => deepStrictEqual(flatten(type, both.load(name, bytes)), flatten(type, value));
      const refuses = (bytes, code) =>
        assert.is(
          codeOf(() => both.load(name, bytes)),
          code,
        );
      const savesOver = (bytes) => {
        for (const value of values.slice(0, 3)) holds(both.save(name, value, bytes), value);
        if (codeOf(() => both.load(name, bytes)) !== "OK") return;
        const value = both.load(name, bytes);
        const saved = both.save(name, value, bytes);
        holds(saved, value);
        deepStrictEqual(both.save(name, value, saved), saved);
      };
      values.forEach((value, i) => {
        const bytes = both.save(name, value);
        assert.ok(bytes.length >= size.min && bytes.length <= size.max);
        holds(bytes, value);
        refuses(bytes.subarray(0, i), "DAMAGED");
        for (const damaged of fc.sample(anyDamage(bytes), { seed: seed + i, numRuns: 3 })) {
          if (Buffer.compare(damaged, bytes) !== 0) refuses(damaged, "DAMAGED");
          if (damaged.length >= 8) savesOver(resealed(damaged));
        }
      });
      const { old: was, verdict } = pairs[index];
      for (const value of samples(was.type)) {
        const [bytes, packed] = [before[`encode${name}`](value), packedBytes(was, value)];
        savesOver(bytes);
        if (verdict === "breaking") refuses(packed, "UNKNOWN_LAYOUT");
        else holds(packed, verdict === "bridged" ? forward(was.type, type, value) : value);
        if (verdict !== "breaking" && both.unread(name, bytes).length === 0) holds(bytes, both.load(name, packed));
      }
    });
    both.check();
  });
}

test.run();
