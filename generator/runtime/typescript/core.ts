import { WireError } from "./support/codec.ts";
import { WireConnection, type WireMode, type WirePhase } from "./connection.ts";
import { WIRE_DIFFERS } from "./handshake.ts";
import type { WireCounters, WireOptions } from "./options.ts";
import { WIRE_CONTROL_SIZE, WIRE_REASONS, WIRE_REFUSAL, WIRE_REPLY, WIRE_REQUEST, WIRE_ROLE } from "./control.ts";
import { WIRE_MISSED, WIRE_PACKET_TAG_SIZE, WIRE_TAG_SIZE, wireBytes, wireRead } from "./control.ts";
import { wireHandlerOf, type WireCallbacks, type WireDefinition, type WireRole, type WireSpec } from "./roles.ts";

interface WirePending {
  request: WireDefinition;
  /** Set by the first advance after the send: the last time that was given may be old. */
  expiresAt?: number;
  resolve: (reply: unknown) => void;
  reject: (error: WireError) => void;
}

/** A WebSocket has this long, whatever it sends: the application cannot hang up on one that it has not heard of. */
const WIRE_HANDSHAKE_MS = 5000;
const WIRE_MOST_PENDING = 0x10000;

/** A link, or a proxy around one such as Vue's `ref` makes. */
interface WireHandle {
  readonly core: { readonly itself: () => WireCore };
}

/** What a link has, whatever its transport. It does no I/O, and reads no clock but an adapter's. */
class WireCore {
  /** The way past a proxy, through which nothing in here would be identical to itself. */
  readonly itself = (): WireCore => this;
  readonly spec: WireSpec;
  readonly roles: readonly WireRole[];
  readonly inboxSize: number;
  readonly counters: WireCounters = {
    damaged: 0,
    stale: 0,
    resent: 0,
    oversized: 0,
    malformed: 0,
    unknown: 0,
    wrongRole: 0,
    mismatched: 0,
    unhandled: 0,
    queueFull: 0,
    timeouts: 0,
    downs: 0,
    missed: 0,
  };
  /** Each is called once, at the next change of phase or when the link is closed. */
  readonly waiting: (() => void)[] = [];
  connection: WireConnection | undefined;
  phase: WirePhase = "down";
  now = 0;
  nextTag = 0;
  closed = false;
  /** Tells an adapter that there is something to do. */
  wake: (() => void) | undefined;
  /** An adapter's clock, by which a send sees that the link's time ran out while nothing ran. */
  clock: (() => number) | undefined;
  private readonly options: WireOptions;
  private readonly messages: Map<number, WireDefinition>;
  private readonly pending = new Map<number, WirePending>();
  private readonly untimed: WirePending[] = [];
  private nextExpiry = Infinity;
  private readonly buffer: Uint8Array;

  constructor(roles: readonly WireRole[], options: WireOptions) {
    this.roles = roles;
    this.options = options;
    this.spec = { ...roles[0]!.spec, definitions: [...roles[0]!.spec.definitions] };
    this.messages = new Map(
      this.spec.definitions.filter(({ table }) => !table).map((definition) => [definition.key, definition]),
    );
    this.inboxSize = Math.max(WIRE_CONTROL_SIZE, ...roles.map(({ largestIn }) => largestIn + WIRE_TAG_SIZE));
    this.buffer = new Uint8Array(4 + WIRE_PACKET_TAG_SIZE + Math.max(...roles.map(({ largestOut }) => largestOut)));
  }

  /** Starts a connection, after ending the one before. */
  begin(mode: WireMode, now: number, peerRole?: string): WireConnection {
    this.end();
    this.now = now;
    const [role, ceiling] = [this.roles[0]!.name, this.options.longestSilenceMs];
    const connection = (this.connection = new WireConnection(this.spec, mode, role, peerRole, now, ceiling));
    this.settle(connection);
    return connection;
  }

  end(): void {
    this.connection = undefined;
    this.pending.forEach((_, tag) => this.fail(tag, "LINK_DOWN"));
    if (this.phase === "down") return;
    this.counters.downs++;
    this.enter("down");
  }

  setTime(now: number): void {
    this.checkPause(now);
    this.now = now;
  }

