import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../generator/package-root.ts";
import { run } from "../../testing/compilers.ts";
import { PAGES } from "../../testing/manual.ts";

const proseOf = (page) => readFileSync(packagePath(page), "utf8").replace(/^```[^]*?^```/gm, "");
const anchorsOf = (page) =>
  proseOf(page)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
const linksOf = (page) =>
  [
    ...proseOf(page)
      .replace(/`.*?`/g, "")
      .matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g),
  ].map(([, path, anchor]) => ({
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));

test("every link of the manual leads to a file, and to a heading that it has", () => {
  const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    linksOf(page)
      .filter(({ path, anchor }) => !existsSync(packagePath(path)) || (anchor && !anchorsOf(path).includes(anchor)))
      .map(({ path, anchor }) => `${page}: ${path}#${anchor}`),
  );
  assert.equal(broken, []);
});

test("the README leads to every page", () => {
  const linked = ["README.md", ...linksOf("README.md").map(({ path }) => path)];
  assert.equal(
    PAGES.filter((page) => !linked.includes(page)),
    [],
  );
});

test("every page that a message or a comment names is there", () => {
  const folders = ["bench", "dsl", "firmware", "fuzz", "generator", "scripts", "web"].map((name) => packagePath(name));
  const named = run("grep", ["-rIohE", "docs/[A-Za-z0-9_/-]+\\.md", ...folders]).match(/.+/g);
  assert.equal(
    named.filter((page) => !PAGES.includes(page)),
    [],
  );
});

test.run();
