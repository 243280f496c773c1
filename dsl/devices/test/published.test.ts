import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { snakeCase } from "../../../generator/model/names.ts";
import { toJson } from "../../../generator/model/values.ts";
import { packagePath } from "../../../generator/package-root.ts";
import { wirepact } from "../../../testing/cli.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { TwoParsers } from "../../../testing/parsers.ts";
import { sharedTest } from "../../../testing/shared.ts";
import { bytesOf, DEVICES, generateDevice } from "./load.ts";

/** A decoded message under the published names: its id and derived fields spelled out, and members as their numbers. */
const AS_PUBLISHED = {
  "modbus-rtu": ({ coils, registers, ...rest }, { id, from }) => ({
    ...rest,
    function: id,
    direction: from[0] === "client" ? "request" : "response",
    ...(coils && { coils: coils.map(Number), byte_count: coils.length / 8 }),
    ...(registers && { registers, byte_count: registers.length * 2 }),
  }),
  crsf: ({ voltage, current, up_rssi1, up_rssi2, ...rest }, { id }) => ({
    ...rest,
    type: id,
    ...(voltage !== undefined && { voltage_raw: voltage * 10, current_raw: current * 10 }),
    ...(up_rssi1 !== undefined && { up_rssi_1: up_rssi1, up_rssi_2: up_rssi2 }),
  }),
  ld2410: (value, { id, name }) =>
    name.endsWith("Report")
      ? { ...value, envelope: "report", report_type: id }
      : { ...value, envelope: "command", command: id, ...(name === "EnterConfiguration" && { value: 1 }) },
  improv: (value, { id }) => ({ ...value, type: id }),
  ubx: ({ items, ...rest }, { id }) => ({
    ...rest,
    class: id >> 8,
    id: id & 0xff,
    ...(items && { items: [{ key: Buffer.from(items).readUInt32LE(0), value: Buffer.from(items).readUInt32LE(4) }] }),
  }),
  ruuvi: (value, { id }) => ({ ...value, format: id, mac: value.mac && Buffer.from(value.mac).toString("hex") }),
};

function published(device, value, message) {
  const entries = message.type.fields.map(({ name, type }) => [
    snakeCase(name),
    type.kind === "enum" ? type.members.find((member) => member.name === value[name]).value : (value[name] ?? null),
  ]);
  return AS_PUBLISHED[device](Object.fromEntries(entries), message);
}

for (const device of DEVICES) {
  test(`${device}'s code is clean`, async () => {
    const generated = await generateDevice(device);
    assertCleanC(generated);
    assertCleanTypeScript(generated);
  });

  sharedTest(
    `${device}'s published frames decode to their values, and encode back`,
    "vectors/devices.json",
    async (path) => {
      const generated = await generateDevice(device);
      const [codecs, parsers] = [await ThreeCodecs.of(generated), await TwoParsers.of(generated)];
      const { frames } = JSON.parse(readFileSync(path, "utf8")).formats.find(({ name }) => name === device);
      for (const { hex, fields, title } of frames) {
        const from = { request: "client", response: "server" }[fields.direction];
        const [{ frames: found }] = parsers.parse([[bytesOf(hex)]], from);
        assert.is(found.length, 1, title);
        const message = generated.protocol.messages.find(({ name }) => found[0] === `${name}:${hex}`);
        const [{ value }] = codecs.run([{ message: message.name, bytes: bytesOf(hex) }]);
        deepStrictEqual(published(device, value, message), fields);
        deepStrictEqual(codecs.run([{ message: message.name, value }])[0].bytes, bytesOf(hex));

        const entry = packagePath("dsl", "devices", `${device}.ts`);
        const decoded = wirepact(generated.folder, "decode", entry, hex, ...(from ? ["--from", from] : []));
        assert.equal(JSON.parse(decoded.stdout), { message: message.name, value: toJson(value) });
      }
    },
  );
}

test.run();