  /** Lets time pass. Returns false if the connection should end. */
  advance(now: number): boolean {
    this.setTime(now);
    this.expireRequests(now);
    if (!this.connection) return false;
    const { mode, closing, begunAt, heardAt, timeoutMs } = this.connection;
    if (closing && !this.connection.peek()) return false;
    if (this.phase === "down" && mode !== "serial") return now - begunAt < WIRE_HANDSHAKE_MS;
    return mode === "packet" || now - heardAt < timeoutMs;
  }

  /** Why a message, or the reply that it calls for, cannot cross this connection in one direction. */
  objection(definition: WireDefinition, outgoing: boolean): WireError["code"] | undefined {
    const connection = this.connection;
    if (outgoing) this.checkClock();
    if (!connection?.layouts || connection.closing) return "LINK_DOWN";
    if (connection.foreign || (this.phase === "mismatch" && !definition.evenOnMismatch)) return "MISMATCH";
    // A packet does not say who sent it.
    const anonymous = connection.mode === "packet";
    const [mine, theirs] = outgoing ? [definition.from, definition.to] : [definition.to, definition.from];
    if (!mine?.includes(connection.role!)) return "WRONG_ROLE";
    if (!anonymous && !theirs?.includes(connection.peerRole!)) return "WRONG_ROLE";
    if (anonymous && !outgoing) return undefined;
    for (const each of definition.reply ? [definition, this.messages.get(definition.reply)!] : [definition]) {
      const layout = connection.layouts.get(each);
      if (layout === undefined || layout === WIRE_DIFFERS) return layout === undefined ? "UNSUPPORTED" : "MISMATCH";
    }
    return undefined;
  }

  send(id: number, value: unknown): unknown {
    const definition = this.messages.get(id)!;
    const objection = this.objection(definition, true);
    if (!definition.reply) {
      if (objection) throw this.errorFor(objection, definition);
      return this.post(definition, value, []);
    }
    return new Promise((resolve, reject) => {
      if (objection) throw this.errorFor(objection, definition);
      if (this.pending.size === WIRE_MOST_PENDING) throw this.queueFull(definition);
      const connection = this.connection!;
      let tag: number;
      do tag = this.nextTag++ % 256 ** (connection.tagSize - 2);
      while (this.pending.has(tag));
      this.post(definition, value, connection.tagged(WIRE_REQUEST, tag));
      const pending = { request: definition, resolve, reject };
      this.pending.set(tag, pending);
      this.untimed.push(pending);
    });
  }

  /** Takes one whole packet, and says why if it was refused. Only the packet transport has a `fingerprint`. */
  take(packet: Uint8Array, fingerprint?: number): WireError["code"] | undefined {
    const connection = this.connection;
    if (!connection || connection.closing) return "LINK_DOWN";
    if (packet.length < (packet[0] === 0 ? 2 : 1)) return this.count("malformed", "TRUNCATED");
    const type = packet[0] === 0 ? packet[1]! : undefined;
    if (type === WIRE_MISSED) return this.takeMissed(connection, packet);
    if (type !== undefined && type > WIRE_MISSED) return this.count("unknown", "UNKNOWN_LAYOUT");
    if (type !== undefined && type < WIRE_REQUEST) {
      if (!connection.negotiate(packet)) return this.count("malformed", "WRONG_ID");
      if (type === WIRE_ROLE && this.phase !== "down") this.tell(() => this.options.onRole?.(connection.role));
      this.settle(connection);
      return undefined;
    }
    if (this.phase === "down") return this.count("malformed", "LINK_DOWN");
    if (type === undefined) return this.takeMessage(connection, undefined, packet, fingerprint);
    if (packet.length <= connection.tagSize) return this.count("malformed", "TRUNCATED");
    const [tag, body] = [wireRead(packet, 2, connection.tagSize - 2), packet.subarray(connection.tagSize)];
    if (type !== WIRE_REQUEST) return this.takeAnswer(type, tag, body, fingerprint);
    const refused = this.takeMessage(connection, tag, body, fingerprint);
    if (refused) this.refuse(connection, tag, refused);
    return refused;
  }

  errorFor(code: WireError["code"], definition?: WireDefinition): WireError {
    const differing = code === "MISMATCH" ? `the two sides differ in ${this.connection?.differing().join(", ")}` : "";
    return new WireError(code, "", [definition?.name, differing].filter((text) => text).join(": ") || undefined);
  }

