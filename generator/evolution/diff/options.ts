import { isDeepStrictEqual } from "node:util";
import { describeValue, typeDigest } from "../../model/fingerprint.ts";
import { identityOf, type LinkOptions, type Protocol, type Table } from "../../model/protocol.ts";
import { own } from "../../model/values.ts";
import type { Comparison } from "../compare.ts";
import { shown } from "../match/matcher.ts";
import { listed } from "../../model/names.ts";
import { shareNoTransport } from "../obstacles.ts";
import { unheardWitness } from "../witness/messages.ts";
import { namesChanged, settingText, sortByName } from "./keyed.ts";
import { breaking, compatible, sectionOf, type Finding, type Section } from "./report.ts";

/** The protocol's name, its roles and the options of its link. */
export function protocolChanges(old: Protocol, current: Protocol): Section {
  const { at } = current;
  const [before, after] = [old.link?.transports ?? [], current.link?.transports ?? []];
  const findings: Finding[] = [];
  // An external format has no handshake, so only its stored records depend on its name.
  const isKnownByName = !(old.format && current.format) || old.records.length > 0;
  const isRenamed = isKnownByName && identityOf(old) !== identityOf(current);
  const isCutOff = shareNoTransport(old, current);
  const renamed = `The protocol ${old.name} is now called ${current.name}.`;
  if (isRenamed) {
    const change = old.name === current.name ? "The name of its first release has changed." : renamed;
    const what = `${change} Its releases, its stored records and its peers know it as ${identityOf(old)}.`;
    findings.push(
      breaking(what, at, [`Give protocol() the option formerly: "${identityOf(old)}".`, "Restore the name."], true),
    );
  } else if (old.name !== current.name) findings.push(compatible(renamed, at, true));
  if (isCutOff) {
    const what = `No transport is left in common: it had ${listed(before)}, and now has ${listed(after) || "none"}.`;
    findings.push(breaking(what, at, [`Keep ${before[0]} among the transports.`], true));
  } else {
    findings.push(...namesChanged("transport", before, after, at));
  }
  findings.push(...namesChanged("role", old.roles, current.roles, at));
  if (old.link && current.link) {
    const settings: [string, (link: LinkOptions) => string | undefined][] = [
      ["heartbeat", ({ heartbeat }) => `every ${heartbeat.everyMs} ms with ${heartbeat.missed} missed`],
      ["maxSize", ({ maxSize }) => maxSize?.toString()],
    ];
    for (const [name, read] of settings) {
      const [was, now] = [read(old.link), read(current.link)];
      if (was !== now) findings.push(compatible(settingText(name, was, now), at));
    }
  }
  const witness =
    ((isRenamed && !current.format) || isCutOff) && unheardWitness(old, isCutOff ? "LINK_DOWN" : "MISMATCH");
  return sectionOf("protocol", current.name, findings, witness ? { witness } : {});
}

/** The options of messages, records and tables that no fingerprint covers. */
export function definitionOptionChanges(comparisons: Comparison[]): Section[] {
  return comparisons.flatMap(({ kind, old, current }) => {
    if (!current) return [];
    const findings: Finding[] = [];
    if ("id" in old && "id" in current && old.evenOnMismatch !== current.evenOnMismatch) {
      findings.push(compatible(`It is ${current.evenOnMismatch ? "now" : "no longer"} evenOnMismatch.`, current.at));
    }
    if ("id" in old && "id" in current && old.maxBytes !== current.maxBytes)
      findings.push(
        compatible(settingText("maxBytes", old.maxBytes?.toString(), current.maxBytes?.toString()), current.at),
      );
    if (old.name === current.name && !isDeepStrictEqual(old.formerly, current.formerly)) {
      const [was, now] = [old, current].map(({ formerly }) => formerly && listed(formerly));
      findings.push(compatible(settingText("former name", was, now), current.at));
    }
    return sectionOf(kind, current.name, findings);
  });
}

export function constantChanges(old: Protocol, current: Protocol): Section[] {
  const { added, removed, kept } = sortByName(old.constants, current.constants);
  const section = (name: string, finding: Finding): Section => sectionOf("constant", name, [finding]);
  return [
    ...added.map(({ name, value, at }) => section(name, compatible(`The constant is new, and is ${value}.`, at))),
    ...removed.map(({ name }) => section(name, compatible("The constant was removed.", undefined, true))),
    ...kept
      .filter(([was, now]) => was.value !== now.value)
      .map(([was, now]) => section(now.name, compatible(`It was ${was.value}, and is now ${now.value}.`, now.at))),
  ];
}

/** A table that becomes cosmetic, or ceases to be, is reported with those that have a fingerprint. */
export function cosmeticChanges(old: Protocol, current: Protocol): Section[] {
  const { added, removed, kept } = sortByName(old.tables, current.tables);
  const isCosmetic = (table: Table): boolean => table.cosmetic === true;
  const section = (name: string, findings: Finding[]): Section => sectionOf("table", name, findings);
  return [
    ...added.filter(isCosmetic).map(({ name, at }) => section(name, [compatible("The cosmetic table is new.", at)])),
    ...removed
      .filter(isCosmetic)
      .map(({ name }) => section(name, [compatible("The cosmetic table was removed.", undefined, true)])),
    ...kept.filter((pair) => pair.every(isCosmetic)).map(([was, now]) => section(now.name, rowChanges(was, now))),
  ];
}

function rowChanges(old: Table, current: Table): Finding[] {
  if (typeDigest(old.value) !== typeDigest(current.value)) {
    return [compatible("The rows of this cosmetic table have another type.", current.at, true)];
  }
  const { kept } = sortByName(old.key.members, current.key.members);
  const changed = kept.flatMap(([{ name }]) => {
    const [was, now] = [own(old.rows, name), own(current.rows, name)];
    if (describeValue(old.value, was) === describeValue(current.value, now)) return [];
    return compatible(`The cosmetic row ${name} was ${shown(was)}, and is now ${shown(now)}.`, current.at);
  });
  return [...namesChanged("cosmetic row", Object.keys(old.rows), Object.keys(current.rows), current.at), ...changed];
}
