import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { succeedIn, wirepact } from "../../../testing/cli.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { inVersion1 } from "../../../testing/records.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { named, storing } from "./fixture.ts";

const packedSnapshot = async (source) => writeSnapshot(inVersion1(await protocolOf({ "protocol.ts": source })));
const snapshot = async (source) => writeSnapshot(await protocolOf({ "protocol.ts": source }));
const config = (...protocols) => JSON.stringify({ protocols });

const FIRST = storing("a");
const SECOND = FIRST.replace("volume: u8", 'level: u8.formerly("volume")').replace(
  "count: u8",
  "count: u8, loud: bool.default(false)",
);

/** A project in a subfolder of a repository, with these files committed. */
function committed(files) {
  const top = scratch();
  const root = join(top, "my app");
  writeFiles(root, { "wirepact.config.json": config("a.ts"), "web/page.html": "", ...files });
  const git = (...args) =>
    succeedIn(top, ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  git("init", "-q");
  git("add", ".");
  git("commit", "-q", "--no-gpg-sign", "-m", "First");
  return root;
}

function against(folder, ...args) {
  const { status, stdout, output } = wirepact(folder, "diff", "--against", "HEAD", "--format", "json", ...args);
  assert.match(stdout, /^\{/, output);
  const { verdict, protocols } = JSON.parse(stdout);
  assert.is(status, verdict === "breaking" ? 1 : 0);
  const parts = protocols.flatMap((protocol) => protocol.parts);
  return { verdict, parts, said: parts.flatMap(({ name, changes }) => changes.map(({ what }) => `${name}: ${what}`)) };
}

test("the exit code follows the verdict and --fail-on", async () => {
  const root = scratch({
    "1.json": await snapshot(FIRST),
    "2.json": await snapshot(SECOND),
    "3.json": await snapshot(named("a")),
  });
  const statuses = (...args) =>
    [args, [...args, "--fail-on", "bridged"]].map((all) => wirepact(root, "diff", ...all).status);
  assert.equal(statuses("1.json", "1.json"), [0, 0]);
  assert.equal(statuses("1.json", "2.json"), [0, 1]);
  assert.equal(statuses("1.json", "3.json"), [1, 1]);
  assert.match(wirepact(root, "diff", "1.json", "2.json").stdout, "Ping has yet to be frozen as a release");
});

test("wrong use exits with 2, and a ref is never an option or a command", () => {
  const root = committed({ "a.ts": FIRST });
  for (const args of [
    ["a.ts"],
    ["a.ts", "b.ts"],
    ["--against", "HEAD", "a.ts", "a.ts"],
    ["a.ts", "a.ts", "--format", "xml"],
  ]) {
    assert.is(wirepact(root, "diff", ...args).status, 2, args.join(" "));
  }
  for (const ref of ["nope", "--all", "HEAD; echo", "HEAD^{tree}", "HEAD..HEAD", "^HEAD", ""]) {
    const { status, stderr } = wirepact(root, "diff", `--against=${ref}`);
    assert.equal([status, stderr.includes("git knows no commit")], [2, true], ref);
  }
  assert.match(
    wirepact(scratch({ "a.ts": FIRST }), "diff", "--against", "HEAD", "a.ts").stderr,
    "needs a git repository",
  );
});

test("--against reads the ref's snapshot and not its code, from any folder", async () => {
  const first = await snapshot(FIRST);
  const root = committed({ "a.ts": "throw 1;", "schemas/a/current.json": first, "schemas/a/releases/v1.json": first });
  writeFiles(root, { "a.ts": SECOND });
  for (const [folder, ...entry] of [["web"], ["web", "../a.ts"], ["..", "my app/a.ts"]]) {
    const { verdict, parts } = against(join(root, folder), ...entry);
    assert.equal([verdict, parts[0].frozenIn], ["bridged", ["v1"]]);
  }
});

test("--against tells a new protocol, a renamed one and one that is gone", async () => {
  const root = committed({
    "wirepact.config.json": config("a.ts", "b.ts"),
    "schemas/a/current.json": await snapshot(FIRST),
    "schemas/b/current.json": await snapshot(named("b").replace("Ping", "Beep")),
  });
  writeFiles(root, {
    "wirepact.config.json": config("a.ts", "c.ts"),
    "a.ts": storing("z"),
    "c.ts": named("c").replace("Ping", "Other"),
  });
  const { verdict, said } = against(root);
  assert.is(verdict, "breaking");
  assert.match(
    said.join("\n"),
    /^z: The protocol a is now called z\..*\nc: .*counts as new\.\nb: The protocol is no longer declared\.$/,
  );
  assert.is(against(root, "c.ts").verdict, "compatible");
});

test("--against points out what was done to releases, and a record that this leaves unreadable", async () => {
  const [first, second] = [await packedSnapshot(FIRST), await snapshot(SECOND)];
  const root = committed({ "a.ts": SECOND, "schemas/a/current.json": second, "schemas/a/releases/v1.json": first });
  const write = (path, text) => writeFiles(root, { [`schemas/a/${path}`]: text });
  const retire = (...parts) =>
    write("retired.json", JSON.stringify({ wirepactRetired: 1, retired: [{ release: "v1", parts }] }));
  const assertLost = ({ verdict, parts: [{ kind, name, ofReleases, witness }] }) =>
    assert.equal(
      [verdict, kind, name, ofReleases, witness.reading.code],
      ["breaking", "record", "Saved", ["v1"], "UNKNOWN_LAYOUT"],
    );

  write("releases/v1.json", first.replaceAll("\n", "\r\n"));
  retire("Ping");
  const retired = against(root);
  assert.equal([retired.verdict, retired.said], ["compatible", ["v1: Newly retired: Ping."]]);
  retire("Saved");
  assertLost(against(root));
  rmSync(join(root, "schemas/a/retired.json"));

  write("releases/v1.json", second);
  const edited = against(root);
  assertLost(edited);
  assert.match(edited.said.join("\n"), /v1: Its file was edited.*\nv1: Its Ping can no longer be bridged/);

  rmSync(join(root, "schemas/a/releases/v1.json"));
  const deleted = against(root);
  assertLost(deleted);
  assert.match(deleted.said.join("\n"), "v1: Its file was deleted");

  write("releases/v1.json", first);
  writeFiles(root, { "a.ts": SECOND.replace('.formerly("volume")', "") });
  assertLost(against(root));
});

test.run();
