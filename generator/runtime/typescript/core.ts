import { WireError } from "./support/codec.ts";
import { WireConnection, type WireMode, type WirePhase } from "./connection.ts";
import { WIRE_DIFFERS } from "./handshake.ts";
import type { WireCounters, WireOptions } from "./options.ts";
import { WIRE_CONTROL_SIZE, WIRE_REASONS, WIRE_REFUSAL, WIRE_REPLY, WIRE_REQUEST, WIRE_ROLE } from "./control.ts";
import { WIRE_ACCEPTED, WIRE_CANCEL, WIRE_FAILURE, WIRE_FAILURE_KEY, WIRE_WRITE_KEY } from "./control.ts";
import { WIRE_MISSED, WIRE_PACKET_TAG_SIZE, WIRE_TAG_SIZE, wireBytes, wireRead } from "./control.ts";
import { wireHandlerOf, type WireCallbacks, type WireDefinition, type WireRole, type WireSpec } from "./roles.ts";

/** What a decoder has refused. */
interface WireDecoding {
  bytes: Uint8Array;
  layout: number;
  path: string;
}

interface WirePending {
  request: WireDefinition;
  /** Set by the first advance after the send: the last time that was given may be old. */
  expiresAt?: number;
  resolve: (reply: unknown) => void;
  reject: (error: unknown) => void;
}

