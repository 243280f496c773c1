import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { build, type BuildFailure, type Message } from "esbuild";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { applyChanges } from "../output/apply.ts";
import { isFile, realPath, shownPath } from "../paths.ts";
import { Findings, WrongUse } from "../report.ts";

/** Marks the files that a later run may replace. */
const BANNER = "// Bundled by wirepact.";

export function addBundle(program: Command): void {
  program
    .command("bundle")
    .description("bundle a page's TypeScript and its imports into one script; checks no types")
    .argument("<script>", "the page's TypeScript or JavaScript")
    .requiredOption("--out <file>", "the script to write")
    .addHelpText("after", "\nExample:\n  wirepact bundle web/page.ts --out build/page.js")
    .action(bundle);
}

async function bundle(script: string, { out }: { out: string }): Promise<void> {
  if (!isFile(script)) throw new WrongUse(`there is no file at ${script}. Name the page's script.`);
  const path = realPath(out);
  const before = isFile(path) ? readFileSync(path, "utf8") : undefined;
  if (before !== undefined && !before.startsWith(BANNER)) {
    throw new WrongUse(`${shownPath(path)} is not a bundle of wirepact's. Move it, or name another file with --out.`);
  }

  const text = await bundled(resolve(script));
  if (text !== before) await applyChanges([{ path, text, state: before === undefined ? "missing" : "different" }]);
  console.log(`${shownPath(path)} (${text === before ? "up to date" : `${Buffer.byteLength(text)} bytes written`})`);
}

export async function bundled(script: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [script],
    absWorkingDir: process.cwd(),
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2020",
    banner: { js: BANNER },
    write: false,
    logLevel: "silent",
  }).catch((error: Partial<BuildFailure>) => {
    throw error.errors ? new Findings(error.errors.map(asDiagnostic)) : error;
  });
  return outputFiles[0]!.text;
}

export function asDiagnostic({ text, location }: Message): Diagnostic {
  const at = location && { file: resolve(location.file), line: location.line, column: location.column + 1 };
  return diagnostic("bundle-error", at ?? undefined, { reason: text });
}
