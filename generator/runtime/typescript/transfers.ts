// Both sides of a transfer. It is one request, whose bytes follow it as the receiver grants them.
import { checkBytes, WireError, type OwnBytes } from "./support/codec.ts";
import { crc32 } from "./support/records.ts";
import { WIRE_CANCEL, WIRE_CHUNK_SIZE, WIRE_CREDIT, WIRE_DATA, WIRE_FINISH, WIRE_TAG_SIZE } from "./control.ts";
import { wireBytes, wireRead } from "./control.ts";
import type { WireCore, WireService } from "./core.ts";
import type { WireBody, WireSource, WireTransferOptions } from "./options.ts";
import type { WireDefinition } from "./roles.ts";

/** Either side gives up after this long without progress. Flash can take many seconds to erase or to verify. */
const WIRE_STALL_MS = 30000;
/** A receiver lets the sender be ahead by what it took in the last one to two of these. So little waits on the way. */
const WIRE_PACE_MS = 150;
const WIRE_LONGEST_LEAD = 262144;
const WIRE_BLOCK_SIZE = 65536;

interface WireOutgoing {
  tag: number;
  size: number;
  sent: number;
  granted: number;
  crc: number;
  movedAt: number | undefined;
  /** What has been read and not sent. Undefined during a read, and when all has been sent. */
  block: Uint8Array | undefined;
  read(): void;
  onProgress: WireTransferOptions["onProgress"];
}

class WireSender implements WireService {
  readonly group = "transfer";
  readonly definition: WireDefinition;
  private readonly core: WireCore;
  private readonly running = new Map<number, WireOutgoing>();

  constructor(core: WireCore, id: number) {
    [this.core, this.definition] = [core, core.messages.get(id)!];
  }

  readonly face = async (
    header: unknown,
    source: WireSource,
    { onProgress, signal }: WireTransferOptions = {},
  ): Promise<void> => {
    const { core, definition } = this;
    const isBlob = typeof (source as { arrayBuffer?: unknown } | undefined)?.arrayBuffer === "function";
    if (!isBlob) checkBytes(source as Uint8Array);
    const size = "size" in source ? source.size : source.length;
    if (size > definition.maxBytes!) throw new WireError("TOO_LONG", "", `the limit is ${definition.maxBytes}`);
    if (signal?.aborted) throw core.errorFor("ABORTED", definition);
    const { tag, answer } = core.request(definition, { size, header }, true);
    const connection = core.connection;
    const abort = (error: unknown): void => void (this.running.get(tag) === out && core.reject(tag, error));
    const onAbort = (): void => abort(core.errorFor("ABORTED", definition));
    const take = (block: ArrayBuffer): void => {
      // A file that has shrunk would otherwise be read for ever.
      if (block.byteLength === 0) throw new WireError("TRUNCATED", "", "the source is shorter than its size");
      out.block = new Uint8Array(block);
      this.pump(out);
    };
    const read = (): void => {
      if ("size" in source)
        source
          .slice(out.sent, Math.min(size, out.sent + WIRE_BLOCK_SIZE))
          .arrayBuffer()
          .then(take)
          .catch(abort);
    };
    const block = "size" in source ? new Uint8Array(0) : source;
    const out: WireOutgoing = { tag, size, sent: 0, granted: -1, crc: 0, movedAt: undefined, block, read, onProgress };
    this.running.set(tag, out);
    signal?.addEventListener("abort", onAbort);
    try {
      await answer;
      core.tell(() => onProgress?.(size, size));
    } catch (error) {
      if (core.connection === connection) core.push(connection!.tagged(WIRE_CANCEL, tag));
      throw error;
    } finally {
      this.running.delete(tag);
      signal?.removeEventListener("abort", onAbort);
    }
  };

  take(packet: Uint8Array): boolean {
    const out =
      packet[1] === WIRE_CREDIT && packet.length >= WIRE_TAG_SIZE + 8 && this.running.get(wireRead(packet, 2, 2));
    if (!out) return false;
    const taken = wireRead(packet, WIRE_TAG_SIZE + 4, 4);
    [out.granted, out.movedAt] = [wireRead(packet, WIRE_TAG_SIZE, 4), this.core.now];
    this.core.tell(() => out.onProgress?.(Math.min(taken, out.size), out.size));
    this.pump(out);
    return true;
  }

  advance(): void {
    for (const out of this.running.values()) {
      if (this.core.now - (out.movedAt ??= this.core.now) >= WIRE_STALL_MS) this.core.fail(out.tag, "TIMEOUT");
      else this.pump(out);
    }
  }

  /** Half of the queue stays free for other messages. */
  private pump(out: WireOutgoing): void {
    const { core } = this;
    const { connection } = core;
    while (
      out.block &&
      core.isPending(out.tag) &&
      !connection!.closing &&
      connection!.queuedBytes <= core.queueBytes / 2
    ) {
      const { block } = out;
      const count = Math.min(WIRE_CHUNK_SIZE, block.length, out.granted - out.sent);
      if (count < 0 || (count === 0 && block.length > 0)) return;
      if (count === 0) {
        out.block = undefined;
        return out.sent < out.size
          ? out.read()
          : core.push([...connection!.tagged(WIRE_FINISH, out.tag), ...wireBytes(out.crc, 4)]);
      }
      const packet = new Uint8Array(WIRE_TAG_SIZE + count);
      packet.set(connection!.tagged(WIRE_DATA, out.tag));
      packet.set(block.subarray(0, count), WIRE_TAG_SIZE);
      core.push(packet);
      [out.block, out.sent, out.crc] = [block.subarray(count), out.sent + count, crc32(block, count, out.crc)];
      out.movedAt = core.now;
    }
  }
}

