import { SETTINGS, type Settings } from "./capture/events.ts";
import { savedLines } from "./capture/saved.ts";
import { INPUTS, type Input } from "./inputs.ts";
import type { SourceName } from "./read/framings.ts";
import { likeliestFraming, play } from "./read/play.ts";
import { serialSource } from "./sources/serial.ts";
import { listen, type Source } from "./sources/source.ts";
import { webSocketSource } from "./sources/websocket.ts";
import { counted } from "./text.ts";
import { byId, make } from "./view/dom.ts";
import { chosenSettings, chosenVersions, followDeclarations, offerSettings } from "./view/settings.ts";
import { Traffic } from "./view/traffic.ts";

const SLICE_MS = 25;

const field = (id: string): HTMLInputElement => byId(id);
const traffic = new Traffic();
/** The source whose controls show, and the one whose capture is in the list. They differ while the first is empty. */
let [chosen, listed] = [INPUTS.hex, INPUTS.hex];
let reading = new AbortController();

function say(input: Input, text: string, isError = false): void {
  input.status = { text, isError };
  drawControls();
}

function drawControls(): void {
  for (const element of document.querySelectorAll<HTMLElement>("[data-for]")) {
    element.hidden = !element.dataset.for!.split(" ").includes(chosen.name);
    // A hidden field that is empty must not keep the form from being sent.
    element.querySelector("input")?.toggleAttribute("disabled", element.hidden);
  }
  for (const radio of document.querySelectorAll<HTMLInputElement>("[name=source]")) {
    radio.checked = radio.value === chosen.name;
    radio.parentElement!.classList.toggle("running", Boolean(INPUTS[radio.value as SourceName].disconnect));
  }
  // Two buttons, so that neither a double click nor Enter undoes what it began.
  field("connect").disabled = Boolean(chosen.disconnect);
  field("disconnect").disabled = !chosen.disconnect;
  byId("save").hidden = !listed.recording;
  byId("status").textContent = chosen.status?.text ?? "";
  byId("status").classList.toggle("error", Boolean(chosen.status?.isError));
}

/** Gives a function to await between pieces of work. It lets the page draw, and throws once the work is stopped. */
function pacer(signal: AbortSignal): () => Promise<void> | undefined {
  let due = performance.now() + SLICE_MS;
  const rest = async (): Promise<void> => {
    // A timer would wait a second in a hidden tab.
    const { port1, port2 } = new MessageChannel();
    await new Promise((resume) => {
      port1.onmessage = resume;
      port2.postMessage(0);
    });
    port1.close();
    signal.throwIfAborted();
    due = performance.now() + SLICE_MS;
  };
  return () => {
    signal.throwIfAborted();
    return performance.now() < due ? undefined : rest();
  };
}

function settle(input: Input, wanted?: Settings): Settings {
  offerSettings(input.name, { ...chosenSettings(), framing: input.framing ?? "", ...wanted });
  const settings = chosenSettings();
  input.framing = settings.framing;
  return settings;
}

/** Lists a source's capture from its start. With `isNew`, a file brings its own framing, and a saved capture all its settings. */
async function read(input: Input, isNew = false): Promise<void> {
  reading.abort();
  const { signal } = (reading = new AbortController());
  const { file, recording } = input;
  const isSame = input === listed && !(isNew && file);
  listed = input;
  if (!recording) say(input, file ? `Reading ${file.name}…` : "");
  const restart = (wanted?: Settings): Settings => {
    const settings = settle(input, wanted);
    if (chosen !== input) settle(chosen);
    const { spec, protocol } = chosenVersions()[0]!;
    traffic.restart({ isSame, isLive: Boolean(recording), isFormat: !spec, isCan: Boolean(protocol.format?.bus) });
    drawControls();
    return settings;
  };
  let settings = restart();
  try {
    const { form, events, settings: saved } = await input.open();
    const own = isNew && (saved ?? (file && { framing: await likeliestFraming(file, chosenVersions(), settings) }));
    signal.throwIfAborted();
    if (own) settings = restart(own);
    const found: Traffic["add"] = (finding, time) => (signal.aborted ? undefined : traffic.add(finding, time));
    await play(events, chosenVersions(), settings, { found, pace: pacer(signal) });
    if (signal.aborted) return;
    const other = saved?.protocol && saved.protocol !== settings.protocol ? ` It was made with ${saved.protocol}.` : "";
    if (file) say(input, `Read ${file.name}, ${counted(file.size, "byte")}, as ${form}.${other}`);
    else if (form !== "hex text") say(input, `Read as ${form}.${other}`);
  } catch (error) {
    const isStale = error instanceof DOMException;
    if (!signal.aborted)
      say(input, isStale ? "The file has changed or gone. Open it again." : (error as Error).message, true);
  }
}

