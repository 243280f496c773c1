import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { contentsOf, wirepact } from "../../../testing/cli.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { applyChanges } from "../output/apply.ts";
import { readReleases } from "../releases/read.ts";
import { named, storing } from "./fixture.ts";

const TWO = { "wirepact.config.json": '{ "protocols": ["a.ts", "b.ts"] }', "a.ts": storing("a"), "b.ts": storing("b") };
const frozen = async (name) => writeSnapshot(await protocolOf({ "protocol.ts": storing(name) }));

function refuses(root, status, words, ...args) {
  const before = contentsOf(root);
  const outcome = wirepact(root, ...args);
  assert.is(outcome.status, status, outcome.output);
  assert.match(outcome.stderr, words, outcome.stderr);
  assert.equal(contentsOf(root), before);
}

test("release freezes every protocol and leaves check passing", () => {
  const root = scratch(TWO);
  assert.is(wirepact(root, "release", "v1").status, 0);
  const files = contentsOf(join(root, "schemas"));
  for (const name of ["a", "b"]) assert.is(files[`${name}/releases/v1.json`], files[`${name}/current.json`]);
  assert.is(wirepact(root, "check").status, 0);
});

test("release writes nothing if one protocol has the label in any case, has a mistake or cannot be bridged", async () => {
  const root = scratch({ ...TWO, "schemas/b/releases/Beta.json": await frozen("b") });
  refuses(root, 1, "release-exists", "release", "beta");
  writeFiles(root, { "b.ts": storing("b").replace("id: 1", "id: 0") });
  refuses(root, 1, "b.ts:2:", "release", "v2");
  writeFiles(root, { "b.ts": named("b") });
  refuses(root, 1, "no-bridge", "release", "v2");
  for (const label of ["../up", "", "a b", "v1.", "NUL", "x".repeat(65)])
    refuses(root, 2, "cannot be a label", "release", label);
});

test("a release file that appears while another is being written is kept", async () => {
  const root = scratch({ "v1.json": "theirs" });
  const change = (name, exclusive) => ({ path: join(root, name), state: "missing", text: "ours", exclusive });
  const error = await applyChanges([change("other"), change("v1.json", true)]).catch((thrown) => thrown);
  assert.is(error.code, "EEXIST");
  assert.equal(contentsOf(root), { "v1.json": "theirs" });
});

test("retire ends a failure that its release causes, keeps records unless named, and leaves the release alone", async () => {
  const release = await frozen("a");
  const root = scratch({ "a.ts": storing("a").replaceAll(": u8", ": bool"), "schemas/a/releases/v1.json": release });
  refuses(root, 1, /Ping\.count cannot be bridged[^]*Saved\.volume cannot be bridged/, "generate", "a.ts");
  assert.match(wirepact(root, "retire", "v1", "a.ts").stdout, "Its records stay readable: Saved");
  refuses(root, 1, /^[^\n]*Saved\.volume[^\n]*\n( {2}.*\n)* {2}.*retire v1 --only Saved.*\n$/, "generate", "a.ts");
  assert.is(wirepact(root, "retire", "v1", "a.ts", "--only", "Saved").status, 0);
  assert.is(wirepact(root, "generate", "a.ts").status, 0);
  const { "releases/v1.json": after, "retired.json": retired } = contentsOf(join(root, "schemas/a"));
  assert.is(after, release);
  assert.equal(JSON.parse(retired), { wirepactRetired: 1, retired: [{ release: "v1", parts: ["Ping", "Saved"] }] });
});

test("with no entry, retire takes each protocol that has the release, but never two records of one name", async () => {
  const root = scratch({
    ...TWO,
    "schemas/a/releases/v1.json": await frozen("a"),
    "schemas/b/releases/v1.json": await frozen("b"),
    "schemas/b/releases/v2.json": await frozen("b"),
    "schemas/b/releases/v3.json": "{",
  });
  refuses(root, 2, "a and b each have Saved", "retire", "v1", "--only", "Saved");
  refuses(root, 2, "Did you mean Ping?", "retire", "v2", "--only", "Pong");
  refuses(root, 2, "The releases are v1, v2, v3.", "retire", "v9");
  assert.is(wirepact(root, "retire", "v2").status, 0);
  assert.not(existsSync(join(root, "schemas/a/retired.json")));
  assert.match(readFileSync(join(root, "schemas/b/retired.json"), "utf8"), '"v2"');
});

