import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { wirepact } from "../../../testing/cli.ts";
import { scratch } from "../../../testing/scratch.ts";
import { named } from "./fixture.ts";

function project(config, files = {}) {
  const text = typeof config === "string" ? config : JSON.stringify(config, null, 2);
  return scratch({ "a.ts": named("alpha"), "dsl/b/index.ts": named("beta"), "wirepact.config.json": text, ...files });
}

test("with no entry, the nearest config lists the protocols, however Windows saved it", () => {
  const config = { protocols: ["a.ts", { entry: "dsl\\b", out: "components/b" }] };
  const root = project(`\uFEFF${JSON.stringify(config, null, 2).replaceAll("\n", "\r\n")}`);
  assert.is(wirepact(join(root, "dsl"), "generate").status, 0);
  for (const path of ["generated/alpha/include/alpha.h", "components/b/include/beta.h", "schemas/beta/current.json"]) {
    assert.ok(existsSync(join(root, path)), path);
  }
  assert.is(wirepact(root, "check").status, 0);
});

const MISTAKES = {
  "a trailing comma": [
    '{\n  "protocols": ["é.ts",]\n}',
    /^wirepact\.config\.json:2:23: error json-syntax: .*trailing comma/,
  ],
  "an empty file": ["", /:1:1: error json-syntax/],
  "a key given twice": [
    '{ "protocols": ["a.ts"],\n"protocols": [] }',
    /:2:1: error json-syntax: .*"protocols" is given twice/,
  ],
  "a mistyped key": [
    { protocols: [{ entry: "a.ts", ot: "x" }] },
    /:5:7: error bad-config: protocols\[0\]\.ot .*\n.*"out"/,
  ],
  "two faults": [
    { protocols: [7, {}] },
    /protocols\[0\] must be of type string or object[^]*protocols\[1\] lacks the key "entry"/,
  ],
  "an empty list": [{ protocols: [] }, /:2:3: error bad-config: protocols is empty/],
  "a missing entry": [{ protocols: ["a.ts", "c.ts"] }, /:4:5: error no-such-entry: .*c\.ts/],
  "one name twice": [
    { protocols: ["a.ts", "again.ts"] },
    /:4:5: error same-protocol-name: a\.ts and again\.ts .* alpha/,
  ],
  "one folder twice": [{ protocols: ["a.ts", { entry: "dsl/b", out: "generated/alpha" }] }, /error same-output-folder/],
  "one wrong protocol of two": [{ protocols: ["a.ts", "wrong.ts"] }, /^wrong\.ts:\d+:\d+: error/],
};

for (const [name, [config, expected]] of Object.entries(MISTAKES)) {
  test(`${name} is a diagnostic, and nothing is written`, () => {
    const root = project(config, {
      "again.ts": named("alpha"),
      "wrong.ts": named("gamma").replace("u8 } })", "u9 } })"),
    });
    const { status, stderr } = wirepact(root, "generate");
    assert.match(stderr, expected);
    assert.equal([status, existsSync(join(root, "generated"))], [1, false]);
  });
}

test("wrong use exits with 2 and says what to do", () => {
  const root = project({ protocols: ["a.ts", "dsl/b"] });
  const cases = [
    [root, ["generat"], "Did you mean generate?"],
    [root, ["generate", "--wach"], "Did you mean --watch?"],
    [root, ["generate", "nope.ts"], "no file at nope.ts"],
    [root, ["generate", "--out", "x"], "--out takes one protocol"],
    [root, ["encode", "a.ts"], "missing required argument"],
    [root, [], "Usage: wirepact"],
    [scratch(), ["check"], "wirepact.config.json"],
  ];
  for (const [cwd, args, expected] of cases) {
    const { status, stderr } = wirepact(cwd, ...args);
    assert.match(stderr, expected);
    assert.is(status, 2);
  }
});

test("each command's help has an example", () => {
  const commands = wirepact(".", "--help")
    .stdout.split("Commands:")[1]
    .match(/(?<=^ {2})(?!help|wirepact)\w+/gm);
  assert.ok(commands.includes("generate"));
  for (const command of commands) {
    const { status, stdout } = wirepact(".", command, "--help");
    assert.match(stdout, new RegExp(`Examples?:\n {2}wirepact ${command}`));
    assert.is(status, 0);
  }
});

test.run();
