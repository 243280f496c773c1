import { digestsOf, type Definition } from "./evolution/compare.ts";
import { frozenLayouts, type Frozen, type Release } from "./evolution/frozen.ts";
import { obstaclesTo } from "./evolution/obstacles.ts";
import { messageSize, planMessages } from "./layout/messages.ts";
import type { Direction, Plan } from "./layout/plan.ts";
import { planOf } from "./layout/planner.ts";
import { shapeOf } from "./layout/shape-of.ts";
import type { Diagnostic } from "./model/diagnostics/index.ts";
import { fingerprintOf, type Digest } from "./model/fingerprint.ts";
import type { Message, Protocol, StoredRecord, Table } from "./model/protocol.ts";
import { wireSize, type Extent } from "./model/sizes.ts";

/** One way that a message or record lies in bytes, with the plans between those bytes and today's type. */
export interface Layout {
  fingerprint: number;
  /** The labels of the releases that have it. */
  releases: string[];
  /** In bytes: with a message's id, and without a record's fingerprint and checksum. */
  size: Extent;
  encode: Plan;
  decode: Plan;
}

export interface Codecs<Unit> {
  unit: Unit;
  today: Layout;
  /** One for each frozen layout that differs from today's. */
  bridges: Layout[];
}

export interface TableVersions {
  unit: Table;
  fingerprint: number;
  /** Frozen versions that differ from today's, and whose rows today's still agrees with. */
  older: { name: string; fingerprint: number; releases: string[] }[];
}

/** What the back ends print. */
export interface Compiled {
  protocol: Protocol;
  messages: Codecs<Message>[];
  records: Codecs<StoredRecord>[];
  /** Those that are not cosmetic. */
  tables: TableVersions[];
}

/** Plans today's codecs, and a bridge to each frozen layout that differs. What cannot be bridged is a diagnostic. */
export function compile(protocol: Protocol, releases: Release[]): { compiled: Compiled; diagnostics: Diagnostic[] } {
  const digests = digestsOf(protocol);
  const frozen = frozenLayouts(protocol, releases);
  const byUnit = new Map<Definition | undefined, Frozen[]>();
  for (const each of frozen)
    byUnit.set(each.comparison.current, [...(byUnit.get(each.comparison.current) ?? []), each]);
  const withVerdict = (unit: Definition, verdict: string): Frozen[] =>
    (byUnit.get(unit) ?? []).filter(({ comparison }) => comparison.verdict === verdict);

  const planOfMessage = planMessages(protocol);

  function codecsOf<U extends Message | StoredRecord>(unit: U): Codecs<U> {
    const plan = (direction: Direction): Plan =>
      "id" in unit ? planOfMessage(unit, direction) : planOf(unit.type, shapeOf(unit.type), direction, {});
    const today = { encode: plan("encode"), decode: plan("decode") };
    return {
      unit,
      today: layoutOf(unit, today, digests.get(unit)!, withVerdict(unit, "compatible")[0]?.releases ?? []),
      bridges: withVerdict(unit, "bridged").map(({ comparison: { old, bridge, oldDigest }, releases: labels }) => {
        const framing = "id" in unit ? { id: unit.id } : {};
        // An old record is never written, so its bridge keeps today's encoder.
        const encode = "id" in unit ? planOf(unit.type, bridge!.write, "encode", framing) : today.encode;
        return layoutOf(
          old as U,
          { encode, decode: planOf(unit.type, bridge!.read, "decode", framing) },
          oldDigest,
          labels,
        );
      }),
    };
  }

  const tables = protocol.tables.filter((table) => !table.cosmetic);
  const compiled: Compiled = {
    protocol,
    messages: protocol.messages.map(codecsOf),
    records: protocol.records.map(codecsOf),
    tables: tables.map((unit) => ({
      unit,
      fingerprint: fingerprintOf(digests.get(unit)!),
      older: withVerdict(unit, "bridged").map(({ comparison: { old, oldDigest }, releases: labels }) => ({
        name: old.name,
        fingerprint: fingerprintOf(oldDigest),
        releases: labels,
      })),
    })),
  };
  return { compiled, diagnostics: obstaclesTo(protocol, releases, frozen) };
}

function layoutOf(
  unit: Message | StoredRecord,
  plans: Record<Direction, Plan>,
  digest: Digest,
  releases: string[],
): Layout {
  return {
    fingerprint: fingerprintOf(digest),
    releases,
    size: "id" in unit ? messageSize(unit) : wireSize(unit.type),
    ...plans,
  };
}
