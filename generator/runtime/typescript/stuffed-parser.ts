import { frameFault, readFrameSlot, type FrameEnvelope, type FrameStuffing } from "./envelope.ts";
import { firstDecoded, rowsByEnvelope, type ParserCounters, type ParserRow, type ParserSpan } from "./parser-rows.ts";
import { unstuffedRun } from "./stuffing.ts";
import { checkBytes } from "./support/codec.ts";

/** Finds byte-stuffed frames in a stream. What lies between two delimiters is one frame, or is damaged. */
export class StuffedParser<Message> {
  readonly counters: ParserCounters = { frames: 0, skipped: 0, damaged: 0, unknown: 0, refused: 0 };
  /** Hears of each run of bytes as it was on the line, with its delimiters, once it is judged. */
  onSpan: ((span: ParserSpan<Message>) => void) | undefined;
  private readonly rows: Map<FrameEnvelope, ParserRow<Message>[]>;
  private readonly stuffing: FrameStuffing;
  /** A delimiter, and then the run so far. */
  private readonly buffer: Uint8Array;
  private size = 0;
  private isOpened = false;
  /** The run is longer than any frame. */
  private isLost = false;

  /** `capacity` is the most bytes between two delimiters. */
  constructor(rows: readonly ParserRow<Message>[], capacity: number, from?: string) {
    this.rows = rowsByEnvelope(rows, from);
    this.stuffing = rows[0]!.envelope.stuffing!;
    this.buffer = new Uint8Array(capacity + 2).fill(this.stuffing.delimiter);
  }

  /** Takes the next bytes, cut anywhere, and gives the messages that they complete. */
  feed(bytes: Uint8Array): Message[] {
    checkBytes(bytes);
    const found: Message[] = [];
    for (const byte of bytes) {
      if (byte !== this.stuffing.delimiter) {
        if (this.size === this.buffer.length - 2) {
          this.report({ kind: "skipped" }, 0);
          this.isLost = true;
        }
        this.buffer[++this.size] = byte;
      } else if (this.size === 0) this.isOpened = true;
      else {
        this.buffer[this.size + 1] = byte;
        const judged = this.isLost ? { kind: "skipped" as const } : this.judge();
        if (judged.kind === "frames") found.push(judged.message!);
        this.report(judged, 1);
      }
    }
    return found;
  }

  /** Drops the frame that was under way. No message waits for this. */
  silence(): Message[] {
    if (this.size > 0) this.report({ kind: "skipped" }, 0);
    return [];
  }

  private judge(): Omit<ParserSpan<Message>, "bytes"> {
    const { frame, isWhole } = unstuffedRun(this.buffer.subarray(1, this.size + 1), this.stuffing);
    let kind: keyof ParserCounters = "damaged";
    for (const [envelope, all] of this.rows) {
      if (!isWhole || frameFault(frame, envelope)) continue;
      const id = readFrameSlot(frame, envelope.id.at, envelope.id);
      const rows = all.filter((row) => row.id === id);
      const decoded = firstDecoded(frame, rows);
      if (decoded) return { kind: "frames", message: decoded.message };
      if (kind !== "refused") kind = rows.length > 0 ? "refused" : "unknown";
    }
    return { kind };
  }

  /** Ends the run, which `closing` delimiters follow. */
  private report(judged: Omit<ParserSpan<Message>, "bytes">, closing: number): void {
    const { kind } = judged;
    const bytes = this.buffer.subarray(this.isOpened ? 0 : 1, this.size + 1 + closing);
    if (kind !== "skipped") this.counters[kind]++;
    if (kind === "skipped" || kind === "damaged") this.counters.skipped += this.size;
    [this.size, this.isOpened, this.isLost] = [0, false, false];
    this.onSpan?.({ ...judged, bytes });
  }
}
