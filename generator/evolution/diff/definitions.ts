import { messageSize } from "../../layout/messages.ts";
import { listed } from "../../model/names.ts";
import type { Message, Protocol } from "../../model/protocol.ts";
import { wireSize, type Extent } from "../../model/sizes.ts";
import { pathText } from "../change.ts";
import { reuserOfId, type Comparison, type Definition } from "../compare.ts";
import { RECORD_OVERHEAD, witnessOf } from "../witness/index.ts";
import { oversizeWitness } from "../witness/oversize.ts";
import { breaking, compatible, sectionOf, type Finding, type Section } from "./report.ts";
import type { Holders } from "./support.ts";

export function releasesText(labels: string[]): string {
  return `${labels.length > 1 ? "releases" : "release"} ${listed(labels)}`;
}

function sizeOf(definition: Definition | undefined): Extent | undefined {
  if (!definition || !("type" in definition)) return undefined;
  if ("id" in definition) return messageSize(definition);
  const { min, max } = wireSize(definition.type);
  return { min: min + RECORD_OVERHEAD, max: max + RECORD_OVERHEAD };
}

/** What has become of a layout that is not the current one: by its changes, and by which releases hold it now and held it before. */
export function changedDefinition(
  comparison: Comparison,
  old: Protocol,
  current: Protocol,
  now: Holders,
  had: string[],
): Section {
  const { kind, changes, old: was, current: successor } = comparison;
  const isFrozen = now.supported.length > 0;
  const isRetired = !isFrozen && now.retired.length > 0;
  const isLost = !isFrozen && !isRetired && had.length > 0 && kind === "record";
  const verdict = isRetired || isLost ? "breaking" : comparison.verdict;
  const findings = changes.map(({ where, example: _, row: __, ...change }): Finding => {
    const path = pathText(where.current);
    if (verdict === "bridged") return { ...change, path };
    // One breaking change leaves the whole definition without a bridge.
    const { bridge: _bridge, unsendable: _unsendable, ...unbridged } = change;
    return { ...unbridged, path, waysOut: change.verdict === "breaking" && !isRetired ? change.waysOut : [] };
  });

  const loss = kind === "record" ? "what devices have stored in it cannot be read" : "no bridge to it is generated";
  const at = successor?.at ?? current.at;
  if (isRetired) {
    const undo = `To support it again, take ${was.name} out of schemas/${current.name}/retired.json.`;
    findings.unshift(breaking(`Its layout in ${releasesText(now.retired)} was retired, so ${loss}.`, at, [undo]));
  } else if (isLost) {
    const files = listed(had.map((label) => `schemas/${old.name}/releases/${label}.json`));
    findings.unshift(breaking(`No release holds its older layout any more, so ${loss}.`, at, [`Restore ${files}.`]));
  } else if (comparison.verdict === "breaking" && isFrozen) {
    const commands = listed(now.supported.map((label) => `\`wirepact retire ${label} --only ${was.name}\``));
    const end = kind === "record" ? "Give up what devices have stored in it" : "End support for its older layout";
    const last = findings.findLastIndex((finding) => finding.verdict === "breaking");
    const way = `${end}, with ${commands}.`;
    findings[last] = { ...findings[last]!, waysOut: [...findings[last]!.waysOut, way] };
  }

  const witness = witnessOf(verdict === "breaking" ? { ...comparison, bridge: undefined } : comparison, old, current);
  return sectionOf(kind, (successor ?? was).name, findings, {
    verdict,
    ...(witness && { witness }),
    ...(kind === "table" ? {} : { size: { old: sizeOf(was), current: sizeOf(successor) } }),
    ...(verdict === "bridged" ? { frozenIn: now.supported } : {}),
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

/** An envelope's `maxSize` is in no digest. It matters only where it cuts a message short. */
export function frameLimitChanges(comparisons: Comparison[], old: Protocol, current: Protocol): Section[] {
  return comparisons.flatMap(({ verdict, old: was, current: now }) => {
    if (verdict !== "compatible" || !now || !("id" in was && "id" in now) || !now.envelope) return [];
    const size = { old: messageSize(was), current: messageSize(now) };
    if (size.old.max === size.current.max) return [];
    const witness =
      size.old.max > size.current.max
        ? oversizeWitness(old, was, "old", size.current.max)
        : oversizeWitness(current, now, "current", size.old.max);
    const what = `Its envelope held frames of up to ${size.old.max} bytes, and now holds up to ${size.current.max}.`;
    const way = "Restore the envelope's maxSize, unless the devices have changed too.";
    const finding = breaking(what, now.envelope.at ?? now.at, [way]);
    return sectionOf("message", now.name, [finding], { size, ...(witness && { witness }) });
  });
}
