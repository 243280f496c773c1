import type { Subject } from "../subject.ts";
import { formatReader } from "./format.ts";
import { serialReader, unitReader } from "./link.ts";
import type { Reader, Reading } from "./reader.ts";

export type SourceName = "hex" | "file" | "websocket" | "serial";

export const FRAMINGS = {
  stream: { label: "One stream", reader: (reading) => formatReader(reading, false) },
  frames: { label: "Silence after each line or message", reader: (reading) => formatReader(reading, true) },
  bare: { label: "Bare messages", reader: (reading) => unitReader(reading, "bare") },
  websocket: { label: "Link: websocket", reader: (reading) => unitReader(reading, "websocket") },
  packet: { label: "Link: packet", reader: (reading) => unitReader(reading, "packet") },
  serial: { label: "Link: serial", reader: serialReader },
} satisfies Record<string, { label: string; reader: (reading: Reading) => Reader }>;

export type Framing = keyof typeof FRAMINGS;

const LIKELY: Record<SourceName, Framing[]> = {
  hex: ["websocket", "bare", "packet", "serial"],
  file: ["serial", "websocket", "packet", "bare"],
  websocket: ["websocket", "serial", "packet", "bare"],
  serial: ["serial", "packet", "bare", "websocket"],
};

/** The framings that a protocol has, with the likeliest for a source first. */
export function framingsOf({ protocol, messages }: Subject, source: SourceName): Framing[] {
  if (protocol.format) {
    const hasLengths = messages.every(({ routine }) => routine.frame!.envelope.length);
    const endsItself = messages.every(({ routine: { frame } }) => !frame!.envelope.endsAtSilence && !frame!.openEnded);
    return hasLengths || endsItself ? ["stream", "frames"] : ["frames", "stream"];
  }
  const declared: string[] = ["bare", ...(protocol.link?.transports ?? [])];
  return LIKELY[source].filter((framing) => declared.includes(framing));
}
