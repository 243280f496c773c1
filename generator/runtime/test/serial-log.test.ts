import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { wireFrameOf } from "../typescript/framing.ts";
import { watchLog } from "../typescript/serial-log.ts";

const bytesOf = (text) => [...Buffer.from(text)];
const CALL = wireFrameOf([0x80, 1, 2, 3, 4]);
/** Its payload is text, and both its COBS code and its flags read as line ends. */
const WORDY = wireFrameOf([0x0a, 65, 66, 67, 68, 69, 70, 71, 72, 0, ...bytesOf("not a log line\n")]);

function linesOf(...chunks) {
  const lines = [];
  const core = { itself: () => core, tell: (call) => call() };
  watchLog({ core }, (line) => lines.push(line));
  for (const chunk of chunks) core.onSerialBytes(Uint8Array.from(typeof chunk === "string" ? bytesOf(chunk) : chunk));
  return lines;
}

test("lines come whole, wherever frames cut them, and nothing of a frame comes with them", () => {
  const line = fc.string({ unit: fc.constantFrom(..."AI (1):\tz°€"), minLength: 1, maxLength: 120 });
  const body = fc.tuple(fc.integer({ min: 0, max: 31 }), fc.uint8Array({ minLength: 8, maxLength: 72 }));
  const frame = fc.oneof(
    fc.constantFrom(CALL, WORDY),
    body.map(([flags, rest]) => wireFrameOf([flags, ...rest])),
  );
  const property = fc.property(fc.array(line), fc.array(fc.tuple(fc.nat(), frame)), (lines, frames) => {
    const chunks = bytesOf(lines.map((each) => `${each}\r\n`).join("")).map((byte) => [byte]);
    for (const [at, bytes] of frames) chunks.splice(at % (chunks.length + 1), 0, bytes);
    assert.equal(linesOf(...chunks, CALL), lines);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the last words before a crash need no frame after them", () => {
  assert.equal(linesOf(CALL, "Guru Meditation Error\r\n"), ["Guru Meditation Error"]);
});

test("colours and other commands for a terminal are taken out, and so are empty lines", () => {
  assert.equal(linesOf("\x1b[0;31mE (9) wifi\x1b[0m\r\n\r\n\x1b]0;title\u009b\n"), ["E (9) wifi", "]0;title"]);
});

test("a line that lands inside a frame, or after one that a reset has cut, is found", () => {
  const frame = wireFrameOf([3, 9, 9, 9, 9, 1, 0, 1, 0, 5, 5]);
  assert.equal(linesOf(frame.slice(0, 8), "E (5) brownout\r\n", frame.slice(8)), ["E (5) brownout"]);
  const banner = ["ESP-ROM:esp32c6-20220919", "Build:Sep 19 2022", "rst:0x1 (POWERON),boot:0xc (SPI_FAST_FLASH_BOOT)"];
  assert.equal(linesOf(frame.slice(0, 8), ...banner.map((line) => `${line}\r\n`)), banner);
});

test("a damaged frame gives no line, and spares the one that it stands in", () => {
  const damaged = wireFrameOf([3, 9, 10, 70, 10, 1, 0, 1, 0]).with(-2, 1);
  assert.equal(linesOf("I (1) sta", damaged, "rted\n"), ["I (1) started"]);
});

test("text without an end is given in pieces, and not kept", () => {
  assert.equal(linesOf("x".repeat(10_000)), Array(2).fill("x".repeat(4096)));
});

test.run();
