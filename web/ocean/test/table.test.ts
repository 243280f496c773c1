import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  decodeBrainSettings,
  defaultRules,
  encodeBrainSettings,
  SoundLengthMs,
} from "../../../generated/ocean/ts/index.ts";
import { DESKTOP, openSite, PHONE } from "./visit.ts";

const blockStorage = `Object.defineProperty(window, "localStorage", { get() { throw new Error("blocked"); } });`;
const SMALL_PHONE = { ...PHONE, script: blockStorage };

const site = await openSite();
test.after.each(() => assert.equal(site.takeFaults(), []));
test.after(site.close);

async function startGame() {
  const table = await site.visit();
  const [one, two] = table.players;
  await one.host("6 x 6");
  const fleets = [await one.autoPlace(), await two.autoPlace()];
  await one.sees("YOUR TURN");
  return { ...table, one, two, fleets };
}

test("a game is played to the end, by mouse against keyboard, with lights and sound", async () => {
  const { page, one, two, fleets, pass, sounds } = await startGame();
  const water = await two.cells("water");
  assert.is(fleets[1].length, 9);
  const misses = [...water, ...fleets[1]].filter((cell) => !fleets[0].includes(cell));

  async function fireByKeys(cell) {
    await two.sees("YOUR TURN");
    await page.keyboard.press("2");
    const from = await page.evaluate("document.activeElement.ariaLabel");
    const right = cell.charCodeAt(0) - from.charCodeAt(0);
    const down = parseInt(cell.slice(1)) - parseInt(from.slice(1));
    const across = Array(Math.abs(right)).fill(right < 0 ? "ArrowLeft" : "ArrowRight");
    const along = Array(Math.abs(down)).fill(down < 0 ? "ArrowUp" : "ArrowDown");
    for (const key of [...across, ...along, "Enter", "Space"]) await page.keyboard.press(key);
    await pass(250);
  }
  for (const [turn, cell] of fleets[1].entries()) {
    await one.fire(cell);
    if (turn < 8) await fireByKeys(misses[turn]);
  }
  await one.sees("YOU WIN");
  await two.sees("YOU LOSE");
  assert.equal((await one.cells("their miss")).sort(), misses.slice(0, 8).sort());
  assert.equal(await two.cells("ship sunk"), fleets[1]);

  const light = async (cell) =>
    (await one.root.locator(`[aria-label^="${cell},"]`).getAttribute("style")).match(/\d+/g).map(Number);
  const [ship, miss] = [await light(fleets[0][0]), await light(misses[0])];
  assert.ok(Math.min(...ship) > 128, `a ship is white, not ${ship}`);
  assert.ok(miss[1] > miss[0] + miss[2], `a miss is green, not ${miss}`);
  const colours = await one.root
    .locator("canvas")
    .evaluate((canvas) => new Set(canvas.getContext("2d").getImageData(0, 0, 320, 240).data).size);
  assert.ok(colours > 8, "the panel is drawn");

  const played = await sounds();
  assert.is(played.length, 17 * 2 + 1);
  assert.is(played.at(-1).ms, SoundLengthMs.Winner);
  assert.ok(played.every(({ peak }) => peak > 0.01));
  assert.match(await page.locator("#traffic").innerText(), new RegExp(`Fire ${fleets[1].at(-1)}\\b`));
});

test("play resumes after a pulled cable and a console's power cut, and a stalled page loses no link", async () => {
  const { page, one, two, fleets, pass, flip } = await startGame();
  await one.fire(fleets[1][0]);
  await two.sees("YOUR TURN");
  const before = await one.keys();

  for (const [name, meanwhile] of [
    ["Cable 1 plugged in", "CHECK CABLE"],
    ["Player 1 power", ""],
  ]) {
    await flip(name);
    await pass(1500);
    await one.sees(meanwhile);
    assert.is((await one.cells("off")).length, 144);
    await flip(name);
    await one.sees("THEIR TURN");
    await pass(500);
    assert.equal(await one.keys(), before);
  }

  const log = await page.locator("#traffic").textContent();
  await page.evaluate("frameAfter(600_000)");
  await pass(1500);
  assert.is(await page.locator("#traffic").textContent(), log);
  assert.equal(await one.keys(), before);
});

