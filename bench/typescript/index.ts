import { libraryVersion, needLibraries } from "../peers.ts";
import { atMost, meanRatio, printComparison, times, type Findings, type Measured } from "../report.ts";
import { workload, type Workload } from "../workloads/index.ts";
import { bundleSize } from "./bundle.ts";
import { baseline, libraries, wirepact, type Subject } from "./subjects.ts";
import { timeAll } from "./timing.ts";

async function compare(load: Workload, more: Subject[]): Promise<Measured[]> {
  const subjects = [wirepact(load), ...more, ...libraries(load)];
  const timed = await timeAll(subjects, load);
  const rows = subjects.map((subject, index) => ({ name: subject.name, ...timed[index]!, size: bundleSize(subject) }));
  printComparison(load, "nanoseconds", "Bundle", rows);
  return rows;
}

export async function benchTypeScript(): Promise<Findings> {
  needLibraries();
  const versions = ["avsc", "protobufjs", "pbf", "@bufbuild/protobuf"].map((name) => `${name} ${libraryVersion(name)}`);
  console.log(`${versions.join(", ")}\n`);
  const lights = await compare(await workload("lights"), []);
  const five = await compare(await workload("five"), [baseline()]);
  const targets = [
    atMost(
      "lights: gzipped bundle, beside pbf's",
      lights[0]!.size,
      lights.find(({ name }) => name === "pbf")!.size - 1,
    ),
    atMost("five: time, over the baseline's", meanRatio(five[0]!, five[1]!), 1.05, times),
  ];
  return { targets, chart: { title: "TypeScript: time", rows: lights } };
}
