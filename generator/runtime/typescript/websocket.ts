import { checkBytes, type OwnBytes } from "./support/codec.ts";
import type { WireConnection } from "./connection.ts";
import type { WireCore, WireHandle } from "./core.ts";
import { wireKnownRole } from "./link.ts";
import { WIRE_HEARTBEAT } from "./control.ts";

/**
 * A link over one open WebSocket. It does no I/O and reads no clock: times are milliseconds.
 * A transport's methods are bound to it, so that they get past a proxy.
 */
export class WireWebSocket {
  private readonly core: WireCore;
  private readonly connection: WireConnection;

  /**
   * Starts the client's end or, with `server`, the server's. Without a `clientRole` the client gets the only role that
   * talks to this one. If several do, it has none, and all its messages are refused until `assignRole`.
   */
  constructor(link: WireHandle, now: number, server?: { clientRole?: string | undefined }) {
    const core = (this.core = link.core.itself());
    const given = server?.clientRole;
    const clientRole = server && (given === undefined ? core.roles[0]!.partner : wireKnownRole(core, given));
    this.connection = core.begin(server ? "server" : "client", now, clientRole);
  }

  /** Takes one whole binary message. Handlers run inside this call. */
  readonly receive = (bytes: Uint8Array, now: number): void => {
    checkBytes(bytes);
    const { core, connection } = this;
    if (core.connection !== connection) return;
    core.setTime(now);
    if (!connection.closing) connection.heardAt = now;
    if (bytes.length > core.inboxSize) core.count("oversized", "TOO_LONG");
    else core.take(bytes);
    // A browser slows the timers of a hidden tab, but not its messages: so the peer's heartbeat drives this one.
    this.beat(now, connection.everyMs / 2);
  };

  /** Lets time pass: call it several times in each heartbeat. Returns false once the socket should be closed. */
  readonly tick = (now: number): boolean => {
    const alive = this.core.connection === this.connection && this.core.advance(now);
    if (alive) this.beat(now, this.connection.everyMs);
    else this.closed();
    return alive;
  };

  /** Takes the next binary message to send out of the queue. */
  readonly next = (): OwnBytes | undefined => {
    const packet = this.connection.pop();
    if (packet) this.connection.sentAt = this.core.now;
    return packet;
  };

  /** Reports that the socket has closed. */
  readonly closed = (): void => {
    if (this.core.connection === this.connection) this.core.end();
  };

  private beat(now: number, afterMs: number): void {
    const { connection } = this;
    if (!connection.peek() && !connection.closing && now - connection.sentAt >= afterMs) {
      connection.push([0, WIRE_HEARTBEAT]);
    }
  }
}
