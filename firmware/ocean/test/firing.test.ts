import { test } from "uvu";
import * as assert from "uvu/assert";
import { at, cellsOf, FLEET, inBattle, where } from "./support/game.ts";

const armed = (player) => where(player.cells, "Armed");
const WATER = [at(5, 5), at(5, 4), at(5, 3), at(5, 2)];
const salvo = (rules, options) => inBattle({ rules: { salvo: true, ...rules }, ...options });

test("a first press arms a cell, unknown to the brain, and a second fires", () => {
  const game = inBattle({ tap: true });
  const since = game.now;
  game.one.press(at(0, 0));
  assert.equal(armed(game.one), [at(0, 0)]);
  assert.equal(game.wait(4950).sent(0, "toBrain", since), []);
  game.one.press(at(0, 0));
  game.wait(100);
  assert.equal(
    game.players.map((player) => player.cells[at(0, 0)]),
    ["Launching", "Launching"],
  );
});

test("a press on another cell only disarms", () => {
  const game = inBattle();
  game.one.press(at(0, 0), at(0, 1));
  assert.equal(armed(game.one), []);
  game.one.press(at(0, 1));
  assert.equal(armed(game.one), [at(0, 1)]);
  assert.is(game.wait(500).one.mode, "MyTurn");
});

test("the cursor fades over its fifth second, and is then gone, even across the clock's wrap", () => {
  for (const clockOffset of [0, 2 ** 32 - 7000, 2 ** 31 - 7000]) {
    const game = inBattle({ clockOffset });
    game.one.press(at(0, 0));
    const bright = game.one.led(at(0, 0))[0];
    game.wait(3800);
    const reds = Array.from({ length: 5 }, () => game.wait(200).one.led(at(0, 0))[0]);
    assert.is(reds[0], bright);
    assert.ok(
      reds.every((red, i) => red > 0 && (i === 0 || red < reds[i - 1])),
      reds.join(),
    );
    assert.equal(armed(game.wait(195).one), [at(0, 0)]);
    assert.equal(armed(game.wait(5).one), []);
  }
});

test("the dial cancels the cursor", () => {
  const { one } = inBattle();
  one.press(at(0, 0));
  one.click();
  assert.equal(armed(one), []);
});

test("a fired cell flashes, says so, clears the cursor and cannot be armed", () => {
  const game = inBattle();
  const { one, two } = game;
  one.fire(WATER[0]);
  two.fire(WATER[0]);
  const resting = one.led(WATER[0]);
  one.press(at(0, 0), WATER[0]);
  assert.equal(armed(one), []);
  one.mustSay("ALREADY FIRED");
  assert.not.equal(one.led(WATER[0]), resting);
  one.press(WATER[0], WATER[0]);
  game.wait(2000);
  assert.equal([one.mode, one.led(WATER[0]), one.says("ALREADY FIRED")], ["MyTurn", resting, false]);
});

test("both consoles show a result at the same instant, and swap views after the dwell", () => {
  const game = inBattle();
  const { one, two } = game;
  one.launch(at(0, 0));
  game.until(() => one.cells[at(0, 0)] === "Hit" || two.cells[at(0, 0)] === "ShipHit");
  assert.equal([one.cells[at(0, 0)], two.cells[at(0, 0)]], ["Hit", "ShipHit"]);
  const ms = game.until(() => two.mode === "MyTurn");
  assert.ok(ms >= 600 + 1500 && ms < 2250, `${ms} ms`);
  assert.equal([one.mode, where(one.cells, "Ship").length, where(two.cells, "Water").length], ["TheirTurn", 9, 36]);
  two.fire(WATER[0]);
  one.launch(WATER[1]);
  game.wait(600);
  assert.equal([one.cells[WATER[1]], two.cells[WATER[1]]], ["Miss", "TheirMiss"]);
});

test("a press on their turn dims the cell for a moment, and does nothing else", () => {
  const game = inBattle({ tap: true });
  const [since, lit] = [game.now, game.two.led(at(0, 0))];
  game.two.press(at(0, 0), at(0, 0));
  assert.ok(game.wait(50).two.led(at(0, 0))[0] < lit[0] / 2);
  assert.equal(game.wait(400).two.led(at(0, 0)), lit);
  assert.equal(game.sent(1, "toBrain", since), []);
});

test("presses during a shot do nothing, and do not hurry it", () => {
  const [calm, busy] = [false, true].map((presses) => {
    const game = inBattle({ tap: true });
    game.one.launch(at(0, 0));
    while (game.wait(50).one.mode === "Resolving") {
      for (const player of presses ? game.players : []) {
        player.press(at(1, 1), at(1, 1));
        player.unit.pressDial();
      }
    }
    return game.messages;
  });
  assert.equal(busy, calm);
});

test("a shot closes an open menu, and the dial opens none until it has landed", () => {
  const game = inBattle();
  game.two.unit.turnDial(1);
  game.two.mustSay("> Resume");
  game.one.launch(at(0, 0));
  game.wait(200);
  for (const player of game.players) {
    assert.equal([player.mode, player.chosen], ["Resolving", undefined]);
    player.unit.turnDial(1);
    assert.is(player.chosen, undefined);
  }
  game.until(() => game.two.mode === "MyTurn");
  game.two.unit.turnDial(1);
  game.two.mustSay("> Resume");
});

test("with Hit — Fire Again a hit keeps the turn and says so, and a miss passes it", () => {
  const { one, two } = inBattle({ rules: { hitFiresAgain: true } });
  one.fire(at(4, 0));
  one.mustSay("YOUR TURN", "HIT — FIRE AGAIN");
  one.fire(at(4, 1));
  one.mustSay("YOU SANK THEIR DESTROYER", "HIT — FIRE AGAIN");
  one.fire(WATER[0]);
  assert.is(two.mode, "MyTurn");
});