function sourceOf(input: Input): Source {
  if (input.name === "serial") return serialSource(field("baud").valueAsNumber, field("signals").checked);
  return webSocketSource(field("url").value.trim(), () => {
    const versions = chosenVersions();
    const version = versions.find(({ release }) => release === chosenSettings().release) ?? versions[0]!;
    return input.framing === "websocket" ? version : undefined;
  });
}

function connect(input: Input): void {
  if (!input.recording || input.disconnect) return;
  field("follow").checked = true;
  input.disconnect = listen(sourceOf(input), input.recording, {
    silenceMs: () => field("silence").valueAsNumber || 100,
    say: (text, isError) => say(input, text, isError),
    heard: () => input === chosen && input !== listed && void read(input),
    ended: () => {
      input.disconnect = undefined;
      drawControls();
    },
  });
  drawControls();
}

function openFile(file: File | undefined): void {
  if (!file) return;
  chosen = INPUTS.file;
  chosen.file = file;
  void read(chosen, true);
}

function save(): void {
  const { recording, framing } = listed;
  const settings = { ...chosenSettings(), framing: framing! };
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob(savedLines(settings, recording!.events), { type: "text/plain" }));
  link.download = `${settings.protocol}-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}.txt`;
  link.click();
  URL.revokeObjectURL(link.href);
  recording!.isUnsaved = false;
}

for (const name of SETTINGS) {
  byId(name).addEventListener("change", () => {
    if (name === "protocol") {
      for (const input of Object.values(INPUTS)) input.framing = undefined;
      settle(chosen, { sender: "", release: "" });
    }
    if (name === "framing") chosen.framing = chosenSettings().framing;
    void read(listed);
  });
}
byId("sources").addEventListener("change", ({ target }) => {
  chosen = INPUTS[(target as HTMLInputElement).value as SourceName];
  settle(chosen);
  if (chosen !== listed && (!chosen.isEmpty() || listed.isEmpty())) void read(chosen);
  drawControls();
});
byId("hex").addEventListener(
  "input",
  (event) => void read(INPUTS.hex, (event as InputEvent).inputType === "insertFromPaste"),
);
byId("file").addEventListener("change", () => {
  openFile(field("file").files?.[0]);
  // So that choosing the same file again, after it has grown, is a change too.
  field("file").value = "";
});
// A file that is dropped on a page would otherwise take its place.
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (event.dataTransfer?.files[0]) event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
byId("input").addEventListener("submit", (event) => {
  event.preventDefault();
  connect(chosen);
});
byId("disconnect").addEventListener("click", () => chosen.disconnect?.());
byId("save").addEventListener("click", save);
byId("clear").addEventListener("click", () => {
  listed.clear();
  traffic.clear();
  // A live reader goes on, since it knows what the handshake said.
  if (!listed.recording) void read(listed);
});
addEventListener("beforeunload", (event) => {
  if (Object.values(INPUTS).some(({ recording }) => recording?.isUnsaved)) event.preventDefault();
});
followDeclarations(() => void read(listed));
void read(chosen);
