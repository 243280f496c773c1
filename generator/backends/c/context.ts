import type { Compiled } from "../../compile.ts";
import type { Protocol } from "../../model/protocol.ts";
import type { CNames } from "../../naming/c.ts";
import { NOTICE, readSource } from "../shared/templates.ts";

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

/** A generated file, which files.ts may join with others. `includes` have their quotes or angle brackets. */
export interface CFile {
  template: "header.h" | "source.c";
  includes: string[];
  blocks: string[];
}

/** The files that one feature adds, by their paths in the output. A string is a file that was copied. */
export interface COutput {
  files: Record<string, CFile | string>;
  adapters?: Adapter[];
}

export const INDENT = "    ";

export function header(includes: string[], blocks: string[]): CFile {
  return { template: "header.h", includes, blocks };
}

export function source(includes: string[], blocks: string[]): CFile {
  return { template: "source.c", includes, blocks };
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
