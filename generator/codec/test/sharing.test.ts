import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyDamage, anyFields, anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { written } from "../../../testing/generated.ts";
import { mutated, withModifiers } from "../../../testing/mutate.ts";
import { sourceOf } from "../../../testing/source.ts";
import { compile } from "../../compile.ts";
import { compareProtocols } from "../../evolution/compare.ts";
import { frozenLayouts } from "../../evolution/frozen.ts";
import { fingerprintOf } from "../../model/fingerprint.ts";
import { decode, encode, Refusal } from "../interpreter.ts";
import { lowerAlone } from "../lower.ts";
import { shapeOf } from "../shape-of.ts";

/** Each struct is used in two messages: on a byte boundary and off it, and in each kind of container. */
function declarationOf(structs) {
  const uses = [
    (name) => `{ flag: bool, one: ${name}, items: list(${name}, 2) }`,
    (name) => `{ maybe: optional(${name}), pair: array(${name}, 2), after: int(0, 5) }`,
    (name) => `{ choice: union({ None: null, Some: ${name} }), last: ${name} }`,
    (name) => `{ first: ${name}, after: text(3) }`,
    (name) => `{ only: ${name} }`,
  ];
  const lines = structs.flatMap((type, i) => [
    `export const S${i} = ${sourceOf(type)};`,
    ...[0, 1].map(
      (k) => `export const M${i}x${k} = message({ id: ${2 * i + k + 1}, fields: ${uses[(i + 4 * k) % 5](`S${i}`)} });`,
    ),
  ]);
  return `${lines.join("\n")}\nexport default protocol({ name: "drawn" });`;
}

function outcomeOf(action) {
  try {
    return { code: "OK", ...action() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { code: "refused" };
  }
}

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`codecs that share types and releases do what separate ones do, in drawn protocol ${seed}`, async () => {
    const newest = fc
      .sample(fc.noBias(anyFields(1 + (seed % 2))), { seed, numRuns: 15 })
      .map((type, i) => withModifiers(type, seed + i));
    const current = await protocolOf(declarationOf(newest));
    const releases = [];
    for (const label of [1, 2, 3, 4]) {
      // Changes that are made backwards state no rename, so the modifiers are drawn again without any.
      const structs = newest.map((type, i) =>
        JSON.parse(
          JSON.stringify(mutated(type, seed * 7919 + i * 104729 + label * 31), (key, value) =>
            /^(former|removed)/.test(key) ? undefined : value,
          ),
        ),
      );
      const protocol = await protocolOf(declarationOf(structs));
      const broken = compareProtocols(protocol, current).messages.filter(({ verdict }) => verdict === "breaking");
      releases.push({ label: String(label), protocol, retired: broken.map(({ old }) => old.name) });
    }
    // These releases are no history, so they use names again. Each bridge is sound by itself.
    const generated = written(compile(current, releases).compiled);
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    assert.ok(generated.compiled.shared.length > 10, "types are shared");
    assert.ok(
      generated.compiled.messages.some(({ bridges }) => bridges.length > 2),
      "releases are merged",
    );

    const layouts = [
      ...current.messages.map((message) => ({
        message,
        old: message,
        read: shapeOf(message.type),
        write: shapeOf(message.type),
      })),
      ...frozenLayouts(current, releases)
        .map(({ comparison }) => comparison)
        .filter(({ verdict }) => verdict === "bridged")
        .map(({ current: message, old, oldDigest, bridge }) => ({
          message,
          old,
          fingerprint: fingerprintOf(oldDigest),
          ...bridge,
        })),
    ];
    const cases = layouts.flatMap(({ message: { name, type, id }, old, fingerprint, read, write }) => {
      const [decoder, encoder] = [lowerAlone(type, read, "decode", id), lowerAlone(type, write, "encode", id)];
      const oldEncoder = lowerAlone(old.type, shapeOf(old.type), "encode", id);
      const sent = fc.sample(anyValue(old.type), { seed, numRuns: 6 }).map((value) => encode(oldEncoder, value));
      const received = sent.flatMap((bytes, i) => [
        bytes,
        ...fc.sample(anyDamage(bytes), { seed: seed + i, numRuns: 3 }),
      ]);
      const values = [
        ...sent.map((bytes) => decode(decoder, bytes)),
        ...fc.sample(anyValue(type), { seed, numRuns: 4 }),
      ];
      return [
        ...received.map((bytes) => [
          { message: name, fingerprint, bytes },
          outcomeOf(() => ({ value: decode(decoder, bytes) })),
        ]),
        ...values.map((value) => [
          { message: name, fingerprint, value },
          outcomeOf(() => ({ bytes: encode(encoder, value) })),
        ]),
      ];
    });
    // Bytes with two faults may be refused for either, since a call moves the checks of length.
    (await ThreeCodecs.of(generated)).run(cases.map(([job]) => job)).forEach((outcome, i) => {
      deepStrictEqual(outcome.code === "OK" ? outcome : { code: "refused" }, cases[i][1], cases[i][0].message);
    });
  });
}

test.run();
