import { counted, sizeText } from "../../backends/shared/describe.ts";
import { worst, type Verdict } from "../../evolution/change.ts";
import { touchesSource, type Finding, type Section, type ProtocolReport } from "../../evolution/diff/report.ts";
import { releasesText } from "../../evolution/diff/definitions.ts";

// The sentences that the text, Markdown and GitHub formats share.

const MEANINGS: Record<Verdict, string> = {
  compatible: "The two sides connect as they are.",
  bridged: "A bridge carries every value that the older side can express.",
  breaking: "Something that the older side sends, stores or relies on cannot be bridged.",
};

export function verdictOf(reports: ProtocolReport[]): Verdict {
  return worst(reports.map(({ verdict }) => verdict));
}

export function headline({ verdict, sections }: ProtocolReport): string {
  if (sections.length === 0) return "Nothing has changed.";
  const source = touchesSource(sections) ? "Source code must change." : "No source code has to change.";
  return `${MEANINGS[verdict]} ${source}`;
}

/** Such as "1 breaking, 3 bridged". */
export function tally(sections: Section[]): string {
  const counts = Object.keys(MEANINGS).map((verdict) => ({
    verdict,
    count: sections.filter((section) => section.verdict === verdict).length,
  }));
  const present = counts.filter(({ count }) => count > 0).reverse();
  return `${counted(sections.length, "section")}: ${present.map(({ verdict, count }) => `${count} ${verdict}`).join(", ")}`;
}

export function titleOf({ kind, name, of }: Section): string {
  return `${kind} ${name}${of ? ` of ${releasesText(of)}` : ""}`;
}

/** Such as "SetTarget.mode". */
export function subjectOf(section: Section, { path }: Finding): string {
  return path === "" || path.startsWith("[") ? section.name + path : `${section.name}.${path}`;
}

export function sizeChange({ size }: Section): string | undefined {
  const [was, now] = [size?.old, size?.current].map((extent) => extent && sizeText(extent));
  if (!was || !now) return now ?? (was && `was ${was}`);
  return was === now ? `${now}, as before` : `${now}, was ${was}`;
}

export function unsendableOf({ findings }: Section): string[] {
  return findings.flatMap(({ path, unsendable }) => (unsendable ? `${path ? `${path}: ` : ""}${unsendable}` : []));
}

export function bridgeNotes({ bridge, unsendable }: Finding): string[] {
  return [
    ...(bridge ? [`Bridge: ${bridge}`] : []),
    ...(unsendable ? [`Cannot be sent to the older side: ${unsendable}.`] : []),
  ];
}

/** A bridged change needs no way out, though one may let its bridge carry more. */
export function waysTitle({ verdict, waysOut }: Finding): string {
  return verdict === "bridged" ? "Also possible" : waysOut.length > 1 ? "Ways out" : "Way out";
}

export function unfrozenNote({ identity, sections }: ProtocolReport): string | undefined {
  const names = sections.filter(({ frozenIn }) => frozenIn?.length === 0).map((section) => section.name);
  if (names.length === 0) return undefined;
  const which = names.length > 4 ? counted(names.length, "definition") : names.join(", ");
  return (
    `The older layout of ${which} has yet to be frozen as a release, so no bridge to it is generated. ` +
    `If it has shipped, run \`wirepact release <label>\` on the older declaration, ` +
    `or copy its snapshot to \`schemas/${identity}/releases/<label>.json\`.`
  );
}
