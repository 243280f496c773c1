import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";
import { MESSAGES, type MessageName } from "../values.ts";
import type { Subject } from "./subject.ts";

const COMPILERS = {
  gcc: ["riscv64-unknown-elf-gcc"],
  clang: ["clang", "--target=riscv32-unknown-elf", "-fuse-ld=lld", "-mno-relax"],
};

/** Stands in for a C library. An ESP32 has these functions in ROM, so they count for nobody. */
const LIBC = {
  "string.h": `#include <stddef.h>
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
void *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
`,
  "inttypes.h": "#include <stdint.h>\n",
};
const ROM = ["memcpy", "memset", "memchr", "memcmp", "strlen"];

/** The bytes of flash and of static RAM that some messages' encoders and decoders take on an rv32imac, once linked. */
export function linkedSize(
  subject: Subject,
  compiler: keyof typeof COMPILERS,
  messages: readonly MessageName[] = MESSAGES,
): { flash: number; ram: number } {
  const cwd = scratch(LIBC);
  const [command, ...target] = COMPILERS[compiler];
  const compile = ["-march=rv32imac", "-mabi=ilp32", "-Os", "-ffreestanding", "-fbuiltin", "-I."];
  const link = [
    ...["-ffunction-sections", "-fdata-sections", "-nostdlib", "-Wl,--gc-sections,--entry=0"],
    ...messages.flatMap(subject.symbols).map((symbol) => `-Wl,--undefined=${symbol}`),
    ...ROM.map((symbol) => `-Wl,--defsym=${symbol}=0x40000000`),
  ];
  run(command!, [...target, ...compile, ...link, ...subject.flags, ...subject.sources, "-o", "image"], { cwd });
  const [text, data, bss] = run("size", ["image"], { cwd }).split("\n")[1]!.trim().split(/\s+/).map(Number);
  return { flash: text! + data!, ram: data! + bss! };
}
