import type { Protocol } from "../../model/protocol.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { compareProtocols, type Comparison } from "../compare.ts";
import type { Release } from "../frozen.ts";
import { frameLimitChanges } from "./frames.ts";
import { machineChanges } from "./machines.ts";
import { constantChanges, cosmeticChanges, protocolChanges, unitOptionChanges } from "./options.ts";
import { releaseChanges, type History } from "./releases.ts";
import { breaking, compatible, partOf, reportOf, type Part, type ProtocolReport } from "./report.ts";
import { allOf, frozenComparisons, supportIn } from "./support.ts";
import { typeChanges } from "./types.ts";
import { changedUnit, newUnits } from "./units.ts";

/** All that differs between two versions of a protocol. `releases` are today's. */
export function diffProtocols(
  old: Protocol,
  today: Protocol,
  releases: Release[] = [],
  history?: History,
): ProtocolReport {
  const comparisons = allOf(compareProtocols(old, today));
  const [before, now] = [supportIn(history?.releases ?? []), supportIn(releases)];
  const frozen = frozenComparisons(releases, today);
  const judge = (own: Comparison): Part => {
    // A bridge is built from the release, whose defaults may not be those of the older side.
    const { comparison, protocol } = frozen.get(own.oldDigest) ?? { comparison: own, protocol: old };
    return changedUnit(comparison, protocol, today, now(own.oldDigest), before(own.oldDigest).supported);
  };
  const report = reportOf(today.name, [
    protocolChanges(old, today),
    ...comparisons.filter(({ verdict }) => verdict !== "compatible").map(judge),
    ...(history ? releaseChanges(old, today, releases, history) : []),
    ...newUnits(comparisons, old, today),
    ...frameLimitChanges(comparisons, old, today),
    ...unitOptionChanges(comparisons),
    ...cosmeticChanges(old, today),
    ...typeChanges(comparisons, old, today),
    ...constantChanges(old, today),
    ...machineChanges(old, today),
  ]);
  if (report.parts.length > 0 || writeSnapshot(old) === writeSnapshot(today)) return report;
  const what = "Only comments have changed, or the way in which the same thing is written.";
  return reportOf(today.name, [partOf("protocol", today.name, [compatible(what, today.at)])]);
}

/** A protocol that the older side lacks. A snapshot that was never committed looks the same, hence the warning. */
export function newProtocol({ name, at }: Protocol, snapshot: string): ProtocolReport {
  const what = `There is no ${snapshot} to compare with, so the protocol counts as new.`;
  return reportOf(name, [partOf("protocol", name, [{ ...compatible(what, at), warning: true }])]);
}

/** A protocol that today's side lacks. */
export function goneProtocol(old: Protocol): ProtocolReport {
  const nothing = { ...old, messages: [], records: [], tables: [] };
  const none = { supported: [], retired: [] };
  const parts = allOf(compareProtocols(old, nothing)).map((each) => changedUnit(each, old, nothing, none, []));
  const gone = breaking("The protocol is no longer declared.", undefined, ["Restore it in the config file."], true);
  const witness = parts[0]?.witness;
  return reportOf(old.name, [
    partOf("protocol", old.name, [gone], witness && { witness }),
    ...parts.filter(({ kind }) => kind === "record"),
  ]);
}
