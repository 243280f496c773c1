import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { dirname } from "node:path";
import { packagePath } from "../generator/package-root.ts";
import { benchC } from "./c/index.ts";
import { chartOf } from "./chart.ts";
import { benchGames } from "./generation/games.ts";
import { benchGrowth } from "./generation/growth.ts";
import { benchLink } from "./link.ts";
import { benchPython } from "./python.ts";
import { printTable, type Findings } from "./report.ts";
import { benchSizes } from "./sizes.ts";
import { benchTransfers } from "./transfers.ts";
import { benchTypeScript } from "./typescript/index.ts";

const PARTS = new Map<string, () => Findings | Promise<Findings>>([
  ["sizes", benchSizes],
  ["c", benchC],
  ["typescript", benchTypeScript],
  ["python", benchPython],
  ["link", benchLink],
  ["transfers", benchTransfers],
  ["generate", benchGames],
  ["growth", benchGrowth],
]);

const args = process.argv.slice(2);
const named = args.filter((arg) => arg !== "--chart");
const chosen = [...PARTS].filter(([name]) => named.length === 0 || named.includes(name));
const wantsChart = named.length < args.length;
const canChart = named.length === 0 || (named.includes("c") && named.includes("typescript"));
if (named.some((name) => !PARTS.has(name)) || (wantsChart && !canChart)) {
  console.error(`Usage: npm run bench -- ${[...PARTS.keys()].map((name) => `[${name}]`).join(" ")} [--chart]`);
  console.error("--chart draws docs/images/performance.svg again, and needs both c and typescript.");
  process.exit(2);
}

console.log(`${cpus()[0]?.model}, ${process.arch}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);

const findings: Findings[] = [];
for (const [name, measure] of chosen) {
  console.log(`## ${name} (load average ${loadavg()[0]!.toFixed(1)})\n`);
  findings.push(await measure());
}

const targets = findings.flatMap((part) => part.targets);
console.log("## Targets\n");
printTable(
  ["Target", "Found", "Result"],
  targets.map(({ what, found, met }) => [what, found, met ? "met" : "MISSED"]),
  "left",
);

if (wantsChart) {
  const path = packagePath("docs", "images", "performance.svg");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, chartOf(findings.flatMap(({ chart }) => chart ?? [])));
  console.log(`Wrote ${path}`);
}
