import { messageSize } from "../../codec/frame.ts";
import { storedRecord, storedSize } from "../../codec/stored.ts";
import type { Digest } from "../../model/fingerprint.ts";
import { listed } from "../../model/names.ts";
import { identityOf, type Message, type Protocol } from "../../model/protocol.ts";
import { packedRecordSize, type Extent } from "../../model/sizes.ts";
import { pathText } from "../change.ts";
import { digestsOf, frameLimitChange, reuserOfId, type Comparison, type Definition } from "../compare.ts";
import { adviceToRetire, fileOfRelease, isPacked, type Frozen, type Release } from "../frozen.ts";
import { witnessOf } from "../witness/index.ts";
import { oversizeWitness } from "../witness/oversize.ts";
import { breaking, compatible, sectionOf, type Finding, type Section } from "./report.ts";

export function releasesText(labels: string[]): string {
  return `${labels.length > 1 ? "releases" : "release"} ${listed(labels)}`;
}

function sizeOf(definition: Definition | undefined): Extent | undefined {
  if (!definition || !("type" in definition)) return undefined;
  if ("id" in definition) return messageSize(definition);
  return definition.version ? storedSize(storedRecord(definition)) : packedRecordSize(definition.type);
}

/** The older side's layouts that have changed, and those of other releases that have no bridge. */
export function changedLayouts(
  comparisons: Comparison[],
  old: Protocol,
  current: Protocol,
  frozen: Frozen[],
  [before, now]: [Support, Support],
): Section[] {
  const others = new Map(frozen.map((layout) => [layout.comparison.oldDigest, layout]));
  // A bridge is built from the release, whose defaults may not be those of the older side.
  const own = comparisons.map(
    (comparison) => others.get(comparison.oldDigest) ?? { comparison, protocol: old, releases: [] },
  );
  for (const { oldDigest } of comparisons) others.delete(oldDigest);

  // One mistake breaks every release alike, and is reported once.
  const groups = new Map<string, Frozen[]>();
  for (const layout of [...own, ...others.values()]) {
    const { kind, old: was, verdict, changes, oldDigest } = layout.comparison;
    if (verdict === "compatible" || (verdict === "bridged" && others.has(oldDigest))) continue;
    const faults = changes.filter((change) => change.verdict === "breaking");
    const key = JSON.stringify([
      kind,
      was.name,
      layout.releases.length > 0,
      faults.map(({ where, what }) => [where, what]),
    ]);
    groups.set(key, [...(groups.get(key) ?? []), layout]);
  }
  return [...groups.values()].map((group) => {
    const { comparison, protocol } = group[0]!;
    const { oldDigest } = comparison;
    const supported = group.flatMap(({ releases }) => releases);
    const section = changedDefinition(
      comparison,
      protocol,
      current,
      { ...now(oldDigest), supported },
      before(oldDigest).supported,
    );
    return others.has(oldDigest) ? { ...section, of: supported } : section;
  });
}

/** What has become of an older layout: by its changes, and by which releases hold it now and held it before. */
export function changedDefinition(
  comparison: Comparison,
  old: Protocol,
  current: Protocol,
  now: Holders,
  had: string[],
): Section {
  const { kind, changes, old: was, current: successor } = comparison;
  const isFrozen = now.supported.length > 0;
  // A record of version 2 is read with or without a release.
  const needsRelease = kind !== "record" || isPacked(comparison);
  const isRetired = !isFrozen && now.retired.length > 0 && (needsRelease || comparison.verdict === "breaking");
  const isLost = !isFrozen && !isRetired && had.length > 0 && isPacked(comparison);
  const verdict = isRetired || isLost ? "breaking" : comparison.verdict;
  const findings = changes.map(({ where, example: _, row: __, ...change }): Finding => {
    const path = pathText(where.current);
    if (verdict === "bridged") return { ...change, path };
    // One breaking change leaves the whole definition without a bridge.
    const { bridge: _bridge, unsendable: _unsendable, ...unbridged } = change;
    return { ...unbridged, path, waysOut: change.verdict === "breaking" && !isRetired ? change.waysOut : [] };
  });

  const what = needsRelease ? "what devices have stored in it" : "some of what devices have stored in it";
  const loss = kind === "record" ? `${what} cannot be read` : "no bridge to it is generated";
  const at = successor?.at ?? current.at;
  if (isRetired) {
    const undo = `To support it again, take ${was.name} out of schemas/${identityOf(current)}/retired.json.`;
    findings.unshift(breaking(`Its layout in ${releasesText(now.retired)} was retired, so ${loss}.`, at, [undo]));
  } else if (isLost) {
    const files = listed(had.map((label) => `schemas/${identityOf(old)}/${fileOfRelease(label)}`));
    findings.unshift(breaking(`No release holds its older layout any more, so ${loss}.`, at, [`Restore ${files}.`]));
  } else if (comparison.verdict === "breaking" && isFrozen) {
    const last = findings.findLastIndex((finding) => finding.verdict === "breaking");
    const way = adviceToRetire(comparison, now.supported, current);
    findings[last] = { ...findings[last]!, waysOut: [...findings[last]!.waysOut, way] };
  }

  const witness = witnessOf(verdict === "breaking" ? { ...comparison, bridge: undefined } : comparison, old, current);
  return sectionOf(kind, (successor ?? was).name, findings, {
    verdict,
    ...(witness && { witness }),
    ...(kind === "table" ? {} : { size: { old: sizeOf(was), current: sizeOf(successor) } }),
    ...(verdict === "bridged" && (needsRelease || isFrozen) ? { frozenIn: now.supported } : {}),
    ...(isRetired ? { retiredFrom: now.retired } : {}),
  });
}

