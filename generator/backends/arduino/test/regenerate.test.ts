// The library's script for PlatformIO, under a stand-in for the little that it uses of SCons.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BIN, runIn, wirepact } from "../../../../testing/cli.ts";
import { IMPORT_ALL } from "../../../../testing/declare.ts";
import { scratch, writeFiles } from "../../../../testing/scratch.ts";

const SCONS = `
import runpy, sys, types
env = types.SimpleNamespace(subst=lambda text: ".pio/build", Exit=sys.exit)
runpy.run_path(sys.argv[1], {"Import": lambda name: None, "env": env})`;

const ENTRY = 'dsl/a "$b".ts';
const LIBRARY = "generated/app/arduino/app";
const declaration = (field) =>
  `${IMPORT_ALL}export const Ping = message({ id: 1, fields: { ${field}: u8 } });\nexport default protocol({ name: "app" });\n`;

function project() {
  const root = scratch({ [ENTRY]: declaration("count") });
  assert.is(wirepact(root, "generate", ENTRY, "--target", "arduino").status, 0);
  const build = (tool, library = LIBRARY) =>
    runIn(root, ["python3", "-B", "-c", SCONS, join(library, "extras", "regenerate.py")], {
      env: { ...process.env, WIREPACT: tool },
    });
  const script = (text) => {
    writeFileSync(join(root, "tool"), `#!/bin/sh\n${text}\n`);
    chmodSync(join(root, "tool"), 0o755);
    return join(root, "tool");
  };
  return { root, build, script };
}

test("a PlatformIO build regenerates a changed declaration, and the next one starts nothing", () => {
  const { root, build } = project();
  writeFiles(root, { [ENTRY]: declaration("total") });
  assert.match(build(BIN).stdout, `Regenerating app: ${ENTRY} has changed`);
  assert.match(readFileSync(join(root, LIBRARY, "src/app.h"), "utf8"), "uint8_t total;");
  writeFiles(root, { [ENTRY]: `\ufeff${declaration("total").replaceAll("\n", "\r\n")}` });
  assert.equal([build(BIN).output, build(BIN).status], ["", 0]);
});

test("it runs another wirepact once, and fails when wirepact refuses", () => {
  const { build, script } = project();
  assert.match(build(script("echo ran")).stdout, /not run this wirepact yet\nran/);
  assert.is(build(script("echo ran")).stdout, "");
  const { status, stderr } = build(script("exit 1"));
  assert.is(status, 1);
  assert.match(stderr, "Correct what it reports above");
});

test("without wirepact it builds a current library or a copy, and refuses a stale one", () => {
  const { root, build } = project();
  const missing = join(root, "nothing");
  assert.equal([build(missing).status, build(missing).output], [0, ""]);
  const refuses = (why) => {
    const { status, stderr } = build(missing);
    assert.is(status, 1);
    assert.match(stderr, `app is out of date: ${why}`);
  };
  rmSync(join(root, LIBRARY, "src/app.c"));
  refuses("arduino/app/src/app.c is missing");
  writeFiles(root, { "schemas/app/releases/1.0.json": "{}" });
  refuses("schemas/app/releases/1.0.json is new");

  cpSync(join(root, LIBRARY), join(root, "lib/app"), { recursive: true });
  assert.match(build(missing, "lib/app").stdout, "Building app as it stands: it was copied");
  rmSync(join(root, ENTRY));
  assert.match(build(missing).stdout, "Building app as it stands: its declaration is not at");
});

test.run();
