import type { OwnBytes } from "./support/codec.ts";
import { WIRE_DIFFERS, WIRE_ENTRY_SIZE, wireDecide, wireOffersOf, wireTakeOffer } from "./handshake.ts";
import type { WireOffers } from "./handshake.ts";
import { WIRE_HEARTBEAT, WIRE_HELLO, WIRE_OFFER, WIRE_OFFERS_END, WIRE_ROLE, wireBytes, wireRead } from "./control.ts";
import { WIRE_MISSED, WIRE_PACKET_TAG_SIZE, WIRE_TAG_SIZE } from "./control.ts";
import type { WireDefinition, WireSpec } from "./roles.ts";

/** On "mismatch" the two sides are connected, but only `evenOnMismatch` messages pass. */
export type WirePhase = "down" | "up" | "mismatch";

type WireMode = "serial" | "server" | "client" | "packet";

const WIRE_HELLO_SIZE = 21;
const WIRE_ROLE_SIZE = 6;
const WIRE_LEAST_EVERY_MS = 10;

/** All that is forgotten when a link goes down: the handshake, its result and the send queue. */
class WireConnection {
  readonly spec: WireSpec;
  readonly mode: WireMode;
  readonly tagSize: number;
  /** The messages that this end has missed, since its release cannot hold their values. */
  readonly missed: Set<string> = new Set();
  /** Those that the peer has been told it missed, until they next get through. */
  readonly withheld: Set<WireDefinition> = new Set();
  queuedBytes = 0;
  role: string | undefined;
  peerRole: string | undefined;
  everyMs: number;
  /** How long the peer may be silent, and how long it bears this end's silence. */
  timeoutMs: number;
  peerTimeoutMs: number;
  readonly begunAt: number;
  heardAt: number;
  sentAt: number;
  greeted = false;
  foreign = false;
  closing = false;
  /** The layout to speak for each definition. It is set when the handshake ends. */
  layouts: Map<WireDefinition, number> | undefined;
  private offers: WireOffers | undefined;
  private readonly longestSilenceMs: number;
  private queue: OwnBytes[] = [];
  private head = 0;

  constructor(
    spec: WireSpec,
    mode: WireMode,
    role: string,
    peerRole: string | undefined,
    now: number,
    longestSilenceMs = 10000,
  ) {
    this.longestSilenceMs = longestSilenceMs;
    this.spec = spec;
    this.mode = mode;
    this.tagSize = mode === "packet" ? WIRE_PACKET_TAG_SIZE : WIRE_TAG_SIZE;
    this.role = role;
    this.peerRole = peerRole;
    this.everyMs = spec.everyMs;
    this.timeoutMs = this.peerTimeoutMs = spec.everyMs * spec.missed;
    this.begunAt = this.heardAt = this.sentAt = now;
    if (mode === "packet") {
      this.agreeOnAll();
      return;
    }
    const heartbeat = [...wireBytes(spec.everyMs, 2), spec.missed];
    const roles = [...this.keyOf(role), ...this.keyOf(peerRole)];
    this.push([0, WIRE_HELLO, ...wireBytes(spec.key, 4), ...wireBytes(spec.digest, 4), ...heartbeat, ...roles]);
  }

  push(packet: number[] | Uint8Array): void {
    this.queue.push(new Uint8Array(packet));
    this.queuedBytes += packet.length;
  }

  peek(index = 0): OwnBytes | undefined {
    return this.queue[this.head + index];
  }

  pop(): OwnBytes | undefined {
    const packet = this.peek();
    if (!packet) return undefined;
    this.queuedBytes -= packet.length;
    // `shift` would move the whole of a long queue each time.
    if (++this.head * 2 >= this.queue.length) [this.queue, this.head] = [this.queue.slice(this.head), 0];
    return packet;
  }

  /** What goes in front of a request, a reply or a refusal's reason. */
  tagged(type: number, tag: number): number[] {
    return [0, type, ...wireBytes(tag, this.tagSize - 2)];
  }

  /** Tells the peer that its layout cannot hold a value of this message. Once is enough until one gets through. */
  withhold(definition: WireDefinition): void {
    if (this.mode !== "packet" && !this.withheld.has(definition)) this.push([0, WIRE_MISSED, definition.key & 0xff]);
    this.withheld.add(definition);
  }

  agreeOnAll(): void {
    this.layouts = new Map(this.spec.definitions.map((definition) => [definition, 0]));
  }

  assign(role: string | undefined): void {
    if (role !== this.peerRole) this.push([0, WIRE_ROLE, ...this.keyOf(role)]);
    this.peerRole = role;
  }

  differing(): string[] {
    if (this.foreign) return ["the protocol's name"];
    return this.spec.definitions
      .filter((definition) => this.layouts?.get(definition) === WIRE_DIFFERS)
      .map(({ name }) => name);
  }

  /** Takes a heartbeat, a packet of the handshake or a change of role. Returns false if it is out of place. */
  negotiate(packet: Uint8Array): boolean {
    const [type, length] = [packet[1], packet.length];
    if (this.mode === "packet") return false;
    if (type === WIRE_HELLO && !this.greeted && length >= WIRE_HELLO_SIZE) {
      this.takeHello(packet);
    } else if (type === WIRE_OFFER && this.offers && (length - 2) % WIRE_ENTRY_SIZE === 0) {
      wireTakeOffer(this.spec, this.offers, packet);
    } else if (type === WIRE_OFFERS_END && this.offers) {
      this.layouts = wireDecide(this.offers);
      this.offers = undefined;
    } else if (type === WIRE_ROLE && this.greeted && this.mode === "client" && length >= WIRE_ROLE_SIZE) {
      this.role = this.roleAt(packet, 2);
    } else {
      return type === WIRE_HEARTBEAT;
    }
    return true;
  }

  private takeHello(hello: Uint8Array): void {
    this.greeted = true;
    const everyMs = wireRead(hello, 10, 2);
    const slower = Math.max(this.everyMs, everyMs);
    const agreed = slower * Math.max(this.spec.missed, hello[12]!);
    const capped = (serversOwn: number): number => Math.min(agreed, Math.max(this.longestSilenceMs, serversOwn));
    this.timeoutMs = this.mode === "server" ? capped(this.timeoutMs) : agreed;
    this.peerTimeoutMs = this.mode === "client" ? capped(everyMs * hello[12]!) : agreed;
    // A WebSocket beats at its server's pace, so an honest client never meets the server's ceiling.
    if (this.mode !== "server") this.everyMs = this.mode === "client" ? Math.max(everyMs, WIRE_LEAST_EVERY_MS) : slower;
    this.foreign = wireRead(hello, 2, 4) !== this.spec.key;
    if (this.foreign) {
      this.layouts = new Map();
      return;
    }
    if (this.mode !== "server") this.peerRole = this.roleAt(hello, 13);
    if (this.mode === "client") this.role = this.roleAt(hello, 17);
    if (wireRead(hello, 6, 4) === this.spec.digest) return this.agreeOnAll();
    this.offers = new Map();
    for (const offer of wireOffersOf(this.spec)) this.push(offer);
  }

  private keyOf(role: string | undefined): number[] {
    return wireBytes(this.spec.roles.find(({ name }) => name === role)?.key ?? 0, 4);
  }

  private roleAt(packet: Uint8Array, at: number): string | undefined {
    return this.spec.roles.find(({ key }) => key === wireRead(packet, at, 4))?.name;
  }
}

export { WireConnection };
export type { WireMode };
