import {
  partOf,
  type Checksum,
  type Envelope,
  type EnvelopePart,
  type Format,
  type PartName,
  type Stuffing,
} from "../model/format.ts";
import { isExtended } from "../model/can.ts";
import { rangeOf } from "../model/integers.ts";
import { LIMITS, wireSize, type Extent } from "../model/sizes.ts";
import type { Message } from "../model/protocol.ts";
import { childrenOf, perType, type Type } from "../model/types.ts";
import type { FrameChecksum, FrameEnvelope, FrameSlot, FrameStuffing } from "../runtime/typescript/envelope.ts";
import type { Routine } from "./ir.ts";
import { fixedBits } from "./measure.ts";
import { fieldShapes } from "./shape-of.ts";
import { ordered, sequence, type Shape } from "./shape.ts";

/** What a codec leaves to the envelope's own code: the checks of its parts, and filling in the length and checksum. */
export interface Frame {
  envelope: FrameEnvelope;
  id: number;
  /** Before any stuffing, and with the extra bytes that a decoder may skip. */
  size: Extent;
  /** Its fields can take more than the envelope holds, so an encoder refuses what would pass `size.max`. */
  limited: boolean;
  /** A part of the message runs to the end. */
  openEnded: boolean;
  /** It is the data of a CAN frame, so its id travels beside it, and there is nothing to open or to seal. */
  can?: { extended: boolean };
}

/** A parser passes over an undeclared frame of up to this size, unless the envelope states another. */
const DEFAULT_MAX_SIZE = 512;

const EXTRA_BYTES: Shape = {
  kind: "skip",
  name: "(extra)",
  type: { kind: "bytes", max: LIMITS.wireBytes },
  shape: { kind: "list", items: "bytes", max: LIMITS.wireBytes, until: "end" },
};

function sizeOf(part: EnvelopePart, { type }: Message): number {
  switch (part.is) {
    case "sync":
    case "footer":
      return part.bytes.length;
    case "address":
      return wireSize({ ...type, fields: type.fields.slice(0, part.fields), wireFields: [] }).max;
    case "id":
    case "length":
      return part.bits / 8;
    case "checksum":
      return Math.ceil(part.algorithm.width / 8);
    case "payload":
      return 0;
  }
}

/** The size of a message's whole frame, as far as its fields go. */
function unlimitedSize(message: Message): Extent {
  const parts = message.envelope!.parts.filter(({ is }) => is !== "address");
  const around = parts.reduce((sum, part) => sum + sizeOf(part, message), 0);
  const { min, max } = wireSize(message.type);
  return { min: min + around, max: max + around };
}

/** The size of a message's whole frame, before any stuffing. Its `min` is above its `max` if no value fits in the envelope. */
export function frameSize(message: Message): Extent {
  const { min, max } = unlimitedSize(message);
  return { min, max: Math.min(max, message.envelope!.maxSize ?? LIMITS.wireBytes, longestFrame(placed(message, 0))) };
}

/** With the delimiters. COBS has only one, at the end. */
function stuffedSize({ min, max }: Extent, stuffing: Stuffing | undefined): Extent {
  if (!stuffing) return { min, max };
  return { min: min + 2, max: stuffing.kind === "cobs" ? max + Math.ceil(max / 254) + 1 : 2 * max + 2 };
}

/** The bytes that a parser holds. For stuffed frames, those are the most that a sender puts between two delimiters. */
export function parserCapacity(envelopes: FrameEnvelope[]): number {
  const max = Math.max(...envelopes.map(({ maxSize }) => maxSize));
  const { stuffing } = envelopes[0]!;
  // Some COBS senders end a full last block with an empty one.
  return !stuffing ? max + 1 : stuffing.kind === "cobs" ? max + Math.floor(max / 254) + 1 : 2 * max;
}

