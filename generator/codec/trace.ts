import { ERRORS, type ErrorCode } from "../model/errors.ts";
import { frameChecksum, frameFault, readFrameSlot } from "../runtime/typescript/envelope.ts";
import type { FrameEnvelope, FrameSlot } from "../runtime/typescript/envelope.ts";
import { unstuffedFrame } from "../runtime/typescript/stuffing.ts";
import { frameIn, hasIdOf } from "./identify.ts";
import { decode, Refusal } from "./interpreter.ts";
import type { Routine } from "./ir.ts";
import { numberValue } from "./numbers.ts";
import { Tracer, wholeBytes, type Span } from "./tracer.ts";

export { wholeBytes, type Span };

export interface Fault {
  /** These two are what generated code gives. */
  code: ErrorCode;
  path: string;
  reason: string;
  /** The bits at fault. */
  span: Span | undefined;
}

export interface Trace {
  /** In the order of the wire. */
  spans: Span[];
  value?: unknown;
  fault?: Fault;
}

/** Decodes bytes, and says which bits are which field. For bytes that are refused, it says where and why. */
export function trace(decoder: Routine, line: Uint8Array): Trace {
  return decoder.frame?.envelope.stuffing ? traceStuffed(decoder, line) : traceFrame(decoder, line, line);
}

/** Each field's bits are put on the bytes of the line that stand for its own. */
function traceStuffed(decoder: Routine, line: Uint8Array): Trace {
  const { envelope, id } = decoder.frame!;
  const { kind, delimiter } = envelope.stuffing!;
  const origins: number[] = [];
  const frame = frameIn(line, envelope, (at) => origins.push(at));
  const traced = traceFrame(decoder, frame, line);
  for (const span of traced.spans) span.masks = new Map([...span.masks].map(([at, mask]) => [origins[at]!, mask]));
  const plain = new Map(origins.map((at, index) => [at, frame[index]!]));
  const closing = line.indexOf(delimiter, 1);
  const end = closing < 0 ? line.length : closing + 1;
  const added = Array.from(line.subarray(0, end)).flatMap((byte, at): Span[] => {
    if (plain.has(at)) return [];
    const path = byte === delimiter ? "(delimiter)" : kind === "cobs" ? "(block)" : "(escape)";
    const meant = path === "(escape)" ? plain.get(at + 1) : undefined;
    const value =
      meant === undefined ? Uint8Array.of(byte) : `${listed([byte, line[at + 1]!])} stands for ${hex(meant)}`;
    return [{ path, is: "envelope", masks: wholeBytes(at, at + 1), value }];
  });
  const unread = unreadSpan(line, end, line.length);
  const spans = inWireOrder([...traced.spans, ...added, ...unread], 0);
  const code = unstuffedFrame(line, envelope, id, Infinity);
  if (typeof code !== "string") return { ...traced, spans };
  const [reason, span] =
    code === "TRUNCATED"
      ? [`The frame does not end with ${hex(delimiter)}.`, undefined]
      : code === "EXTRA_BYTES"
        ? [ERRORS[code], unread[0]]
        : kind === "cobs"
          ? ["The last block is longer than the rest of the frame.", undefined]
          : ["An escape stands for no byte.", added.find((each) => lastOf(each) > (origins.at(-1) ?? 0))];
  return { spans, fault: { code, path: "", reason, span } };
}

/** `all` is what `line` stands for. */
function traceFrame(decoder: Routine, all: Uint8Array, line: Uint8Array): Trace {
  const envelope = decoder.frame?.envelope;
  const size = (envelope && statedSize(envelope, all)) ?? all.length;
  const bytes = all.subarray(0, size);
  const hasTrailer = envelope && bytes.length === size && size >= envelope.headerSize + envelope.trailerSize;
  const end = bytes.length - (hasTrailer ? envelope.trailerSize : 0);
  const { spans: read, cut, failed } = new Tracer(decoder, bytes, end);
  // Under another id, only the address means anything.
  const fields = !envelope || hasIdOf(decoder, line) ? read : read.filter((span) => lastOf(span) < envelope.headerSize);
  const known = [...fields, ...(envelope ? envelopeSpans(envelope, bytes, Boolean(hasTrailer)) : [])];
  const reached = known.reduce((most, span) => (lastOf(span) < end ? Math.max(most, lastOf(span) + 1) : most), 0);
  const unread = [unreadSpan(all, reached, end), unreadSpan(all, size, all.length)].flat();
  const spans = inWireOrder([...known, ...unread], envelope?.headerSize ?? 0);
  try {
    return { spans, value: decode(decoder, line) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, path } = error;
    const named = (name: string): Span | undefined => spans.find((span) => span.path === name);
    const fault = (span: Span | undefined, reason: string = ERRORS[code]): Trace => ({
      spans,
      fault: { code, path, reason, span },
    });
    if (code === "WRONG_ID") return fault(named("(id)"), `no message has the id ${String(named("(id)")?.value)}`);
    const [part, reason] = (envelope && envelopeFault(envelope, all, size)) ?? [];
    if (part) return fault(named(part), reason);
    if (code === "TRUNCATED")
      return fault(cut, cut?.path ? `${ERRORS[code]} ${cut.path} is not all there.` : undefined);
    if (code === "EXTRA_BYTES") return fault(unread[0]);
    const span = fields.findLast((each) => each.path === path) ?? fields.at(-1);
    const figures = failed && figuresOf(code, failed, span);
    const what = failed?.limit === undefined ? `${ERRORS[code].slice(0, -1)}: ` : "";
    return fault(span, figures && `${what}${figures}.`);
  }
}

