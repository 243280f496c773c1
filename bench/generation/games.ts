import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../generator/package-root.ts";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";
import { needPrograms } from "../peers.ts";
import { printTable, times, whole, type Findings } from "../report.ts";
import { benchPath, WIREPACT } from "../tools.ts";
import { bestOf, costOf, type Cost } from "./process.ts";

const GAMES = ["ocean", "maze"];
const ENTRIES = GAMES.map((game) => `dsl/${game}/index.ts`);

/** A project with both games and their releases, and no output yet. */
function project(): string {
  const root = scratch({ "wirepact.config.json": JSON.stringify({ protocols: ENTRIES }) });
  for (const folder of GAMES.flatMap((game) => [`dsl/${game}`, `schemas/${game}`]))
    cpSync(packagePath(folder), join(root, folder), { recursive: true });
  return root;
}

/** Builds a game with CMake twice, where the tool is a script that leaves a mark. */
function startsGeneratorWhenUnchanged(): boolean {
  const cwd = project();
  costOf([WIREPACT, "generate"], cwd);
  const spy = scratch({ "spy.js": 'require("node:fs").writeFileSync(`${__dirname}/started`, "");' });
  const options = { cwd, env: { ...process.env, WIREPACT: join(spy, "spy.js") } };
  run("cmake", ["-G", "Ninja", "-S", "generated/ocean", "-B", "build"], options);
  run("cmake", ["--build", "build"], options);
  // A new build folder runs the tool once, since it may be another version.
  rmSync(join(spy, "started"), { force: true });
  run("cmake", ["--build", "build"], options);
  return existsSync(join(spy, "started"));
}

export function benchGames(): Findings {
  needPrograms({ gcc: "gcc", cmake: "cmake", "ninja-build": "ninja" });
  const [own, alone] = bestOf(7, [
    () => costOf([WIREPACT, "generate"], project()),
    () => costOf([benchPath("generation", "type-check.js"), ...ENTRIES], project()),
  ]) as [Cost, Cost];
  const keys = ["wallMs", "cpuMs", "megabytes"] as const;
  printTable(
    ["Both games, whole process", "Time, ms", "CPU, ms", "Memory, MB"],
    [
      ["wirepact generate", ...keys.map((key) => whole(own[key]))],
      ["ts-morph's type check alone", ...keys.map((key) => whole(alone[key]))],
      ["Ratio", ...keys.map((key) => times(own[key] / alone[key]))],
    ],
  );
  const ratio = own.wallMs / alone.wallMs;
  const started = startsGeneratorWhenUnchanged();
  const targets = [
    { what: "Generating both games: at most twice ts-morph's time", found: times(ratio), met: ratio <= 2 },
    {
      what: "A build with nothing changed does not start the generator",
      found: started ? "started" : "not started",
      met: !started,
    },
  ];
  return { targets };
}
