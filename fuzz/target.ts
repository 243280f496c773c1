import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isJson } from "../testing/compilers.ts";

/** What a fuzzer is built from, and what it starts with. */
export interface Harness {
  /** The C under test, whose coverage is reported. */
  subjects: string[];
  /** The C that drives it and checks it. */
  drivers: string[];
  includes: string[];
  seeds: Uint8Array[];
  maxLength: number;
}

export type Target = () => Promise<Harness>;

/** No target calls the JSON printers. */
export function cFilesIn(...folders: string[]): string[] {
  return folders.flatMap((folder) =>
    readdirSync(folder).flatMap((file) => (file.endsWith(".c") && !isJson(file) ? join(folder, file) : [])),
  );
}

export function foldersOf(generated: string): string[] {
  return [join(generated, "include"), join(generated, "src")];
}

/** A file of fuzz/c. */
export function driver(name: string): string {
  return join(import.meta.dirname, "c", name);
}
