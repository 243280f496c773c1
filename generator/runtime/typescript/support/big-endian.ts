// For formats that send the highest byte and bit first, as their twins in codec.ts.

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

export function getBitsBe(bytes: Uint8Array, at: number, bit: number, count: number): number {
  const shift = bit & 7;
  let value = 0;
  at += bit >> 3;
  for (let done = 0; done < shift + count; done += 8) value |= bytes[at++]! << (24 - done);
  return (value << shift) >>> (32 - count);
}

export function putBitsBe(buffer: Uint8Array, at: number, bit: number, count: number, value: number): void {
  const shift = bit & 7;
  at += bit >> 3;
  value <<= 32 - shift - count;
  if (shift > 0) value |= buffer[at]! << 24;
  for (let done = 0; done < shift + count; done += 8) buffer[at++] = value >> (24 - done);
}

export function isPaddingBe(bytes: Uint8Array, at: number, bit: number): boolean {
  return (bit & 7) === 0 || (bytes[at + (bit >> 3)]! & (0xff >> (bit & 7))) === 0;
}