/** The size of a message on the wire: with its id, or in its envelope. */
export function messageSize(message: Message): Extent {
  if (message.envelope) return stuffedSize(frameSize(message), message.envelope.stuffing);
  const { min, max } = wireSize(message.type);
  return { min: min + 1, max: max + 1 };
}

/** A message's whole frame. An encoder writes the envelope's constants, and a decoder leaves them to `frameFault`. */
export function frameShape(message: Message, format: Format, decoding: boolean): Shape {
  const fields = fieldShapes(message.type);
  const addressFields = partOf(message.envelope!, "address")?.fields ?? 0;
  const constants = (name: string, bits: number, values: number[]): Shape => ({
    kind: "skip",
    name: `(${name})`,
    type: { kind: "uint", bits },
    shape: sequence(values.map((value) => ({ kind: "constant", bits, raw: BigInt(value) }))),
  });
  const shapes = message.envelope!.parts.flatMap((part): Shape[] => {
    switch (part.is) {
      case "sync":
      case "footer":
        return [constants(part.is, 8, part.bytes)];
      case "address":
        return fields.slice(0, addressFields);
      case "id":
        return [ordered(part, constants(part.is, part.bits, [message.id]))];
      case "length":
      case "checksum":
        return [constants(part.is, sizeOf(part, message) * 8, [0])];
      case "payload": {
        const payload = fields.slice(addressFields);
        const bits = fixedBits(sequence(payload));
        const extra = decoding && takesExtraBytes(message) ? [EXTRA_BYTES] : [];
        const isLast = part === message.envelope!.parts.at(-1) && extra.length === 0;
        if (isLast || (bits !== undefined && bits % 8 === 0)) return [...payload, ...extra];
        return [
          ...payload,
          bits === undefined ? { kind: "pad" } : { kind: "constant", bits: -bits & 7, raw: 0n, error: "PADDING" },
          ...extra,
        ];
      }
    }
  });
  return ordered(format, { kind: "struct", parts: shapes });
}

const runsToEnd: (type: Type) => boolean = perType(
  (type) =>
    ("length" in type && typeof type.length === "object" && type.length.by === "end") ||
    childrenOf(type).some(runsToEnd),
);

function takesExtraBytes({ envelope, type }: Message): boolean {
  return envelope!.ignoresExtraBytes === true && !runsToEnd(type);
}

/** The frame of each message. Messages in equal envelopes share one `FrameEnvelope`. */
export function framesOf(messages: Message[]): Map<Message, Frame> {
  const groups = new Map<string, Message[]>();
  for (const message of messages) {
    const key = JSON.stringify(placed(message, 0));
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)!
      .push(message);
  }
  const frames = new Map<Message, Frame>();
  for (const group of groups.values()) {
    const envelope = placed(group[0]!, Math.max(...group.map((message) => frameSize(message).max)));
    for (const message of group) {
      const size = frameSize(message);
      const limited = size.max < unlimitedSize(message).max;
      const extra = takesExtraBytes(message);
      const openEnded = runsToEnd(message.type) || (extra && !envelope.length);
      if (extra && !limited) size.max = envelope.maxSize;
      const can = message.envelope!.canIdBits && { can: { extended: isExtended(message) } };
      frames.set(message, { envelope, id: message.id, size, limited, openEnded, ...can });
    }
  }
  return frames;
}

/** An external format's envelopes, each with its messages, in the order of their first use. */
export function byEnvelope<M extends { decode: Routine }>(messages: M[]): { envelope: FrameEnvelope; messages: M[] }[] {
  const envelopeOf = ({ decode }: M): FrameEnvelope => decode.frame!.envelope;
  return [...new Set(messages.map(envelopeOf))].map((envelope) => ({
    envelope,
    messages: messages.filter((message) => envelopeOf(message) === envelope),
  }));
}

/** The largest frame that an envelope's length can describe. */
function longestFrame({ length }: Pick<FrameEnvelope, "length">): number {
  return length ? 2 ** (8 * length.size) - 1 + length.uncovered : Infinity;
}

