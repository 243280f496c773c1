import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, InvalidArgumentError, program } from "commander";
import { packagePath } from "../generator/package-root.ts";
import { buildFuzzer } from "./build.ts";
import { coverageOf, fuzz, startingInputs, type Lines } from "./run.ts";
import { TARGETS } from "./targets/index.ts";

function seconds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number of seconds, such as 300.");
  return Number(text);
}

function share(files: Lines[]): string {
  const [covered, count] = files.reduce(([a, b], lines) => [a + lines.covered, b + lines.count], [0, 0]);
  return `${covered} of ${count} lines (${Math.floor((100 * covered) / count)}%)`;
}

async function fuzzTarget(name: string, time: number): Promise<boolean> {
  const folder = packagePath("build", "fuzz", name);
  const corpus = join(folder, "corpus");
  mkdirSync(corpus, { recursive: true });
  const harness = await TARGETS[name]!();
  const fuzzer = buildFuzzer(harness, "fast");
  const inputs = [corpus, ...startingInputs(name, harness)];
  console.log(`${name}: fuzzing for ${time} s`);
  const flags = [`-max_total_time=${time}`, `-max_len=${harness.maxLength}`];
  const { passed, executions, log } = await fuzz(fuzzer, flags, inputs, folder);
  writeFileSync(join(folder, "log.txt"), log);
  if (!passed) {
    console.error(log.replace(/^#\d+\t.*\n/gm, ""));
    console.error(`${name}: failed. Copy the input named above to fuzz/cases/${name}/, and fix the cause.`);
    return false;
  }
  const files = coverageOf(harness, inputs);
  writeFileSync(join(folder, "coverage.txt"), files.map((lines) => `${lines.file}: ${share([lines])}\n`).join(""));
  console.log(`${name}: no failure in ${executions} executions, which reached ${share(files)}. See ${folder}`);
  return true;
}

await program
  .name("npm run fuzz --")
  .description("Runs libFuzzer with ASan and UBSan. What it learns is kept in build/fuzz for the next run.")
  .addArgument(new Argument("[targets...]", "what to fuzz; all by default").choices(Object.keys(TARGETS)))
  .option("--time <seconds>", "how long to fuzz each target", seconds, 60)
  .addHelpText("after", "\nExample:\n  npm run fuzz -- --time 300 links maze")
  .action(async (names: string[], { time }: { time: number }) => {
    for (const name of names.length > 0 ? names : Object.keys(TARGETS)) {
      if (!(await fuzzTarget(name, time))) process.exitCode = 1;
    }
  })
  .parseAsync();
