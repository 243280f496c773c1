import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { digestOf, type Inputs } from "./load.ts";
import { isFile } from "./paths.ts";
import { findConfig } from "./project.ts";
import { RELEASES_FOLDER, RETIRED_FILE } from "./releases/files.ts";
import { reportFailure, WrongUse } from "./report.ts";

/** Contents are polled, since file events are lost when an editor replaces a file, and on network and container mounts. */
export const POLL_MS = 200;

/** Takes the files that were read, and the folders that releases were read from. */
export type NoteInputs = (inputs: Inputs, schemas: string[]) => void;

/** Runs an action now, and again whenever one of the inputs that it has noted changes, until the signal. */
export async function watch(action: (note: NoteInputs) => Promise<unknown>, signal?: AbortSignal): Promise<void> {
  let sources: string[] = [];
  for (let round = 0; !signal?.aborted; round++) {
    // Until the action says what it read, the files of the last round stand in.
    const config = findConfig();
    const seen = statesOf(config ? [config, ...sources] : sources);
    let failed = false;
    try {
      await action((inputs, schemas) => {
        sources = [...inputs.keys()];
        for (const [file, digest] of inputs) seen.set(file, digest);
        const places = schemas.flatMap((folder) => [join(folder, RELEASES_FOLDER), join(folder, RETIRED_FILE)]);
        for (const place of places.filter((each) => !inputs.has(each))) seen.set(place, stateOf(place));
      });
    } catch (error) {
      if (round === 0 && error instanceof WrongUse) throw error;
      reportFailure(error);
      failed = true;
    }
    if (failed) for (const [folder, state] of statesOf(sources.flatMap(importedFolders))) seen.set(folder, state);
    console.log("Watching for changes.");
    while (!signal?.aborted && [...seen].every(([path, state]) => stateOf(path) === state)) await setTimeout(POLL_MS);
  }
}

/** An import that does not resolve names no file to watch, so after a failure the folders where it may appear are watched. */
export function importedFolders(file: string): string[] {
  const text = isFile(file) ? readFileSync(file, "utf8") : "";
  const paths = [...text.matchAll(/["'](\.\.?\/[^"'\n]*)["']/g)].map(([, path]) => resolve(dirname(file), path!));
  return [dirname(file), ...paths.flatMap((path) => [path, dirname(path)])].filter((path) => !isFile(path));
}

function statesOf(paths: string[]): Map<string, string> {
  return new Map(paths.map((path) => [path, stateOf(path)]));
}

export function stateOf(path: string): string {
  try {
    if (isFile(path)) return digestOf(readFileSync(path));
    // An editor's swap files come and go, and so may a log of this very command.
    return readdirSync(path)
      .filter((name) => /\.([cm]?[jt]sx?|json)$/.test(name))
      .join("/");
  } catch {
    return existsSync(path) ? "unreadable" : "absent";
  }
}
