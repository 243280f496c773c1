import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { declare } from "../../../testing/declare.ts";
import { generate } from "../../../testing/generated.ts";
import { TwoParsers } from "../../../testing/parsers.ts";
import { sharedTest } from "../../../testing/shared.ts";
import { stuffedFrame } from "../../runtime/typescript/stuffing.ts";

const hex = (text) => new Uint8Array(Buffer.from(text.replaceAll(" ", ""), "hex"));
const hexOf = (bytes) => Buffer.from(bytes).toString("hex");
const escaping = (delimiter, escape, codes) => (frame) => [
  delimiter,
  ...frame.flatMap((byte) => (byte in codes ? [escape, codes[byte]] : byte)),
  delimiter,
];
const blocks = (run) =>
  run.length > 254 ? [255, ...run.slice(0, 254), ...blocks(run.slice(254))] : [run.length + 1, ...run];

/** Each with a second way to stuff a frame, and bytes that no sender makes. */
const KINDS = {
  slip: { stuffing: '"slip"', stuff: escaping(0xc0, 0xdb, { 0xc0: 0xdc, 0xdb: 0xdd }), broken: "01 DB 00 C0" },
  hdlc: {
    stuffing: "{ escapes: [0x11] }",
    stuff: escaping(0x7e, 0x7d, { 0x7e: 0x5e, 0x7d: 0x5d, 0x11: 0x31 }),
    broken: "7E 01 7D 7E",
  },
  cobs: {
    stuffing: '"cobs"',
    stuff(frame) {
      const runs = String.fromCharCode(...frame)
        .split("\0")
        .map((run) => [...Buffer.from(run, "latin1")]);
      const isFull = (run, index) => index < runs.length - 1 && run.length > 0 && run.length % 254 === 0;
      return [...runs.flatMap((run, index) => [...blocks(run), ...(isFull(run, index) ? [1] : [])]), 0];
    },
    broken: "05 01 02 00",
  },
};

const special = fc.constantFrom(0, 1, 0x11, 0x31, 0x5e, 0x7d, 0x7e, 0xc0, 0xdb, 0xdc, 0xdd, 0xff);
const anyData = fc.oneof(
  fc.array(special, { maxLength: 12 }),
  fc
    .tuple(fc.constantFrom(250, 251, 252, 253, 254, 505, 506, 507), fc.array(special, { maxLength: 3 }))
    .map(([size, tail]) => [...new Array(size).fill(7), ...tail]),
);
const sealed = (frame) => [...frame, frame.reduce((sum, byte) => sum + byte, 0) & 0xff];

