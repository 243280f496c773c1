import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { digestsOf } from "../../evolution/compare.ts";
import { readSnapshot } from "../../model/snapshot/read.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { canBeLowered, withForms } from "../../../testing/arbitrary-forms.ts";
import { anyDamage, anyFields, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { declarationOf } from "../../../testing/source.ts";
import { referenceBytes, REFUSED } from "./reference.ts";

const ORDERS = ["big", "little"].flatMap((byteOrder) => ["msb", "lsb"].map((bitOrder) => ({ byteOrder, bitOrder })));

/** With a footer, something always follows the payload. */
const FOOTERS = [[], [], [0x0d, 0x0a]];

for (let seed = 0; seed < 4 * EFFORT; seed++) {
  const [order, footer] = [ORDERS[seed % 4], FOOTERS[seed % 3]];
  test(`stated lengths, tags and constants in drawn format ${seed} give the manual's bytes everywhere`, async () => {
    const drawn = fc.sample(fc.noBias(anyFields(2)), { seed, numRuns: 120 });
    const stated = drawn.map((type, i) => withForms(type, seed * 7919 + i * 104729));
    const envelope = footer.length > 0 ? `envelope: envelope({ id: u8, footer: [${footer}] })` : "";
    const format = `format: { byteOrder: "${order.byteOrder}", bitOrder: "${order.bitOrder}", ${envelope} }`;
    const generated = await generate(
      declarationOf(stated.filter((type) => canBeLowered(type, order)).slice(0, 20), format),
    );
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    const stored = readSnapshot(writeSnapshot(generated.protocol), "snapshot.json");
    assert.equal(stored.diagnostics, []);
    assert.equal([...digestsOf(stored.protocol).values()], [...digestsOf(generated.protocol).values()]);
    const codecs = await ThreeCodecs.of(generated);

    const jobs = generated.compiled.messages.flatMap(({ definition: { name, type, id }, current: { size } }) =>
      fc.sample(anyValue(type), { seed, numRuns: 12 }).map((value) => ({ message: name, value, type, id, size })),
    );
    const sent = codecs.run(jobs.map(({ message, value }) => ({ message, value }))).flatMap(({ code, bytes }, i) => {
      const { type, value, id, message, size } = jobs[i];
      try {
        deepStrictEqual(
          bytes,
          Uint8Array.of(id, ...referenceBytes(type, value, order), ...footer),
          `${message} gave ${code}, or other bytes`,
        );
      } catch (error) {
        if (error !== REFUSED) throw error;
        assert.is.not(code, "OK");
        return [];
      }
      assert.ok(bytes.length >= size.min && bytes.length <= size.max);
      return { message, value, bytes };
    });
    assert.ok(sent.length > jobs.length / 2);
    codecs
      .run(sent.map(({ message, bytes }) => ({ message, bytes })))
      .forEach(({ value }, i) => deepStrictEqual(value, sent[i].value));

    const damaged = sent.flatMap(({ message, bytes }, i) =>
      fc.sample(anyDamage(bytes), { seed: seed + i, numRuns: 10 }).map((bytes) => ({ message, bytes })),
    );
    const codes = new Set(codecs.run(damaged).map(({ code }) => code));
    for (const code of ["WRONG_CONSTANT", "TOO_LONG", "WRONG_ID"])
      assert.ok(codes.has(code), `the damage never caused ${code}`);
  });
}

test.run();
