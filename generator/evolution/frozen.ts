import type { Digest } from "../model/fingerprint.ts";
import type { Protocol } from "../model/protocol.ts";
import type { Change } from "./change.ts";
import { compareProtocols, type Comparison } from "./compare.ts";

/** A protocol as `release` froze it. */
export interface Release {
  label: string;
  protocol: Protocol;
  /** The names of the messages, records and tables that are no longer supported. */
  retired?: string[];
}

/** One frozen layout of one definition, as each release that has it compares with the current protocol. */
export interface Frozen {
  releases: string[];
  /** The releases may differ in their defaults, so one may be bridged where another is not. This is the best of them. */
  comparison: Comparison;
  /** A removed field whose default differs between them. */
  unclear?: Change | undefined;
}

export function frozenLayouts(protocol: Protocol, releases: Release[]): Frozen[] {
  const frozen = new Map<Digest, Frozen>();
  for (const { label, protocol: old, retired } of releases) {
    const { messages, records, tables } = compareProtocols(old, protocol);
    for (const comparison of [...messages, ...records, ...tables]) {
      if (retired?.includes(comparison.old.name)) continue;
      const known = frozen.get(comparison.oldDigest);
      const best = known && known.comparison.verdict !== "breaking" ? known.comparison : comparison;
      const differs = ({ written }: Change, index: number): boolean => {
        const other = best.changes[index]?.written;
        return Boolean(written && other && written.value !== other.value);
      };
      const unclear = known?.unclear ?? comparison.changes.find(differs);
      frozen.set(comparison.oldDigest, { comparison: best, unclear, releases: [...(known?.releases ?? []), label] });
    }
  }
  return [...frozen.values()];
}
