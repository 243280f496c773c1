import type { Position } from "../model/types.ts";

/** A name in generated code, and the part of the declaration that it comes from. */
export interface Claim {
  /** Names must differ within a scope: the whole output, or one struct. */
  scope: string;
  symbol: string;
  /** As a diagnostic words it, such as "the field Fire.cell". */
  owner: string;
  at: Position | undefined;
}

export const GLOBAL = "";

/** Adds underscores to a name until it is free. */
export function avoiding(name: string, isTaken: (name: string) => boolean): string {
  return isTaken(name) ? avoiding(`${name}_`, isTaken) : name;
}

export const words = (text: string): string[] => text.trim().split(/\s+/);
