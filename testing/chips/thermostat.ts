// A small product for the emulated chips. thermostat/app.c is its firmware, on any of them.
import { readFileSync } from "node:fs";
import { packagePath } from "../../generator/package-root.ts";
import type { Generated } from "../generated.ts";
import { buildRv32 } from "./rv32.ts";

export const THERMOSTAT_FOLDER = packagePath("testing", "chips", "thermostat");

const TRANSFERS = `
  /** The device keeps the bytes, and refuses an empty name. */
  export const Upload = transfer({ id: 7, ...up, header: { name: text(16) }, maxBytes: 4096, error: Denial });
  /** The device answers with a Download of what it keeps. */
  export const AskDownload = message({ id: 8, ...up });
  export const Download = transfer({ id: 9, ...down, header: { name: text(16) }, maxBytes: 4096 });`;

/**
 * The declaration, for `generate` of generated.ts. The `next` release gains two fields and a message.
 * The link bears 25 s of silence, so that a busy computer does not take it down.
 */
export function thermostat({ transfers = true, next = false } = {}): string {
  const ifNext = (text: string): string => (next ? text : "");
  return `
  const up = { from: "host", to: "device" } as const;
  const down = { from: "device", to: "host" } as const;

  export const Celsius = scaled(int(-400, 850), { step: 0.1 });
  export const Mode = enumeration(["Off", "Heat"]);
  export const Denial = enumeration(["TooHot", "TooFar", "NoName"]);
  export const State = struct({
    mode: Mode.default("Off"),
    target: Celsius.default(20),
    room: text(12).default("Hall"),
    ${ifNext("childLock: bool.default(false).ignorable(),")}
  });

  export const Reading = message({
    id: 1,
    ...down,
    fields: { ${ifNext("humidity: int(0, 100).default(0).ignorable(),")} temperature: Celsius, heating: bool },
  });
  /** The room is at 18.5 degrees, plus the offset. */
  export const Measure = message({ id: 2, ...up, reply: Reading });
  /** Fails with TooFar past 5 degrees either way. */
  export const Calibrate = message({ id: 3, ...up, fields: { offset: Celsius }, reply: Reading, error: Denial });
  /** The device sends it whenever the heater goes on or off. */
  export const Heater = message({ id: 4, ...down, fields: { on: bool } });
  export const Restart = message({ id: 5, ...up });
  /** A target above 30 degrees fails with TooHot. */
  export const Settings = synced({ id: 6, state: State, owner: "device", writers: "host", error: Denial });
  ${transfers ? TRANSFERS : ""}
  ${ifNext("export const Identify = message({ id: 10, ...up });")}

  export default protocol({
    name: "thermostat",
    roles: ["device", "host"],
    transports: ["serial"],
    heartbeat: { everyMs: 100, missed: 250 },
  });`;
}

/** Gives the ELF of a release's firmware, for `startRv32`. */
export function buildThermostat(generated: Pick<Generated, "folder">): string {
  const main = readFileSync(`${THERMOSTAT_FOLDER}/rv32.c`, "utf8");
  return buildRv32(generated, main, [`-I${THERMOSTAT_FOLDER}`, `${THERMOSTAT_FOLDER}/app.c`]);
}
