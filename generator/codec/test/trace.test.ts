import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { canBeLowered, withForms } from "../../../testing/arbitrary-forms.ts";
import { anyDamage, anyFields, anyValue } from "../../../testing/arbitrary.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { declarationOf } from "../../../testing/source.ts";
import { codecOf } from "../messages.ts";
import { encode, Refusal } from "../interpreter.ts";
import { trace } from "../trace.ts";

const ORDER = { byteOrder: "big", bitOrder: "msb" };
const ENVELOPE = `envelope({ sync: [0xaa], length: u16, id: u8, checksum: { algorithm: "xor", from: "id" }, footer: [1] })`;
const drawn = fc.sample(fc.noBias(anyFields(2)), { seed: 5, numRuns: 80 });
const stated = drawn.map((type, i) => withForms(type, i * 104729)).filter((type) => canBeLowered(type, ORDER));

for (const [name, source] of Object.entries({
  "own layout": declarationOf(drawn.slice(0, 40)),
  format: declarationOf(stated, `format: { byteOrder: "big", envelope: ${ENVELOPE} }`),
})) {
  test(`each bit of a drawn ${name} is in exactly one span, and damage is traced within the bytes`, async () => {
    const protocol = await protocolOf(source);
    let traced = 0;
    for (const message of protocol.messages) {
      const [encoder, decoder] = [codecOf(protocol, message, "encode"), codecOf(protocol, message, "decode")];
      for (const value of fc.sample(anyValue(message.type), { seed: 5, numRuns: 4 })) {
        let bytes;
        try {
          bytes = encode(encoder, value);
        } catch (error) {
          if (error instanceof Refusal) continue;
          throw error;
        }
        const { spans, fault } = trace(decoder, bytes);
        assert.not(fault);
        const sums = Array(bytes.length).fill(0);
        for (const { masks } of spans) for (const [at, mask] of masks) sums[at] += mask;
        deepStrictEqual(sums, Array(bytes.length).fill(0xff), message.name);
        assert.not(
          spans.some(({ is }) => is === "unread"),
          message.name,
        );
        traced++;

        for (const damaged of fc.sample(anyDamage(bytes), { seed: traced, numRuns: 4 })) {
          const positions = trace(decoder, damaged).spans.flatMap(({ masks }) => [...masks.keys()]);
          assert.ok(positions.every((at) => at >= 0 && at < damaged.length));
        }
      }
    }
    assert.ok(traced > 60);
  });
}

test("a refusal points at the bits at fault", async () => {
  const protocol = await protocolOf(`
    export const M = message({ id: 1, fields: { a: uint(3), mode: enumeration(["X", "Y", "Z"]), wide: u16 } });
    export default protocol({ name: "p" });`);
  const decoder = codecOf(protocol, protocol.messages[0], "decode");
  const blamed = (...bytes) => {
    const { code, span } = trace(decoder, Uint8Array.from(bytes)).fault;
    return [code, span.path, [...span.masks]];
  };
  assert.equal(blamed(1, 0x18, 0, 0), ["UNKNOWN_MEMBER", "mode", [[1, 0x18]]]);
  assert.equal(blamed(1, 0), ["TRUNCATED", "wide", [[1, 0xe0]]]);
  assert.equal(blamed(1, 0, 0, 0, 9), ["EXTRA_BYTES", "(unread)", [[4, 0xff]]]);
  assert.equal(blamed(2, 0, 0, 0), ["WRONG_ID", "(id)", [[0, 0xff]]]);
});

test("a refusal gives the number and the limit", async () => {
  const protocol = await protocolOf(`
    export const M = message({ id: 1, fields: { a: int(0, 50), b: int(-5, -3), c: scaled(int(10, 200), { step: 0.5 }),
      mode: enumeration(["X", "Y", "Z"]), items: list(u8, 2) } });
    export default protocol({ name: "p" });`);
  const decoder = codecOf(protocol, protocol.messages[0], "decode");
  const figures = (...bytes) => trace(decoder, Uint8Array.of(1, ...bytes)).fault.reason;
  assert.is(figures(63, 0, 0), "63, and at most 50.");
  assert.is(figures(0xc0, 0, 0), "-2, and at most -3.");
  assert.is(figures(0, 191, 0), "100.5, and at most 100.");
  assert.is(figures(0, 0, 12), "3, and at most 2.");
  assert.is(figures(0, 0, 3), "An enum has no such member: 3.");
});

test.run();
