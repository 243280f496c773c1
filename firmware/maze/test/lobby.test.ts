import { test } from "uvu";
import * as assert from "uvu/assert";
import { Table } from "./support/table.ts";

const namesOf = ({ status }) => status.seats.map((seat) => seat?.name);
const ownersOf = ({ status }) => status.seats.map((seat) => seat?.isOwner);

test("criterion 3: two guests take the two slots under unique names, and the first owns the lobby", () => {
  const table = new Table();
  const [one, two, third] = [table.guest(), table.guest(), table.guest()];
  assert.is(one.link.role, "guest");
  assert.is(one.ask("Join", { name: "  Ёжик   Smith " }), "Granted");
  assert.is(two.ask("Join", { name: "ёЖИК sMITH" }), "NameTaken");
  assert.is(two.ask("Join", { name: "<b>Ёж</b>" }), "Granted");
  assert.is(third.ask("Join", { name: "Третий" }), "NoFreeSlot");
  assert.equal([one.link.role, two.link.role, third.link.role], ["player", "player", "guest"]);
  assert.equal([one.last("Welcome").slot, two.last("Welcome").slot], ["One", "Two"]);
  assert.not.equal(one.token, two.token);
  assert.equal(namesOf(third), ["Ёжик Smith", "<b>Ёж</b>"]);
  assert.equal(ownersOf(third), [true, false]);
});

test("a name has 1 to 16 visible characters", () => {
  const answer = (name) => new Table().guest().ask("Join", { name });
  const family = "👨‍👩‍👧";
  for (const name of ["Я", "я".repeat(16), "😀".repeat(16), ` ${"x".repeat(16)} `, family]) {
    assert.is(answer(name), "Granted", name);
  }
  for (const name of ["", " \t\u00a0\u3000", "\u200b\ufe0f", "я".repeat(17), "a\u0007", "a\u202eb", "\u3164"]) {
    assert.is(answer(name), "BadName", JSON.stringify(name));
  }
});

test("names are alike exactly when only letter case or invisible characters differ", () => {
  const alike = (first, second) => {
    const table = new Table();
    table.admit("Join", { name: first });
    return table.guest().ask("Join", { name: second }) === "NameTaken";
  };
  const letters = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => String.fromCodePoint(from + i));
  const capitals = [...letters(0x41, 0x17f), ...letters(0x400, 0x52f)].filter(
    (letter) => /\p{Lu}/u.test(letter) && letter.toLowerCase().length === 1,
  );
  for (let i = 0; i < capitals.length; i += 16) {
    const name = capitals.slice(i, i + 16);
    assert.ok(alike(name.join(""), name.map((letter) => letter.toLowerCase()).join("")), name.join(""));
  }
  assert.ok(alike("Bob", "B\u200bob"));
  for (const [first, second] of [
    ["Ёж", "Еж"],
    ["Bob", "Bobs"],
    ["×", "÷"],
    ["ā", "Ă"],
    ["😀", "😁"],
  ]) {
    assert.not.ok(alike(first, second), first);
  }
});

test("criterion 3: only the owner starts, with both players there, and both count 3-2-1 to the same instant", () => {
  const table = new Table();
  const one = table.admit("Join", { name: "Ёж" });
  assert.is(one.ask("Start"), "NeedTwoPlayers");
  const two = table.admit("Join", { name: "Уж" });
  assert.is(two.ask("Start"), "OwnerOnly");
  assert.is(one.ask("Start"), "Granted");
  assert.is(one.ask("Start"), "MatchInProgress");
  table.advance(2999);
  const start = one.view.self.at;
  for (const direction of ["Up", "Right", "Down", "Left"]) assert.is(one.move(direction), "NotRunning");
  assert.equal(one.view.self.at, start);
  table.advance(1);
  for (const player of [one, two]) {
    const shown = player.all("Status").filter(({ phase }) => phase !== "Waiting");
    assert.equal(
      shown.map(({ phase, countdown }) => countdown || phase),
      [3, 2, 1, "Running"],
    );
    assert.is(player.notice, "Go");
  }
});

