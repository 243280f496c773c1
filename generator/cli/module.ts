import { compileFunction } from "node:vm";
import { transform } from "esbuild";
import type { Compiled } from "../compile.ts";

/** Runs a protocol's generated TypeScript, so that a command behaves just as a page would. */
export async function exportsOf<Exports>(compiled: Compiled): Promise<Exports> {
  const { renderTypeScript } = await import("../backends/typescript/index.ts");
  const { code } = await transform(renderTypeScript(compiled), { loader: "ts", format: "cjs" });
  const module = { exports: {} };
  compileFunction(code, ["module"])(module);
  return module.exports as Exports;
}
