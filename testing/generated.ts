import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { render } from "../generator/backends/index.ts";
import { compile } from "../generator/compile.ts";
import type { Compiled } from "../generator/compile.ts";
import type { Release } from "../generator/evolution/frozen.ts";
import type { Protocol } from "../generator/model/protocol.ts";
import { protocolOf } from "./declare.ts";
import { scratch } from "./scratch.ts";

export interface Generated {
  /** Holds include/, src/, esp/ and ts/. */
  folder: string;
  protocol: Protocol;
  compiled: Compiled;
}

/** Generates a declaration, or a model, into a scratch folder. Any diagnostic is thrown. */
export async function generate(from: string | Protocol, releases: Release[] = []): Promise<Generated> {
  const protocol = typeof from === "string" ? await protocolOf(from) : from;
  const { compiled, diagnostics } = compile(protocol, releases);
  if (diagnostics.length > 0) throw new Error(diagnostics.map(({ code, cause }) => `${code}: ${cause}`).join("\n"));
  return written(compiled);
}

export function written(compiled: Compiled): Generated {
  return { folder: scratch(Object.fromEntries(render(compiled).files)), protocol: compiled.protocol, compiled };
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- its exports depend on the declaration
export type GeneratedModule = Record<string, any>;

export async function importGenerated({ folder }: Pick<Generated, "folder">): Promise<GeneratedModule> {
  const outfile = join(folder, "module.mjs");
  buildSync({ entryPoints: [join(folder, "ts", "index.ts")], outfile, format: "esm", tsconfigRaw: {} });
  return import(pathToFileURL(outfile).href);
}
