import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../package-root.ts";
import { planOutputs } from "../output/plan.ts";
import { isFile, portablePath, realPath } from "../paths.ts";
import { startOf, stopOn } from "../report.ts";

/** Texts by path inside the new project, with forward slashes. */
export type Files = Map<string, string>;

/** Where an editor finds "wirepact". A copy, unlike a path to the installed tool, holds on every machine. */
export const TYPES_FOLDER = ".wirepact";

export function languageFiles(): Files {
  const files = [...filesIn(packagePath("dsl", "language"))].filter(([path]) => !path.startsWith("test/"));
  return new Map(files.map(([path, text]) => [`${TYPES_FOLDER}/${path}`, text]));
}

/** The whole project, with its declaration's output. That holds only relative paths, so it can be planned in the template. */
export async function projectFiles(): Promise<Files> {
  const root = realPath(packagePath("generator", "cli", "init", "project"));
  const entry = join(root, "lamp.ts");
  const { outputs, diagnostics } = await planOutputs({
    root,
    declarations: [{ entry, out: undefined, targets: [], at: startOf(entry) }],
  });
  stopOn(diagnostics);

  const files = languageFiles();
  // ".in" hides a file from npm, which drops a .gitignore, and from this repository's tsc and Prettier.
  for (const [path, text] of filesIn(root)) files.set(path.replace(/\.in$/, ""), text);
  for (const { folder, files: generated, snapshot } of outputs) {
    for (const [path, text] of generated) files.set(portablePath(root, join(folder, path)), text);
    files.set(portablePath(root, snapshot.path), snapshot.text);
  }
  return files;
}

function filesIn(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path));
  const textOf = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  return new Map(paths.filter(isFile).map((path) => [portablePath(folder, path), textOf(path)]));
}
