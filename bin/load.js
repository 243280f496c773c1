// Node 20 cannot run TypeScript, and a `prepare` script breaks a global install from git. So the tool ships as source,
// and esbuild bundles it in memory at each start, which takes a few hundredths of a second.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../generator/cli/main.ts", import.meta.url))],
  bundle: true,
  write: false,
  platform: "node",
  format: "cjs",
  packages: "external",
  tsconfigRaw: {},
  supported: { "dynamic-import": false },
  define: { "import.meta.url": JSON.stringify(new URL("../generator/package-root.ts", import.meta.url)) },
});
const [bundle] = outputFiles.map((file) => file.text);
const module = { exports: /** @type {typeof import("../generator/cli/main.ts")} */ ({}) };
const evaluate = compileFunction(String(bundle), ["require", "module"], { filename: "wirepact" });
evaluate(createRequire(import.meta.url), module);

export const { main, vitePlugin } = module.exports;
