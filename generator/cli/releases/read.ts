import type { Release } from "../../evolution/frozen.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { readSnapshot } from "../../model/snapshot/read.ts";
import { startOf } from "../report.ts";
import { isSameLabel, labelProblem, labelsIn, releaseFile, RETIRED_FILE, type FrozenFiles } from "./files.ts";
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
  return { releases, retirements, diagnostics: [...diagnostics, ...faults] };
}