test("criterion 3: a reload in the lobby restores the slot and its ownership", () => {
  const table = new Table().seat();
  table.one.disconnect();
  assert.is(table.two.status.seats[0].secondsToReturn, 60);
  assert.is(table.guest().ask("Join", { name: "Чужой" }), "NoFreeSlot");
  table.advance(59_999);
  const one = table.resume(table.one);
  assert.is(one.last("Welcome").slot, "One");
  table.two.disconnect();
  assert.is(one.ask("Start"), "NeedTwoPlayers");
  table.resume(table.two);
  assert.is(one.ask("Start"), "Granted");
});

test("a slot is free after 60 s of absence, and the other player becomes the owner", () => {
  const table = new Table().seat();
  table.one.disconnect();
  table.advance(60_000);
  assert.equal(ownersOf(table.two), [undefined, true]);
  assert.is(table.two.notice, "NowOwner");
  assert.is(table.guest().ask("Resume", { token: table.one.token }), "UnknownToken");
  assert.is(table.admit("Join", { name: "Ёж" }).ask("Start"), "OwnerOnly");
  assert.is(table.two.ask("Start"), "Granted");
});

test("a Join's ticket takes the slot back until the token has been used, and no ticket opens nothing", () => {
  const table = new Table();
  const ticket = Array(16).fill(7);
  table.admit("Join", { name: "Ёж", ticket }).disconnect();
  table.admit("Join", { name: "Уж" });
  assert.is(table.guest().ask("Resume", { token: Array(16).fill(0) }), "UnknownToken");
  const back = table.admit("Resume", { token: ticket });
  assert.is(back.last("Welcome").slot, "One");
  table.resume(back);
  assert.is(table.guest().ask("Resume", { token: ticket }), "UnknownToken");
});

test("the same token in a second tab takes over without a pause, and the first is told why", () => {
  const table = new Table().run();
  const second = table.resume(table.one);
  assert.equal(table.one.last("Dismissed"), { reason: "TakenOver" });
  assert.is(table.one.link.role, "guest");
  assert.equal(second.view, table.one.view);
  table.one.disconnect();
  assert.not.ok(table.two.all("Status").some(({ phase }) => phase === "Paused"));
});

test("a player who leaves any phase loses only their session, and the rest get a fresh lobby", () => {
  const stages = {
    Waiting: (table) => table.seat(),
    Countdown: (table) => table.countDown(),
    Running: (table) => table.run(),
    Paused: (table) => table.run().two.disconnect(),
    Finished: (table) => {
      const [way] = table.run().openBothExits();
      table.one.move(way);
      table.advance(201);
    },
  };
  for (const [phase, stage] of Object.entries(stages)) {
    const table = new Table();
    stage(table);
    assert.is(table.observer.status.phase, phase);
    assert.is(table.one.ask("Leave"), "Granted");
    assert.is(table.one.link.role, "guest");
    assert.is(table.one.ask("Resume", { token: table.one.token }), "UnknownToken");
    const { status } = table.observer;
    assert.equal([status.phase, status.result, status.elapsedMs], ["Waiting", undefined, 0]);
    assert.equal(ownersOf(table.observer), [undefined, true]);
    assert.is(
      status.previous?.result.kind,
      phase === "Waiting" ? undefined : phase === "Finished" ? "Won" : "Abandoned",
    );
    assert.is(table.resume(table.two).view, undefined);
  }
});

test("playing again keeps the seats, the owner and the rules, also when both ask, and ends no running match", () => {
  const table = new Table().seat();
  const { one, two } = table;
  one.ask("Configure", { rules: { width: 13, height: 12, moveIntervalMs: 100 } });
  const lobby = one.status;
  one.ask("Start");
  for (const ms of [3000, 0, 0, 0]) table.advance(ms);
  assert.is(two.ask("PlayAgain"), "MatchInProgress");
  one.move(table.openBothExits()[0]);
  table.advance(201);
  const { result, elapsedMs } = one.status;
  assert.equal([one.ask("PlayAgain"), two.ask("PlayAgain"), two.notice], ["Granted", "Granted", "WantsAnother"]);
  assert.equal(two.status, { ...lobby, previous: { result, elapsedMs } });
  for (const player of [one, two]) player.ask("Leave");
  assert.is(table.observer.status.previous, undefined);
});

