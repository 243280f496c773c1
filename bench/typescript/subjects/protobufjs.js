import { CellsAll, CellsDirty, Fire, MazeView, Telemetry } from "generated/bench.js";
import protobuf from "protobufjs/minimal.js";

// One writer is faster than a new one each time. In Node, `finish` copies into a view of Buffer's shared pool.
const writer = protobuf.Writer.create();

const codec = (type) => [(value) => type.encode(value, writer.reset()).finish(), (bytes) => type.decode(bytes)];

export default {
  Fire: codec(Fire),
  CellsDirty: codec(CellsDirty),
  CellsAll: codec(CellsAll),
  MazeView: codec(MazeView),
  Telemetry: codec(Telemetry),
};
