import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { ts } from "ts-morph";
import { packagePath } from "../generator/package-root.ts";
import type { Generated } from "./generated.ts";
import { scratch } from "./scratch.ts";

type Output = Pick<Generated, "folder">;

export const WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Wshadow", "-Werror"];
export const SANITIZERS = ["-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/** A processor that tests can build for. */
export interface Processor {
  compiler: string;
  flags: string[];
  /** What runs its programs, unless this computer can. */
  emulator?: string;
}

/**
 * gcc builds three times as fast with these. A null or stray pointer still faults or meets ASan, and the fuzzer and
 * MIPS still check alignment.
 */
const QUICKER = ["-fno-sanitize=null,alignment,pointer-overflow", "--param=asan-instrumentation-with-call-threshold=0"];

export const NATIVE: Processor = { compiler: "gcc", flags: [...SANITIZERS, ...(process.env.THOROUGH ? [] : QUICKER)] };

/** 32 bits, big-endian, and strict about alignment. It has no sanitizer library, so undefined behaviour traps. */
export const MIPS: Processor = {
  compiler: "mips-linux-gnu-gcc",
  flags: ["-static", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"],
  emulator: "qemu-mips",
};

let avrEmulator: string | undefined;

/** An ATmega2560: `int` and `size_t` have 16 bits, and `double` 32. Undefined behaviour traps. */
export const AVR: Processor = {
  compiler: "avr-gcc",
  flags: [
    ...["-mmcu=atmega2560", "-Os", "-ffunction-sections", "-fdata-sections", "-D__ASSERT_USE_STDERR"],
    ...["-fsanitize=undefined", "-fno-sanitize=null,alignment,object-size", "-fsanitize-undefined-trap-on-error"],
    "-Wl,--gc-sections,--wrap=exit,--wrap=abort,--defsym=__stack=0xFFF0,--defsym=__DATA_REGION_LENGTH__=0xFE00",
    packagePath("testing", "avr", "program.c"),
  ],
  get emulator(): string {
    avrEmulator ??= buildProgram([], readFileSync(packagePath("testing", "avr", "emulator.c"), "utf8"), ["-lsimavr"]);
    return avrEmulator;
  },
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

/** The JSON printers take longer to compile than the codecs, and few tests call them. */
export const isJson = (source: string): boolean => source.endsWith("_json.c");

const CACHE = packagePath("build", "test-objects");
const versions = new Map<string, string>();

/** Compiles generated C, once for each state of its text, and gives the objects' paths. */
function objectsOf(output: Output, compiler: string, flags: string[], json: boolean): string[] {
  if (!versions.has(compiler)) versions.set(compiler, run(compiler, ["--version"]));
  const hash = createHash("sha256").update(JSON.stringify([versions.get(compiler), flags, json]));
  const include = join(output.folder, "include");
  const added = flags.flatMap((flag) => /^-I(.+)/.exec(flag)?.[1] ?? []);
  for (const folder of [include, join(output.folder, "src"), ...added]) {
    for (const file of readdirSync(folder).filter((name) => /\.[ch]$/.test(name)))
      hash.update(`${file}\0`).update(readFileSync(join(folder, file)));
  }

  const folder = join(CACHE, hash.digest("hex"));
  const sources = sourcesOf(output).filter((source) => json || !isJson(source));
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      run(compiler, [...flags, `-I${include}`, "-pipe", "-c", ...sources], { cwd: draft });
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true });
      // Another process may have compiled the same text meanwhile.
      if (!existsSync(folder)) throw error;
    }
  }
  return sources.map((source) => join(folder, `${basename(source, ".c")}.o`));
}

/** Builds a program on generated C, under ASan and UBSan unless other flags are given. Returns its path. */
export function buildProgram(outputs: Output | Output[], main: string, flags = NATIVE.flags, compiler = "gcc"): string {
  const folder = scratch({ "main.c": main });
  const all = [outputs].flat();
  const includes = all.map((output) => `-I${join(output.folder, "include")}`);
  const compileFlags = ["-std=gnu99", ...flags.filter((flag) => !/^-(l|Wl,)|\.c$/.test(flag))];
  const objects = all.flatMap((output) => objectsOf(output, compiler, compileFlags, main.includes("_to_json")));
  const program = join(folder, "program");
  // GNU ld takes several times as long over the sanitizers' libraries.
  const linker = compiler === "gcc" ? ["-fuse-ld=gold"] : [];
  run(compiler, ["-std=gnu99", ...linker, ...includes, join(folder, "main.c"), ...objects, ...flags, "-o", program]);
  return program;
}

/** Builds a program for a processor. What it returns runs the program on some input, and gives what it printed. */
export function programFor(processor: Processor, output: Output, main: string): (input?: string | Buffer) => string {
  const program = buildProgram(output, main, processor.flags, processor.compiler);
  const [command, ...args] = processor.emulator ? [processor.emulator, program] : [program];
  return (input = "") => run(command!, args, { input });
}

/** Builds and runs the body of `main`, which has <assert.h>, <inttypes.h>, <stdio.h>, <string.h> and the protocol's header. */
export function runC(generated: Generated, body: string, before = "", processor = NATIVE): string {
  const includes = ["<assert.h>", "<inttypes.h>", "<stdio.h>", "<string.h>", `"${generated.protocol.name}.h"`];
  const main = `${includes.map((name) => `#include ${name}\n`).join("")}${before}\nint main(void) {\n${body}\nreturn 0;\n}\n`;
  return programFor(processor, generated, main)();
}

/** Throws unless the C is free of warnings under gcc and clang, as C99 and as C++17. `json` also optimises its printers. */
export function assertCleanC(output: Output, { json = Boolean(process.env.THOROUGH) } = {}): void {
  const common = [...WARNINGS, `-I${join(output.folder, "include")}`];
  const sources = sourcesOf(output);
  // Some of gcc's warnings come only from its optimiser.
  const optimised = sources.filter((source) => json || !isJson(source));
  run("gcc", ["-std=c99", "-O2", "-S", ...common, ...optimised], { cwd: scratch() });
  run("g++", ["-x", "c++", "-std=c++17", "-fsyntax-only", ...common, ...sources]);
  // Clang's driver starts a process for each file, which costs more than the check. Its front end takes them all at once.
  const inOneProcess = sources.flatMap((source, index) => (index === 0 ? source : ["-Xclang", source]));
  run("clang", ["-std=c99", "-fsyntax-only", ...common, ...inOneProcess]);
  run("clang++", ["-x", "c++", "-std=c++17", "-fsyntax-only", ...common, ...inOneProcess]);
}

const LIBRARIES = dirname(createRequire(import.meta.url).resolve("typescript"));
const parsedLibraries = new Map<string, ts.SourceFile | undefined>();

/** A program for ts-morph's compiler, which the front end has warmed up, with each library parsed once. */
export function typeScriptProgram(files: string[], options: ts.CompilerOptions): ts.Program {
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getDefaultLibLocation = () => LIBRARIES;
  host.getSourceFile = (path, ...rest) => {
    if (!basename(path).startsWith("lib.")) return getSourceFile(path, ...rest);
    if (!parsedLibraries.has(path)) parsedLibraries.set(path, getSourceFile(path, ...rest));
    return parsedLibraries.get(path);
  };
  return ts.createProgram(files, options, host);
}

/** TypeScript's complaints about some files, with every strict option on and neither DOM nor Node types. */
export function typeErrors(files: string[], options: ts.CompilerOptions = {}): string[] {
  const program = typeScriptProgram(files, {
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
    ...options,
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
