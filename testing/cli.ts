import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from "node:worker_threads";
import { packagePath } from "../generator/package-root.ts";

export const BIN = packagePath("bin", "wirepact.js");

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Both streams, for a failed assertion to show. */
  output: string;
}

export function runIn(cwd: string, [program, ...args]: string[], options: SpawnSyncOptions = {}): Outcome {
  const { status, stdout, stderr, error } = spawnSync(program!, args, { ...options, cwd, encoding: "utf8" });
  if (error) throw error;
  return { status, stdout, stderr, output: stdout + stderr };
}

/** As `runIn`, for a step that has to succeed. */
export function succeedIn(cwd: string, command: string[], options: SpawnSyncOptions = {}): Outcome {
  const outcome = runIn(cwd, command, options);
  if (outcome.status !== 0) throw new Error(`${command.join(" ")} gave ${outcome.status}:\n${outcome.output}`);
  return outcome;
}

const COMMAND_TIMEOUT_MS = 300_000;

/** Starts a thread that holds the command line, and gives a function that runs one command on it. */
function startCommandThread(): (args: string[]) => Outcome {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  new Worker(packagePath("testing", "cli-thread.js"), {
    workerData: { port: port2, answered },
    transferList: [port2],
    env: SHARE_ENV,
    execArgv: [],
    // The stack of a main thread, so that deep input overflows as it would for a user.
    resourceLimits: { stackSizeMb: 1.2, maxYoungGenerationSizeMb: 192 },
  }).unref();

  const answer = (): Outcome => {
    if (Atomics.wait(answered, 0, 0, COMMAND_TIMEOUT_MS) === "timed-out") throw new Error("The command did not end.");
    Atomics.store(answered, 0, 0);
    const { status, stdout, stderr, crash } = receiveMessageOnPort(port1)!.message;
    if (crash) throw new Error(crash);
    return { status, stdout, stderr, output: stdout + stderr };
  };
  answer();
  return (args) => {
    port1.postMessage(args);
    return answer();
  };
}

let runCommand: ((args: string[]) => Outcome) | undefined;

/**
 * Runs the real command line in a folder. One thread serves every call, since a cold TypeScript compiler costs ten
 * times the command. To test signals, stdin or start-up, give `BIN` to `runIn`.
 */
export function wirepact(cwd: string, ...args: string[]): Outcome {
  runCommand ??= startCommandThread();
  const before = process.cwd();
  process.chdir(cwd);
  try {
    return runCommand(args);
  } finally {
    process.chdir(before);
  }
}

function eachFile<T>(folder: string, read: (file: string) => T): Record<string, T> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path.replaceAll(sep, "/"), read(join(folder, path))]));
}

/** The text of each file under a folder. */
export function contentsOf(folder: string): Record<string, string> {
  return eachFile(folder, (file) => readFileSync(file, "utf8"));
}

/** For each file under a folder, a mark that changes when it is written, even with the same text. */
export function writesOf(folder: string): Record<string, string> {
  return eachFile(folder, (file) => {
    const { ino, ctimeNs } = statSync(file, { bigint: true });
    return `${ino} ${ctimeNs}`;
  });
}
