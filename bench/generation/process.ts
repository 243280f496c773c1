import { spawnSync } from "node:child_process";
import { benchPath } from "../tools.ts";

export interface Cost {
  wallMs: number;
  /** Of Node's own threads. It leaves out esbuild, which is a process of its own. */
  cpuMs: number;
  megabytes: number;
}

/** What a whole Node process costs, from its start to its exit. */
export function costOf(args: string[], cwd: string): Cost {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["-r", benchPath("generation", "usage.cjs"), ...args], {
    cwd,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const wallMs = performance.now() - start;
  if (status !== 0) throw new Error(`${args.join(" ")}\n${output[1]?.slice(-2000)}${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(output[3]!);
  return { wallMs, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
}

/** The least that each job cost. The jobs take turns, so a busy machine slows them all alike. */
export function bestOf(rounds: number, jobs: (() => Cost)[]): Cost[] {
  const all = Array.from({ length: rounds }, () => jobs.map((job) => job()));
  return jobs.map((_, index) => {
    const least = (key: keyof Cost): number => Math.min(...all.map((round) => round[index]![key]));
    return { wallMs: least("wallMs"), cpuMs: least("cpuMs"), megabytes: least("megabytes") };
  });
}
