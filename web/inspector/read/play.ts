import { Unreadable, type Events, type Settings } from "../capture/events.ts";
import { openFile } from "../capture/open.ts";
import type { Finding } from "../log.ts";
import type { Version } from "../served.ts";
import { FRAMINGS, framingsOf, type Framing } from "./framings.ts";
import type { Listener } from "./reader.ts";

export interface Player {
  /** `time` is that of the last bytes, if the capture has times. */
  found(finding: Finding, time: number | undefined): void;
  /** Awaited between events. It throws to stop. */
  pace?(): Promise<void> | undefined;
}

const SAMPLE_BYTES = 2 ** 16;

/** A file does not say how it is framed. This is the framing that makes most of its start, or else the usual one. */
export async function likeliestFraming(file: Blob, versions: Version[], settings: Settings): Promise<Framing> {
  const version = chosenIn(versions, settings) ?? versions[0]!;
  const start = file.slice(0, SAMPLE_BYTES);
  const framings = framingsOf(version, (await openFile(start)).form === "binary" ? "file" : "hex");
  let best = { framing: framings[0]!, score: 0 };
  for (const framing of version.spec ? framings : []) {
    let score = 0;
    const found = ({ kind }: Finding): number => (score += kind === "message" ? 2 : kind === "link" ? 1 : 0);
    await play((await openFile(start)).events, versions, { ...settings, framing }, { found }).catch(
      (error: unknown) => {
        if (!(error instanceof Unreadable)) throw error;
      },
    );
    if (score > best.score) best = { framing, score };
  }
  return best.framing;
}

function chosenIn(versions: Version[], settings: Settings): Version | undefined {
  return versions.find(({ release }) => (release ?? "current") === settings.release);
}

/** Reads a capture to its end. What was found before a fault in it stands. */
export async function play(events: Events, versions: Version[], settings: Settings, player: Player): Promise<void> {
  let time: number | undefined;
  const listener: Listener = {
    versions,
    chosen: chosenIn(versions, settings),
    from: settings.sender || undefined,
    found: (finding) => player.found(finding, time),
  };
  const { reader: newReader } = FRAMINGS[settings.framing as Framing];
  let reader = newReader(listener);
  try {
    for await (const event of events) {
      const resting = player.pace?.();
      if (resting) await resting;
      if (event.is === "bytes") {
        time = event.time;
        reader.feed(event.bytes);
        if (event.ends) reader.boundary(event.ends);
      } else if (event.is === "silence") reader.silence();
      else if (event.is === "client") listener.ownDigest = event.digest;
      else {
        reader.end();
        [time, listener.ownDigest] = [event.time, undefined];
        reader = newReader(listener);
        listener.found({
          kind: "gap",
          name: "Gap",
          bytes: new Uint8Array(),
          candidates: [],
          remark: { text: event.why },
        });
      }
    }
  } finally {
    reader.end();
  }
}
