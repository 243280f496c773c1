// What generated codecs share. A module takes only the declarations that it uses.

// eslint-disable-next-line no-restricted-imports -- generated code declares this type from the same list
import type { ErrorCode as WireErrorCode } from "../../../model/errors.ts";

/** A value or bytes that were refused. */
export class WireError extends Error {
  declare readonly code: WireErrorCode;
  /** Where the fault lies, such as "cells[3].state". Empty for the message as a whole. */
  declare readonly path: string;
  /** What was expected, or which limit was passed. */
  declare readonly reason: string | undefined;
  /** With the code FAILED: the value of the request's declared error. */
  declare readonly detail?: unknown;

  constructor(code: WireErrorCode, path = "", reason?: string) {
    super((path && `${path}: `) + code.toLowerCase().replace(/_/g, " ") + (reason ? ` (${reason})` : ""));
    this.name = "WireError";
    this.code = code;
    this.path = path;
    this.reason = reason;
  }
}

/** Bytes in a buffer of their own, under any version of TypeScript. */
export type OwnBytes = ReturnType<Uint8Array["slice"]>;

/** A Uint8Array. Any will do for it, and it will do where the DOM wants one over an ArrayBuffer, as a decoded one is. */
export interface WireBytes extends Uint8Array {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- `Uint8Array<any>` would need TypeScript 5.7
  readonly buffer: any;
  subarray(begin?: number, end?: number): WireBytes;
}

export function outOfRange(path: string, min: number | bigint, max: number | bigint): WireError {
  return new WireError("OUT_OF_RANGE", path, `expected ${min} to ${max}`);
}

export function tooLong(path: string, max: number): WireError {
  return new WireError("TOO_LONG", path, `the limit is ${max}`);
}

export function wrongType(path: string, expected: string): WireError {
  return new WireError("WRONG_TYPE", path, `expected ${expected}`);
}

/** A path such as "cells[].state", with its indexes. */
export function pathWith(path: string, ...indexes: number[]): string {
  return path.replace(/\[]/g, () => `[${indexes.shift()}]`);
}

/** Runs the codec of a value, and puts its path in front of an error's. A short buffer is a fault of the whole. */
export function within<T>(codec: () => T, path: string, ...indexes: number[]): T {
  try {
    return codec();
  } catch (error) {
    if (!(error instanceof WireError) || error.code === "TRUNCATED" || error.code === "NO_ROOM") throw error;
    throw new WireError(
      error.code,
      pathWith(path, ...indexes) + (path && /^[^[]/.test(error.path) ? "." : "") + error.path,
      error.reason,
    );
  }
}

export function needBytes(bytes: Uint8Array, size: number): void {
  if (bytes.length < size) throw new WireError("TRUNCATED");
}

export function needRoom(bytes: Uint8Array, size: number): void {
  if (bytes.length < size) throw new WireError("NO_ROOM");
}

/** Unlike `instanceof`, this knows an array from another realm. An ArrayBuffer or a DataView would read as empty. */
export function checkBytes(bytes: Uint8Array): void {
  if (bytes?.[Symbol.toStringTag] !== "Uint8Array") throw wrongType("", "a Uint8Array");
}

/** The part of a buffer that an encoder may fill. */
export function bytesFrom(buffer: Uint8Array, offset: number): Uint8Array {
  checkBytes(buffer);
  if (offset >>> 0 !== offset) throw new WireError("NO_ROOM");
  return offset === 0 ? buffer : buffer.subarray(offset);
}

/** Why a decoder's first check failed, when it needed this id and `size` bytes. */
export function refusal(bytes: Uint8Array, id: number, size: number): WireError {
  checkBytes(bytes);
  return new WireError(
    bytes.length > 0 && bytes[0] !== id ? "WRONG_ID" : bytes.length < size ? "TRUNCATED" : "EXTRA_BYTES",
  );
}

export function isIntegerIn(value: number, min: number, max: number): boolean {
  return Number.isInteger(value) && value >= min && value <= max;
}

export function integerIn(value: number, min: number, max: number, path: string, ...indexes: number[]): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw outOfRange(pathWith(path, ...indexes), min, max);
}

export function get16(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8);
}

export function get24(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);
}

/** The result is signed. */
export function get32(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}

export function put16(buffer: Uint8Array, at: number, value: number): void {
  buffer[at] = value;
  buffer[at + 1] = value >> 8;
}

export function put24(buffer: Uint8Array, at: number, value: number): void {
  buffer[at] = value;
  buffer[at + 1] = value >> 8;
  buffer[at + 2] = value >> 16;
}

export function put32(buffer: Uint8Array, at: number, value: number): void {
  buffer[at] = value;
  buffer[at + 1] = value >> 8;
  buffer[at + 2] = value >> 16;
  buffer[at + 3] = value >> 24;
}

/** The buffer and the position in it, which a codec shares with the functions that it calls. */
export interface WireCursor {
  readonly bytes: Uint8Array;
  bit: number;
  readonly version: number;
}

