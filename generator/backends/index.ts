import type { Compiled } from "../compile.ts";
import type { Diagnostic } from "../model/diagnostics/index.ts";
import type { Protocol } from "../model/protocol.ts";
import { renderArduino } from "./arduino/index.ts";
import { checkArduinoNames } from "./arduino/names.ts";
import type { Adapter } from "./c/context.ts";
import { renderC } from "./c/index.ts";
import { renderReference } from "./docs/index.ts";
import { renderPython } from "./python/index.ts";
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

interface Target {
  /** Its folder in `generated/<name>/`. */
  folder: string;
  /** The mistakes that matter only to this target. */
  check?: (protocol: Protocol) => Diagnostic[];
  /** Its files, by path within that folder. */
  render: (compiled: Compiled, code: Output) => Map<string, string>;
}

/** What is written only on request. `schemas/config.schema.json` lists the names for users. */
export const TARGETS: Record<string, Target> = {
  arduino: { folder: "arduino", check: checkArduinoNames, render: renderArduino },
  python: { folder: "py", render: renderPython },
};

/** The files of some targets, by path within `generated/<name>/`. */
export function renderTargets(names: string[], compiled: Compiled, code: Output): Map<string, string> {
  const chosen = Object.entries(TARGETS).filter(([name]) => names.includes(name));
  return new Map(
    chosen.flatMap(([, { folder, render }]) =>
      [...render(compiled, code)].map(([path, text]) => [`${folder}/${path}`, text] as const),
    ),
  );
}
