import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { fingerprintOf, type Digest } from "../model/fingerprint.ts";
import type { Protocol } from "../model/protocol.ts";
import { pathText, type Change } from "./change.ts";
import { compareProtocols, type Comparison, type Unit } from "./compare.ts";

/** A protocol as `release` froze it. */
export interface Release {
  label: string;
  protocol: Protocol;
  /** The names of the messages, records and tables that are no longer supported. */
  retired?: string[];
}

/** One frozen layout of one part, as each release that has it compares with today. */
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

export function obstacles({ comparison: { kind, old, changes }, releases, unclear }: Frozen): Diagnostic[] {
  if (unclear)
    return [diagnostic("unclear-default", unclear.at, { name: old.name, field: unclear.written!.field, releases })];
  return changes
    .filter(({ verdict }) => verdict === "breaking")
    .map(({ at, where, what, waysOut }) =>
      diagnostic("no-bridge", at, { kind, name: old.name, path: pathText(where.today), releases, what, waysOut }),
    );
}

/** Two layouts with one fingerprint could be taken for each other. It is as likely as two equal 32-bit random numbers. */
export function collisions(digests: Map<Unit, Digest>, frozen: Frozen[]): Diagnostic[] {
  const known = [
    ...digests,
    ...frozen.map(({ comparison: { old, today, oldDigest } }) => [today ?? old, oldDigest] as const),
  ];
  const first = new Map<number, { unit: Unit; digest: Digest }>();
  return known.flatMap(([unit, digest]) => {
    const other = first.get(fingerprintOf(digest));
    if (!other) first.set(fingerprintOf(digest), { unit, digest });
    if (!other || other.digest === digest) return [];
    return diagnostic("fingerprint-collision", other.unit.at, { first: other.unit.name, second: unit.name });
  });
}
