import { shapeOf } from "../../codec/shape-of.ts";
import { tagShape, within, type ArmShape, type Case, type Shape } from "../../codec/shape.ts";
import { width } from "../../model/integers.ts";
import type { Arm, EnumType, Member, Type, UnionType } from "../../model/types.ts";
import { fromJson } from "../../model/values.ts";
import { inside } from "../change.ts";
import { armValue, asOldValue, constantShape } from "../values.ts";
import { lostValues, newValues, noteRivals, type Bridge, type Match } from "./matcher.ts";
import { listed } from "../../model/names.ts";
import { formerNamesOf, removedNamesOf } from "../../model/members.ts";
import { pairByName, type Pairing } from "./names.ts";

export function pairMembers(old: EnumType, current: EnumType): Pairing<Member, Member> {
  return pairByName(old.members, current.members, (member) => formerNamesOf(current, member));
}

export function pairArms(old: UnionType, current: UnionType): Pairing<Arm, Arm> {
  return pairByName(old.arms, current.arms, (arm) => formerNamesOf(current, arm));
}

export function matchEnums(match: Match<EnumType>): Bridge {
  const { old, current } = match;
  const pairing = pairMembers(old, current);
  const { oldOf, currentOf } = pairing;
  const fallback = current.members.find(({ name }) => name === current.fallback);
  const oldFallback = fallback && oldOf.get(fallback);
  const number = ({ value }: Member): number => value;
  noteChoices(
    match,
    pairing,
    { noun: "member", olds: old.members, currents: current.members, numbers: [number, number] },
    {
      bits: [old.bits, current.bits],
      sendsFallback: oldFallback !== undefined,
      valueOf: ({ name }) => name,
    },
  );

  const shape = (pairs: [Member | undefined, Member | undefined][]): Shape => {
    const cases = pairs.flatMap(([was, now]): Case | [] => (was && now ? { raw: was.value, name: now.name } : []));
    return { kind: "scalar", bits: old.bits, codec: { kind: "enum", cases } };
  };
  return {
    read: shape(old.members.map((member) => [member, currentOf.get(member) ?? fallback])),
    write: shape(current.members.map((member) => [oldOf.get(member) ?? oldFallback, member])),
  };
}

export function matchUnions(match: Match<UnionType>): Bridge {
  const { old, current } = match;
  const pairing = pairArms(old, current);
  const bits = width(old.arms.length - 1);
  const fallback = current.fallback as { kind: string } | undefined;

  const read: (ArmShape & Case)[] = [];
  const write: (ArmShape & Case)[] = [];
  const union = (arms: (ArmShape & Case)[]): Shape => ({
    kind: "union",
    tag: tagShape(
      bits,
      arms.map(({ raw, name }) => ({ raw, name })),
    ),
    arms: arms.map(({ name, shape }) => ({ name, shape })),
  });
  old.arms.forEach((was, raw) => {
    const now = pairing.currentOf.get(was);
    if (now) {
      const bridge = matchArm(match, was, now);
      read.push({ raw, name: now.name, shape: bridge && within("arm", now.name, bridge.read) });
      write.push({ raw, name: now.name, shape: bridge && within("arm", now.name, bridge.write) });
    } else if (fallback) {
      const skip: Shape[] = was.type ? [{ kind: "skip", name: "value", type: was.type, shape: shapeOf(was.type) }] : [];
      read.push({
        raw,
        name: `(${was.name})`,
        shape: { kind: "sequence", parts: [...skip, { kind: "implied", value: fallback }] },
      });
    }
  });

  const added = current.arms.filter((arm) => !pairing.oldOf.has(arm));
  const sent =
    fallback &&
    added.length > 0 &&
    !match.isBroken() &&
    asOldValue(old, current, union(write), fromJson(current, fallback));
  if (sent) {
    const { kind, value } = sent.value as { kind: string; value?: unknown };
    const raw = old.arms.findIndex(({ name }) => name === kind);
    const { type } = old.arms[raw]!;
    for (const { name } of added) write.push({ raw, name, shape: type && constantShape(type, value) });
  }

  const positions = [old, current].map(({ arms }) => new Map(arms.map((arm, index) => [arm, index])));
  const numbers = positions.map((position) => (arm: Arm) => position.get(arm)!);
  noteChoices(
    match,
    pairing,
    { noun: current.wording ? "string" : "arm", olds: old.arms, currents: current.arms, numbers },
    {
      bits: [bits, width(current.arms.length - 1)],
      sendsFallback: Boolean(sent),
      valueOf: armValue,
    },
  );
  return { read: union(read), write: union(write) };
}

