// Writes a value over a stored one, and keeps whatever the value does not change. wp_stored_write.h does the same in C.

import { checkBytes, floatView, isF32, outOfRange, putText, stepsOf, tooLong } from "./codec.ts";
import { type OwnBytes, utf8Size, WireError, within, wrongType } from "./codec.ts";
import { crc32, isIntactRecord } from "./records.ts";
import { fitStored, loadStored, STORED_MISFIT, type StoredFindings } from "./stored-read.ts";
import { RECORD_VERSION_2, splitStored, STORED_KINDS, storedOwner, unwrapRecord } from "./stored.ts";
import type { StoredInteger, StoredMember, StoredMembers, StoredSlot, StoredValue } from "./stored.ts";

export function storedWord(word: number): number[] {
  return [word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24];
}

export function withStoredHead(kind: number, body: ArrayLike<number>): number[] {
  const bytes: number[] = [];
  let head = body.length * 16 + kind;
  for (; head > 0x7f; head >>>= 7) bytes.push((head & 0x7f) | 0x80);
  return bytes.concat(head, Array.from(body));
}

/** Two values are the same if they would be stored alike. */
function storedLook(slot: StoredSlot, value: unknown): string {
  return saveStored(slot, value).join();
}

export function saveStored(slot: StoredSlot, value: unknown, given?: StoredValue): number[] {
  const found: StoredFindings = { unread: [] };
  let stored = given;
  if (stored) {
    const loaded = loadStored(slot, stored, "", found);
    if (loaded !== STORED_MISFIT && !found.isStale && storedLook(slot, loaded) === storedLook(slot, value))
      return withStoredHead(stored.kind, stored.body);
    if (!stored.kind || fitStored(slot, stored, "", { unread: [] }) === STORED_MISFIT) stored = undefined;
  }
  if (slot.kind === "optional") return value == null ? [STORED_KINDS.absent] : saveStored(slot.item, value, stored);
  if ("min" in slot) return saveStoredInteger(slot, value);
  const kind = STORED_KINDS[slot.kind];
  switch (slot.kind) {
    case "float":
      if (typeof value !== "number" || (slot.size === 4 && !isF32(value))) throw new WireError("OUT_OF_RANGE");
      floatView[slot.size === 4 ? "setFloat32" : "setFloat64"](0, value, true);
      return withStoredHead(kind, new Uint8Array(floatView.buffer, 0, slot.size));
    case "text": {
      if (typeof value !== "string") throw wrongType("", "a string");
      const size = utf8Size(value);
      if (size < 0) throw new WireError("BAD_TEXT");
      if (size > slot.max) throw tooLong("", slot.max);
      const bytes = new Uint8Array(size);
      putText(bytes, 0, value, size);
      return withStoredHead(kind, bytes);
    }
    case "bytes":
      checkBytes(value as Uint8Array);
      if ((value as Uint8Array).length > slot.max) throw tooLong("", slot.max);
      return withStoredHead(kind, value as Uint8Array);
    case "list":
    case "array": {
      if (!Array.isArray(value)) throw wrongType("", "an array");
      if (slot.kind === "array" && value.length !== slot.max) throw wrongType("", `${slot.max} items`);
      if (value.length > slot.max) throw tooLong("", slot.max);
      const items = stored ? splitStored(stored.body, false)! : [];
      const sources = slot.kind === "list" && found.isForeign ? followStoredItems(slot.item, value, items) : items;
      return withStoredHead(
        kind,
        Array.from(value, (item, i) => within(() => saveStored(slot.item, item, sources[i]), "[]", i)).flat(),
      );
    }
    default:
      return withStoredHead(kind, saveStoredMembers(slot, value, stored ? splitStored(stored.body, true)! : []));
  }
}