  /** After a pause as long as the peer's timeout, the peer has given up: what was sent now would be lost. */
  private checkPause(now: number): void {
    const connection = this.connection;
    if (!connection || this.phase === "down" || connection.mode === "packet") return;
    // While packets wait for a slow carrier, the peer is still hearing earlier ones.
    const quietSince = connection.peek() ? this.now : connection.sentAt;
    if (now - quietSince >= connection.peerTimeoutMs) connection.closing = true;
  }

  private checkClock(): void {
    const [connection, now] = [this.connection, this.clock?.()];
    if (!connection || connection.mode === "packet" || now === undefined) return;
    this.checkPause(now);
    if (this.phase !== "down" && now - connection.heardAt >= connection.timeoutMs) connection.closing = true;
  }

  /** Requests are in the order of their deadlines, so a tick looks at none that has time left. */
  private expireRequests(now: number): void {
    const { replyTimeoutMs = 5000 } = this.options;
    if (this.untimed.length > 0) this.nextExpiry = Math.min(this.nextExpiry, now + replyTimeoutMs);
    for (const pending of this.untimed.splice(0)) pending.expiresAt = now + replyTimeoutMs;
    if (now < this.nextExpiry) return;
    for (const [tag, { expiresAt }] of this.pending) {
      this.nextExpiry = expiresAt!;
      if (now < this.nextExpiry) return;
      this.counters.timeouts++;
      this.fail(tag, "TIMEOUT");
    }
    this.nextExpiry = Infinity;
  }

  private takeMissed(connection: WireConnection, packet: Uint8Array): WireError["code"] | undefined {
    const definition = this.messages.get(packet[2]!);
    if (!definition || this.phase === "down" || connection.mode === "packet")
      return this.count("malformed", "WRONG_ID");
    this.counters.missed++;
    connection.missed.add(definition.name);
    this.tell(() => this.options.onOutdated?.(definition.name));
    return undefined;
  }

  private takeMessage(
    connection: WireConnection,
    tag: number | undefined,
    bytes: Uint8Array,
    fingerprint?: number,
  ): WireError["code"] | undefined {
    const definition = this.messages.get(bytes[0]!);
    if (!definition) return this.count("unknown", "UNKNOWN_LAYOUT");
    const objection = this.objection(definition, false);
    if (objection === "WRONG_ROLE") return this.count("wrongRole", objection);
    if (objection) return this.count(objection === "MISMATCH" ? "mismatched" : "unknown", objection);
    const decoded = this.decode(definition, bytes, fingerprint);
    if (typeof decoded === "string") return decoded;
    if ((tag === undefined) !== !definition.reply) return this.count("malformed", "WRONG_ID");
    const handler = wireHandlerOf((this.options.on ?? {}) as WireCallbacks, definition.name);
    if (!handler) return this.count("unhandled", "UNSUPPORTED");
    if (tag === undefined) this.tell(() => handler(decoded.value));
    else this.answer(connection, tag, this.messages.get(definition.reply!)!, () => handler(decoded.value));
    return undefined;
  }

  /** A reply that is ready leaves at once, in order with what else the handler sends. */
  private answer(connection: WireConnection, tag: number, reply: WireDefinition, handle: () => unknown): void {
    const fail = (error: unknown): void => {
      this.refuse(connection, tag, "UNSUPPORTED");
      // A full queue is the peer's doing, and is counted. It must not end a server.
      if (!(error instanceof WireError && error.code === "QUEUE_FULL")) this.report(error);
    };
    const post = (value: unknown): void => {
      this.checkClock();
      if (this.connection === connection && !connection.closing) {
        this.post(reply, value, connection.tagged(WIRE_REPLY, tag));
      }
    };
    try {
      const result = handle() as PromiseLike<unknown> | undefined;
      if (typeof result?.then === "function") Promise.resolve(result).then(post).catch(fail);
      else post(result);
    } catch (error) {
      fail(error);
    }
  }

  /** A reply needs no check of roles: its request had one, and may itself have changed them. */
  private takeAnswer(type: number, tag: number, body: Uint8Array, fingerprint?: number): WireError["code"] | undefined {
    const pending = this.pending.get(tag);
    if (!pending || (type === WIRE_REPLY && body[0] !== pending.request.reply)) {
      return this.count("unhandled", "UNSUPPORTED");
    }
    if (type === WIRE_REFUSAL) {
      this.fail(tag, WIRE_REASONS[body[0]!] ?? "UNSUPPORTED");
      return undefined;
    }
    const decoded = this.decode(this.messages.get(body[0]!)!, body, fingerprint);
    if (typeof decoded === "string") {
      this.fail(tag, decoded);
      return decoded;
    }
    this.pending.delete(tag);
    pending.resolve(decoded.value);
    return undefined;
  }

