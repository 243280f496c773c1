import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import { nearest } from "../model/names.ts";
import type { Position } from "../model/types.ts";
import { shownPath } from "./paths.ts";

export const EXIT = { finding: 1, wrongUse: 2 } as const;

/** Ends a command that was used wrongly. */
export class WrongUse extends Error {}

/** Ends a command that could not reach a device, or lost it. */
export class Failed extends Error {}

/** Ends a command that found fault with a value or with bytes, which have no place in a file. */
export class Refused extends Error {
  constructor(what: string, { code, path }: { code: string; path: string }, reason: string) {
    super(`${what}: ${code}${path === "" ? "" : ` at ${path}`}: ${reason}`);
  }
}

/** Ends a command that found fault with files. */
export class Findings extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n\n"));
    this.diagnostics = diagnostics;
  }
}

export function stopOn(diagnostics: Diagnostic[]): void {
  if (diagnostics.length > 0) throw new Findings(diagnostics);
}

/** The position of a diagnostic that is about a whole file. */
export function startOf(file: string): Position {
  return { file, line: 1, column: 1 };
}

export function shownPosition(at: Position | undefined): string {
  return at ? `${shownPath(at.file)}:${at.line}:${at.column}` : "wirepact";
}

/** The first line is in the form of a compiler's error, which editors and CI systems turn into a link. */
export function formatDiagnostic({ at, code, cause, fix }: Diagnostic): string {
  const indented = (text: string): string => text.replaceAll("\n", "\n  ");
  return `${shownPosition(at)}: error ${code}: ${indented(cause)}\n  Fix: ${indented(fix)}`;
}

/** Prints why a command failed, and gives its exit code. */
export function reportFailure(error: unknown): number {
  if (error instanceof Findings) {
    const count = error.diagnostics.length;
    console.error(count > 1 ? `${error.message}\n\n${count} errors.` : error.message);
  } else if (error instanceof WrongUse || error instanceof Refused || error instanceof Failed) {
    console.error(`error: ${error.message}`);
  } else if (error instanceof Error && "syscall" in error) {
    const { path } = error as NodeJS.ErrnoException;
    console.error(
      formatDiagnostic(diagnostic("file-error", path ? startOf(path) : undefined, { reason: error.message })),
    );
  } else {
    console.error("This is a bug in wirepact:", error);
  }
  return error instanceof WrongUse ? EXIT.wrongUse : EXIT.finding;
}

/** The error for a name on the command line that is not one of `names`. */
export function noSuch(what: string, typed: string, names: string[]): WrongUse {
  const meant = nearest(typed, names);
  const hint = meant ? `Did you mean ${meant}?` : `The protocol has ${names.join(", ") || "none"}.`;
  return new WrongUse(`there is no ${what} named ${typed}. ${hint}`);
}