for (const [kind, { stuffing, stuff, broken }] of Object.entries(KINDS)) {
  const generated = await generate(`
    const Frame = envelope({ stuffing: ${stuffing}, id: u8, checksum: { algorithm: "sum", from: "id" } });
    export const Data = message({ id: 1, fields: { data: bytes(510, { toEnd: true }) } });
    export const Level = message({ id: 2, fields: { level: int(0, 200) } });
    export const Bare = message({ id: 0, envelope: envelope({ stuffing: ${stuffing}, sync: "12345", maxSize: 300 }), fields: { data: bytes(295, { toEnd: true }) } });
    export default protocol({ name: "app", format: { envelope: Frame } });`);
  const [codecs, parsers] = [await ThreeCodecs.of(generated), await TwoParsers.of(generated)];
  const lineOf = (data) => Uint8Array.from(stuff(sealed([1, ...data])));
  const delimiter = lineOf([]).at(-1);

  test(`${kind}: the checksum is of the bytes before stuffing, and no frame passes MAX_SIZE`, () => {
    const drawn = [...fc.sample(anyData, { seed: 1, numRuns: 120 }), new Array(510).fill(delimiter || 7)];
    const jobs = drawn.flatMap((data) => [
      { message: "Data", value: { data: Uint8Array.from(data) } },
      { message: "Data", bytes: lineOf(data) },
    ]);
    const expected = drawn.flatMap((data) => [
      { code: "OK", bytes: lineOf(data) },
      { code: "OK", value: { data: Uint8Array.from(data) } },
    ]);
    deepStrictEqual(codecs.run(jobs), expected);
    assert.is(codecs.module.dataMaxSize, kind === "cobs" ? 516 : 1026);
    assert.throws(
      () => codecs.module.encodeLevelInto({ level: 0 }, new Uint8Array(4)),
      ({ code }) => code === "NO_ROOM",
    );
  });

  test(`${kind}: a decoder names what is wrong with a frame`, () => {
    const good = stuff(sealed([2, 5]));
    const bare = good.slice(kind === "cobs" ? 0 : 1);
    const cases = [
      [bare, "OK"],
      [[delimiter, ...bare], "OK"],
      [[], "TRUNCATED"],
      [good.slice(0, -1), "TRUNCATED"],
      [[...good, 1], "EXTRA_BYTES"],
      [hex(broken), "DAMAGED"],
      [stuff([2, 5, 8]), "DAMAGED"],
      [stuff(sealed([2, 5, 5])), "EXTRA_BYTES"],
      [lineOf([1, 2, 3]), "WRONG_ID"],
      [stuff(sealed([2, 201])), "OUT_OF_RANGE"],
    ];
    assert.equal(
      codecs.run(cases.map(([bytes]) => ({ message: "Level", bytes: Uint8Array.from(bytes) }))).map(({ code }) => code),
      cases.map(([, code]) => code),
    );
  });

  test(`${kind}: whatever came before a delimiter, the frame after it arrives, however the stream is cut`, () => {
    const noise = fc.oneof(fc.array(special), fc.constant(new Array(1100).fill(3)));
    const piece = fc.tuple(noise, anyData, fc.nat(20), fc.boolean());
    const drawn = fc.sample(fc.array(piece, { minLength: 1, maxLength: 4 }), { seed: 2, numRuns: 60 });
    const streams = drawn.map((pieces) =>
      pieces.flatMap(([before, data, cut, isQuiet]) => [
        Uint8Array.from(before),
        isQuiet ? "silence" : Uint8Array.of(delimiter),
        lineOf(data).subarray(0, cut),
        lineOf(data).subarray(cut),
      ]),
    );
    parsers.parse(streams).forEach(({ frames }, index) => {
      const sent = drawn[index].map(([, data]) => `Data:${hexOf(lineOf(data))}`);
      // Noise may be a frame by chance.
      assert.equal(
        frames.reduce((left, frame) => (frame === left[0] ? left.slice(1) : left), sent),
        [],
      );
    });
    codecs.run(
      fc
        .sample(fc.array(special), { seed: 3, numRuns: 200 })
        .map((run) => ({ message: "Data", bytes: Uint8Array.of(...run, delimiter) })),
    );
  });

  test(`${kind}: each run between two delimiters is counted as one thing`, () => {
    const runs = [
      stuff(sealed([2, 5])),
      [delimiter, delimiter],
      stuff(sealed([9])),
      stuff(sealed([2, 201])),
      hex(broken),
    ];
    const [{ counters }] = parsers.parse([runs.map((run) => Uint8Array.from(run))]);
    assert.equal(counters, { frames: 1, skipped: kind === "hdlc" ? 2 : 3, damaged: 1, unknown: 1, refused: 1 });
  });

  if (kind !== "cobs") continue;
  sharedTest("COBS gives the published bytes", "vectors/framing.json", (path) => {
    const vectors = JSON.parse(readFileSync(path, "utf8")).cobs;
    for (const vector of vectors)
      assert.is(hexOf(stuffedFrame(hex(vector.in), { kind, delimiter, escaped: [] })), `${vector.out}00`);
  });
}

test("stuffing that no parser could follow is a diagnostic", async () => {
  const { diagnostics } = await declare(`
    export const A = message({ id: 0, envelope: envelope({ stuffing: { escapes: [0x5e] }, endsAtSilence: true }), fields: { a: u8 } });
    export const B = message({ id: 0, envelope: envelope({ stuffing: { escape: 0x7e } }), fields: { a: u8 } });
    export default protocol({ name: "app", format: {} });`);
  assert.equal(
    diagnostics.map(({ cause }) => cause),
    [
      "A stuffed frame ends at its delimiter.",
      "Once escaped, 0x5e would be the delimiter.",
      "The delimiter is also the escape.",
      "This envelope is not stuffed as that of A is, and one parser reads both.",
    ],
  );
});

test.run();
