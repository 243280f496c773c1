import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { run } from "../compilers.ts";

/** An emulated chip that runs firmware. */
export interface Chip {
  /** The other end of its UART. */
  uart: Duplex;
  /** As its reset pin does. */
  reset(): Promise<void>;
  /** The most bytes of stack that it has used so far. */
  peakStack(): Promise<number>;
  stop(): Promise<void>;
}

export interface Emulator {
  /** Its file descriptors from 3 on, which are sockets. */
  sockets: Duplex[];
  /** Writes a line to it, and gives the next line of its output that `isAnswer`. */
  ask(line: string, isAnswer?: (line: string) => boolean): Promise<string>;
  stop(): Promise<void>;
}

/** Starts a program that ends with this process at the latest. */
export function startEmulator(command: string[], socketCount: number): Emulator {
  const child: ChildProcess = spawn("setpriv", ["--pdeathsig", "KILL", ...command], {
    stdio: Array(3 + socketCount).fill("pipe"),
  });
  let [printed, complaints] = ["", ""];
  let wake = (): void => undefined;
  for (const stream of child.stdio) stream!.on("error", () => undefined);
  child.stderr!.on("data", (text) => (complaints += text));
  child.stdout!.on("data", (text) => {
    printed += text;
    wake();
  });
  const ended = once(child, "exit").then(([status]) => `${command[0]} ended with ${status}. ${complaints}`);
  return {
    sockets: child.stdio.slice(3) as Duplex[],
    async ask(line, isAnswer = () => true) {
      child.stdin!.write(`${line}\n`);
      for (;;) {
        const lines = printed.split("\n");
        printed = lines.pop()!;
        const answer = lines.find(isAnswer);
        if (answer !== undefined) return answer;
        const end = await Promise.race([ended, new Promise<void>((resolve) => (wake = resolve))]);
        if (end) throw new Error(end);
      }
    },
    async stop() {
      child.kill("SIGKILL");
      await ended;
      for (const stream of child.stdio) stream!.destroy();
    },
  };
}

/** The bytes of flash and of static RAM that a program takes. */
export function sizeOf(elf: string): { flash: number; ram: number } {
  const [text, data, bss] = run("size", [elf]).split("\n")[1]!.trim().split(/\s+/).map(Number);
  return { flash: text! + data!, ram: data! + bss! };
}
