import type { Version } from "../served.ts";
import { messagesOf } from "../subject.ts";
import { canReader } from "./can.ts";
import { formatReader } from "./format.ts";
import { serialReader, unitReader } from "./link.ts";
import type { Reader, Listener } from "./reader.ts";

export type SourceName = "hex" | "file" | "websocket" | "serial";

export const FRAMINGS = {
  stream: { label: "One stream", reader: (listener) => formatReader(listener, false) },
  frames: { label: "Silence after each line or message", reader: (listener) => formatReader(listener, true) },
  can: { label: "CAN (candump)", reader: canReader },
  bare: { label: "Bare messages", reader: (listener) => unitReader(listener, "bare") },
  websocket: { label: "Link: websocket", reader: (listener) => unitReader(listener, "websocket") },
  packet: { label: "Link: packet", reader: (listener) => unitReader(listener, "packet") },
  serial: { label: "Link: serial", reader: serialReader },
} satisfies Record<string, { label: string; reader: (listener: Listener) => Reader }>;

export type Framing = keyof typeof FRAMINGS;

const LIKELY: Record<SourceName, Framing[]> = {
  hex: ["websocket", "bare", "packet", "serial"],
  file: ["serial", "websocket", "packet", "bare"],
  websocket: ["websocket", "serial", "packet", "bare"],
  serial: ["serial", "packet", "bare", "websocket"],
};

/** The framings that a protocol has, with the likeliest for a source first. */
export function framingsOf(version: Version, source: SourceName): Framing[] {
  const [{ protocol }, messages] = [version, messagesOf(version)];
  if (protocol.format?.bus) return ["can"];
  if (protocol.format) {
    const hasLengths = messages.every(
      ({ routine }) => routine.frame!.envelope.length ?? routine.frame!.envelope.stuffing,
    );
    const endsItself = messages.every(({ routine: { frame } }) => !frame!.envelope.endsAtSilence && !frame!.openEnded);
    return hasLengths || endsItself ? ["stream", "frames"] : ["frames", "stream"];
  }
  const declared: string[] = ["bare", ...(protocol.link?.transports ?? [])];
  return LIKELY[source].filter((framing) => declared.includes(framing));
}
