import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../package-root.ts";
import { contentsOf, succeedIn, wirepact } from "../../../testing/cli.ts";
import { scratch } from "../../../testing/scratch.ts";
import { SOURCES } from "./fixture.ts";

const packed = scratch();
const [{ filename, files }] = JSON.parse(
  succeedIn(packagePath(), ["npm", "pack", "--json", "--pack-destination", packed]).stdout,
);
const manifest = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));

test("the package holds the tool, and not the games or the tests", () => {
  const unwanted = /^(generated|firmware|scripts|testing|bench|fuzz)\/|^(dsl|schemas|web)\/(ocean|maze)|\/test\//;
  assert.equal(
    files.map(({ path }) => path).filter((path) => unwanted.test(path)),
    [],
  );
});

test("no script runs at install, since one breaks a global install from git", () => {
  assert.equal(
    Object.keys(manifest.scripts).filter((name) => /^(build|prepare|prepack|(pre|post)?install)$/.test(name)),
    [],
  );
});

test("the tarball, with only its declared dependencies, generates what the checkout does", () => {
  const modules = join(scratch(), "node_modules");
  mkdirSync(join(modules, "wirepact"), { recursive: true });
  succeedIn(join(modules, "wirepact"), ["tar", "xzf", join(packed, filename), "--strip-components=1"]);
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(packagePath("node_modules", name), join(modules, name));
  }

  const [installed, checkout] = [scratch(SOURCES), scratch(SOURCES)];
  succeedIn(installed, [join(modules, "wirepact", manifest.bin.wirepact), "generate", "heat.ts"]);
  wirepact(checkout, "generate", "heat.ts");
  assert.equal(contentsOf(installed), contentsOf(checkout));
});

test.run();
