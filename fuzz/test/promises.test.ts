import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../generator/package-root.ts";
import { TARGETS } from "../targets/index.ts";

const page = readFileSync(packagePath("docs/reference/security.md"), "utf8");
const testsIn = (text) => [...text.matchAll(/\[(.+)\]\((.+\.test\.ts)\)/g)];

test("each promise in the manual names a test", () => {
  const promises = /## Promises\n([^]*?)\n## /
    .exec(page)[1]
    .split(/^\d+\. /m)
    .slice(1);
  assert.ok(promises.length > 0);
  for (const promise of promises) assert.ok(testsIn(promise).length > 0, promise);
});

test("each test that the manual names is in the file that it links to", () => {
  for (const [, name, path] of testsIn(page)) {
    const titles = readFileSync(packagePath("docs/reference", path), "utf8").match(/\btest\(\s*["`].*/g);
    assert.ok(
      titles.some((title) => title.includes(name)),
      `${path} has no test "${name}"`,
    );
  }
});

test("the manual lists the fuzz targets", () => {
  const rows = page.split("## Fuzzing")[1].match(/(?<=^\| `)\w+/gm);
  assert.equal(rows, Object.keys(TARGETS));
});

test.run();
