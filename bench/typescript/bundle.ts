import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync, type BuildOptions } from "esbuild";
import { scratch } from "../../testing/scratch.ts";
import { benchPath } from "../tools.ts";
import type { Subject } from "./subjects.ts";

const entryOf = ({ source }: Subject): string => join(scratch({ "entry.js": source }), "entry.js");

function optionsFor({ generated }: Subject): BuildOptions {
  const alias = generated ? { generated } : undefined;
  return { bundle: true, alias, nodePaths: [benchPath("node_modules")], tsconfigRaw: {}, logLevel: "error" };
}

/** The gzipped size of the codecs, minified for a browser. What a library needs of Node's modules is left out. */
export function bundleSize(subject: Subject): number {
  const { outputFiles } = buildSync({
    ...optionsFor(subject),
    stdin: { contents: `export { default } from ${JSON.stringify(entryOf(subject))};`, resolveDir: benchPath() },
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
  buildSync({ ...optionsFor(subject), entryPoints: [entryOf(subject)], platform: "node", outfile });
  return outfile;
}
