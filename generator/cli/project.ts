import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import SCHEMA from "../../schemas/config.schema.json" with { type: "json" };
import { diagnostic } from "../model/diagnostics/index.ts";
import { parseJson, pathText, validator, type Step } from "../model/json.ts";
import type { Position } from "../model/types.ts";
import { isFile, realPath, shownPath } from "./paths.ts";
import { Findings, startOf, stopOn, WrongUse } from "./report.ts";
import { nearest } from "../model/names.ts";

export const CONFIG_FILE = "wirepact.config.json";

/** One declaration to work on. Paths are absolute. */
export interface Target {
  entry: string;
  /** The folder that takes the place of generated/<name>. */
  out: string | undefined;
  /** Where it was asked for: its place in the config file, or else the entry itself. */
  at: Position;
}

export interface Project {
  /** The folder that holds generated/ and schemas/. */
  root: string;
  targets: Target[];
}

/** What a command works on: the entry that it names, or else all that the nearest config file lists. */
export function findProject(entry: string | undefined, out?: string): Project {
  if (out === "") throw new WrongUse("--out needs a folder.");
  const folder = out === undefined ? undefined : realPath(out);
  if (entry !== undefined) {
    const file = entryFile(entry);
    const above = projectAbove(file);
    if (above) return { ...above, targets: above.targets.map((target) => ({ ...target, out: folder ?? target.out })) };
    return { root: realPath("."), targets: [{ entry: file, out: folder, at: startOf(file) }] };
  }

  const config = findConfig();
  if (!config) throw new WrongUse(`name an entry file, such as protocol.ts, or list it in a ${CONFIG_FILE}.`);
  const targets = readConfig(config);
  if (folder && targets.length > 1) {
    throw new WrongUse(`--out takes one protocol, and ${shownPath(config)} lists ${targets.length}. Name its entry.`);
  }
  return { root: dirname(config), targets: targets.map((target) => ({ ...target, out: folder ?? target.out })) };
}

/** The project that lists an entry, if this is a subfolder of it. A release frozen here would never get a bridge. */
function projectAbove(entry: string): Project | undefined {
  const config = findConfig();
  if (!config || dirname(config) === realPath(".") || existsSync("schemas")) return undefined;
  const target = readConfig(config).find((listed) => listed.entry === entry);
  return target && { root: dirname(config), targets: [target] };
}

/** The entry that the command line names. */
export function entryFile(entry: string): string {
  const file = asEntry(resolve(entry));
  if (!file) throw new WrongUse(`there is no file at ${entry}. Name the TypeScript file that declares the protocol.`);
  return file;
}

/** Anything that is not source is taken for a snapshot, so that a pipe serves too. */
export function isSource(path: string): boolean {
  return /\.[cm]?[jt]sx?$/i.test(path) || !existsSync(path) || statSync(path).isDirectory();
}

/** A folder stands for its index.ts. */
function asEntry(path: string): string | undefined {
  const file = [path, join(path, "index.ts")].find(isFile);
  return file && realPath(file);
}

export function findConfig(folder = realPath(".")): string | undefined {
  if (isFile(join(folder, CONFIG_FILE))) return join(folder, CONFIG_FILE);
  return dirname(folder) === folder ? undefined : findConfig(dirname(folder));
}

const validate = validator(SCHEMA, "all");

function readConfig(file: string): Target[] {
  const json = parseJson(readFileSync(file, "utf8"), file);
  if ("problem" in json) {
    throw new Findings([diagnostic("json-syntax", json.at, json)]);
  }
  const at = (path: Step[]): Position => json.positionOf(path);
  stopOn(
    validate(json.value).map(({ path, problem, knownKeys }) => {
      const meant = knownKeys && nearest(String(path.at(-1)), knownKeys);
      return diagnostic("bad-config", at(path), { path: pathText(path), problem, meant });
    }),
  );

  // A config written on Windows serves everywhere.
  const locate = (path: string): string => resolve(dirname(file), path.replaceAll("\\", "/"));
  const { protocols } = json.value as { protocols: (string | { entry: string; out?: string })[] };
  const listed = protocols.map((item, index) => {
    const { entry, out } = typeof item === "string" ? { entry: item, out: undefined } : item;
    return { entry, found: asEntry(locate(entry)), out: out && realPath(locate(out)), at: at(["protocols", index]) };
  });
  stopOn(listed.filter(({ found }) => !found).map(({ entry, at }) => diagnostic("no-such-entry", at, { entry })));
  return listed.map(({ found, out, at }) => ({ entry: found!, out, at }));
}
