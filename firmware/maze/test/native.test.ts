import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as maze from "../../../generated/maze/ts/index.ts";
import { packagePath } from "../../../generator/package-root.ts";
import { NATIVE, run, sourcesOf, WARNINGS } from "../../../testing/compilers.ts";
import { scratch } from "../../../testing/scratch.ts";
import { seededRandom } from "../sim/bot/duel.ts";
import { Table } from "./support/table.ts";

const core = packagePath("firmware", "maze", "core");
const generated = packagePath("generated", "maze");
const filesIn = (folder, ending) =>
  readdirSync(folder).flatMap((file) => (file.endsWith(ending) ? join(folder, file) : []));
const flags = ["-std=c11", ...[core, generated].map((folder) => `-I${join(folder, "include")}`)];

let program;
function replay(script) {
  if (!program) {
    program = join(scratch(), "replay");
    const main = packagePath("firmware", "maze", "test", "support", "replay.c");
    run("gcc", [
      ...flags,
      ...NATIVE.flags,
      main,
      ...filesIn(core, ".c"),
      ...sourcesOf({ folder: generated }),
      "-o",
      program,
    ]);
  }
  const [size, hash] = run(program, [], { input: script }).split(" ").map(Number);
  return { size, hash };
}

/** Clients come, go and ask for things at random. Gives the script for replay.c, and what WebAssembly made of it. */
function monkeys(turns) {
  let [drawn, hash] = [0, 0];
  const table = new Table({
    seed: undefined,
    fillRandom: (bytes) => bytes.forEach((_, i) => (bytes[i] = ++drawn % 251)),
  });
  const [lines, ids] = [[], new Map()];
  const record = (method, line) => {
    const original = table.core[method].bind(table.core);
    table.core[method] = (...args) => (lines.push(line(...args)), original(...args));
  };
  record("tick", (now) => `t ${now}`);
  record("closed", (wire) => `c ${ids.get(wire)}`);
  record("receive", (wire, bytes) => `r ${ids.get(wire)} ${bytes.length} ${bytes.join(" ")}`);
  record("accept", (wire) => {
    const send = wire.send.bind(wire);
    wire.send = (packet) => (packet.forEach((byte) => (hash = (hash * 31 + byte) >>> 0)), send(packet));
    return `a ${ids.set(wire, ids.size + 1).size}`;
  });

  const random = seededRandom(1);
  const anyOf = (choices) => choices[Math.floor(random() * choices.length)];
  const [tokens, phases] = [[Array(16).fill(0)], new Set()];
  const side = () => anyOf([12, 13, 33, 64]);
  const requests = {
    guest: () => [
      ["Join", { name: anyOf(["Ёж", "ёж", " ", "😀".repeat(16), "a b\u200b"]) }],
      ["Resume", { token: anyOf(tokens.slice(-3)) }],
      ["Observe"],
      ["BeginSetup"],
    ],
    player: () => [
      ["Start"],
      ["PlayAgain"],
      ["Configure", { rules: { width: side(), height: side(), moveIntervalMs: 20 } }],
    ],
    observer: () => [["Leave"]],
  };
  let clients = [];
  for (let turn = 0; turn < turns; turn++) {
    clients = clients.filter(({ wire }) => wire.isOpen);
    if (clients.length === 0 || random() < 0.03) clients.push(table.guest());
    const [client, chance] = [anyOf(clients), random()];
    const { role, phase } = client.link;
    if (phase !== "up") continue;
    if (chance < 0.01) client.disconnect();
    else if (chance < 0.015 && role === "player") client.ask("Leave");
    else if (chance < 0.017) table.advance(61_000);
    else if (chance < 0.3 || role !== "player") client.ask(...anyOf(requests[role]()));
    else if (chance < 0.35) client.send("DropKey");
    else table.step(client, ...Array(anyOf([1, 5])).fill(anyOf(maze.directionMembers)));
    if (role === "guest" && client.link.role === "player") tokens.push(client.token);
    phases.add(client.status.phase);
    assert.ok(clients.filter(({ link, wire }) => wire.isOpen && link.role === "player").length <= 2);
    table.advance(anyOf([0, 10, 300]));
  }
  return { script: lines.join("\n"), hash, phases };
}

test("under ASan and UBSan, random clients are sent the same bytes as by WebAssembly", () => {
  const { script, hash, phases } = monkeys(process.env.THOROUGH ? 100_000 : 4000);
  assert.equal([...phases].sort(), ["Countdown", "Finished", "Paused", "Running", "Waiting"]);
  assert.is(replay(script).hash, hash);
});

test("the core's memory, which holds a 64x64 maze and all eight links, is under 64 KiB", () => {
  const { size } = replay("");
  assert.ok(size > 64 * 64 && size < 64 * 1024, `${size} bytes`);
});

test("the core is free of warnings, has no other memory or large frame, and calls nothing but string.h", () => {
  const cwd = scratch();
  run("gcc", [...flags, ...WARNINGS, "-Os", "-fno-pie", "-fstack-usage", "-c", ...filesIn(core, ".c")], { cwd });
  const symbols = run("nm", ["-P", ...filesIn(cwd, ".o")])
    .split("\n")
    .map((line) => line.split(" "));
  const named = (kinds) => symbols.filter(([, kind]) => kinds.includes(kind)).map(([name]) => name);
  assert.equal(named(["b", "B", "d", "D", "C"]), []);
  assert.equal(
    named(["U"]).filter((name) => !/^(maze|mem(cpy|move|set|cmp)$|strlen$|__stack_chk)/.test(name)),
    [],
  );
  const frames = filesIn(cwd, ".su").flatMap((file) => readFileSync(file, "utf8").trim().split("\n"));
  assert.equal(
    frames.filter((line) => Number(line.split("\t")[1]) > 512),
    [],
  );
});

test.run();
