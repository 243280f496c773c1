import { test } from "uvu";
import * as assert from "uvu/assert";
import { misfitOf } from "../../model/values.ts";
import { packagePath } from "../../package-root.ts";
import { BIN, runIn, wirepact } from "../../../testing/cli.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { fromHex, readValue } from "../values.ts";
import { SOURCES } from "./fixture.ts";

const root = scratch(SOURCES);
const encode = (...args) => wirepact(root, "encode", "heat.ts", ...args);
const decode = (...args) => wirepact(root, "decode", "heat.ts", ...args);

test("encode prints hex, and fills in a declared default", () => {
  assert.is(encode("Plan", '{"modes": ["Cool", "Heat"]}').output, "01 02 06 02\n");
});

test("what decode prints, encode takes, with a big integer exact", () => {
  const hex = encode("About", '{"serial": 9007199254740993, "key": [1, 255], "label": "éé"}').stdout;
  const value = { serial: "9007199254740993", gain: 0, key: [1, 255], label: "éé" };
  assert.equal(JSON.parse(decode(...hex.trim().split(" "), "--from", "unit").stdout), { message: "About", value });
  const piped = runIn(root, [process.execPath, BIN, "encode", "heat.ts", "About", "-"], {
    input: JSON.stringify(value),
  });
  assert.is(piped.output, hex);
});

test("a release's bytes are read by its label or its snapshot, whatever has changed since", () => {
  const folder = scratch({ ...SOURCES, "line.txt": "01 02 06 02\n" });
  wirepact(folder, "release", "1.0", "heat.ts");
  writeFiles(folder, { "heat.ts": SOURCES["heat.ts"].replace("modes:", "steps:") });
  const snapshot = "schemas/heat/releases/1.0.json";
  for (const args of [
    [snapshot, "01020602"],
    ["heat.ts", "01020602", "--release", "1.0"],
    [snapshot, "--capture", "line.txt"],
  ]) {
    const { output } = wirepact(folder, "decode", ...args);
    assert.equal(JSON.parse(output), { message: "Plan", value: { modes: ["Cool", "Heat"], fan: 2 } });
  }
});

const REFUSALS = [
  [encode, ["Plan", '{"modes": ["Off", "Hot"]}'], 1, /UNKNOWN_MEMBER at modes\[1\]: .*Off, Heat, Cool/],
  [encode, ["Plan", '{"modes": [], "fun": 1}'], 1, /WRONG_TYPE at fun: no such field/],
  [encode, ["About", '{"serial": 1, "key": [], "label": "abcé"}'], 1, /TOO_LONG at label: 5 bytes .* limit is 4/],
  [encode, ["About", '{"serial": 18446744073709551616, "key": [], "label": ""}'], 1, /OUT_OF_RANGE at serial/],
  [encode, ["plans", "{}"], 2, /Did you mean Plan\?/],
  [encode, ["Plan", "{modes: []}"], 2, /not JSON, at 1:2/],
  [decode, ["01 01 03 02"], 1, /Plan: UNKNOWN_MEMBER at modes\[0\]/],
  [decode, ["09"], 1, /WRONG_ID/],
  [decode, ["01 00 02", "--from", "unit"], 1, /WRONG_ROLE/],
  [decode, ["01 00 02", "--from", "ap"], 2, /Did you mean app\?/],
  [decode, ["01 0g"], 2, /"0g" is not hex/],
];

for (const [command, args, status, expected] of REFUSALS) {
  test(`${command.name} ${args.join(" ")} is refused`, () => {
    const outcome = command(...args);
    assert.match(outcome.stderr, expected);
    assert.equal([outcome.status, outcome.stdout], [status, ""]);
  });
}

test("hex is read as people paste it", () => {
  for (const text of [
    "0205F2",
    "02 05 f2\n",
    "0x02,0X05, 0xf2,",
    "0x2 0x5 0xF2",
    "0x0205F2",
    "02:05:F2",
    "0x020x050xF2",
  ]) {
    assert.equal([...fromHex(text)], [2, 5, 0xf2], text);
  }
});

test("hex that could be read two ways is refused", () => {
  for (const text of ["2 5 F2", "205F2", "0x205", "0x", " "]) assert.throws(() => fromHex(text));
});

test("an integer is taken from its digits, and never rounded", () => {
  const u64 = { kind: "uint", bits: 64 };
  const exact = {
    "18446744073709551615": 2n ** 64n - 1n,
    '"18446744073709551615"': 2n ** 64n - 1n,
    "1e19": 10n ** 19n,
    "9007199254740993.0": 2n ** 53n + 1n,
    "120e-1": 12n,
    "-0": 0n,
  };
  for (const [text, value] of Object.entries(exact)) assert.is(readValue(u64, text), value);
  for (const type of [u64, { kind: "uint", bits: 53 }]) {
    for (const text of ["4503599627370497.5", "1.00000000000000000001", "1e-400", "1e999999999", "1.5"]) {
      assert.ok(misfitOf(type, readValue(type, text)), text);
    }
  }
});

test("a float too large for a double is not taken for Infinity", () => {
  const f64 = { kind: "float", bits: 64 };
  assert.ok(misfitOf(f64, readValue(f64, "1e999")));
  assert.is(readValue(f64, '"Infinity"'), Infinity);
});

const modbus = (command, ...args) => wirepact(packagePath("dsl", "devices"), command, "modbus-rtu.ts", ...args);

test("encode gives the whole frame, and decode asks for the sender only if it could be either", () => {
  // The start address 0x0300 reads as a count of three bytes of coils too.
  const frame = modbus("encode", "ReadCoils", '{"unit": 1, "start": 768, "count": 1}').stdout.trim();
  assert.match(frame, /^01 01 03 00 00 01 \w\w \w\w$/);
  const { status, stderr } = modbus("decode", frame);
  assert.is(status, 2);
  assert.match(stderr, /ReadCoils from client, or Coils from server.*--from/);
  assert.is(JSON.parse(modbus("decode", frame, "--from", "server").stdout).message, "Coils");
  assert.is(JSON.parse(modbus("decode", "01 03 00 00 00 0A C5 CD").stdout).message, "ReadHoldingRegisters");
});

test("a damaged frame is refused under its message's name, with the checksum that it should have", () => {
  const { status, stderr } = modbus("decode", "01 03 00 00 00 0A C5 CE", "--from", "client");
  assert.is(status, 1);
  assert.match(stderr, "ReadHoldingRegisters: DAMAGED: The checksum is 0xCEC5, and the bytes give 0xCDC5.");
});

test.run();
