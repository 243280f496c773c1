// A capture is a list of events, whether it was pasted, opened or heard. Any framing and any declaration can read it again.

/** `time` is in milliseconds since 1970, for what was heard live. */
export type Event = { time?: number } & (
  | { is: "bytes"; bytes: Uint8Array; ends?: Ending | undefined }
  | { is: "silence" }
  /** A connection has ended, or could not be made. */
  | { is: "gap"; why: string }
  /** The listener shook hands, as the version with this digest. */
  | { is: "client"; digest: number }
);

/** A "message" ends with a line of hex or a WebSocket message. A "wrap" is a line's end that a tool may have put there. */
export type Ending = "message" | "wrap";

export type Events = Iterable<Event> | AsyncIterable<Event>;

export const SETTINGS = ["protocol", "release", "framing", "sender"] as const;

/** How a capture is read. */
export type Settings = Partial<Record<(typeof SETTINGS)[number], string>>;

/** Input that cannot be read. Its message is written for the user. */
export class Unreadable extends Error {
  constructor(problem: string, lineIndex?: number) {
    super(lineIndex === undefined ? problem : `Line ${lineIndex + 1}: ${problem}`);
  }
}

/** The most bytes in one event of a file, so that the page can draw between them. */
export const CHUNK = 4096;
export const LONGEST_TEXT = 256 * 2 ** 20;
