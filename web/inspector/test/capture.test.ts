import { rejects } from "node:assert";
import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openFile } from "../capture/open.ts";
import { MOST_RECORDED, Recording } from "../capture/recording.ts";
import { savedLines } from "../capture/saved.ts";
import { bytesOf, deviceOf, encoded, findingsIn, hex } from "./support.ts";

const modbus = await deviceOf("modbus-rtu");
const frames = Array.from({ length: 15 }, (_, start) => {
  const registers = start % 4 === 1 ? Array(40).fill(0) : [0x6162, 0x2063, 0x647c, start * 999].slice(start % 3);
  return [
    encoded(modbus[0], "ReadHoldingRegisters", { unit: 1, start, count: registers.length }),
    encoded(modbus[0], "HoldingRegisters", { unit: 1, registers }),
  ];
}).flat();
const binary = Buffer.concat(frames);
const listOf = async (content) =>
  (await findingsIn(content, modbus, { framing: "frames" })).map(({ kind, bytes }) => `${kind} ${hex(bytes)}`);
const EXPECTED = frames.map((bytes) => `message ${hex(bytes)}`);

function testTool(command, behaviour, check) {
  const [program, ...args] = command.split(" ");
  const { stdout, status } = spawnSync(program, args, { input: binary, encoding: "utf8" });
  (status === 0 ? test : test.skip)(`${command} ${behaviour}`, () => check(stdout));
}

for (const command of [
  ...["xxd", "xxd -a", "xxd -g1 -c8 -u", "xxd -b", "xxd -o 4096", "xxd -i", "xxd -i -n line", "xxd -p", "xxd -p -c20"],
  ...["hexdump", "hexdump -C", "hexdump -x", "od", "od -x", "od -b", "od -tx1", "od -Ax -tx1z", "od -Ad -tx1"],
  "od -An -v -tx1",
]) {
  testTool(command, "gives what the binary gives, also from Windows and behind a prompt", async (text) => {
    assert.equal(await listOf(text), EXPECTED);
    assert.equal(await listOf(`\ufeff$ ${command} line.bin\n${text}`.replaceAll("\n", "\r\n")), EXPECTED);
  });
}

for (const [command, cause] of Object.entries({
  "xxd -e": /Line 1: xxd -e has reversed/,
  "od -c": /Line 1: this row is neither hex nor octal/,
  "od -An -x": /Line 1: these are od's words/,
  "od -An -tx1": /"\*" stands for lines that were left out/,
})) {
  testTool(command, "is refused with the cause", (text) => rejects(listOf(text), cause));
}

const rows = Array.from({ length: Math.ceil(binary.length / 16) }, (_, row) => {
  const bytes = binary.subarray(16 * row, 16 * row + 16);
  const text = bytes.toString("latin1").replace(/[^ -~]/g, ".");
  return { at: 16 * row, cells: hex(bytes).match(/../g).join(" ").padEnd(47), text };
});
const wireshark = rows.map(({ at, cells, text }) => `${at.toString(16).padStart(4, "0")}   ${cells}   ${text}`);

test("Wireshark's dump gives what the binary gives, and a missing row is named", async () => {
  assert.equal(await listOf(binary), EXPECTED);
  assert.equal(await listOf(["Frame 1", ...wireshark, "", ...wireshark].join("\n")), [...EXPECTED, ...EXPECTED]);
  await rejects(listOf(wireshark.toSpliced(3, 1).join("\n")), /Line 4: the offset 0040 does not follow/);
});

test("an ESP-IDF log gives the bytes of its buffers, and nothing of its other lines", async () => {
  const logOf = (lines) =>
    [
      "rst:0x1 (POWERON_RESET)",
      ...lines.toSpliced(2, 0, "ab cd is 12").map((line) => `\x1b[0;32mI (40) mb: ${line}\x1b[0m`),
    ].join("\r\n");
  assert.equal(await listOf(logOf(rows.map(({ cells }) => cells.trim()))), EXPECTED);
  const dumped = ({ at, cells, text }) =>
    `0x${(0x3ffb5bc0 + at).toString(16)}   ${cells.slice(0, 24)} ${cells.slice(24)}  |${text}|`;
  assert.equal(await listOf(logOf(rows.map(dumped))), EXPECTED);
});

test("a file that cannot be read says why, and a boot log does not make binary into text", async () => {
  await rejects(listOf("01 03 00 00 00 0A C5 CD\n01 0g"), /Line 2: "0g" is not hex/);
  await rejects(listOf(Buffer.from(`\ufeff${wireshark[0]}`, "utf16le")), /UTF-16/);
  await rejects(listOf(""), /empty/);
  await rejects(listOf(bytesOf("d4c3b2a1 0200 0400")), /pcap/);
  const booted = Buffer.concat([Buffer.from("I (312) boot: ESP-IDF v6.0.1\r\n".repeat(200)), binary]);
  assert.equal((await listOf(booted)).slice(-30), EXPECTED);
});

const SAVED = `wirepact capture 1
protocol modbus_rtu
framing frames
2026-01-02T03:04:05.006Z client 0A0B0C0D
2026-01-02T03:04:05.006Z bytes 01 03 00 00
2026-01-02T03:04:05.106Z message 00 0A C5 CD
2026-01-02T03:04:05.206Z silence
2026-01-02T03:04:09.000Z gap The connection was cut, with the code 1006.
`;

test("a saved capture of version 1 opens with its settings, times and gaps, and saves as it was", async () => {
  const { settings, events } = await openFile(new Blob([SAVED]));
  assert.is(savedLines(settings, events).join(""), SAVED);
  const [read, gap] = await findingsIn(SAVED, modbus, settings);
  assert.equal(
    [read.name, gap.time - read.time, gap.remark.text],
    ["ReadHoldingRegisters", 3894, "The connection was cut, with the code 1006."],
  );
  await rejects(listOf(SAVED.slice(0, SAVED.indexOf("C5") + 1)), /Line 6: .* cut or changed/);
  await rejects(listOf(SAVED.replace("capture 1", "capture 2")), /later wirepact/);
});

test("a recording keeps the newest of too many bytes", async () => {
  const recording = new Recording();
  const bytes = new Uint8Array(2 ** 20);
  for (let time = 0; time < 100; time++) recording.add({ is: "bytes", bytes, time });
  assert.ok(recording.events.length * bytes.length <= MOST_RECORDED);
  const { value } = await recording.follow()[Symbol.asyncIterator]().next();
  assert.is(value.time, 100 - recording.events.length);
});

test.run();
