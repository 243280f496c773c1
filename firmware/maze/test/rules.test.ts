import { test } from "uvu";
import * as assert from "uvu/assert";
import { Table } from "./support/table.ts";

const at = (x, y) => ({ x, y });
const key = (owner, x, y) => ({ owner, at: at(x, y) });
const times = (count, direction) => Array(count).fill(direction);

/** An empty floor, with player One at (10, 10) and player Two far away. */
const floor = (options = {}) =>
  new Table(options)
    .run()
    .clear()
    .arrange({ one: { at: at(10, 10) }, two: { at: at(25, 25) } });

const walled = () =>
  floor()
    .setCell(at(10, 10), { walls: 2 | 4 })
    .setCell(at(11, 10), { walls: 8 });

test("criterion 7: a move goes one cell, and no sooner than the configured interval after the last", () => {
  for (const moveIntervalMs of [120, 400]) {
    const table = floor({ rules: { moveIntervalMs } });
    const { one, two } = table;
    const path = { Up: at(10, 9), Right: at(11, 9), Down: at(11, 10), Left: at(10, 10) };
    for (const [direction, to] of Object.entries(path)) {
      assert.is(one.move(direction), "Moved");
      assert.is(two.move(direction), "Moved");
      table.advance(moveIntervalMs - 1);
      assert.is(one.move(direction), "Cooldown");
      assert.equal(one.view.self.at, to);
      table.advance(1);
    }
  }
});

test("criterion 7: the fifth impact opens an interior wall in both cells, and completes the move", () => {
  const table = walled();
  const says = table.one.all("Say").length;
  for (const impacts of [1, 2, 3, 4]) {
    assert.is(table.one.move("Right"), "Wall");
    assert.is(table.one.last("Blocked").impacts, impacts);
    assert.is(table.one.move("Right"), "Cooldown");
    assert.equal(table.one.view.self.at, at(10, 10));
    table.advance(3000);
  }
  assert.is(table.one.move("Right"), "Moved");
  assert.equal(table.one.view.self.at, at(11, 10));
  assert.equal([table.cell(at(10, 10)).walls, table.cell(at(11, 10)).walls], [4, 0]);
  assert.equal(table.one.all("Say").slice(says), [{ notice: { kind: "WallBroken" } }]);
});

test("a series of impacts ends after three seconds, at another wall or with a move, and is each player's own", () => {
  const interruptions = [
    (table) => table.advance(3001 - 120),
    (table) => table.step(table.one, "Down"),
    (table) => table.step(table.one, "Left", "Right"),
  ];
  for (const interrupt of interruptions) {
    const table = walled();
    table.step(table.one, ...times(4, "Right"));
    interrupt(table);
    assert.is(table.step(table.one, "Right"), "Wall");
    assert.is(table.one.last("Blocked").impacts, 1);
  }
  const table = walled().arrange({ two: { at: at(10, 10) } });
  table.step(table.one, ...times(4, "Right"));
  assert.is(table.step(table.two, "Right"), "Wall");
});

test("the perimeter never opens", () => {
  const table = new Table().run();
  const way = table.outward(table.one.view.self.at);
  for (let i = 0; i < 12; i++) assert.is(table.step(table.one, way), "Perimeter");
});

test("criterion 8: a player picks up either key, but only one, and always sees which", () => {
  for (const [first, second] of [
    ["One", "Two"],
    ["Two", "One"],
  ]) {
    const table = floor().arrange({ keys: [key(first, 11, 10), key(second, 12, 10)] });
    table.step(table.one, "Right");
    assert.is(table.one.notice, first === "One" ? "OwnKeyTaken" : "RivalKeyTaken");
    table.step(table.one, "Right");
    assert.is(table.one.notice, "HandsFull");
    assert.is(table.one.view.self.carrying, first);
    assert.equal(table.one.view.keys, [key(second, 12, 10)]);
  }
});

test("criterion 8: a dropped key stays until its cell is entered anew, and both keys may share one", () => {
  const table = floor().arrange({ one: { carrying: "Two" }, keys: [key("One", 11, 10)] });
  const { one } = table;
  table.step(one, "Right");
  one.send("DropKey");
  one.send("DropKey");
  table.advance(1000);
  assert.is(one.view.self.carrying, undefined);
  assert.equal(one.view.keys, [key("One", 11, 10), key("Two", 11, 10)]);
  table.step(one, "Up", "Down");
  assert.is(one.view.self.carrying, "One");
  one.send("DropKey");
  assert.is(one.view.keys.length, 2);
});

test("criterion 8: sabotage leaves the opponent's key elsewhere, where its owner can still get it", () => {
  const table = floor().arrange({ keys: [key("Two", 11, 10)] });
  table.step(table.one, ...times(5, "Right"));
  table.one.send("DropKey");
  table.step(table.one, "Up");
  assert.equal(table.overview.keys[1], key("Two", 15, 10));
  table.walk(table.two, at(15, 10));
  assert.is(table.two.view.self.carrying, "Two");
});

