import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../package-root.ts";
import { wirepact } from "../../../testing/cli.ts";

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