/** Where the parts of a message's envelope lie. `largest` is the size of the largest message in it. */
function placed(message: Message, largest: number): FrameEnvelope {
  const envelope: Envelope = message.envelope!;
  const { parts } = envelope;
  const indexOf = (name: PartName): number => parts.findIndex(({ is }) => is === name);
  const total = (some: EnvelopePart[]): number => some.reduce((sum, part) => sum + sizeOf(part, message), 0);
  const before = (name: PartName): number => total(parts.slice(0, indexOf(name)));
  const after = (name: PartName): number => total(parts.slice(indexOf(name) + 1));
  const slot = (part: EnvelopePart & { byteOrder: string }): FrameSlot => {
    const size = sizeOf(part, message);
    return {
      at: part.is === "checksum" ? after(part.is) + size : before(part.is),
      size,
      bigEndian: part.byteOrder === "big",
    };
  };
  const [id, length, checksum, footer] = [
    partOf(envelope, "id"),
    partOf(envelope, "length"),
    partOf(envelope, "checksum"),
    partOf(envelope, "footer"),
  ];
  const values = indexOf("address") < 0 ? undefined : byteValues(message.type.fields[0]!.type);
  const lengthSlot = length && {
    length: { ...slot(length), uncovered: before(length.from) + after(length.to) - length.plus },
  };
  return {
    sync: partOf(envelope, "sync")?.bytes ?? [],
    headerSize: before("payload"),
    trailerSize: after("payload"),
    maxSize: envelope.maxSize ?? Math.min(Math.max(largest, DEFAULT_MAX_SIZE), longestFrame(lengthSlot ?? {})),
    endsAtSilence: envelope.endsAtSilence ?? false,
    id: id ? slot(id) : { at: 0, size: 0, bigEndian: false },
    ...(values && { address: { at: before("address"), values } }),
    ...lengthSlot,
    ...(checksum && {
      checksum: {
        ...slot(checksum),
        from: before(checksum.from),
        trailing: after(checksum.to),
        ...parameters(checksum.algorithm),
      },
    }),
    ...(footer && { footer: { at: after("footer") + footer.bytes.length, bytes: footer.bytes } }),
    ...(envelope.stuffing && { stuffing: stuffingOf(envelope.stuffing) }),
  };
}

function stuffingOf(stuffing: Stuffing): FrameStuffing {
  const { kind } = stuffing;
  if (kind === "cobs") return { kind, delimiter: 0, escape: 0, escaped: [] };
  const { delimiter, escape, escapes } = kind === "hdlc" ? stuffing : { delimiter: 0xc0, escape: 0xdb, escapes: [] };
  return { kind, delimiter, escape, escaped: [delimiter, escape, ...escapes] };
}

/** The bytes that a one-byte type can have, if not all. They help a parser tell a frame's start from noise. */
function byteValues(type: Type): number[] | undefined {
  if (type.kind === "enum") return type.bits === 8 && !type.open ? type.members.map(({ value }) => value) : undefined;
  const count = type.kind === "int" ? Number(rangeOf(type).max - rangeOf(type).min) + 1 : 0;
  return count > 128 && count < 256 ? Array.from({ length: count }, (_, raw) => raw) : undefined;
}

/** A negated sum is the inverse of one that starts at -1. */
function parameters(checksum: Checksum): Omit<FrameChecksum, keyof FrameSlot | "from" | "trailing"> {
  const { kind, width } = checksum;
  if (checksum.kind === "crc") return { ...checksum };
  const ones = 2 ** width - 1;
  const inverts = kind === "negated-sum" || kind === "inverted-sum";
  const start = { init: kind === "negated-sum" ? ones : 0, xorout: inverts ? ones : 0 };
  return { kind: inverts ? "sum" : kind, width, poly: 0, ...start, refin: false, refout: false };
}
