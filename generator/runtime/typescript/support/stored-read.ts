// Loads a stored value. wp_stored_read.h does the same in C.

import { copyOf, floatView, get32, getText, isF32, WireError } from "./codec.ts";
import { checkedFingerprint } from "./records.ts";
import { splitStored, STORED_KINDS, storedOwner, storedPath, unwrapRecord } from "./stored.ts";
import type { StoredInteger, StoredMember, StoredMembers, StoredSlot, StoredValue } from "./stored.ts";

export interface StoredFindings {
  /** A field or a name is not stored yet, or a removed field still is. */
  isStale?: boolean;
  /** Something is stored that this build cannot read. */
  isForeign?: boolean;
  /** The paths of the values that did not load. */
  unread: string[];
  /** Inside a constant, an empty array stands for its items' defaults. */
  isConstant?: true;
}

/** Stands for a stored value that its slot cannot hold. */
export const STORED_MISFIT = {};

function storedSubstitute(slot: StoredSlot, constant: readonly number[]): unknown {
  return fitStored(slot, splitStored(Uint8Array.from(constant), false)![0]!, "", { unread: [], isConstant: true });
}

export function loadStored(
  slot: StoredSlot,
  stored: StoredValue | undefined,
  path: string,
  found: StoredFindings,
): unknown {
  if (!stored) {
    found.isStale = true;
    if (slot.lacking !== "default") found.unread.push(path);
    return storedSubstitute(slot, slot.initial!);
  }
  const [wasStale, count] = [found.isStale ?? false, found.unread.length];
  const value = fitStored(slot, stored, path, found);
  if (value !== STORED_MISFIT || !slot.lacking) return value;
  found.isStale = wasStale;
  found.isForeign = true;
  found.unread.splice(count, Infinity, path);
  return storedSubstitute(slot, slot.fallback ?? slot.initial!);
}

/** What is stored, or STORED_MISFIT. */
export function fitStored(slot: StoredSlot, stored: StoredValue, path: string, found: StoredFindings): unknown {
  if (slot.kind === "optional") return stored.kind ? loadStored(slot.item, stored, path, found) : undefined;
  if ("min" in slot) return fitStoredInteger(slot, stored);
  if (stored.kind !== STORED_KINDS[slot.kind]) return STORED_MISFIT;
  const { body } = stored;
  switch (slot.kind) {
    case "float": {
      if (body.length !== 4 && body.length !== 8) return STORED_MISFIT;
      body.forEach((byte, at) => floatView.setUint8(at, byte));
      const value = body.length === 4 ? floatView.getFloat32(0, true) : floatView.getFloat64(0, true);
      return slot.size === 8 ? value : isF32(value) ? Math.fround(value) : STORED_MISFIT;
    }
    case "text":
      return body.length > slot.max ? STORED_MISFIT : (getText(body, 0, body.length) ?? STORED_MISFIT);
    case "bytes":
      return body.length > slot.max ? STORED_MISFIT : copyOf(body, 0, body.length);
    case "list":
    case "array": {
      const items = splitStored(body, false);
      const length = slot.kind === "array" ? slot.max : Math.min(slot.max, items?.length ?? 0);
      if (!items || (!found.isConstant && items.length !== length)) return STORED_MISFIT;
      const values = Array.from({ length }, (_, i) => loadStored(slot.item, items[i], `${path}[${i}]`, found));
      return values.includes(STORED_MISFIT) ? STORED_MISFIT : values;
    }
    default:
      return fitStoredMembers(slot, stored, path, found);
  }
}

function fitStoredInteger({ kind, min, max, scale }: StoredInteger, stored: StoredValue): unknown {
  const digits = stored.body.subarray(scale ? 4 : 0);
  const isNegative = kind !== "bool" && stored.kind === STORED_KINDS[kind] + 1;
  const hasScale = !scale || (stored.body.length >= 4 && get32(stored.body, 0) === scale.key);
  if (!(isNegative || stored.kind === STORED_KINDS[kind]) || !hasScale || digits.length > 8) return STORED_MISFIT;
  const value = digits.reduceRight((sum, byte) => sum * BigInt(256) + BigInt(byte), BigInt(isNegative ? -1 : 0));
  if (value < min || value > max) return STORED_MISFIT;
  if (scale) return (Number(value) * scale.exact[0] + scale.exact[1]) / scale.exact[2];
  return kind === "bool" ? value > 0 : typeof min === "bigint" ? value : Number(value);
}

function fitStoredMembers(slot: StoredMembers, stored: StoredValue, path: string, found: StoredFindings): unknown {
  const values = splitStored(stored.body, true);
  if (!values) return STORED_MISFIT;
  const owners = values.map(({ keys }) => storedOwner(slot, keys));
  if (owners.includes("unknown")) found.isForeign = true;
  if (owners.includes("removed")) found.isStale = true;
  const load = (member: StoredMember, name: string): unknown => {
    const value = values[owners.indexOf(member)];
    if (member.keys.some((key) => !value?.keys.includes(key))) found.isStale = true;
    if (member.slot) return loadStored(member.slot, value, storedPath(path, name), found);
    if (value?.kind) found.isForeign = true;
    return undefined;
  };
  if (slot.kind === "struct") {
    const fields = slot.members.map((member) => [member.name, load(member, member.name)] as const);
    // An absent field is left out, unless that would uncover an inherited property.
    return Object.fromEntries(fields.filter(([name, value]) => value !== undefined || name in Object.prototype));
  }
  const member = owners[0];
  if (typeof member !== "object" || owners.length > 1) return STORED_MISFIT;
  const value = load(member, "value");
  if (value === STORED_MISFIT) return value;
  return slot.kind === "enum" ? member.name : member.slot ? { kind: member.name, value } : { kind: member.name };
}

/** A record is stored as a union with one arm, which has the record's names. */
export function loadRecord<Value>(record: StoredMember, bytes: Uint8Array, onUnread?: (path: string) => void): Value {
  checkedFingerprint(bytes);
  const stored = unwrapRecord(bytes);
  const found: StoredFindings = { unread: [] };
  const loaded = stored ? fitStored({ kind: "union", members: [record] }, stored, "", found) : STORED_MISFIT;
  if (loaded === STORED_MISFIT) throw new WireError("UNKNOWN_LAYOUT");
  for (const path of found.unread) onUnread?.(path.slice("value.".length));
  return (loaded as { value: Value }).value;
}
