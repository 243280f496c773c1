import type { CellState, Sound } from "../../../generated/ocean/ts/index.ts";

export const PANEL = { width: 320, height: 240 } as const;
export const SCREEN = { width: 128, height: 64 } as const;

export type UnitName = "brain" | "console1" | "console2";

/** The compiled cores. In Node, `buildCores()` in build.ts gives their bytes. */
export interface Cores {
  brain: WebAssembly.Module;
  console: WebAssembly.Module;
}

/** The units' flash, which holds each one's settings as the bytes of a record. A `Map` will do. */
export interface Flash {
  get(unit: UnitName): Uint8Array | undefined;
  set(unit: UnitName, record: Uint8Array): unknown;
}

export interface Clip {
  sound: Sound;
  /** When it starts, on the table's clock. It takes the place of a clip that is still playing. */
  at: number;
  durationMs: number;
  sampleRate: number;
  /** Synthesises it, in mono, with the volume applied. */
  samples(): Int16Array;
}

export type Direction = "toBrain" | "toConsole";

/** One end of a cable. */
export interface Plug {
  receive(bytes: Uint8Array): void;
  /** Gives at most `room` bytes. It is called in every step. */
  transmit(room: number): Uint8Array;
}

export interface TableOptions {
  cores: Cores;
  /** Everything random follows from it, so the same seed and inputs give the same game. */
  seed: number;
  flash?: Flash;
  /** How often each unit runs its loop. The default is 5. */
  stepMs?: number;
  /** The default is 1,500. */
  ledBudgetMa?: number;
  /** What the units' millisecond counters read when the table's clock reads 0. */
  clockOffset?: number;
  /** Replaces the brain's seeds for auto placement, by port. */
  fleetSeeds?: [number, number];
  /** Devices to plug into the brain's ports in place of the consoles. */
  standIns?: [Plug?, Plug?];
  onSound?(clip: Clip): void;
  /** Bytes as they arrive, noise included. `createSerialTap(messageFromBytes)` decodes one direction of one cable. */
  onBytes?(port: 0 | 1, direction: Direction, bytes: Uint8Array, at: number): void;
}

export interface Unit {
  /** True at first. Turning it off loses all but the flash, and leaves the unit dark and deaf. */
  powered: boolean;
  /** Clockwise is positive. */
  turnDial(detents: number): void;
}

export interface BrainUnit extends Unit {
  /** A byte for each pixel, row by row: 1 if it is lit. It is the same array until the picture changes. */
  screen(): Uint8Array;
  /** The screen's words, a line each. */
  text(): string[];
  /** The member of `Mode` that it has for a port, whether or not a console there has heard it. "Off" without power. */
  modeOf(port: 0 | 1): string;
}

export interface ConsoleUnit extends Unit {
  pressCell(cell: number): void;
  pressDial(): void;
  /** Red, green and blue for each cell. They are PWM duties, which are linear in light: a screen needs them in sRGB. */
  leds(): Uint8Array;
  /** The panel in RGBA, as `ImageData` takes it. It is the same array until the picture changes. */
  panel(): Uint8ClampedArray<ArrayBuffer>;
  /** The duty of the panel's backlight, from 0 to 1. */
  backlight(): number;
  /** The panel's words, a line each. The chosen row of a list starts with "> ". */
  text(): string[];
  /** A member of `Mode`, or "Off" without power. */
  mode(): string;
  /** What each cell of the grid stands for, with "Armed" for the cursor and for the cells of a ship being placed. */
  cells(): CellState[];
}

export interface Cable {
  /** True at first. The cable carries no power: a console that is unplugged stays on. */
  plugged: boolean;
  /** The chance that a byte is damaged, from 0 to 1. */
  noise: number;
  /** The bytes that have arrived so far. */
  readonly carried: Readonly<Record<Direction, number>>;
}

/** The brain, two consoles and their cables, on a simulated clock. `createTable` in index.ts makes one. */
export interface Table {
  /** Milliseconds since the table was made. */
  readonly now: number;
  readonly brain: BrainUnit;
  /** Players 1 and 2. */
  readonly consoles: readonly [ConsoleUnit, ConsoleUnit];
  readonly cables: readonly [Cable, Cable];
  /** Runs every unit for this long. A part of a step is kept for the next call. */
  advance(ms: number): void;
}
