import { frameFault, readFrameSlot, type FrameEnvelope } from "./envelope.ts";
import { checkBytes, type WireBytes } from "./support/codec.ts";

/** One message, as a parser looks for it. */
interface ParserRow<Message> {
  envelope: FrameEnvelope;
  id: number;
  /** The roles that send it. Empty in a protocol without roles. */
  from: readonly string[];
  minSize: number;
  maxSize: number;
  /** A part of it runs to the end, so only the envelope or silence can end it. */
  openEnded: boolean;
  /** Leaves the envelope unchecked. It throws an error with a `code` if the fields are refused. */
  decode(frame: Uint8Array): Message;
}

export interface ParserCounters {
  /** Messages delivered. */
  frames: number;
  /** Bytes that were part of no frame. */
  skipped: number;
  /** Frames whose checksum was wrong. Their bytes are searched again, and count as skipped. */
  damaged: number;
  /** Well-formed frames that are no declared message. */
  unknown: number;
  /** Well-formed frames of a declared message, whose fields were refused. */
  refused: number;
}

/** What a parser has made of some bytes. `bytes` is good until the listener returns. */
export interface ParserSpan<Message> {
  kind: keyof ParserCounters;
  bytes: WireBytes;
  message?: Message;
}

type ParserFinding<Message> = ParserSpan<Message> | "more" | undefined;

/** Finds frames in a stream of bytes. It reads no clock: call `silence` when the line goes quiet. */
export class StreamParser<Message> {
  readonly counters: ParserCounters = { frames: 0, skipped: 0, damaged: 0, unknown: 0, refused: 0 };
  /** Hears of every byte, in order, once it is judged. A damaged frame's bytes come again. */
  onSpan: ((span: ParserSpan<Message>) => void) | undefined;
  private readonly rows = new Map<FrameEnvelope, ParserRow<Message>[]>();
  private readonly buffer: Uint8Array;
  private start = 0;
  private end = 0;
  /** Without a length, no frame up to this size starts at `start`. */
  private tried = 0;

  constructor(rows: readonly ParserRow<Message>[], from?: string) {
    for (const row of rows.filter((each) => from === undefined || each.from.includes(from))) {
      this.rows.set(row.envelope, [...(this.rows.get(row.envelope) ?? []), row]);
    }
    this.buffer = new Uint8Array(Math.max(0, ...[...this.rows.keys()].map(({ maxSize }) => maxSize)) + 1);
  }

  /** Takes the next bytes, cut anywhere, and gives the messages that they complete. */
  feed(bytes: Uint8Array): Message[] {
    checkBytes(bytes);
    const found: Message[] = [];
    for (let taken = 0; taken < bytes.length;) {
      if (this.end === this.buffer.length) {
        this.buffer.copyWithin(0, this.start);
        [this.start, this.end] = [0, this.end - this.start];
      }
      const next = bytes.subarray(taken, taken + this.buffer.length - this.end);
      this.buffer.set(next, this.end);
      this.end += next.length;
      taken += next.length;
      this.scan(false, found);
    }
    return found;
  }

  /** Ends the frame that was under way, and gives the messages that were waiting behind it or for this. */
  silence(): Message[] {
    const found: Message[] = [];
    this.scan(true, found);
    return found;
  }

  private scan(quiet: boolean, found: Message[]): void {
    while (this.start < this.end) {
      const held = this.buffer.subarray(this.start, this.end);
      const findings = [...this.rows].map(([envelope, rows]) => this.probe(held, envelope, rows, quiet));
      const spans = findings.filter((finding) => typeof finding === "object");
      const whole = ["frames", "refused", "unknown"].flatMap((wanted) =>
        spans.filter(({ kind }) => kind === wanted),
      )[0];
      if (!whole && !quiet && findings.includes("more")) {
        this.tried = held.length;
        return;
      }
      if (!whole && spans[0]) this.report(spans[0]);
      const span = whole ?? { kind: "skipped", bytes: held.subarray(0, 1) };
      this.start += span.bytes.length;
      this.tried = 0;
      if (span.kind === "frames") found.push(span.message!);
      this.report(span);
    }
  }

  private report(span: ParserSpan<Message>): void {
    this.counters[span.kind]++;
    this.onSpan?.(span);
  }

  /** Whether a frame in this envelope starts at the first byte held. */
  private probe(
    held: Uint8Array,
    envelope: FrameEnvelope,
    all: ParserRow<Message>[],
    quiet: boolean,
  ): ParserFinding<Message> {
    const { sync, address, length, headerSize, trailerSize, maxSize, checksum, footer, endsAtSilence } = envelope;
    if (sync.some((byte, i) => i < held.length && held[i] !== byte)) return undefined;
    if (address && address.at < held.length && !address.values.includes(held[address.at]!)) return undefined;
    if (held.length < headerSize) return "more";
    const id = readFrameSlot(held, envelope.id.at, envelope.id);
    const rows = all.filter((row) => row.id === id);
    if (length) {
      const size = readFrameSlot(held, length.at, length) + length.uncovered;
      if (size < headerSize + trailerSize || size > maxSize) return undefined;
      return held.length < size ? "more" : judgeFrame(held.subarray(0, size), envelope, rows);
    }

    // A message ends by itself when its fields, and then its envelope, are right at some size.
    const selfEnding = rows.filter((row) => (footer || !row.openEnded) && (checksum || footer || !endsAtSilence));
    const longest = Math.max(0, ...selfEnding.map((row) => row.maxSize));
    for (let size = this.tried + 1; size <= Math.min(held.length, longest); size++) {
      const bytes = held.subarray(0, size);
      const message = firstDecoded(bytes, selfEnding);
      if (message !== undefined && !frameFault(bytes, envelope)) return { kind: "frames", bytes, message };
    }
    const waitsForSilence = endsAtSilence || selfEnding.length < rows.length;
    if (!waitsForSilence) return held.length < longest ? "more" : undefined;
    if (held.length > maxSize) return undefined;
    if (!quiet) return "more";
    // Only the first try at these bytes can be a frame that was damaged. The later ones start inside it.
    const span = judgeFrame(held, envelope, rows);
    return span?.kind === "damaged" && this.tried === 0 ? undefined : span;
  }
}

function firstDecoded<Message>(frame: Uint8Array, rows: ParserRow<Message>[]): Message | undefined {
  for (const row of rows) {
    try {
      if (frame.length >= row.minSize && frame.length <= row.maxSize) return row.decode(frame);
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
    }
  }
  return undefined;
}

/** Judges bytes that are one frame or none. `rows` are the messages with its id. */
function judgeFrame<Message>(
  bytes: Uint8Array,
  envelope: FrameEnvelope,
  rows: ParserRow<Message>[],
): ParserSpan<Message> | undefined {
  const fault = frameFault(bytes, envelope);
  if (fault) return fault === "DAMAGED" ? { kind: "damaged", bytes } : undefined;
  const message = firstDecoded(bytes, rows);
  if (message !== undefined) return { kind: "frames", bytes, message };
  // With nothing to vouch for it, such a frame is more likely noise, which may have real frames inside it.
  if (!envelope.checksum && !envelope.footer && envelope.sync.length < 2) return undefined;
  return {
    kind: rows.some((row) => bytes.length >= row.minSize && bytes.length <= row.maxSize) ? "refused" : "unknown",
    bytes,
  };
}

export { type ParserRow };
