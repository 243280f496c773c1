import { canIdText, isExtended } from "../model/can.ts";
import { frameSize, messageSize } from "../codec/frame.ts";
import { frameDigest, messageDigest, recordDigest, tableDigest, type Digest } from "../model/fingerprint.ts";
import { shareSender, type Message, type Protocol, type StoredRecord, type Table } from "../model/protocol.ts";
import type { Type } from "../model/types.ts";
import { ROOT, worst, type Change, type Verdict } from "./change.ts";
import type { Bridge } from "./match/matcher.ts";
import { pairByName } from "./match/names.ts";
import { compareTables } from "./match/tables.ts";
import { compareTypes } from "./match/types.ts";

/** What has a fingerprint. */
export type Definition = Message | StoredRecord | Table;
export type DefinitionKind = "message" | "record" | "table";

/** What has become of one message, record or table of an older protocol. */
export interface Comparison<D extends Definition = Definition> {
  kind: DefinitionKind;
  old: D;
  oldDigest: Digest;
  /** Undefined if it was removed. */
  current: D | undefined;
  verdict: Verdict;
  changes: Change[];
  /** For a message, or a record of version 1, that is `bridged`. */
  bridge?: Bridge;
}

export interface ProtocolComparison {
  messages: Comparison<Message>[];
  records: Comparison<StoredRecord>[];
  /** Those that were not cosmetic. */
  tables: Comparison<Table>[];
}

export function allOf({ messages, records, tables }: ProtocolComparison): Comparison[] {
  return [...messages, ...records, ...tables];
}

const binding = (tables: Table[]): Table[] => tables.filter((table) => !table.cosmetic);

export function definitionsByKind({ messages, records, tables }: Protocol): Map<DefinitionKind, Definition[]> {
  return new Map<DefinitionKind, Definition[]>([
    ["message", messages],
    ["record", records],
    ["table", binding(tables)],
  ]);
}

export function typesOf(definition: Definition): Type[] {
  return "type" in definition ? [definition.type] : [definition.key, definition.value];
}

/** The digest of each of a protocol's messages, records and tables. */
export function digestsOf({ messages, records, tables, format }: Protocol): Map<Definition, Digest> {
  const ids = new Map(messages.map(({ name, id }) => [name, id]));
  const digestOf = (message: Message): Digest => {
    const own = messageDigest(message, ids.get(message.reply ?? ""));
    return format ? frameDigest(own, message.envelope!, format) : own;
  };
  return new Map<Definition, Digest>([
    ...messages.map((message) => [message, digestOf(message)] as const),
    ...records.map((record) => [record, recordDigest(record)] as const),
    ...tables.map((table) => [table, tableDigest(table)] as const),
  ]);
}

/** Both `generate` and `diff` judge by this alone, so a verdict and a bridge cannot disagree. */
export function compareProtocols(old: Protocol, current: Protocol): ProtocolComparison {
  const digests = new Map([...digestsOf(old), ...digestsOf(current)]);
  const exact = Boolean(old.format ?? current.format);

  function compareAll<D extends Definition>(
    kind: DefinitionKind,
    olds: D[],
    currents: D[],
    differences: (was: D, now: D) => Differences,
  ): Comparison<D>[] {
    const { currentOf, oldOf, rivals } = pairByName(olds, currents, (definition) => definition.formerly ?? []);
    const added = currents.filter((definition) => !oldOf.has(definition));
    return olds.map((was) => {
      const now = currentOf.get(was);
      const base = { kind, old: was, oldDigest: digests.get(was)!, current: now };
      if (!now) return { ...base, verdict: "breaking", changes: [removal(kind, was, added, old, current)] };
      if (digests.get(was) === digests.get(now)) return { ...base, verdict: "compatible", changes: [] };
      const { changes, bridge } = differences(was, now);
      if (was.name !== now.name) changes.unshift(rename(kind, was, now));
      for (const { second } of rivals.filter(({ first }) => first === now)) {
        changes.push(
          breaking(
            second,
            `Both ${now.name} and ${second.name} are said to have been ${was.name}.`,
            "Keep that former name on one of them.",
          ),
        );
      }
      if (kind === "message" && exact) return { ...base, verdict: "breaking", changes: changes.map(unbridged) };
      const verdict = worst(["bridged", ...changes.map((change) => change.verdict)]);
      return { ...base, verdict, changes, ...(verdict === "bridged" && bridge ? { bridge } : {}) };
    });
  }

  return {
    messages: compareAll("message", old.messages, current.messages, (was, now) => {
      const use = exact ? "format" : now.kind === "write" ? "write" : "message";
      const { changes, bridge } = compareTypes(was.type, now.type, use);
      return { changes: [...headerChanges(was, now, old, current), ...changes], bridge };
    }),
    records: compareAll("record", old.records, current.records, (was, now) =>
      compareTypes(was.type, now.type, was.version ? "record" : "packed"),
    ),
    tables: compareAll("table", binding(old.tables), binding(current.tables), (was, now) => ({
      changes: compareTables(was, now),
    })),
  };
}

