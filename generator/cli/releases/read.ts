import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UNRELEASED, type Release } from "../../evolution/frozen.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { recordDigest } from "../../model/fingerprint.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { readSnapshot } from "../../model/snapshot/read.ts";
import { isFile } from "../paths.ts";
import { startOf } from "../report.ts";
import {
  CURRENT_FILE,
  isSameLabel,
  isUnreleased,
  labelProblem,
  labelsIn,
  releaseFile,
  RETIRED_FILE,
  type FrozenFiles,
} from "./files.ts";
import { readRetirements, type Retirements } from "./retirements.ts";

/** A snapshot that is held against its schema, and then checked as a declaration is. */
export async function readChecked(
  text: string,
  file: string,
): Promise<{ protocol: Protocol | undefined; diagnostics: Diagnostic[] }> {
  const { checkProtocol } = await import("../../checks/index.ts");
  const read = readSnapshot(text, file);
  const faults = read.protocol ? checkProtocol(read.protocol, "snapshot") : [];
  if (faults.length === 0) return read;
  const damage = ({ cause }: Diagnostic): Diagnostic => diagnostic("invalid-snapshot", startOf(file), { cause });
  return { protocol: undefined, diagnostics: faults.map(damage) };
}

/** The sound releases of a protocol, in the order of their labels. `locate` gives a file's name for diagnostics. */
export async function readReleases(
  name: string,
  files: FrozenFiles,
  locate: (path: string) => string,
): Promise<{ releases: Release[]; retirements: Retirements; diagnostics: Diagnostic[] }> {
  const protocols = new Map<string, Protocol>();
  const diagnostics: Diagnostic[] = [];
  const labels = labelsIn(files);
  for (const [index, label] of labels.entries()) {
    const file = locate(releaseFile(label));
    const { protocol, diagnostics: faults } = await readChecked(files.get(releaseFile(label))!, file);
    const twin = labels.slice(0, index).find((earlier) => isSameLabel(earlier, label));
    const problem =
      labelProblem(label) ??
      (twin && `its label differs from ${twin} only in letter case`) ??
      (protocol && identityOf(protocol) !== name && `it holds the protocol ${identityOf(protocol)}, not ${name}`);
    if (problem) diagnostics.push(diagnostic("bad-release-file", startOf(file), { problem }));
    else if (protocol) protocols.set(label, protocol);
    else diagnostics.push(...faults);
  }
  const { retirements, diagnostics: faults } = readRetirements(
    files.get(RETIRED_FILE),
    locate(RETIRED_FILE),
    protocols,
  );
  const releases = [...protocols].map(([label, protocol]) => ({ label, protocol, retired: retirements.get(label) }));
  const unreleased: Release[] = [];
  for (const [path, text] of [...files].filter(([each]) => isUnreleased(each))) {
    const { protocol, diagnostics: damage } = await readChecked(text, locate(path));
    diagnostics.push(...damage);
    if (protocol) unreleased.push({ label: path.slice(0, -".json".length), protocol: onlyRecords(protocol) });
  }
  return { releases: [...unreleased, ...releases], retirements, diagnostics: [...diagnostics, ...faults] };
}

/** Nothing was promised to the peers of a build that was never released, but devices hold what it stored. */
function onlyRecords({ name, roles, types, records }: Protocol): Protocol {
  return { name, roles, types, records, constants: [], messages: [], tables: [] };
}

/**
 * The text of `current.json` and its path from now on, if it has records of version 1 that no other file has.
 * It is about to be replaced, and only it says how to read them.
 */
export function snapshotToKeep(folder: string, files: FrozenFiles): { path: string; text: string } | undefined {
  const layoutsIn = (text: string): string[] =>
    (readSnapshot(text, CURRENT_FILE).protocol?.records ?? []).filter(({ version }) => !version).map(recordDigest);
  const current = join(folder, CURRENT_FILE);
  const text = isFile(current) ? readFileSync(current, "utf8") : "";
  const layouts = layoutsIn(text);
  const held = layouts.length > 0 ? [...files.values()].flatMap(layoutsIn) : [];
  if (layouts.every((layout) => held.includes(layout))) return undefined;
  return { path: `${UNRELEASED}${createHash("sha256").update(layouts.join()).digest("hex").slice(0, 8)}.json`, text };
}
