import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Release } from "../../evolution/frozen.ts";
import { diffProtocols } from "../../evolution/diff/index.ts";
import type { ProtocolReport } from "../../evolution/diff/report.ts";
import type { Diagnostic } from "../../model/diagnostics/index.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { declared } from "../load.ts";
import { realPath } from "../paths.ts";
import { entryFile, isSource } from "../project.ts";
import { CURRENT_FILE, readFrozenFiles, schemasOf, type FrozenFiles } from "../releases/files.ts";
import { readChecked, readReleases } from "../releases/read.ts";
import { releasesLeftBehind } from "../releases/renamed.ts";
import { stopOn, WrongUse } from "../report.ts";

/** `diff <old> <new>`. */
export async function diffFiles(oldPath: string, newPath: string): Promise<ProtocolReport> {
  for (const path of [oldPath, newPath]) {
    if (!existsSync(path)) throw new WrongUse(`there is no file at ${path}. Name an entry file or a snapshot.`);
  }
  const [old, current] = [await readSide(oldPath), await readSide(newPath)];
  stopOn([...old.diagnostics, ...current.diagnostics]);
  const name = identityOf(current.protocol!);
  const root = rootsFor(resolve(newPath)).find((folder) => existsSync(schemasOf(folder, name)));
  const releases = root ? (await releasesOnDisk(root, name)).releases : [];
  // A release owes nothing to those that came after it.
  const snapshot = isSource(newPath) ? undefined : writeSnapshot(current.protocol!);
  const own = releases.findLastIndex(({ protocol }) => snapshot !== undefined && writeSnapshot(protocol) === snapshot);
  const isCurrent = own < 0 || basename(newPath) === CURRENT_FILE;
  const report = diffProtocols(old.protocol!, current.protocol!, isCurrent ? releases : releases.slice(0, own + 1));
  if (!root && isSource(newPath)) stopOnLostReleases([report], realPath("."), [current.protocol!]);
  return report;
}

/** The two sides may not show that a protocol was renamed, and `generate` would refuse it all the same. */
export function stopOnLostReleases(reports: ProtocolReport[], root: string, protocols: Protocol[]): void {
  if (reports.every(({ verdict }) => verdict !== "breaking")) stopOn(releasesLeftBehind(root, protocols));
}

async function readSide(path: string): Promise<{ protocol: Protocol | undefined; diagnostics: Diagnostic[] }> {
  return isSource(path) ? declared(entryFile(path)) : readChecked(readFileSync(path, "utf8"), resolve(path));
}

/** Where a file's `schemas` may be, the likeliest first. In a subfolder, the current folder has nothing to compare with. */
export function rootsFor(file: string): string[] {
  const upward = (folder: string): string[] => [folder, ...(dirname(folder) === folder ? [] : upward(dirname(folder)))];
  return [...new Set([...upward(realPath(".")), ...upward(dirname(file))])];
}

export async function releasesOnDisk(root: string, name: string): Promise<{ files: FrozenFiles; releases: Release[] }> {
  const folder = schemasOf(root, name);
  const files = readFrozenFiles(folder);
  const { releases, diagnostics } = await readReleases(name, files, (path) => join(folder, path));
  stopOn(diagnostics);
  return { files, releases };
}
