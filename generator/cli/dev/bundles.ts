import { resolve } from "node:path";
import { build, type BuildFailure, type BuildOptions, type OutputFile } from "esbuild";
import { asDiagnostic } from "../commands/bundle.ts";
import { Findings } from "../report.ts";
import { importedFolders } from "../watch.ts";

/** Bundles in memory, with a source map. `onInput` hears of each file or folder to watch, also when there is a mistake. */
export async function bundleWatched(options: BuildOptions, onInput: (file: string) => void): Promise<OutputFile[]> {
  const { outputFiles } = await build({
    ...options,
    absWorkingDir: process.cwd(),
    bundle: true,
    format: "esm",
    sourcemap: "inline",
    write: false,
    logLevel: "silent",
    plugins: [
      {
        name: "inputs",
        setup: (bundler) =>
          bundler.onLoad({ filter: /./, namespace: "file" }, ({ path }) => void onInput(resolve(path))),
      },
    ],
  }).catch((error: Partial<BuildFailure>) => {
    if (!error.errors) throw error;
    const diagnostics = error.errors.map(asDiagnostic);
    for (const { at } of diagnostics) for (const folder of at ? importedFolders(at.file) : []) onInput(folder);
    throw new Findings(diagnostics);
  });
  return outputFiles;
}
