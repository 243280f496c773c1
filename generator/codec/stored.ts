// Lowers a record to the tables that the runtime's reader and writer walk. docs/reference/formats.md has the bytes.
import { crc32 } from "node:zlib";
import { decimalScale, fromRaw, isBigint, rangeOf, width } from "../model/integers.ts";
import { formerNamesOf, membersOf, removedNamesOf } from "../model/members.ts";
import type { StoredRecord } from "../model/protocol.ts";
import type { Extent } from "../model/sizes.ts";
import type { IntegerType, Json, ScaledType, Type } from "../model/types.ts";
import { defaultOf, own } from "../model/values.ts";
import { saveStored, storedWord, withStoredHead } from "../runtime/typescript/support/stored-write.ts";
import { STORED_KINDS } from "../runtime/typescript/support/stored.ts";
import type { StoredMember, StoredMembers, StoredSlot } from "../runtime/typescript/support/stored.ts";
import { exactValue } from "./constants.ts";

export { loadRecord } from "../runtime/typescript/support/stored-read.ts";
export { saveRecord } from "../runtime/typescript/support/stored-write.ts";
export type { StoredMember, StoredMembers, StoredSlot };

export function storedKey(name: string | Uint8Array): number {
  return crc32(name) & 0x7fffffff;
}

/** For each member of a struct, enum or union, the names that it is stored under. No two members share one. */
export function storedNames(type: Type): { members: string[][]; removed: string[] } {
  const members = membersOf(type);
  // A machine's state keeps its path when its name changes.
  const firsts = members.map((member) => ("path" in member && member.path) || member.name);
  const taken = new Set(firsts);
  const free = (names: string[]): string[] => names.filter((name) => !taken.has(name) && taken.add(name));
  return {
    members: members.map((member, i) => [firsts[i]!, ...free([member.name, ...formerNamesOf(type, member)])]),
    removed: type.kind === "struct" ? free(removedNamesOf(type)) : [],
  };
}

export function storedRecord({ name, formerly = [], type }: StoredRecord): StoredMember {
  return { name, keys: [...new Set([name, ...formerly])].map(storedKey), slot: bareSlot(type, type.default) };
}

/** `inherited` is its part of the default of the struct around it, which serves if it has no default of its own. */
function slotOf(type: Type, isField: boolean, inherited?: Json): StoredSlot {
  const derived = defaultOf(type);
  const declared = type.default !== undefined ? type.default : derived === undefined ? inherited : undefined;
  const bare = bareSlot(type, declared);
  const hasDefault = derived !== undefined || declared !== undefined;
  const constant = (json: Json): number[] => saveStored(bare, exactValue(type, json));
  const fallback = type.fallback !== undefined ? constant(type.fallback) : rawFallback(type, bare);
  const initial = declared !== undefined ? constant(declared) : (!hasDefault && fallback) || emptyValue(type, bare);
  return {
    ...bare,
    ...((isField || hasDefault || fallback) && { lacking: hasDefault ? "default" : "required" }),
    initial,
    ...(fallback && { fallback }),
  };
}

/** What stands in where nothing is declared. The parts of an empty struct or array each take their own default. */
function emptyValue(type: Type, slot: StoredSlot): number[] {
  if ("min" in slot) {
    const zero = slot.min <= 0 && slot.max >= 0;
    const raw = zero ? (typeof slot.min === "bigint" ? 0n : 0) : slot.min;
    return saveStored(slot, type.kind === "scaled" ? fromRaw(type, Number(raw)) : type.kind === "bool" ? false : raw);
  }
  if (slot.kind === "float") return saveStored(slot, 0);
  if (slot.kind !== "enum" && slot.kind !== "union") return [slot.kind === "optional" ? 0 : STORED_KINDS[slot.kind]];
  const { keys, slot: inner } = slot.members[0]!;
  return withStoredHead(STORED_KINDS.union, [...storedWord(keys[0]!), ...(inner?.initial ?? [STORED_KINDS.absent])]);
}

/** A fallback may also sit on the integer under a scale. */
function rawFallback(type: Type, slot: StoredSlot): number[] | undefined {
  if (type.kind !== "scaled" || type.raw.fallback === undefined) return undefined;
  return saveStored(slot, fromRaw(type, Number(type.raw.fallback)));
}

