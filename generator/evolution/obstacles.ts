import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { fingerprintOf, type Digest } from "../model/fingerprint.ts";
import type { Protocol } from "../model/protocol.ts";
import { pathText } from "./change.ts";
import { digestsOf, type Definition } from "./compare.ts";
import type { Frozen, Release } from "./frozen.ts";

/** All that stands between a protocol and its releases. */
export function obstaclesTo(protocol: Protocol, _releases: Release[], frozen: Frozen[]): Diagnostic[] {
  return [...frozen.flatMap(obstacles), ...collisions(digestsOf(protocol), frozen)];
}

function obstacles({ comparison: { kind, old, changes }, releases, unclear }: Frozen): Diagnostic[] {
  if (unclear)
    return [diagnostic("unclear-default", unclear.at, { name: old.name, field: unclear.written!.field, releases })];
  return changes
    .filter(({ verdict }) => verdict === "breaking")
    .map(({ at, where, what, waysOut }) =>
      diagnostic("no-bridge", at, { kind, name: old.name, path: pathText(where.current), releases, what, waysOut }),
    );
}

/** Two layouts with one fingerprint could be taken for each other. It is as likely as two equal 32-bit random numbers. */
function collisions(digests: Map<Definition, Digest>, frozen: Frozen[]): Diagnostic[] {
  const known = [
    ...digests,
    ...frozen.map(({ comparison: { old, current, oldDigest } }) => [current ?? old, oldDigest] as const),
  ];
  const first = new Map<number, { definition: Definition; digest: Digest }>();
  return known.flatMap(([definition, digest]) => {
    const other = first.get(fingerprintOf(digest));
    if (!other) first.set(fingerprintOf(digest), { definition, digest });
    if (!other || other.digest === digest) return [];
    return diagnostic("fingerprint-collision", other.definition.at, {
      first: other.definition.name,
      second: definition.name,
    });
  });
}
