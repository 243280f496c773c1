import { digestsOf, type Definition } from "./evolution/compare.ts";
import { frozenLayouts, isPacked, type Frozen, type Release } from "./evolution/frozen.ts";
import { obstaclesTo } from "./evolution/obstacles.ts";
import { sharedFields } from "./evolution/shared-fields.ts";
import { messageSize } from "./codec/frame.ts";
import type { Routine } from "./codec/ir.ts";
import { lower, type Entry } from "./codec/lower.ts";
import { messageEntries } from "./codec/messages.ts";
import { shapeOf } from "./codec/shape-of.ts";
import type { Shape } from "./codec/shape.ts";
import { storedRecord, storedSize, type StoredMember } from "./codec/stored.ts";
import type { Diagnostic } from "./model/diagnostics/index.ts";
import { fingerprintOf, type Digest } from "./model/fingerprint.ts";
import type { Message, Protocol, StoredRecord, Table } from "./model/protocol.ts";
import { packedRecordSize, type Extent } from "./model/sizes.ts";
import type { StructType } from "./model/types.ts";

/** One way that a message or record lies in bytes. */
export interface Layout {
  fingerprint: number;
  /** The labels of the releases that have it. */
  releases: string[];
  /** In bytes, with a message's id or a record's fingerprint and checksum. */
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

export interface CompiledRecord {
  definition: StoredRecord;
  /** The table that the reader and the writer walk. */
  stored: StoredMember;
  size: Extent;
  /** Firmware may have stored the current layout in version 1, though no snapshot says so. */
  packed: PackedRecord;
}

/** The reader of a record's layouts in version 1. */
export interface PackedRecord {
  decode: Routine;
  /** The current one comes first. `shared` has those of the current fields that a layout has, and `stored` is its table. */
  layouts: (Layout & { shared: StructType; stored: StoredMember })[];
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
  records: CompiledRecord[];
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
  // A record of version 2 describes itself, and needs no bridge.
  for (const each of frozen.filter(({ comparison }) => comparison.kind !== "record" || isPacked(comparison)))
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
  const bridgesOf = (definition: Definition): Frozen[] =>
    withVerdict(definition, "bridged").sort((a, b) => versionOf(a) - versionOf(b));
  const withBridges = (entry: Entry, definition: Definition, side: "read" | "write"): Entry => {
    const shapes = bridgesOf(definition).map((layout) => [versionOf(layout), layout.comparison.bridge![side]] as const);
    return { ...entry, layouts: new Map([...entry.layouts, ...shapes]) };
  };
  const layoutsOf = (definition: Message | StoredRecord): [Layout, ...Layout[]] => [
    layoutOf(definition, digests.get(definition)!, withVerdict(definition, "compatible")[0]?.releases ?? []),
    ...bridgesOf(definition).map(({ comparison: { old, oldDigest }, releases: holders }) =>
      layoutOf(old as typeof definition, oldDigest, holders),
    ),
  ];
  const entries = messageEntries(protocol, "encode");
  const encoders = lower(
    entries.map((entry, index) => withBridges(entry, protocol.messages[index]!, "write")),
    "encode",
  );
  const decoders = lower(
    [
      ...messageEntries(protocol, "decode").map((entry, index) =>
        withBridges(entry, protocol.messages[index]!, "read"),
      ),
      ...protocol.records.map((record) => {
        const { name, type } = record;
        return withBridges({ name, type, layouts: new Map([[0, shapeOf(type)]]) }, record, "read");
      }),
    ],
    "decode",
  );
  const messages = protocol.messages.map((definition, index) => {
    const [current, ...bridges] = layoutsOf(definition);
    const [encode, decode] = [encoders.entries[index]!, decoders.entries[index]!];
    return { definition, shape: entries[index]!.layouts.get(0)!, current, bridges, encode, decode };
  });
  const records = protocol.records.map((definition, at): CompiledRecord => {
    const stored = storedRecord(definition);
    const record = { definition, stored, size: storedSize(stored) };
    const olds = [definition, ...bridgesOf(definition).map(({ comparison }) => comparison.old as StoredRecord)];
    const layouts = layoutsOf(definition).map((layout, index) => {
      const shared = sharedFields(olds[index]!.type, definition.type);
      return { ...layout, shared, stored: storedRecord({ ...definition, type: shared }) };
    });
    return { ...record, packed: { decode: decoders.entries[messages.length + at]!, layouts } };
  });

  const tables = protocol.tables.filter((table) => !table.cosmetic);
  const compiled: Compiled = {
    protocol,
    messages,
    records,
    shared: [...encoders.shared, ...decoders.shared],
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
  const size = "id" in definition ? messageSize(definition) : packedRecordSize(definition.type);
  return { fingerprint: fingerprintOf(digest), releases, size };
}
