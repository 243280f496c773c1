import { readFileSync } from "node:fs";
import { protocolOf } from "../../../testing/declare.ts";
import { generate } from "../../../testing/generated.ts";

export const DEVICES = ["modbus-rtu", "crsf", "ld2410", "improv", "ubx", "ruuvi"];

export async function generateDevice(name) {
  return generate(await protocolOf({ "protocol.ts": readFileSync(new URL(`../${name}.ts`, import.meta.url), "utf8") }));
}

export const bytesOf = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
