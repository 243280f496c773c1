import { test } from "uvu";
import * as assert from "uvu/assert";
import { at, cellsOf, finished, FLEET, Game, inBattle, inMenu, placing, where } from "./support/game.ts";

const state = (player) => [player.mode, player.cells, player.text];

function unplug(player, ms = 1500) {
  player.cable.plugged = false;
  player.game.wait(ms);
}

function replug(player) {
  player.cable.plugged = true;
  player.game.wait(1000);
}

function reboot(player) {
  player.unit.powered = false;
  player.unit.powered = true;
  player.game.wait(1000);
}

test("after four missed heartbeats the grid is dark, the panel says so, and input is inert", () => {
  const game = inBattle();
  const { one, two } = game;
  const before = state(one);
  one.cable.plugged = false;
  const ms = game.until(() => one.mode === "LinkLost");
  assert.ok(ms > 750 && ms <= 1010, `${ms} ms`);
  one.press(at(0, 0), at(0, 0));
  one.unit.turnDial(1);
  one.click();
  one.mustSay("LINK LOST — CHECK CABLE");
  assert.is(Math.max(...one.unit.leds()), 0);
  two.mustSay("PLAYER 1 IS UNPLUGGED");
  replug(one);
  assert.equal(state(one), before);
});

test("a console that never finds the brain says so", () => {
  const game = new Game();
  unplug(game.one);
  assert.is(game.one.mode, "LinkLost");
  replug(game.one);
  assert.is(game.one.mode, "Title");
});

test("on reconnection the brain pushes Config, the mode and all cells, in that order", () => {
  const game = inBattle({ tap: true });
  unplug(game.two);
  const since = game.now;
  replug(game.two);
  const pushed = game.sent(1, "toConsole", since).map((seen) => seen.message);
  assert.equal(pushed.slice(0, 3), ["Config", "SetMode", "CellsAll"]);
});

test("a rebooted console shows the same pixels as before, in play and at game over", () => {
  const playing = inBattle();
  playing.one.fire(at(0, 0));
  for (const player of [...playing.players, ...finished().players]) {
    player.game.wait(1000);
    const look = () =>
      [state(player), Buffer.from(player.unit.panel()).toString("hex"), player.unit.leds().join()].join();
    const before = look();
    reboot(player);
    assert.ok(look() === before, player.mode);
  }
});

test("a half-placed fleet outlasts a pulled cable, and a suggested one a reboot", () => {
  const { one, two } = placing();
  one.placeByHand(FLEET.slice(0, 1));
  one.press(at(2, 0));
  two.choose("Auto");
  const before = [one, two].map(state);
  unplug(one);
  replug(one);
  reboot(two);
  assert.equal([one, two].map(state), before);
});

test("a half-placed fleet is dropped if the game was restarted meanwhile", () => {
  const { one, two } = placing();
  one.placeByHand(FLEET.slice(0, 1));
  unplug(one);
  two.choose("Menu", "End Game", "Restart");
  replug(one);
  assert.equal(where(one.cells, "Ship"), []);
  one.mustSay("PLAYER 2 ENDED THE GAME");
});

test("a shot that lands while the defender is unplugged is there on their return", () => {
  const { one, two } = inBattle();
  unplug(two);
  one.fire(at(0, 0));
  replug(two);
  two.mustSay("YOUR TURN", "THEY HIT YOUR BATTLESHIP");
});

test("a guest is not stranded by a host who is unplugged in the menu or at game over", () => {
  const lobby = inMenu();
  unplug(lobby.one);
  lobby.two.click();
  replug(lobby.one);
  assert.equal([lobby.one.mode, lobby.two.mode], ["Standby", "HostMenu"]);

  const over = finished();
  unplug(over.one);
  over.two.choose("Back to Title");
  assert.is(over.two.mode, "Title");
});

test("a brain that loses power takes both consoles back to the title", () => {
  const game = inBattle();
  game.table.brain.powered = false;
  assert.equal(
    game.wait(1100).players.map((player) => player.mode),
    ["LinkLost", "LinkLost"],
  );
  game.table.brain.powered = true;
  assert.equal(
    game.wait(1000).players.map((player) => player.mode),
    ["Title", "Title"],
  );
});

function rebootBrain(game) {
  game.table.brain.powered = false;
  game.wait(1100).table.brain.powered = true;
  game.wait(1000);
}

test("after the brain alone loses power, the next game starts with no ships placed", () => {
  for (const game of [inBattle(), finished()]) {
    rebootBrain(game);
    game.one.click();
    game.one.choose("Start Game", "6 x 6");
    for (const player of game.players) assert.equal([player.chosen, where(player.cells, "Ship")], ["Auto", []]);
  }
});

test("the brain's rounds do not start from the same number at each boot", () => {
  const game = new Game({ tap: true });
  const rounds = [1, 2, 3].map(() => (rebootBrain(game), game.last(0, "SetMode").round));
  assert.is(new Set(rounds).size, 3);
});

test("a shot that is confirmed on a dead cable is shown as sent, and lands once when the link is back", () => {
  for (const salvo of [false, true]) {
    const game = inBattle({ rules: { salvo } });
    const { one, two } = game;
    const cells = salvo ? [at(0, 0), at(0, 1), at(0, 2)] : [at(0, 0)];
    one.cable.plugged = false;
    one.press(...cells, ...(salvo ? [] : cells));
    one.click();
    one.press(at(5, 5), at(5, 5));
    one.mustSay("SENDING YOUR SHOT");
    assert.equal(where(one.cells, "Launching", "Armed"), cells);
    unplug(one);
    replug(one);
    game.until(() => two.mode === "MyTurn");
    assert.equal(where(game.wait(300).one.cells, "Launching"), []);
    two.fire(at(5, 5));
    assert.equal(where(one.cells, "Hit", "Miss"), cells);
  }
});

/** Player 1's shot reaches the brain, and nothing comes back. */
function fireUnanswered(game, cell) {
  game.one.press(cell, cell);
  game.until(() => game.table.brain.modeOf(0) === "Resolving");
  unplug(game.one, 5000);
}

test("a shot that arrived just before the link was lost is not fired again, in that battle or in a rematch", () => {
  const game = inBattle({ rules: { hitFiresAgain: true, oneHitSink: true }, tap: true });
  const { one, two } = game;
  fireUnanswered(game, at(0, 0));
  replug(one);
  one.fire(at(2, 0));
  fireUnanswered(game, at(4, 0));
  two.choose("Rematch");
  replug(one);
  one.mustSay("Press a cell to aim");
  assert.is(game.sent(0, "toBrain").filter(({ message }) => message === "Fire").length, 3);
});

test("at 3% noise, every confirmed shot lands", () => {
  for (let seed = 0; seed < 10; seed++) {
    const game = inBattle({ seed, rules: { hitFiresAgain: true } });
    const { one } = game;
    one.cable.noise = 0.03;
    for (const cell of FLEET.flatMap(cellsOf).slice(0, 8)) {
      game.until(() => one.says("Press a cell to aim") && one.cells[cell] === "Water", 600_000);
      one.press(cell, cell);
      game.until(() => ["Hit", "Sunk"].includes(one.cells[cell]), 600_000);
    }
  }
});

test("a console promises no game that the brain may have lost, and says when it has", () => {
  const game = inBattle();
  game.table.brain.powered = false;
  game.wait(1100).one.mustSay("Play resumes unless the brain lost power");
  rebootBrain(game);
  game.one.mustSay("THE GAME ENDED WITH THE LINK DOWN");
  game.one.click();
  game.one.choose("Back to Title");
  game.one.mustSay("PLAYER 1");
});

test.run();
