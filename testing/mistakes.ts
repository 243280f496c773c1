import { basename } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { Code } from "../generator/model/diagnostics/index.ts";
import { declare, IMPORT_ALL } from "./declare.ts";

const MARK = "▸";

/** Adds a plain protocol to a declaration that has none. */
export function withProtocol(source: string): string {
  return source.includes("export default") ? source : `${source}\nexport default protocol({ name: "demo" });\n`;
}

/**
 * Registers a test that a declaration has exactly one diagnostic, at the place marked ▸, whose cause and fix match `words`.
 * A plain string needs no imports and no protocol.
 */
export function refuses(what: string, source: string | Record<string, string>, code: Code, words?: RegExp): void {
  test(`refuses ${what}`, async () => {
    const files = Object.entries(
      typeof source === "string" ? { "protocol.ts": IMPORT_ALL + withProtocol(source) } : source,
    );
    const { diagnostics } = await declare(
      Object.fromEntries(files.map(([path, text]) => [path, text.replace(MARK, "")])),
    );
    const report = diagnostics.map(({ cause, fix }) => `${cause} ${fix}`).join("\n");
    assert.equal(
      diagnostics.map((found) => found.code),
      [code],
      report || "no diagnostic",
    );
    if (words) assert.match(report, words, report);

    const [path, text] = files.find(([, content]) => content.includes(MARK))!;
    const lines = text.slice(0, text.indexOf(MARK)).split("\n");
    const at = diagnostics[0]!.at!;
    assert.is(
      `${basename(at.file)}:${at.line}:${at.column}`,
      `${basename(path)}:${lines.length}:${lines.at(-1)!.length + 1}`,
    );
  });
}
