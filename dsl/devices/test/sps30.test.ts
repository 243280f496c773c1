import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { TwoParsers } from "../../../testing/parsers.ts";
import { bytesOf, generateDevice } from "./load.ts";

const generated = await generateDevice("sps30");
const [codecs, parsers] = [await ThreeCodecs.of(generated), await TwoParsers.of(generated)];
const OK = { deviceError: false, errorCode: 0 };
const zeros = (count) => new Array(count).fill(0);

// The example frames of Sensirion's SPS30 datasheet, version 2.0, section 5.3.
const EXAMPLES = [
  ["7e0000020103f97e", "StartMeasurement", { output: "Floats" }],
  ["7e00000000ff7e", "MeasurementStarted", OK],
  ["7e000100fe7e", "StopMeasurement", {}],
  ["7e00010000fe7e", "MeasurementStopped", OK],
  ["7e000300fc7e", "ReadValues", {}],
  ["7e00030000fc7e", "NoNewValues", OK],
  [`7e00030028${"00".repeat(40)}d47e`, "FloatValues", { ...OK, mass: zeros(4), count: zeros(5), typicalSizeUm: 0 }],
  ["7e001000ef7e", "Sleep", {}],
  ["7e00100000ef7e", "Asleep", OK],
  ["7e005600a97e", "CleanFan", {}],
  ["7e00560000a97e", "FanCleaning", OK],
  ["7e008001007d5e7e", "ReadInterval", {}],
  ["7e00800500000000007a7e", "WriteInterval", { seconds: 0 }],
  ["7e00800004000000007b7e", "Interval", { ...OK, seconds: 0 }],
  ["7e008000007f7e", "IntervalWritten", OK],
  ["7e00d001002e7e", "ReadInformation", { item: "ProductType" }],
  ["7e00d001032b7e", "ReadInformation", { item: "SerialNumber" }],
  [`7e00d00015${"30".repeat(20)}005a7e`, "Information", { ...OK, text: "0".repeat(20) }],
  ["7e00d1002e7e", "ReadVersion", {}],
  ["7e00d201002c7e", "ReadStatus", { clear: false }],
  ["7e00d200050000000000287e", "Status", { ...OK, flags: 0 }],
  ["7e00d3002c7e", "Reset", {}],
  ["7e00d300002c7e", "Resetting", OK],
];

test("the SPS30's code is clean", () => {
  assertCleanC(generated);
  assertCleanTypeScript(generated);
});

test("the datasheet's frames decode to their values, encode back, and are told apart in one stream", () => {
  deepStrictEqual(
    codecs.run(
      EXAMPLES.flatMap(([hex, message, value]) => [
        { message, bytes: bytesOf(hex) },
        { message, value },
      ]),
    ),
    EXAMPLES.flatMap(([hex, , value]) => [
      { code: "OK", value },
      { code: "OK", bytes: bytesOf(hex) },
    ]),
  );
  const [{ frames }] = parsers.parse([EXAMPLES.map(([hex]) => bytesOf(hex))]);
  assert.equal(
    frames,
    EXAMPLES.map(([hex, message]) => `${message}:${hex}`),
  );
});

test("the datasheet's wake-up, whose 0x11 is not escaped, is read, and is written as its table of escapes says", () => {
  assert.equal(parsers.parse([[bytesOf("ff7e001100ee7e")]])[0].frames, ["WakeUp:7e007d3100ee7e"]);
});

// By the datasheet's own rule, these two should end in 9E and 1B.
test("the datasheet's two frames with a wrong checksum are damaged, and decode once that is mended", () => {
  const frames = [
    ["Information", "7e00d00009303030383030303000", "9b", "9e", { ...OK, text: "00080000" }],
    [
      "Version",
      "7e00d1010702010006000200",
      "1c",
      "1b",
      { ...OK, errorCode: 1, firmware: [2, 1], hardware: 6, shdlc: [2, 0] },
    ],
  ];
  for (const [message, start, shown, right, value] of frames) {
    const [first, second] = codecs.run([shown, right].map((sum) => ({ message, bytes: bytesOf(`${start}${sum}7e`) })));
    deepStrictEqual([first.code, second.value], ["DAMAGED", value]);
  }
});

test.run();
