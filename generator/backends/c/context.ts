import type { Compiled } from "../../compile.ts";
import type { Protocol } from "../../model/protocol.ts";
import type { CNames } from "../../naming/c.ts";
import { NOTICE, readSource, template } from "../shared/templates.ts";

export interface CContext {
  compiled: Compiled;
  protocol: Protocol;
  names: CNames;
}

/** One source file in esp/, which is built only inside ESP-IDF. */
export interface Adapter {
  source: string;
  /** The ESP-IDF components that it needs. */
  requires: string[];
  /** Whether those exist on the `linux` target. */
  hostTarget: boolean;
}

/** The files that one feature adds, by their paths in the output. `<name>.h` includes each header in include/. */
export interface CPart {
  files: Record<string, string>;
  adapters?: Adapter[];
}

export const INDENT = "    ";

/** `includes` are written as in C, with their quotes or angle brackets. Empty blocks are left out. */
export function header(includes: string[], blocks: string[]): string {
  return template("c", "header.h", { notice: NOTICE, includes, blocks: blocks.filter(Boolean) });
}

export function source(includes: string[], blocks: string[]): string {
  return template("c", "source.c", { notice: NOTICE, includes, blocks: blocks.filter(Boolean) });
}

/** `body` is indented already. */
export function definition(signature: string, body: string): string {
  return `${signature}\n{\n${body}\n}`;
}

/** A plain C file of the generator, under the protocol's prefix in place of `wp_` and `WP_`. */
export function copied(path: string, { prefix, PREFIX }: CNames): string {
  const text = readSource(path).replace(/\b(wp|WP)(?=_|\.h\b)/g, (found) => (found === "wp" ? prefix : PREFIX));
  return `/* ${NOTICE} */\n${text}`;
}