function saveStoredInteger({ kind, min, max, scale }: StoredInteger, value: unknown): number[] {
  if (kind === "bool" && typeof value !== "boolean") throw wrongType("", "a boolean");
  const raw = (
    scale ? stepsOf(value as number, scale.step, scale.offset) : kind === "bool" ? Number(value) : value
  ) as number;
  if (!(typeof min === "bigint" ? typeof raw === "bigint" : Number.isInteger(raw)) || raw < min || raw > max) {
    if (!scale) throw outOfRange("", min, max);
    const ends = [min, max].map((end) => (Number(end) * scale.exact[0] + scale.exact[1]) / scale.exact[2]);
    throw outOfRange("", Math.min(...ends), Math.max(...ends));
  }
  const body = scale ? storedWord(scale.key) : [];
  for (let rest = BigInt(raw); rest > 0 || rest < -1; rest >>= BigInt(8)) body.push(Number(rest & BigInt(255)));
  return withStoredHead(STORED_KINDS[kind] + Number(raw < 0), body);
}

/** For each item, what is stored of it. It may have moved, or be new. */
function followStoredItems(slot: StoredSlot, values: unknown[], items: StoredValue[]): (StoredValue | undefined)[] {
  const now = Array.from(values, (value) => storedLook(slot, value));
  const was = items.map((item) => storedLook(slot, loadStored(slot, item, "", { unread: [] })));
  const moved = new Set(now.filter((look, i) => look !== was[i]));
  const free = new Map<string, StoredValue[]>(was.map((look) => [look, []]));
  was.forEach((look, i) => look !== now[i] && free.get(look)!.push(items[i]!));
  const wasEdited = (i: number): boolean => now.length === was.length && !moved.has(was[i]!);
  return now.map((look, i) =>
    look === was[i] ? items[i] : (free.get(look)?.shift() ?? (wasEdited(i) ? items[i] : undefined)),
  );
}

function saveStoredMembers(slot: StoredMembers, value: unknown, values: StoredValue[]): number[] {
  const owners = values.map(({ keys }) => storedOwner(slot, keys));
  const save = (member: StoredMember, path: string, inner: unknown): number[] => {
    const stored = values[owners.indexOf(member)];
    // It keeps the names that only other builds know it by.
    const keys = member.keys.concat(stored?.keys.filter((key) => storedOwner(slot, [key]) === "unknown") ?? []);
    return keys
      .flatMap((key, i) => storedWord(i + 1 < keys.length ? key | 0x80000000 : key))
      .concat(
        member.slot
          ? within(() => saveStored(member.slot!, inner, stored), path)
          : withStoredHead(stored?.kind ?? 0, stored?.body ?? []),
      );
  };
  const parts = value as { kind?: unknown; value?: unknown; [field: string]: unknown };
  if (slot.kind !== "enum" && !value) throw wrongType("", "an object");
  if (slot.kind === "struct") {
    const isInherited = (name: string): boolean => name in Object.prototype && !Object.keys(parts).includes(name);
    return slot.members
      .flatMap((member) => save(member, member.name, isInherited(member.name) ? undefined : parts[member.name]))
      .concat(values.flatMap(({ whole }, i) => (owners[i] === "unknown" ? Array.from(whole) : [])));
  }
  const chosen = slot.members.find(({ name }) => name === (slot.kind === "enum" ? value : parts.kind));
  if (!chosen) throw slot.kind === "enum" ? new WireError("UNKNOWN_MEMBER") : new WireError("UNKNOWN_ARM", "kind");
  return save(chosen, "value", parts.value);
}

/** Bytes that are damaged, or are not this record in version 2, are replaced. */
export function saveRecord(record: StoredMember, value: unknown, stored?: Uint8Array | null): OwnBytes {
  // This finds a fault in the value first, so that its path starts at the record.
  saveStored(record.slot!, value);
  const before = stored && isIntactRecord(stored) ? unwrapRecord(stored) : undefined;
  const root = saveStored({ kind: "union", members: [record] }, { kind: record.name, value }, before);
  const bytes = storedWord(RECORD_VERSION_2).concat(root);
  return Uint8Array.from(bytes.concat(storedWord(crc32(bytes))));
}

export function placeRecord(bytes: Uint8Array, buffer: Uint8Array, offset: number): number {
  checkBytes(buffer);
  if (offset >>> 0 !== offset || buffer.length < offset + bytes.length) throw new WireError("NO_ROOM");
  buffer.set(bytes, offset);
  return bytes.length;
}
