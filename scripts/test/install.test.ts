import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../generator/package-root.ts";
import { succeedIn } from "../../testing/cli.ts";
import { scratch, writeFiles } from "../../testing/scratch.ts";

function tarball() {
  const folder = scratch();
  const packed = succeedIn(packagePath(), ["npm", "pack", "--json", "--pack-destination", folder]);
  return [join(folder, JSON.parse(packed.stdout)[0].filename)];
}

/** What follows `npm install --global`. npm packs a path or a clone too, so one way is enough for a quick run. */
const WAYS = {
  "its tarball": tarball,
  ...(process.env.THOROUGH && {
    "its path": () => ["--install-links", packagePath()],
    "its git URL": () => [`git+${pathToFileURL(packagePath())}`],
  }),
};

/** Each command in turn, in one new project, and what it must print. `inspect` does not end, so it is run apart. */
const SESSION = [
  ["init", /Made a project/],
  ["generate", /up to date/],
  ["check", /up to date/],
  ["bundle web/page.ts --out build/page.js", /bytes written/],
  ['encode lamp.ts Light {"update":{"kind":"Change","value":{"level":2}}}', /^01 0d 00$/im],
  ["decode lamp.ts 010d00", /"level": 2/],
  ["embed web --out build/page.c", /page\.c/],
  ["release 1.0", /froze release 1\.0/],
  ["diff schemas/lamp/releases/1.0.json lamp.ts", /^lamp: compatible/],
  ["retire 1.0", /retired/],
  ["import car.dbc", /Wrote car\.ts: 1 message/],
];

async function inspectorPage(program, cwd) {
  const child = spawn(program, ["inspect", "--port", "0"], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  try {
    for await (const line of createInterface(child.stdout)) return await (await fetch(/http:\S+/.exec(line)[0])).text();
  } finally {
    child.kill();
    await exited;
  }
}

for (const [way, source] of Object.entries(WAYS)) {
  test(`installed from ${way}, every command works and has an example in its help`, async () => {
    const [prefix, project] = [scratch(), scratch()];
    succeedIn(prefix, [
      "npm",
      "install",
      "--global",
      "--prefix",
      prefix,
      "--prefer-offline",
      "--no-audit",
      ...source(),
    ]);
    const program = join(prefix, "bin", "wirepact");
    const printedBy = (line) => succeedIn(project, [program, ...line.split(" ")]).stdout;

    const commands = /^Commands:\n([^]*?)\n\n/m.exec(printedBy("--help"))[1].match(/(?<=^ {2})(?!help)\w+/gm);
    // Those that need a server, or are one, have tests of their own.
    const others = ["call", "dev", "inspect"];
    assert.equal(commands.toSorted(), [...SESSION.map(([line]) => line.split(" ")[0]), ...others].sort());
    for (const command of commands) {
      assert.match(printedBy(`${command} --help`), new RegExp(`^Examples?:\n  wirepact ${command}\\b`, "m"));
    }
    for (const [line, expected] of SESSION) {
      if (line.startsWith("import")) writeFiles(project, { "car.dbc": "BO_ 1 Idle: 0 Engine" });
      assert.match(printedBy(line), expected);
    }
    assert.match(await inspectorPage(program, project), /<script/);
  });
}

test.run();
