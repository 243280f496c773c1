import * as bench from "generated/ts/index.ts";

export default {
  Fire: [bench.encodeFire, bench.decodeFire],
  CellsDirty: [bench.encodeCellsDirty, bench.decodeCellsDirty],
  CellsAll: [bench.encodeCellsAll, bench.decodeCellsAll],
  MazeView: [bench.encodeMazeView, bench.decodeMazeView],
  Telemetry: [bench.encodeTelemetry, bench.decodeTelemetry],
};
