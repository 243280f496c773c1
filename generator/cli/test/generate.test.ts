import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readSnapshot } from "../../model/snapshot/read.ts";
import { BIN, contentsOf, runIn, wirepact, writesOf } from "../../../testing/cli.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { HEAT, named, SOURCES } from "./fixture.ts";

const FIRST = scratch(SOURCES);
const firstRun = wirepact(FIRST, "generate", "heat.ts");

function generated(files = {}) {
  const root = scratch();
  cpSync(FIRST, root, { recursive: true });
  writeFiles(root, files);
  return root;
}

const onWindows = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]));

test("generate writes the component and the snapshot, and prints each message's size", () => {
  assert.is(firstRun.status, 0, firstRun.output);
  assert.match(firstRun.stdout, /1 +Plan +3 to 4 bytes/);
  const files = contentsOf(FIRST);
  for (const path of ["CMakeLists.txt", "idf_component.yml", "README.md", "include/heat.h", "ts/index.ts"]) {
    assert.ok(files[`generated/heat/${path}`], path);
  }
  const { protocol, diagnostics } = readSnapshot(files["schemas/heat/current.json"], "current.json");
  assert.equal([diagnostics, protocol.messages.map(({ name }) => name)], [[], ["Plan", "About"]]);
});

test("sources saved on Windows, in another folder, give the same bytes", () => {
  const root = scratch(
    onWindows({ "my app/heat.ts": `\uFEFF${HEAT}`, "my app/lib/limits.ts": SOURCES["lib/limits.ts"] }),
  );
  wirepact(join(root, "my app"), "generate", "heat.ts");
  for (const folder of ["generated", "schemas"]) {
    assert.equal(contentsOf(join(root, "my app", folder)), contentsOf(join(FIRST, folder)));
  }
});

test("--out replaces the protocol's folder, and changes only the file that says where the sources lie", () => {
  const root = scratch(SOURCES);
  wirepact(root, "generate", "heat.ts", "--out", "wire");
  const [here, there] = [contentsOf(join(root, "wire")), contentsOf(join(FIRST, "generated/heat"))];
  assert.equal(
    Object.keys(there).filter((path) => here[path] !== there[path]),
    ["cmake/origin.cmake"],
  );
  assert.not(existsSync(join(root, "generated")));
  assert.is(wirepact(root, "check", "heat.ts", "--out", "wire").status, 0);
});

test("a CRLF checkout of the output is current, and is not written again", () => {
  const root = generated(onWindows(contentsOf(FIRST)));
  const before = writesOf(root);
  assert.is(wirepact(root, "check", "heat.ts").status, 0);
  assert.match(wirepact(root, "generate", "heat.ts").stdout, "up to date");
  assert.equal(writesOf(root), before);
});

test("only changed files are touched", () => {
  const root = generated({ "heat.ts": `${HEAT}// A remark.\n` });
  const before = writesOf(root);
  wirepact(root, "generate", "heat.ts");
  const touched = Object.entries(writesOf(root)).filter(([path, mark]) => before[path] !== mark);
  assert.equal(
    touched.map(([path]) => path),
    ["generated/heat/cmake/origin.cmake"],
  );
});

test("check names each missing, edited and left-over file, and its fix works", () => {
  const root = generated({ "generated/heat/old/gone.c": "", "schemas/heat/current.json": "{}" });
  appendFileSync(join(root, "generated/heat/wirepact-files.txt"), "old/gone.c\n");
  appendFileSync(join(root, "generated/heat/include/heat.h"), "// mine\n");
  rmSync(join(root, "generated/heat/ts/index.ts"));
  const before = writesOf(root);

  const { status, stderr } = wirepact(root, "check", "heat.ts");
  assert.equal([status, writesOf(root)], [1, before]);
  assert.match(stderr, /^heat\.ts:\d+:\d+: error stale-output: /);
  for (const line of [
    "gone.c is left over",
    "heat.h is different",
    "index.ts is missing",
    "current.json is different",
  ]) {
    assert.match(stderr, line);
  }
  wirepact(root, .../Fix: Run wirepact (.*)/.exec(stderr)[1].split(" "));
  assert.equal(contentsOf(root), contentsOf(FIRST));
  assert.not(existsSync(join(root, "generated/heat/old")));
});

test("check fails when an import has changed", () => {
  const { status, stderr } = wirepact(generated({ "lib/limits.ts": "export const SLOTS = 9;\n" }), "check", "heat.ts");
  assert.is(status, 1);
  assert.match(stderr, "current.json is different");
});