interface Differences {
  changes: Change[];
  bridge?: Bridge | undefined;
}

function breaking({ at }: Definition | Protocol, what: string, ...waysOut: string[]): Change {
  return { verdict: "breaking", where: ROOT, at, what, touchesSource: true, waysOut };
}

/** An external format carries no fingerprints, so neither side could know that it needs a bridge. */
function unbridged({ bridge: _bridge, unsendable: _unsendable, ...change }: Change): Change {
  return {
    ...change,
    verdict: "breaking",
    waysOut: ["Restore it, unless the devices have changed too: an external format has no bridges."],
  };
}

function rename(kind: DefinitionKind, was: Definition, now: Definition): Change {
  const what = `The ${kind} ${was.name} is now called ${now.name}.`;
  return { ...breaking(now, what), verdict: "bridged", bridge: "It is carried under each side's name." };
}

function removal(kind: DefinitionKind, was: Definition, added: Definition[], old: Protocol, current: Protocol): Change {
  const restore = `Restore ${was.name}.`;
  const renamed = (name: string): string => `If it was renamed, add .formerly("${was.name}") to ${name}.`;
  const successor =
    "id" in was ? reuserOfId(was, old.format ? (added as Message[]) : current.messages, old, current) : undefined;
  if (successor)
    return breaking(
      successor,
      `The id ${idText(successor)} was that of ${was.name}, and is now that of ${successor.name}.`,
      renamed(successor.name),
      restore,
    );
  const cosmetic = kind === "table" && current.tables.find(({ name }) => name === was.name);
  if (cosmetic)
    return breaking(
      cosmetic,
      `The table ${was.name} is now cosmetic, so the two sides no longer compare it.`,
      "Remove .cosmetic().",
    );
  const ways = added.length > 0 && kind !== "message" ? [renamed(`the new ${kind}`), restore] : [restore];
  return breaking(current, `The ${kind} ${was.name} was removed.`, ...ways);
}

function idText(message: Message): string {
  const bits = message.envelope?.canIdBits;
  return bits ? `0x${canIdText(message.id, isExtended(message))} in ${bits} bits` : String(message.id);
}

/** The id, the roles and the reply, none of which a bridge can change. */
function headerChanges(was: Message, now: Message, old: Protocol, current: Protocol): Change[] {
  const roles = (names: string[]): string => names.toSorted().join(" or ") || "anyone";
  const reply = ({ reply: name }: Message, { messages }: Protocol): string =>
    name === undefined ? "none" : `message ${messages.find((message) => message.name === name)!.id}`;
  const facts: [string, string, string][] = [
    ["kind", was.kind ?? "message", now.kind ?? "message"],
    ["id", idText(was), idText(now)],
    ["sender", roles(was.from), roles(now.from)],
    ["receiver", roles(was.to), roles(now.to)],
    ["reply", reply(was, old), reply(now, current)],
  ];
  const framing = ({ envelope }: Message, { format }: Protocol): string | undefined =>
    format && frameDigest("", { ...envelope!, canIdBits: undefined }, format);
  const reframed =
    framing(was, old) === framing(now, current)
      ? []
      : [breaking(now, "Its envelope, or the format's byte or bit order, has changed.")];
  const changed = facts
    .filter(([, before, after]) => before !== after)
    .map(([fact, before, after]) =>
      breaking(
        now,
        `Its ${fact} was ${before}, and is now ${after}.`,
        `Restore its ${fact}, and add a new message for the new use.`,
      ),
    );
  return [...reframed, ...changed];
}

/**
 * The message among `added` that the bytes of a removed one could be taken for. In a format, an id alone does not say:
 * it may mean something else from another sender, in another envelope or at another size.
 */
export function reuserOfId(was: Message, added: Message[], old: Protocol, current: Protocol): Message | undefined {
  const sameId = added.filter(({ id }) => id === was.id);
  if (!old.format || !current.format) return sameId[0];
  const [size, envelope] = [messageSize(was), frameDigest("", was.envelope!, old.format)];
  return sameId.find((now) => {
    const { min, max } = messageSize(now);
    const overlaps = Boolean(now.envelope!.canIdBits) || (min <= size.max && size.min <= max);
    return overlaps && shareSender(was, now) && frameDigest("", now.envelope!, old.format!) === envelope;
  });
}

/** An envelope's `maxSize` is in no digest. It matters only where it cuts a message short. */
export function frameLimitChange({ verdict, old, current }: Comparison<Message>): Change | undefined {
  if (verdict !== "compatible" || !current?.envelope) return undefined;
  const [was, now] = [frameSize(old).max, frameSize(current).max];
  if (was === now) return undefined;
  const what = `Its envelope held frames of up to ${was} bytes, and now holds up to ${now}.`;
  const way = "Restore the envelope's maxSize, unless the devices have changed too.";
  return { ...breaking(current, what, way), at: current.envelope.at ?? current.at, touchesSource: false };
}
