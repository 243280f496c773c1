import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../package-root.ts";
import { contentsOf, succeedIn, wirepact } from "../../../testing/cli.ts";
import { installedPackage } from "../../../testing/installed.ts";
import { scratch } from "../../../testing/scratch.ts";
import { SOURCES } from "./fixture.ts";

const manifest = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));

test("the package holds the tool, and not the games or the tests", () => {
  const unwanted = /^(generated|firmware|scripts|testing|bench|fuzz)\/|^(dsl|schemas|web)\/(ocean|maze)|\/test\//;
  assert.equal(
    installedPackage().files.filter((path) => unwanted.test(path)),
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
  const [installed, checkout] = [scratch(SOURCES), scratch(SOURCES)];
  succeedIn(installed, [join(installedPackage().folder, manifest.bin.wirepact), "generate", "heat.ts"]);
  wirepact(checkout, "generate", "heat.ts");
  assert.equal(contentsOf(installed), contentsOf(checkout));
});

test.run();
