import { createTable } from "../../../firmware/ocean/table/index.ts";
import { createBrain } from "./brain.ts";
import { createCable } from "./cable.ts";
import { createConsole } from "./console.ts";
import { createCovers, PORTS } from "./covers.ts";
import { find, type View } from "./dom.ts";
import { bindKeyboard } from "./keyboard.ts";
import { createMode } from "./mode.ts";
import { createSeats } from "./seats.ts";
import { createSpeaker } from "./speaker.ts";
import { flash } from "./storage.ts";
import { createTraffic } from "./traffic.ts";

/**
 * All three units share the table's clock, so no pause can look like a lost link. Past this, a pause is not made up
 * for, and a hidden tab comes back to the moment that it left.
 */
const LONGEST_FRAME_MS = 250;

function showFault(error: unknown): void {
  const fault = find("#fault");
  fault.textContent = `The table has stopped (${error}). Reload the page to start it again.`;
  fault.hidden = false;
}
addEventListener("error", (event) => event.error && showFault(event.error));

const load = (unit: string): Promise<WebAssembly.Module> => WebAssembly.compileStreaming(fetch(`${unit}.wasm`));
const [brainCore, consoleCore] = await Promise.all([load("brain"), load("console")]);

const speaker = createSpeaker();
const traffic = createTraffic((port) => covers.isClosed(port));
const table = createTable({
  cores: { brain: brainCore, console: consoleCore },
  seed: crypto.getRandomValues(new Uint32Array(1))[0]!,
  flash,
  onSound: speaker.play,
  onBytes: traffic.onBytes,
});

const mode = createMode(table, () => {
  speaker.stop();
  covers.lift(0);
  seats.take(0);
});
const covers = createCovers(table, () => mode.is("passing"));
const brain = createBrain(table.brain, speaker, mode);
const consoles = PORTS.map((port) => createConsole(port, table, covers, mode));
find("#middle").before(consoles[0]!.root);
find("#middle").after(consoles[1]!.root);
const seats = createSeats(consoles);
bindKeyboard(consoles, brain.dial, seats, covers);

const views: View[] = [brain, ...consoles, ...PORTS.map((port) => createCable(port, table)), traffic, mode];

// No frame follows, and the latest setting may still be on its way to a unit's flash.
addEventListener("pagehide", () => table.advance(LONGEST_FRAME_MS));

let last = performance.now();
function frame(): void {
  const now = performance.now();
  table.advance(Math.min(now - last, LONGEST_FRAME_MS));
  last = now;
  const next = covers.follow();
  for (const view of views) view.draw();
  if (next !== undefined) seats.take(next);
  requestAnimationFrame(frame);
}
frame();
