import type { Shape } from "../../codec/shape.ts";
import type { Position, Type } from "../../model/types.ts";
import type { Change, Where } from "../change.ts";
import type { Pairing } from "./names.ts";

/** An old type's wire, bound to the current type for reading and for writing. */
export interface Bridge {
  read: Shape;
  write: Shape;
}

export type Note = Omit<Change, "verdict" | "where" | "at" | "waysOut" | "touchesSource"> & Partial<Change>;

/** One type being compared with its older self. */
export interface Match<T extends Type = Type> {
  old: T;
  current: T;
  where: Where;
  /** A record is read from old layouts, and never written in them. */
  stored: boolean;
  /** A write to synced state is refused rather than dropped, so `.ignorable()` is no way out for it. */
  isWrite: boolean;
  inner(old: Type, current: Type, where: Where, at?: Position): Bridge;
  /** Whether a breaking change has been found so far, after which no shape can be run. */
  isBroken(): boolean;
  /** Records a change. Without a `bridge`, it is breaking. */
  note(change: Note): void;
}

/** A value as a change words it. */
export function shown(json: unknown): string {
  const text = json === null ? "absent" : JSON.stringify(json);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

export function noteRivals(match: Match, { rivals }: Pairing<{ name: string }, { name: string }>): void {
  for (const { first, second, formerName } of rivals) {
    match.note({
      what: `Both ${first.name} and ${second.name} are said to have been ${formerName}.`,
      waysOut: ["Keep that former name on one of them."],
    });
  }
}

/** What a change says of values that only the current side has. */
export function newValues(
  match: Match,
  values: string,
  sendsFallback: boolean,
): Pick<Note, "bridge" | "unsendable" | "waysOut"> {
  const { fallback } = match.current;
  if (match.stored) return { bridge: "Every stored value still fits." };
  if (sendsFallback) return { bridge: `The older side is sent ${shown(fallback)} in place of ${values}.` };
  const way = fallback === undefined ? "Add .fallback(value)" : "Choose a .fallback(value) that the older side has,";
  return {
    bridge: "Every value of the older side is carried.",
    unsendable: values,
    waysOut: [`${way} to send that value in their place.`],
  };
}

/** What a change says of values that only the older side has. */
export function lostValues(match: Match, values: string, restore: string): Pick<Note, "bridge" | "waysOut"> {
  const { fallback } = match.current;
  if (fallback !== undefined) return { bridge: `${shown(fallback)} is read in place of ${values}.` };
  return {
    waysOut: [`Add .fallback(value) to the type, to read that value in place of ${values}.`, restore],
  };
}
