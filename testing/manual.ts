import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../generator/package-root.ts";

const FILES = readdirSync(packagePath("docs"), { recursive: true, encoding: "utf8" });
export const PAGES = ["README.md", ...FILES.filter((file) => file.endsWith(".md")).map((file) => `docs/${file}`)];

export interface Block {
  language: string;
  code: string;
  /** The text between the block before and this one. */
  lead: string;
}

/** The fenced examples of a page, such as "docs/guides/link.md". */
export function blocksOf(page: string): Block[] {
  const blocks = readFileSync(packagePath(page), "utf8").matchAll(/([^]*?)^```(\w*)\n([^]*?)^```/gm);
  return [...blocks].map(([, lead, language, code]) => ({ language: language!, code: code!, lead: lead! }));
}

/** Applies a `diff` example, whose hunks have no line numbers and are separated by "@@". */
export function patched(text: string, diff: string): string {
  return diff.split("@@\n").reduce((before, hunk) => {
    const without = (sign: string): string => hunk.replace(new RegExp(`^\\${sign}.*\n`, "gm"), "").replace(/^./gm, "");
    if (!before.includes(without("+"))) throw new Error(`This does not apply:\n${hunk}`);
    return before.replace(without("+"), () => without("-"));
  }, text);
}

/** The commands of a `console` example, each with what it is shown to print. */
export function sessionOf(code: string): { args: string[]; printed: string }[] {
  const commands = code.matchAll(/^\$ wirepact (.*)\n((?:(?!\$).*\n)*)/gm);
  return [...commands].map(([, command, printed]) => ({ args: command!.split(" "), printed: printed! }));
}
