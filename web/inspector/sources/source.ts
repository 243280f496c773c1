import type { Event } from "../capture/events.ts";
import type { Recording } from "../capture/recording.ts";

/** Where a live source puts what it hears, and its news. */
export interface Sink {
  add(event: Event): void;
  say(text: string): void;
  /** It is aborted when the connection has ended, by the user or otherwise. */
  signal: AbortSignal;
}

/** Runs one connection, and gives the reason why it ended. It rejects with an error that is written for the user. */
export type Source = (sink: Sink) => Promise<string>;

export interface ListenOptions {
  /** How long a pause must be to count as silence. */
  silenceMs(): number;
  say(text: string, isError?: boolean): void;
  heard(): void;
  ended(): void;
}

/** Records one connection of a source, and marks its end. The result disconnects. */
export function listen(source: Source, recording: Recording, options: ListenOptions): () => void {
  const { silenceMs, say, heard, ended } = options;
  const controller = new AbortController();
  const { signal } = controller;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const end = (why: string, isError = false): void => {
    if (signal.aborted) return;
    controller.abort();
    clearTimeout(timer);
    if (recording.events.length > 0) recording.add({ is: "gap", why });
    say(why, isError);
    ended();
  };
  const add = (event: Event): void => {
    // A source may go on for a moment after it is stopped.
    if (signal.aborted) return;
    recording.add(event);
    if (event.is !== "bytes") return;
    heard();
    clearTimeout(timer);
    // In two steps: if the page was busy, bytes that arrived meanwhile get their turn between them.
    timer = setTimeout(() => (timer = setTimeout(add, silenceMs() / 2, { is: "silence" })), silenceMs() / 2);
  };
  source({ add, say: (text) => void (signal.aborted || say(text)), signal }).then(end, (error: Error) =>
    end(error.message, true),
  );
  return () => end("Disconnected.");
}
