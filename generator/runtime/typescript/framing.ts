import { wireBytes, wireRead } from "./control.ts";
import { checkBytes } from "./support/codec.ts";
import { crc32 } from "./support/records.ts";

const WIRE_FIRST = 0x01;
const WIRE_LAST = 0x02;
const WIRE_ROUND = 0x04;
const WIRE_WANTED_ROUND = 0x08;
const WIRE_PROBE = 0x10;
const WIRE_CALL = 0x80;

const WIRE_CALL_SIZE = 5;
const WIRE_HEADER_SIZE = 9;
const WIRE_PIECE_SIZE = 64;
const WIRE_WINDOW = 8;
/** The longest frame between two zeros. */
const WIRE_FRAME_SIZE = 78;

function wireCobsEncode(bytes: readonly number[]): number[] {
  const out = [0];
  let block = 0;
  bytes.forEach((byte, at) => {
    if (byte !== 0) out.push(byte);
    if (byte === 0 || (out.length - block === 255 && at + 1 < bytes.length)) {
      out[block] = out.length - block;
      block = out.push(0) - 1;
    }
  });
  out[block] = out.length - block;
  return out;
}

function wireCobsDecode(bytes: readonly number[]): number[] | undefined {
  const out: number[] = [];
  if (bytes.includes(0)) return undefined;
  for (let at = 0; at < bytes.length;) {
    const code = bytes[at]!;
    const end = at + code;
    if (end > bytes.length) return undefined;
    while (++at < end) out.push(bytes[at]!);
    if (code !== 255 && at < bytes.length) out.push(0);
  }
  return out;
}

/** The bytes for the cable. The zero in front ends whatever else was on it, such as a boot log. */
function wireFrameOf(body: number[]): number[] {
  return [0, ...wireCobsEncode([...body, ...wireBytes(crc32(body), 4)]), 0];
}

/** Returns a function that takes bytes from the cable. It gives each frame without its CRC, or nothing for damage. */
function wireFrameReader(onFrame: (frame: Uint8Array | undefined) => void): (bytes: Uint8Array) => void {
  let held: number[] = [];
  const check = (run: number[]): Uint8Array | undefined => {
    const frame = new Uint8Array((run.length <= WIRE_FRAME_SIZE && wireCobsDecode(run)) || []);
    const size = frame.length - 4;
    const whole = size >= (frame[0]! & WIRE_CALL ? WIRE_CALL_SIZE : WIRE_HEADER_SIZE);
    return whole && crc32(frame, size) === wireRead(frame, size, 4) ? frame.subarray(0, size) : undefined;
  };
  return (bytes) => {
    checkBytes(bytes);
    for (const byte of bytes) {
      if (byte !== 0) {
        if (held.length <= WIRE_FRAME_SIZE) held.push(byte);
      } else if (held.length > 0) {
        const run = held;
        held = [];
        onFrame(check(run));
      }
    }
  };
}

export { WIRE_CALL, WIRE_FIRST, WIRE_LAST, WIRE_PROBE, WIRE_ROUND, WIRE_WANTED_ROUND };
export { WIRE_CALL_SIZE, WIRE_FRAME_SIZE, WIRE_HEADER_SIZE, WIRE_PIECE_SIZE, WIRE_WINDOW };
export { wireCobsDecode, wireCobsEncode, wireFrameOf, wireFrameReader };
