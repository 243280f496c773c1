import { spawnSync } from "node:child_process";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkProtocol } from "../../checks/index.ts";
import { packagePath } from "../../package-root.ts";
import { declare, IMPORT_ALL, protocolOf } from "../../../testing/declare.ts";
import { withProtocol } from "../../../testing/mistakes.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { sharedTest } from "../../../testing/shared.ts";
import { loadDeclaration } from "../index.ts";

const entry = (source) => ({ "protocol.ts": IMPORT_ALL + withProtocol(source) });
const constants = (protocol) => Object.fromEntries(protocol.constants.map(({ name, value }) => [name, value]));

async function load(files) {
  const folder = scratch(files);
  const loaded = await loadDeclaration(join(folder, "protocol.ts"));
  return { ...loaded, sources: loaded.sources.map((path) => relative(folder, path).replaceAll("\\", "/")).sort() };
}

sharedTest("the sample protocol of the wire vectors loads clean", "vectors/wire.ts", async (path) => {
  const { protocol, diagnostics } = await loadDeclaration(path);
  assert.equal([...diagnostics, ...checkProtocol(protocol)], []);
  assert.is(protocol.messages.length, 20);
});

test("imports of every style work, and each file is a source", async () => {
  const { protocol, diagnostics, sources } = await load({
    ...entry(`
      import { a } from "./a.ts"; import { b } from "./b.js"; import { c } from "./my lib"; import { e } from "./e.js";
      import d from "./d.json"; import type { T } from "./t.ts"; import { unused } from "./unused.ts"; import { p } from "pack";
      const spare: T = 0;
      export const SUM = a + b + c + d.d + e + p;`),
    "a.ts": `export { a } from "./my lib/deep.ts";`,
    "b.ts": "export const b = 2;",
    "my lib/index.ts": "export const c = 4;",
    "my lib/deep.ts": "export const a = 1;",
    "d.json": `\uFEFF{ "d": 8 }`,
    "e.js": "export const e = 16;",
    "t.ts": "export type T = number;",
    "unused.ts": "export const unused = 0;",
    "stranger.ts": "not TypeScript",
    "node_modules/pack/package.json": `{ "exports": "./p.ts" }`,
    "node_modules/pack/p.ts": `import { u8 } from "wirepact"; export const p = 4 * u8.bits;`,
  });
  assert.equal(diagnostics, []);
  assert.equal(constants(protocol), { SUM: 63 });
  const own = "a.ts,b.ts,d.json,e.js,my lib/deep.ts,my lib/index.ts,node_modules/pack/p.ts,protocol.ts,t.ts,unused.ts";
  assert.is(sources.join(), own);
});

test("a compiled package runs, and its code is a source", async () => {
  const { protocol, sources } = await load({
    ...entry(`import { n } from "pack"; export const N = n;`),
    "node_modules/pack/index.d.ts": "export const n: number;",
    "node_modules/pack/index.js": "exports.n = 7;",
  });
  assert.equal(constants(protocol), { N: 7 });
  assert.ok(sources.includes("node_modules/pack/index.js"));
});

test("sources are listed when loading fails", async () => {
  const { protocol, sources } = await load({ ...entry(`import "./a.ts";`), "a.ts": `import "./b.ts"; (`, "b.ts": "" });
  assert.is(protocol, undefined);
  assert.equal(sources, ["a.ts", "b.ts", "protocol.ts"]);
});

test("a tsconfig or package.json nearby changes nothing", async () => {
  const protocol = await protocolOf({
    ...entry(`import { T } from "./t.ts"; const unused: T = 1; export const A = int(0, 1);`),
    "t.ts": "export type T = number;",
    "package.json": "{ broken",
    "tsconfig.json": JSON.stringify({
      extends: "./gone.json",
      compilerOptions: { noUnusedLocals: true, verbatimModuleSyntax: true, paths: { wirepact: ["./t.ts"] } },
    }),
  });
  assert.is(protocol.types[0].name, "A");
});

test("the next load sees an edited file, a new one and a mended one", async () => {
  const folder = scratch(entry(`export * from "./n.ts";`));
  const again = () => loadDeclaration(join(folder, "protocol.ts"));
  assert.is((await again()).diagnostics[0].code, "missing-import");
  for (const value of [1, 2]) {
    writeFiles(folder, { "n.ts": `export const N: string = ${value};` });
    assert.is((await again()).diagnostics[0].code, "type-error");
    writeFiles(folder, { "n.ts": `export const N = ${value};` });
    const { protocol, diagnostics } = await again();
    assert.equal([constants(protocol), diagnostics], [{ N: value }, []]);
  }
});

