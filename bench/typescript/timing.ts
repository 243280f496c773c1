import { fork, type ChildProcess } from "node:child_process";
import { benchPath } from "../tools.ts";
import type { Workload } from "../workloads/index.ts";
import { forNode } from "./bundle.ts";
import type { Subject } from "./subjects.ts";

/** V8 does not optimise the same code in the same way each time, so each subject gets several processes. */
const PROCESSES = 5;
const ROUNDS = 25;

function answer<T>(worker: ChildProcess): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error("A codec failed, as it says above."));
    worker.once("exit", fail).once("message", (message) => {
      worker.off("exit", fail);
      resolve(message as T);
    });
  });
}

/** The nanoseconds of a call at best. Subjects take turns in short batches, so a busy machine slows them all alike. */
export async function timeAll(
  subjects: Subject[],
  { values }: Workload,
): Promise<{ cells: number[]; wire: number[] }[]> {
  const files = subjects.map(forNode);
  const results = subjects.map(() => ({ cells: [] as number[], wire: [] as number[] }));
  for (let start = 0; start < PROCESSES; start++) {
    const workers: ChildProcess[] = [];
    try {
      for (const [index, { enums }] of subjects.entries()) {
        const args = [files[index]!, JSON.stringify(values(enums))];
        workers.push(fork(benchPath("typescript", "worker.js"), args, { execArgv: [] }));
        results[index]!.wire = await answer(workers[index]!);
      }
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, result] of results.entries()) {
          workers[index]!.send("time");
          const cells = await answer<number[]>(workers[index]!);
          result.cells = cells.map((cell, at) => Math.min(cell, result.cells[at] ?? Infinity));
        }
      }
    } finally {
      for (const worker of workers) worker.kill();
    }
  }
  return results;
}
