import { frameFault, readFrameSlot, type FrameEnvelope } from "./envelope.ts";
import {
  firstDecoded,
  rowsByEnvelope,
  tryDecode,
  type ParserCounters,
  type ParserRow,
  type ParserSpan,
} from "./parser-rows.ts";
import { checkBytes } from "./support/codec.ts";

type ParserJudged<Message> = ParserSpan<Message> & { row?: ParserRow<Message> };

/** "undecided" is a frame that the next bytes may turn into a longer one. */
type ParserFinding<Message> = ParserJudged<Message> | "more" | "undecided" | undefined;

/** Finds frames in a stream of bytes. It reads no clock: call `silence` when the line goes quiet. */
export class StreamParser<Message> {
  readonly counters: ParserCounters = { frames: 0, skipped: 0, damaged: 0, unknown: 0, refused: 0 };
  /** Hears of every byte, in order, once it is judged. A damaged frame's bytes come again. */
  onSpan: ((span: ParserSpan<Message>) => void) | undefined;
  private readonly rows: Map<FrameEnvelope, ParserRow<Message>[]>;
  private readonly buffer: Uint8Array;
  private start = 0;
  private end = 0;
  /** Without a length, no frame up to this size starts at `start`. */
  private tried = 0;
  /** The last message without a length, and hashes of its header and of its whole frame. */
  private last: { row: ParserRow<Message>; header: number; frame: number } | undefined;

  constructor(rows: readonly ParserRow<Message>[], from?: string) {
    this.rows = rowsByEnvelope(rows, from);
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
      const isFrame = (finding: ParserFinding<Message>): boolean =>
        typeof finding === "object" ? finding.kind === "frames" : finding === "undecided";
      if (findings.find(isFrame) === "undecided") return;
      const spans = findings.filter((finding) => typeof finding === "object");
      const whole = ["frames", "refused", "unknown"].flatMap((wanted) =>
        spans.filter(({ kind }) => kind === wanted),
      )[0];
      if (!whole && !quiet && findings.includes("more")) {
        this.tried = held.length;
        return;
      }
      if (!whole && spans[0]) this.report(spans[0]);
      const { row, ...span }: ParserJudged<Message> = whole ?? { kind: "skipped", bytes: held.subarray(0, 1) };
      if (row && !row.envelope.length)
        this.last = { row, header: frameHash(span.bytes, row.envelope.headerSize), frame: frameHash(span.bytes) };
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
    const { sync, address, length, headerSize, trailerSize, maxSize, endsAtSilence } = envelope;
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
    const selfEnding = rows.filter(endsByItself);
    const longest = Math.max(0, ...selfEnding.map((row) => row.maxSize));
    const ends = selfEnding.map((row) => fieldsEnd(row, held, this.tried + 1));
    for (let size = Math.min(...ends); size <= Math.min(held.length, longest); size++) {
      const ending = selfEnding.filter((row, index) => row.openEnded || ends[index] === size);
      if (ending.length === 0) continue;
      const bytes = held.subarray(0, size);
      const first = firstDecoded(bytes, ending);
      if (!first || frameFault(bytes, envelope)) continue;
      const view = held.subarray(0, maxSize + 1);
      const end = endsAtSilence ? settledSize(view, size, first.row, all, quiet || held.length > maxSize) : size;
      if (end === "more") return "undecided";
      const frame = held.subarray(0, end);
      const due = selfEnding.filter((each) => this.isDue(each, frame));
      const chosen = end === size && due.length === 0 ? first : firstDecoded(frame, [...due, ...selfEnding]);
      return { kind: "frames", bytes: frame, ...chosen };
    }
    const waitsForSilence = endsAtSilence || selfEnding.length < rows.length;
    if (!waitsForSilence) return held.length < longest ? "more" : undefined;
    if (held.length > maxSize) return undefined;
    if (!quiet) return "more";
    // Only the first try at these bytes can be a frame that was damaged. The later ones start inside it.
    const span = judgeFrame(held, envelope, rows);
    return span?.kind === "damaged" && this.tried === 0 ? undefined : span;
  }