test("the owner sets the rules in the lobby, until it empties", () => {
  const table = new Table({ rules: { width: 20 } }).seat();
  const rules = { width: 13, height: 64, moveIntervalMs: 500 };
  assert.is(table.two.ask("Configure", { rules }), "OwnerOnly");
  assert.is(table.one.ask("Configure", { rules }), "Granted");
  assert.equal(table.two.status.rules, rules);
  table.one.ask("Start");
  assert.equal(table.observer.last("MapStart"), { width: 13, height: 64 });
  assert.is(table.one.ask("Configure", { rules }), "MatchInProgress");
  table.one.ask("Leave");
  table.two.ask("Leave");
  assert.equal(table.observer.status.rules, { width: 20, height: 32, moveIntervalMs: 120 });
});

test("criterion 4: four observers see the whole match, whenever they come, and a fifth is refused", () => {
  const table = new Table({ rules: { width: 64, height: 64 } }).run();
  const observers = [table.observer, table.admit("Observe")];
  table.walk(table.one, table.overview.keys[0].at);
  observers.push(table.admit("Observe"), table.admit("Observe"));
  assert.is(table.guest().ask("Observe"), "NoRoomToObserve");
  table.walk(table.two, table.overview.keys[0].at);
  for (const observer of observers) {
    assert.equal(observer.rows, table.probe.readRows(64));
    assert.equal(observer.last("MapUpdate").runners, [table.one.view.self, table.two.view.self]);
    assert.is(observer.last("MapUpdate").runners[0].carrying, "One");
    assert.is(observer.status.observers, 4);
  }
});

test("criterion 4: an observer who leaves or is lost affects nobody", () => {
  const table = new Table().run();
  table.admit("Observe").disconnect();
  table.observer.ask("Leave");
  assert.is(table.one.status.observers, 0);
  assert.equal([...new Set(table.one.all("Status").map(({ phase }) => phase))], ["Waiting", "Countdown", "Running"]);
});

test("an observer who falls behind catches up with the true map, and holds up no player", () => {
  const table = new Table().run();
  const slow = table.admit("Observe");
  slow.wire.stalled = true;
  table.walk(table.one, table.overview.keys[0].at);
  slow.wire.stalled = false;
  table.advance(3000);
  assert.equal(slow.rows, table.probe.readRows(32));
  assert.equal(slow.last("MapUpdate").runners, table.overview.runners);
});

test("idle guests cannot shut out a player who has to reconnect", () => {
  const table = new Table().run();
  const observers = [table.observer, table.admit("Observe"), table.admit("Observe"), table.admit("Observe")];
  table.one.disconnect();
  const guests = [0, 1, 2].map(() => (table.advance(10), table.guest()));
  assert.ok(table.core.isFull);
  table.advance(5010);
  table.advance(10);
  assert.equal(guests[0].last("Dismissed"), { reason: "Idle" });
  assert.equal(
    [...guests, ...observers].map(({ wire }) => wire.isOpen),
    [false, true, true, true, true, true, true],
  );
  assert.is(table.resume(table.one).status.phase, "Running");
});

test("connections that never finish the handshake cannot shut anyone out", () => {
  const table = new Table();
  const wires = Array.from({ length: 8 }, () => table.connect());
  for (let second = 0; second < 7; second++) {
    for (const wire of wires) table.core.receive(wire, Uint8Array.of(0, 0));
    table.advance(1000);
  }
  assert.not.ok(table.core.isFull);
});

test("guests may stay for as long as a link is free", () => {
  const table = new Table();
  const guests = Array.from({ length: 7 }, () => table.guest());
  table.advance(120_000);
  assert.ok(guests.every(({ wire }) => wire.isOpen));
});

test.run();
