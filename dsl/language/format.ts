import type { CRCS } from "./crcs.ts";
import { build } from "./declared.ts";
import type { BitsType } from "./scalars.ts";
import type { AnyType, BitOrder, ByteOrder, Describes } from "./type.ts";

// Builders for external formats. They need `format` in the protocol's options.

/** A field that is on the wire and not in the value. */
export interface WireField extends AnyType, Describes<unknown> {
  readonly kind: "wire";
}

function wireField(...args: unknown[]): WireField {
  return build("wire", {}, args, () => ({}));
}

/**
 * A number that an encoder writes and a decoder insists on, or several of them.
 * @example marker: constant(u8, 0xaa)
 */
export function constant(type: BitsType, value: number | bigint | readonly number[]): WireField {
  return wireField("constant", type, value);
}

/** Bits that an encoder clears and a decoder ignores. */
export function reserved(bits: number): WireField {
  return wireField("reserved", bits);
}

/**
 * The number of items in another field of the same struct. In front of that field, it takes the place of its count.
 * @example { count: countOf("registers", u16), registers: list(u16, 123) }
 */
export function countOf(field: string, type: BitsType): WireField {
  return wireField("count", type, field);
}

/** As `countOf`, in bytes. */
export function byteLengthOf(field: string, type: BitsType): WireField {
  return wireField("bytes", type, field);
}

/** The tag of a union that comes later in the same struct. */
export function tagOf(field: string, type: BitsType): WireField {
  return wireField("tag", type, field);
}

export type PartName = "sync" | "address" | "id" | "length" | "payload" | "checksum" | "footer";

/** As the catalogue of parametrised CRC algorithms gives them, for a width of up to 32 bits. */
export interface CrcParameters {
  width: number;
  poly: number;
  init: number;
  refin: boolean;
  refout: boolean;
  xorout: number;
}

export interface ChecksumOptions {
  /**
   * A CRC, by its catalogue name or its parameters, or a sum of the bytes. A `negated-sum` is its two's complement, and
   * an `inverted-sum` has each bit flipped. A `running-sum` is two bytes: the sum, then the sum of the sums so far.
   */
  algorithm: keyof typeof CRCS | CrcParameters | "sum" | "negated-sum" | "inverted-sum" | "xor" | "running-sum";
  /** The first part that it covers. */
  from: PartName;
  /** The last part that it covers. Left out, the one in front of it. */
  to?: PartName;
  /** The width of a sum or an xor: 8, 16 or 32. Left out, 8. */
  bits?: number;
  /** Left out, the format's. */
  byteOrder?: ByteOrder;
}

export interface LengthOptions {
  type: BitsType;
  /** The first and last part that it counts. Left out, each is the payload. */
  from?: PartName;
  to?: PartName;
  /** Added to the count of bytes, for a format that is off by some. */
  plus?: number;
}

/** HDLC's stuffing: the escape, and then the byte with its bit 5 flipped. */
export interface HdlcOptions {
  /** The bytes that are escaped, besides the delimiter and the escape. */
  escapes?: readonly number[];
  /** Left out, 0x7e. */
  delimiter?: number;
  /** Left out, 0x7d. */
  escape?: number;
}

/** Written in the order of the wire. The payload comes after the header's parts, and before the checksum and footer. */
export interface EnvelopeOptions {
  /** Puts each frame between delimiters. All other parts and sizes are those of the bytes before stuffing. */
  stuffing?: "slip" | "cobs" | "hdlc" | HdlcOptions;
  /** The bytes that start each frame. Text stands for its UTF-8. */
  sync?: string | readonly number[];
  /** Fields of the header, such as `{ unit: u8 }`. They become the first fields of each message. */
  address?: { readonly [name: string]: AnyType };
  /** `u8` or `u16`. Left out, frames have no id, and each message states the id 0. */
  id?: BitsType;
  /** A type by itself counts the payload. */
  length?: BitsType | LengthOptions;
  checksum?: ChecksumOptions;
  footer?: string | readonly number[];
  /** The size of the largest frame on the line, declared or not. */
  maxSize?: number;
  /** Says that silence on the line separates frames. */
  endsAtSilence?: boolean;
  /** Decoders skip bytes that follow a message's last field. It needs a `length`, `stuffing` or `endsAtSilence`. */
  ignoresExtraBytes?: boolean;
}

export interface Envelope {
  readonly kind: "envelope";
}

/**
 * What a format puts around each message's fields.
 * @example envelope({ sync: [0xb5, 0x62], id: u8, length: u16, checksum: { algorithm: "CRC-8/SMBUS", from: "id" } })
 */
export function envelope(options: EnvelopeOptions): Envelope {
  return build("envelope", {}, [options], () => ({}));
}

export interface FormatOptions {
  /** Makes each message the data of a CAN frame, whose id travels beside it. There is then no envelope. */
  bus?: "can";
  /** Left out, "little". */
  byteOrder?: ByteOrder;
  /** Left out, "lsb" with little-endian bytes and "msb" with big-endian ones. */
  bitOrder?: BitOrder;
  /** One for all messages, or one for each sending role. A message can state its own. Left out, it is a one-byte id. */
  envelope?: Envelope | { readonly [role: string]: Envelope };
}
