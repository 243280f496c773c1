// The bytes of a stored record, and the tables that describe a record's type.

import { get32 } from "./codec.ts";

/** "WPR2", where a record of version 1 has its layout's fingerprint. */
export const RECORD_VERSION_2 = 0x32525057;

/** The kinds that are stored. A negative number has the kind after its own. */
export const STORED_KINDS = {
  absent: 0,
  bool: 1,
  int: 2,
  scaled: 4,
  float: 6,
  text: 7,
  bytes: 8,
  list: 9,
  array: 9,
  struct: 10,
  enum: 11,
  union: 11,
} as const;

/** A field, an enum's member or an arm. */
export interface StoredMember {
  readonly name: string;
  /** Those of its name and of its former names. */
  readonly keys: readonly number[];
  readonly slot?: StoredSlot;
}

export interface StoredScale {
  readonly key: number;
  readonly step: number;
  readonly offset: number;
  /** The step, the offset and their unit as whole numbers, so that a value is rounded once. */
  readonly exact: readonly [number, number, number];
}

export interface StoredMembers {
  readonly kind: "struct" | "enum" | "union";
  readonly members: readonly StoredMember[];
  readonly removed?: readonly number[];
}

export interface StoredInteger {
  readonly kind: "bool" | "int" | "scaled";
  readonly min: number | bigint;
  readonly max: number | bigint;
  readonly scale?: StoredScale;
}

/** A field, an arm, an item or an optional's value. */
export type StoredSlot = {
  /** Set if a load puts something in place of a value that it cannot use. If not, it gives up the value around it. */
  readonly lacking?: "required" | "default";
  /** The stored values that stand in for a missing one, and for one that does not fit. */
  readonly initial?: readonly number[];
  readonly fallback?: readonly number[];
} & (
  | StoredInteger
  | StoredMembers
  | { readonly kind: "float"; readonly size: number }
  | { readonly kind: "text" | "bytes"; readonly max: number }
  | { readonly kind: "list" | "array"; readonly max: number; readonly item: StoredSlot }
  | { readonly kind: "optional"; readonly item: StoredSlot }
);

export interface StoredValue {
  readonly keys: number[];
  readonly kind: number;
  readonly body: Uint8Array;
  /** With its keys and its head. */
  readonly whole: Uint8Array;
}

/** The values that some bytes hold, unless one of them is not whole. */
export function splitStored(bytes: Uint8Array, areNamed: boolean): StoredValue[] | undefined {
  const values: StoredValue[] = [];
  for (let at = 0; at < bytes.length;) {
    const start = at;
    const keys: number[] = [];
    for (let more = areNamed; more; at += 4) {
      keys.push(get32(bytes, at) & 0x7fffffff);
      more = bytes[at + 3]! >= 0x80;
    }
    let head = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      if (at >= bytes.length || shift > 21) return undefined;
      more = bytes[at]! >= 0x80;
      head |= (bytes[at++]! & 0x7f) << shift;
    }
    const end = at + (head >> 4);
    if (end > bytes.length) return undefined;
    values.push({ keys, kind: head & 15, body: bytes.subarray(at, end), whole: bytes.subarray(start, end) });
    at = end;
  }
  return values;
}

/** The one value in a record that is intact. */
export function unwrapRecord(bytes: Uint8Array): StoredValue | undefined {
  const values = get32(bytes, 0) === RECORD_VERSION_2 ? splitStored(bytes.subarray(4, -4), false) : undefined;
  return values?.length === 1 ? values[0] : undefined;
}

/** The member that has the first of these keys that any has. */
export function storedOwner(slot: StoredMembers, keys: number[]): StoredMember | "removed" | "unknown" {
  for (const key of keys) {
    const owner = slot.members.find((member) => member.keys.includes(key));
    if (owner) return owner;
  }
  return keys.some((key) => slot.removed?.includes(key)) ? "removed" : "unknown";
}

export function storedPath(path: string, name: string): string {
  return path ? `${path}.${name}` : name;
}
