import type { Digest } from "../model/fingerprint.ts";
import { listed } from "../model/names.ts";
import { identityOf, type Protocol } from "../model/protocol.ts";
import { pathText, type Change } from "./change.ts";
import { allOf, compareProtocols, type Comparison } from "./compare.ts";

/** A protocol as `release` froze it. */
export interface Release {
  label: string;
  protocol: Protocol;
  /** The names of the messages, records and tables that are no longer supported. */
  retired?: string[];
}

/** One supported layout of one definition, and what becomes of it. */
export interface Frozen {
  releases: string[];
  /** The releases may differ in their defaults, so one may be bridged where another is not. This is the best of them. */
  comparison: Comparison;
  /** The release that the comparison was made with. */
  protocol: Protocol;
  /** A removed field whose default differs between the releases. It makes the comparison breaking. */
  unclear?: Change;
}

export function frozenLayouts(protocol: Protocol, releases: Release[]): Frozen[] {
  const holders = new Map<Digest, Frozen[]>();
  for (const { label, protocol: old, retired } of releases) {
    for (const comparison of allOf(compareProtocols(old, protocol))) {
      if (retired?.includes(comparison.old.name)) continue;
      if (!holders.has(comparison.oldDigest)) holders.set(comparison.oldDigest, []);
      holders.get(comparison.oldDigest)!.push({ releases: [label], comparison, protocol: old });
    }
  }
  return [...holders.values()].map(joined);
}

/** Whether the older side is a record that was stored in version 1, which only a bridge can read. */
export function isPacked({ kind, old }: Comparison): boolean {
  return kind === "record" && !("version" in old);
}

/** Records that firmware may have stored in version 1, though no release has them. The label is the file's path. */
export const UNRELEASED = "version1/";

/** Its path inside `schemas/<name>`. */
export function fileOfRelease(label: string): string {
  return `${label.startsWith(UNRELEASED) ? "" : "releases/"}${label}.json`;
}

/** Peers with one layout cannot be told apart, so one bridge must serve them all. */
function joined(holders: Frozen[]): Frozen {
  const releases = holders.flatMap((holder) => holder.releases);
  // A record that one of them stored in version 1 needs its bridge, whatever the others did.
  const packed = holders.filter(({ comparison }) => isPacked(comparison));
  const rivals = packed.length > 0 ? packed : holders;
  const best = rivals.find(({ comparison }) => comparison.verdict !== "breaking") ?? rivals.at(-1)!;
  const fieldOf = ({ where, written }: Change): string => `${pathText(where.old)} ${written?.field}`;
  const writes = holders.flatMap(({ comparison }) => comparison.changes.filter(({ written }) => written));
  const { bridge: _, changes, ...rest } = best.comparison;
  const disputed = changes.find(
    (change) =>
      change.written &&
      writes.some((other) => other.written!.value !== change.written!.value && fieldOf(other) === fieldOf(change)),
  );
  if (!disputed) return { ...best, releases };

  const { field } = disputed.written!;
  const unclear: Change = {
    ...disputed,
    verdict: "breaking",
    what: `The field ${field} was removed, and the releases ${listed(releases)} disagree on its default.`,
    waysOut: [`Add removed: { ${field}: value }, with the value that all of them should get.`],
  };
  const marked = changes.map((change) => (change === disputed ? unclear : change));
  return { ...best, releases, unclear, comparison: { ...rest, verdict: "breaking", changes: marked } };
}

/** The last way out for a layout that has no bridge, with its price. */
export function adviceToRetire(comparison: Comparison, labels: string[], current: Protocol): string {
  const command = (label: string): string =>
    label.startsWith(UNRELEASED)
      ? `by deleting schemas/${identityOf(current)}/${fileOfRelease(label)}`
      : `with \`wirepact retire ${label} --only ${comparison.old.name}\``;
  const commands = labels.map(command).join(" and ").replaceAll(" and with ", " and ");
  if (comparison.kind === "record" && !isPacked(comparison))
    return `Let devices load only what still fits, ${commands}.`;
  if (comparison.kind === "record") return `Give up what devices have stored in it, ${commands}.`;
  return `End support for its older layout, ${commands}. ${costOfRetiring(comparison, current)}`;
}

/** What the peers or the devices of a release lose, once a layout that differs from the current one has no bridge. */
export function costOfRetiring(comparison: Comparison, { link, messages, tables }: Protocol): string {
  const { kind, old } = comparison;
  if (isPacked(comparison)) return "Devices then lose what they have stored in that layout.";
  if (kind === "record") return "Devices then load only the stored fields that still fit.";
  // The handshake knows a message by its id, and a table by its name.
  const isContested =
    "id" in old
      ? messages.some(({ id }) => id === old.id)
      : tables.some(({ name, cosmetic }) => name === old.name && !cosmetic);
  if (isContested && link?.transports.some((transport) => transport !== "packet")) {
    const passes = messages.some(({ evenOnMismatch }) => evenOnMismatch)
      ? "only evenOnMismatch messages pass"
      : "no message at all passes";
    return `A link to such a peer then stops at mismatch, and ${passes}.`;
  }
  if (kind === "table") return "Nothing then notices that such a peer has other rows.";
  if (isContested && !link) return "With no link to compare fingerprints, such a peer's bytes may then be misread.";
  return "Such a peer then loses only what is retired.";
}
