import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import * as bench from "generated/bench_pb.js";

const codec = (schema) => [(value) => toBinary(schema, value), (bytes) => fromBinary(schema, bytes)];

export default {
  Fire: codec(bench.FireSchema),
  CellsDirty: codec(bench.CellsDirtySchema),
  CellsAll: codec(bench.CellsAllSchema),
  MazeView: codec(bench.MazeViewSchema),
  Telemetry: codec(bench.TelemetrySchema),
};

export const prepare = (name, value) => create(bench[`${name}Schema`], value);
