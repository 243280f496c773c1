import { join } from "node:path";
import { existsSync } from "node:fs";
import { packagePath } from "../generator/package-root.ts";
import { run } from "../testing/compilers.ts";
import { scratch } from "../testing/scratch.ts";

export const benchPath = (...parts: string[]): string => packagePath("bench", ...parts);

export const WIREPACT = packagePath("bin", "wirepact.js");

/** The hand-written codecs are no part of the project. They are measured where they lie, if they are there. */
export const BASELINE = packagePath("..", "shared", "baseline");
export const HAS_BASELINE = existsSync(BASELINE);

let workload: string | undefined;

/** The folder that wirepact writes for the workload. */
export function generatedWorkload(): string {
  if (workload) return workload;
  const cwd = scratch();
  run(process.execPath, [WIREPACT, "generate", benchPath("workload.ts")], { cwd });
  return (workload = join(cwd, "generated", "bench"));
}
