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
export interface Declaration {
  entry: string;
  /** The folder that takes the place of generated/<name>. */
  out: string | undefined;
  /** The targets that the config file and the command line ask for. */
  targets: string[];
  /** Where it was asked for: its place in the config file, or else the entry itself. */
  at: Position;
}

export interface Project {
  /** The folder that holds generated/ and schemas/. */
  root: string;
  declarations: Declaration[];
}

/** What a command works on: the entry that it names, or else all that the nearest config file lists. */
export function findProject(entry: string | undefined, out?: string): Project {
  if (out === "") throw new WrongUse("--out needs a folder.");
  const folder = out === undefined ? undefined : realPath(out);
  if (entry !== undefined) {
    const file = entryFile(entry);
    const above = projectAbove(file);
    if (above)
      return {
        ...above,
        declarations: above.declarations.map((declaration) => ({ ...declaration, out: folder ?? declaration.out })),
      };
    return { root: realPath("."), declarations: [{ entry: file, out: folder, targets: [], at: startOf(file) }] };
  }

  const config = findConfig();
  if (!config) throw new WrongUse(`name an entry file, such as protocol.ts, or list it in a ${CONFIG_FILE}.`);
  const declarations = readConfig(config);
  if (folder && declarations.length > 1) {
    throw new WrongUse(
      `--out takes one protocol, and ${shownPath(config)} lists ${declarations.length}. Name its entry.`,
    );
  }
  return {
    root: dirname(config),
    declarations: declarations.map((declaration) => ({ ...declaration, out: folder ?? declaration.out })),
  };
}

export const TARGET_NAMES = SCHEMA.$defs.targets.items.enum;

/** Collects the values of `--target`. */
export function addTarget(name: string, earlier: string[] = []): string[] {
  if (TARGET_NAMES.includes(name)) return [...earlier, name];
  throw new WrongUse(
    `there is no target named ${name}. The targets are ${TARGET_NAMES.join(" and ")}. C and TypeScript are always written.`,
  );
}

export function withTargets({ root, declarations }: Project, more: string[] = []): Project {
  return { root, declarations: declarations.map((each) => ({ ...each, targets: [...each.targets, ...more] })) };
}

/** The project that lists an entry, if this is a subfolder of it. A release frozen here would never get a bridge. */
function projectAbove(entry: string): Project | undefined {
  const config = findConfig();
  if (!config || dirname(config) === realPath(".") || existsSync("schemas")) return undefined;
  const declaration = readConfig(config).find((listed) => listed.entry === entry);
  return declaration && { root: dirname(config), declarations: [declaration] };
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

interface Config {
  protocols: (string | { entry: string; out?: string; targets?: string[] })[];
  targets?: string[];
}

const validate = validator(SCHEMA, "all");

function readConfig(file: string): Declaration[] {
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
  const { protocols, targets: common = [] } = json.value as Config;
  const listed = protocols.map((item, index) => {
    const { entry, out, targets = [] } = typeof item === "string" ? { entry: item } : item;
    return {
      entry,
      found: asEntry(locate(entry)),
      out: out && realPath(locate(out)),
      targets: [...common, ...targets],
      at: at(["protocols", index]),
    };
  });
  stopOn(listed.filter(({ found }) => !found).map(({ entry, at }) => diagnostic("no-such-entry", at, { entry })));
  return listed.map(({ found, ...rest }) => ({ ...rest, entry: found! }));
}
