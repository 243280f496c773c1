// Runs the test files that are named on stdin, one after another.
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { END_OF_FILE } from "./jobs.js";

// With UVU_DEFER, uvu queues a file's suites and waits for `exec`, as under its own command line.
/** @type {unknown[][]} */
const queue = [];
Object.assign(globalThis, { UVU_DEFER: true, UVU_QUEUE: queue });
const { exec } = /** @type {{ exec: () => Promise<void> }} */ (/** @type {unknown} */ (await import("uvu")));

const input = createInterface({ input: process.stdin });
for await (const file of input) {
  queue.splice(0, queue.length, [null]);
  // While stdin holds the process open, a test that waits for nothing would hang where it should end early.
  process.stdin.unref();
  await import(pathToFileURL(resolve(file)).href);
  await exec();
  process.stdin.ref();
  for (const stream of [process.stdout, process.stderr]) stream.write(`${END_OF_FILE}${process.exitCode ?? 0}`);
}
process.exit();