function bareSlot(type: Type, initial: Json | undefined): StoredSlot {
  switch (type.kind) {
    case "bool":
      return { kind: "bool", min: 0, max: 1 };
    case "int":
    case "uint":
    case "sint":
      return { kind: "int", ...limitsOf(type) };
    case "scaled":
      return { kind: "scaled", ...limitsOf(type.raw), scale: scaleOf(type) };
    case "float":
      return { kind: "float", size: type.bits / 8 };
    case "text":
    case "bytes":
      return { kind: type.kind, max: type.max };
    case "list":
    case "array":
      return { kind: type.kind, max: type.kind === "list" ? type.max : type.length, item: slotOf(type.item, false) };
    case "optional":
      return { kind: "optional", item: slotOf(type.value, false) };
    case "struct":
    case "enum":
    case "union":
      return membersSlot(type, type.kind === "struct" ? (initial as Record<string, Json> | undefined) : undefined);
  }
}

function limitsOf(type: IntegerType): { min: number | bigint; max: number | bigint } {
  const { min, max } = rangeOf(type);
  return isBigint(type) ? { min, max } : { min: Number(min), max: Number(max) };
}

function scaleOf(type: ScaledType): NonNullable<(StoredSlot & { kind: "scaled" })["scale"]> {
  const bytes = Buffer.alloc(16);
  [type.step, type.offset + 0].forEach((number, i) => bytes.writeDoubleLE(number, i * 8));
  const { step, offset, unit } = decimalScale(type);
  return { key: storedKey(bytes), step: type.step, offset: type.offset, exact: [step, offset, unit] };
}

const lowered = new WeakMap<object, Map<string, StoredMembers>>();

/** Uses of one type share their members, unless their modifiers reach into them. */
function membersSlot(type: Type & { kind: StoredMembers["kind"] }, initial?: Record<string, Json>): StoredMembers {
  const parts = membersOf(type);
  const uses = lowered.get(parts) ?? lowered.set(parts, new Map()).get(parts)!;
  const use = JSON.stringify([type.formerMembers, initial]);
  if (!uses.has(use)) {
    const names = storedNames(type);
    const members = parts.map(({ name, ...part }, i) => ({
      name,
      keys: names.members[i]!.map(storedKey),
      ...("type" in part && part.type && { slot: slotOf(part.type, type.kind === "struct", own(initial, name)) }),
    }));
    const removed = names.removed.map(storedKey);
    uses.set(use, { kind: type.kind, members, ...(removed.length > 0 && { removed }) });
  }
  return uses.get(use)!;
}

/** The bytes of a record that holds nothing from another build. */
export function storedSize(record: StoredMember): Extent {
  const VERSION_AND_CHECKSUM = 8;
  const { min, max } = measure({ kind: "union", members: [record] });
  return { min: min + VERSION_AND_CHECKSUM, max: max + VERSION_AND_CHECKSUM };
}

/** How many levels a walk of the record has at most. */
export function storedDepth(record: StoredMember): number {
  return measure({ kind: "union", members: [record] }).depth;
}

type Measure = Extent & { depth: number };

const measured = new WeakMap<object, Measure>();

function measure(slot: StoredSlot): Measure {
  const withHead = (size: number): number => size + Math.ceil((width(size) + 4) / 7);
  const body = (min: number, max: number, inner = 0): Measure => ({
    min: withHead(min),
    max: withHead(max),
    depth: inner + 1,
  });
  switch (slot.kind) {
    case "bool":
    case "int":
    case "scaled": {
      const size = (n: number | bigint): number => (slot.scale ? 4 : 0) + Math.ceil(width(n < 0 ? ~BigInt(n) : n) / 8);
      const ends = [size(slot.min), size(slot.max)];
      return body(slot.min <= 0 && slot.max >= 0 ? size(0) : Math.min(...ends), Math.max(...ends));
    }
    case "float":
      return body(slot.size, slot.size);
    case "text":
    case "bytes":
      return body(0, slot.max);
    case "list":
    case "array": {
      const { min, max, depth } = measure(slot.item);
      return body(slot.kind === "array" ? min * slot.max : 0, max * slot.max, depth);
    }
    case "optional": {
      const { max, depth } = measure(slot.item);
      return { min: 1, max, depth: depth + 1 };
    }
    case "struct":
    case "enum":
    case "union": {
      if (measured.has(slot.members)) return measured.get(slot.members)!;
      const parts = slot.members.map(({ keys, slot: inner }) => {
        const { min, max, depth } = inner ? measure(inner) : body(0, 0);
        return { min: min + 4 * keys.length, max: max + 4 * keys.length, depth };
      });
      const all = (key: keyof Measure, join: (a: number, b: number) => number): number =>
        parts.length === 0 ? 0 : parts.map((part) => part[key]).reduce((a, b) => join(a, b));
      const [least, most] = slot.kind === "struct" ? [sum, sum] : [Math.min, Math.max];
      measured.set(slot.members, body(all("min", least), all("max", most), all("depth", Math.max)));
      return measured.get(slot.members)!;
    }
  }
}

function sum(a: number, b: number): number {
  return a + b;
}
