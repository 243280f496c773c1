import { deepStrictEqual } from "node:assert";
import { crc32 } from "node:zlib";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compareProtocols } from "../../evolution/compare.ts";
import { forward } from "../../evolution/test/carry.ts";
import { encode } from "../../codec/interpreter.ts";
import { anyDamage, anyFields, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { flatten } from "../../../testing/c-values.ts";
import { assertCleanC, assertCleanTypeScript, runC } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { mutated, withModifiers } from "../../../testing/mutate.ts";
import { sourceOf } from "../../../testing/source.ts";
import { render } from "../index.ts";
import { cNames } from "../c/index.ts";
import { driven } from "./driven.ts";

const recordsOf = (types) =>
  `${types.map((type, i) => `export const R${i} = ${sourceOf(type).replace(/^struct/, "record")};`).join("\n")}
  export default protocol({ name: "drawn" });`;

/** The format as the manual gives it, with zlib's CRC. */
function sealed(fingerprint, payload) {
  const bytes = Buffer.concat([Buffer.alloc(4), payload, Buffer.alloc(4)]);
  bytes.writeUInt32LE(fingerprint);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return new Uint8Array(bytes);
}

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
  const expected = "8d4ed0841788412aa5";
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

test("a bundle holds only the records that it uses", () => {
  const bundle = (names) => {
    const stdin = { contents: `export { ${names} } from "./ts/index.ts";`, resolveDir: radio.folder };
    return buildSync({ stdin, bundle: true, format: "esm", write: false, tsconfigRaw: {} }).outputFiles[0].text;
  };
  assert.match(bundle("decodeSound"), "crc32");
  assert.not.match(bundle("decodeSound"), /Owner|Nothing|sealRecord|TextDecoder/);
  assert.not.match(bundle("encodePing"), /Sound|crc32/);
});

test("a protocol with no record, default or partial gets no code for them", async () => {
  const { compiled } = await generate(
    'export const Ping = message({ id: 1 }); export default protocol({ name: "radio" });',
  );
  const { files } = render(compiled);
  assert.not.match([...files.keys()].join(), /record|nvs|crc|envelope|structs/);
  assert.not.match(files.get("ts/index.ts"), /crc32|sealRecord|payloadIn/);
});

test("a user's name wins over those that records use", async () => {
  const generated = await generate(`
    export const Record = record({ sealRecord: u8, writeRecord: u8, payload: text(3), size: u8, err: bool });
    export const writeRecord = 1, readRecord = 2, crc32 = 3, payloadIn = 4, recordMaxStoredSize = 5;
    export const RecordLoad = table(enumeration(["A"]), u8, { A: 6 });
    export default protocol({ name: "store" });`);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const names = await importGenerated(generated);
  const value = { sealRecord: 1, writeRecord: 2, payload: "abc", size: 3, err: true };
  assert.equal(names.decodeRecord(names.encodeRecord(value)), value);
  assert.equal([names.writeRecord, names.readRecord, names.crc32, names.payloadIn], [1, 2, 3, 4]);
  assert.is(runC(generated, 'printf("%d %d", STORE_RECORD_MAX_STORED_SIZE, STORE_RECORD_MAX_STORED_SIZE_);'), "5 16");
});

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`C and TypeScript agree on drawn records ${seed}, old, new and damaged`, async () => {
    const drawn = fc
      .sample(fc.noBias(anyFields(2)), { seed, numRuns: 40 })
      .map((type, i) => withModifiers(type, seed * 100 + i));
    const old = await protocolOf(recordsOf(drawn));
    const current = await protocolOf(recordsOf(drawn.map((type, i) => mutated(type, seed * 7919 + i * 104729))));
    const pairs = compareProtocols(old, current).records;
    const retired = pairs.filter(({ verdict }) => verdict === "breaking").map((pair) => pair.old.name);
    assert.ok(retired.length > 0 && pairs.some(({ verdict }) => verdict === "bridged"));

    const generated = await generate(current, [{ label: "1", protocol: old, retired }]);
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    const [before, now] = [await importGenerated(await generate(old)), await importGenerated(generated)];
    const names = cNames(generated.compiled);
    const inC = driven(
      generated,
      current.records.map(({ name, type }) => ({
        type,
        maxSize: names.macro(name, "MaxSize"),
        encode: `return ${names.codec(name, "encode")}(msg, buf, cap, len);`,
        decode: `return ${names.codec(name, "decode")}(msg, buf, len);`,
      })),
    );

    const jobs = generated.compiled.records.flatMap(
      ({ definition: { name, type }, current: layout, encode: encoder }, index) => {
        const samples = (of) => fc.sample(anyValue(of), { seed, numRuns: 6 });
        const reading = (bytes, code) => {
          const found = codeOf(() => now[`decode${name}`](bytes));
          if (code) assert.is(found, code);
          const numbers = found === "OK" ? flatten(type, now[`decode${name}`](bytes)) : [];
          return { input: ["d", index, bytes.length, ...bytes], output: [found, ...numbers] };
        };
        const holding = (bytes, value) => {
          const job = reading(bytes, "OK");
          deepStrictEqual(job.output.slice(1), flatten(type, value));
          return job;
        };
        const fromCurrent = samples(type).flatMap((value, i) => {
          const bytes = now[`encode${name}`](value);
          const payload = encode(encoder, value);
          deepStrictEqual(bytes, sealed(layout.fingerprint, payload));
          const damaged = (whole) =>
            fc
              .sample(anyDamage(whole), { seed: seed + i, numRuns: 4 })
              .filter((each) => Buffer.compare(each, whole) !== 0);
          return [
            { input: ["e", index, ...flatten(type, value)], output: ["OK", ...bytes] },
            holding(bytes, value),
            reading(bytes.subarray(0, i), "DAMAGED"),
            reading(sealed((layout.fingerprint ^ 1) >>> 0, payload), "UNKNOWN_LAYOUT"),
            ...damaged(bytes).map((each) => reading(each, "DAMAGED")),
            ...(payload.length > 0 ? damaged(payload) : [Uint8Array.of(0)]).map((each) =>
              reading(sealed(layout.fingerprint, each)),
            ),
          ];
        });
        const { old: was, verdict } = pairs[index];
        const fromOld = samples(was.type).map((value) => {
          const bytes = before[`encode${name}`](value);
          if (verdict === "breaking") return reading(bytes, "UNKNOWN_LAYOUT");
          return holding(bytes, verdict === "bridged" ? forward(was.type, type, value) : value);
        });
        return [...fromCurrent, ...fromOld];
      },
    );
    inC(jobs);
  });
}

test.run();