test("loads that overlap do not mix", async () => {
  const protocols = await Promise.all([1, 2, 3].map((n) => protocolOf(withProtocol(`export const N = ${n};`))));
  assert.equal(protocols.map(constants), [{ N: 1 }, { N: 2 }, { N: 3 }]);
});

test("CRLF and a byte-order mark give the same model", async () => {
  const text = `/**\n * One.\n *\n * Two.\n */\nexport const A = text(9).default(\`a\nb\`);\n${IMPORT_ALL}${withProtocol("")}`;
  const folder = scratch();
  const models = [];
  for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    writeFiles(folder, { "protocol.ts": saved });
    models.push((await loadDeclaration(join(folder, "protocol.ts"))).protocol);
  }
  assert.is(models[0].types[0].doc, "One.\n\nTwo.");
  assert.equal(models[1], models[0]);
});

test("UTF-16 and code pages are named as the cause", async () => {
  const little = Buffer.from("\uFEFFexport {};", "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16(), little.subarray(2)]) {
    assert.match((await declare({ "protocol.ts": bytes })).diagnostics[0].cause, "UTF-16");
  }
  const [{ code, at }] = (await declare({ "protocol.ts": Buffer.from("\n// 5 °C", "latin1") })).diagnostics;
  assert.equal([code, at.line, at.column], ["bad-encoding", 2, 6]);
});

test("an entry that is missing, a folder or not TypeScript is a diagnostic", async () => {
  const folder = scratch({ "a.txt": "", "a.json": "{}", "a.d.ts": "" });
  for (const path of [join(folder, "gone.ts"), folder, join(folder, "a.txt"), packagePath("dsl/language/index.ts")]) {
    assert.is((await loadDeclaration(path)).diagnostics[0].code, "unreadable-source");
  }
  for (const name of ["a.json", "a.d.ts"]) {
    assert.is((await loadDeclaration(join(folder, name))).diagnostics[0].code, "no-protocol");
  }
});

test("a declaration's logging goes to stderr", () => {
  const folder = scratch(entry(`console.log("now"); Promise.resolve().then(() => console.info("later"));`));
  const frontend = JSON.stringify(pathToFileURL(packagePath("generator/frontend/index.ts")));
  const script = `const { loadDeclaration } = await import(${frontend});
    console.log((await loadDeclaration(process.argv[1])).diagnostics);`;
  const args = ["--import", "tsx", "--input-type=module", "-e", script, join(folder, "protocol.ts")];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: packagePath(), encoding: "utf8" });
  assert.equal([stdout, stderr], ["[]\n", "now\nlater\n"]);
});

test("recording positions does not change what ordinary TypeScript means", async () => {
  const protocol = await protocolOf(
    withProtocol(`
      let a = 1, b = 2
      ;[a, b] = [b, a]
      let rest: number[] = [], inner = { n: 0 };
      ({ inner: { n: inner.n }, list: [, ...rest] } = { inner: { n: 3 }, list: [0, 1, 2] });
      for ([a] of [[a]]);
      const none = undefined as { f(): { n: number } } | undefined;
      const mix = () => class { n = 1; constructor(public m: number) {} };
      class Child extends mix() { constructor() { super(4); } }
      enum Level { Low = Math.min(1, 2), High = Low + 1 }
      namespace Inner { export const n = [5][0]; }
      function* count() { yield[1]; return[2]; }
      const sum = function (...items: number[]) { return arguments.length + items[0]; };
      const labelled = () => { outer: for (;;) break outer; const { length: n } = "abc"; return <number>n; };
      const module = 1, exports = 2, require = 3, console = 4;
      export const N = [a, b, rest.length, inner.n, none?.f().n ?? 7, new Child().m, Level.High, Inner.n,
        [...count()][0][0], sum(...[1, 2]), labelled(), module + exports + require + console].reduce((n, d) => n * 11 + d);`),
  );
  assert.is(protocol.constants[0].value, parseInt("21237425133a", 11));
});

test("a declaration that never ends is stopped, and spoils no later load", async () => {
  const { diagnostics } = await declare(withProtocol("while (Date.now() > 0);"), 0.2);
  assert.equal(
    diagnostics.map(({ code }) => code),
    ["never-ends"],
  );
  assert.equal((await declare(withProtocol(""))).diagnostics, []);
});

test.run();
