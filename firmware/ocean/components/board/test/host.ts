import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { SANITIZERS, WARNINGS, buildProgram, run } from "../../../../../testing/compilers.ts";

/** A path below firmware/ocean. */
export const ocean = (path: string): string => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** Builds `main` with one portable file of the firmware. The result runs it on numbers, and gives those that it prints. */
export function hostProgram(source: string, main: string): (input: number[]) => number[] {
  const includes = [dirname(ocean(source)), ocean("components/board/include")].map((folder) => `-I${folder}`);
  const flags = [...SANITIZERS, ...WARNINGS, ...includes, ocean(source)];
  const program = buildProgram([], `#include <stdio.h>\n${main}`, flags);
  return (input) => (run(program, [], { input: input.join(" ") }).match(/\S+/g) ?? []).map(Number);
}
