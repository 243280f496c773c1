import { isDeepStrictEqual } from "node:util";
import { frameSize } from "../../codec/frame.ts";
import { fixedBits } from "../../codec/measure.ts";
import { shapeOf } from "../../codec/shape-of.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import {
  partOf,
  type Checksum,
  type Envelope,
  type EnvelopePart,
  type PartName,
  type Stuffing,
} from "../../model/format.ts";
import { LIMITS } from "../../model/sizes.ts";
import type { Message, Protocol } from "../../model/protocol.ts";
import { isWhole } from "../walk.ts";

type Problem = [cause: string, fix: string];

/** A parser keeps a message's senders as bits of one word. */
const MOST_ROLES = 32;

/** Needs sound types. */
export function* checkEnvelopes({ format, link, roles, messages, at }: Protocol): Iterable<Diagnostic> {
  const report = (where: typeof at, [cause, fix]: Problem): Diagnostic =>
    diagnostic("bad-envelope", where, { cause, fix });
  if (format && link)
    yield report(at, [
      "An external format has a stream parser in place of the link.",
      "Remove transports, or remove format.",
    ]);
  if (format && !format.bus && roles.length > MOST_ROLES)
    yield report(at, [`A format can have at most ${MOST_ROLES} roles.`, "Merge some."]);
  for (const message of messages) {
    const { envelope } = message;
    if (Boolean(envelope) !== Boolean(format) || Boolean(envelope?.canIdBits) !== Boolean(format?.bus))
      yield report(message.at, [
        "A message has an envelope exactly when its protocol has a format.",
        "Generate the snapshot again.",
      ]);
    if (!envelope) continue;
    const problems = [...envelopeProblems(envelope, message)];
    if (!isDeepStrictEqual(envelope.stuffing, messages[0]!.envelope?.stuffing))
      problems.push([
        `This envelope is not stuffed as that of ${messages[0]!.name} is, and one parser reads both.`,
        "Give all envelopes the same stuffing, or declare two protocols.",
      ]);
    for (const problem of problems) yield report(envelope.at ?? message.at, problem);
    if (problems.length === 0)
      for (const problem of messageProblems(envelope, message)) yield report(message.at, problem);
  }
}

function* envelopeProblems(envelope: Envelope, message: Message): Iterable<Problem> {
  const { parts, maxSize, endsAtSilence, ignoresExtraBytes, stuffing } = envelope;
  const names = parts.map(({ is }) => is);
  const payload = names.indexOf("payload");
  const isInOrder = names.every(
    (name, i) => names.indexOf(name) === i && (name === "checksum" || name === "footer") === i > payload,
  );
  if (payload < 0 || !isInOrder)
    return yield ["The envelope's parts are out of order.", "Generate the snapshot again."];
  if (names.indexOf("sync") > 0)
    yield ["The sync bytes must come first.", "Move them, or put a constant() among the fields."];
  if (maxSize !== undefined && !isWhole(maxSize, 1, LIMITS.wireBytes))
    yield [`maxSize cannot be ${maxSize}.`, `Use 1 to ${LIMITS.wireBytes}.`];
  if (ignoresExtraBytes && !endsAtSilence && !stuffing && !names.includes("length"))
    yield [
      "Nothing says where a frame's extra bytes end.",
      "Add a length or endsAtSilence, or remove ignoresExtraBytes.",
    ];
  if (stuffing && endsAtSilence) yield ["A stuffed frame ends at its delimiter.", "Remove endsAtSilence."];
  if (stuffing?.kind === "hdlc") yield* escapeProblems(stuffing);
  for (const part of parts) yield* partProblems(part, names, message);
}

function* escapeProblems({ delimiter, escape, escapes }: Stuffing & { kind: "hdlc" }): Iterable<Problem> {
  const all = [delimiter, escape, ...escapes];
  const hidden = all.find((byte) => (byte ^ 0x20) === delimiter);
  if (!all.every((byte) => isWhole(byte, 0, 255)))
    yield ["The stuffing's bytes must be from 0 to 255.", "Correct them."];
  else if (delimiter === escape) yield ["The delimiter is also the escape.", "Change one."];
  else if (hidden !== undefined)
    yield [
      `Once escaped, 0x${hidden.toString(16)} would be the delimiter.`,
      "Do not escape it, or change the delimiter.",
    ];
}

