// One build for an rv32imac. Both its flash and its instructions are taken from the same objects.
import { basename, join } from "node:path";
import { RV32IMAC } from "../../testing/chips/rv32.ts";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";

const SMALL = ["-Os", "-ffunction-sections", "-fdata-sections"];

/** An ESP32 has these functions in ROM, so their flash counts for nobody. */
const ROM = ["memcpy", "memset", "memmove", "memchr", "memcmp", "strlen"];

export function gcc(args: string[], cwd: string): void {
  run("riscv64-unknown-elf-gcc", [...RV32IMAC, ...args], { cwd });
}

/** Gives the objects. */
export function compileSmall(sources: string[], flags: string[]): string[] {
  const cwd = scratch();
  gcc([...SMALL, ...flags, "-c", ...sources], cwd);
  return sources.map((source) => join(cwd, basename(source).replace(/c$/, "o")));
}

/** The bytes of flash and of static RAM that some symbols take, with all that they need. */
export function linkedSize(objects: string[], symbols: string[]): { flash: number; ram: number } {
  const cwd = scratch();
  const roots = symbols.map((symbol) => `-Wl,--require-defined=${symbol}`);
  const rom = ROM.map((symbol) => `-Wl,--defsym=${symbol}=0x40000000`);
  gcc(["-nostdlib", "-Wl,--gc-sections,--entry=0", ...roots, ...rom, ...objects, "-o", "image"], cwd);
  const [text, data, bss] = run("size", ["image"], { cwd }).split("\n")[1]!.trim().split(/\s+/).map(Number);
  return { flash: text! + data!, ram: data! + bss! };
}
