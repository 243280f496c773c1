import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyDamage, anyFields, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { declarationOf } from "../../../testing/source.ts";

const WRONG = [
  undefined,
  null,
  "Nope",
  "\ud800",
  -1,
  0.5,
  NaN,
  2 ** 64,
  1e300,
  -1n,
  2n ** 64n,
  true,
  [],
  {},
  new Uint8Array(400),
];

/** Copies of a value, each with one part replaced by something else. */
function* spoiled(value, wrong) {
  yield wrong;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return;
  for (const key of Object.keys(value).slice(0, 6)) {
    for (const part of spoiled(value[key], wrong))
      yield Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part });
  }
}

for (let seed = 1; seed <= 2 * EFFORT; seed++) {
  test(`C, TypeScript, Python and the interpreter agree on drawn protocol ${seed}`, async () => {
    const generated = await generate(declarationOf(fc.sample(fc.noBias(anyFields(3)), { seed, numRuns: 40 })));
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    const codecs = await ThreeCodecs.of(generated);

    const values = generated.protocol.messages.flatMap(({ name, type }) =>
      fc.sample(anyValue(type), { seed, numRuns: 12 }).map((value) => ({ message: name, value })),
    );
    const encoded = codecs.run(values).map(({ bytes }, i) => ({ message: values[i].message, bytes }));
    codecs.run(encoded).forEach(({ value }, i) => deepStrictEqual(value, values[i].value));

    const damaged = encoded.flatMap(({ message, bytes }, i) =>
      fc.sample(anyDamage(bytes), { seed: seed + i, numRuns: 12 }).map((bytes) => ({ message, bytes })),
    );
    const outcomes = codecs.run(damaged);
    const codes = new Set(outcomes.map(({ code }) => code));
    for (const code of [
      "WRONG_ID",
      "TRUNCATED",
      "EXTRA_BYTES",
      "PADDING",
      "OUT_OF_RANGE",
      "TOO_LONG",
      "UNKNOWN_MEMBER",
      "BAD_TEXT",
    ]) {
      assert.ok(codes.has(code), `the damage never caused ${code}`);
    }

    // Each value has one encoding, so damage that is accepted is the encoding of what came out. A NaN may differ.
    outcomes.forEach(({ code, value }, i) => {
      if (code !== "OK" || JSON.stringify(value, (_, n) => (typeof n === "object" ? n : String(n))).includes("NaN"))
        return;
      deepStrictEqual(codecs.inJavaScript({ message: damaged[i].message, value }).bytes, damaged[i].bytes);
    });

    values.forEach(({ message, value }, i) => {
      for (const bad of spoiled(value, WRONG[i % WRONG.length])) codecs.inJavaScript({ message, value: bad });
    });
  });
}

test.run();
