import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CRCS } from "../../../dsl/language/crcs.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { generate } from "../../../testing/generated.ts";
import { sharedTest } from "../../../testing/shared.ts";

/** What C, TypeScript and the interpreter all put after "123456789", for each of these checksum options. */
async function checksums(options) {
  const messages = options.map(
    (stated, i) => `export const M${i} = message({
      id: 0,
      fields: { digits: text(9, { fixed: true }) },
      envelope: envelope({ sync: [${i}], checksum: { from: "payload", ...${JSON.stringify(stated)} } }),
    });`,
  );
  const codecs = await ThreeCodecs.of(
    await generate(`${messages.join("\n")} export default protocol({ name: "app", format: { byteOrder: "big" } });`),
  );
  const frames = codecs.run(options.map((_, i) => ({ message: `M${i}`, value: { digits: "123456789" } })));
  const read = (change) =>
    codecs.run(
      frames.map(({ bytes }, i) => ({
        message: `M${i}`,
        bytes: bytes.map((byte, at) => (at === 5 ? byte ^ change : byte)),
      })),
    );
  assert.equal(
    [0, 1].map((change) => [...new Set(read(change).map(({ code }) => code))]),
    [["OK"], ["DAMAGED"]],
  );
  return frames.map(({ bytes }) => Buffer.from(bytes).readUIntBE(10, bytes.length - 10));
}

test("each CRC in the catalogue gives its check value", async () => {
  assert.equal(
    await checksums(Object.keys(CRCS).map((algorithm) => ({ algorithm }))),
    Object.values(CRCS).map((row) => row.at(-1)),
  );
});

sharedTest(
  "each published CRC gives its check value, by name and by parameters",
  "vectors/framing.json",
  async (path) => {
    const { crc } = JSON.parse(readFileSync(path, "utf8"));
    const options = crc.flatMap(({ name, check: _, ...parameters }) => [
      { algorithm: name },
      { algorithm: parameters },
    ]);
    assert.equal(
      await checksums(options),
      crc.flatMap(({ check }) => [check, check]),
    );
  },
);

test("sums, and CRCs narrower than a byte, give the values worked out by hand or catalogued", async () => {
  const cases = [
    [{ algorithm: "sum" }, 0xdd],
    [{ algorithm: "sum", bits: 16 }, 0x01dd],
    [{ algorithm: "sum", bits: 16, byteOrder: "little" }, 0xdd01],
    [{ algorithm: "negated-sum" }, 0x23],
    [{ algorithm: "negated-sum", bits: 32 }, 0xfffffe23],
    [{ algorithm: "inverted-sum" }, 0x22],
    [{ algorithm: "xor" }, 0x31],
    [{ algorithm: "running-sum" }, 0xdd15],
    [{ algorithm: { width: 7, poly: 0x09, init: 0, refin: false, refout: false, xorout: 0 } }, 0x75],
    [{ algorithm: { width: 5, poly: 0x05, init: 0x1f, refin: true, refout: true, xorout: 0x1f } }, 0x19],
  ];
  assert.equal(
    await checksums(cases.map(([options]) => options)),
    cases.map(([, value]) => value),
  );
});

test.run();
