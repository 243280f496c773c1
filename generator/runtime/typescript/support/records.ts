// What surrounds a record's payload: 4 bytes that tell its version or its layout, and a checksum behind.

import { checkBytes, get32, WireError } from "./codec.ts";

/** CRC-32/ISO-HDLC. It goes on from the CRC of the bytes `before`. */
export function crc32(bytes: ArrayLike<number>, length = bytes.length, before = 0): number {
  let crc = ~before;
  for (let at = 0; at < length; at++) {
    crc ^= bytes[at]!;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc >>> 0;
}

export function isIntactRecord(bytes: Uint8Array): boolean {
  checkBytes(bytes);
  const end = bytes.length - 4;
  return end >= 4 && get32(bytes, end) >>> 0 === crc32(bytes, end);
}

/** The first 4 bytes of a record, once its checksum has proved right. */
export function checkedFingerprint(bytes: Uint8Array): number {
  if (!isIntactRecord(bytes)) throw new WireError("DAMAGED");
  return get32(bytes, 0) >>> 0;
}
