export const MESSAGES = ["Fire", "CellsDirty", "CellsAll", "MazeView", "Telemetry"] as const;
export type MessageName = (typeof MESSAGES)[number];

export type Value = number | boolean | string | Value[] | { [field: string]: Value };

const STATES = ["empty", "ship", "hit", "miss", "sunk", "marked", "hover", "invalid", "ghost", "mine", "flag"];
const ITEMS = ["none", "key", "flag", "coin", "trap", "door", "exit", "potion"];
const CARRYING = ["none", "key", "flag"];

const times = <T>(length: number, item: (index: number) => T): T[] => Array.from({ length }, (_, index) => item(index));

/** What every codec is given. Each member of an enum is about as common as the others. */
export function workloadValues(enums: "names" | "numbers"): Record<MessageName, Value> {
  const member = (names: string[], index: number): Value =>
    enums === "names" ? names[index % names.length]! : index % names.length;
  return {
    Fire: { cell: 77 },
    CellsDirty: { cells: times(8, (i) => ({ index: 5 + i * 19, state: member(STATES, 1 + i * 4) })) },
    CellsAll: { cells: times(144, (i) => member(STATES, i * 7)) },
    MazeView: {
      x: 21,
      y: 42,
      radius: 3,
      carrying: member(CARRYING, 1),
      cells: times(49, (i) => ({ walls: (i * 7) % 16, item: member(ITEMS, i * 3), trail: (i * 5 + 1) % 16 })),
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
  };
}

/** A figure for each message's encoder, then its decoder, in the order of MESSAGES. */
export type Cells = number[];