/** The messages, records and tables that only the current side has. */
export function newDefinitions(comparisons: Comparison[], old: Protocol, current: Protocol): Section[] {
  const known = new Set(comparisons.map((comparison) => comparison.current));
  const wasCosmetic = new Set(old.tables.filter((table) => table.cosmetic).map(({ name }) => name));
  const fresh = <D extends Definition>(definitions: D[]): D[] =>
    definitions.filter((definition) => !known.has(definition));
  const added = fresh(current.messages);
  // A message that takes the id of a removed one is reported with that one.
  const removed = comparisons.flatMap(({ old: was, current: now }): Message[] => (!now && "id" in was ? [was] : []));
  const successors = new Set(removed.map((was) => reuserOfId(was, added, old, current)));
  const sized = (definition: Definition): Partial<Section> => ({
    size: { old: undefined, current: sizeOf(definition) },
  });
  return [
    ...added
      .filter((definition) => !successors.has(definition))
      .map((definition) => {
        const what = `The message is new, with the id ${definition.id}. It cannot be sent to the older side.`;
        return sectionOf("message", definition.name, [compatible(what, definition.at)], sized(definition));
      }),
    ...fresh(current.records).map((definition) =>
      sectionOf("record", definition.name, [compatible("The record is new.", definition.at)], sized(definition)),
    ),
    ...fresh(current.tables.filter((table) => !table.cosmetic)).map(({ name, at }) => {
      const what = wasCosmetic.has(name) ? "The table is no longer cosmetic." : "The table is new.";
      return sectionOf("table", name, [compatible(what, at)]);
    }),
  ];
}

export function frameLimitChanges(comparisons: Comparison<Message>[], old: Protocol, current: Protocol): Section[] {
  return comparisons.flatMap((comparison) => {
    const change = frameLimitChange(comparison);
    if (!change) return [];
    const [was, now] = [comparison.old, comparison.current!];
    const size = { old: messageSize(was), current: messageSize(now) };
    const witness =
      size.old.max > size.current.max
        ? oversizeWitness(old, was, "old", size.current.max)
        : oversizeWitness(current, now, "current", size.old.max);
    const finding = breaking(change.what, change.at, change.waysOut);
    return sectionOf("message", now.name, [finding], { size, ...(witness && { witness }) });
  });
}

/** The labels of the releases that have one layout. */
export interface Holders {
  supported: string[];
  retired: string[];
}

export type Support = (layout: Digest) => Holders;

export function supportIn(releases: Release[]): Support {
  const holders = new Map<Digest, Holders>();
  for (const { label, protocol, retired = [] } of releases) {
    for (const [{ name }, digest] of digestsOf(protocol)) {
      if (!holders.has(digest)) holders.set(digest, { supported: [], retired: [] });
      holders.get(digest)![retired.includes(name) ? "retired" : "supported"].push(label);
    }
  }
  return (layout) => holders.get(layout) ?? { supported: [], retired: [] };
}
