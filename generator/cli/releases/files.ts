import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UNRELEASED } from "../../evolution/frozen.ts";

export const CURRENT_FILE = "current.json";
export const RETIRED_FILE = "retired.json";
export const RELEASES_FOLDER = "releases";

/** The text of a protocol's release files and retirements, by path inside `schemas/<name>`, with forward slashes. */
export type FrozenFiles = Map<string, string>;

export function schemasOf(root: string, name: string): string {
  return join(root, "schemas", name);
}

export function releaseFile(label: string): string {
  return `${RELEASES_FOLDER}/${label}.json`;
}

/** Hidden files are those of editors and file managers. cmake/regenerate.cmake picks the same files. */
export function labelOf(path: string): string | undefined {
  return /^releases\/([^./][^/]*)\.json$/.exec(path)?.[1];
}

/** A snapshot that was `current.json` while records were stored in version 1. */
export function isUnreleased(path: string): boolean {
  return path.startsWith(UNRELEASED) && /^[\w-]+\.json$/.test(path.slice(UNRELEASED.length));
}

export function labelsIn(files: FrozenFiles): string[] {
  return [...files.keys()].flatMap((path) => labelOf(path) ?? []).sort(compareLabels);
}

export function readFrozenFiles(folder: string): FrozenFiles {
  const inside = (inner: string): string[] =>
    existsSync(join(folder, inner)) ? readdirSync(join(folder, inner)).map((name) => inner + name) : [];
  const releases = [
    ...inside(UNRELEASED).filter(isUnreleased).sort(),
    ...inside(`${RELEASES_FOLDER}/`).filter(labelOf),
  ];
  const paths = existsSync(join(folder, RETIRED_FILE)) ? [...releases, RETIRED_FILE] : releases;
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

/** A label names a file on every system, and appears in comments of generated code. */
export function labelProblem(label: string): string | undefined {
  if (!/^[A-Za-z0-9]([\w.+-]{0,62}[A-Za-z0-9])?$/.test(label)) {
    return "a label has at most 64 letters, digits and . _ + -, and starts and ends with a letter or a digit";
  }
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(label) ? "Windows keeps that name for a device" : undefined;
}

/** Many file systems take two such labels for one file. */
export function isSameLabel(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Puts v2 before v10, whatever the machine's locale. */
export function compareLabels(a: string, b: string): number {
  const keyOf = (label: string): string =>
    `${label.toLowerCase().replace(/\d+/g, (n) => n.padStart(64, "0"))} ${label}`;
  return Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b));
}
