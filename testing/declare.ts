import { basename, join } from "node:path";
import * as language from "../dsl/language/index.ts";
import { checkProtocol } from "../generator/checks/index.ts";
import { loadDeclaration } from "../generator/frontend/index.ts";
import type { Diagnostic } from "../generator/model/diagnostics/index.ts";
import type { Protocol } from "../generator/model/protocol.ts";
import { scratch } from "./scratch.ts";

/** The text of `protocol.ts`, which gets an import of every builder as its first line; or whole files, by path. */
export type Declaration = string | Record<string, string | Uint8Array>;

export const IMPORT_ALL = `import { ${Object.keys(language).join(", ")}, type Infer } from "wirepact";\n`;

/**
 * Loads and checks a declaration whose entry is `protocol.ts`, in a scratch folder. It may run for `seconds`, which by
 * default no busy machine uses up.
 */
export async function declare(
  source: Declaration,
  seconds = 3600,
): Promise<{ protocol: Protocol | undefined; diagnostics: Diagnostic[] }> {
  const folder = scratch(typeof source === "string" ? { "protocol.ts": IMPORT_ALL + source } : source);
  const { protocol, diagnostics } = await loadDeclaration(join(folder, "protocol.ts"), seconds);
  return { protocol, diagnostics: [...diagnostics, ...(protocol ? checkProtocol(protocol) : [])] };
}

/** The model of a declaration that must have no mistake. */
export async function protocolOf(source: Declaration): Promise<Protocol> {
  const { protocol, diagnostics } = await declare(source);
  if (protocol && diagnostics.length === 0) return protocol;
  const lines = diagnostics.map(
    ({ at, code, cause }) => `${basename(at?.file ?? "")}:${at?.line}:${at?.column} ${code}: ${cause}`,
  );
  throw new Error(`The declaration has mistakes:\n${lines.join("\n")}`);
}
