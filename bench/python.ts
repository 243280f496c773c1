import { join } from "node:path";
import { Python } from "../testing/python.ts";
import { protoc, python } from "./peers.ts";
import { printComparison, type Findings, type Measured } from "./report.ts";
import { benchPath } from "./tools.ts";
import { workload } from "./workloads/index.ts";

const PROCESSES = 3;

/** Generated Python beside Google's `protobuf`, with its native core and without. */
export async function benchPython(): Promise<Findings> {
  const load = await workload("lights");
  const ours = new Python(load.compiled);
  const folder = join(ours.path, "..", "..");
  protoc(["--python_out=.", "lights.proto"], folder);
  console.log(
    python([
      "-c",
      "import sys, google.protobuf as p; print('Python', sys.version.split()[0] + ', protobuf', p.__version__)",
    ]),
  );

  const typed = Object.entries(load.values("names")).map(([name, value]) => {
    const { type } = load.protocol.messages.find((message) => message.name === name)!;
    const { data } = value as { data?: number[] };
    return [name, ours.value(type, data ? { ...(value as object), data: Uint8Array.from(data) } : value)];
  });
  const subjects = [
    { name: "wirepact", core: "wirepact", values: Object.fromEntries(typed) },
    { name: "protobuf", core: "upb", values: load.values("numbers") },
    { name: "protobuf, from and to plain values", core: "upb, plain", values: load.values("numbers") },
    { name: "protobuf, pure Python", core: "python", values: load.values("numbers") },
  ];
  const time = ({ core, values }: (typeof subjects)[0]): Pick<Measured, "cells" | "wire"> => {
    const env = { ...process.env, PYTHONPATH: `${folder}:${benchPath("..", "testing")}` };
    return JSON.parse(python(["-B", benchPath("timing.py"), core], folder, { input: JSON.stringify(values), env }));
  };
  const rounds = Array.from({ length: PROCESSES }, () => subjects.map(time));
  const rows = subjects.map(({ name }, index) => {
    const { cells, wire } = rounds[0]![index]!;
    return {
      name,
      wire,
      size: 0,
      cells: cells.map((_, at) => Math.min(...rounds.map((round) => round[index]!.cells[at]!))),
    };
  });
  printComparison(load, "microseconds", undefined, rows);
  return { targets: [] };
}
