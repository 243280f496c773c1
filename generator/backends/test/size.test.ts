import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildProgram, run, sourcesOf } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { scratch } from "../../../testing/scratch.ts";

const TWO = `
  export const Used = message({ id: 1, fields: { cell: int(0, 143) } });
  export const Spare = message({ id: 2, fields: { note: text(9), level: f32, mode: enumeration(["Spared"]) } });
  export default protocol({ name: "app" });`;

test("an array's length does not grow its code", async () => {
  const lines = async (length) => {
    const { folder } = await generate(`
      export const M = message({ id: 1, fields: { a: array(uint(4), ${length}), b: list(struct({ x: uint(11) }), ${length}) } });
      export default protocol({ name: "app" });`);
    return ["src/app_codecs.c", "ts/index.ts"].map(
      (path) => readFileSync(join(folder, path), "utf8").split("\n").length,
    );
  };
  assert.equal(await lines(10_000), await lines(300));
});

test("a bundle leaves out the messages that it does not use", async () => {
  const { folder } = await generate(TWO);
  const stdin = { contents: 'export { encodeUsed, decodeUsed } from "./ts/index.ts";', resolveDir: folder };
  const [{ text }] = buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles;
  assert.match(text, "function decodeUsed");
  assert.not.match(text, /Spare|TextDecoder|Float32Array|scratch/);
});

test("a program leaves out the messages that it does not use", async () => {
  const main = '#include "app.h"\nint main(void) { app_used_t msg; return !app_used_decode(&msg, NULL, 0); }';
  const symbols = run("nm", [buildProgram(await generate(TWO), main, ["-ffunction-sections", "-Wl,--gc-sections"])]);
  assert.match(symbols, "app_used_decode");
  assert.not.match(symbols, /app_spare|app_used_encode/);
});

test("the C has no writable data, calls only string functions, and prefixes every symbol", async () => {
  const generated = await generate(TWO);
  const object = join(scratch(), "all.o");
  const flags = [
    "-O2",
    "-r",
    "-nostdlib",
    "-fno-pic",
    "-fno-stack-protector",
    `-I${join(generated.folder, "include")}`,
  ];
  run("gcc", [...flags, ...sourcesOf(generated), "-o", object]);
  const symbols = run("nm", [object])
    .trim()
    .split("\n")
    .map((line) => line.slice(17));
  assert.equal(
    symbols.filter((symbol) => !/^([tr] .*|[TR] app_\w+|U (mem|str)\w+)$/.test(symbol)),
    [],
  );
});

test.run();
