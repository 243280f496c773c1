import type { OwnBytes } from "./support/codec.ts";
import { crc32 } from "./support/records.ts";
import type { WireConnection } from "./connection.ts";
import type { WireCore, WireHandle } from "./core.ts";
import { WIRE_CALL, WIRE_FIRST, WIRE_LAST, WIRE_PROBE, WIRE_ROUND, WIRE_WANTED_ROUND } from "./framing.ts";
import { WIRE_CALL_SIZE, WIRE_HEADER_SIZE, WIRE_PIECE_SIZE, WIRE_WINDOW } from "./framing.ts";
import { wireFrameOf, wireFrameReader } from "./framing.ts";
import { wireBytes, wireRead } from "./control.ts";

/** The numbered pieces of one serial connection, in both directions. Numbers wrap only on the cable. */
class WirePieces {
  confirmed = false;
  owesAck = true;
  private readonly core: WireCore;
  private readonly connection: WireConnection;
  private readonly sealOut: number[];
  private readonly sealIn: number;
  private acked = 0;
  private next = 0;
  private highest = 0;
  private expected = 0;
  private headAcked = 0;
  private probed = false;
  private round = false;
  private wantedRound = false;
  private inbox: number[] = [];

  constructor(core: WireCore, nonce: number, peerNonce: number) {
    const [mine, theirs] = [wireBytes(nonce, 4), wireBytes(peerNonce, 4)];
    this.core = core;
    this.connection = core.begin("serial", core.now);
    this.sealOut = wireBytes(crc32([...mine, ...theirs]), 4);
    this.sealIn = crc32([...theirs, ...mine]);
  }

  /** Returns false if the frame belongs to another connection. */
  take(frame: Uint8Array): boolean {
    if (wireRead(frame, 1, 4) !== this.sealIn) return false;
    const flags = frame[0]!;
    const piece = frame.subarray(WIRE_HEADER_SIZE);
    const ahead = (wireRead(frame, 5, 2) - this.expected) & 0xffff;
    this.confirmed = true;
    this.connection.heardAt = this.core.now;
    this.takeAck((wireRead(frame, 7, 2) - this.acked) & 0xffff, (flags & WIRE_WANTED_ROUND) !== 0);
    if (piece.length > 0 || flags & WIRE_PROBE) this.owesAck = true;
    if (ahead === 0 && piece.length > 0) {
      this.expected++;
      if (this.inbox.length <= this.core.inboxSize) this.inbox.push(...piece);
      if (flags & WIRE_LAST) this.deliver(new Uint8Array(this.inbox.splice(0)));
    } else if (ahead > 0 && ahead < 0x8000 && ((flags & WIRE_ROUND) !== 0) === this.wantedRound) {
      // One request covers a gap: the frames already under way still carry the old round.
      this.wantedRound = !this.wantedRound;
      this.owesAck = true;
    }
    return true;
  }

  /** The frame that is due after `idle` milliseconds without one. */
  due(idle: number): number[] | undefined {
    const { everyMs } = this.connection;
    const number = this.next;
    let [flags, piece] = this.nextPiece() ?? [0, []];
    if (piece.length > 0) {
      if (this.next++ === this.highest) this.highest++;
      else this.core.counters.resent++;
    } else if (this.confirmed && this.next !== this.acked && (this.probed ? idle >= everyMs : idle > everyMs / 4)) {
      // Only one comes early: the pieces may still be in a transmit buffer, where more probes would pile up.
      this.probed = true;
      [flags, piece] = [WIRE_PROBE, []];
    } else if (!this.owesAck && idle < everyMs) {
      return undefined;
    }
    this.owesAck = false;
    flags |= (this.round ? WIRE_ROUND : 0) | (this.wantedRound ? WIRE_WANTED_ROUND : 0);
    return [flags, ...this.sealOut, ...wireBytes(number, 2), ...wireBytes(this.expected, 2), ...piece];
  }

  private deliver(packet: Uint8Array): void {
    if (packet.length > this.core.inboxSize) this.core.count("oversized", "TOO_LONG");
    else this.core.take(packet);
  }

  private takeAck(gain: number, wantedRound: boolean): void {
    const ack = this.acked + gain;
    if (ack > this.highest) return;
    if (wantedRound !== this.round || ack > this.next) [this.round, this.next] = [wantedRound, ack];
    for (; this.acked < ack; this.acked++) {
      this.probed = false;
      this.headAcked += WIRE_PIECE_SIZE;
      if (this.headAcked >= this.connection.peek()!.length) {
        this.headAcked = 0;
        this.connection.pop();
      }
    }
  }

