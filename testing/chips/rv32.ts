// Bare firmware for rv32imac, the ESP32-C6's instruction set, on QEMU's `virt` machine. rv32/chip.h is its side.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { packagePath } from "../../generator/package-root.ts";
import { buildProgram } from "../compilers.ts";
import type { Generated } from "../generated.ts";
import { scratch } from "../scratch.ts";
import { startEmulator, type Chip } from "./emulator.ts";

export const LIBC = packagePath("testing", "chips", "libc");
export const RV32IMAC = ["-march=rv32imac", "-mabi=ilp32", "-ffreestanding", "-fbuiltin", `-I${LIBC}`];

const HERE = packagePath("testing", "chips", "rv32");
const STACK = { bottom: 0x8080_0000, size: 0x8000, paint: 0xa5 };

/** Builds firmware from a protocol and the text of its `main.c`. `more` are further sources and flags. Gives the ELF. */
export function buildRv32(generated: Pick<Generated, "folder">, main: string, more: string[] = []): string {
  const flags = [
    ...[...RV32IMAC, "-Os", "-ffunction-sections", "-fdata-sections", "-fno-tree-loop-distribute-patterns"],
    ...["-nostdlib", `-I${HERE}`, join(HERE, "chip.c"), join(LIBC, "string.c"), ...more, "-lgcc"],
    `-Wl,--gc-sections,--defsym=chip_stack_top=${STACK.bottom + STACK.size},-T,${join(HERE, "memory.ld")}`,
  ];
  return buildProgram(generated, main, flags, "riscv64-unknown-elf-gcc");
}

export interface Rv32 extends Chip {
  /** For firmware that calls chip_step(): runs one pass at this time, with these bytes. Gives those that it wrote. */
  step(now: number, bytes: Uint8Array): Promise<Uint8Array>;
}

export async function startRv32(elf: string): Promise<Rv32> {
  const { sockets, ...chip } = await startQemu(elf, "socket,fd=3");
  const [uart, steps] = sockets as [Duplex, Duplex];
  const writtenCount = async (): Promise<number> => (await readExactly(steps, 4)).readUInt32LE();
  let started: Promise<number> | undefined;
  return {
    ...chip,
    uart,
    async step(now, bytes) {
      await (started ??= writtenCount());
      uart.write(bytes);
      steps.write(new Uint8Array(Uint32Array.of(bytes.length, now).buffer));
      return readExactly(uart, await writtenCount());
    },
  };
}

/** For another program to open. QEMU takes up to a second to notice that it has, and drops what the chip sends until then. */
export async function startRv32OnPty(elf: string): Promise<Omit<Chip, "uart"> & { path: string }> {
  const { command, reset, peakStack, stop } = await startQemu(elf, "pty");
  const devices = (await command("query-chardev")) as { label: string; filename: string }[];
  const path = devices.find(({ label }) => label === "uart")!.filename.replace("pty:", "");
  return { path, reset, peakStack, stop };
}

interface Qemu extends Omit<Chip, "uart"> {
  sockets: Duplex[];
  command(execute: string): Promise<unknown>;
}

async function startQemu(elf: string, uart: string): Promise<Qemu> {
  const stack = join(scratch({ stack: new Uint8Array(STACK.size).fill(STACK.paint) }), "stack");
  const { sockets, ask, stop } = startEmulator(
    [
      ...["qemu-system-riscv32", "-M", "virt", "-m", "16M", "-bios", "none", "-nodefaults", "-display", "none"],
      ...["-kernel", elf, "-qmp", "stdio", "-chardev", `${uart},id=uart`, "-serial", "chardev:uart"],
      ...["-chardev", "socket,fd=4,id=steps", "-semihosting-config", "enable=on,chardev=steps"],
      ...["-device", `loader,file=${stack},addr=${STACK.bottom},force-raw=on`],
    ],
    2,
  );
  const command = async (execute: string, options = {}): Promise<unknown> => {
    const line = JSON.stringify({ execute, arguments: options });
    const answer = JSON.parse(await ask(line, (each) => /^\{"(return|error)"/.test(each)));
    if (answer.error) throw new Error(`${execute}: ${answer.error.desc}`);
    return answer.return;
  };
  await command("qmp_capabilities");

  let peak = 0;
  const peakStack = async (): Promise<number> => {
    await command("pmemsave", { val: STACK.bottom, size: STACK.size, filename: stack });
    return (peak = Math.max(peak, STACK.size - readFileSync(stack).findIndex((byte) => byte !== STACK.paint)));
  };
  // A reset paints the stack again.
  const reset = async (): Promise<void> => void (await peakStack(), await command("system_reset"));
  return { sockets, command, reset, peakStack, stop };
}

async function readExactly(stream: Duplex, count: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for (let missing = count; missing > 0;) {
    const chunk: Buffer | null = stream.read(Math.min(missing, stream.readableLength) || missing);
    missing -= chunk?.length ?? 0;
    if (chunk) chunks.push(chunk);
    else if (stream.readableEnded) throw new Error("The emulator has ended.");
    else await once(stream, "readable");
  }
  return Buffer.concat(chunks);
}
