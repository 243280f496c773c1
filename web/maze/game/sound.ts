import type { Notice } from "../../../generated/maze/ts/index.ts";
import { setIcon } from "../art/icons.ts";
import { find } from "../common/dom.ts";
import { recall, remember } from "./memory.ts";

interface Cue {
  /** Semitones from the A at 440 Hz. */
  notes: number[];
  noteMs: number;
  volume?: number;
  /** A pattern for navigator.vibrate. */
  buzz?: number[];
}

const CUES = {
  step: { notes: [-14], noteMs: 25, volume: 0.015 },
  bump: { notes: [-26, -31], noteMs: 40, buzz: [15] },
  crash: { notes: [-17, -29, -20, -33, -36], noteMs: 40, buzz: [70] },
  tick: { notes: [0], noteMs: 120, buzz: [20] },
  go: { notes: [12], noteMs: 400, buzz: [120] },
  prize: { notes: [3, 7, 10, 15], noteMs: 75, buzz: [30, 40, 60] },
  mischief: { notes: [-2, -3, -2, 4], noteMs: 80, buzz: [40] },
  magic: { notes: [7, 14, 19, 26], noteMs: 50, buzz: [30] },
  news: { notes: [5, 10], noteMs: 70 },
  drop: { notes: [3, -9], noteMs: 60, buzz: [20] },
  refusal: { notes: [-14, -18], noteMs: 110, buzz: [30, 40, 30] },
  win: { notes: [3, 7, 10, 15, 10, 15, 19, 19], noteMs: 120, buzz: [80, 50, 80, 50, 200] },
  loss: { notes: [-2, -3, -4, -5, -5], noteMs: 220, buzz: [250] },
} satisfies Record<string, Cue>;

export type CueName = keyof typeof CUES;

const NOTICE_CUES: Partial<Record<Notice["kind"], CueName>> = {
  Go: "go",
  WallBroken: "crash",
  OwnKeyTaken: "prize",
  KeyReturned: "prize",
  KeysSwapped: "prize",
  ExitOpened: "prize",
  RivalKeyTaken: "mischief",
  ArtifactTaken: "magic",
  CompassFound: "magic",
  KeyDropped: "drop",
  KeySurrendered: "drop",
  HandsFull: "refusal",
  ExitLocked: "refusal",
  RivalExit: "refusal",
  RivalCompass: "refusal",
};

export const cueOf = (notice: Notice): CueName => NOTICE_CUES[notice.kind] ?? "news";

/** Beeps and vibration, with their mute button. Browsers allow both only after the user has touched the page. */
export function createSound(): (name: CueName) => void {
  const button = find("#mute");
  let muted = recall("muted") ?? false;
  let audio: AudioContext | undefined;

  const wake = (): void => {
    if (muted) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") void audio.resume();
  };
  const showMuted = (): void => {
    button.setAttribute("aria-pressed", String(muted));
    setIcon(find("i", button), muted ? "muted" : "sound");
  };
  for (const type of ["click", "pointerup", "keydown"]) addEventListener(type, wake);
  button.onclick = () => {
    remember("muted", (muted = !muted));
    showMuted();
  };
  showMuted();

  return (name) => {
    if (muted || !audio) return;
    const { notes, noteMs, volume = 0.05, buzz }: Cue = CUES[name];
    if (buzz) navigator.vibrate?.(buzz);
    // Notes given to a suspended context would all sound at once when it wakes.
    if (audio.state !== "running") return;
    const [start, length] = [audio.currentTime, noteMs / 1000];
    const voice = new OscillatorNode(audio, { type: "square" });
    const level = new GainNode(audio, { gain: 0 });
    notes.forEach((note, index) => {
      voice.frequency.setValueAtTime(440 * 2 ** (note / 12), start + index * length);
      level.gain.setValueAtTime(volume, start + index * length);
      level.gain.linearRampToValueAtTime(volume / 4, start + (index + 0.95) * length);
    });
    voice.connect(level).connect(audio.destination);
    voice.start(start);
    voice.stop(start + notes.length * length);
  };
}
