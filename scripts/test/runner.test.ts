import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../generator/package-root.ts";
import { runIn } from "../../testing/cli.ts";
import { scratch } from "../../testing/scratch.ts";
import { installNodeModules } from "../lib/node-modules.js";

const uvu = (body) => `import { test } from "uvu";\n${body}\ntest.run();\n`;

/** Runs the real script in a checkout that holds only these tests. */
function npmTest(files, ...args) {
  const root = scratch({ ...files, "package.json": '{ "type": "module" }', "package-lock.json": '{ "packages": {} }' });
  cpSync(packagePath("scripts"), join(root, "scripts"), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(root, "node_modules"));
  const outcome = runIn(root, [process.execPath, "scripts/test.js", ...args], {
    env: { ...process.env, INIT_CWD: root },
  });
  return { ...outcome, lastLine: outcome.stdout.trimEnd().split("\n").at(-1) };
}

test("only the named folder runs, and skips are shown and counted", () => {
  const skip = 'console.log("SKIPPED: c (needs a board)"); test.skip("c", () => {});';
  const { status, stdout, lastLine } = npmTest(
    {
      "a/test/one.test.ts": uvu(`test("a", () => {}); test("b", () => {}); ${skip}`),
      "b/test/two.test.ts": uvu('test("d", () => { throw new Error(); });'),
    },
    "a",
  );
  assert.equal([status, lastLine], [0, "2 passed, 0 failed, 1 skipped"]);
  assert.match(stdout, "SKIPPED: c (needs a board)");
});

test("a failed test, a crash, an early exit and a file with no test each count as failed", () => {
  const { status, stdout, lastLine } = npmTest(
    {
      "a/test/fails.test.ts": uvu('test("a", () => {}); test("b", () => { throw new Error("the reason"); });'),
      "a/test/crashes.test.ts": 'throw new Error("at load");',
      "a/test/exits.test.ts": uvu('test("a", () => process.exit(0));'),
      "a/test/empty.test.ts": uvu(""),
      "a/test/never-run.test.ts": 'import { test } from "uvu"; test("a", () => {});',
    },
    "a",
  );
  assert.equal([status, lastLine], [1, "1 passed, 5 failed"]);
  assert.match(stdout, "the reason");
  assert.match(stdout, "at load");
});

test("a path without tests is wrong use, not a pass", () => {
  assert.is(npmTest({}, "nowhere").status, 2);
});

const LOCK = JSON.stringify({ packages: { "": {}, "node_modules/left": { version: "2.0.0" } } });

test("a node_modules that is a link is never installed into", () => {
  const shared = scratch({ "left/package.json": '{ "version": "1.0.0" }' });
  const root = scratch({ "package-lock.json": LOCK });
  symlinkSync(shared, join(root, "node_modules"));
  assert.ok(installNodeModules(root, { dev: true }));
  assert.equal(readdirSync(shared), ["left"]);
});

test("a node_modules that matches the lock file is left as it is", () => {
  const root = scratch({ "package-lock.json": LOCK, "node_modules/left/package.json": '{ "version": "2.0.0" }' });
  assert.ok(installNodeModules(root, { dev: true }));
  assert.ok(existsSync(join(root, "node_modules/left")));
});

test.run();
