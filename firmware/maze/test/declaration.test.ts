import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatNotice } from "../../../generated/maze/ts/index.ts";
import { packagePath } from "../../../generator/package-root.ts";
import { contentsOf, wirepact } from "../../../testing/cli.ts";
import { importGenerated } from "../../../testing/generated.ts";
import { scratch } from "../../../testing/scratch.ts";
import { buildCore } from "../sim/core.ts";
import { probedFolders } from "./support/probe.ts";
import { Table } from "./support/table.ts";

const EDITS = [
  ["match.ts", 'on: { Escape: { target: "Finished", assign: { outcome: "DrawAtExit" } } },', ""],
  ["match.ts", 'on: { Leave: "Waiting" },', ""],
  ["match.ts", "[RECONNECT_SECONDS * 1000]", "10_000"],
  ["match.ts", "assign: { countdownMs: COUNTDOWN_SECONDS * 1000 }", "assign: { countdownMs: 1000 }"],
  ["notices.ts", "Выход открыт! Ещё один шаг наружу", "Свобода близко"],
];

const files = contentsOf(packagePath("dsl", "maze"));
for (const [file, from, to] of EDITS) {
  assert.ok(files[file].includes(from), `${file} no longer has: ${from}`);
  files[file] = files[file].replace(from, to);
}
const project = scratch(files);
const { status, output } = wirepact(project, "generate", "index.ts");
assert.is(status, 0, output);
const folder = join(project, "generated", "maze");
const edited = buildCore(probedFolders(folder));

/** What a scenario gives in the game as declared, and in the edited one. The hand-written C is the same in both. */
const inBoth = (scenario) => [new Table(), new Table({ module: edited })].map(scenario);

test("without the draw window's transition on a second exit, there is no draw", () => {
  const results = inBoth((table) => {
    const [first, second] = table.run().openBothExits();
    table.one.move(first);
    table.two.move(second);
    table.advance(201);
    return table.one.status.result.kind;
  });
  assert.equal(results, ["DrawAtExit", "Won"]);
});

test("without the transition on Leave, a match goes on when a player leaves", () => {
  const phases = inBoth((table) => (table.run().two.ask("Leave"), table.one.status.phase));
  assert.equal(phases, ["Waiting", "Running"]);
});

test("the declared timers are the countdown and the reconnect clock", () => {
  const counting = inBoth((table) => (table.countDown().advance(1000), table.one.status.phase));
  assert.equal(counting, ["Countdown", "Running"]);
  const waiting = inBoth((table) => (table.run().two.disconnect(), table.advance(10_000), table.one.status.phase));
  assert.equal(waiting, ["Paused", "Finished"]);
});

test("a reworded notice is what the player reads", async () => {
  const formatters = [formatNotice, (await importGenerated({ folder })).formatNotice];
  const texts = inBoth((table, i) => {
    table.run().enterExit(table.one, "One", "One");
    return formatters[i](table.one.last("Say").notice, "ru");
  });
  assert.equal(texts, ["Выход открыт! Ещё один шаг наружу", "Свобода близко"]);
});

test.run();
