import { decode, Refusal } from "../../generator/codec/interpreter.ts";
import type { Routine } from "../../generator/codec/ir.ts";
import { codecOf } from "../../generator/codec/messages.ts";
import { COMPANIONS, type Message } from "../../generator/model/protocol.ts";
import type { ParserRow } from "../../generator/runtime/typescript/parser-rows.ts";
import type { Version } from "./served.ts";

/** A message in one version's layout. */
export interface Known {
  message: Message;
  routine: Routine;
  release: string | undefined;
  fingerprint: number | undefined;
}

/** A message that some bytes are. */
export interface Reading {
  known: Known;
  value: unknown;
}

/** Stands for a release's label, in a version that the declaration was while the page was open. */
export const EARLIER = "before the edit";

const made = new WeakMap<Version, Known[]>();

export function messagesOf(version: Version): Known[] {
  const { protocol, release, spec } = version;
  const knownOf = (message: Message): Known => ({
    message,
    release,
    fingerprint: spec?.definitions.find(({ table, key }) => !table && key === message.id)?.fingerprints[0],
    // A release is lowered only if some traffic needs it.
    get routine() {
      return Object.defineProperty(this, "routine", { value: codecOf(protocol, message, "decode") }).routine;
    },
  });
  return made.get(version) ?? made.set(version, protocol.messages.map(knownOf)).get(version)!;
}

/** Each of these messages that the bytes are. With `fields`, a frame's envelope goes unchecked. */
export function readingsOf(candidates: Known[], bytes: Uint8Array, part?: "fields"): Reading[] {
  return candidates.flatMap((known) => {
    try {
      return { known, value: decode(part ? known.routine.fields! : known.routine, bytes) };
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
}

/** A format's message, as a stream parser looks for it. */
export function rowOf(known: Known): ParserRow<Reading> {
  const { envelope, id, size, openEnded } = known.routine.frame!;
  const read = (frame: Uint8Array): Reading => ({ known, value: decode(known.routine.fields!, frame) });
  return { envelope, id, from: known.message.from, minSize: size.min, maxSize: size.max, openEnded, decode: read };
}

export function nameOf({ message, release }: Known): string {
  const { name, kind } = message;
  const shown =
    kind === "failure" || kind === "write" ? `${name.slice(0, -COMPANIONS[kind].suffix.length)} ${kind}` : name;
  return release === undefined ? shown : `${shown} (${release})`;
}
