import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { generateDevice } from "../../../dsl/devices/test/load.ts";
import { drawnFormat, drawnWithBridges } from "../../../fuzz/protocols.ts";
import { anyDamage, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { AVR, buildProgram, MIPS, run } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { wireSize } from "../../model/sizes.ts";
import { holdsF64 } from "../c/types.ts";

/** Each layout encodes drawn values, and decodes their bytes whole and damaged. ThreeCodecs throws if C disagrees. */
async function assertAgrees(processor, generated, seed) {
  const codecs = await ThreeCodecs.of(generated, processor);
  const values = generated.compiled.messages.flatMap(({ definition, current, bridges }) =>
    [current, ...bridges].flatMap(({ fingerprint }) =>
      fc
        .sample(anyValue(definition.type), { seed, numRuns: 8 })
        .map((value) => ({ message: definition.name, fingerprint, value })),
    ),
  );
  const sent = codecs.run(values).flatMap(({ bytes }, i) => (bytes ? { ...values[i], value: undefined, bytes } : []));
  assert.ok(sent.length > values.length / 2, "most values were encoded");
  assert.ok(codecs.run(sent).every(({ code }) => code === "OK"));
  const damaged = sent.flatMap((job, i) =>
    fc.sample(anyDamage(job.bytes), { seed: seed + i, numRuns: 4 }).map((bytes) => ({ ...job, bytes })),
  );
  assert.ok(codecs.run(damaged).some(({ code }) => code !== "OK"));
}

test("the emulated processor is big-endian, and has 32 bits", () => {
  const main = `#include <stdio.h>
    int main(void) { const unsigned n = 0x01020304; printf("%d %zu", *(const char *)&n, sizeof(size_t)); }`;
  assert.is(run(MIPS.emulator, [buildProgram([], main, MIPS.flags, MIPS.compiler)]), "1 4");
});

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`32-bit big-endian C agrees on drawn protocol ${seed}, and on its bridges`, async () => {
    const generated = await drawnWithBridges(seed, 32);
    assert.ok(generated.compiled.messages.some(({ bridges }) => bridges.length > 0));
    await assertAgrees(MIPS, generated, seed);
  });

  test(`32-bit big-endian C agrees on drawn format ${seed}`, async () => {
    await assertAgrees(MIPS, await drawnFormat(seed, 20), seed);
  });
}

test("32-bit big-endian C agrees on a little-endian device with a length and a checksum", async () => {
  await assertAgrees(MIPS, await generateDevice("ubx"), 1);
});

/** Its objects have at most 32 KB. */
const suitsAvr = (type) => !holdsF64(type) && wireSize(type).max < 8000;

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`C with a 16-bit int agrees on drawn protocol ${seed}, and on its bridges`, async () => {
    await assertAgrees(AVR, await drawnWithBridges(seed, 16, suitsAvr), seed);
  });

  test(`C with a 16-bit int agrees on drawn format ${seed}`, async () => {
    await assertAgrees(AVR, await drawnFormat(seed, 10, suitsAvr), seed);
  });
}

test("C with a 16-bit int agrees on a device with a length and a checksum", async () => {
  await assertAgrees(AVR, await generateDevice("ubx"), 1);
});

test("a count or a length past 16 bits is not cut to a size_t of 16 bits", async () => {
  const generated = await generate(`
    export const Items = message({ id: 1, fields: { a: list(u16, 4, { count: u32 }) } });
    export const Words = message({ id: 2, fields: { a: text(4, { count: u32 }) } });
    export const Counted = message({ id: 3, fields: { n: countOf("a", u32), a: list(u16, 4) } });
    export const Sized = message({ id: 4, fields: { n: byteLengthOf("a", u32), a: list(u8, 4) } });
    export const Twice = message({ id: 5, fields: { n: countOf("a", u8), size: byteLengthOf("a", u32), a: list(u8, 4) } });
    export default protocol({ name: "app", format: { byteOrder: "little", bitOrder: "lsb", envelope: envelope({ id: u8 }) } });`);
  const frames = {
    Items: [1, 1, 0, 1, 0, 7, 7],
    Words: [2, 1, 0, 1, 0, 65],
    Counted: [3, 1, 0, 1, 0, 7, 7],
    Sized: [4, 1, 0, 1, 0, 7],
    Twice: [5, 1, 1, 0, 1, 0, 7],
  };
  const jobs = Object.entries(frames).map(([message, bytes]) => ({ message, bytes: Uint8Array.from(bytes) }));
  assert.ok((await ThreeCodecs.of(generated, AVR)).run(jobs).every(({ code }) => code !== "OK"));
});

test("C with a 16-bit int agrees on messages of more than 65,535 bits", async () => {
  const generated = await generate(`
    export const Packed = message({ id: 1, fields: { a: list(uint(15), 4400), end: uint(3) } });
    export const Fixed = message({ id: 2, fields: { on: bool, a: array(uint(31), 2200), end: optional(u8) } });
    export const Blob = message({ id: 3, fields: { on: optional(bool), a: bytes(9000), end: uint(3) } });
    export default protocol({ name: "app" });`);
  const numbers = (length, limit) => Array.from({ length }, (_, i) => (i * 48_271) % limit);
  const values = [
    { message: "Packed", value: { a: numbers(4400, 2 ** 15), end: 5 } },
    { message: "Fixed", value: { on: true, a: numbers(2200, 2 ** 31), end: 9 } },
    { message: "Blob", value: { on: true, a: Uint8Array.from(numbers(9000, 256)), end: 5 } },
  ];
  const codecs = await ThreeCodecs.of(generated, AVR);
  const sent = codecs.run(values).map(({ bytes }, i) => ({ message: values[i].message, bytes }));
  const cut = sent.map(({ message, bytes }) => ({ message, bytes: bytes.subarray(0, 900) }));
  assert.equal(
    codecs.run([...sent, ...cut]).map(({ code }) => code),
    [...Array(3).fill("OK"), ...Array(3).fill("TRUNCATED")],
  );
});

test.run();
