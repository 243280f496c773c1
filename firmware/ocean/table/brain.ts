import type { Sound } from "../../../generated/ocean/ts/index.ts";
import { Chip, type CoreExports, NO_BYTES } from "./chip.ts";
import { randomStream } from "./random.ts";
import { type BrainUnit, type Clip, type Flash, type Plug, SCREEN, type TableOptions } from "./types.ts";

interface BrainExports extends CoreExports {
  start(stored: number, link0: number, link1: number, fleet0: number, fleet1: number, aim: number, now: number): void;
  receive(port: number, length: number, now: number): void;
  transmit(port: number, room: number, now: number): number;
  turnDial(detents: number, now: number): void;
  tick(soundPlaying: boolean, now: number): void;
  takeSound(): number;
  sound(): number;
  soundName(): number;
  volume(): number;
  sampleRate(): number;
  startVoice(sound: number, volume: number): void;
  renderVoice(): number;
  takeScreen(): number;
  modeOf(port: number): number;
}

/** The brain's core, with what its board supplies: two UARTs, a speaker, a screen and flash. */
export class SimulatedBrain implements BrainUnit {
  readonly #options: TableOptions;
  readonly #flash: Flash;
  readonly #clock: () => number;
  readonly #random: () => number;
  #chip: Chip<BrainExports> | undefined;
  #screen = new Uint8Array(SCREEN.width * SCREEN.height);
  #soundEndsAt = 0;

  constructor(options: TableOptions, flash: Flash, clock: () => number) {
    this.#options = options;
    this.#flash = flash;
    this.#clock = clock;
    this.#random = randomStream(options.seed, "brain");
    this.powered = true;
  }

  get powered(): boolean {
    return this.#chip !== undefined;
  }

  set powered(on: boolean) {
    if (on === this.powered) return;
    this.#chip = on ? new Chip(this.#options.cores.brain, "brain", this.#flash) : undefined;
    this.#screen = new Uint8Array(this.#screen.length);
    this.#soundEndsAt = 0;
    const random = this.#random;
    const [fleet0, fleet1] = this.#options.fleetSeeds ?? [random(), random()];
    this.#chip?.core.start(this.#chip.load(), random(), random(), fleet0, fleet1, random(), this.#clock());
  }

  plug(port: number): Plug {
    return {
      receive: (bytes) => this.#chip?.core.receive(port, this.#chip.put(bytes), this.#clock()),
      transmit: (room) => this.#chip?.take(this.#chip.core.transmit(port, room, this.#clock())) ?? NO_BYTES,
    };
  }

  /** `at` is the table's time. */
  tick(at: number): void {
    const chip = this.#chip;
    if (!chip) return;
    chip.core.tick(at < this.#soundEndsAt, this.#clock());
    chip.save();
    const length = chip.core.takeSound();
    if (length === 0) return;
    const clip = clipOf(chip, length, at);
    this.#soundEndsAt = at + clip.durationMs;
    this.#options.onSound?.(clip);
  }

  turnDial(detents: number): void {
    this.#chip?.core.turnDial(detents, this.#clock());
  }

  screen(): Uint8Array {
    if (this.#chip?.core.takeScreen()) {
      const pages = this.#chip.buffer;
      this.#screen = this.#screen.map((_, pixel) => {
        const y = Math.floor(pixel / SCREEN.width);
        return (pages[(y >> 3) * SCREEN.width + (pixel % SCREEN.width)]! >> (y & 7)) & 1;
      });
    }
    return this.#screen;
  }

  modeOf(port: 0 | 1): string {
    return this.#chip?.name(this.#chip.core.modeOf(port)) ?? "Off";
  }

  text(): string[] {
    return this.#chip?.lines() ?? [];
  }
}

function clipOf(chip: Chip<BrainExports>, length: number, at: number): Clip {
  const { core, buffer } = chip;
  const [sound, volume, sampleRate] = [core.sound(), core.volume(), core.sampleRate()];
  const samples = (): Int16Array => {
    const all = new Int16Array(length);
    core.startVoice(sound, volume);
    for (let done = 0, count; (count = core.renderVoice()) > 0; done += count) {
      all.set(new Int16Array(buffer.buffer, buffer.byteOffset, count), done);
    }
    return all;
  };
  return {
    sound: chip.name(core.soundName()) as Sound,
    at,
    durationMs: (1000 * length) / sampleRate,
    sampleRate,
    samples,
  };
}
