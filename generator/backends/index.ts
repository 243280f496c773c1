import type { Compiled } from "../compile.ts";
import type { Adapter } from "./c/context.ts";
import { renderC } from "./c/index.ts";
import { renderReference } from "./docs/index.ts";
import { renderTypeScript } from "./typescript/index.ts";

export interface Output {
  /** By path within `generated/<name>/`, with forward slashes. */
  files: Map<string, string>;
  adapters: Adapter[];
}

/** A protocol's C, TypeScript and reference. */
export function render(compiled: Compiled): Output {
  const { files, adapters } = renderC(compiled);
  const all = { ...files, "ts/index.ts": renderTypeScript(compiled), "README.md": renderReference(compiled) };
  return { files: new Map(Object.entries(all)), adapters };
}
