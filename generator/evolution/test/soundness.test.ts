import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fingerprintOf } from "../../model/fingerprint.ts";
import { anyDamage, anyFields, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate } from "../../../testing/generated.ts";
import { mutated, withModifiers } from "../../../testing/mutate.ts";
import { declarationOf } from "../../../testing/source.ts";
import { compareProtocols } from "../compare.ts";
import { compile } from "../../compile.ts";
import { backward, forward, UNSUPPORTED } from "./carry.ts";

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`verdicts on randomly changed protocol ${seed} hold for the generated C and TypeScript`, async () => {
    const drawn = fc
      .sample(fc.noBias(anyFields(2)), { seed, numRuns: 50 })
      .map((type, i) => withModifiers(type, seed * 100 + i));
    const old = await protocolOf(declarationOf(drawn));
    const current = await protocolOf(declarationOf(drawn.map((type, i) => mutated(type, seed * 7919 + i * 104729))));
    const { messages } = compareProtocols(old, current);
    const having = (wanted) => messages.filter(({ verdict }) => verdict === wanted);
    for (const verdict of ["compatible", "bridged", "breaking"])
      assert.ok(having(verdict).length > 0, `nothing is ${verdict}`);

    const retired = having("breaking").map(({ old }) => old.name);
    const refused = compile(current, [{ label: "1", protocol: old }]).diagnostics.map(
      ({ cause }) => /^M\d+/.exec(cause)[0],
    );
    assert.equal([...new Set(refused)], retired, "generation refuses exactly what is breaking");

    const generated = await generate(current, [{ label: "1", protocol: old, retired }]);
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    const [oldSide, newSide] = [await ThreeCodecs.of(await generate(old)), await ThreeCodecs.of(generated)];
    const samples = (type) => fc.sample(anyValue(type), { seed, numRuns: 16 });

    const fromOld = [...having("compatible"), ...having("bridged")].flatMap((pair) =>
      samples(pair.old.type).map((value) => ({
        pair,
        message: pair.old.name,
        fingerprint: fingerprintOf(pair.oldDigest),
        value,
      })),
    );
    const sent = oldSide.run(fromOld.map(({ message, value }) => ({ message, value })));
    const read = newSide.run(
      fromOld.map(({ message, fingerprint }, i) => ({ message, fingerprint, bytes: sent[i].bytes })),
    );
    fromOld.forEach(({ pair, value }, i) => {
      deepStrictEqual(
        read[i].value,
        pair.verdict === "compatible" ? value : forward(pair.old.type, pair.current.type, value),
      );
    });

    const fromCurrent = fromOld.flatMap((job, i) => [
      { ...job, value: read[i].value, echo: true },
      ...(i % 16 === 0 ? samples(job.pair.current.type).map((value) => ({ ...job, value })) : []),
    ]);
    const written = newSide.run(
      fromCurrent.map(({ message, fingerprint, value }) => ({ message, fingerprint, value })),
    );
    const heard = oldSide.run(
      fromCurrent.map(({ message }, i) => ({ message, bytes: written[i].bytes ?? new Uint8Array() })),
    );
    fromCurrent.forEach(({ pair, value, echo }, i) => {
      let expected;
      try {
        expected = pair.verdict === "compatible" ? value : backward(pair.old.type, pair.current.type, value);
      } catch (error) {
        if (error !== UNSUPPORTED) throw error;
        assert.ok(
          pair.changes.some(({ unsendable }) => unsendable),
          "the report lists what cannot be sent",
        );
        const usesFallback = pair.changes.some(({ bridge }) => bridge.includes("is read in place of"));
        assert.ok(!echo || usesFallback, "what the older side sent can be sent back");
        return assert.is(written[i].code, "UNSUPPORTED");
      }
      deepStrictEqual(heard[i].value, expected, `${pair.old.name} was written as ${written[i].code}`);
    });

    // A bridge accepts exactly the bytes that the older side accepts.
    const damaged = fromOld.flatMap(({ message, fingerprint }, i) =>
      fc
        .sample(anyDamage(sent[i].bytes), { seed: seed + i, numRuns: 4 })
        .map((bytes) => ({ message, fingerprint, bytes })),
    );
    const byOld = oldSide.run(damaged.map(({ message, bytes }) => ({ message, bytes })));
    newSide.run(damaged).forEach(({ code }, i) => assert.is(code === "OK", byOld[i].code === "OK"));
  });
}

test.run();
