import { OLDER_SIDE } from "../../model/diagnostics/bridges.ts";
import type { Code } from "../../model/diagnostics/index.ts";
import type { Protocol } from "../../model/protocol.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { allOf, compareProtocols } from "../compare.ts";
import { frozenLayouts, type Release } from "../frozen.ts";
import { nameFaults } from "../history.ts";
import { findObstacles, type Obstacle } from "../obstacles.ts";
import { changedDefinition, changedLayouts, frameLimitChanges, newDefinitions, supportIn } from "./definitions.ts";
import { machineChanges } from "./machines.ts";
import { constantChanges, cosmeticChanges, protocolChanges, definitionOptionChanges } from "./options.ts";
import { releaseChanges, type History } from "./releases.ts";
import { breaking, compatible, sectionOf, reportOf, type Section, type ProtocolReport } from "./report.ts";
import { typeChanges } from "./types.ts";

/** All that differs between two versions of a protocol, and all that keeps the current one from its `releases`. */
export function diffProtocols(
  old: Protocol,
  current: Protocol,
  releases: Release[] = [],
  history?: History,
): ProtocolReport {
  const compared = compareProtocols(old, current);
  const comparisons = allOf(compared);
  const frozen = frozenLayouts(current, releases);
  const layouts = [
    protocolChanges(old, current),
    ...changedLayouts(comparisons, old, current, frozen, [supportIn(history?.releases ?? []), supportIn(releases)]),
    ...frameLimitChanges(compared.messages, old, current),
  ];
  const report = reportOf(current, [
    ...layouts,
    ...otherObstacles(
      [...findObstacles(current, releases, frozen), ...unreleasedFaults(old, current, releases)],
      layouts,
    ),
    ...(history ? releaseChanges(old, current, releases, history) : []),
    ...newDefinitions(comparisons, old, current),
    ...definitionOptionChanges(comparisons),
    ...cosmeticChanges(old, current),
    ...typeChanges(comparisons, old, current),
    ...constantChanges(old, current),
    ...machineChanges(old, current),
  ]);
  if (report.sections.length > 0 || writeSnapshot(old) === writeSnapshot(current)) return report;
  const what = "Only comments have changed, or the way in which the same thing is written.";
  return reportOf(current, [sectionOf("protocol", current.name, [compatible(what, current.at)])]);
}

/** The older side is judged as if it had shipped, also if no release holds it. */
function unreleasedFaults(old: Protocol, current: Protocol, releases: Release[]): Obstacle[] {
  const snapshot = writeSnapshot(old);
  if (releases.some(({ protocol }) => writeSnapshot(protocol) === snapshot)) return [];
  return nameFaults(current, [{ label: OLDER_SIDE, protocol: old }], new Set());
}

/** Whatever else `generate` would refuse, in its own words. */
function otherObstacles(obstacles: Obstacle[], sections: Section[]): Section[] {
  const broken = new Set(sections.filter(({ verdict }) => verdict === "breaking").map(({ kind, name }) => kind + name));
  const reported: Code[] = ["no-bridge", "unclear-default", "no-common-transport"];
  const places = new Set<string>();
  return obstacles.flatMap(({ kind, name, diagnostic: { code, cause, fix, at } }) => {
    const place = JSON.stringify([kind, name, code, at ?? cause]);
    if (places.has(place) || (reported.includes(code) && broken.has(kind + name))) return [];
    places.add(place);
    return sectionOf(kind, name, [breaking(cause, at, [fix])]);
  });
}

/** A protocol that the older side lacks. A snapshot that was never committed looks the same, hence the warning. */
export function newProtocol(protocol: Protocol, snapshot: string): ProtocolReport {
  const { name, at } = protocol;
  const what = `There is no ${snapshot} to compare with, so the protocol counts as new.`;
  return reportOf(protocol, [sectionOf("protocol", name, [{ ...compatible(what, at), warning: true }])]);
}

/** A protocol that the current side lacks. */
export function goneProtocol(old: Protocol): ProtocolReport {
  const nothing = { ...old, messages: [], records: [], tables: [] };
  const none = { supported: [], retired: [] };
  const sections = allOf(compareProtocols(old, nothing)).map((each) => changedDefinition(each, old, nothing, none, []));
  const gone = breaking("The protocol is no longer declared.", undefined, ["Restore it in the config file."], true);
  const witness = sections[0]?.witness;
  return reportOf(old, [
    sectionOf("protocol", old.name, [gone], witness && { witness }),
    ...sections.filter(({ kind }) => kind === "record"),
  ]);
}
