// Sketches for an Arduino Uno, built with Debian's copy of the real core and run on simavr.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { render, renderTargets } from "../../generator/backends/index.ts";
import { packagePath } from "../../generator/package-root.ts";
import { buildProgram, run } from "../compilers.ts";
import type { Generated } from "../generated.ts";
import { scratch } from "../scratch.ts";
import { sizeOf, startEmulator, type Chip } from "./emulator.ts";

/** A folder with each protocol's library, as the IDE's `libraries` is. */
export function arduinoLibraries(...protocols: Pick<Generated, "compiled">[]): string {
  const files = protocols.flatMap(({ compiled }) => [...renderTargets(["arduino"], compiled, render(compiled))]);
  return join(scratch(Object.fromEntries(files)), "arduino");
}

/** Builds a sketch with every warning on, and gives its ELF. A warning about a library of `libraries` is thrown. */
export function buildSketch(ino: string, libraries: string, board = "uno"): string {
  const folder = scratch();
  const printed = run("sh", [
    ...["-c", 'exec arduino-builder "$@" 2>&1', "-", "-compile", "-fqbn", `arduino:avr:${board}`, "-warnings", "all"],
    ...["-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder", "-tools", folder],
    ...["-libraries", libraries, "-build-path", folder, "-build-cache", (coreCache ??= scratch())],
    // Debian's avr-gcc lacks a macro that the core uses.
    ...["-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__", ino],
  ]);
  const warnings = printed.split("\n").filter((line) => /^WARNING|\/arduino\/\w+\/src\/.*warning:/.test(line));
  if (warnings.length > 0) throw new Error(warnings.join("\n"));
  return join(folder, `${ino.split("/").pop()}.elf`);
}

let coreCache: string | undefined;
let emulator: string | undefined;

export function startUno(elf: string): Chip {
  emulator ??= buildProgram([], readFileSync(packagePath("testing", "chips", "uno", "emulator.c"), "utf8"), [
    "-lsimavr",
  ]);
  const { sockets, ask, stop } = startEmulator([emulator, elf, `${sizeOf(elf).ram}`], 1);
  return {
    uart: sockets[0]!,
    reset: async () => void (await ask("reset")),
    peakStack: async () => Number(await ask("stack")),
    stop,
  };
}
