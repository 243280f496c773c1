import type { FrameEnvelope } from "./envelope.ts";
import type { WireBytes } from "./support/codec.ts";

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
  /** Well-formed frames that have no declared id. */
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

/** The messages that a role sends, or all. */
function rowsByEnvelope<Message>(
  rows: readonly ParserRow<Message>[],
  from: string | undefined,
): Map<FrameEnvelope, ParserRow<Message>[]> {
  const groups = new Map<FrameEnvelope, ParserRow<Message>[]>();
  for (const row of rows.filter((each) => from === undefined || each.from.includes(from)))
    groups.set(row.envelope, [...(groups.get(row.envelope) ?? []), row]);
  return groups;
}

/** Gives the message, or the code of its refusal. */
function tryDecode<Message>(row: ParserRow<Message>, frame: Uint8Array): { message: Message } | string {
  try {
    return { message: row.decode(frame) };
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    return String(error.code);
  }
}

function firstDecoded<Message>(
  frame: Uint8Array,
  rows: ParserRow<Message>[],
): { row: ParserRow<Message>; message: Message } | undefined {
  for (const row of rows) {
    const result = frame.length >= row.minSize && frame.length <= row.maxSize && tryDecode(row, frame);
    if (typeof result === "object") return { row, message: result.message };
  }
  return undefined;
}

export { firstDecoded, rowsByEnvelope, tryDecode, type ParserRow };
