import { join } from "node:path";
import { run, SANITIZERS } from "../testing/compilers.ts";
import { scratch } from "../testing/scratch.ts";
import { driver, type Harness } from "./target.ts";

/** `quick` builds fastest, `fast` runs fastest, and `measured` has no sanitizers and counts the lines that run. */
const FLAGS = {
  quick: ["-O0", ...SANITIZERS, "-gline-tables-only", "-fsanitize=fuzzer"],
  fast: ["-O1", ...SANITIZERS, "-fsanitize=fuzzer"],
  measured: ["-O0", "-fprofile-instr-generate", "-fcoverage-mapping", "-fsanitize=fuzzer"],
};

export type Build = keyof typeof FLAGS;

const objects = new Map<string, string>();

/** Builds a fuzzer, and gives its path. */
export function buildFuzzer({ subjects, drivers, includes }: Harness, build: Build): string {
  const folder = scratch();
  const flags = ["-std=gnu11", "-D_GNU_SOURCE", ...[driver("."), ...includes].map((path) => `-I${path}`)];
  const compiled = [...subjects, ...drivers].map((source, index) => {
    // One driver serves several protocols.
    const key = `${build} ${source} ${source.startsWith(driver(".")) ? includes : ""}`;
    if (!objects.has(key)) {
      const object = join(folder, `${index}.o`);
      run("clang", [...flags, ...FLAGS[build], "-Werror", "-c", source, "-o", object]);
      objects.set(key, object);
    }
    return objects.get(key)!;
  });
  const program = join(folder, "fuzzer");
  run("clang", [...FLAGS[build], "-fuse-ld=lld", ...compiled, "-o", program]);
  return program;
}
