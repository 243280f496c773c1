import type { Finding, Section, ProtocolReport } from "../../evolution/diff/report.ts";
import { releasesText } from "../../evolution/diff/definitions.ts";
import { shownPosition } from "../report.ts";
import { witnessText } from "./witness-words.ts";
import { bridgeNotes, headline, sizeChange, titleOf, unfrozenNote, verdictOf, waysTitle } from "./words.ts";

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export function asText(reports: ProtocolReport[]): string {
  const blocks = reports.flatMap((report) => [
    `${report.name}: ${report.verdict}. ${headline(report)}`,
    ...report.sections.map((section) => indented(sectionLines(section)).join("\n")),
    ...[unfrozenNote(report) ?? []].flat(),
  ]);
  return [...blocks, ...(reports.length > 1 ? [`Overall: ${verdictOf(reports)}.`] : [])].join("\n\n");
}

function sectionLines(section: Section): string[] {
  const { witness, frozenIn = [] } = section;
  const verdict = frozenIn.length > 0 ? `bridged to ${releasesText(frozenIn)}` : section.verdict;
  const size = sizeChange(section);
  return [
    `${titleOf(section)}: ${verdict}${size ? ` (${size})` : ""}`,
    ...indented(section.findings.flatMap(findingLines)),
    ...indented(witness ? ["Witness:", ...indented(witnessText(section, witness))] : []),
  ];
}

function findingLines(finding: Finding): string[] {
  const { at, path, what, verdict, warning, touchesSource, waysOut } = finding;
  const position = at ? `${shownPosition(at)}: ` : "";
  const marks = `${warning ? "warning" : verdict}${touchesSource ? ", source must change" : ""}`;
  const title = waysTitle(finding);
  const ways = waysOut.length > 1 ? [`${title}:`, ...indented(waysOut)] : waysOut.map((way) => `${title}: ${way}`);
  return [`${position}${marks}: ${path ? `${path}: ` : ""}${what}`, ...indented([...bridgeNotes(finding), ...ways])];
}
