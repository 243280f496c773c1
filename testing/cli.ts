import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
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

/** Runs the real command line in a folder. */
export function wirepact(cwd: string, ...args: string[]): Outcome {
  return runIn(cwd, [process.execPath, BIN, ...args]);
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
