// For formats that send the highest byte and bit first, as their twins in codec.ts.

import type { WireCursor } from "./codec.ts";

export function get16Be(bytes: Uint8Array, at: number): number {
  return (bytes[at]! << 8) | bytes[at + 1]!;
}

export function get24Be(bytes: Uint8Array, at: number): number {
  return (bytes[at]! << 16) | get16Be(bytes, at + 1);
}

/** The result is signed. */
export function get32Be(bytes: Uint8Array, at: number): number {
  return (bytes[at]! << 24) | get24Be(bytes, at + 1);
}

export function put16Be(buffer: Uint8Array, at: number, value: number): void {
  buffer[at] = value >> 8;
  buffer[at + 1] = value;
}

export function put24Be(buffer: Uint8Array, at: number, value: number): void {
  buffer[at] = value >> 16;
  put16Be(buffer, at + 1, value);
}

export function put32Be(buffer: Uint8Array, at: number, value: number): void {
  buffer[at] = value >> 24;
  put24Be(buffer, at + 1, value);
}

export function readBitsBe(stream: WireCursor, count: number): number {
  const { bytes, bit } = stream;
  let at = bit >> 3;
  let value = bytes[at]! << (24 + (bit & 7));
  for (let done = 8 - (bit & 7); done < count; done += 8) value |= (bytes[++at]! << 24) >>> done;
  stream.bit += count;
  return (value >>> (32 - count)) | 0;
}

export function writeBitsBe(stream: WireCursor, count: number, value: number): void {
  const { bytes, bit } = stream;
  let at = bit >> 3;
  value <<= 32 - count;
  bytes[at] = (bit & 7 && bytes[at]!) | (value >>> (24 + (bit & 7)));
  for (let done = 8 - (bit & 7); done < count; done += 8) bytes[++at] = (value << done) >>> 24;
  stream.bit += count;
}

export function readPaddingBe({ bytes, bit }: WireCursor): number {
  return bit & 7 && bytes[bit >> 3]! & (0xff >> (bit & 7));
}
