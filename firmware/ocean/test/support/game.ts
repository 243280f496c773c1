import * as assert from "uvu/assert";
import * as ocean from "../../../../generated/ocean/ts/index.ts";
import { createTable } from "../../table/index.ts";
import { cores } from "./cores.ts";

export const THOROUGH = process.env.THOROUGH === "1";
export const SIZES = { Six: "6 x 6", Eight: "8 x 8", Ten: "10 x 10", Twelve: "12 x 12" };

/** A cell of the board of this size, by its row and column on that board. */
export function cellOn(size, row, column) {
  const margin = (12 - ocean.BoardSide[size]) / 2;
  return (row + margin) * 12 + column + margin;
}

export const at = (row, column) => cellOn("Six", row, column);
export const cellsOf = ({ hull, bow, vertical }) =>
  Array.from({ length: ocean.HullLength[hull] }, (_, part) => bow + part * (vertical ? 12 : 1));
export const where = (cells, ...states) => cells.flatMap((state, cell) => (states.includes(state) ? [cell] : []));

/** Rows 0, 2 and 4 of the 6x6 board, from the left edge. Column 5 and the odd rows are open water. */
export const FLEET = [
  { hull: "Battleship", bow: at(0, 0), vertical: false },
  { hull: "Cruiser", bow: at(2, 0), vertical: false },
  { hull: "Destroyer", bow: at(4, 0), vertical: false },
];

/** One console, worked as a player would: by its keys and dial, and by reading its panel. */
export class Player {
  constructor(game, port) {
    Object.assign(this, { game, port, unit: game.table.consoles[port], cable: game.table.cables[port] });
  }

  get mode() {
    return this.unit.mode();
  }

  get text() {
    return this.unit.text();
  }

  get cells() {
    return this.unit.cells();
  }

  get chosen() {
    return this.text.find((line) => line.startsWith("> "))?.slice(2);
  }

  led(cell) {
    return [...this.unit.leds().subarray(3 * cell, 3 * cell + 3)];
  }

  says(line) {
    return this.text.includes(line) || this.text.includes(`> ${line}`);
  }

  mustSay(...lines) {
    for (const line of lines) assert.ok(this.says(line), `"${line}" is not among: ${this.text.join(" | ")}`);
  }

  press(...cells) {
    for (const cell of cells) this.unit.pressCell(cell);
  }

  /** Presses the dial, and leaves time for the brain's answer. */
  click() {
    this.unit.pressDial();
    this.game.wait(300);
  }

  pointAt(row) {
    for (let turns = 0; turns < 12 && !this.chosen?.startsWith(row); turns++) this.unit.turnDial(1);
    assert.ok(this.chosen?.startsWith(row), `no row "${row}" among: ${this.text.join(" | ")}`);
  }

  choose(...rows) {
    for (const row of rows) {
      this.pointAt(row);
      this.click();
    }
  }

  placeByHand(ships) {
    this.choose("Manual");
    for (const ship of ships) {
      this.pointAt(ocean.hullLabel(ship.hull, "en"));
      this.press(...cellsOf(ship));
      this.unit.pressDial();
    }
  }

  /** The fleet that the brain holds for this player, which it repeats when the console reconnects. */
  askFleet() {
    const { game } = this;
    game.tap = true;
    this.unit.powered = false;
    this.unit.powered = true;
    return game.wait(1000).last(this.port, "Fleet").ships;
  }

  /** Fires, and returns as the shots leave. */
  launch(...cells) {
    assert.is(this.mode, "MyTurn");
    if (this.text.some((line) => line.startsWith("VOLLEY"))) {
      this.press(...cells);
      this.unit.pressDial();
      if (this.text.some((line) => line.includes("UNUSED"))) this.unit.pressDial();
    } else this.press(cells[0], cells[0]);
    this.game.until(() => this.mode === "Resolving");
  }

  /** Fires, and returns once it is someone's turn again or the game is over. */
  fire(...cells) {
    this.launch(...cells);
    this.game.until(() => this.mode !== "Resolving");
    this.game.wait(200);
  }
}

/** A table that has just been switched on. It logs the sounds, and with `tap` the messages. */
export class Game {
  sounds = [];
  messages = [];

  constructor({ rules, volume = 0, size = "Ten", flash = new Map(), tap = false, ...options } = {}) {
    if (!flash.has("brain") && volume !== null) {
      flash.set("brain", ocean.encodeBrainSettings({ rules: { ...ocean.defaultRules(), ...rules }, size, volume }));
    }
    const taps = {};
    const onBytes = (port, direction, bytes, time) => {
      options.onBytes?.(port, direction, bytes, time);
      if (!this.tap) return;
      for (const seen of (taps[port + direction] ??= ocean.createSerialTap(ocean.messageFromBytes))(bytes)) {
        if (seen.kind === "message")
          this.messages.push({ port, direction, at: time, message: seen.message, value: seen.value });
      }
    };
    this.tap = tap;
    this.flash = flash;
    this.stepMs = options.stepMs ?? 5;
    this.table = createTable({ cores, seed: 1, flash, onSound: (clip) => this.sounds.push(clip), ...options, onBytes });
    this.players = [new Player(this, 0), new Player(this, 1)];
    [this.one, this.two] = this.players;
  }

  get now() {
    return this.table.now;
  }

  get heard() {
    return this.sounds.map(({ sound }) => sound);
  }

  wait(ms) {
    this.table.advance(ms);
    return this;
  }

  /** Gives how long it took. */
  until(done, limitMs = 30_000) {
    const start = this.now;
    while (!done()) {
      if (this.now - start > limitMs)
        assert.unreachable(`still waiting for ${done}: ${this.players.map((p) => p.text.join(" | ")).join(" // ")}`);
      this.wait(this.stepMs);
    }
    return this.now - start;
  }

  /** The latest such message to a console. */
  last(port, message) {
    return this.sent(port, "toConsole").findLast((seen) => seen.message === message).value;
  }

  /** The messages in either direction of either cable. */
  since(time) {
    return this.messages.filter((seen) => seen.at > time);
  }

  sent(port, direction, since = 0) {
    return this.messages.filter((seen) => seen.port === port && seen.direction === direction && seen.at > since);
  }
}

export const atTitle = (options) => new Game(options).wait(600);

export function inMenu(options) {
  const game = atTitle(options);
  game.one.click();
  return game;
}

export function placing({ size = "Six", ...options } = {}) {
  const game = inMenu(options);
  game.one.choose("Start Game", SIZES[size]);
  return game;
}

/** Player 1 is the host, and is about to fire. A fleet that is null is placed by the brain. */
export function inBattle({ fleets = [FLEET, FLEET], ...options } = {}) {
  const game = placing(options);
  for (const player of game.players) {
    if (fleets[player.port]) player.placeByHand(fleets[player.port]);
    else player.choose("Auto");
    player.click();
  }
  return game;
}

/** Player 1 has sunk player 2's whole fleet, and has lost the destroyer. */
export function finished(options) {
  const game = inBattle({ ...options, rules: { oneHitSink: true, ...options?.rules } });
  game.one.fire(at(0, 0));
  game.two.fire(at(4, 0));
  game.one.fire(at(2, 0));
  game.two.fire(at(5, 5));
  game.one.fire(at(4, 0));
  return game;
}
