import { readFileSync } from "node:fs";
import { protocolOf } from "../../testing/declare.ts";
import { generate, type Generated } from "../../testing/generated.ts";
import { benchPath } from "../tools.ts";

export type Value = number | boolean | string | Value[] | { [field: string]: Value };

/** How a codec wants the member of an enum. */
export type Enums = "names" | "numbers";

/** A protocol that every codec is given. Its files in this folder have its name. */
export interface Workload extends Generated {
  name: string;
  /** All of them count towards a size. */
  messages: string[];
  /** A value for each message that is timed. A `bytes` is an array. */
  values(enums: Enums): Record<string, Value>;
}

const sourceOf = (name: string): string => readFileSync(benchPath("workloads", `${name}.ts`), "utf8");

const times = <T>(length: number, item: (index: number) => T): T[] => Array.from({ length }, (_, index) => item(index));

/** Each member of an enum is about as common as the others. */
type Member = (type: string, index: number) => Value;

const VALUES: Record<"five" | "lights", (member: Member) => Record<string, Value>> = {
  five: (member) => ({
    Fire: { cell: 77 },
    CellsDirty: { cells: times(8, (i) => ({ index: 5 + i * 19, state: member("State", 1 + i * 4) })) },
    CellsAll: { cells: times(144, (i) => member("State", i * 7)) },
    MazeView: {
      x: 21,
      y: 42,
      radius: 3,
      carrying: member("Carrying", 1),
      cells: times(49, (i) => ({ walls: (i * 7) % 16, item: member("Item", i * 3), trail: (i * 5 + 1) % 16 })),
      opponent: { x: 23, y: 40 },
    },
    Telemetry: {
      uptimeMs: 123456789,
      tempC: 21.5,
      rssi: -67,
      batteryMv: 3912,
      charging: true,
      name: "sensor-042",
      samples: [12, -340, 5600, -7, 0, 32767, -32768, 901],
    },
  }),
  // One message of each layout that has fields.
  lights(member) {
    const segment = (i: number): Value => ({
      start: 60 * i,
      stop: 60 * i + 59,
      colors: times(3, (k) => ({ red: 255 - 90 * k, green: 160 * (k % 2), blue: 40 * i, white: 10 * k })),
      effect: member("Effect", i + 1),
      speed: 128,
      intensity: 200 - i,
      palette: 11 * i,
      reversed: i % 2 === 1,
      name: ["Kitchen", "Under the stairs", "Desk", "Window left"][i]!,
    });
    const nightlight = { on: false, minutes: 60, brightness: 5 };
    const state = { on: true, brightness: 180, fadeMs: 700, preset: -1, nightlight, segments: times(4, segment) };
    const address = { ip: 0xc0a80142, mask: 0xffffff00, gateway: 0xc0a80101 };
    const network = { ssid: "Workshop", password: "correct horse battery", address };
    return {
      StateIs: { state },
      SetSegment: { index: 1, segment: segment(1) },
      SavePreset: { slot: 7, name: "Evening", state },
      GetPreset: { slot: 7 },
      WifiIs: { wifi: { hostname: "lights-hall", networks: [network, { ssid: "Guest", password: "letmein123" }] } },
      TryNetwork: { network },
      Health: { freeHeap: 181240, celsius: 41.5, rssi: -67, address },
      Effects: { names: times(24, (i) => `${["Fade", "Sparkle", "Color waves"][i % 3]} ${i}`) },
      FileChunk: { offset: 65536, data: times(1024, (i) => (i * 37) % 256) },
      Log: { line: "wifi: connected to Workshop, channel 6, rssi -67" },
    };
  },
};

export async function workload(name: keyof typeof VALUES): Promise<Workload> {
  const generated = await generate(await protocolOf({ "protocol.ts": sourceOf(name) }));
  const { types, messages } = generated.protocol;
  const values = (enums: Enums): Record<string, Value> =>
    VALUES[name]((typeName, index) => {
      const { members } = types.filter((type) => type.kind === "enum").find((type) => type.name === typeName)!;
      return members[index % members.length]![enums === "names" ? "name" : "value"];
    });
  return { ...generated, name, messages: messages.map((message) => message.name), values };
}

/** poses.ts with this many messages, after this many releases that each added a flag. */
export async function poses(messages: number, releases: number): Promise<Workload> {
  const version = (added: number): string =>
    sourceOf("poses")
      .replace(/MESSAGES = \d+/, `MESSAGES = ${messages}`)
      .replace(/ADDED = \d+/, `ADDED = ${added}`);
  const frozen = [];
  for (let added = 0; added < releases; added++)
    frozen.push({ label: `1.${added}`, protocol: await protocolOf({ "protocol.ts": version(added) }) });
  const generated = await generate(await protocolOf({ "protocol.ts": version(releases) }), frozen);
  return {
    ...generated,
    name: "poses",
    messages: generated.protocol.messages.map(({ name }) => name),
    values: () => ({}),
  };
}
