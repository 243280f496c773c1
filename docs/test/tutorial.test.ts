import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../generator/package-root.ts";
import { succeedIn, wirepact } from "../../testing/cli.ts";
import { blocksOf, patched, sessionOf } from "../../testing/manual.ts";
import { scratch, writeFiles } from "../../testing/scratch.ts";
import { assertCompiles } from "./compile.ts";

test("the tutorial's edits apply, its commands print what it shows, and the page and the lamp's C then compile", () => {
  const root = scratch();
  assert.is(wirepact(root, "init").status, 0);

  for (const { language, code, lead } of blocksOf("docs/guides/tutorial.md")) {
    if (language === "diff") {
      const [, file] = /`([^`]+)`:\s*$/.exec(lead);
      writeFiles(root, { [file]: patched(readFileSync(join(root, file), "utf8"), code) });
    }
    for (const { args, printed } of language === "console" ? sessionOf(code) : []) {
      const { status, output } = wirepact(root, ...args);
      assert.is(status, 0, output);
      // A line of "..." stands for the rest.
      const [shown] = printed.split(/^ *\.\.\.\n/m);
      assert.is(output.replaceAll(sep, "/").slice(0, shown === printed ? undefined : shown.length), shown);
    }
  }

  assert.is(wirepact(root, "generate").status, 0);
  succeedIn(root, [process.execPath, packagePath("node_modules", "typescript", "bin", "tsc")]);
  assert.is(wirepact(root, "embed", "web", "--out", "main/page.c").status, 0);
  assertCompiles(join(root, "generated", "lamp"), join(root, "main", "main.c"));
});

test.run();
