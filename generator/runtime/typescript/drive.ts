import type { WireCore } from "./core.ts";

/** What browsers and Node both have, with or without a secure context. */
interface WireHost {
  performance: { now(): number };
  crypto: { getRandomValues(array: Uint32Array): Uint32Array };
  setInterval(run: () => void, ms: number): unknown;
  clearInterval(timer: unknown): void;
}

function wireHost(): WireHost {
  return globalThis as unknown as WireHost;
}

let wireClockOffset = Infinity;
let wireSleptMs = 0;

/** Never goes back, and counts the time that the device slept: `performance.now()` stops then, and the date does not. */
function wireNow(): number {
  const now = wireHost().performance.now();
  const offset = Date.now() - now;
  if (offset - wireClockOffset > 100) wireSleptMs += offset - wireClockOffset;
  wireClockOffset = offset;
  return now + wireSleptMs;
}

/** Calls `pump` soon after each send, and several times in each heartbeat, until the result is called. */
function wireDrive(core: WireCore, pump: () => void): () => void {
  if (core.wake) throw new Error("The link still has an adapter. Make a new link.");
  let [due, running] = [false, true];
  const wake = (): void => {
    if (due) return;
    due = true;
    void Promise.resolve().then(() => {
      due = false;
      if (running) pump();
    });
  };
  const timer = wireHost().setInterval(wake, Math.min(100, core.spec.everyMs / 8));
  core.closed = false;
  core.wake = wake;
  core.clock = wireNow;
  wake();
  return () => {
    if (!running) return;
    running = false;
    wireHost().clearInterval(timer);
    core.wake = core.clock = undefined;
    core.end();
  };
}

function wireSeed(): number {
  return wireHost().crypto.getRandomValues(new Uint32Array(1))[0]!;
}

export { wireDrive, wireHost, wireNow, wireSeed };
