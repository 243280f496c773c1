import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sealFrame } from "../../../generator/runtime/typescript/envelope.ts";
import { anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { importGenerated } from "../../../testing/generated.ts";
import { TwoParsers } from "../../../testing/parsers.ts";
import { bytesOf, generateDevice } from "./load.ts";

const LOG = new Uint8Array(Buffer.from("I (312) boot: ESP-IDF v6.0.1 2nd stage bootloader\r\n"));
const joined = (...parts) => new Uint8Array(Buffer.concat(parts));

const CASES = [
  { device: "modbus-rtu", from: "server", falseStart: [1, 3, 250] },
  { device: "modbus-rtu", from: "client", falseStart: [1, 16, 0, 0, 0, 120, 240] },
  // Without a sender, a request waits for silence if it could be the start of a reply.
  { device: "modbus-rtu", falseStart: [1, 3, 250], end: ["silence"] },
  { device: "crsf", falseStart: [0xc8, 62, 0x16] },
  { device: "ld2410", from: "radar", falseStart: [0xf4, 0xf3, 0xf2, 0xf1, 54, 0, 1] },
  { device: "improv", from: "device", falseStart: [...Buffer.from("IMPROV"), 1, 4, 250] },
  { device: "ubx", falseStart: [0xb5, 0x62, 6, 0x8b, 0xf0, 2] },
];

for (const { device, from, falseStart, end = [] } of CASES) {
  const generated = await generateDevice(device);
  const [module, parsers] = [await importGenerated(generated), await TwoParsers.of(generated)];
  const messages = generated.compiled.messages.filter(({ definition }) => !from || definition.from.includes(from));
  const frames = messages.flatMap(({ definition: { name, type } }) =>
    fc
      .sample(anyValue(type), { seed: 7, numRuns: 60 })
      .flatMap((value) => {
        try {
          const bytes = module[`encode${name}`](value);
          return bytes.length <= 64 ? { bytes, line: `${name}:${Buffer.from(bytes).toString("hex")}` } : [];
        } catch (error) {
          // Some values cannot be framed, such as five coils or too many strings.
          assert.instance(error, module.WireError);
          return [];
        }
      })
      .slice(0, 2),
  );
  const [all, lines] = [joined(...frames.map(({ bytes }) => bytes)), frames.map(({ line }) => line)];
  const parse = (...steps) => parsers.parse([[...steps, ...end]], from)[0];
  const title = `${device}${from ? ` from the ${from}` : ""}`;

  if (end.length > 0) testBothDirections(module, parsers);
  if (device === "crsf") {
    test("a frame with a declared id and too few bytes counts as refused", () => {
      assert.equal(parse(bytesOf("c80408000133")).counters, {
        frames: 0,
        skipped: 0,
        damaged: 0,
        unknown: 0,
        refused: 1,
      });
    });
  }

  test(`${title}: frames cut at every position are each delivered once, unchanged`, () => {
    assert.ok(frames.length >= messages.length);
    const cuts = Array.from(all, (_, at) => [all.subarray(0, at), all.subarray(at), ...end]);
    const counters = { frames: frames.length, skipped: 0, damaged: 0, unknown: 0, refused: 0 };
    for (const parsed of parsers.parse([...cuts, [...Array.from(all, (byte) => Uint8Array.of(byte)), ...end]], from)) {
      assert.equal(parsed, { frames: lines, counters });
    }
  });

  test(`${title}: a false start that claims a long length loses none of the real frames inside it`, () => {
    assert.equal(parse(Uint8Array.from(falseStart), frames[0].bytes, "silence").frames, [lines[0]]);
    const many = Array(40).fill(all);
    assert.equal(parse(Uint8Array.from(falseStart), ...many).frames, Array(40).fill(lines).flat());
  });

  test(`${title}: log text before and between frames is skipped and counted`, () => {
    const { frames: found, counters } = parse(...frames.flatMap(({ bytes }) => [LOG, bytes]), "silence");
    assert.equal([found, counters.skipped], [lines, LOG.length * frames.length]);
  });

  test(`${title}: after half a frame and silence, the next frame arrives at once`, () => {
    const { bytes, line } = frames.at(-1);
    const { frames: found, counters } = parse(bytes.subarray(0, bytes.length >> 1), "silence", bytes);
    assert.equal([found, counters.skipped], [[line], bytes.length >> 1]);
  });

  test(`${title}: a well-formed frame with an unknown id is passed over whole, and a damaged one is counted`, () => {
    const { envelope } = messages[0].decode.frame;
    const unknown = frames[0].bytes.slice();
    unknown[envelope.id.at] = 0x77;
    sealFrame(unknown, envelope);
    assert.equal(parse(unknown, "silence", frames[1].bytes), {
      frames: [lines[1]],
      counters: { frames: 1, skipped: 0, damaged: 0, unknown: 1, refused: 0 },
    });
    const damaged = frames[0].bytes.map((byte, i, { length }) => (i === length - 1 ? byte ^ 1 : byte));
    const { frames: found, counters } = parse(damaged, "silence", frames[1].bytes);
    assert.equal([found, counters.skipped, counters.damaged], [[lines[1]], damaged.length, envelope.checksum ? 1 : 0]);
  });

  test(`${title}: C and TypeScript make the same of any mix of frames, noise and silence`, () => {
    const piece = fc.oneof(
      fc.constantFrom(...frames.map(({ bytes }) => bytes), Uint8Array.from(falseStart), "silence"),
      fc.uint8Array({ maxLength: 200, size: "max" }),
      fc.tuple(fc.constantFrom(...frames), fc.nat(20)).map(([{ bytes }, cut]) => bytes.subarray(0, cut)),
    );
    const parsed = parsers.parse(
      fc.sample(fc.array(piece, { maxLength: 30, size: "max" }), { seed: 3, numRuns: 60 * EFFORT }),
      from,
    );
    assert.ok(parsed.some(({ counters }) => counters.frames > 2 && counters.skipped > 0));
  });
}

function testBothDirections(module, parsers) {
  const frame = (name, value) => `${name}:${Buffer.from(module[`encode${name}`](value)).toString("hex")}`;
  const bytesIn = (line) => bytesOf(line.split(":")[1]);
  /** With silence between the frames, as one chunk, and byte by byte. */
  const readsAs = (...lines) => {
    const all = joined(...lines.map(bytesIn));
    const streams = [
      lines.flatMap((line) => [bytesIn(line), "silence"]),
      [all],
      Array.from(all, (byte) => Uint8Array.of(byte)),
    ];
    for (const { frames, counters } of parsers.parse(streams.map((steps) => [...steps, "silence"])))
      assert.equal([frames, counters.skipped], [lines, 0]);
  };

  test("a Modbus frame whose CRC ends in zero is not taken for the shorter frame inside it", () => {
    readsAs("HoldingRegisters:01030400000044fa00");
    const values = Array.from({ length: 600 }, (_, value) => value);
    readsAs(...values.map((value) => frame("HoldingRegisters", { unit: 1, registers: [0, value] })));
    readsAs(...values.map((count) => frame("ReadHoldingRegisters", { unit: 1, start: 0x200, count })));
  });

  test("a broadcast's zero is not taken for the end of the Modbus frame before it", () => {
    const broadcast = frame("WriteRegisters", { unit: 0, start: 1, registers: [2] });
    readsAs(frame("HoldingRegisters", { unit: 1, registers: [7] }), broadcast);
    readsAs(frame("ReadHoldingRegisters", { unit: 1, start: 0x400, count: 2 }), broadcast);
  });

  test("bytes that are both a Modbus request and a reply are the reply that is due, and a retry is a request", () => {
    const [request, reply] = ["ReadCoils:0101001300138c02", "Coils:010103cd6b054282"];
    readsAs(request, reply, request, reply);
    const high = (unit) => frame("ReadCoils", { unit, start: 0x300, count: 24 });
    readsAs(high(1), high(1), high(2), high(1), reply);
  });
}

test("a payload that holds 0A 0D, or a whole frame, arrives unchanged", async () => {
  const generated = await generateDevice("ubx");
  const module = await importGenerated(generated);
  const items = joined(Uint8Array.of(0x0a, 0x0d), module.encodeAckAck({ ackedClass: 6, ackedId: 1 }));
  const bytes = module.encodeCfgValget({ version: 0, layer: 0, position: 0, items });
  assert.equal((await TwoParsers.of(generated)).parse([[bytes]])[0].frames, [
    `CfgValget:${Buffer.from(bytes).toString("hex")}`,
  ]);
});

test.run();
