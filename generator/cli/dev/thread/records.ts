import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { upperFirst } from "../../../model/names.ts";
import type { StoredRecord } from "../../../model/protocol.ts";
import { fromJson, plainValueOf } from "../../../model/values.ts";

export interface Kept {
  decode: unknown;
  get(): unknown;
  set(value: unknown): void;
}

/** A record in a file, in the bytes that a device would store. So it follows the declaration's changes as one would. */
export function keep({ name, type }: StoredRecord, generated: object, folder: string, onSave: () => void): Kept {
  const codecs = generated as Record<string, unknown>;
  const encode = codecs[`encode${upperFirst(name)}`] as (value: unknown, stored?: Uint8Array) => Uint8Array;
  const decode = codecs[`decode${upperFirst(name)}`] as (bytes: Uint8Array) => unknown;
  const file = join(folder, `${name}.bin`);
  let stored: Uint8Array | undefined = existsSync(file) ? readFileSync(file) : undefined;
  try {
    if (stored) decode(stored);
  } catch (error) {
    console.warn(`${file} cannot be read (${(error as Error).message}). Using the defaults.`);
    stored = undefined;
  }
  return {
    decode,
    get: () => (stored ? decode(stored) : fromJson(type, plainValueOf(type))),
    set(value) {
      stored = encode(value, stored);
      mkdirSync(folder, { recursive: true });
      writeFileSync(`${file}.new`, stored);
      renameSync(`${file}.new`, file);
      onSave();
    },
  };
}
