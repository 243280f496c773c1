import { test } from "uvu";
import * as assert from "uvu/assert";
import * as ocean from "../../../generated/ocean/ts/index.ts";
import { at, atTitle, finished, FLEET, Game, inBattle, inMenu, placing, where } from "./support/game.ts";

const modes = (game) => game.players.map((player) => player.mode);
const toggles = (player) => player.text.filter((line) => /^\[(YES|NO)\]$/.test(line)).join("");

test("both consoles show the title from power-up", () => {
  const game = new Game();
  assert.equal(modes(game), ["Title", "Title"]);
  game.wait(3000);
  for (const player of game.players) player.mustSay("OCEAN BATTLE", "PRESS THE DIAL TO HOST");
});

test("whoever presses first hosts and fires first, from either port", () => {
  for (const port of [0, 1]) {
    const game = atTitle();
    const [host, guest] = [game.players[port], game.players[1 - port]];
    host.unit.pressDial();
    game.wait(5);
    guest.click();
    assert.equal([host.mode, guest.mode], ["HostMenu", "Standby"]);
    guest.mustSay(`PLAYER ${port + 1} IS HOSTING`);
    host.choose("Start Game", "6 x 6");
    for (const player of [guest, host]) player.choose("Auto", "OK");
    assert.equal([host.mode, guest.mode], ["MyTurn", "TheirTurn"]);
  }
});

test("a console does not change mode until the brain answers", () => {
  const game = atTitle();
  game.one.cable.plugged = false;
  game.one.click();
  assert.is(game.one.mode, "Title");
});

test("the host's lists have the spec's rows and defaults, and each ends with a way back", () => {
  const game = inMenu({ volume: null });
  const { one } = game;
  one.mustSay("Start Game", "Rules", "Brightness: 6", "Back to Title");
  one.choose("Rules");
  one.mustSay("Hit — Fire Again", "Salvo", "One-Hit Sink", "Ships Can Touch", "Announce Ship Sunk");
  assert.is(toggles(one), "[NO][NO][NO][YES][YES]");
  one.choose("< back >", "Start Game");
  one.mustSay("6 x 6", "8 x 8", "10 x 10", "12 x 12");
  one.choose("< back >", "Back to Title");
  assert.equal(modes(game), ["Title", "Title"]);
});

test("Salvo greys out Hit — Fire Again, says why, and gives it back", () => {
  const { one, two } = inMenu();
  one.choose("Rules", "Hit — Fire Again");
  two.mustSay("Rules: Fire-Again");
  one.choose("Salvo", "Hit — Fire Again");
  one.mustSay("Fire Again is off while Salvo is on");
  two.mustSay("Rules: Salvo");
  assert.is(toggles(one), "[NO][YES][NO][YES][YES]");
  one.choose("Salvo");
  assert.is(toggles(one), "[YES][NO][NO][YES][YES]");
});

test("the guest sees the rules that are not the defaults, on standby and while placing", () => {
  const { one, two } = inMenu();
  two.mustSay("Rules: Standard");
  one.choose("Rules", "Salvo", "Ships Can Touch", "< back >");
  two.mustSay("Rules: Salvo · No-Touch");
  one.choose("Start Game", "6 x 6");
  two.mustSay("Auto", "Rules: Salvo · No-Touch");
  two.choose("Manual");
  two.mustSay("Rules: Salvo · No-Touch");
});

test("brightness is each console's own, stays from 1 to 10, and crosses no link", () => {
  const game = inMenu({ tap: true });
  const since = game.now;
  game.one.choose("Brightness");
  game.one.unit.turnDial(1000);
  game.one.mustSay("Brightness: 10");
  game.two.mustSay("Brightness: 6");
  game.two.unit.turnDial(-1000);
  game.two.mustSay("Brightness: 1");
  assert.ok(game.one.unit.backlight() > 10 * game.two.unit.backlight() && game.two.unit.backlight() > 0);
  assert.equal(game.wait(1000).since(since), []);
});