test("the defender always sees and is told of a sinking, and the attacker only with Announce on", () => {
  for (const announceSunk of [true, false]) {
    const game = inBattle({ rules: { announceSunk, hitFiresAgain: true } });
    const { one, two } = game;
    one.fire(at(4, 0));
    one.fire(at(4, 1));
    two.mustSay("THEY SANK YOUR DESTROYER");
    assert.equal(where(two.cells, "ShipSunk"), cellsOf(FLEET[2]));
    assert.equal(where(one.cells, announceSunk ? "Sunk" : "Hit"), cellsOf(FLEET[2]));
    assert.is(one.text.join().includes("SANK"), announceSunk);
    assert.is(game.heard.at(-1), announceSunk ? "Destroyed" : "Hit");
  }
});

test("One-Hit Sink darkens the whole hull, whose cells then count as fired", () => {
  const { one } = inBattle({ rules: { oneHitSink: true, hitFiresAgain: true } });
  one.fire(at(0, 1));
  assert.equal(where(one.cells, "Sunk"), cellsOf(FLEET[0]));
  one.press(at(0, 2));
  one.mustSay("ALREADY FIRED");
});

test("One-Hit Sink with Announce off changes only the struck cell, and the rest still read as hits", () => {
  const game = inBattle({ rules: { oneHitSink: true, hitFiresAgain: true, announceSunk: false } });
  game.one.fire(at(0, 1));
  assert.equal(where(game.two.cells, "ShipSunk"), cellsOf(FLEET[0]));
  game.one.fire(at(0, 2));
  assert.equal(where(game.one.cells, "Hit", "Sunk"), [at(0, 1), at(0, 2)]);
  game.one.fire(at(2, 0));
  game.one.fire(at(4, 0));
  assert.equal(
    game.heard.filter((sound) => sound !== "Fire"),
    ["Hit", "Hit", "Hit", "Destroyed", "Winner"],
  );
});

test("a volley arms up to one cell for each ship afloat, and a second press disarms", () => {
  const { one, two } = salvo({ oneHitSink: true });
  one.press(...WATER);
  one.mustSay("VOLLEY: 3 OF 3 ARMED");
  assert.equal(armed(one), WATER.slice(0, 3).reverse());
  one.press(WATER[0], WATER[1], WATER[2]);
  one.mustSay("VOLLEY: 0 OF 3 ARMED");
  one.fire(at(0, 0));
  two.mustSay("VOLLEY: 0 OF 2 ARMED");
});

test("an empty volley is not fired, and a partial one takes a second press", () => {
  const { one } = salvo();
  one.click();
  one.click();
  one.press(WATER[0]);
  one.click();
  one.mustSay("2 SHOTS UNUSED. PRESS AGAIN TO FIRE");
  one.press(WATER[1]);
  one.click();
  assert.is(one.mode, "MyTurn");
  one.click();
  assert.is(one.mode, "Resolving");
});

test("a volley sounds one FIRE, lands misses first and sinkings last, and lists what sank", () => {
  const game = salvo();
  game.one.fire(at(2, 0), at(2, 1), at(4, 0));
  game.two.fire(WATER[0]);
  game.one.press(at(2, 0));
  game.one.mustSay("ALREADY FIRED", "VOLLEY: 0 OF 3 ARMED");
  game.sounds.length = 0;
  game.one.fire(at(2, 2), at(4, 1), WATER[0]);
  assert.equal(game.heard, ["Fire", "Miss", "Destroyed", "Destroyed"]);
  game.one.mustSay("YOU SANK THEIR CRUISER AND DESTROYER", "2 HITS, 1 MISS");
  game.two.mustSay("THEY SANK YOUR CRUISER AND DESTROYER");
});

test("one volley can sink all eight ships, and the panel names them all", () => {
  const game = salvo({ oneHitSink: true }, { size: "Twelve", fleets: [null, null], tap: true });
  game.one.launch(...game.last(1, "Fleet").ships.map((ship) => ship.bow));
  game.until(() => where(game.one.cells, "Launching").length === 8);
  game.until(() => where(game.one.cells, "Launching").length === 0);
  const names = "LEVIATHAN, DREADNOUGHT, CARRIER, BATTLESHIP, FRIGATE, CRUISER, SUBMARINE AND DESTROYER";
  game.wait(100).one.mustSay(`YOU SANK THEIR ${names}`);
  game.two.mustSay(`THEY SANK YOUR ${names}`);
});

test("however many ships a volley sinks, both panels still say so once the turn has passed", () => {
  for (let count = 1; count < 8; count++) {
    const game = salvo({ oneHitSink: true }, { size: "Twelve", fleets: [null, null], tap: true });
    const { ships } = game.last(1, "Fleet");
    game.one.fire(...ships.slice(0, count).map((ship) => ship.bow));
    assert.match(game.one.text.join(), new RegExp(`YOU SANK (THEIR LEVIATHAN|${count} OF THEIR SHIPS)`));
    assert.match(game.two.text.join(), new RegExp(`THEY SANK (YOUR LEVIATHAN|${count} OF YOUR SHIPS)`));
  }
});

test("under Salvo a hit does not keep the turn, whatever is stored", () => {
  const { one, two } = salvo({ hitFiresAgain: true });
  one.fire(at(0, 0));
  assert.is(two.mode, "MyTurn");
});

test.run();
