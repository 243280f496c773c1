// Without a length or silence, a parser cannot say where a bad frame ends. Afterwards, the good frames around it can.
import { hasIdOf } from "../../../generator/codec/identify.ts";
import { frameFault, type FrameEnvelope } from "../../../generator/runtime/typescript/envelope.ts";
import { fieldsEnd } from "../../../generator/runtime/typescript/stream-parser.ts";
import type { Kind } from "../log.ts";
import { readingsOf, rowOf, type Known } from "../subject.ts";

export interface Run {
  kind: Kind;
  bytes: Uint8Array;
}

/** A flipped bit among a frame's first bytes can change its id or its count. */
const MENDED_BYTES = 8;

/** Cuts the bytes between two good frames into bad frames and noise. `isOne` says that silence lay on both sides. */
export function framesIn(bytes: Uint8Array, all: Known[], isOne: boolean): Run[] {
  const candidates = all.filter(({ routine: { frame } }) => frame!.envelope.checksum && !frame!.envelope.length);
  // Weaker checksums would be right for too much noise.
  const envelopes = [...new Set(candidates.map(({ routine }) => routine.frame!.envelope))];
  const sure = envelopes.filter(({ checksum }) => checksum!.width >= 16);
  const sizes = Array.from(bytes, (_, at) => sizesAt(bytes.subarray(at), candidates));
  /** Whether frames fill all from a position to the end. */
  const fills: boolean[] = [];
  fills[bytes.length] = true;
  for (let at = bytes.length - 1; at >= 0; at--) fills[at] = sizes[at]!.some((size) => fills[at + size]);

  const runs: Run[] = [];
  for (let at = 0; at < bytes.length;) {
    const rest = bytes.subarray(at);
    const next = fills.indexOf(true, at + 1) - at;
    const intact = sure.map((envelope) => intactSize(rest, envelope)).find(Boolean);
    const damaged =
      sizes[at]!.find((size) => fills[at + size]) ??
      [rest.length, next].find((size) => sure.some((envelope) => isOneBitOff(rest.slice(0, size), envelope))) ??
      (isOne && at === 0 && next === rest.length ? next : sizes[at]![0]);
    const isDeclared = candidates.some(({ routine }) => hasIdOf(routine, rest));
    const kind = intact ? (isDeclared ? "refused" : "unknown") : damaged ? "damaged" : "skipped";
    runs.push({ kind, bytes: rest.slice(0, intact ?? damaged ?? next) });
    at += runs.at(-1)!.bytes.length;
  }
  return runs;
}

/** The sizes at which a message's fields are right. */
function sizesAt(bytes: Uint8Array, candidates: Known[]): number[] {
  return candidates.flatMap((known) => {
    if (known.routine.frame!.openEnded || !hasIdOf(known.routine, bytes)) return [];
    const size = fieldsEnd(rowOf(known), bytes);
    const fits = size <= Math.min(bytes.length, known.routine.frame!.size.max);
    return fits && readingsOf([known], bytes.subarray(0, size), "fields").length > 0 ? size : [];
  });
}

function intactSize(bytes: Uint8Array, envelope: FrameEnvelope): number | undefined {
  for (let size = 1; size <= Math.min(bytes.length, envelope.maxSize); size++)
    if (!frameFault(bytes.subarray(0, size), envelope)) return size;
  return undefined;
}

function isOneBitOff(frame: Uint8Array, envelope: FrameEnvelope): boolean {
  for (let bit = 0; frame.length <= envelope.maxSize && bit < 8 * Math.min(frame.length, MENDED_BYTES); bit++) {
    if (!frameFault(frame.with(bit >> 3, frame[bit >> 3]! ^ (1 << (bit & 7))), envelope)) return true;
  }
  return false;
}
