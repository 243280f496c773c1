import type { Position } from "../model/types.ts";
import { joinPath } from "../model/values.ts";

export type Verdict = "compatible" | "bridged" | "breaking";

/** One step into a value. An optional's value takes no step, and `item` stands for any item. */
export type PathStep = { field: string } | { arm: string } | "item";

/** The same part of a value, under the names that each side has for it. */
export interface Where {
  old: PathStep[];
  current: PathStep[];
}

export const ROOT: Where = { old: [], current: [] };

export function inside(where: Where, old: PathStep, current: PathStep = old): Where {
  return { old: [...where.old, old], current: [...where.current, current] };
}

/** Such as "cells[].state". */
export function pathText(steps: PathStep[]): string {
  return steps.reduce<string>(
    (path, step) => (step === "item" ? `${path}[]` : joinPath(path, "field" in step ? step.field : step.arm)),
    "",
  );
}

/** A value or, for a CAN field, a number of its selector at which only that side has it. */
export type Example = { value: unknown } | { selector: number };

/** One difference between two versions of a message, record or table. */
export interface Change {
  verdict: Verdict;
  where: Where;
  /** A sentence, such as "The member Eco is new." */
  what: string;
  /** In the current declaration, where that has it. */
  at: Position | undefined;
  /** Whether code that was written for the older declaration may have to change. */
  touchesSource: boolean;
  /** What the bridge does about it. A breaking change has no bridge. */
  bridge?: string;
  /** What the bridge refuses to send to the older side. */
  unsendable?: string;
  /** What would make it bridged, or would let the bridge carry more. */
  waysOut: string[];
  /** A value at `where` that shows the change, in the form that generated TypeScript uses, and the side that has it. */
  example?: { side: "old" | "current" } & Example;
  /** For a removed field: what a bridge writes in its place. */
  written?: { field: string; value: string; isStated: boolean };
  /** For a new field that a bridge fills in: its name. */
  added?: string;
  /** The row of a table that has changed, under each side's name for it. */
  row?: { old: string; current: string };
}

export function worst(verdicts: Verdict[]): Verdict {
  return (["breaking", "bridged"] as const).find((verdict) => verdicts.includes(verdict)) ?? "compatible";
}