test("orphans go, and a user's files stay even if the list of files points at one outside", () => {
  const root = generated({
    "heat.ts": named("cool"),
    "generated/heat/src/mine.c": "mine",
    "generated/notes.txt": "mine",
  });
  appendFileSync(join(root, "generated/heat/wirepact-files.txt"), "../notes.txt\n");
  assert.is(wirepact(root, "generate", "heat.ts", "--out", "generated/heat").status, 0);
  const files = contentsOf(join(root, "generated"));
  assert.equal([files["heat/src/mine.c"], files["notes.txt"]], ["mine", "mine"]);
  assert.equal(
    Object.keys(files).filter((path) => /^heat\/.*heat/.test(path)),
    [],
  );
});

test("files that wirepact did not write are never overwritten, and all are named", () => {
  const root = scratch({
    ...SOURCES,
    "CMakeLists.txt": "mine",
    "README.md": "mine",
    "schemas/heat/current.json": "{}",
  });
  const before = writesOf(root);
  const { status, stderr } = wirepact(root, "generate", "heat.ts", "--out", ".");
  assert.equal([status, writesOf(root)], [1, before]);
  assert.is(stderr.match(/error foreign-file/g).length, 3);
});

test("a wrong declaration gives every diagnostic with its place, and leaves earlier output", () => {
  const root = generated({ "heat.ts": HEAT.replace("id: 2", "id: 1").replace("text(4)", "int(9, 1)") });
  const before = writesOf(root);
  const { status, stderr } = wirepact(root, "generate", "heat.ts");
  assert.equal([status, writesOf(root)], [1, before]);
  assert.is(stderr.match(/^heat\.ts:\d+:\d+: error [\w-]+: .+\n {2}Fix: .+/gm).length, 2, stderr);
});

test("a write that fails for lack of room leaves earlier output whole", () => {
  const root = generated({ "heat.ts": named("cool") });
  const before = writesOf(root);
  const generate = [process.execPath, BIN, "generate", "heat.ts", "--out", "generated/heat"];
  const { status, stderr } = runIn(root, ["sh", "-c", 'ulimit -f 4 && exec "$@"', "sh", ...generate]);
  assert.equal([status, writesOf(root)], [1, before]);
  assert.match(stderr, "error file-error: EFBIG");
  assert.not(existsSync(join(root, "schemas/cool")));
});

/** Runs generate on a changed declaration, with something happening as the second file is put in place. */
function disturbed(action) {
  const hook = `const fs = require("node:fs"), rename = fs.renameSync;
let calls = 0;
fs.renameSync = (...args) => { if (++calls === 2) { ${action} } rename(...args); };`;
  const root = generated({ "lib/limits.ts": "export const SLOTS = 9;\n", "hook.cjs": hook });
  const before = contentsOf(root);
  return { root, before, ...runIn(root, [process.execPath, "-r", "./hook.cjs", BIN, "generate", "heat.ts"]) };
}

test("an interrupt waits until the output is whole", () => {
  const { root, status } = disturbed('process.kill(process.pid, "SIGINT");');
  assert.is(status, null);
  assert.is(wirepact(root, "check", "heat.ts").status, 0);
});

test("a file that cannot be replaced undoes those that were", () => {
  const { root, before, status } = disturbed('throw Object.assign(new Error("EBUSY"), { syscall: "rename" });');
  assert.equal([status, contentsOf(root)], [1, before]);
});

test("a source that is saved while it loads is loaded again", () => {
  const hook = `const fs = require("node:fs"), read = fs.readFileSync;
let saved = false;
fs.readFileSync = (path, ...rest) => {
  const text = read(path, ...rest);
  if (!saved && String(path).endsWith("limits.ts")) { saved = true; fs.writeFileSync(path, "export const SLOTS = 9;"); }
  return text;
};`;
  const root = scratch({ ...SOURCES, "hook.cjs": hook });
  runIn(root, [process.execPath, "-r", "./hook.cjs", BIN, "generate", "heat.ts"]);
  assert.match(readFileSync(join(root, "schemas/heat/current.json"), "utf8"), '"max": 9');
});

test("records that the default NVS partition cannot hold, or cannot save again, get a warning", () => {
  const warningFor = (...sizes) => {
    const records = sizes.map((size, i) => `export const R${i} = record({ data: bytes(${size - 25}) });`);
    const source = `import { bytes, protocol, record } from "wirepact";
      ${records.join("\n")} export default protocol({ name: "app" });`;
    const { status, stderr } = wirepact(scratch({ "app.ts": source }), "generate", "app.ts");
    assert.is(status, 0);
    return stderr;
  };
  assert.match(warningFor(30010), /^app\.ts:2:\d+: warning: R0 can take 30010 bytes.*\n.* at least 0x11000 /);
  assert.is(warningFor(9916) + warningFor(6588, 6588), "");
  assert.match(warningFor(9948), "0x7000");
  assert.match(warningFor(6620, 6620), "0x7000");
});

test.run();
