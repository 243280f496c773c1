import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { SANITIZERS, WARNINGS, buildProgram, run } from "../../../../testing/compilers.ts";
import { ROOT } from "../../../../scripts/lib/root.js";

const MAIN = dirname(dirname(fileURLToPath(import.meta.url)));

/** Builds `main` with one portable module of the firmware. The result runs it on arguments, and gives its lines. */
export function hostProgram(module: string, main: string): (args: unknown[]) => string[] {
  const includes = [MAIN, join(ROOT, "generated", "maze", "include")].map((folder) => `-I${folder}`);
  const headers = ["<stdio.h>", "<stdlib.h>", "<string.h>", `"${module}.h"`].map((name) => `#include ${name}\n`);
  const flags = [...SANITIZERS, ...WARNINGS, ...includes, join(MAIN, `${module}.c`)];
  const program = buildProgram([], headers.join("") + main, flags);
  return (args) => run(program, args.map(String)).split("\n").slice(0, -1);
}