test("settings survive a power cut where they are owned, and a game does not", () => {
  const game = inMenu({ volume: null });
  game.one.choose("Rules", "One-Hit Sink", "< back >", "Start Game");
  game.one.pointAt("8 x 8");
  game.table.brain.turnDial(2);
  game.two.unit.turnDial(-2);
  game.one.unit.pressDial();
  game.wait(50);
  const units = [game.table.brain, ...game.table.consoles];
  for (const on of [false, true]) for (const unit of units) unit.powered = on;
  assert.equal(modes(game.wait(600)), ["Title", "Title"]);
  assert.ok(game.table.brain.text().includes("5"));
  game.two.click();
  game.two.mustSay("Brightness: 4", "Rules: One-Hit");
  game.one.mustSay("Brightness: 6");
  game.two.choose("Start Game");
  assert.is(game.two.chosen, "8 x 8");
  assert.equal(ocean.decodeConsoleSettings(game.flash.get("console2")), { brightness: 4 });
});

test("damaged settings give the defaults, and are left as they were", () => {
  const junk = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9);
  const game = inMenu({
    flash: new Map([
      ["brain", junk],
      ["console1", junk],
    ]),
  });
  game.one.mustSay("Brightness: 6", "Rules: Standard");
  assert.equal([...game.flash.values()], [junk, junk]);
});

test("turning the dial in play opens the menu, unknown to the brain", () => {
  const game = inBattle({ tap: true });
  const since = game.now;
  game.one.unit.turnDial(1);
  game.one.mustSay("Brightness: 6", "End Game", "> Resume");
  game.one.choose("End Game");
  game.one.mustSay("Restart", "Back to Title");
  game.one.choose("< back >", "Resume");
  game.one.mustSay("YOUR TURN");
  assert.equal(game.since(since), []);
});

test("either player ends the game at once, and the other is told who", () => {
  for (const port of [0, 1]) {
    const game = inBattle();
    game.players[port].choose("End Game", "Back to Title");
    assert.equal(modes(game), ["Title", "Title"]);
    game.players[1 - port].mustSay(`PLAYER ${port + 1} ENDED THE GAME`);
    assert.not.ok(game.players[port].text.join().includes("ENDED"));
  }
});

test("Restart keeps the size and rules, and has both fleets placed again", () => {
  const game = inBattle({ rules: { oneHitSink: true } });
  game.one.fire(at(0, 0));
  game.two.choose("End Game", "Restart");
  game.one.mustSay("PLAYER 2 ENDED THE GAME", "Rules: One-Hit", "> Auto");
  for (const player of game.players) assert.is(where(player.cells, "Water").length, 36);
});

test("a game can be left during placement, and a restart there clears a half-placed fleet", () => {
  const game = placing();
  game.two.placeByHand(FLEET.slice(0, 1));
  game.one.choose("Menu", "End Game", "Restart");
  assert.equal(where(game.two.cells, "Ship"), []);
  game.two.choose("Menu", "End Game", "Back to Title");
  assert.equal(modes(game), ["Title", "Title"]);
});

test("game over shows each player's own fleet on the grid, and sends the opponent's whole layout", () => {
  const game = finished({ tap: true });
  game.one.mustSay("YOU WIN", "THEIR FLEET", "3 hits in 3 shots");
  game.two.mustSay("YOU LOSE", "1 hit in 2 shots");
  assert.equal([where(game.one.cells, "Ship").length, where(game.two.cells, "ShipSunk").length], [7, 9]);
  assert.equal(game.last(1, "Reveal").theirShips, FLEET);
  assert.equal(game.last(1, "Inset").cells, game.one.cells);
});

test("both see the three options, and only the host chooses", () => {
  const game = finished();
  for (const player of game.players) player.mustSay("Rematch", "New Game", "Back to Title");
  game.two.click();
  assert.equal(modes(game), ["GameOver", "GameOver"]);
  game.one.choose("Back to Title");
  game.two.click();
  assert.equal(modes(game), ["Standby", "HostMenu"]);
});

test("Rematch keeps the fleets, and New Game does not", () => {
  const again = finished();
  again.one.choose("Rematch");
  assert.equal(modes(again), ["MyTurn", "TheirTurn"]);
  assert.equal([where(again.one.cells, "Water").length, where(again.two.cells, "Ship").length], [36, 9]);
  again.one.fire(at(0, 3));
  again.one.mustSay("YOU SANK THEIR BATTLESHIP");

  const fresh = finished();
  fresh.one.choose("New Game");
  for (const player of fresh.players) player.mustSay("> Auto", "Rules: One-Hit");
  assert.equal(where(fresh.two.cells, "Water").length, 36);
});

test.run();