function matchArm(match: Match<UnionType>, was: Arm, now: Arm): Bridge | null {
  // A string with no arguments may gain some, as a struct may gain fields.
  const old: Type | null = was.type ?? (match.current.wording ? { kind: "struct", name: was.name, fields: [] } : null);
  if (old && now.type) return match.inner(old, now.type, inside(match.where, { arm: was.name }, { arm: now.name }));
  if (was.type || now.type) {
    match.note({
      what: `The ${match.current.wording ? "string" : "arm"} ${now.name} ${was.type ? "no longer has a value" : "had no value, and now has one"}.`,
      at: now.at,
      touchesSource: true,
      example: { side: "old", value: armValue(was) },
      waysOut: [`Leave ${was.name} as it was, and add one with another name.`],
    });
  }
  return null;
}

interface Choices<T> {
  noun: string;
  olds: T[];
  currents: T[];
  /** The number on the wire of an old member, and of a current one. */
  numbers: ((member: T) => number)[];
}

function noteChoices<T extends Member | Arm>(
  match: Match,
  pairing: Pairing<T, T>,
  { noun, olds, currents, numbers }: Choices<T>,
  { bits, sendsFallback, valueOf }: { bits: number[]; sendsFallback: boolean; valueOf: (member: T) => unknown },
): void {
  const subject = (members: T[], is: string, are: string): string =>
    `The ${noun}${members.length > 1 ? "s" : ""} ${listed(members.map(({ name }) => name))} ${members.length > 1 ? are : is}.`;
  const example = (side: "old" | "current", member: T): { side: typeof side; value: unknown } => ({
    side,
    value: valueOf(member),
  });
  noteRivals(match, pairing);
  const removed = olds.filter((member) => !pairing.currentOf.has(member));
  const added = currents.filter((member) => !pairing.oldOf.has(member));
  if (removed.length > 0) {
    const lost = lostValues(match, listed(removed.map(({ name }) => name)), `Restore the ${noun}.`);
    const stated = new Set(removedNamesOf(match.current));
    const unclear = added.length > 0 ? removed.filter(({ name }) => !stated.has(name)) : [];
    const [gone, fresh] = [unclear[0]?.name, added[0]?.name];
    match.note({
      touchesSource: true,
      example: example("old", unclear[0] ?? removed[0]!),
      ...(unclear.length === 0
        ? { what: subject(removed, "was removed", "were removed"), ...lost }
        : {
            what: `${subject(unclear, "is gone", "are gone")} ${subject(added, "is new", "are new")}`,
            waysOut: [
              `If it was renamed, add .formerly({ ${fresh}: "${gone}" }) to the type.`,
              `If it was removed, add .removed("${gone}")${lost.bridge ? "" : " and .fallback(value)"} to the type.`,
            ],
          }),
    });
  }
  if (added.length > 0) {
    const outcome = newValues(match, listed(added.map(({ name }) => name)), sendsFallback);
    match.note({
      what: subject(added, "is new", "are new"),
      at: added[0]!.at,
      example: example("current", added[0]!),
      ...outcome,
    });
  }
  const pairs = [...pairing.currentOf];
  for (const [was, now] of pairs.filter(([a, b]) => a.name !== b.name)) {
    const what = `The ${noun} ${was.name} is now called ${now.name}.`;
    match.note({
      what,
      at: now.at,
      touchesSource: true,
      bridge: "It is carried under each side's name.",
      example: example("old", was),
    });
  }
  const moved = pairs.filter(([was, now]) => numbers[0]!(was) !== numbers[1]!(now));
  if (moved.length > 0) {
    const what = subject(
      moved.map(([, now]) => now),
      "has another number",
      "have other numbers",
    );
    match.note({ what, bridge: "Each is carried by name.", example: example("old", moved[0]![0]) });
  }
  if (bits[0] !== bits[1] && removed.length + added.length === 0) {
    match.note({ what: `It took ${bits[0]} bits, and now takes ${bits[1]}.`, bridge: "Every value is carried." });
  }
}
