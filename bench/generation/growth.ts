import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../testing/scratch.ts";
import { printTable, times, whole, type Findings } from "../report.ts";
import { WIREPACT } from "../tools.ts";
import { withArrays, withMessages, withStates } from "./declarations.ts";
import { bestOf, costOf, type Cost } from "./process.ts";

const COUNTS = [25, 250];
const LENGTHS = [160, 16_000];
const DECLARATIONS = { messages: withMessages, states: withStates };
const COMMANDS = { generate: ["generate", "old.ts"], diff: ["diff", "old.ts", "new.ts"] };

/** The lines of the C codecs and of the TypeScript module. */
function linesFor(length: number): number[] {
  const cwd = scratch({ "old.ts": withArrays(length) });
  costOf([WIREPACT, ...COMMANDS.generate], cwd);
  const files = ["src/grown_codecs.c", "ts/index.ts"];
  return files.map((file) => readFileSync(join(cwd, "generated", "grown", file), "utf8").split("\n").length);
}

export function benchGrowth(): Findings {
  const rows = Object.entries(DECLARATIONS).flatMap(([what, declare]) =>
    Object.entries(COMMANDS).map(([command, args]) => {
      const files = (count: number): string =>
        scratch({ "old.ts": declare(count, false), "new.ts": declare(count, true) });
      const jobs = COUNTS.map((count) => () => costOf([WIREPACT, ...args], files(count)));
      const [small, large] = bestOf(3, jobs) as [Cost, Cost];
      return { name: `${command}, ${what}`, small, large };
    }),
  );
  const growth = ({ small, large }: (typeof rows)[0], key: keyof Cost): number => large[key] / small[key];
  const keys = ["wallMs", "cpuMs", "megabytes"] as const;
  printTable(
    [COUNTS.join(" to "), "Time, ms", "CPU, ms", "Memory, MB"],
    rows.map((row) => [
      row.name,
      ...keys.map((key) => `${whole(row.small[key])} to ${whole(row.large[key])} (${times(growth(row, key))})`),
    ]),
  );
  const [time, memory] = (["wallMs", "megabytes"] as const).map((key) =>
    Math.max(...rows.map((row) => growth(row, key))),
  );
  const [short, long] = LENGTHS.map(linesFor) as [number[], number[]];
  const targets = [
    {
      what: "Ten times the messages or states: at most ten times the time and memory",
      found: `at most ${times(time!)} and ${times(memory!)}`,
      met: time! <= 10 && memory! <= 10,
    },
    {
      what: `An array's length (${LENGTHS.map(whole).join(" to ")}) does not grow its code`,
      found: `${short[0]} to ${long[0]} lines of C, ${short[1]} to ${long[1]} of TypeScript`,
      met: long.every((lines, index) => lines <= short[index]!),
    },
  ];
  return { targets };
}
