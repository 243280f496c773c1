import { parserCapacity } from "../../../generator/codec/frame.ts";
import { frameIn, hasIdOf } from "../../../generator/codec/identify.ts";
import { shareSender } from "../../../generator/model/protocol.ts";
import { readFrameSlot } from "../../../generator/runtime/typescript/envelope.ts";
import { StreamParser } from "../../../generator/runtime/typescript/stream-parser.ts";
import { StuffedParser } from "../../../generator/runtime/typescript/stuffed-parser.ts";
import type { Finding } from "../log.ts";
import { messagesOf, nameOf, readingsOf, rowOf, type Known, type Reading } from "../subject.ts";
import { framesIn, type Run } from "./noise.ts";
import type { Listener, Reader } from "./reader.ts";

/** Noise is searched for damaged frames in runs of up to this many bytes, and listed in shorter ones. */
const LONGEST_RUN = 4096;
const LONGEST_ROW = 256;

/** Reads a format that already exists, with the parser of generated code. With `cut`, each boundary counts as silence. */
export function formatReader({ versions, chosen, from, found }: Listener, cut: boolean): Reader {
  const all = messagesOf(chosen ?? versions[0]!);
  const candidates = all.filter(({ message }) => from === undefined || message.from.includes(from));
  const envelopes = all.map(({ routine }) => routine.frame!.envelope);
  const { stuffing } = envelopes[0] ?? {};
  const parser = stuffing
    ? new StuffedParser(all.map(rowOf), parserCapacity(envelopes), from)
    : new StreamParser(candidates.map(rowOf));
  /** Those whose end only silence can tell. */
  const open = candidates.filter(({ routine: { frame } }) => {
    const { length, footer, checksum, endsAtSilence } = frame!.envelope;
    return !length && !footer && !stuffing && (frame!.openEnded || (endsAtSilence && !checksum));
  });
  let noise: number[] = [];
  /** The parser goes through a damaged frame's bytes again. Those are in the list already. */
  let listed = 0;
  /** The size of the run that the parser, at silence, took for one damaged frame. */
  let suspected = 0;
  /** A request that could be nothing else, while its reply is due. */
  let asked: Known | undefined;
  let line: Uint8Array = new Uint8Array();

  const withIdOf = (bytes: Uint8Array): Known[] => candidates.filter(({ routine }) => hasIdOf(routine, bytes));
  const list = ({ kind, bytes }: Run): void => {
    const named = withIdOf(bytes);
    const plain = frameIn(bytes, envelopes[0]!);
    const sized = named.filter(
      ({ routine: { frame } }) => plain.length >= frame!.size.min && plain.length <= frame!.size.max,
    );
    const whole = readingsOf(sized, plain, "fields").map(({ known }) => known);
    const likely = [whole, sized, named].find((some) => some.length > 0);
    const name = likely?.map(nameOf).join(" or ") ?? "Unknown id";
    const slot = (likely ?? candidates)[0]!.routine.frame!.envelope.id;
    if (kind !== "skipped")
      return found({ kind, name, id: readFrameSlot(plain, slot.at, slot), bytes, candidates: likely ?? candidates });
    for (let at = 0; at < bytes.length; at += LONGEST_ROW)
      found({ kind, name: "Skipped", bytes: bytes.slice(at, at + LONGEST_ROW), candidates });
  };
  const flush = (): void => {
    if (noise.length > 0) framesIn(Uint8Array.from(noise), candidates, noise.length === suspected).forEach(list);
    [noise, suspected] = [[], 0];
  };
  const messageOf = (first: Reading, bytes: Uint8Array): Finding => {
    const sharing = withIdOf(bytes);
    const isDue = asked && sharing.includes(asked) && !shareSender(asked.message, first.known.message);
    const readings = [
      first,
      ...(isDue
        ? []
        : readingsOf(
            sharing.filter((known) => known !== first.known),
            bytes,
          )),
    ];
    asked = readings.length === 1 && first.known === sharing[0] ? first.known : undefined;
    const knowns = readings.map(({ known }) => known);
    const { id } = first.known.message;
    return { kind: "message", name: knowns.map(nameOf).join(" or "), id, bytes, candidates: knowns, readings };
  };

  parser.onSpan = ({ kind, bytes, message }) => {
    if (stuffing)
      return kind === "frames" ? found(messageOf(message!, bytes.slice())) : list({ kind, bytes: bytes.slice() });
    if (kind === "skipped") {
      if (listed > 0) listed--;
      else if (noise.push(bytes[0]!) === LONGEST_RUN) flush();
      return;
    }
    // Without a length, what the parser held until silence may have good frames in it.
    if (kind === "damaged" && !(withIdOf(bytes)[0] ?? candidates[0]!).routine.frame!.envelope.length) {
      if (noise.length === 0) suspected = bytes.length;
      return;
    }
    // A false start inside a damaged frame is no second one.
    if (kind === "damaged" && bytes.length <= listed) return;
    flush();
    listed = kind === "damaged" ? bytes.length : Math.max(0, listed - bytes.length);
    if (kind === "frames") found(messageOf(message!, bytes.slice()));
    else list({ kind, bytes: bytes.slice() });
  };
  const silence = (): void => {
    parser.silence();
    flush();
  };
  return {
    feed: (bytes) => void parser.feed((line = bytes)),
    boundary: (ending) => (cut && (ending === "message" || readingsOf(open, line).length > 0) ? silence() : undefined),
    silence,
    end: silence,
  };
}
