import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../../generator/package-root.ts";
import { wirepact } from "../../../testing/cli.ts";
import { scratch } from "../../../testing/scratch.ts";
import { buildCores } from "../table/build.ts";
import { compile, cores } from "./support/cores.ts";
import { at, Game, inBattle, where } from "./support/game.ts";

const EDITS = [
  ["flow.ts", '{ guard: "keepsTurn", target: "Aiming" },', ""],
  ["modes.ts", 'TheirTurn: { on: { PressCell: { actions: "showNotNow" } } },', "TheirTurn: {},"],
  ["aiming.ts", 'Fading: { after: { [FADE_MS]: "#Idle" } },', "Fading: {},"],
  ["wording.ts", '"ALREADY FIRED"', '"NOT THERE AGAIN"'],
  ["palette.ts", "Water: rgb(0x000030)", "Water: rgb(0x001030)"],
  ["board.ts", "Leviathan: 7", "Leviathan: 8"],
];

function editedCores() {
  const folder = scratch();
  cpSync(packagePath("dsl", "ocean"), join(folder, "ocean"), { recursive: true });
  for (const [name, from, to] of EDITS) {
    const file = join(folder, "ocean", name);
    const source = readFileSync(file, "utf8");
    assert.ok(source.includes(from), `${name} no longer has ${from}`);
    writeFileSync(file, source.replace(from, to));
  }
  const { status, output } = wirepact(folder, "generate", "ocean/index.ts");
  assert.is(status, 0, output);
  return compile(buildCores(join(folder, "generated", "ocean")));
}

const edited = editedCores();

function observe(cores) {
  const game = inBattle({ cores, rules: { hitFiresAgain: true } });
  const { one, two } = game;
  const waterHasGreen = one.led(at(5, 5))[1] > 0;
  two.press(at(0, 0));
  const dimsOnTheirTurn = two.led(at(0, 0))[0] === 0;
  one.press(at(5, 5));
  const cursorExpires = where(game.wait(6000).one.cells, "Armed").length === 0;
  one.click();
  one.fire(at(0, 0));
  const hitKeepsTurn = one.mode === "MyTurn";
  if (!hitKeepsTurn) two.fire(at(5, 5));
  one.press(at(0, 0));
  const refusal = one.text.find((line) => /ALREADY|THERE/.test(line));
  return { hitKeepsTurn, dimsOnTheirTurn, cursorExpires, refusal, waterHasGreen };
}

test("deleting transitions, and changing a string and a colour, changes the game with no edit to the C", () => {
  assert.equal(observe(cores), {
    hitKeepsTurn: true,
    dimsOnTheirTurn: true,
    cursorExpires: true,
    refusal: "ALREADY FIRED",
    waterHasGreen: false,
  });
  assert.equal(observe(edited), {
    hitKeepsTurn: false,
    dimsOnTheirTurn: false,
    cursorExpires: false,
    refusal: "NOT THERE AGAIN",
    waterHasGreen: true,
  });
});

test("a console built from other fleets than the brain says so, and takes no input", () => {
  const { one, two } = new Game({ cores: { brain: cores.brain, console: edited.console } }).wait(2000);
  one.click();
  for (const player of [one, two]) player.mustSay("FIRMWARE MISMATCH");
});

test.run();
