import { hasIdOf } from "../../../generator/codec/identify.ts";
import type { Reader, Reading } from "./reader.ts";

/** Noise is listed in runs of up to this many bytes. */
const LONGEST_RUN = 256;

/** Reads a format that already exists, with its generated parser. With `cut`, each boundary counts as silence. */
export function formatReader({ subject, from, found }: Reading, cut: boolean): Reader {
  const candidates = subject.messages.filter(({ message }) => from === undefined || message.from.includes(from));
  const byName = new Map(candidates.map((known) => [known.message.name, [known]]));
  const parser = subject.createParser(from);
  let noise: number[] = [];
  /** The parser goes through a damaged frame's bytes again. Those are in the list already. */
  let listed = 0;

  const flush = (): void => {
    if (noise.length > 0) found({ kind: "skipped", name: "Skipped", bytes: Uint8Array.from(noise), candidates });
    noise = [];
  };
  parser.onSpan = ({ kind, bytes, message }) => {
    if (kind === "skipped") {
      if (listed > 0) listed--;
      else if (noise.push(bytes[0]!) === LONGEST_RUN) flush();
      return;
    }
    // A false start inside a damaged frame is no second one.
    if (kind === "damaged" && bytes.length <= listed) return;
    flush();
    listed = kind === "damaged" ? bytes.length : Math.max(0, listed - bytes.length);
    if (kind === "frames") {
      const name = message!.message;
      return found({ kind: "message", name, bytes: bytes.slice(), candidates: byName.get(name)! });
    }
    const named = candidates.filter(({ routine }) => hasIdOf(routine, bytes));
    const fitting = named.filter(
      ({ routine: { frame } }) => bytes.length >= frame!.size.min && bytes.length <= frame!.size.max,
    );
    const name = (fitting.length > 0 ? fitting : named).map((known) => known.message.name).join(" or ");
    found({ kind, name: name || "Unknown id", bytes: bytes.slice(), candidates });
  };
  const silence = (): void => {
    parser.silence();
    flush();
  };
  return { feed: (bytes) => void parser.feed(bytes), boundary: cut ? silence : () => undefined, silence, end: silence };
}
