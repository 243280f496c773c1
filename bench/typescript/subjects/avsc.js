import { Type } from "avsc/etc/browser/avsc-types.js";

const array = (items) => ({ type: "array", items });
const enumeration = (name, symbols) => ({ type: "enum", name, symbols: symbols.split(" ") });
const record = (name, fields) => ({
  type: "record",
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});

const State = enumeration("State", "empty ship hit miss sunk marked hover invalid ghost mine flag");
const Item = enumeration("Item", "none key flag coin trap door exit potion");

function codec(name, fields) {
  const type = Type.forSchema(record(name, fields), { wrapUnions: "never" });
  return [(value) => type.toBuffer(value), (bytes) => type.fromBuffer(bytes)];
}

export default {
  Fire: codec("Fire", { cell: "int" }),
  CellsDirty: codec("CellsDirty", { cells: array(record("DirtyCell", { index: "int", state: State })) }),
  CellsAll: codec("CellsAll", { cells: array(State) }),
  MazeView: codec("MazeView", {
    x: "int",
    y: "int",
    radius: "int",
    carrying: enumeration("Carrying", "none key flag"),
    cells: array(record("MazeCell", { walls: "int", item: Item, trail: "int" })),
    opponent: ["null", record("Point", { x: "int", y: "int" })],
  }),
  Telemetry: codec("Telemetry", {
    uptimeMs: "long",
    tempC: "float",
    rssi: "int",
    batteryMv: "int",
    charging: "boolean",
    name: "string",
    samples: array("int"),
  }),
};