test("noise shows in the traffic log, which stays bounded and can be held", async () => {
  const { page, pass, button } = await site.visit();
  const [cable, log] = [page.getByRole("group", { name: "Cable 2" }), page.locator("#traffic")];
  await pass(2000);
  assert.match(await cable.innerText(), /To brain\s+[1-9]\d B\/s/);

  await button("Heartbeats").click();
  await cable.getByRole("slider").fill("4");
  await pass(15_000);
  assert.is(await log.locator("p").count(), 200);
  assert.ok(parseFloat(await log.evaluate((rows) => getComputedStyle(rows).fontSize)) >= 13);
  assert.match(await log.innerText(), /P2\s+damaged frame/);
  assert.not.match(await log.innerText(), /P1\s+damaged frame/);

  await page.setViewportSize({ width: 1000, height: 700 });
  await log.hover();
  await pass(500);
  assert.ok(await log.evaluate((rows) => rows.scrollHeight - rows.scrollTop - rows.clientHeight < 2), "it follows");
  await page.setViewportSize(DESKTOP.viewport);

  await button("Hold").click();
  const held = await log.innerText();
  await pass(1000);
  assert.is(await log.innerText(), held);
});

test("settings survive a reload straight after a change, and damaged ones give way to the defaults", async () => {
  const { page, players, load } = await site.visit();
  const [one] = players;
  const volume = () => page.locator("#brain .words").textContent();
  await page.keyboard.press("w");
  await one.choose("Rules");
  await one.sees("> Hit — Fire Again");
  // No frame passes between these and the reload.
  for (const key of ["e", "w", "-", "2", "e", "e"]) await page.keyboard.press(key);
  await load();
  const stored = decodeBrainSettings(Buffer.from(await page.evaluate("localStorage['ocean-battle.brain']"), "base64"));
  assert.equal([stored.volume, stored.rules.salvo], [2, true]);

  await one.pressDial();
  await players[1].sees("Brightness: 8");
  await players[1].sees("Rules: Salvo");
  assert.match(await volume(), /^2$/m);

  await page.evaluate("Object.assign(localStorage, { 'ocean-battle.brain': 'AAAA', 'ocean-battle.console2': '%' })");
  await load();
  await one.pressDial();
  await players[1].sees("Brightness: 6");
  assert.match(await volume(), /^3$/m);
});

test("a dial turns by wheel and by dragging, and a drag is not a press", async () => {
  const { page, players, pass } = await site.visit();
  const [one] = players;
  await one.pressDial();
  await one.sees("> Start Game");
  const wheeled = page.evaluate("new Promise((done) => addEventListener('wheel', () => done()))");
  await one.root.locator(".knob").hover();
  await page.mouse.wheel(0, 100);
  await wheeled;
  await one.sees("> Rules");

  const { x, y, width, height } = await one.root.locator(".knob").boundingBox();
  await page.mouse.move(x + width / 2, y + 4);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.85, y + height * 0.15);
  await page.mouse.up();
  await pass(250);
  await one.sees("> Brightness");
  assert.not.match(await one.words(), "Turn to adjust");
});

test("pass and play shows a fleet only to the player who has the move, and says who they are", async () => {
  const { page, players, pass, button, flip, load } = await site.visit();
  const [one, two] = players;
  const exposed = async () => (await pass(500), Promise.all(players.map((player) => player.isExposed())));
  await button("Pass and play").click();
  await load();
  await one.host("6 x 6");
  assert.equal(await exposed(), [false, false]);

  await two.lift();
  await one.lift();
  assert.equal(await exposed(), [true, false]);
  await one.autoPlace();
  assert.equal(await exposed(), [false, false]);
  await two.lift();
  const fleet = await two.autoPlace();
  assert.equal(await exposed(), [false, false]);
  assert.match(await page.locator("#traffic").innerText(), "CommitFleet");

  await one.lift();
  await one.fire(fleet[0]);
  await pass(4000);
  assert.match(await two.root.locator(":focus").innerText(), /Player 2 to fire\s+I am Player 2/);
  for (const key of ["Enter", "Space", "c", "1", "l"]) await page.keyboard.press(key);
  for (const name of ["Player 2 power", "Player 2 power"]) await flip(name);
  await page.evaluate("frameAfter(0)");
  assert.equal(await exposed(), [false, false]);
  await button("Practice").click();
  await page.keyboard.press("Enter");
  await button("Pass and play").click();
  assert.equal(await exposed(), [false, false]);
  for (const key of ["2", "l"]) await page.keyboard.press(key);
  assert.equal(await exposed(), [false, true]);
});

