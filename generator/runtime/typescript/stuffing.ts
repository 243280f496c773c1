import { readFrameSlot, type FrameEnvelope, type FrameStuffing } from "./envelope.ts";

/** The byte that follows an escape, in place of `byte`. */
function escapeCode({ kind, delimiter }: FrameStuffing, byte: number): number {
  return kind === "hdlc" ? byte ^ 0x20 : byte === delimiter ? 0xdc : 0xdd;
}

/** A frame as it is on the line, with its delimiters. */
function stuffedFrame(frame: Uint8Array, stuffing: FrameStuffing): number[] {
  const { kind, delimiter, escape, escaped } = stuffing;
  const line = [delimiter];
  if (kind === "cobs") {
    let block = 0;
    frame.forEach((byte, at) => {
      if (byte !== 0) line.push(byte);
      if (byte !== 0 && (line.length - block < 255 || at + 1 === frame.length)) return;
      line[block] = line.length - block;
      block = line.push(0) - 1;
    });
    line[block] = line.length - block;
  } else {
    for (const byte of frame) {
      if (escaped.includes(byte)) line.push(escape, escapeCode(stuffing, byte));
      else line.push(byte);
    }
  }
  line.push(delimiter);
  return line;
}

/** Stuffs the first `size` bytes of a buffer where they are. It gives their new size, or 0 if there is no room. */
function stuffFrame(buffer: Uint8Array, size: number, { stuffing }: FrameEnvelope): number {
  const line = stuffedFrame(buffer.subarray(0, size), stuffing!);
  if (line.length > buffer.length) return 0;
  buffer.set(line);
  return line.length;
}

/** What the bytes between two delimiters stand for, up to any fault in their stuffing. `onByte` hears where each was. */
function unstuffedRun(
  run: Uint8Array,
  stuffing: FrameStuffing,
  onByte?: (at: number) => void,
): { frame: Uint8Array; isWhole: boolean } {
  const { kind, escape, escaped } = stuffing;
  const frame = new Uint8Array(run.length);
  let [size, nextCode, isFull] = [0, 0, true];
  for (let at = 0; at < run.length; at++) {
    let byte: number | undefined = run[at]!;
    if (kind === "cobs" && at === nextCode) {
      const endsInZero = !isFull;
      [nextCode, isFull, byte] = [at + byte, byte === 255, 0];
      if (!endsInZero) continue;
    } else if (kind !== "cobs" && byte === escape) {
      const code = run[++at];
      // An HDLC sender may escape any byte.
      byte = kind === "hdlc" ? code! ^ 0x20 : escaped.find((each) => escapeCode(stuffing, each) === code);
      if (code === undefined || byte === undefined) return { frame: frame.subarray(0, size), isWhole: false };
    }
    frame[size++] = byte;
    onByte?.(at);
  }
  return { frame: frame.subarray(0, size), isWhole: nextCode <= run.length };
}

/**
 * The frame that some bytes of the line stand for, or the code of their refusal. A delimiter in front is optional.
 * A frame of more than `most` bytes is not looked at past its id, since C has no room for it.
 */
function unstuffedFrame(
  line: Uint8Array,
  envelope: FrameEnvelope,
  id: number,
  most: number,
): Uint8Array | "TRUNCATED" | "EXTRA_BYTES" | "DAMAGED" | "WRONG_ID" {
  const { delimiter } = envelope.stuffing!;
  const start = line[0] === delimiter ? 1 : 0;
  const end = line.indexOf(delimiter, start);
  if (end !== line.length - 1 || end < 0) return end < 0 ? "TRUNCATED" : "EXTRA_BYTES";
  const { frame, isWhole } = unstuffedRun(line.subarray(start, end), envelope.stuffing!);
  if (!isWhole || frame.length <= most) return isWhole ? frame : "DAMAGED";
  return readFrameSlot(frame, envelope.id.at, envelope.id) === id ? "EXTRA_BYTES" : "WRONG_ID";
}

export { stuffedFrame, stuffFrame, unstuffedFrame, unstuffedRun };
