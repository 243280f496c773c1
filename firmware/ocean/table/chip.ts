import type { Flash, UnitName } from "./types.ts";

/** What both cores export. */
export interface CoreExports {
  memory: WebAssembly.Memory;
  buffer(): number;
  takeSettings(storedLength: number): number;
  /** The address of the words on the unit's screen. */
  text(): number;
}

const decoder = new TextDecoder();

/** A running core, with its buffer and its flash. A power cycle takes a new one, so that nothing is left in memory. */
export class Chip<Exports extends CoreExports> {
  readonly core: Exports;
  readonly buffer: Uint8Array;
  readonly #memory: Uint8Array;
  readonly #names = new Map<number, string>();
  readonly #unit: UnitName;
  readonly #flash: Flash;
  #stored = NO_BYTES;

  constructor(module: WebAssembly.Module, unit: UnitName, flash: Flash) {
    this.core = new WebAssembly.Instance(module).exports as unknown as Exports;
    this.#memory = new Uint8Array(this.core.memory.buffer);
    this.buffer = this.#memory.subarray(this.core.buffer());
    this.#unit = unit;
    this.#flash = flash;
  }

  /** Puts the stored record in the buffer, and gives its length. One that is too long to be a record counts as none. */
  load(): number {
    const record = this.#flash.get(this.#unit);
    this.#stored = record && record.length <= 1024 ? record : NO_BYTES;
    return this.put(this.#stored);
  }

  save(): void {
    const start = this.put(this.#stored);
    const length = this.core.takeSettings(start);
    if (length === 0) return;
    this.#stored = this.buffer.slice(start, start + length);
    this.#flash.set(this.#unit, this.#stored);
  }

  put(bytes: Uint8Array): number {
    this.buffer.set(bytes);
    return bytes.length;
  }

  take(length: number): Uint8Array {
    return length > 0 ? this.buffer.slice(0, length) : NO_BYTES;
  }

  lines(): string[] {
    return this.#string(this.core.text()).split("\n").slice(0, -1);
  }

  /** A constant string, such as the name of an enum's member. */
  name(address: number): string {
    if (!this.#names.has(address)) this.#names.set(address, this.#string(address));
    return this.#names.get(address)!;
  }

  #string(address: number): string {
    return decoder.decode(this.#memory.subarray(address, this.#memory.indexOf(0, address)));
  }
}

export const NO_BYTES: Uint8Array = new Uint8Array();