/** One transfer that arrives. The sender gets credit as the handler takes its bytes. */
class WireIncomingBytes {
  readonly chunks: OwnBytes[] = [];
  readonly size: number;
  /** True once the length and the checksum agree, or why the transfer ended before that. */
  outcome: true | WireError | undefined;
  resume: (() => void) | undefined;
  received = 0;
  taken = 0;
  granted = -1;
  crc = 0;
  movedAt: number;
  private paceAt: number;
  /** What had been taken at the start of the last two periods. */
  private marks = [0, 0];

  constructor(size: number, now: number) {
    this.size = size;
    this.movedAt = this.paceAt = now;
  }

  /** The new total that the sender may send, if it is worth a packet. */
  grant({ now, connection }: WireCore): number | undefined {
    if (now - this.paceAt >= WIRE_PACE_MS) [this.paceAt, this.marks] = [now, [this.marks[1]!, this.taken]];
    // A cable is slow and has no delay, and a network the other way round.
    const leastPackets = connection!.mode === "serial" ? 2 : 20;
    const lead = Math.min(WIRE_LONGEST_LEAD, leastPackets * WIRE_CHUNK_SIZE + this.taken - this.marks[0]!);
    const total = Math.min(this.size, this.taken + lead - (lead % WIRE_CHUNK_SIZE));
    if (total <= this.granted || (total < this.size && total - this.granted < lead / 8)) return undefined;
    return (this.granted = total);
  }

  end(outcome: true | WireError): void {
    this.outcome ??= outcome;
    this.resume?.();
  }
}

class WireReceiver implements WireService {
  readonly definition: WireDefinition;
  private readonly core: WireCore;
  private running: { tag: number; bytes: WireIncomingBytes } | undefined;

  constructor(core: WireCore, id: number) {
    [this.core, this.definition] = [core, core.messages.get(id)!];
  }

  deliver(value: unknown, tag: number): WireError["code"] | undefined {
    const { core, definition } = this;
    const { size, header } = value as { size: number; header: unknown };
    const handler = core.handlersOf(definition.name).pop();
    if (!handler) return "NO_HANDLER";
    if (size > definition.maxBytes!) return "TOO_LONG";
    if (this.running) return "BUSY";
    const running = (this.running = { tag, bytes: new WireIncomingBytes(size, core.now) });
    const body: WireBody = { size, [Symbol.asyncIterator]: () => this.chunksOf(running) };
    const finish = (answer: () => void): void => {
      if (this.running !== running) return;
      this.running = undefined;
      running.bytes.end(core.errorFor("DECLINED", definition));
      answer();
    };
    new Promise((resolve) => resolve(handler(header, body, core.link))).then(
      () => finish(() => (running.bytes.outcome === true ? core.accept(tag) : core.refuse(tag, "DECLINED"))),
      (error) =>
        this.running === running
          ? finish(() => core.answerWith(error, definition, tag))
          : error === running.bytes.outcome || core.report(error),
    );
    return undefined;
  }

  private async *chunksOf({ tag, bytes }: NonNullable<typeof this.running>): AsyncGenerator<OwnBytes, void, undefined> {
    const { core } = this;
    for (;;) {
      if (bytes.outcome instanceof WireError) throw bytes.outcome;
      const total = bytes.outcome ? undefined : bytes.grant(core);
      if (total !== undefined)
        core.push([...core.connection!.tagged(WIRE_CREDIT, tag), ...wireBytes(total, 4), ...wireBytes(bytes.taken, 4)]);
      const chunk = bytes.chunks.shift();
      if (chunk) yield chunk;
      else if (bytes.outcome) return;
      else await new Promise<void>((resume) => (bytes.resume = resume));
      [bytes.taken, bytes.movedAt] = [bytes.taken + (chunk?.length ?? 0), core.now];
    }
  }

  take(packet: Uint8Array): boolean {
    const type = packet[1]!;
    if (
      type < WIRE_DATA ||
      type > WIRE_CANCEL ||
      packet.length < WIRE_TAG_SIZE ||
      this.running?.tag !== wireRead(packet, 2, 2)
    )
      return false;
    const { bytes } = this.running;
    const content = packet.subarray(WIRE_TAG_SIZE);
    const objection = this.core.objection(this.definition, false);
    if (type === WIRE_CANCEL || objection) this.abort(objection ?? "ABORTED");
    else if (
      bytes.outcome ||
      (type === WIRE_DATA
        ? bytes.received + content.length > bytes.granted || content.length === 0
        : content.length < 4)
    )
      this.abort("MALFORMED");
    else if (type === WIRE_DATA) {
      bytes.chunks.push(new Uint8Array(content));
      [bytes.received, bytes.crc] = [bytes.received + content.length, crc32(content, content.length, bytes.crc)];
      bytes.resume?.();
    } else if (bytes.received === bytes.size && wireRead(content, 0, 4) === bytes.crc) bytes.end(true);
    else this.abort("DAMAGED");
    return true;
  }

  advance(): void {
    const bytes = this.running?.bytes;
    if (bytes && !bytes.outcome && this.core.now - bytes.movedAt >= WIRE_STALL_MS) this.abort("TIMEOUT");
  }

  reset(): void {
    if (this.running && !this.core.connection) this.abort("LINK_DOWN");
  }

  private abort(code: WireError["code"]): void {
    const { tag, bytes } = this.running!;
    this.running = undefined;
    bytes.end(this.core.errorFor(code, this.definition));
    if (code !== "ABORTED") this.core.refuse(tag, code);
  }
}

function wireSender(id: number): (core: WireCore) => WireService {
  return (core) => new WireSender(core, id);
}

function wireReceiver(id: number): (core: WireCore) => WireService {
  return (core) => new WireReceiver(core, id);
}

export { wireReceiver, wireSender };
