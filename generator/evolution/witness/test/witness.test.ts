import { deepStrictEqual, notDeepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fingerprintOf } from "../../../model/fingerprint.ts";
import { anyFields, EFFORT } from "../../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../../testing/codecs.ts";
import { runC } from "../../../../testing/compilers.ts";
import { protocolOf } from "../../../../testing/declare.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { mutated, withModifiers } from "../../../../testing/mutate.ts";
import { inVersion1, packedBytes, recordsOf } from "../../../../testing/records.ts";
import { declarationOf } from "../../../../testing/source.ts";
import { compareProtocols } from "../../compare.ts";
import { forward } from "../../test/carry.ts";
import { witnessOf } from "../index.ts";
import { meaningOf } from "../meaning.ts";

/** Two drawn protocols, the code of each, and the witness of each section that has changed. */
async function drawn(seed, count, declare = declarationOf, aged = inVersion1) {
  const types = fc
    .sample(fc.noBias(anyFields(2)), { seed, numRuns: count })
    .map((type, i) => withModifiers(type, seed * 100 + i));
  const old = aged(await protocolOf(declare(types)));
  const current = await protocolOf(declare(types.map((type, i) => mutated(type, seed * 31 + i * 7919))));
  const { messages, records } = compareProtocols(old, current);
  const changed = [...messages, ...records].filter(({ verdict }) => verdict !== "compatible");
  const retired = changed.filter(({ verdict }) => verdict === "breaking").map((pair) => pair.old.name);
  return {
    cases: changed.map((pair) => ({ pair, witness: witnessOf(pair, old, current) })),
    code: { old: await generate(old), current: await generate(current, [{ label: "1", protocol: old, retired }]) },
  };
}

const outcomeOf = (reading) =>
  reading.outcome === "refused" ? { code: reading.code, path: reading.path } : { code: "OK", value: reading.value };

for (let seed = 101; seed <= 100 + EFFORT; seed++) {
  test(`each witness of randomly changed messages ${seed} reproduces on the generated C and TypeScript`, async () => {
    const { cases, code } = await drawn(seed, 50);
    const sides = { old: await ThreeCodecs.of(code.old), current: await ThreeCodecs.of(code.current) };
    const run = (side, job) => sides[side].run([job])[0];

    for (const { pair, witness } of cases) {
      const { writer, name: message, value, bytes, reading, bridge } = witness;
      deepStrictEqual(run(writer, { message, value }).bytes, bytes);
      const heard = run(writer === "old" ? "current" : "old", { message, bytes });
      // Bytes that are both short and wrong are refused for either, by where bridges have put the checks of length.
      const isShort =
        reading.code !== undefined && heard.code !== "OK" && [heard.code, reading.code].includes("TRUNCATED");
      if (!isShort || writer === "current") deepStrictEqual(heard, outcomeOf(reading));
      assert.is(bridge !== undefined, pair.verdict === "bridged");
      if (!bridge) continue;

      const fingerprint = fingerprintOf(pair.oldDigest);
      if (writer === "old") {
        deepStrictEqual(run("current", { message, fingerprint, bytes }), outcomeOf(bridge));
        const meant = forward(pair.old.type, pair.current.type, value);
        if (reading.outcome === "misread" && !pair.changes.some(({ what }) => /removed|range|capacity/.test(what)))
          notDeepStrictEqual(reading.value, meant);
        if (reading.outcome === "same" || reading.outcome === "renamed") deepStrictEqual(reading.value, meant);
        continue;
      }
      const written = run("current", { message, fingerprint, value });
      deepStrictEqual(written, bridge.bytes ? { code: "OK", bytes: bridge.bytes } : outcomeOf(bridge));
      if (bridge.bytes) deepStrictEqual(run("old", { message, bytes: bridge.bytes }), outcomeOf(bridge));
    }
    const seen = new Set(cases.flatMap(({ witness }) => [witness.reading.outcome, witness.bridge?.outcome]));
    for (const outcome of ["misread", "refused", "carried"]) assert.ok(seen.has(outcome), `no witness is ${outcome}`);
  });

  test(`each witness of randomly changed records ${seed} shows what the generated code loads`, async () => {
    const { cases, code } = await drawn(seed, 30, recordsOf, (protocol) => protocol);
    const [before, after] = [await importGenerated(code.old), await importGenerated(code.current)];
    for (const { name, value, bytes, reading } of cases.map(({ witness }) => witness)) {
      deepStrictEqual(before[`encode${name}`](value), bytes);
      const unread = [];
      deepStrictEqual(
        after[`decode${name}`](bytes, (path) => unread.push(path)),
        reading.value,
      );
      deepStrictEqual(unread, reading.unread ?? []);
    }
    assert.equal(new Set(cases.map(({ witness }) => witness.reading.outcome)), new Set(["loaded", "unread"]));
  });

  test(`each witness of randomly changed records of version 1, ${seed}, reproduces on the generated C and TypeScript`, async () => {
    const { cases, code } = await drawn(seed, 30, recordsOf);
    const after = await importGenerated(code.current);
    for (const { pair, witness } of cases) {
      const { name, value, bytes, bridge } = witness;
      deepStrictEqual(packedBytes(pair.old, value), bytes);
      const read = () => after[`decode${name}`](bytes);
      if (bridge) deepStrictEqual(after[`encode${name}`](read()), after[`encode${name}`](bridge.value));
      else assert.throws(read, ({ code }) => code === witness.reading.code);
    }
    assert.equal(new Set(cases.map(({ pair }) => pair.verdict)).size, 2);

    const checks = cases.map(({ witness: { name, bytes, bridge, reading } }) => {
      const prefix = `drawn_${name.toLowerCase()}`;
      const again = bridge && after[`encode${name}`](bridge.value);
      return `{
        static const uint8_t in[] = {${bytes}}; static ${prefix}_t value;
        assert(${prefix}_decode(&value, in, sizeof in) == ${bridge ? "DRAWN_OK" : `DRAWN_ERR_${reading.code}`});
        ${again ? `static const uint8_t want[] = {${again}}; static uint8_t out[sizeof want]; size_t len;` : ""}
        ${again ? `assert(!${prefix}_encode(&value, out, sizeof out, &len) && !memcmp(out, want, sizeof want));` : ""}
      }`;
    });
    runC(code.current, checks.join("\n"));
  });
}

test("a list of bytes and bytes mean the same if their items do", () => {
  const list = { type: { kind: "list", item: { kind: "uint", bits: 8 }, max: 4 }, value: [1] };
  const outcomeOf = (byte) =>
    meaningOf(list, { type: { kind: "bytes", max: 4 }, value: Uint8Array.of(byte) }, "old", "M").outcome;
  assert.equal([outcomeOf(1), outcomeOf(2)], ["same", "misread"]);
});

test.run();
