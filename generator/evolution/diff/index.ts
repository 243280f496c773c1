import type { Protocol } from "../../model/protocol.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { compareProtocols, type Comparison } from "../compare.ts";
import type { Release } from "../frozen.ts";
import { changedDefinition, frameLimitChanges, newDefinitions } from "./definitions.ts";
import { machineChanges } from "./machines.ts";
import { constantChanges, cosmeticChanges, protocolChanges, definitionOptionChanges } from "./options.ts";
import { releaseChanges, type History } from "./releases.ts";
import { breaking, compatible, sectionOf, reportOf, type Section, type ProtocolReport } from "./report.ts";
import { allOf, frozenComparisons, supportIn } from "./support.ts";
import { typeChanges } from "./types.ts";

/** All that differs between two versions of a protocol. `releases` are the current ones. */
export function diffProtocols(
  old: Protocol,
  current: Protocol,
  releases: Release[] = [],
  history?: History,
): ProtocolReport {
  const comparisons = allOf(compareProtocols(old, current));
  const [before, now] = [supportIn(history?.releases ?? []), supportIn(releases)];
  const frozen = frozenComparisons(releases, current);
  const judge = (own: Comparison): Section => {
    // A bridge is built from the release, whose defaults may not be those of the older side.
    const { comparison, protocol } = frozen.get(own.oldDigest) ?? { comparison: own, protocol: old };
    return changedDefinition(comparison, protocol, current, now(own.oldDigest), before(own.oldDigest).supported);
  };
  const report = reportOf(current.name, [
    protocolChanges(old, current),
    ...comparisons.filter(({ verdict }) => verdict !== "compatible").map(judge),
    ...(history ? releaseChanges(old, current, releases, history) : []),
    ...newDefinitions(comparisons, old, current),
    ...frameLimitChanges(comparisons, old, current),
    ...definitionOptionChanges(comparisons),
    ...cosmeticChanges(old, current),
    ...typeChanges(comparisons, old, current),
    ...constantChanges(old, current),
    ...machineChanges(old, current),
  ]);
  if (report.sections.length > 0 || writeSnapshot(old) === writeSnapshot(current)) return report;
  const what = "Only comments have changed, or the way in which the same thing is written.";
  return reportOf(current.name, [sectionOf("protocol", current.name, [compatible(what, current.at)])]);
}

/** A protocol that the older side lacks. A snapshot that was never committed looks the same, hence the warning. */
export function newProtocol({ name, at }: Protocol, snapshot: string): ProtocolReport {
  const what = `There is no ${snapshot} to compare with, so the protocol counts as new.`;
  return reportOf(name, [sectionOf("protocol", name, [{ ...compatible(what, at), warning: true }])]);
}

/** A protocol that the current side lacks. */
export function goneProtocol(old: Protocol): ProtocolReport {
  const nothing = { ...old, messages: [], records: [], tables: [] };
  const none = { supported: [], retired: [] };
  const sections = allOf(compareProtocols(old, nothing)).map((each) => changedDefinition(each, old, nothing, none, []));
  const gone = breaking("The protocol is no longer declared.", undefined, ["Restore it in the config file."], true);
  const witness = sections[0]?.witness;
  return reportOf(old.name, [
    sectionOf("protocol", old.name, [gone], witness && { witness }),
    ...sections.filter(({ kind }) => kind === "record"),
  ]);
}
