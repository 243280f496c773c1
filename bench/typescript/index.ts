import { libraryVersion, needLibraries } from "../peers.ts";
import { geometricMean, least, nearHandWritten, printComparison, ratios, times, whole } from "../report.ts";
import type { Findings } from "../report.ts";
import { HAS_BASELINE } from "../tools.ts";
import { bundleSize, wirepact } from "./bundle.ts";
import { handWritten, libraries } from "./peers.ts";
import { timeAll } from "./timing.ts";

export async function benchTypeScript(): Promise<Findings> {
  needLibraries();
  const versions = ["avsc", "protobufjs", "pbf", "@bufbuild/protobuf"].map((name) => `${name} ${libraryVersion(name)}`);
  console.log(`${versions.join(", ")}\n`);

  const peers = libraries();
  const subjects = [wirepact(), ...(HAS_BASELINE ? [handWritten()] : []), ...peers];
  const timed = await timeAll(subjects);
  const rows = subjects.map((subject, index) => ({ name: subject.name, ...timed[index]!, size: bundleSize(subject) }));
  const bars = printComparison("Nanoseconds, encode / decode", "Bundle", rows);

  const own = rows[0]!;
  const fastest = own.cells.map((_, cell) => Math.min(...rows.slice(-peers.length).map(({ cells }) => cells[cell]!)));
  const lead = ratios(fastest, own.cells);
  const pbf = rows.find(({ name }) => name === "pbf")!;
  const targets = [
    {
      what: "TypeScript time: faster than the fastest library in all ten cells",
      found: least(lead),
      met: Math.min(...lead) > 1,
    },
    {
      what: "TypeScript time: 1.8× as fast as each cell's fastest library, by geometric mean",
      found: times(geometricMean(lead)),
      met: geometricMean(lead) >= 1.8,
    },
    nearHandWritten("TypeScript time", 1.17, own, HAS_BASELINE ? rows[1] : undefined),
    {
      what: "Bundle: smaller than pbf's",
      found: `${whole(own.size)} against ${whole(pbf.size)} bytes`,
      met: own.size < pbf.size,
    },
  ];
  return { targets, chart: { title: "TypeScript: time", bars } };
}
