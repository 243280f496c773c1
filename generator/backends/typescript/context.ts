import type { Compiled } from "../../compile.ts";
import type { Protocol } from "../../model/protocol.ts";
import type { TsNames } from "../../naming/typescript.ts";
import { Code } from "../shared/code.ts";
import type { CodecSymbols } from "./codecs.ts";
import type { Linker } from "./linker.ts";

export interface TsContext {
  compiled: Compiled;
  protocol: Protocol;
  names: TsNames;
  codecs: CodecSymbols;
  linker: Linker;
}

/**
 * Adds top-level blocks to the one module. A block writes `export` before a name from `names`; if that name is an
 * alias, the module exports it at its end instead. Support code that a block calls is added by itself.
 */
export type TsFeature = (context: TsContext) => string[];

export const INDENT = "  ";

/** A function's body, whose variables hide nothing at the top of the module, nor any of `inUse`. */
export function functionBody({ names, linker }: TsContext, inUse: (name: string) => boolean): Code {
  return new Code(INDENT, (name) => !inUse(name) && names.allowsVariable(name, (word) => linker.has(word)));
}

/** `body` is indented already. */
export function definition(signature: string, body: string): string {
  return `${signature} {\n${body}\n}`;
}
