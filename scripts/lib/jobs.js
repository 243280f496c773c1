import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";

/**
 * @typedef {{ passed: number; failed: number; skipped: number }} Tally
 * @typedef {{ name: string; command?: string[] }} Job A check and its command, or a test file.
 * @typedef {{ ok: boolean; output: string }} Result
 */

const LIMIT_MS = process.env.THOROUGH ? undefined : 15 * 60_000;

/** Ends a test file's output on both streams, and is followed by its status. */
export const END_OF_FILE = "\0end of file ";

// A larger young generation spares the TypeScript compiler most of its collections. bin/wirepact.js explains the other.
export const NODE = [process.execPath, "--max-semi-space-size=64", "--max-inlined-bytecode-size-cumulative=100"];

const TEST_PROCESS = [...NODE, "--import", "tsx", fileURLToPath(new URL("test-process.js", import.meta.url))];

/** A child process: a check, or one that runs test files in turn. */
class Child {
  #printed = { stdout: "", stderr: "" };
  /** @type {(result: Result) => void} */
  #settle = () => {};
  #process;
  ended = false;

  /**
   * @param {string[]} command
   * @param {string} cwd
   */
  constructor([program = "", ...args], cwd) {
    const child = (this.#process = spawn(program, args, { cwd }));
    for (const name of /** @type {const} */ (["stdout", "stderr"])) {
      child[name].setEncoding("utf8").on("data", (text) => {
        this.#printed[name] += text;
        const ends = Object.values(this.#printed).map((all) => all.split(END_OF_FILE)[1]?.[0]);
        if (ends.every(Boolean)) this.#finish(ends[0] === "0");
      });
      // A process that the test left behind may hold the pipe open for ever.
      child.on("exit", () => setTimeout(() => child[name].destroy(), 5000).unref());
    }
    // A write to a process that has died is reported by its end.
    child.stdin.on("error", () => {});
    child.on("error", (error) => this.#finish(false, error.message));
    child.on("close", (status, signal) => {
      this.ended = true;
      const cause = child.killed ? "\nStopped: it ran past the time limit." : `\nEnded by ${signal}.`;
      this.#finish(status === 0, signal ? cause : "");
    });
  }

  /**
   * @param {boolean} ok
   * @param {string} note
   */
  #finish(ok, note = "") {
    const output = Object.values(this.#printed).map((all) => all.split(END_OF_FILE)[0]);
    this.#printed = { stdout: "", stderr: "" };
    this.#settle({ ok, output: stripVTControlCharacters(output.join("") + note) });
  }

  /**
   * Waits for the end of the process, or hands it a test file and waits for the end of that.
   * @param {string} [file]
   * @returns {Promise<Result>}
   */
  result(file) {
    const limit = LIMIT_MS && setTimeout(() => this.#process.kill(), LIMIT_MS);
    if (file) this.#process.stdin.write(`${file}\n`);
    else this.close();
    return new Promise((resolve) => (this.#settle = resolve)).finally(() => clearTimeout(limit));
  }

  close() {
    this.#process.stdin.end();
  }
}

/**
 * Reads uvu's summaries. A file that crashes, or runs no test, counts as a failure.
 * @param {boolean} ok
 * @param {string} output
 * @returns {Tally}
 */
function countTests(ok, output) {
  const tally = { passed: 0, failed: 0, skipped: 0 };
  for (const [, total, passed, skipped] of output.matchAll(/^ +Total: +(\d+)\s+Passed: +(\d+)\s+Skipped: +(\d+)/gm)) {
    tally.passed += Number(passed);
    tally.failed += Number(total) - Number(passed);
    tally.skipped += Number(skipped);
  }
  if (!ok || tally.passed + tally.skipped === 0) tally.failed ||= 1;
  return tally;
}

/** @param {Tally} tally */
export function describe({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
}

/**
 * @param {string} path
 * @returns {Record<string, number>}
 */
function readTimes(path) {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return {};
  }
}

/**
 * Runs jobs in lanes, starting with those that took longest last time. There is one lane more than there are cores,
 * since tests of browsers and links spend time waiting. A lane's test files share a process, and so a warm TypeScript
 * compiler, until one of them fails.
 * @param {Job[]} jobs
 * @param {{ cwd: string; timesFile: string }} options
 * @returns {Promise<Tally>}
 */
export async function runJobs(jobs, { cwd, timesFile }) {
  const times = readTimes(timesFile);
  const expected = (/** @type {Job} */ job) => times[job.name] ?? Number.MAX_SAFE_INTEGER;
  const queue = jobs.toSorted((a, b) => expected(b) - expected(a));
  const total = { passed: 0, failed: 0, skipped: 0 };
  /** @type {string[]} */
  const failures = [];

  async function work() {
    /** @type {Child | undefined} */
    let tests;
    for (let job = queue.shift(); job; job = queue.shift()) {
      const started = performance.now();
      if (!job.command && (!tests || tests.ended)) tests = new Child(TEST_PROCESS, cwd);
      const { ok, output } = await (job.command
        ? new Child(job.command, cwd).result()
        : /** @type {Child} */ (tests).result(job.name));
      const seconds = Math.round((performance.now() - started) / 100) / 10;
      const tally = job.command ? { passed: +ok, failed: +!ok, skipped: 0 } : countTests(ok, output);
      if (!job.command && tally.failed > 0) {
        tests?.close();
        tests = undefined;
      }
      times[job.name] = seconds;
      total.passed += tally.passed;
      total.failed += tally.failed;
      total.skipped += tally.skipped;

      const counts = job.command ? "" : `${describe(tally)}; `;
      console.log(`${tally.failed > 0 ? "FAIL" : "ok  "} ${job.name} (${counts}${seconds} s)`);
      if (tally.failed > 0) failures.push(job.name);
      const shown = tally.failed > 0 ? output.trim() || "It ran no test." : output.match(/SKIPPED.*/g)?.join("\n");
      if (shown) console.log(shown.replace(/^(?=.)/gm, "     "));
    }
    tests?.close();
  }
  await Promise.all(Array.from({ length: availableParallelism() + 1 }, work));

  mkdirSync(dirname(timesFile), { recursive: true });
  writeFileSync(timesFile, JSON.stringify(times, null, 2));
  if (failures.length > 0) console.log(`\nFailed: ${failures.sort().join(", ")}`);
  return total;
}
