import type { Digest } from "../../model/fingerprint.ts";
import type { Protocol } from "../../model/protocol.ts";
import type { Position } from "../../model/types.ts";
import { allOf, compareProtocols, digestsOf } from "../compare.ts";
import { frozenLayouts, isPacked, type Release } from "../frozen.ts";
import { listed } from "../../model/names.ts";
import { compatible, sectionOf, type Finding, type Section } from "./report.ts";
import { changedDefinition, supportIn } from "./definitions.ts";

/** What became of a file that was, or now is, among the releases. */
export interface FileChange {
  label: string;
  state: "added" | "edited" | "deleted";
  at: Position;
}

/** The releases on the older side, where a git ref gives them. */
export interface History {
  releases: Release[];
  files: FileChange[];
  /** Where retirements are recorded now. */
  retirementsAt: Position;
}

/** What was done to the releases, and each layout in them that the older side could read and the current one cannot. */
export function releaseChanges(old: Protocol, current: Protocol, releases: Release[], history: History): Section[] {
  const [before, now] = [supportIn(history.releases), supportIn(releases)];
  const [oldOwn, currentOwn] = [old, current].map((protocol) => new Set(digestsOf(protocol).values()));
  const wasServed = served(history.releases, old);
  const [labelled, seen] = [new Map(releases.map((release) => [release.label, release])), new Set<Digest>()];
  const sections: Section[] = [];

  for (const { label, protocol, retired = [] } of history.releases) {
    const lost = allOf(compareProtocols(protocol, current)).filter(
      ({ oldDigest, old: { name } }) =>
        !retired.includes(name) &&
        wasServed(oldDigest) &&
        now(oldDigest).supported.length === 0 &&
        !currentOwn!.has(oldDigest),
    );
    // Ending support for a release's messages is a decision, and losing a record is a break.
    for (const comparison of lost.filter(isPacked)) {
      const { oldDigest } = comparison;
      if (oldOwn!.has(oldDigest) || seen.has(oldDigest)) continue;
      seen.add(oldDigest);
      const had = before(oldDigest).supported;
      sections.push({ ...changedDefinition(comparison, protocol, current, now(oldDigest), had), of: had });
    }
    const dropped = lost
      .filter((each) => each.kind !== "record" && !now(each.oldDigest).retired.includes(label))
      .map((each) => each.old.name);
    const findings = [
      ...retirements(retired, labelled.get(label), history.retirementsAt),
      ...(dropped.length > 0 ? [warning(`Its ${listed(dropped)} can no longer be bridged.`, undefined)] : []),
    ];
    sections.push(sectionOf("release", label, findings));
  }

  const files = history.files.map(({ label, state, at }) => {
    const findings =
      state === "added"
        ? [compatible("The release is new.", at), ...retirements([], labelled.get(label), history.retirementsAt)]
        : [{ ...warning(`Its file was ${state}, though a release is frozen.`, at), waysOut: waysBack(label) }];
    return sectionOf("release", label, findings);
  });
  return [...files, ...sections];
}

const waysBack = (label: string): string[] => [
  `Restore the file. To end support for the release and keep its records, run \`wirepact retire ${label}\`.`,
];

function warning(what: string, at: Position | undefined): Finding {
  return { ...compatible(what, at), warning: true };
}

function retirements(before: string[], release: Release | undefined, at: Position): Finding[] {
  if (!release) return [];
  const { retired = [] } = release;
  const added = retired.filter((name) => !before.includes(name));
  const revived = before.filter((name) => !retired.includes(name));
  return [
    ...(added.length > 0 ? [warning(`Newly retired: ${listed(added)}.`, at)] : []),
    ...(revived.length > 0 ? [compatible(`No longer retired: ${listed(revived)}.`, at)] : []),
  ];
}

/** Whether a protocol has a frozen layout as its own, or gets a bridge to it. */
function served(releases: Release[], protocol: Protocol): (layout: Digest) => boolean {
  const kept = frozenLayouts(protocol, releases).filter(({ comparison }) => comparison.verdict !== "breaking");
  const layouts = new Set(kept.map(({ comparison }) => comparison.oldDigest));
  return (layout) => layouts.has(layout);
}
