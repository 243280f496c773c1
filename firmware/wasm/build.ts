import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const CACHE = join(HERE, "..", "..", "build", "wasm");

const FLAGS = [
  ...["--target=wasm32", "-std=c11", "-O2", "-ffreestanding", "-nostdlib", "-mbulk-memory"],
  ...["-Wall", "-Wextra", "-Wconversion", "-Werror"],
  // Optimising only at the link passes over the generated code that a game never calls, which halves the time.
  ...["-flto", "-Xclang", "-disable-llvm-passes"],
  // With the stack first, an overflow traps, where it would otherwise write over the data.
  "-Wl,--no-entry,--stack-first,--strip-debug",
];

/**
 * Compiles C to WebAssembly with clang, and gives the module's bytes. Each folder adds its `.c` files and is searched
 * for headers, as is its `include/`. A function is exported by `__attribute__((export_name("...")))`.
 */
export function buildWasm(folders: string[]): Uint8Array<ArrayBuffer> {
  const all = [HERE, ...folders];
  const includes = all.flatMap((folder) => [folder, join(folder, "include")].filter(existsSync));
  // Compiling takes longer than most tests run, so there is one build for each state of the sources.
  const contents = filesIn(includes, /\.(c|h|inc)$/).map((file) => readFileSync(file, "utf8"));
  const file = join(
    CACHE,
    `${createHash("sha256")
      .update(JSON.stringify([FLAGS, contents]))
      .digest("hex")}.wasm`,
  );
  if (!existsSync(file)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${file}.${process.pid}`, compile(filesIn(all, /\.c$/), includes));
    renameSync(`${file}.${process.pid}`, file);
  }
  return new Uint8Array(readFileSync(file));
}

function filesIn(folders: string[], pattern: RegExp): string[] {
  return folders.flatMap((folder) =>
    readdirSync(folder).flatMap((file) => (pattern.test(file) ? join(folder, file) : [])),
  );
}

function compile(sources: string[], includes: string[]): Uint8Array {
  const args = [...FLAGS, ...includes.map((folder) => `-I${folder}`), ...sources, "-o", "-"];
  const { status, stdout, stderr, error } = spawnSync("clang", args, { maxBuffer: 1 << 26 });
  if (error || /wasm-ld.*(doesn't exist|No such file)|unable to execute command/i.test(String(stderr)))
    throw new Error("This needs clang and lld. On Debian or Ubuntu: sudo apt-get install clang lld");
  if (status !== 0) throw new Error(`clang failed:\n${stderr}`);
  return stdout;
}

/** The folders of a generated protocol, for `buildWasm`. */
export function generatedFolders(generated: string): string[] {
  return [generated, join(generated, "src")];
}
