import { isDeepStrictEqual } from "node:util";
import type { Position } from "../../model/types.ts";
import { isObject } from "../../model/values.ts";
import { listed } from "../../model/names.ts";
import { compatible, type Finding } from "./report.ts";

export interface Sorted<T> {
  added: T[];
  removed: T[];
  kept: [was: T, now: T][];
}

export function sortBy<T>(olds: T[], currents: T[], keyOf: (item: T) => string): Sorted<T> {
  const oldByKey = new Map(olds.map((item) => [keyOf(item), item]));
  const keys = new Set(currents.map(keyOf));
  return {
    added: currents.filter((item) => !oldByKey.has(keyOf(item))),
    removed: olds.filter((item) => !keys.has(keyOf(item))),
    kept: currents.flatMap((now): [T, T][] => (oldByKey.has(keyOf(now)) ? [[oldByKey.get(keyOf(now))!, now]] : [])),
  };
}

export function sortByName<T extends { name: string }>(olds: T[], currents: T[]): Sorted<T> {
  return sortBy(olds, currents, ({ name }) => name);
}

/** Says which names came and went. Code may use a name that went; `mustSupply` is for those that it has to define. */
export function namesChanged(
  noun: string,
  olds: string[],
  currents: string[],
  at: Position | undefined,
  mustSupply = false,
): Finding[] {
  const { added, removed } = sortBy(olds, currents, String);
  const say = (names: string[], one: string, many: string, touchesSource: boolean): Finding[] => {
    const what = names.length > 1 ? `The ${noun}s ${listed(names)} ${many}.` : `The ${noun} ${names[0]} ${one}.`;
    return names.length > 0 ? [compatible(what, at, touchesSource)] : [];
  };
  return [...say(added, "is new", "are new", mustSupply), ...say(removed, "was removed", "were removed", true)];
}

/** Whether two pieces of the model say the same, whatever their positions and comments. */
export function saySame(a: unknown, b: unknown): boolean {
  const bare = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(bare);
    if (!isObject(part)) return part;
    const said = Object.entries(part).filter(([key, item]) => key !== "at" && key !== "doc" && item !== undefined);
    return Object.fromEntries(said.map(([key, item]) => [key, bare(item)]));
  };
  return isDeepStrictEqual(bare(a), bare(b));
}

/** Such as "Its default was 1, and is now 2." Undefined stands for not set. */
export function settingText(name: string, was: string | undefined, now: string | undefined): string {
  if (was === undefined) return `It now has the ${name} ${now}.`;
  return now === undefined ? `It no longer has the ${name} ${was}.` : `Its ${name} was ${was}, and is now ${now}.`;
}
