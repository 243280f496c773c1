import { digestsOf, type Definition } from "./evolution/compare.ts";
import { frozenLayouts, type Frozen, type Release } from "./evolution/frozen.ts";
import { obstaclesTo } from "./evolution/obstacles.ts";
import { messageSize } from "./codec/frame.ts";
import type { Direction, Routine } from "./codec/ir.ts";
import { lower, type Entry } from "./codec/lower.ts";
import { messageEntries } from "./codec/messages.ts";
import { shapeOf } from "./codec/shape-of.ts";
import type { Shape } from "./codec/shape.ts";
import type { Diagnostic } from "./model/diagnostics/index.ts";
import { fingerprintOf, type Digest } from "./model/fingerprint.ts";
import type { Message, Protocol, StoredRecord, Table } from "./model/protocol.ts";
import { wireSize, type Extent } from "./model/sizes.ts";

/** One way that a message or record lies in bytes. */
export interface Layout {
  fingerprint: number;
  /** The labels of the releases that have it. */
  releases: string[];
  /** In bytes: with a message's id, and without a record's fingerprint and checksum. */
  size: Extent;
}

export interface Codecs<D> {
  definition: D;
  /** The wire of the current layout. */
  shape: Shape;
  current: Layout;
  /** One for each frozen layout that differs from the current one. Their indexes count from 1. */
  bridges: Layout[];
  encode: Routine;
  decode: Routine;
}

export interface TableVersions {
  definition: Table;
  fingerprint: number;
  /** Frozen versions that differ from the current one, and whose rows that one still agrees with. */
  older: { name: string; fingerprint: number; releases: string[] }[];
}

/** What the back ends print. */
export interface Compiled {
  protocol: Protocol;
  messages: Codecs<Message>[];
  records: Codecs<StoredRecord>[];
  /** The functions that codecs call, each before its callers. */
  shared: Routine[];
  /** The releases that codecs branch on, by their version. */
  versions: Map<number, string>;
  /** Those that are not cosmetic. */
  tables: TableVersions[];
}

/** Lowers the codecs, with a bridge to each frozen layout that differs. What cannot be bridged is a diagnostic. */
export function compile(protocol: Protocol, releases: Release[]): { compiled: Compiled; diagnostics: Diagnostic[] } {
  const digests = digestsOf(protocol);
  const frozen = frozenLayouts(protocol, releases);
  const byDefinition = new Map<Definition | undefined, Frozen[]>();
  for (const each of frozen)
    byDefinition.set(each.comparison.current, [...(byDefinition.get(each.comparison.current) ?? []), each]);
  const withVerdict = (definition: Definition, verdict: string): Frozen[] =>
    (byDefinition.get(definition) ?? []).filter(({ comparison }) => comparison.verdict === verdict);

  // A layout goes by the newest release that has it. So a type has one form in each version, whichever message it is in.
  const labels = releases.map(({ label }) => label).reverse();
  const versions = new Map<number, string>();
  const versionOf = (layout: Frozen): number => {
    const index = labels.findIndex((label) => layout.releases.includes(label));
    versions.set(index + 1, labels[index]!);
    return index + 1;
  };
  const definitions = [...protocol.messages, ...protocol.records];
  const bridged = definitions.map((each) => withVerdict(each, "bridged").sort((a, b) => versionOf(a) - versionOf(b)));
  const entriesOf = (direction: Direction): Entry[] => [
    ...messageEntries(protocol, direction),
    ...protocol.records.map(({ name, type }) => ({ name, type, layouts: new Map([[0, shapeOf(type)]]) })),
  ];
  const [encoders, decoders] = (["encode", "decode"] as Direction[]).map((direction) => {
    const withBridges = entriesOf(direction).map((entry, index) => {
      // An old record is never written.
      const older = direction === "encode" && index >= protocol.messages.length ? [] : bridged[index]!;
      const side = direction === "encode" ? "write" : "read";
      const shapes = older.map((layout) => [versionOf(layout), layout.comparison.bridge![side]] as const);
      return { ...entry, layouts: new Map([...entry.layouts, ...shapes]) };
    });
    return lower(withBridges, direction);
  });
  const entries = entriesOf("encode");
  const codecs = definitions.map((definition, index) => ({
    definition,
    shape: entries[index]!.layouts.get(0)!,
    current: layoutOf(definition, digests.get(definition)!, withVerdict(definition, "compatible")[0]?.releases ?? []),
    bridges: bridged[index]!.map(({ comparison: { old, oldDigest }, releases: holders }) =>
      layoutOf(old as typeof definition, oldDigest, holders),
    ),
    encode: encoders!.entries[index]!,
    decode: decoders!.entries[index]!,
  }));

  const tables = protocol.tables.filter((table) => !table.cosmetic);
  const compiled: Compiled = {
    protocol,
    messages: codecs.slice(0, protocol.messages.length) as Codecs<Message>[],
    records: codecs.slice(protocol.messages.length) as Codecs<StoredRecord>[],
    shared: [...encoders!.shared, ...decoders!.shared],
    versions,
    tables: tables.map((definition) => ({
      definition,
      fingerprint: fingerprintOf(digests.get(definition)!),
      older: withVerdict(definition, "bridged").map(({ comparison: { old, oldDigest }, releases: holders }) => ({
        name: old.name,
        fingerprint: fingerprintOf(oldDigest),
        releases: holders,
      })),
    })),
  };
  return { compiled, diagnostics: obstaclesTo(protocol, releases, frozen) };
}

function layoutOf(definition: Message | StoredRecord, digest: Digest, releases: string[]): Layout {
  const size = "id" in definition ? messageSize(definition) : wireSize(definition.type);
  return { fingerprint: fingerprintOf(digest), releases, size };
}
