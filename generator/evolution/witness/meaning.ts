import { isDeepStrictEqual } from "node:util";
import { defaultOf, fromJson, joinPath, own, toJson } from "../../model/values.ts";
import type { Field, Type } from "../../model/types.ts";
import { pairArms, pairMembers } from "../match/choices.ts";
import { pairFields } from "../match/structs.ts";
import type { Difference, Reading, Side } from "./witness.ts";

interface Held {
  type: Type;
  value: unknown;
}

/** A pairing is made once, however many items or rows have the two types. */
function once<T extends Type, R>(pair: (old: T, current: T) => R): (old: T, current: T) => R {
  const known = new WeakMap<T, WeakMap<T, R>>();
  return (old, current) => {
    const results = known.get(old) ?? known.set(old, new WeakMap()).get(old)!;
    return results.get(current) ?? results.set(current, pair(old, current)).get(current)!;
  };
}

const [membersOf, armsOf, fieldsOf] = [once(pairMembers), once(pairArms), once(pairFields)];

/** Whether the reader has the value that the writer meant, with parts paired by name as a bridge pairs them. */
export function meaningOf(old: Held, current: Held, writer: Side, name: string): Reading {
  let renamed = false;
  const readerOf = <T>(was: T, now: T): T => (writer === "old" ? now : was);

  function compare(oldType: Type, was: unknown, currentType: Type, now: unknown, path: string): Difference | undefined {
    const differ = (at: string, a: unknown, b: unknown): Difference => ({
      path: at,
      sent: readerOf(b, a),
      read: readerOf(a, b),
    });
    const whole = differ(path, was, now);
    if (was === undefined || now === undefined) return was === now ? undefined : whole;
    const [a, b] = [oldType, currentType].map((type) => (type.kind === "optional" ? type.value : type)) as [Type, Type];
    const [wasParts, nowParts] = [was, now] as [Record<string, unknown>, Record<string, unknown>];

    if (a.kind === "enum" && b.kind === "enum") {
      renamed ||= was !== now;
      const member = a.members.find((each) => each.name === was)!;
      return membersOf(a, b).currentOf.get(member)?.name === now ? undefined : whole;
    }
    if (a.kind === "union" && b.kind === "union") {
      renamed ||= wasParts.kind !== nowParts.kind;
      const arm = a.arms.find((each) => each.name === wasParts.kind)!;
      const successor = armsOf(a, b).currentOf.get(arm);
      if (!successor || successor.name !== nowParts.kind || !arm.type !== !successor.type) return whole;
      if (!arm.type) return undefined;
      return compare(arm.type, wasParts.value, successor.type!, nowParts.value, joinPath(path, "value"));
    }
    if (a.kind === "struct" && b.kind === "struct") {
      const { oldOf, currentOf } = fieldsOf(a, b);
      for (const [field, successor] of currentOf) {
        renamed ||= field.name !== successor.name;
        const at = joinPath(path, readerOf(field, successor).name);
        const found = compare(field.type, own(wasParts, field.name), successor.type, own(nowParts, successor.name), at);
        if (found) return found;
      }
      // A field that one side lacks means nothing only while it holds its default.
      const telling = (parts: Record<string, unknown>) => (field: Field) =>
        !isDefault(field.type, own(parts, field.name));
      const removed = a.fields.filter((field) => !currentOf.has(field)).find(telling(wasParts));
      const added = b.fields.filter((field) => !oldOf.has(field)).find(telling(nowParts));
      if (added && (writer === "old" || !removed))
        return differ(joinPath(path, added.name), undefined, own(nowParts, added.name));
      return removed && differ(joinPath(path, removed.name), own(wasParts, removed.name), undefined);
    }
    if ("item" in a && "item" in b) {
      const [wasItems, nowItems] = [was, now] as [unknown[], unknown[]];
      if (wasItems.length !== nowItems.length) return whole;
      for (const [index, item] of wasItems.entries()) {
        const found = compare(a.item, item, b.item, nowItems[index], `${path}[${index}]`);
        if (found) return found;
      }
      return undefined;
    }
    return isDeepStrictEqual(comparable(was), comparable(now)) ? undefined : whole;
  }

  const difference = compare(old.type, old.value, current.type, current.value, "");
  const { value } = readerOf(old, current);
  if (difference) return { outcome: "misread", name, value, difference };
  return { outcome: renamed ? "renamed" : "same", name, value };
}

function isDefault(type: Type, value: unknown): boolean {
  const json = defaultOf(type);
  return json !== undefined && isDeepStrictEqual(toJson(fromJson(type, json)), toJson(value));
}

/** An integer is the same whether a number or a bigint holds it, and bytes whether or not an array does. */
function comparable(value: unknown): unknown {
  if (value instanceof Uint8Array || Array.isArray(value)) return Array.from(value as unknown[], comparable);
  return Number.isSafeInteger(value) ? BigInt(value as number) : value;
}
