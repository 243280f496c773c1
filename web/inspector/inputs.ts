// The four sources. Each keeps its own capture, so that going to another loses nothing.
import { openFile, openText, type Opened } from "./capture/open.ts";
import { Recording } from "./capture/recording.ts";
import type { SourceName } from "./read/framings.ts";
import { byId } from "./view/dom.ts";

export interface Input {
  name: SourceName;
  isEmpty(): boolean;
  open(): Opened | Promise<Opened>;
  clear(): void;
  /** The framing that was last used with it. */
  framing?: string | undefined;
  status?: { text: string; isError: boolean } | undefined;
  /** Only a live source has these. `disconnect` is set while it runs. */
  recording?: Recording;
  disconnect?: (() => void) | undefined;
  file?: File | undefined;
}

function live(name: SourceName): Input {
  const recording = new Recording();
  return {
    name,
    recording,
    isEmpty: () => recording.events.length === 0,
    open: () => ({ form: "live", events: recording.follow() }),
    clear: () => recording.clear(),
  };
}

const text = byId<HTMLTextAreaElement>("hex");

export const INPUTS: Record<SourceName, Input> = {
  hex: {
    name: "hex",
    isEmpty: () => text.value.trim() === "",
    open: () => openText(text.value),
    clear: () => (text.value = ""),
  },
  file: {
    name: "file",
    isEmpty: () => !INPUTS.file.file,
    open: () => (INPUTS.file.file ? openFile(INPUTS.file.file) : openText("")),
    clear: () => (INPUTS.file.file = undefined),
  },
  websocket: live("websocket"),
  serial: live("serial"),
};
