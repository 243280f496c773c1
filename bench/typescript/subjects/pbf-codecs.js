import * as bench from "generated/bench.js";
import { PbfReader } from "pbf";

/** `encoder` makes an encoder of a generated `write` function. */
export function codecs(encoder) {
  const codec = (write, read) => [encoder(write), (bytes) => read(new PbfReader(bytes))];
  return {
    Fire: codec(bench.writeFire, bench.readFire),
    CellsDirty: codec(bench.writeCellsDirty, bench.readCellsDirty),
    CellsAll: codec(bench.writeCellsAll, bench.readCellsAll),
    MazeView: codec(bench.writeMazeView, bench.readMazeView),
    Telemetry: codec(bench.writeTelemetry, bench.readTelemetry),
  };
}
