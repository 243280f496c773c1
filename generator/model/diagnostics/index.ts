import type { Position } from "../types.ts";
import { BRIDGES } from "./bridges.ts";
import { DECLARATION } from "./declaration.ts";
import { FORMATS } from "./formats.ts";
import { LINK } from "./link.ts";
import { MACHINES } from "./machines.ts";
import { PROJECT } from "./project.ts";
import { RELEASES } from "./releases.ts";
import { STRINGS } from "./strings.ts";
import { TYPES } from "./types.ts";

/** Every mistake that a user can make, by code. A user's mistake is a diagnostic; a throw is a bug. */
export const CATALOGUE = {
  ...DECLARATION,
  ...TYPES,
  ...STRINGS,
  ...MACHINES,
  ...BRIDGES,
  ...RELEASES,
  ...LINK,
  ...FORMATS,
  ...PROJECT,
};

export type Code = keyof typeof CATALOGUE;

export interface Diagnostic {
  code: Code;
  /** Its file is an absolute path. */
  at: Position | undefined;
  cause: string;
  fix: string;
}

export function diagnostic<C extends Code>(
  code: C,
  at: Position | undefined,
  ...details: Parameters<(typeof CATALOGUE)[C]["say"]>
): Diagnostic {
  const entry: Entry = CATALOGUE[code];
  return { code, at, ...entry.say(details[0] as never) };
}

/** Drops repeats, such as those of one mistake in a helper that is called twice. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((item) => [JSON.stringify([item.code, item.at, item.cause]), item])).values()];
}

/** One kind of mistake. `about` is its line in docs/reference/diagnostics.md; `say` words one case of it. */
interface Entry {
  about: string;
  say: (details: never) => { cause: string; fix: string };
}

export type Catalogue = Record<string, Entry>;
