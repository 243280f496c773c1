// Tells which message some bytes are.
import { frameFault, readFrameSlot, type FrameEnvelope } from "../runtime/typescript/envelope.ts";
import { unstuffedRun } from "../runtime/typescript/stuffing.ts";
import { decode, Refusal } from "./interpreter.ts";
import type { Routine } from "./ir.ts";

export type Attempt<T> = { candidate: T; value: unknown } | { candidate: T; refusal: Refusal };

/** As much of a frame as the bytes of the line stand for, whatever is wrong with them. `onByte` hears where each was. */
export function frameIn(line: Uint8Array, { stuffing }: FrameEnvelope, onByte?: (at: number) => void): Uint8Array {
  if (!stuffing) return line;
  const start = line[0] === stuffing.delimiter ? 1 : 0;
  const end = line.indexOf(stuffing.delimiter, start);
  return unstuffedRun(line.subarray(start, end < 0 ? undefined : end), stuffing, (at) => onByte?.(start + at)).frame;
}

/** Whether the bytes have a decoder's id in its place, whatever else is wrong with them. A CAN frame's data has none to differ. */
export function hasIdOf({ frame, id: own }: Routine, line: Uint8Array): boolean {
  if (!frame) return own !== undefined && own === line[0];
  if (frame.can) return true;
  const bytes = frameIn(line, frame.envelope);
  const { sync, id } = frame.envelope;
  return sync.every((byte, i) => bytes[i] === byte) && readFrameSlot(bytes, id.at, id) === frame.id;
}

/** How far bytes have got with a decoder that refuses them. One that got past its id says the most. */
function progress({ code, path }: Refusal, decoder: Routine, line: Uint8Array): number {
  if (code === "WRONG_ID") return 2;
  const { frame } = decoder;
  const bytes = frame ? frameIn(line, frame.envelope) : line;
  const fits = frame && bytes.length >= frame.size.min && bytes.length <= frame.size.max ? 1 : 0;
  if (!frame || !frameFault(bytes, frame.envelope)) return path === "" ? 5 + fits : code === "WRONG_CONSTANT" ? 7 : 8;
  if (hasIdOf(decoder, line)) return 3 + fits;
  return frame.envelope.sync.every((byte, i) => i >= bytes.length || bytes[i] === byte) ? 1 : 0;
}

/** Tries several decoders on the same bytes. It gives all that accept them or, if none does, the most telling refusal. */
export function decodeAny<T>(candidates: T[], decoderOf: (candidate: T) => Routine, bytes: Uint8Array): Attempt<T>[] {
  const accepted: Attempt<T>[] = [];
  let best: { attempt: Attempt<T>; rank: number } | undefined;
  for (const candidate of candidates) {
    const decoder = decoderOf(candidate);
    try {
      accepted.push({ candidate, value: decode(decoder, bytes) });
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      const rank = progress(refusal, decoder, bytes);
      if (!best || rank > best.rank) best = { attempt: { candidate, refusal }, rank };
    }
  }
  return accepted.length > 0 || !best ? accepted : [best.attempt];
}
