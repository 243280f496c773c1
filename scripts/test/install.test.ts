import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../generator/package-root.ts";
import { contentsOf, succeedIn, wirepact } from "../../testing/cli.ts";
import { scratch, writeFiles } from "../../testing/scratch.ts";

function tarball() {
  const folder = scratch();
  const packed = succeedIn(packagePath(), ["npm", "pack", "--json", "--pack-destination", folder]);
  return [join(folder, JSON.parse(packed.stdout)[0].filename)];
}

/** What follows `npm install --global`. A git URL gives the last commit. */
const WAYS = {
  "its tarball": tarball,
  "its git URL": () => [`git+${pathToFileURL(packagePath())}`],
  ...(process.env.THOROUGH && { "its path": () => ["--install-links", packagePath()] }),
};

/** What the other commands must print, in turn. Their code is all in one bundle, so one way of installing runs them. */
const SESSION = [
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

/** Runs a command that serves, and gives `use` its address. */
async function serving(program, command, cwd, use) {
  const child = spawn(program, [command, "--port", "0"], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  try {
    for await (const line of createInterface(child.stdout)) {
      const [address] = /http:\S+/.exec(line) ?? [];
      if (address) return await use(address);
    }
    assert.unreachable(`${command} gave no address.`);
  } finally {
    child.kill();
    await exited;
  }
}

const textAt = async (url) => (await fetch(url)).text();

for (const [way, source] of Object.entries(WAYS)) {
  test(`installed from ${way}, it makes a project, generates each target and stands in for the device`, async () => {
    const [prefix, project] = [scratch(), scratch()];
    const options = ["--global", "--prefix", prefix, "--prefer-offline", "--no-audit"];
    succeedIn(prefix, ["npm", "install", ...options, ...source()]);
    const program = join(prefix, "bin", "wirepact");
    const printedBy = (line) => succeedIn(project, [program, ...line.split(" ")]).stdout;

    assert.match(printedBy("init"), /Made a project/);
    printedBy("generate --target arduino --target python");
    const written = contentsOf(join(project, "generated", "lamp"));
    for (const file of ["include/lamp.h", "ts/index.ts", "arduino/lamp/library.properties", "py/pyproject.toml"])
      assert.ok(written[file], file);

    await serving(program, "dev", project, async (address) => {
      assert.match(await textAt(address), /Turn on/);
      assert.match(await textAt(`${address}__wirepact/`), /<script/);
      assert.match(wirepact(project, "call", "lamp.ts", address, "Light", '{"level": 7}').output, /"level": 7/);
    });

    if (source !== tarball) return;
    // The package lacks no file that the checkout generates from.
    assert.is(wirepact(project, "check").status, 0);
    writeFiles(project, { "car.dbc": "BO_ 1 Idle: 0 Engine" });
    for (const [line, expected] of SESSION) assert.match(printedBy(line), expected);
    await serving(program, "inspect", project, async (address) => assert.match(await textAt(address), /<script/));
  });
}

test("every command is tried above, and has an example in its help", () => {
  const help = (...command) => wirepact(packagePath(), ...command, "--help").stdout;
  const commands = /^Commands:\n([^]*?)\n\n/m.exec(help())[1].match(/(?<=^ {2})(?!help)\w+/gm);
  const tried = [...SESSION.map(([line]) => line.split(" ")[0]), "call", "dev", "generate", "init", "inspect"];
  assert.equal(commands.toSorted(), tried.sort());
  for (const command of commands) assert.match(help(command), new RegExp(`^Examples?:\n  wirepact ${command}\\b`, "m"));
});

test.run();