/** Takes 1 to 32 bits. Of 32, the result is signed. */
export function readBits(stream: WireCursor, count: number): number {
  const { bytes, bit } = stream;
  let at = bit >> 3;
  let value = bytes[at]! >> (bit & 7);
  for (let done = 8 - (bit & 7); done < count; done += 8) value |= bytes[++at]! << done;
  stream.bit += count;
  return value & (-1 >>> (32 - count));
}

/** Keeps the earlier bits of the first byte, and clears the later bits of the last. */
export function writeBits(stream: WireCursor, count: number, value: number): void {
  const { bytes, bit } = stream;
  let at = bit >> 3;
  bytes[at] = (bit & 7 && bytes[at]!) | (value << (bit & 7));
  for (let done = 8 - (bit & 7); done < count; done += 8) bytes[++at] = value >>> done;
  stream.bit += count;
}

/** The bits from the position to the next byte boundary. */
export function readPadding({ bytes, bit }: WireCursor): number {
  return bit & 7 && bytes[bit >> 3]! >> (bit & 7);
}

export const f32View = /* @__PURE__ */ new Float32Array(1);

export const f32BitsView = /* @__PURE__ */ (() => new Int32Array(f32View.buffer))();

/** Whether a value is a number that does not overflow 32 bits. */
export function isF32(value: number): boolean {
  return typeof value === "number" && Number.isFinite(Math.fround(value)) === Number.isFinite(value);
}

export function f32Bits(value: number): number {
  f32View[0] = value;
  return f32BitsView[0]!;
}

export function f32Of(bits: number): number {
  f32BitsView[0] = bits;
  return f32View[0]!;
}

export const floatView = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** The 32 bits from byte `at`: 0 for the low half, 4 for the high. */
export function f64Bits(value: number, at: number): number {
  floatView.setFloat64(0, value, true);
  return floatView.getInt32(at, true);
}

export function f64Of(high: number, low: number): number {
  floatView.setInt32(0, low, true);
  floatView.setInt32(4, high, true);
  return floatView.getFloat64(0, true);
}

export function bigintOf(high: number, low: number): bigint {
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

/** The raw number for a scaled one, rounded with ties away from zero. NaN if the value is no number. */
export function stepsOf(value: number, step: number, offset: number): number {
  const steps = typeof value === "number" ? (value - offset) / step : NaN;
  return steps < 0 ? -Math.round(-steps) : Math.round(steps);
}

export function sameBytes(bytes: Uint8Array, expected: number[]): boolean {
  return bytes instanceof Uint8Array && bytes.length === expected.length && expected.every((n, i) => bytes[i] === n);
}

/** Unlike `slice`, this also copies from a Node Buffer. */
export function copyOf(bytes: Uint8Array, at: number, count: number): Uint8Array {
  return new Uint8Array(bytes.subarray(at, at + count));
}

declare const TextEncoder: new () => { encodeInto(text: string, into: Uint8Array): unknown };

declare const TextDecoder: new (
  label: string,
  options: { fatal: boolean; ignoreBOM: boolean },
) => { decode(bytes: Uint8Array): string };

export const utf8Encoder = /* @__PURE__ */ new TextEncoder();

export const utf8Decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const lenientUtf8Decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });

/** The size of text in UTF-8, or -1 if it holds U+0000 or a lone surrogate, which an encoder would replace. */
export function utf8Size(text: string): number {
  let size = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit === 0) return -1;
    if (unit < 0x80) continue;
    size += unit < 0x800 ? 1 : 2;
    if (unit >> 11 === 0x1b && (unit > 0xdbff || text.charCodeAt(++i) >> 10 !== 0x37)) return -1;
  }
  return size;
}

/** The bytes up to a zero, or all `size` of them. */
export function terminatedSize(bytes: Uint8Array, at: number, size: number): number {
  const zero = bytes.subarray(at, at + size).indexOf(0);
  return zero < 0 ? size : zero;
}

/** `size` is from `utf8Size`. For short ASCII, a loop is several times faster than a call into the encoder. */
export function putText(buffer: Uint8Array, at: number, text: string, size: number): void {
  if (size > text.length || size > 64) utf8Encoder.encodeInto(text, buffer.subarray(at));
  else for (let i = 0; i < size; i++) buffer[at + i] = text.charCodeAt(i);
}

/** The text, unless the bytes are not UTF-8 or hold U+0000. Short ASCII skips the decoder, as in `putText`. */
export function getText(bytes: Uint8Array, at: number, size: number): string | undefined {
  if (size <= 64) {
    const units = new Array<number>(size);
    let i = 0;
    while (i < size && ((units[i] = bytes[at + i]!) - 1) >>> 0 < 0x7f) i++;
    if (i === size) return String.fromCharCode(...units);
  }
  try {
    // A copy, because a browser's decoder refuses shared memory.
    const text = utf8Decoder.decode(bytes.slice(at, at + size));
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}
