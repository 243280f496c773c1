import { code, table } from "../../backends/docs/markdown.ts";
import { touchesSource, type Finding, type Section, type ProtocolReport } from "../../evolution/diff/report.ts";
import { releasesText } from "../../evolution/diff/definitions.ts";
import type { Position } from "../../model/types.ts";
import { workspacePath } from "./github.ts";
import { witnessText } from "./witness-words.ts";
import {
  bridgeNotes,
  headline,
  sizeChange,
  subjectOf,
  tally,
  titleOf,
  unfrozenNote,
  verdictOf,
  waysTitle,
} from "./words.ts";

/** GitHub takes 65,536 characters in a comment. Counting bytes errs on the safe side. */
const MOST_BYTES = 60_000;
const NOTE_BYTES = 160;
const MOST_ROWS = 30;
const MOST_FINDINGS = 20;
const MOST_CHARACTERS = 1000;

/** A workflow finds its own comment by this line. */
const MARKER = "<!-- wirepact diff -->";

/** A review comment. If it cannot hold everything, it keeps the worst, and says what it left out. */
export function asMarkdown(reports: ProtocolReport[]): string {
  const tabled = reports.map((report) => headOf(report, MOST_ROWS));
  const heads = Buffer.byteLength(tabled.join()) < MOST_BYTES / 4 ? tabled : reports.map((report) => headOf(report, 0));
  const blocks = new Map<Section, string>();
  let room = MOST_BYTES - Buffer.byteLength(heads.join()) - reports.length * NOTE_BYTES;
  for (const rank of ["breaking", "warning", "bridged", "compatible"]) {
    const sections = reports.flatMap((report) => report.sections.filter((section) => rankOf(section) === rank));
    for (const section of sections) {
      const block = rank === "compatible" ? findingsOf(section) : blockOf(section);
      if (Buffer.byteLength(block) + 2 > room) continue;
      room -= Buffer.byteLength(block) + 2;
      blocks.set(section, block);
    }
    if (!sections.every((section) => blocks.has(section))) break;
  }

  const bodies = reports.flatMap(({ sections }, index) => {
    const shown = (isMinor: boolean): string[] =>
      sections
        .filter((section) => (rankOf(section) === "compatible") === isMinor)
        .flatMap((section) => blocks.get(section) ?? []);
    const omitted = sections.filter((section) => !blocks.has(section));
    return [
      heads[index]!,
      ...shown(false),
      ...(shown(true).length > 0 ? ["#### Compatible changes", shown(true).join("\n")] : []),
      ...(omitted.length > 0 ? [`Left out for length, ${tally(omitted)}. Run \`wirepact diff\` to see them.`] : []),
    ];
  });
  return [`${MARKER}\n## wirepact diff: ${verdictOf(reports)}`, ...bodies].join("\n\n");
}

function rankOf({ verdict, findings }: Section): string {
  return verdict === "compatible" && findings.some(({ warning }) => warning) ? "warning" : verdict;
}

function headOf(report: ProtocolReport, mostRows: number): string {
  const major = report.sections.filter((section) => rankOf(section) !== "compatible");
  const rows = major.slice(0, mostRows).map((section) => {
    const source = touchesSource([section]) ? "must change" : "";
    return [prose(titleOf(section)), rankOf(section), sizeChange(section) ?? "", source];
  });
  const note = unfrozenNote(report);
  return [
    `### ${prose(report.name)}: ${report.verdict}`,
    headline(report),
    major.length > 1 && table(["Changed", "Verdict", "Size", "Source code"], rows),
    major.length > mostRows && `In all, ${tally(major)}.`,
    note && `> [!IMPORTANT]\n> ${prose(note)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function blockOf(section: Section): string {
  const { witness, frozenIn = [] } = section;
  const size = sizeChange(section);
  const facts = [size && `Size: ${size}.`, frozenIn.length > 0 && `The bridge is to ${releasesText(frozenIn)}.`];
  // Each line starts with a label or a deep indent, so none can close the fence.
  const shown = witness && ["Witness:", "", "```text", ...witnessText(section, witness), "```"].join("\n");
  return [
    `#### ${prose(titleOf(section))}: ${rankOf(section)}`,
    findingsOf(section),
    prose(facts.filter(Boolean).join(" ")),
    shown,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function findingsOf(section: Section): string {
  const more = section.findings.length - MOST_FINDINGS;
  const items = section.findings.slice(0, MOST_FINDINGS).flatMap((finding) => itemOf(section, finding));
  return [...items, ...(more > 0 ? [`- And ${more} more in ${span(section.name)}.`] : [])].join("\n");
}

function itemOf(section: Section, finding: Finding): string[] {
  const { verdict, warning, what, at, waysOut } = finding;
  const isMinor = rankOf(section) === "compatible";
  const lead = isMinor ? section.kind : `**${warning ? "warning" : verdict}**`;
  const source = finding.touchesSource ? " _Source code must change._" : "";
  const notes = [...bridgeNotes(finding), ...(waysOut.length === 1 ? [`${waysTitle(finding)}: ${waysOut[0]}`] : [])];
  return [
    `- ${lead} ${span(subjectOf(section, finding))}${placeOf(at)}: ${prose(what)}${source}`,
    ...notes.map((note) => `  - ${prose(note)}`),
    ...(waysOut.length > 1 ? [`  - ${waysTitle(finding)}:`, ...waysOut.map((way) => `    - ${prose(way)}`)] : []),
  ];
}

function placeOf(at: Position | undefined): string {
  return at ? ` (${span(`${workspacePath(at.file)}:${at.line}`)})` : "";
}

/** Outside a table, a bar in code needs no escape. */
function span(text: string): string {
  return code(text).replaceAll("\\|", "|");
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** Commands, modifiers and values, which read best as code. */
const CODE = new RegExp(
  String.raw`(\x60(?:wirepact |schemas/)[^\x60]*\x60|\.[a-z]+\([^()]*\)|removed: \{ \w+: value \}|[{[](?:${QUOTED}|[^\s"])*[}\]]|${QUOTED})`,
);

/** A sentence that may hold a user's text. None of it becomes markup, a mention or a link. */
function prose(text: string): string {
  const short = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).toWellFormed()}...` : text;
  const pieces = short.replace(/\s/g, " ").split(CODE);
  const escaped = (piece: string): string =>
    piece.replace(/[\\`*_[\]<>|&~$]/g, "\\$&").replace(/[@#]|:(?=\S)|www(?=\.)/g, "$&<!-- -->");
  // Two spans with nothing between them would join their backticks.
  const gap = (piece: string, index: number): string =>
    piece === "" && index > 0 && index < pieces.length - 1 ? " " : escaped(piece);
  return pieces.map((piece, i) => (i % 2 ? span(piece.replace(/^`(.*)`$/, "$1")) : gap(piece, i))).join("");
}
