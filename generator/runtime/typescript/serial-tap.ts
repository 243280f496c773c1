import { WireError, type WireBytes } from "./support/codec.ts";
import { WIRE_CALL, WIRE_FIRST, WIRE_HEADER_SIZE, WIRE_LAST, WIRE_WINDOW, wireFrameReader } from "./framing.ts";
import { WIRE_REPLY, WIRE_REQUEST, WIRE_TAG_SIZE, wireRead } from "./control.ts";

/** One thing that was seen on a cable. */
export type WireTapped<Decoded> =
  /** A frame without a packet: noise, a call to connect, a heartbeat or acknowledgement, or a piece out of turn. */
  | { kind: "damaged" | "call" | "heartbeat" | "repeat" }
  /** A packet of the link's own. */
  | { kind: "hello" | "offer" | "offers end" | "role" | "refusal" | "missed" | "unknown"; bytes: WireBytes }
  | ({ kind: "message" | "request" | "reply"; bytes: WireBytes } & Decoded)
  /** A message that the current layout does not read. */
  | { kind: "unreadable"; bytes: WireBytes; error: WireError };

const WIRE_LONGEST_PACKET = 65539;

function wireTapPacket<Decoded>(packet: Uint8Array, decode: (bytes: Uint8Array) => Decoded): WireTapped<Decoded> {
  const type = packet[0] === 0 ? (packet[1] ?? -1) : undefined;
  if (type !== undefined && type !== WIRE_REQUEST && type !== WIRE_REPLY) {
    const kinds = { 1: "hello", 2: "offer", 3: "offers end", 4: "role", 7: "refusal", 8: "missed" } as const;
    return { kind: kinds[type as 1] ?? "unknown", bytes: packet };
  }
  const bytes = packet.subarray(type === undefined ? 0 : WIRE_TAG_SIZE);
  try {
    return {
      kind: type === undefined ? "message" : type === WIRE_REPLY ? "reply" : "request",
      bytes,
      ...decode(bytes),
    };
  } catch (error) {
    if (error instanceof WireError) return { kind: "unreadable", bytes, error };
    throw error;
  }
}

/**
 * Listens to one direction of a serial cable, from any moment on, and sends nothing. Pass `messageFromBytes`.
 * The result takes bytes in pieces of any size, and gives each message once, however often it was resent.
 */
export function createSerialTap<Decoded extends object>(
  decode: (bytes: Uint8Array) => Decoded,
): (bytes: Uint8Array) => WireTapped<Decoded>[] {
  const seen: WireTapped<Decoded>[] = [];
  let seal: number | undefined;
  let expected = 0;
  let called = false;
  let packet: number[] | undefined;

  const takePiece = (flags: number, piece: Uint8Array): void => {
    expected++;
    if (flags & WIRE_FIRST) packet = [];
    if (packet && packet.push(...piece) > WIRE_LONGEST_PACKET) packet = undefined;
    if (!(flags & WIRE_LAST) || !packet) return;
    seen.push(wireTapPacket(new Uint8Array(packet), decode));
    packet = undefined;
  };
  const read = wireFrameReader((frame) => {
    if (!frame || frame[0]! & WIRE_CALL) {
      if (frame) [called, seal] = [true, undefined];
      seen.push({ kind: frame ? "call" : "damaged" });
      return;
    }
    const number = wireRead(frame, 5, 2);
    if (wireRead(frame, 1, 4) !== seal) {
      [seal, expected, packet, called] = [wireRead(frame, 1, 4), called ? 0 : number, undefined, false];
    }
    // A sender gets a whole window ahead only if the receiver has a piece that this tap missed.
    const ahead = (number - expected) & 0xffff;
    const empty = frame.length === WIRE_HEADER_SIZE;
    if (!empty && ahead >= WIRE_WINDOW && ahead < 0x8000) [expected, packet] = [number, undefined];
    if (!empty && number === (expected & 0xffff)) takePiece(frame[0]!, frame.subarray(WIRE_HEADER_SIZE));
    else seen.push({ kind: empty ? "heartbeat" : "repeat" });
  });
  return (bytes) => {
    read(bytes);
    return seen.splice(0);
  };
}
