import { test } from "uvu";
import * as assert from "uvu/assert";
import { Bot } from "../sim/bot/client.ts";
import { duel, quantile, seededRandom } from "../sim/bot/duel.ts";
import { coreModule } from "./support/probe.ts";
import { Table } from "./support/table.ts";

const MATCHES = process.env.THOROUGH ? 1001 : 61;

let played;
const duels = () => (played ??= Array.from({ length: MATCHES }, (_, i) => duel(coreModule(), i + 1)));

test("criterion 12: the median match between two bots takes four to six minutes", () => {
  const minutes = duels().map(({ elapsedMs }) => elapsedMs / 60_000);
  const median = quantile(minutes, 0.5);
  assert.ok(median >= 4 && median <= 6, `${median} minutes`);
  const winners = duels().map(({ result }) => result.value?.slot);
  for (const slot of ["One", "Two"]) assert.ok(winners.filter((each) => each === slot).length > MATCHES / 3, slot);
});

test("a move costs the bytes that the manual gives", () => {
  const [views, updates] = ["viewBytes", "updateBytes"].map((name) => duels().flatMap((each) => each[name]));
  assert.is(quantile(views, 0.5), 107);
  assert.ok(quantile(views, 1) <= 353);
  assert.ok(quantile(updates, 1) <= 19);
});

test("the bot keeps a player company: it never owns the lobby, comes back after a lost link, and plays again", () => {
  const table = new Table({ rules: { width: 12, height: 12 } });
  const bot = new Bot({ random: seededRandom(1) });
  const wire = table.connect(bot.link);
  const player = table.guest();
  const wait = (ms) => {
    for (const end = table.now + ms; table.now < end; table.advance(20)) bot.step(table.now);
  };
  const seats = () => player.status.seats.map((seat) => seat && `${seat.name}${seat.isOwner ? "*" : ""}`);
  wait(3000);
  assert.equal(seats(), [undefined, undefined]);
  player.ask("Join", { name: "Ёж" });
  wait(3000);
  assert.equal(seats(), ["Ёж*", "Минотавр-бот"]);
  player.ask("Start");
  wait(5000);
  table.disconnect(wire);
  table.connect(bot.link);
  wait(300_000);
  assert.is(player.status.result.value.name, "Минотавр-бот");
  player.ask("PlayAgain");
  wait(3000);
  assert.equal(seats(), ["Ёж*", "Минотавр-бот"]);
});

test.run();
