/** A packet that starts with 0 is the link's own. Its second byte is one of these. */
const WIRE_HEARTBEAT = 0;
const WIRE_HELLO = 1;
const WIRE_OFFER = 2;
const WIRE_OFFERS_END = 3;
const WIRE_ROLE = 4;
const WIRE_REQUEST = 5;
const WIRE_REPLY = 6;
const WIRE_REFUSAL = 7;
const WIRE_MISSED = 8;
const WIRE_FAILURE = 9;
const WIRE_ACCEPTED = 10;
const WIRE_SEEN = 11;
const WIRE_CREDIT = 12;
const WIRE_DATA = 13;
const WIRE_FINISH = 14;
const WIRE_CANCEL = 15;

/** What is added to an id for the key of its failure, or of its write. */
const WIRE_FAILURE_KEY = 256;
const WIRE_WRITE_KEY = 512;
/** The most bytes of a transfer in one packet. */
const WIRE_CHUNK_SIZE = 384;

/** The bytes in front of a request or a reply: 0, the type and the tag. */
const WIRE_TAG_SIZE = 4;
/** The packet transport's tag is longer, since it alone tells apart the clients of a shared topic. */
const WIRE_PACKET_TAG_SIZE = 6;
/** A packet of the link's own is never longer. */
const WIRE_CONTROL_SIZE = 64;
const WIRE_REASONS = [
  "UNSUPPORTED",
  "WRONG_ROLE",
  "MISMATCH",
  "DECLINED",
  "NO_HANDLER",
  "MALFORMED",
  "BUSY",
  "STALE",
  "DAMAGED",
  "TOO_LONG",
  "TIMEOUT",
] as const;

function wireRead(bytes: Uint8Array, at: number, size: number): number {
  let value = 0;
  while (size-- > 0) value = value * 256 + bytes[at + size]!;
  return value;
}

function wireBytes(value: number, size: number): number[] {
  return Array.from({ length: size }, (_, index) => (value >>> (8 * index)) & 255);
}

export { WIRE_HEARTBEAT, WIRE_HELLO, WIRE_OFFER, WIRE_OFFERS_END, WIRE_ROLE, WIRE_REQUEST, WIRE_REPLY, WIRE_REFUSAL };
export { WIRE_FAILURE, WIRE_ACCEPTED, WIRE_SEEN, WIRE_CREDIT, WIRE_DATA, WIRE_FINISH, WIRE_CANCEL };
export { WIRE_FAILURE_KEY, WIRE_WRITE_KEY, WIRE_CHUNK_SIZE };
export { WIRE_MISSED, WIRE_TAG_SIZE, WIRE_PACKET_TAG_SIZE, WIRE_CONTROL_SIZE, WIRE_REASONS, wireRead, wireBytes };
