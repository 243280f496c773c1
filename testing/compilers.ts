import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import type { Generated } from "./generated.ts";
import { scratch } from "./scratch.ts";

type Output = Pick<Generated, "folder">;

export const WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Wshadow", "-Werror"];
export const SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/** A processor that tests can build for. */
export interface Processor {
  compiler: string;
  flags: string[];
  /** What runs its programs, unless this computer can. */
  emulator?: string;
}

export const NATIVE: Processor = { compiler: "gcc", flags: SANITIZERS };

/** 32 bits, big-endian, and strict about alignment. It has no sanitizer library, so undefined behaviour traps. */
export const MIPS: Processor = {
  compiler: "mips-linux-gnu-gcc",
  flags: ["-static", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"],
  emulator: "qemu-mips",
};

/** Runs a program and gives what it printed. Throws if it fails. */
export function run(command: string, args: string[] = [], options: SpawnSyncOptions = {}): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    maxBuffer: 1 << 30,
    ...options,
    encoding: "utf8",
  });
  if (error || status !== 0) {
    throw new Error(
      `${command} ${args.join(" ")}\n${error?.message ?? ""}${stdout?.slice(-1000)}${stderr?.slice(0, 4000)}`,
    );
  }
  return stdout;
}

export function sourcesOf({ folder }: Output): string[] {
  const sources = readdirSync(join(folder, "src")).filter((file) => file.endsWith(".c"));
  return sources.map((file) => join(folder, "src", file));
}

/** Builds a program on generated C, under ASan and UBSan unless other flags are given. Returns its path. */
export function buildProgram(outputs: Output | Output[], main: string, flags = SANITIZERS, compiler = "gcc"): string {
  const folder = scratch({ "main.c": main });
  const all = [outputs].flat();
  const includes = all.map((output) => `-I${join(output.folder, "include")}`);
  const program = join(folder, "program");
  run(compiler, [
    "-std=gnu99",
    ...flags,
    ...includes,
    join(folder, "main.c"),
    ...all.flatMap(sourcesOf),
    "-o",
    program,
  ]);
  return program;
}

/** Builds and runs the body of `main`, which has <assert.h>, <stdio.h>, <string.h> and the protocol's header. */
export function runC(generated: Generated, body: string, before = ""): string {
  const includes = ["<assert.h>", "<stdio.h>", "<string.h>", `"${generated.protocol.name}.h"`];
  const main = `${includes.map((name) => `#include ${name}\n`).join("")}${before}\nint main(void) {\n${body}\nreturn 0;\n}\n`;
  return run(buildProgram(generated, main));
}

/** Throws unless the C is free of warnings under gcc and clang, as C99 and as C++17. */
export function assertCleanC(output: Output): void {
  const common = [...WARNINGS, `-I${join(output.folder, "include")}`];
  const sources = sourcesOf(output);
  // Some of gcc's warnings come only from its optimiser.
  run("gcc", ["-std=c99", "-O2", "-S", ...common, ...sources], { cwd: scratch() });
  run("clang", ["-std=c99", "-fsyntax-only", ...common, ...sources]);
  for (const compiler of ["g++", "clang++"])
    run(compiler, ["-x", "c++", "-std=c++17", "-fsyntax-only", ...common, ...sources]);
}

/** TypeScript's complaints about some files, with every strict option on and neither DOM nor Node types. */
export function typeErrors(files: string[]): string[] {
  const program = ts.createProgram(files, {
    strict: true,
    noUncheckedIndexedAccess: true,
    erasableSyntaxOnly: true,
    exactOptionalPropertyTypes: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    noImplicitReturns: true,
    noImplicitOverride: true,
    noFallthroughCasesInSwitch: true,
    verbatimModuleSyntax: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
    target: ts.ScriptTarget.ES2020,
    module: ts.ModuleKind.Preserve,
    lib: ["lib.es2020.d.ts"],
    types: [],
  });
  return ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
    const line = file ? file.getLineAndCharacterOfPosition(start!).line : 0;
    const where = file ? `${file.fileName}:${line + 1}: ${file.text.split("\n")[line]!.trim()}\n` : "";
    return where + ts.flattenDiagnosticMessageText(messageText, "\n");
  });
}

export function assertCleanTypeScript(...outputs: Output[]): void {
  const errors = typeErrors(outputs.map(({ folder }) => join(folder, "ts", "index.ts")));
  if (errors.length > 0) throw new Error(errors.slice(0, 10).join("\n"));
}