  private decode(
    definition: WireDefinition,
    bytes: Uint8Array,
    fingerprint?: number,
  ): { value: unknown } | WireError["code"] {
    const layout =
      fingerprint === undefined
        ? this.connection!.layouts!.get(definition)!
        : definition.fingerprints.indexOf(fingerprint);
    if (layout < 0) return this.count("unknown", "UNKNOWN_LAYOUT");
    const decode = this.roles.find(({ decoders }) => decoders[definition.key])?.decoders[definition.key];
    if (!decode) return this.count("wrongRole", "WRONG_ROLE");
    let value: unknown;
    try {
      value = decode(bytes, layout);
    } catch (error) {
      if (error instanceof WireError) return this.count("malformed", error.code);
      throw error;
    }
    this.tell(() => this.options.onTraffic?.("in", definition.name, value));
    return { value };
  }

  private post(definition: WireDefinition, value: unknown, prefix: number[]): void {
    const connection = this.connection!;
    const layout = connection.layouts!.get(definition);
    if (layout === undefined) throw this.errorFor("UNSUPPORTED", definition);
    const header =
      connection.mode === "packet" ? [...wireBytes(definition.fingerprints[layout]!, 4), ...prefix] : prefix;
    const encode = this.roles.find(({ encoders }) => encoders[definition.key])!.encoders[definition.key]!;
    let size = header.length;
    try {
      size += encode(value as never, this.buffer.subarray(header.length), layout);
    } catch (error) {
      if (error instanceof WireError && error.code === "UNSUPPORTED") connection.withhold(definition);
      this.wake?.();
      throw error;
    }
    this.buffer.set(header);
    if (!this.enqueue(connection, this.buffer.subarray(0, size))) throw this.queueFull(definition);
    connection.withheld.delete(definition);
    this.tell(() => this.options.onTraffic?.("out", definition.name, value));
  }

  private enqueue(connection: WireConnection, packet: number[] | Uint8Array): boolean {
    if (connection.peek() && connection.queuedBytes + packet.length > (this.options.queueBytes ?? 1 << 18)) {
      return false;
    }
    connection.push(packet);
    this.wake?.();
    return true;
  }

  private queueFull(definition: WireDefinition): WireError {
    return this.errorFor(this.count("queueFull", "QUEUE_FULL"), definition);
  }

  private refuse(connection: WireConnection, tag: number, code: WireError["code"]): void {
    // Others may hear the same packet, and one of them may answer.
    if (connection.mode === "packet" || connection.closing) return;
    const reason = Math.max(0, WIRE_REASONS.indexOf(code as never));
    if (!this.enqueue(connection, [...connection.tagged(WIRE_REFUSAL, tag), reason])) this.counters.queueFull++;
  }

  private fail(tag: number, code: WireError["code"]): void {
    const { request, reject } = this.pending.get(tag)!;
    this.pending.delete(tag);
    reject(this.errorFor(code, request));
  }

  private count(counter: keyof WireCounters, code: WireError["code"]): WireError["code"] {
    this.counters[counter]++;
    return code;
  }

  private settle(connection: WireConnection): void {
    if (this.phase === "down" && connection.layouts) this.enter(connection.differing().length > 0 ? "mismatch" : "up");
  }

  private enter(phase: WirePhase): void {
    this.phase = phase;
    this.tell(() => this.options.onPhase?.(phase, this.connection?.differing() ?? []));
    for (const resume of this.waiting.splice(0)) resume();
  }

  /** Runs the application's code, which must not leave the link half way through a step. */
  private tell(call: () => unknown): void {
    try {
      const result = call();
      if (result instanceof Promise) result.catch((error) => this.report(error));
    } catch (error) {
      this.report(error);
    }
  }

  private report(error: unknown): void {
    const { onError = (cause) => Promise.reject(cause) } = this.options;
    void Promise.resolve(error).then(onError);
  }
}

export { WireCore, type WireHandle };
