import {
  array,
  bool,
  enumeration,
  f32,
  i16,
  int,
  list,
  message,
  optional,
  protocol,
  struct,
  text,
  u32,
  uint,
} from "wirepact";

// The names of the members are those of the baseline, so that every codec is given the same values.
export const State = enumeration([
  "empty",
  "ship",
  "hit",
  "miss",
  "sunk",
  "marked",
  "hover",
  "invalid",
  "ghost",
  "mine",
  "flag",
]);
export const Carrying = enumeration(["none", "key", "flag"]);
export const Item = enumeration(["none", "key", "flag", "coin", "trap", "door", "exit", "potion"]);

export const DirtyCell = struct({ index: int(0, 143), state: State });
export const MazeCell = struct({ walls: uint(4), item: Item, trail: uint(4) });
export const Point = struct({ x: int(0, 63), y: int(0, 63) });

export const Fire = message({ id: 1, fields: { cell: int(0, 143) } });
export const CellsDirty = message({ id: 2, fields: { cells: list(DirtyCell, 32) } });
export const CellsAll = message({ id: 3, fields: { cells: array(State, 144) } });
export const MazeView = message({
  id: 4,
  fields: {
    ...Point.fields,
    radius: int(3, 6),
    carrying: Carrying,
    cells: list(MazeCell, 169),
    opponent: optional(Point),
  },
});
export const Telemetry = message({
  id: 5,
  fields: {
    uptimeMs: u32,
    tempC: f32,
    rssi: int(-127, 0),
    batteryMv: int(0, 5000),
    charging: bool,
    name: text(16),
    samples: array(i16, 8),
  },
});

export default protocol({ name: "five" });