  private nextPiece(): [flags: number, piece: Uint8Array | never[]] | undefined {
    if (this.next - this.acked >= WIRE_WINDOW) return undefined;
    let at = this.headAcked + (this.next - this.acked) * WIRE_PIECE_SIZE;
    for (let index = 0, packet; (packet = this.connection.peek(index)); index++) {
      const end = at + WIRE_PIECE_SIZE;
      const flags = (at === 0 ? WIRE_FIRST : 0) | (end >= packet.length ? WIRE_LAST : 0);
      if (at < packet.length) return [flags, packet.subarray(at, end)];
      at -= Math.ceil(packet.length / WIRE_PIECE_SIZE) * WIRE_PIECE_SIZE;
    }
    return undefined;
  }
}

/** A link over a stream of bytes that may be damaged. It does no I/O and reads no clock: times are milliseconds. */
export class WireSerial {
  private readonly core: WireCore;
  private readonly read = wireFrameReader((frame) => this.take(frame));
  private nonce: number;
  private peerNonce: number | undefined;
  private pieces: WirePieces | undefined;
  private owesCall = true;
  private sentAt = 0;
  private out: number[] = [];

  /** Starts calling the other end. `seed` must be a new random 32-bit number at each start. */
  constructor(link: WireHandle, seed: number, now: number) {
    const core = (this.core = link.core.itself());
    // Two roles of one simulator may well be given the same number.
    this.nonce = seed ^ core.spec.roles.find(({ name }) => name === core.roles[0]!.name)!.key;
    core.now = now;
    this.callAgain();
  }

  /** Takes bytes from the cable, in pieces of any size. Handlers run inside this call. */
  readonly receive = (bytes: Uint8Array, now: number): void => {
    this.core.setTime(now);
    this.read(bytes);
    this.core.onSerialBytes?.(bytes);
  };

  /** Lets time pass, and gives up to `limit` bytes, which must all go to the cable. Call it every few milliseconds. */
  readonly transmit: (now: number, limit?: number) => OwnBytes = (now, limit = Infinity) => {
    if (!this.core.advance(now) && this.pieces) this.callAgain();
    while (this.out.length < limit && !(this.core.closed && !this.pieces)) {
      const frame = this.due(now - this.sentAt);
      if (!frame) break;
      this.out.push(...wireFrameOf(frame));
      this.sentAt = now;
      if (this.core.connection) this.core.connection.sentAt = now;
    }
    return new Uint8Array(this.out.splice(0, limit));
  };

  private due(idle: number): number[] | undefined {
    const { everyMs } = this.core.connection ?? this.core.spec;
    if (!this.owesCall && (this.pieces?.confirmed || idle < everyMs)) return this.pieces?.due(idle);
    this.owesCall = false;
    if (this.pieces) this.pieces.owesAck = true;
    const echo = this.peerNonce === undefined ? [] : wireBytes(this.peerNonce, 4);
    return [WIRE_CALL, ...wireBytes(this.nonce, 4), ...echo];
  }

  /** Forgets the connection. A new nonce keeps its frames out of the next one. */
  private callAgain(): void {
    this.nonce = (Math.imul(this.nonce, 1664525) + 1013904223) >>> 0;
    this.peerNonce = this.pieces = undefined;
    this.owesCall = true;
    this.core.end();
  }

  private take(frame: Uint8Array | undefined): void {
    if (!frame) this.core.counters.damaged++;
    else if (!(frame[0]! & WIRE_CALL ? this.takeCall(frame) : this.pieces?.take(frame))) this.core.counters.stale++;
  }

  private takeCall(frame: Uint8Array): boolean {
    const caller = wireRead(frame, 1, 4);
    const echoes = frame.length >= WIRE_CALL_SIZE + 4 && wireRead(frame, WIRE_CALL_SIZE, 4) === this.nonce;
    if (caller === this.nonce) return false;
    if (this.pieces && echoes && caller === this.peerNonce) return true;
    if (this.pieces) this.callAgain();
    else if (echoes && !this.core.closed) this.pieces = new WirePieces(this.core, this.nonce, caller);
    this.peerNonce = caller;
    this.owesCall = true;
    return true;
  }
}
