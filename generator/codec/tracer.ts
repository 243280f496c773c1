import type { Range } from "../model/integers.ts";
import { Interpreter, maskOf, Refusal } from "./interpreter.ts";
import type { Note, Routine, Statement } from "./ir.ts";
import type { Place } from "./place.ts";
import { casesAt } from "./shape-of.ts";
import { isSwapped } from "./shape.ts";

/** Some bits, and what a decoder took them for. */
export interface Span {
  /** As in an error, such as "cells[3].state". What is no field is in brackets, such as "(checksum)". */
  path: string;
  /** What the bits say of that path. */
  is: Exclude<Note["is"], "sentinel"> | "envelope" | "unread";
  /** The bits that it has in each byte, by the byte's position. */
  masks: Map<number, number>;
  /** Absent where the decoder stopped. */
  value?: unknown;
  /** The bits as an unsigned number, if they are one. */
  raw?: bigint;
}

export function wholeBytes(from: number, to: number): Span["masks"] {
  return new Map(Array.from({ length: Math.max(0, to - from) }, (_, i) => [from + i, 0xff]));
}

/** Keeps the notes of a decoder. It leaves out the checks of size and envelope, so that it reads as far as the bytes go. */
export class Tracer extends Interpreter {
  readonly spans: Span[] = [];
  /** The span that the bytes end in or before. */
  cut: Span | undefined;
  /** The check that refused the bytes: where, and the most or the range that it allows. */
  failed: { place: Place; limit: number | Range | undefined } | undefined;
  private readonly end: number;
  /** The place whose value the last span waits for. */
  private awaited: Place | undefined;

  /** No field lies past `end`. */
  constructor(decoder: Routine, bytes: Uint8Array, end: number, layout = 0) {
    super(bytes, bytes.length);
    this.end = end;
    try {
      this.enter(decoder, undefined, layout);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  protected override step(statement: Statement): void {
    const { op } = statement;
    if (op === "note") return this.note(statement);
    if (
      op === "open" ||
      op === "unstuff" ||
      op === "need" ||
      (op === "fail" && ["TRUNCATED", "EXTRA_BYTES"].includes(statement.code))
    )
      return;
    if (op === "fail" && statement.place) {
      const { place, limit } = statement;
      const isRange = typeof limit === "object" && "min" in limit;
      this.failed = { place, limit: limit === undefined || isRange ? limit : this.number(limit) };
    }
    if (op !== "expect") return super.step(statement);
    if (this.end === 0) return;
    this.spans.push({ path: "(id)", is: "envelope", masks: wholeBytes(0, 1), value: this.bytes[0] });
    if (this.bytes[0] !== this.now.routine.id) this.refuse("WRONG_ID");
  }

  protected override put(place: Place, value: unknown): void {
    super.put(place, value);
    if (place === this.awaited) this.spans.at(-1)!.value = value;
  }

  private note({ place, is, at, bits, order, raw: absent }: Note): void {
    const [start, count] = [this.number(at), this.number(bits)];
    const isBytes = is === "value" && ["text", "bytes"].includes(place.type.kind);
    // A decoder only steps over the envelope's parts, which `frameFault` checks.
    if ((count === 0 && !isBytes) || (place.route.to === "skipped" && place.route.name?.startsWith("("))) return;
    const bigEndian = order.bitOrder === "msb";
    const masks: Span["masks"] = new Map();
    for (let bit = start; bit < Math.min(start + count, this.end * 8); bit++)
      masks.set(bit >> 3, (masks.get(bit >> 3) ?? 0) | maskOf(bit, bigEndian));
    const span: Span = { path: this.pathOf(place), is: is === "sentinel" ? "value" : is, masks };
    this.spans.push(span);
    this.awaited = is === "value" ? place : undefined;
    if (start + count > this.end * 8) {
      this.cut = span;
      this.refuse("TRUNCATED");
    }
    if (isBytes) return;
    const sent = this.bitsAt(start, count, bigEndian);
    const raw = (span.raw = isSwapped(count, order) ? reversed(sent, count / 8) : sent);
    if (is === "presence") span.value = raw === 1n;
    else if (is === "sentinel" && raw === absent) span.value = null;
    // That was only a look at the bits of a value, which is read next.
    else if (is === "sentinel") this.spans.pop();
    else if (is !== "value") span.value = raw;
    // A union is set only once its arm has been read, so its tag is named here.
    else if (place.route.to === "kind") span.value = casesAt(place)!.find((each) => each.raw === Number(raw))?.name;
  }
}

function reversed(raw: bigint, bytes: number): bigint {
  return bytes === 0 ? 0n : ((raw & 0xffn) << BigInt(8 * (bytes - 1))) | reversed(raw >> 8n, bytes - 1);
}
