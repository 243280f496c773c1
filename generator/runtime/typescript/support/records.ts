// What surrounds a record's payload: its fingerprint in front, and a checksum behind.

import { checkBytes, get32, put32, WireError } from "./codec.ts";

/** CRC-32/ISO-HDLC. */
export function crc32(bytes: ArrayLike<number>, length = bytes.length): number {
  let crc = -1;
  for (let at = 0; at < length; at++) {
    crc ^= bytes[at]!;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc >>> 0;
}

/** The part of a buffer that the payload of a record at `offset` may fill. */
export function payloadIn(buffer: Uint8Array, offset: number): Uint8Array {
  checkBytes(buffer);
  if (offset >>> 0 !== offset || buffer.length < offset + 8) throw new WireError("NO_ROOM");
  return buffer.subarray(offset + 4, -4);
}

/** Completes a record whose payload of `size` bytes is in place, and returns its whole length. */
export function sealRecord(buffer: Uint8Array, offset: number, fingerprint: number, size: number): number {
  put32(buffer, offset, fingerprint);
  put32(buffer, offset + 4 + size, crc32(buffer.subarray(offset), 4 + size));
  return size + 8;
}

/** The fingerprint of a record, once its checksum has proved right. */
export function checkedFingerprint(bytes: Uint8Array): number {
  checkBytes(bytes);
  const end = bytes.length - 4;
  if (end < 4 || get32(bytes, end) >>> 0 !== crc32(bytes, end)) throw new WireError("DAMAGED");
  return get32(bytes, 0) >>> 0;
}
