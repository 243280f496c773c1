import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { isSameJson } from "../../model/json.ts";
import { FORMAT_KEY } from "../../model/snapshot/format.ts";
import { isFile } from "../paths.ts";
import { startOf } from "../report.ts";
import { ownedFiles } from "./manifest.ts";
import type { Output } from "./plan.ts";

export type Change =
  /** An exclusive file is never written over one that has appeared meanwhile. */
  | { path: string; state: "missing" | "different"; text: string; exclusive?: true }
  | { path: string; state: "left over" };

/** What must change for the disk to hold an output, and the files of others that are in the way. */
export function compareWithDisk({ folder, files, snapshot, kept }: Output): {
  changes: Change[];
  diagnostics: Diagnostic[];
} {
  const owned = ownedFiles(folder);
  const wanted = new Map([kept ?? [], snapshot].flat().map(({ path, text }) => [path, text]));
  for (const [path, text] of files) wanted.set(join(folder, path), text);

  const orphans = [...owned].filter((path) => !wanted.has(path) && isFile(path));
  const changes = orphans.map((path): Change => ({ path, state: "left over" }));
  const diagnostics: Diagnostic[] = [];
  for (const [path, text] of wanted) {
    if (!existsSync(path)) {
      changes.push({ path, state: "missing", text });
      continue;
    }
    // Git on Windows checks text out with CRLF.
    const found = isFile(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : undefined;
    if (found === text.replaceAll("\r\n", "\n")) continue;
    if (path === snapshot.path && found !== undefined && isSameJson(found, text)) continue;
    const isOurs = path === snapshot.path ? owned.size > 0 || found?.includes(FORMAT_KEY) : owned.has(path);
    if (isOurs && found !== undefined) changes.push({ path, state: "different", text });
    else diagnostics.push(diagnostic("foreign-file", startOf(path)));
  }
  return { changes, diagnostics };
}