  /** Whether a message answers the last one. The same frame again is a retry, unless an answer could be its echo. */
  private isDue({ envelope, from, minSize, maxSize }: ParserRow<Message>, frame: Uint8Array): boolean {
    const { last } = this;
    if (!last || last.header !== frameHash(frame, envelope.headerSize)) return false;
    const isRetry = last.frame === frameHash(frame) && (minSize !== maxSize || last.row.minSize !== last.row.maxSize);
    return (from.length === 0 || from.some((role) => last.row.from.includes(role))) === isRetry;
  }
}

function frameHash(frame: Uint8Array, size = frame.length): number {
  return frame.subarray(0, size).reduce((hash, byte) => (hash * 257 + byte) >>> 0, 0);
}

function endsByItself({ envelope: { checksum, footer, endsAtSilence }, openEnded }: ParserRow<unknown>): boolean {
  return Boolean((footer || !openEnded) && (checksum || footer || !endsAtSilence));
}

/** The least size from `least` on at which a message's fields are not cut short, or one past those that could be tried. */
function fieldsEnd(row: ParserRow<unknown>, held: Uint8Array, least = 0): number {
  let [low, high] = [Math.max(least, row.minSize), Math.min(held.length, row.maxSize) + 1];
  if (row.minSize === row.maxSize) return low;
  // Each refusal is an exception, and costly. The steps double, since most frames are short.
  for (let step = 1; low < high; step *= 2) {
    const size = Math.min(low + step - 1, (low + high) >> 1);
    if (tryDecode(row, held.subarray(0, size)) === "TRUNCATED") low = size + 1;
    else high = size;
  }
  return low;
}

/** The size of a frame of any message but `except` at the start of `held`, 0 for none, or "more" if one may yet come. */
function frameEnd(
  held: Uint8Array,
  all: ParserRow<unknown>[],
  isFinal: boolean,
  except?: ParserRow<unknown>,
): number | "more" {
  const { envelope } = all[0]!;
  if (held.length < envelope.headerSize) return isFinal ? 0 : "more";
  const id = readFrameSlot(held, envelope.id.at, envelope.id);
  let end = 0;
  for (const row of all.filter((each) => each !== except && each.id === id && endsByItself(each))) {
    const size = fieldsEnd(row, held);
    if (size > held.length && size <= row.maxSize && !isFinal) return "more";
    const frame = held.subarray(0, size);
    if (size <= held.length && !frameFault(frame, envelope) && firstDecoded(frame, [row])) end = Math.max(end, size);
  }
  return end;
}

/**
 * A frame can be the start of a longer one: many a CRC is still right when a zero follows it.
 * The longer one wins, unless another frame starts where the shorter one ends.
 */
function settledSize(
  held: Uint8Array,
  size: number,
  row: ParserRow<unknown>,
  all: ParserRow<unknown>[],
  isFinal: boolean,
): number | "more" {
  const longer = frameEnd(held, all, isFinal, row);
  if (longer === "more") return longer;
  if (longer <= size) return size;
  const next = frameEnd(held.subarray(size), all, isFinal);
  return next === "more" ? next : next > 0 ? size : longer;
}

/** Judges bytes that are one frame or none. `rows` are the messages with its id. */
function judgeFrame<Message>(
  bytes: Uint8Array,
  envelope: FrameEnvelope,
  rows: ParserRow<Message>[],
): ParserJudged<Message> | undefined {
  const fault = frameFault(bytes, envelope);
  if (fault) return fault === "DAMAGED" ? { kind: "damaged", bytes } : undefined;
  const decoded = firstDecoded(bytes, rows);
  if (decoded) return { kind: "frames", bytes, ...decoded };
  // With nothing to vouch for it, such a frame is more likely noise, which may have real frames inside it.
  if (!envelope.checksum && !envelope.footer && envelope.sync.length < 2) return undefined;
  return { kind: rows.length > 0 ? "refused" : "unknown", bytes };
}

export { fieldsEnd };
