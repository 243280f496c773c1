import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { TwoParsers } from "../../../testing/parsers.ts";

const generated = await generate(`
  const Down = envelope({ sync: "$", address: { sequence: u8, node: u16 }, length: { type: u8, from: "sync", to: "footer", plus: -1 }, id: u16, footer: "\\r\\n" });
  const Up = envelope({ sync: [2], footer: [3], checksum: { algorithm: "xor", from: "payload", to: "payload" } });
  const Bare = envelope({ endsAtSilence: true });
  export const Names = message({ id: 0x1234, from: "host", fields: { names: list(text(200, { count: u8 }), 4, { toEnd: true }) } });
  export const Flags = message({ id: 0, from: "host", fields: { on: bool } });
  export const Line = message({ id: 0, from: "device", fields: { line: text(20, { toEnd: true }) } });
  export const Short = message({ id: 0, from: "tag", envelope: Bare, fields: { n: u8 } });
  export const Long = message({ id: 0, from: "tag", envelope: Bare, fields: { n: u16 } });
  export const Parser = message({ id: 1, from: "host" });
  export default protocol({ name: "app", roles: ["host", "device", "tag"], format: { byteOrder: "big", envelope: { host: Down, device: Up } } });
`);
const [codecs, parsers] = [await ThreeCodecs.of(generated), await TwoParsers.of(generated)];
const hex = (text) => new Uint8Array(Buffer.from(text.replaceAll(" ", ""), "hex"));
const address = { sequence: 7, node: 0x0102 };

test("envelopes of every form give clean code", () => {
  assertCleanC(generated);
  assertCleanTypeScript(generated);
});

test("each direction has its own envelope, and the address is part of the value", () => {
  const cases = [
    ["Names", { ...address, names: ["a", "bc"] }, "24 07 0102 0D 1234 0161 026263 0D0A"],
    ["Flags", { ...address, on: true }, "24 07 0102 09 0000 80 0D0A"],
    ["Line", { line: "ok" }, "02 6F6B 03 04"],
  ];
  for (const [message, value, bytes] of cases) {
    deepStrictEqual(
      codecs.run([
        { message, value },
        { message, bytes: hex(bytes) },
      ]),
      [
        { code: "OK", bytes: hex(bytes) },
        { code: "OK", value },
      ],
    );
  }
});

test("each part of an envelope is checked", () => {
  const frames = {
    "25 07 0102 09 0000 80 0D0A": "WRONG_CONSTANT",
    "24 07 0102 09 0000 80 0D0B": "WRONG_CONSTANT",
    "24 07 0102 0A 0000 80 0D0A": "TRUNCATED",
    "24 07 0102 08 0000 80 0D0A": "EXTRA_BYTES",
    "24 07 0102 09 0100 80 0D0A": "WRONG_ID",
    "24 07 0102 09 0000 81 0D0A": "PADDING",
    "24 07": "TRUNCATED",
  };
  assert.equal(
    codecs.run(Object.keys(frames).map((bytes) => ({ message: "Flags", bytes: hex(bytes) }))).map(({ code }) => code),
    Object.values(frames),
  );
});

test("fields that together pass what the length can say are refused, and the largest frame that it can say fits", () => {
  const [fits, over] = codecs.run(
    [46, 47].map((size) => ({
      message: "Names",
      value: { ...address, names: ["a".repeat(200), "b".repeat(size - 1)] },
    })),
  );
  assert.equal([fits.bytes.length, codecs.module.namesMaxSize, over.code], [256, 256, "TOO_LONG"]);
});

test("a footer ends a frame that has no length", () => {
  assert.equal(parsers.parse([[hex("FF 02 6F6B 03 04 02 03 00")]], "device")[0].frames, [
    "Line:026f6b0304",
    "Line:020300",
  ]);
});

test("where only its size tells a message, silence ends the frame", () => {
  const [waiting, ended] = parsers.parse(
    [[hex("01 02")], [hex("01"), hex("02"), "silence", hex("03"), "silence"]],
    "tag",
  );
  assert.equal([waiting.frames, ended.frames], [[], ["Long:0102", "Short:03"]]);
});

test.run();
