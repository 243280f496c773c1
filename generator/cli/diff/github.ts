import type { Verdict } from "../../evolution/change.ts";
import type { Finding, Section, ProtocolReport } from "../../evolution/diff/report.ts";
import type { Position } from "../../model/types.ts";
import { portablePath, realPath } from "../paths.ts";
import { witnessText } from "./witness-words.ts";
import { bridgeNotes, headline, sizeChange, subjectOf, titleOf, unfrozenNote, waysTitle } from "./words.ts";

const LEVELS: Record<Verdict, string> = { breaking: "error", bridged: "warning", compatible: "notice" };

/** GitHub knows a file by its path in the repository, wherever in it the command ran. */
export function workspacePath(file: string): string {
  return portablePath(realPath(process.env.GITHUB_WORKSPACE ?? "."), file);
}

/** Workflow commands, which become annotations on a pull request's lines. */
export function asAnnotations(reports: ProtocolReport[]): string {
  return reports
    .flatMap((report) => {
      const note = unfrozenNote(report);
      return [
        ...annotationsOf(report.sections),
        ...(note ? [command("warning", `${report.name}: not frozen`, undefined, [note])] : []),
        `${report.name}: ${report.verdict}. ${headline(report)}`,
      ];
    })
    .join("\n");
}

/** GitHub shows few annotations of a step, so a change to a type that many messages use gets one. */
function annotationsOf(sections: Section[]): string[] {
  const groups = new Map<string, { section: Section; finding: Finding; others: string[] }>();
  for (const section of sections) {
    for (const finding of section.findings) {
      const key = JSON.stringify([finding.verdict, finding.what, finding.at ?? section.name]);
      if (groups.has(key)) groups.get(key)!.others.push(subjectOf(section, finding));
      else groups.set(key, { section, finding, others: [] });
    }
  }
  return [...groups.values()].map(({ section, finding, others }) => {
    const { verdict, warning, what, at, touchesSource, waysOut } = finding;
    const size = finding === section.findings[0] && sizeChange(section);
    const witness = finding === section.findings[0] && section.witness;
    return command(warning ? "warning" : LEVELS[verdict], `${warning ? "warning" : verdict}: ${titleOf(section)}`, at, [
      `${subjectOf(section, finding)}: ${what}${touchesSource ? " Source code must change." : ""}`,
      ...(others.length > 0 ? [`Also in ${others.join(", ")}.`] : []),
      ...bridgeNotes(finding),
      ...(waysOut.length > 0 ? [`${waysTitle(finding)}:`, ...waysOut.map((way) => `- ${way}`)] : []),
      ...(size ? [`Size: ${size}.`] : []),
      ...(witness ? witnessText(section, witness) : []),
    ]);
  });
}

function command(level: string, title: string, at: Position | undefined, lines: string[]): string {
  const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const properties = { ...(at && { file: workspacePath(at.file), line: at.line, col: at.column }), title };
  const list = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
  return `::${level} ${list.join(",")}::${escaped(lines.join("\n"), /[%\r\n]/g)}`;
}
