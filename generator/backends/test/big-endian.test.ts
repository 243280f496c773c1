import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { generateDevice } from "../../../dsl/devices/test/load.ts";
import { drawnFormat, drawnWithBridges } from "../../../fuzz/protocols.ts";
import { anyDamage, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { buildProgram, MIPS, run } from "../../../testing/compilers.ts";

/** Each layout encodes drawn values, and decodes their bytes whole and damaged. ThreeCodecs throws if C disagrees. */
async function assertAgreesOnMips(generated, seed) {
  const codecs = await ThreeCodecs.of(generated, MIPS);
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
    await assertAgreesOnMips(generated, seed);
  });

  test(`32-bit big-endian C agrees on drawn format ${seed}`, async () => {
    await assertAgreesOnMips(await drawnFormat(seed, 20), seed);
  });
}

test("32-bit big-endian C agrees on a little-endian device with a length and a checksum", async () => {
  await assertAgreesOnMips(await generateDevice("ubx"), 1);
});

test.run();
