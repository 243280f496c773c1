import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { text } from "node:stream/consumers";
import { run } from "../testing/compilers.ts";
import { scratch } from "../testing/scratch.ts";
import { buildFuzzer } from "./build.ts";
import { MARK } from "./steps.ts";
import type { Harness } from "./target.ts";

export interface Fuzzed {
  passed: boolean;
  executions: number;
  /** What libFuzzer and the sanitizers printed. */
  log: string;
}

/** The folders of inputs that a run starts from: the seeds, and each case that once failed. */
export function startingInputs(name: string, { seeds }: Harness): string[] {
  const cases = join(import.meta.dirname, "cases", name);
  return [scratch(Object.fromEntries(seeds.map((seed, index) => [`seed-${index}`, seed]))), cases].filter(existsSync);
}

/** Runs a fuzzer. It adds what it learns to the first of `inputs`, and writes an input that fails to `failures`. */
export async function fuzz(program: string, flags: string[], inputs: string[], failures: string): Promise<Fuzzed> {
  const words = scratch({ dictionary: `"${MARK.map((byte) => `\\x${byte.toString(16)}`).join("")}"\n` });
  const always = [`-dict=${join(words, "dictionary")}`, `-artifact_prefix=${failures}${sep}`, "-print_final_stats=1"];
  // LeakSanitizer needs ptrace, which containers often forbid, and the code under test has no heap.
  const env = { ...process.env, ASAN_OPTIONS: "detect_leaks=0" };
  const child = spawn(program, [...always, "-timeout=60", ...flags, ...inputs], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [log, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  return { passed: status === 0, executions: Number(/number_of_executed_units: (\d+)/.exec(log)?.[1] ?? 0), log };
}

export interface Lines {
  file: string;
  covered: number;
  count: number;
}

/** How many lines of each file under test these inputs reach. */
export function coverageOf(harness: Harness, inputs: string[]): Lines[] {
  const program = buildFuzzer(harness, "measured");
  const [raw, merged] = [`${program}.profraw`, `${program}.profdata`];
  run(program, ["-runs=0", ...inputs], { env: { ...process.env, LLVM_PROFILE_FILE: raw } });
  run("llvm-profdata", ["merge", raw, "-o", merged]);
  const report = run("llvm-cov", ["export", "-summary-only", `-instr-profile=${merged}`, program, ...harness.subjects]);
  const files: { filename: string; summary: { lines: Lines } }[] = JSON.parse(report).data[0].files;
  return files.map(({ filename, summary: { lines } }) => ({ ...lines, file: basename(filename) }));
}
