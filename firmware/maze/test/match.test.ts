import { test } from "uvu";
import * as assert from "uvu/assert";
import { Table } from "./support/table.ts";

const HEDGEHOG = { slot: "One", name: "Ёж" };
const SNAKE = { slot: "Two", name: "Уж" };
/** The clock wraps during the countdown or soon after, in each test that uses these. */
const STARTS = [0, 2 ** 32 - 1500, 2 ** 32 - 3400, 2 ** 32 - 30_000];

test("criterion 10: key, exit and one more move outward win the match", () => {
  const table = new Table().run();
  const { two } = table;
  const [exit] = table.find("ExitTwo");
  table.walk(two, table.overview.keys[1].at);
  table.walk(two, exit);
  assert.is(two.notice, "ExitOpened");
  table.advance(10_000);
  assert.is(two.status.phase, "Running");
  const exitAt = table.now;
  assert.is(two.move(table.outward(exit)), "Moved");
  assert.ok(two.view.self.escaped);
  table.advance(200);
  assert.is(two.status.result, undefined);
  assert.is(two.move("Up"), "NotRunning");
  table.advance(1);
  for (const { status } of [table.one, two, table.observer]) {
    assert.equal([status.phase, status.result], ["Finished", { kind: "Won", value: SNAKE }]);
    assert.is(status.elapsedMs, exitAt - 3000);
  }
  assert.is(table.one.move("Up"), "NotRunning");
});

test("criterion 10: exits within 200 ms are a draw, announced at once, and at 201 ms the first has won", () => {
  for (const now of STARTS) {
    for (const gap of [0, 1, 200, 201]) {
      const table = new Table({ now }).run();
      const [first, second] = table.openBothExits();
      table.one.move(first);
      table.advance(gap);
      table.two.move(second);
      assert.equal(table.one.status.result, gap <= 200 ? { kind: "DrawAtExit" } : { kind: "Won", value: HEDGEHOG });
    }
  }
});

test("a lost connection in the draw window changes no result", () => {
  const table = new Table().run();
  const [way] = table.openBothExits();
  table.one.move(way);
  table.two.disconnect();
  table.advance(201);
  assert.equal(table.resume(table.two).status.result, { kind: "Won", value: HEDGEHOG });
});

test("criterion 11: a disconnect pauses the match, and a reconnect restores all of it", () => {
  const table = new Table().run().clear();
  table.arrange({ one: { at: { x: 10, y: 10 }, carrying: "Two" }, two: { at: { x: 20, y: 20 }, carrying: "One" } });
  table.setCell({ x: 11, y: 10 }, { feature: "Artifact" }).step(table.one, "Right", "Right");
  table.one.disconnect();
  assert.is(table.two.status.phase, "Paused");
  table.advance(59_999);
  assert.is(table.two.status.seats[0].secondsToReturn, 1);
  assert.is(table.two.move("Up"), "NotRunning");
  table.two.send("DropKey");
  assert.is(table.two.view.self.carrying, "One");
  const one = table.resume(table.one);
  assert.equal(one.view, table.one.view);
  assert.equal([one.view.self.carrying, one.view.sight.artifactMoves], ["Two", 9]);
  assert.equal([one.status.phase, one.status.elapsedMs], ["Running", 240]);
  assert.is(table.two.move("Up"), "Moved");
});

test("criterion 11: after 60 s without a reconnect the match is a draw", () => {
  for (const now of STARTS) {
    const table = new Table({ now }).run();
    table.two.disconnect();
    table.advance(59_999);
    assert.is(table.one.status.phase, "Paused");
    table.advance(1);
    assert.equal(table.one.status.result, { kind: "DrawByAbsence", value: SNAKE });
    assert.is(table.guest().ask("Resume", { token: table.two.token }), "DrawnWhileAway");
  }
});

test("a silent connection counts as lost after four missed heartbeats", () => {
  const table = new Table().run();
  table.one.move("Up");
  table.one.wire.silent = true;
  table.advance(3999);
  assert.is(table.two.status.phase, "Running");
  table.advance(1);
  assert.is(table.two.status.phase, "Paused");
});

test("each absent player has a clock of their own, and the match waits for both", () => {
  const table = new Table().run();
  table.one.disconnect();
  table.advance(40_000);
  table.two.disconnect();
  table.advance(10_000);
  assert.equal(
    table.observer.status.seats.map((seat) => seat.secondsToReturn),
    [10, 50],
  );
  const one = table.resume(table.one);
  table.advance(49_999);
  assert.is(one.status.phase, "Paused");
  table.advance(1);
  assert.equal(one.status.result, { kind: "DrawByAbsence", value: SNAKE });
});

test("a pause stops the countdown", () => {
  for (const now of STARTS) {
    const table = new Table({ now }).countDown();
    table.advance(1300);
    table.two.disconnect();
    table.advance(20_000);
    table.resume(table.two);
    assert.is(table.one.status.countdown, 2);
    table.advance(1699);
    assert.is(table.one.status.phase, "Countdown");
    table.advance(1);
    assert.is(table.one.status.phase, "Running");
  }
});

test("a pause stops the cooldown and the wall-impact window", () => {
  const table = new Table().run().setCell({ x: 10, y: 10 }, { walls: 2 });
  table.arrange({ one: { at: { x: 10, y: 10 } } }).step(table.one, "Right", "Right", "Right", "Right");
  table.advance(100);
  table.two.disconnect();
  table.advance(30_000);
  table.resume(table.two);
  table.advance(19);
  assert.is(table.one.move("Right"), "Cooldown");
  table.advance(1);
  assert.is(table.one.move("Right"), "Moved");
});

test("a result stays up while a player is there, and the lobby comes back when none is", () => {
  const table = new Table().run();
  table.two.disconnect();
  table.advance(600_000);
  assert.is(table.observer.status.phase, "Finished");
  assert.is(table.guest().ask("Join", { name: "Чиж" }), "MatchInProgress");
  table.one.disconnect();
  table.advance(60_000);
  assert.is(table.observer.status.phase, "Waiting");
  table.admit("Join", { name: "Чиж" });
});

test("criterion 12: a connected match has no time limit", () => {
  const table = new Table().run();
  table.advance(3_600_000);
  assert.is(table.guest().status.elapsedMs, 3_600_000);
  assert.is(table.one.status.phase, "Running");
});

test.run();
