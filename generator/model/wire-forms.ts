import type { Described } from "./types.ts";

// What a type can say about its bytes in an external format. None of it changes the type's values.

export type ByteOrder = "little" | "big";

/** `lsb` fills each byte from its lowest bit, and sends a value's lowest bit first. `msb` does the opposite of both. */
export type BitOrder = "lsb" | "msb";

/** Each applies to all that is inside, until something there states its own. */
export interface Orders {
  /** For numbers that are a whole number of bytes wide. Other numbers follow the bit order. */
  byteOrder?: ByteOrder;
  bitOrder?: BitOrder;
}

/** An unsigned number on the wire that is no part of the value. */
export interface WireNumber {
  bits: number;
  byteOrder?: ByteOrder;
}

/** How a decoder finds the end of a list, `bytes` or `text`. */
export type Length =
  /** A count of the items, or of their bytes, stands in front. */
  | ({ by: "count" | "bytes" } & WireNumber)
  /** They run until only the fixed-size fields after them are left. */
  | { by: "end" }
  /** Text always takes its whole capacity, with zeros after it. */
  | { by: "fixed" };

/** A field that is on the wire and not in the value. It stands before the struct's field at the index `before`. */
export type WireField = Described & { name: string; before: number } &
  /** Numbers in decimal, each `bits` wide, that an encoder writes and a decoder insists on. */
  (
    | ({ is: "constant"; values: string[] } & WireNumber)
    /** Zeros from an encoder, which a decoder ignores. */
    | { is: "reserved"; bits: number }
    /** The number of items or bytes of the field `of`, or the tag of its arm. */
    | ({ is: "count" | "bytes" | "tag"; of: string } & WireNumber)
  );

/** Where a field of a CAN message starts: at its lowest bit for Intel, and at its highest for Motorola. Bit 0 is the lowest of the first byte. */
export interface Placement {
  bit: number;
  order: "intel" | "motorola";
}

/** A field is there only while the bits of the earlier `field` are in one of the ranges. Those are sorted, and do not touch. */
export interface Selection {
  field: string;
  ranges: [from: number, to: number][];
}