test("releases are read in natural order, and each kind of damage is named", async () => {
  const good = await frozen("a");
  const read = (files) => readReleases("a", new Map(Object.entries(files)), String);
  const labels = ["1.9", "1.10", "v2", "V3", "v10"];
  const { releases } = await read(
    Object.fromEntries(labels.toReversed().map((label) => [`releases/${label}.json`, good])),
  );
  assert.equal(
    releases.map(({ label }) => label),
    labels,
  );

  const retired = (format, parts) => JSON.stringify({ wirepactRetired: format, retired: [{ release: "v1", parts }] });
  for (const [path, text, code, words] of [
    ["releases/v2.json", good.slice(0, -20), "json-syntax", "not valid JSON"],
    ["releases/v2.json", good.replace('"id": 1', '"id": "1"'), "bad-snapshot", "messages[0].id"],
    ["releases/v2.json", good.replace('"bits": 8', '"bits": 8, "default": 256'), "invalid-snapshot", "256"],
    ["releases/v2.json", await frozen("b"), "bad-release-file", "holds the protocol b"],
    ["releases/v1 copy.json", good, "bad-release-file", "a label has"],
    ["retired.json", retired(1, ["Pong"]), "bad-retirement", "retired[0].parts[0] names Pong"],
    ["retired.json", retired(1, "Ping"), "bad-retirement", "must be of type array"],
    ["retired.json", retired(2, []), "bad-retirement", "reads up to 1"],
  ]) {
    const { diagnostics } = await read({ "releases/v1.json": good, [path]: text });
    assert.equal(
      diagnostics.map(({ code, at }) => [code, at.file]),
      [[code, path]],
    );
    assert.match(diagnostics[0].cause, words);
  }
});

test("retire says what a release's peers lose, and nothing while another release has the layout", async () => {
  const linked = storing("a").replace('"a"', '"a", transports: ["serial"]');
  const release = writeSnapshot(await protocolOf({ "protocol.ts": linked }));
  const root = scratch({
    "a.ts": linked.replace("count: u8", "count: bool"),
    "schemas/a/releases/v1.json": release,
    "schemas/a/releases/v2.json": release,
  });
  const retire = (label) => wirepact(root, "retire", label, "a.ts", "--only", "Ping").stdout;
  assert.match(retire("v1"), "costs nothing yet");
  assert.match(retire("v2"), /Ping will have no bridge.* stops at mismatch, and no message at all passes/);
});

test("generating from another folder never drops the bridges to releases", () => {
  const folder = scratch({
    "p.ts":
      'import { protocol, record, u8 } from "wirepact";\nexport const R = record({ n: u8 });\nexport default protocol({ name: "app" });',
    "sub/.keep": "",
  });
  assert.is(wirepact(folder, "release", "1.0", "p.ts").status, 0);
  const before = contentsOf(folder);
  const { status, output } = wirepact(join(folder, "sub"), "generate", "../p.ts", "--out", "../generated/app");
  assert.is(status, 1);
  assert.match(output, /other-root.*1\.0/);
  assert.equal(contentsOf(folder), before);
});

test("a release from a subfolder is frozen where the project's builds find it", () => {
  const root = scratch({ "wirepact.config.json": '{ "protocols": ["dsl/a.ts"] }', "dsl/a.ts": storing("a") });
  assert.is(wirepact(join(root, "dsl"), "release", "1.0", "a.ts").status, 0);
  assert.equal(Object.keys(contentsOf(join(root, "dsl"))), ["a.ts"]);
  writeFiles(root, { "dsl/a.ts": storing("a").replace("volume: u8", "volume: bool") });
  assert.match(wirepact(root, "generate").output, "no-bridge");
});

test.run();
