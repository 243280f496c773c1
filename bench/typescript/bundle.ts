import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync, type BuildOptions } from "esbuild";
import { scratch } from "../../testing/scratch.ts";
import { benchPath, generatedWorkload } from "../tools.ts";

/** A JavaScript codec of the workload. */
export interface Subject {
  name: string;
  /** A module whose default export has `[encode, decode]` for each message. It may export `prepare(name, value)`. */
  entry: string;
  /** The folder that it imports as "generated". */
  generated?: string;
  enums: "names" | "numbers";
}

export const adapter = (name: string): string => benchPath("typescript", "subjects", `${name}.js`);

export function wirepact(): Subject {
  return { name: "wirepact", entry: adapter("wirepact"), generated: generatedWorkload(), enums: "names" };
}

function optionsFor({ generated }: Subject): BuildOptions {
  const alias = generated ? { generated } : undefined;
  return { bundle: true, alias, nodePaths: [benchPath("node_modules")], tsconfigRaw: {}, logLevel: "error" };
}

/** The gzipped size of the five codecs, minified for a browser. What a library needs of Node's modules is left out. */
export function bundleSize(subject: Subject): number {
  const { outputFiles } = buildSync({
    ...optionsFor(subject),
    stdin: { contents: `export { default } from ${JSON.stringify(subject.entry)};`, resolveDir: benchPath() },
    format: "esm",
    minify: true,
    external: ["buffer", "util"],
    write: false,
  });
  return gzipSync(outputFiles[0]!.contents, { level: 9 }).length;
}

/** Writes the codecs as one file that Node can load. */
export function forNode(subject: Subject): string {
  const outfile = join(scratch(), "subject.cjs");
  buildSync({ ...optionsFor(subject), entryPoints: [subject.entry], platform: "node", outfile });
  return outfile;
}
