// A mistake as the page shows it: with the line that it is on.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Position } from "../../model/types.ts";
import { packagePath } from "../../package-root.ts";
import { isFile } from "../paths.ts";
import { Findings, formatDiagnostic, shownPosition } from "../report.ts";

const MOST_SHOWN = 20;
/** How much of a long line shows on each side of the position. */
const MARGIN = 160;

export function problemText(error: unknown): string {
  if (!(error instanceof Findings)) return error instanceof Error ? error.message : String(error);
  const shown = error.diagnostics.slice(0, MOST_SHOWN).map((each) => formatDiagnostic(each) + excerptAt(each.at));
  const more = error.diagnostics.length - shown.length;
  return [...shown, ...(more > 0 ? [`And ${more} more.`] : [])].join("\n\n");
}

/** What a handler threw, at the innermost place that is the user's. */
export function faultText(error: unknown): string {
  const frames = String((error as Error | undefined)?.stack).matchAll(/^ +at (?:.*? \()?(.+):(\d+):(\d+)\)?$/gm);
  const at = [...frames]
    .map(([, file, line, column]) => ({
      file: file!.startsWith("file:") ? fileURLToPath(file!) : file!,
      line: Number(line),
      column: Number(column),
    }))
    .find(({ file }) => isFile(file) && !file.startsWith(packagePath("generator")) && !isGenerated(file));
  return `${shownPosition(at)}: error in the stand-in: ${problemText(error)}${excerptAt(at)}`;
}

function isGenerated(file: string): boolean {
  return /[\\/](ts[\\/]index\.ts|thread\.mjs)$/.test(file);
}

function excerptAt(at: Position | undefined): string {
  const line = at && isFile(at.file) && readFileSync(at.file, "utf8").split(/\r?\n/)[at.line - 1];
  if (!at || !line) return "";
  const start = Math.max(0, at.column - 1 - MARGIN);
  const indent = line.slice(start, at.column - 1).replace(/[^\t]/g, " ");
  const gutter = " ".repeat(String(at.line).length);
  return `\n\n  ${at.line} | ${line.slice(start, at.column + MARGIN)}\n  ${gutter} | ${indent}^`;
}