test("a shot that is confirmed on a dead cable is shown, and lands when the cable is back", async () => {
  const { one, two, fleets, pass, flip } = await startGame();
  await flip("Cable 1 plugged in");
  await one.fire(fleets[1][0]);
  await one.sees("SENDING YOUR SHOT");
  await pass(2000);
  await flip("Cable 1 plugged in");
  await two.sees("THEY HIT YOUR");
});

test("switching the brain off in a game is asked about, and the consoles say what became of it", async () => {
  const { one, flip, confirm, pass } = await startGame();
  await flip("Brain power");
  await confirm("Keep playing");
  await pass(2000);
  await one.sees("YOUR TURN");
  await flip("Brain power");
  await confirm("Switch the brain off");
  await one.sees("unless the brain lost power");
  await flip("Brain power");
  await one.sees("THE GAME ENDED");
});

test("Practice is lit only for practice, which starts whenever it is chosen and puts console 2 away", async () => {
  const { players, pass, button, flip, confirm, load } = await site.visit();
  const [one, two] = players;
  await one.host("6 x 6");
  await flip("Cable 2 plugged in");
  await pass(1500);
  assert.is(await button("Practice").getAttribute("aria-pressed"), "false");
  await button("Practice").click();
  await confirm("End it and practise");
  await one.sees("PRACTISE");
  await load("PRACTISE");
  await one.host("6 x 6");
  await one.autoPlace();
  await one.sees("YOUR TURN");
  assert.match(await two.root.innerText(), /^Player 2\s+Not used in practice\s*$/i);
});

test("the panel tells of seven ships sunk at once", async () => {
  const { page, players, load } = await site.visit();
  const [one, two] = players;
  const rules = { ...defaultRules(), salvo: true, oneHitSink: true };
  const settings = Buffer.from(encodeBrainSettings({ rules, size: "Twelve", volume: 0 })).toString("base64");
  await page.evaluate(`localStorage["ocean-battle.brain"] = "${settings}"`);
  await load();
  await one.host("12 x 12");
  await one.autoPlace();
  await two.autoPlace();
  await one.sees("YOUR TURN");
  const fleet = await page.locator("#traffic p", { hasText: /P2 → brain\s*CommitFleet/ }).innerText();
  for (const bow of fleet.match(/[A-L]\d+(?= down| across)/g).slice(1)) await one.press(bow);
  for (const press of [one.pressDial, one.pressDial]) await press();
  await two.sees("YOUR TURN");
  assert.match(await two.words(), "THEY SANK 7 OF YOUR SHIPS");
});

test("on a phone, taps where the last player's finger was do not lift the next one's cover", async () => {
  const { page, players, pass, button } = await site.visit(SMALL_PHONE);
  const [one, two] = players;
  await button("Pass and play").tap();
  await one.host("6 x 6");
  await pass(500);
  await one.lift();
  const places = await Promise.all([".knob", ".grid"].map((part) => one.root.locator(part).boundingBox()));
  await one.autoPlace();
  for (const { x, y, width, height } of places) {
    await pass(500);
    await page.touchscreen.tap(x + width / 2, y + height / 2);
  }
  await pass(100);
  assert.equal([await two.root.isVisible(), await two.isExposed()], [true, false]);
});

test("on a phone without storage, one console practises against the brain by touch", async () => {
  const { page, players, button } = await site.visit(SMALL_PHONE);
  const [one] = players;
  assert.is(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  await button("Practice").tap();
  await one.sees("PRACTISE");
  await one.host("6 x 6");
  await one.autoPlace();
  await one.fire("F6");
  await one.sees("INCOMING");
  await one.sees("YOUR TURN");
  assert.is((await one.cells("water")).length, 35);

  await button("Brain and cables").tap();
  assert.equal([await one.root.isVisible(), await button("Hold").isVisible()], [false, true]);
});

test.run();
