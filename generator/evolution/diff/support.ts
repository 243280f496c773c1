import type { Digest } from "../../model/fingerprint.ts";
import type { Protocol } from "../../model/protocol.ts";
import { compareProtocols, digestsOf, type Comparison, type ProtocolComparison } from "../compare.ts";
import type { Release } from "../frozen.ts";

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

export function allOf({ messages, records, tables }: ProtocolComparison): Comparison[] {
  return [...messages, ...records, ...tables];
}

/** A layout's comparison with the current protocol, and the older protocol that it was taken from. */
export interface Judged {
  comparison: Comparison;
  protocol: Protocol;
}

/** How each supported layout fares in generation. Releases may differ in their defaults, and the best one counts. */
export function frozenComparisons(releases: Release[], current: Protocol): Map<Digest, Judged> {
  const best = new Map<Digest, Judged>();
  for (const { protocol, retired = [] } of releases) {
    for (const comparison of allOf(compareProtocols(protocol, current))) {
      const isSettled = (best.get(comparison.oldDigest)?.comparison.verdict ?? "breaking") !== "breaking";
      if (!isSettled && !retired.includes(comparison.old.name))
        best.set(comparison.oldDigest, { comparison, protocol });
    }
  }
  return best;
}