/** The number that was refused, and what is allowed. */
function figuresOf(
  code: ErrorCode,
  { place, limit }: NonNullable<Tracer["failed"]>,
  span: Span | undefined,
): string | undefined {
  const raw = span?.raw;
  if (typeof limit === "number") {
    if (span?.is === "count") return `${raw}, and at most ${limit}`;
    const unit = place.type.kind === "list" ? " items" : "";
    return span?.is === "length" ? `${raw} bytes, and at most ${limit}${unit}` : `more than ${limit}${unit}`;
  }
  if (raw === undefined) return undefined;
  if (!limit) return code === "UNKNOWN_MEMBER" || code === "UNKNOWN_ARM" ? String(raw) : undefined;
  const [found, most] = [raw + limit.min, limit.max].map((integer) => numberValue(place.type, integer));
  return `${found}, and at ${found! > most! ? "most" : "least"} ${most}`;
}

const hex = (value: number, digits = 2): string => value.toString(16).toUpperCase().padStart(digits, "0");
const listed = (values: readonly number[]): string => values.map((byte) => hex(byte)).join(" ");

const lastOf = ({ masks }: Span): number => [...masks.keys()].reduce((a, b) => Math.max(a, b), -1);

/** A span without bits, such as empty text, stays behind the one that was read before it. */
function inWireOrder(spans: Span[], headerSize: number): Span[] {
  let at = headerSize;
  const placed = spans.map((span) => {
    at = span.masks.size > 0 ? [...span.masks.keys()].reduce((a, b) => Math.min(a, b)) : Math.max(at, headerSize);
    return { span, at };
  });
  return placed.sort((a, b) => a.at - b.at).map(({ span }) => span);
}

function unreadSpan(bytes: Uint8Array, from: number, to: number): Span[] {
  return from < to
    ? [{ path: "(unread)", is: "unread", masks: wholeBytes(from, to), value: bytes.slice(from, to) }]
    : [];
}

/** The size of the frame by its own length, if it has one and starts as a frame should. */
function statedSize({ length, sync, headerSize }: FrameEnvelope, bytes: Uint8Array): number | undefined {
  if (!length || bytes.length < headerSize || sync.some((byte, i) => bytes[i] !== byte)) return undefined;
  return Math.max(headerSize, readFrameSlot(bytes, length.at, length) + length.uncovered);
}

function envelopeSpans(
  { sync, id, length, checksum, footer }: FrameEnvelope,
  bytes: Uint8Array,
  whole: boolean,
): Span[] {
  const part = (name: string, at: number, size: number, slot?: FrameSlot): Span[] => {
    if (size === 0 || at + size > bytes.length) return [];
    const value = slot ? readFrameSlot(bytes, at, slot) : bytes.slice(at, at + size);
    const raw = typeof value === "number" ? { raw: BigInt(value) } : {};
    return [{ path: `(${name})`, is: "envelope", masks: wholeBytes(at, at + size), value, ...raw }];
  };
  return [
    ...part("sync", 0, sync.length),
    ...part("id", id.at, id.size, id),
    ...(length ? part("length", length.at, length.size, length) : []),
    ...(whole && checksum ? part("checksum", bytes.length - checksum.at, checksum.size, checksum) : []),
    ...(whole && footer ? part("footer", bytes.length - footer.at, footer.bytes.length) : []),
  ];
}

function envelopeFault(envelope: FrameEnvelope, bytes: Uint8Array, size: number): [string, string] | undefined {
  const { sync, checksum, footer, headerSize, trailerSize } = envelope;
  switch (frameFault(bytes, envelope)) {
    case "WRONG_CONSTANT":
      return sync.some((byte, i) => bytes[i] !== byte)
        ? ["(sync)", `The frame does not start with ${listed(sync)}.`]
        : ["(footer)", `The frame does not end with ${listed(footer!.bytes)}.`];
    case "DAMAGED": {
      const [found, right] = [readFrameSlot(bytes, size - checksum!.at, checksum!), frameChecksum(bytes, checksum!)];
      const digits = 2 * checksum!.size;
      return ["(checksum)", `The checksum is 0x${hex(found, digits)}, and the bytes give 0x${hex(right, digits)}.`];
    }
    case undefined:
      return undefined;
    default:
      return size === bytes.length
        ? ["(length)", `A frame has at least ${headerSize + trailerSize} bytes, and this has ${bytes.length}.`]
        : ["(length)", `By its length the frame has ${size} bytes, not ${bytes.length}.`];
  }
}
