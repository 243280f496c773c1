import { messageSize } from "../codec/frame.ts";
import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { fingerprintOf, type Digest } from "../model/fingerprint.ts";
import { checkPacket } from "../model/link.ts";
import type { Message, Protocol } from "../model/protocol.ts";
import { pathText, type Change } from "./change.ts";
import { compareProtocols, digestsOf, frameLimitChange, type Comparison, type Definition } from "./compare.ts";
import type { DefinitionKind } from "./compare.ts";
import { adviceToRetire, type Frozen, type Release } from "./frozen.ts";
import { nameFaults } from "./history.ts";

/** A reason to refuse a declaration, and what it is about. */
export interface Obstacle {
  kind: DefinitionKind | "protocol";
  name: string;
  diagnostic: Diagnostic;
}

/** All that stands between a protocol and its releases. `generate` refuses these, and `diff` calls them breaking. */
export function findObstacles(protocol: Protocol, releases: Release[], frozen: Frozen[]): Obstacle[] {
  const digests = digestsOf(protocol);
  const readable = new Set([...digests.values(), ...frozen.map(({ comparison }) => comparison.oldDigest)]);
  return [
    ...nameFaults(protocol, releases, readable),
    ...frozen.flatMap((layout) => about(layout.comparison, faultsOf(layout, protocol))),
    ...releases.flatMap((release) => [...cutOff(release, protocol), ...frameLimits(release, protocol)]),
    ...collisions(digests, frozen).map((each) => ({
      kind: "protocol" as const,
      name: protocol.name,
      diagnostic: each,
    })),
  ];
}

export function obstaclesTo(protocol: Protocol, releases: Release[], frozen: Frozen[]): Diagnostic[] {
  return findObstacles(protocol, releases, frozen).map((obstacle) => obstacle.diagnostic);
}

function about({ kind, old, current = old }: Comparison, diagnostics: Diagnostic[]): Obstacle[] {
  return diagnostics.map((each) => ({ kind, name: current.name, diagnostic: each }));
}

function faultsOf({ comparison, releases, unclear }: Frozen, protocol: Protocol): Diagnostic[] {
  const { kind, old, current, verdict, changes } = comparison;
  if (kind === "message" && verdict === "bridged") {
    // A packet link may be told to send the older layout.
    return checkPacket(protocol, current as Message, messageSize(old as Message).max, releases);
  }
  return changes
    .filter((change) => change.verdict === "breaking")
    .map((change) =>
      change === unclear
        ? diagnostic("unclear-default", change.at, { name: old.name, field: change.written!.field, releases })
        : noBridge(comparison, change, releases, protocol),
    );
}

function noBridge(comparison: Comparison, change: Change, releases: string[], protocol: Protocol): Diagnostic {
  const { at, where, what } = change;
  const waysOut = [...change.waysOut, adviceToRetire(comparison, releases, protocol)];
  return diagnostic("no-bridge", at, {
    name: comparison.old.name,
    path: pathText(where.current),
    releases,
    what,
    waysOut,
  });
}

export function shareNoTransport({ link: old }: Protocol, { link: current }: Protocol): boolean {
  return old !== undefined && !old.transports.some((transport) => current?.transports.includes(transport));
}

function cutOff({ label, protocol: old, retired = [] }: Release, protocol: Protocol): Obstacle[] {
  if (!shareNoTransport(old, protocol) || old.messages.every(({ name }) => retired.includes(name))) return [];
  const found = diagnostic("no-common-transport", protocol.at, { release: label, transports: old.link!.transports });
  return [{ kind: "protocol", name: protocol.name, diagnostic: found }];
}

function frameLimits({ label, protocol: old, retired = [] }: Release, protocol: Protocol): Obstacle[] {
  if (!protocol.format) return [];
  return compareProtocols(old, protocol).messages.flatMap((comparison) => {
    const change = !retired.includes(comparison.old.name) && frameLimitChange(comparison);
    return change ? about(comparison, [noBridge(comparison, change, [label], protocol)]) : [];
  });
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