function* partProblems(part: EnvelopePart, names: PartName[], { type }: Message): Iterable<Problem> {
  if (
    "bytes" in part &&
    !(part.bytes.length > 0 && part.bytes.length <= 255 && part.bytes.every((byte) => isWhole(byte, 0, 255)))
  ) {
    yield [`The ${part.is} must be 1 to 255 bytes, each from 0 to 255.`, "Correct it."];
  }
  if (part.is === "id" && part.bits !== 8 && part.bits !== 16)
    yield [`An id cannot be ${part.bits} bits wide.`, "Use u8 or u16."];
  if (part.is === "length" && ![8, 16, 24, 32].includes(part.bits))
    yield [`A length cannot be ${part.bits} bits wide.`, "Use u8, u16, u24 or u32."];
  if (part.is === "length" && !isWhole(part.plus, -255, 255))
    yield [`plus cannot be ${part.plus}.`, "Use -255 to 255."];
  if (part.is === "checksum") yield* checksumProblems(part.algorithm);
  if (part.is === "address") {
    const fields = type.fields.slice(0, part.fields);
    const bits = fixedBits({ kind: "sequence", parts: fields.map((field) => shapeOf(field.type)) });
    if (fields.length !== part.fields || !bits || bits % 8 !== 0)
      yield ["The address must have a fixed size in whole bytes.", "Use fields such as u8."];
  }
  if ("from" in part) {
    const [from, payload, to, self] = [part.from, "payload", part.to, part.is].map((name) =>
      names.indexOf(name as PartName),
    ) as [number, number, number, number];
    if (from < 0 || to < 0)
      yield [
        `The ${part.is} covers the ${from < 0 ? part.from : part.to}, which this envelope lacks.`,
        `Name one of ${names.join(", ")}.`,
      ];
    else if (from > payload || to < payload)
      yield [`The ${part.is} must cover the payload.`, 'Correct "from" or "to".'];
    else if (part.is === "checksum" && to >= self)
      yield ["The checksum can cover only what is in front of it.", 'Correct "to".'];
  }
}

function* checksumProblems(checksum: Checksum): Iterable<Problem> {
  const { kind, width } = checksum;
  if (checksum.kind !== "crc") {
    if (!(kind === "running-sum" ? [16] : [8, 16, 32]).includes(width))
      yield [`A ${kind} cannot be ${width} bits wide.`, "Use 8, 16 or 32."];
  } else if (!isWhole(width, 1, 32)) {
    yield [`A CRC cannot be ${width} bits wide.`, "Use 1 to 32."];
  } else {
    const key = (["poly", "init", "xorout"] as const).find((name) => !isWhole(checksum[name], 0, 2 ** width - 1));
    if (key)
      yield [
        `The CRC's ${key} does not fit in ${width} bits.`,
        "Write it unreflected, and a polynomial without its top bit.",
      ];
  }
}

function* messageProblems(envelope: Envelope, message: Message): Iterable<Problem> {
  const { name, id } = message;
  const bits = envelope.canIdBits ?? partOf(envelope, "id")?.bits ?? 0;
  if (!isWhole(id, 0, 2 ** bits - 1))
    yield [
      `${name} cannot have the id ${id}.`,
      bits
        ? `Use 0 to ${2 ** bits - 1}${bits === 11 ? ", or add extended: true" : ""}.`
        : "Its envelope has no id, so state the id 0.",
    ];
  const { min, max } = frameSize(message);
  if (min > max && envelope.canIdBits)
    yield [`${name} takes ${min} bytes, and a CAN frame holds ${max}.`, "Change its fields."];
  else if (min > max)
    yield [
      `A frame of ${name} takes at least ${min} bytes, and its envelope holds ${max}.`,
      "Correct maxSize, the length's type, or the fields.",
    ];
  if (min === 0 && !envelope.canIdBits)
    yield [`A frame of ${name} can be empty.`, "Give it a field, or its envelope an id."];
}
