/** A number of `size` bytes in a frame. `at` counts from the start in the header, and back from the end in the trailer. */
interface FrameSlot {
  at: number;
  size: number;
  bigEndian: boolean;
}

/** A sum starts at `init` and ends xored with `xorout`, as a CRC does. Only a CRC uses the rest. */
interface FrameChecksum extends FrameSlot {
  kind: "crc" | "sum" | "xor" | "running-sum";
  /** It covers all but the first `from` and the last `trailing` bytes. */
  from: number;
  trailing: number;
  width: number;
  poly: number;
  init: number;
  xorout: number;
  refin: boolean;
  refout: boolean;
}

/** How the delimiter is kept out of a frame. `escaped` has all the bytes that travel behind `escape`. COBS has none. */
interface FrameStuffing {
  kind: "slip" | "hdlc" | "cobs";
  delimiter: number;
  escape: number;
  escaped: readonly number[];
}

/** Where an envelope's parts lie, before any stuffing. */
interface FrameEnvelope {
  sync: readonly number[];
  headerSize: number;
  trailerSize: number;
  maxSize: number;
  endsAtSilence: boolean;
  id: FrameSlot;
  /** The values that the first byte of the address can have, if not all can. */
  address?: { at: number; values: readonly number[] };
  /** A frame's size is its length plus `uncovered`. */
  length?: FrameSlot & { uncovered: number };
  checksum?: FrameChecksum;
  footer?: { at: number; bytes: readonly number[] };
  stuffing?: FrameStuffing;
}

type FrameFault = "TRUNCATED" | "EXTRA_BYTES" | "WRONG_CONSTANT" | "WRONG_ID" | "DAMAGED" | "TOO_LONG";

function readFrameSlot(frame: Uint8Array, at: number, { size, bigEndian }: FrameSlot): number {
  let value = 0;
  for (let i = 0; i < size; i++) value = value * 256 + frame[at + (bigEndian ? i : size - 1 - i)]!;
  return value;
}

function writeFrameSlot(frame: Uint8Array, at: number, { size, bigEndian }: FrameSlot, value: number): void {
  for (let i = 0; i < size; i++) frame[at + (bigEndian ? size - 1 - i : i)] = value >>> (8 * i);
}

function reflectedBits(value: number, width: number): number {
  let reflected = 0;
  for (let i = 0; i < width; i++) reflected = (reflected << 1) | ((value >>> i) & 1);
  return reflected;
}

function frameCrc(bytes: Uint8Array, { width, poly, init, refin, refout }: FrameChecksum): number {
  // The register is kept at the top of 32 bits or, reflected, at the bottom, so one loop serves every width.
  const divisor = refin ? reflectedBits(poly, width) : poly << (32 - width);
  let crc = refin ? reflectedBits(init, width) : init << (32 - width);
  for (const byte of bytes) {
    crc ^= refin ? byte : byte << 24;
    for (let bit = 0; bit < 8; bit++)
      crc = refin ? (crc >>> 1) ^ (-(crc & 1) & divisor) : (crc << 1) ^ ((crc >> 31) & divisor);
  }
  if (!refin) crc >>>= 32 - width;
  return refin === refout ? crc : reflectedBits(crc, width);
}

function frameChecksum(frame: Uint8Array, checksum: FrameChecksum): number {
  const { kind, init, xorout, width } = checksum;
  const bytes = frame.subarray(checksum.from, frame.length - checksum.trailing);
  let value = kind === "crc" ? frameCrc(bytes, checksum) : init;
  if (kind === "sum") for (const byte of bytes) value += byte;
  if (kind === "xor") for (const byte of bytes) value ^= byte;
  // The first sum is the low byte, and the sum of those sums is the high byte.
  if (kind === "running-sum")
    for (const byte of bytes) value = ((value + byte) & 0xff) | ((((value >> 8) + value + byte) & 0xff) << 8);
  return ((value ^ xorout) >>> 0) % 2 ** width;
}

/** Fills in the length and the checksum of a frame that has all else. */
function sealFrame(frame: Uint8Array, { length, checksum }: FrameEnvelope): void {
  if (length) writeFrameSlot(frame, length.at, length, frame.length - length.uncovered);
  if (checksum) writeFrameSlot(frame, frame.length - checksum.at, checksum, frameChecksum(frame, checksum));
}

/** What is wrong with the envelope of one whole frame. Given an id, the frame must have that one. */
function frameFault(frame: Uint8Array, envelope: FrameEnvelope, id?: number): FrameFault | undefined {
  const { length, checksum, footer } = envelope;
  if (!(frame.length >= envelope.headerSize + envelope.trailerSize)) return "TRUNCATED";
  if (envelope.sync.some((byte, i) => frame[i] !== byte)) return "WRONG_CONSTANT";
  const size = length ? readFrameSlot(frame, length.at, length) + length.uncovered : frame.length;
  if (size !== frame.length) return frame.length < size ? "TRUNCATED" : "EXTRA_BYTES";
  if (footer?.bytes.some((byte, i) => frame[size - footer.at + i] !== byte)) return "WRONG_CONSTANT";
  if (checksum && readFrameSlot(frame, size - checksum.at, checksum) !== frameChecksum(frame, checksum))
    return "DAMAGED";
  if (size > envelope.maxSize) return "TOO_LONG";
  return id === undefined || readFrameSlot(frame, envelope.id.at, envelope.id) === id ? undefined : "WRONG_ID";
}

export { frameChecksum, frameFault, readFrameSlot, sealFrame };
export type { FrameChecksum, FrameEnvelope, FrameSlot, FrameStuffing };
