import type { Position } from "./types.ts";
import type { BitOrder, ByteOrder } from "./wire-forms.ts";

/** Marks a protocol as an external format. It has no fingerprints, no bridges and no link. */
export interface Format {
  byteOrder: ByteOrder;
  bitOrder: BitOrder;
  bus?: "can";
}

/** The parameters of a CRC, as the catalogue of parametrised CRC algorithms writes them: `poly` and `init` unreflected. */
export interface Crc {
  width: number;
  poly: number;
  init: number;
  refin: boolean;
  refout: boolean;
  xorout: number;
}

export const SUMS = ["sum", "negated-sum", "inverted-sum", "xor", "running-sum"] as const;

export type Checksum = ({ kind: "crc" } & Crc) | { kind: (typeof SUMS)[number]; width: number };

export type PartName = EnvelopePart["is"];

/** The first and last part that a length or a checksum covers. */
export interface Coverage {
  from: PartName;
  to: PartName;
}

export type EnvelopePart =
  | { is: "sync" | "footer"; bytes: number[] }
  /** This many of each message's first fields. */
  | { is: "address"; fields: number }
  | { is: "id"; bits: number; byteOrder: ByteOrder }
  | ({ is: "length"; bits: number; byteOrder: ByteOrder; plus: number } & Coverage)
  | { is: "payload" }
  | ({ is: "checksum"; algorithm: Checksum; byteOrder: ByteOrder } & Coverage);

/** How a delimiter is kept out of the frames between two of them. `escapes` is sorted, and lacks the two that HDLC always escapes. */
export type Stuffing =
  { kind: "slip" | "cobs" } | { kind: "hdlc"; delimiter: number; escape: number; escapes: number[] };

/** What a format puts around a message's fields. */
export interface Envelope {
  /** In the order of the wire. There is always a payload, and at most one of each other part. */
  parts: EnvelopePart[];
  /** The largest frame on the line, declared or not. */
  maxSize?: number;
  /** Bytes that are no declared message are held until the line goes quiet, and then judged as one frame. */
  endsAtSilence?: true;
  /** Decoders skip bytes that follow a message's last field. */
  ignoresExtraBytes?: true;
  stuffing?: Stuffing;
  /** In a CAN format. The id then travels beside the payload, which is the only part. */
  canIdBits?: 11 | 29;
  at?: Position;
}

export function partOf<Name extends PartName>(
  { parts }: Envelope,
  name: Name,
): (EnvelopePart & { is: Name }) | undefined {
  return parts.find((part): part is EnvelopePart & { is: Name } => part.is === name);
}