test("criterion 8: when players meet, each carried key goes to its owner", () => {
  const cases = [
    { before: ["Two", undefined], after: [undefined, "Two"], notices: ["KeySurrendered", "KeyReturned"] },
    { before: [undefined, "One"], after: ["One", undefined], notices: ["KeyReturned", "KeySurrendered"] },
    { before: ["Two", "One"], after: ["One", "Two"], notices: ["KeysSwapped", "KeysSwapped"] },
    { before: ["One", "Two"], after: ["One", "Two"], notices: ["Go", "Go"] },
    { before: ["One", undefined], after: ["One", undefined], notices: ["Go", "Go"] },
  ];
  for (const { before, after, notices } of cases) {
    const table = floor().arrange({ one: { carrying: before[0] }, two: { at: at(11, 10), carrying: before[1] } });
    const updates = table.observer.all("MapUpdate").length;
    assert.is(table.step(table.one, "Right"), "Moved");
    assert.equal([table.one.view.self.carrying, table.two.view.self.carrying], after);
    assert.equal([table.one.notice, table.two.notice], notices);
    assert.is(table.observer.all("MapUpdate").length, updates + 1);
  }
});

test("criterion 8: the opponent and their key show only while in view", () => {
  const table = floor().arrange({ two: { at: at(14, 13), carrying: "One" } });
  assert.is(table.one.view.opponent, undefined);
  table.step(table.two, "Left");
  assert.equal(table.one.view.opponent, { at: at(13, 13), carrying: "One", escaped: false });
  table.step(table.two, "Down");
  assert.is(table.one.view.opponent, undefined);
});

test("criterion 8: an exit opens only for its owner, and only with the owner's key", () => {
  for (const [exit, carrying] of [["One"], ["One", "Two"], ["Two", "Two"], ["Two", "One"]]) {
    const table = new Table().run();
    const way = table.enterExit(table.one, exit, carrying);
    assert.is(table.one.notice, exit === "One" ? "ExitLocked" : "RivalExit");
    for (let i = 0; i < 6; i++) assert.is(table.step(table.one, way), "Perimeter");
    assert.is(table.one.view.self.carrying, carrying);
  }
});

test("criterion 8: the opponent's exit is of no use even once it is open", () => {
  const table = new Table().run();
  table.enterExit(table.two, "Two", "Two");
  const way = table.enterExit(table.one, "Two", "One");
  assert.is(table.step(table.one, way), "Perimeter");
});

test("a key that is brought to its owner at their exit opens it", () => {
  const table = new Table().run();
  const way = table.enterExit(table.two, "Two");
  table.enterExit(table.one, "Two", "Two");
  assert.is(table.two.notice, "ExitOpened");
  assert.is(table.step(table.two, way), "Moved");
});

test("criterion 9: an artifact is used up, and widens the view for exactly ten successful moves", () => {
  const table = floor().setCell(at(11, 10), { feature: "Artifact", walls: 1 });
  const { one } = table;
  assert.is(one.view.cells.length, 49);
  table.step(one, "Right");
  assert.is(table.cell(at(11, 10)).feature, "None");
  assert.equal([one.move("Left"), table.step(one, "Up")], ["Cooldown", "Wall"]);
  table.step(table.two, "Left");
  for (let left = 10; left > 0; left--) {
    assert.equal([one.view.sight, one.view.cells.length], [{ radius: 6, artifactMoves: left }, 169]);
    table.step(one, left % 2 ? "Right" : "Left");
  }
  assert.equal([one.view.sight.radius, one.view.cells.length, table.two.view.sight.radius], [3, 49, 3]);
});

test("a second artifact resets the count to ten", () => {
  const table = floor().setCell(at(11, 10), { feature: "Artifact" }).setCell(at(14, 10), { feature: "Artifact" });
  table.step(table.one, ...times(4, "Right"));
  assert.is(table.one.view.sight.artifactMoves, 10);
});

test("criterion 9: a player's own compass points at their own exit, while they stand on it", () => {
  const bearings = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
  const seen = new Set();
  for (let seed = 0; seed < 24; seed++) {
    const table = new Table({ seed, rules: { width: 12 + seed, height: 24 } }).run();
    for (const [name, slot, rival] of [
      ["one", "One", "Two"],
      ["two", "Two", "One"],
    ]) {
      const [[compass], [exit]] = [table.find(`Compass${slot}`), table.find(`Exit${slot}`)];
      const player = table[name];
      table.walk(player, table.find(`Compass${rival}`)[0]);
      assert.is(player.view.arrow, undefined);
      table.walk(player, compass);
      const degrees = (Math.atan2(exit.x - compass.x, compass.y - exit.y) * 180) / Math.PI;
      assert.is(player.view.arrow, bearings.at(Math.round(degrees / 45)));
      seen.add(player.view.arrow);
      table.walk(player, exit);
      assert.is(player.view.arrow, undefined);
      assert.equal(table.find(`Compass${slot}`), [compass]);
    }
  }
  assert.is(seen.size, 8);
});

test("each move leaves a trail in both cells, which the next match does not have", () => {
  const table = floor().arrange({ two: { at: at(11, 11) } });
  table.step(table.one, "Right", "Up");
  table.step(table.two, "Up");
  const trails = (x, y) => [table.cell(at(x, y)).trailOne, table.cell(at(x, y)).trailTwo];
  assert.equal([trails(10, 10), trails(11, 10), trails(11, 9), trails(11, 11)].flat(), [2, 0, 8 | 1, 4, 4, 0, 0, 1]);
  table.two.ask("Leave");
  table.two.ask("Join", { name: "Уж" });
  table.one.ask("Start");
  table.advance(3000);
  assert.ok(table.observer.rows.flat().every(({ trailOne, trailTwo }) => trailOne + trailTwo === 0));
});

test.run();