/** One side of synced state, or of a transfer. */
interface WireService {
  readonly definition: WireDefinition;
  /** Where the link shows `face` to the application. */
  readonly group?: string;
  readonly face?: unknown;
  /** Takes a message with the definition's id, and says why if it refuses a request. */
  deliver?(value: unknown, tag: number): WireError["code"] | undefined;
  /** Returns false if a packet is not for it. */
  take?(packet: Uint8Array): boolean;
  advance?(): void;
  /** The connection has ended, or this end's role has changed. */
  reset?(): void;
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
  onSerialBytes: ((bytes: Uint8Array) => void) | undefined;
  onRefusal: ((code: WireError["code"], key: number, decoding: WireDecoding | undefined) => void) | undefined;
  /** What handlers are given. */
  link: unknown;
  onStatus: (() => void) | undefined;
  readonly services: WireService[];
  readonly listeners: Set<{ name: string; listener: (...args: unknown[]) => unknown }> = new Set();
  readonly queueBytes: number;
  private readonly options: WireOptions;
  readonly messages: Map<number, WireDefinition>;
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
    this.queueBytes = options.queueBytes ?? 1 << 18;
    const makers = new Set(roles.flatMap(({ services = [] }) => services));
    this.services = [...makers].map((make) => make(this as never) as WireService);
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
    for (const service of this.services) service.reset?.();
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
    if (this.phase !== "down") for (const service of this.services) service.advance?.();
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
    if (definition.reply) return new Promise((resolve) => resolve(this.request(definition, value).answer));
    const objection = this.objection(definition, true);
    if (objection) throw this.errorFor(objection, definition);
    return this.post(definition, value, []);
  }

  /** A transfer `keepsTime` itself. */
  request(definition: WireDefinition, value: unknown, keepsTime = false): { tag: number; answer: Promise<unknown> } {
    const objection = this.objection(definition, true);
    if (objection) throw this.errorFor(objection, definition);
    if (this.pending.size === WIRE_MOST_PENDING) throw this.queueFull(definition);
    const connection = this.connection!;
    let tag: number;
    do tag = this.nextTag++ % 256 ** (connection.tagSize - 2);
    while (this.pending.has(tag));
    this.post(definition, value, connection.tagged(WIRE_REQUEST, tag));
    const answer = new Promise((resolve, reject) => this.pending.set(tag, { request: definition, resolve, reject }));
    if (!keepsTime) this.untimed.push(this.pending.get(tag)!);
    return { tag, answer };
  }

  /** Takes one whole packet, and says why if it was refused. Only the packet transport has a `fingerprint`. */
  take(packet: Uint8Array, fingerprint?: number): WireError["code"] | undefined {
    const connection = this.connection;
    if (!connection || connection.closing) return "LINK_DOWN";
    if (packet.length < (packet[0] === 0 ? 2 : 1)) return this.count("malformed", "TRUNCATED");
    const type = packet[0] === 0 ? packet[1]! : undefined;
    if (type === WIRE_MISSED) return this.takeMissed(connection, packet);
    if (type !== undefined && type > WIRE_CANCEL) return this.count("unknown", "UNKNOWN_LAYOUT");
    if (type !== undefined && type < WIRE_REQUEST) {
      if (!connection.negotiate(packet)) return this.count("malformed", "WRONG_ID");
      if (type === WIRE_ROLE && this.phase !== "down") {
        for (const service of this.services) service.reset?.();
        this.onStatus?.();
        this.tell(() => this.options.onRole?.(connection.role));
      }
      this.settle(connection);
      return undefined;
    }
    if (this.phase === "down") return this.count("malformed", "LINK_DOWN");
    if (type === undefined) return this.takeMessage(connection, undefined, packet, fingerprint);
    if (type > WIRE_ACCEPTED)
      return this.services.some((each) => each.take?.(packet)) || type === WIRE_CANCEL
        ? undefined
        : this.count("unhandled", "NO_HANDLER");
    if (packet.length < connection.tagSize + (type === WIRE_ACCEPTED ? 0 : 1))
      return this.count("malformed", "TRUNCATED");
    const [tag, body] = [wireRead(packet, 2, connection.tagSize - 2), packet.subarray(connection.tagSize)];
    if (type !== WIRE_REQUEST) return this.takeAnswer(type, tag, body, fingerprint);
    const refused = this.takeMessage(connection, tag, body, fingerprint);
    if (refused) this.refuse(tag, refused, connection);
    return refused;
  }

  errorFor(code: WireError["code"], definition?: WireDefinition): WireError {
    const differing = code === "MISMATCH" ? `the two sides differ in ${this.connection?.differing().join(", ")}` : "";
    const main = definition && this.messages.get(definition.key & 0xff);
    return new WireError(code, "", [main?.name, differing].filter((text) => text).join(": ") || undefined);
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
      if (expiresAt === undefined) continue;
      this.nextExpiry = expiresAt;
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
    this.onStatus?.();
    this.tell(() => this.options.onOutdated?.(definition.name));
    return undefined;
  }

  /** Says why it refuses the message, as a request's sender is to hear it. */
  private takeMessage(
    connection: WireConnection,
    tag: number | undefined,
    bytes: Uint8Array,
    fingerprint?: number,
  ): WireError["code"] | undefined {
    const main = this.messages.get(bytes[0]!);
    const definition =
      main?.kind === "synced" && tag !== undefined ? this.messages.get(main.key + WIRE_WRITE_KEY) : main;
    if (!definition) return this.count("unknown", "UNKNOWN_LAYOUT", bytes[0]);
    const objection = this.objection(definition, false);
    if (objection === "WRONG_ROLE") return this.count("wrongRole", objection, bytes[0]);
    if (objection) return this.count(objection === "MISMATCH" ? "mismatched" : "unknown", objection, bytes[0]);
    const decoded = this.decode(definition, bytes, fingerprint);
    const asRefusal = (code: WireError["code"]): WireError["code"] =>
      tag === undefined || connection.mode === "packet" || code === "WRONG_ROLE" ? code : "MALFORMED";
    if (typeof decoded === "string") return asRefusal(decoded);
    const { kind, reply, name } = definition;
    if ((tag === undefined) !== (!reply && kind !== "write" && kind !== "transfer"))
      return asRefusal(this.count("malformed", "WRONG_ID", bytes[0]));
    const service = this.services.find((each) => each.definition === main && each.deliver);
    if (service && connection.mode !== "packet") return service.deliver!(decoded.value, tag!);
    const handlers = kind ? [] : this.handlersOf(name);
    if (handlers.length === 0) return this.count("unhandled", "NO_HANDLER", bytes[0]);
    if (tag !== undefined) this.answer(connection, tag, definition, () => handlers.pop()!(decoded.value, this.link));
    else for (const handler of handlers) this.tell(() => handler(decoded.value, this.link));
    return undefined;
  }

  /** That of the options, and then the listeners. */
  handlersOf(name: string): ((...args: unknown[]) => unknown)[] {
    const listeners = [...this.listeners].flatMap((each) => (each.name === name ? each.listener : []));
    return [wireHandlerOf((this.options.on ?? {}) as WireCallbacks, name) ?? [], listeners].flat();
  }

  /** A reply that is ready leaves at once, in order with what else the handler sends. */
  private answer(connection: WireConnection, tag: number, request: WireDefinition, handle: () => unknown): void {
    const onError = (error: unknown): void => this.answerWith(error, request, tag, connection);
    const post = (value: unknown): void => {
      this.checkClock();
      if (this.connection !== connection || connection.closing) return;
      this.postAnswer(this.messages.get(request.reply!)!, value, connection.tagged(WIRE_REPLY, tag), tag);
    };
    try {
      const result = handle() as PromiseLike<unknown> | undefined;
      if (typeof result?.then === "function") Promise.resolve(result).then(post).catch(onError);
      else post(result);
    } catch (error) {
      onError(error);
    }
  }

  /** Answers a request with what its handler threw. A release that lacks the declared error hears DECLINED. */
  answerWith(
    error: unknown,
    request: WireDefinition,
    tag: number,
    connection: WireConnection = this.connection!,
  ): void {
    const failure =
      error instanceof WireError &&
      error.code === "FAILED" &&
      !("failed" in error) &&
      this.messages.get(request.key + WIRE_FAILURE_KEY);
    if (!failure) this.report(error);
    if (this.connection !== connection || connection.closing) return;
    if (!failure || (connection.layouts!.get(failure) ?? WIRE_DIFFERS) === WIRE_DIFFERS) this.refuse(tag, "DECLINED");
    else this.postAnswer(failure, { detail: error.detail }, connection.tagged(WIRE_FAILURE, tag), tag);
  }

  private postAnswer(definition: WireDefinition, value: unknown, prefix: number[], tag: number): void {
    try {
      this.post(definition, value, prefix, !definition.kind);
    } catch (error) {
      const { code } = error as WireError;
      this.refuse(tag, code === "QUEUE_FULL" ? "BUSY" : code === "UNSUPPORTED" ? code : "DECLINED");
      // A full queue is the peer's doing, and is counted. It must not end a server.
      if (code !== "QUEUE_FULL") this.report(error);
    }
  }

  /** Answers a write or a transfer. */
  accept(tag: number): void {
    if (!this.enqueue(this.connection!, this.connection!.tagged(WIRE_ACCEPTED, tag))) this.counters.queueFull++;
  }

  /** A reply needs no check of roles: its request had one, and may itself have changed them. */
  private takeAnswer(type: number, tag: number, body: Uint8Array, fingerprint?: number): WireError["code"] | undefined {
    const pending = this.pending.get(tag);
    if (!pending) return this.count("unhandled", "UNSUPPORTED");
    const { request } = pending;
    if (type === WIRE_REFUSAL) return void this.fail(tag, WIRE_REASONS[body[0]!] ?? "UNSUPPORTED");
    const definition = this.messages.get(
      type === WIRE_FAILURE ? (request.key & 0xff) + WIRE_FAILURE_KEY : request.reply!,
    );
    if (type === WIRE_ACCEPTED ? definition : !definition || body[0] !== (definition.key & 0xff))
      return this.count("unhandled", "UNSUPPORTED");
    const decoded = definition ? this.decode(definition, body, fingerprint) : { value: undefined };
    if (typeof decoded === "string") return (this.fail(tag, decoded), decoded);
    if (type === WIRE_FAILURE)
      return void this.reject(
        tag,
        Object.assign(this.errorFor("FAILED", request), decoded.value, {
          failed: this.messages.get(request.key & 0xff)!.name,
        }),
      );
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
    if (!(layout >= 0)) return this.count("unknown", "UNKNOWN_LAYOUT", bytes[0]);
    const decode = this.roles.find(({ decoders }) => decoders[definition.key])?.decoders[definition.key];
    if (!decode) return this.count("wrongRole", "WRONG_ROLE", bytes[0]);
    let value: unknown;
    try {
      value = decode(bytes, layout);
    } catch (error) {
      if (error instanceof WireError)
        return this.count("malformed", error.code, definition.key, { bytes, layout, path: error.path });
      throw error;
    }
    this.logTraffic("in", definition, value);
    return { value };
  }

  /** Writes a value behind `at` bytes of the buffer, and gives its end. */
  encode(definition: WireDefinition, value: unknown, layout: number, at: number): number {
    const encode = this.roles.find(({ encoders }) => encoders[definition.key])!.encoders[definition.key]!;
    return at + encode(value as never, this.buffer.subarray(at), layout);
  }

  /** If the peer's layout cannot hold the value, the peer `hears` that it has missed one. */
  post(definition: WireDefinition, value: unknown, prefix: number[], hears = true): void {
    const connection = this.connection!;
    const layout = connection.layouts!.get(definition);
    if (layout === undefined) throw this.errorFor("UNSUPPORTED", definition);
    const header =
      connection.mode === "packet" ? [...wireBytes(definition.fingerprints[layout]!, 4), ...prefix] : prefix;
    let size: number;
    try {
      size = this.encode(definition, value, layout, header.length);
    } catch (error) {
      if (hears && error instanceof WireError && error.code === "UNSUPPORTED") connection.withhold(definition);
      this.wake?.();
      throw error;
    }
    this.buffer.set(header);
    if (!this.enqueue(connection, this.buffer.subarray(0, size))) throw this.queueFull(definition);
    connection.withheld.delete(definition);
    this.logTraffic("out", definition, value);
  }

  /** Queues a packet of the link's own, whose number the protocol bounds. */
  push(packet: number[] | Uint8Array): void {
    this.connection?.push(packet);
    this.wake?.();
  }

  /** A write may hold a secret, so its value is left out. */
  private logTraffic(direction: "in" | "out", { name, kind }: WireDefinition, value: unknown): void {
    this.tell(() => this.options.onTraffic?.(direction, name, kind === "write" ? undefined : value));
  }

  private enqueue(connection: WireConnection, packet: number[] | Uint8Array): boolean {
    if (connection.peek() && connection.queuedBytes + packet.length > this.queueBytes) {
      return false;
    }
    connection.push(packet);
    this.wake?.();
    return true;
  }

  private queueFull(definition: WireDefinition): WireError {
    this.counters.queueFull++;
    return this.errorFor("QUEUE_FULL", definition);
  }

  refuse(tag: number, code: WireError["code"], connection: WireConnection | undefined = this.connection): void {
    // Others may hear the same packet, and one of them may answer.
    if (!connection || connection.mode === "packet" || connection.closing) return;
    const reason = Math.max(0, WIRE_REASONS.indexOf(code as never));
    if (!this.enqueue(connection, [...connection.tagged(WIRE_REFUSAL, tag), reason])) this.counters.queueFull++;
  }

  fail(tag: number, code: WireError["code"]): void {
    if (this.isPending(tag)) this.reject(tag, this.errorFor(code, this.pending.get(tag)!.request));
  }

  reject(tag: number, error: unknown): void {
    this.pending.get(tag)?.reject(error);
    this.pending.delete(tag);
  }

  isPending(tag: number): boolean {
    return this.pending.has(tag);
  }

  /** Counts an arrival that is refused, and tells any hook. `key` is 0 if no message's id was read. */
  count(counter: keyof WireCounters, code: WireError["code"], key = 0, decoding?: WireDecoding): WireError["code"] {
    this.counters[counter]++;
    this.tell(() => this.onRefusal?.(code, key, decoding));
    return code;
  }

  private settle(connection: WireConnection): void {
    if (this.phase === "down" && connection.layouts) this.enter(connection.differing().length > 0 ? "mismatch" : "up");
  }

  private enter(phase: WirePhase): void {
    this.phase = phase;
    if (phase !== "down") for (const service of this.services) service.reset?.();
    this.onStatus?.();
    this.tell(() => this.options.onPhase?.(phase, this.connection?.differing() ?? []));
    for (const resume of this.waiting.splice(0)) resume();
  }

  /** Runs the application's code, which must not leave the link half way through a step. */
  readonly tell = (call: () => unknown): void => {
    try {
      const result = call();
      if (result instanceof Promise) result.catch((error) => this.report(error));
    } catch (error) {
      this.report(error);
    }
  };

  report(error: unknown): void {
    const { onError = (cause) => Promise.reject(cause) } = this.options;
    void Promise.resolve(error).then(onError);
  }
}

export { WireCore, type WireHandle, type WireService };
