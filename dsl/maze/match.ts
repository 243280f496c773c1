import { enumeration, int, machine } from "wirepact";
import { Slot } from "./world.ts";

export const COUNTDOWN_SECONDS = 3;
export const RECONNECT_SECONDS = 60;
/** Two exits that are at most this far apart make a draw. */
export const DRAW_WINDOW_MS = 200;

const countdownMs = int(0, COUNTDOWN_SECONDS * 1000).default(COUNTDOWN_SECONDS * 1000);

/** Clients are told `Running` in place of `DrawWindow`, which would give the first exit away before the result. */
export const Phase = enumeration(["Waiting", "Countdown", "Running", "Paused", "DrawWindow", "Finished"]);

export const Outcome = enumeration(["Won", "DrawAtExit", "DrawByAbsence"]);

/** The course of a match. The server runs one. */
export const Match = machine({
  state: Phase,
  context: {
    /** What is left of the countdown, kept over a pause. */
    countdownMs,
    outcome: Outcome.default("Won"),
    /** The first to escape, or the one who did not come back. */
    slot: Slot.default("One"),
  },
  events: {
    /** The lobby's owner asks to start. */
    Start: {},
    /** A player's connection is lost. */
    Lost: { countdownMs },
    /** A player is connected again. */
    Back: {},
    /** A player steps out through their exit. */
    Escape: { slot: Slot },
    /** A player has not come back in time. */
    TimeOut: { slot: Slot },
    /** A player leaves on purpose. */
    Leave: {},
    /** A player asks for another match. */
    Again: {},
    /** A slot has become free. */
    Vacated: {},
  },
  actions: ["buildMaze", "sayGo", "announceResult"],
  guards: ["bothConnected", "nobodySeated"],
  delays: {
    countdown: ({ context }) => context.countdownMs,
    // The window's last millisecond still belongs to it.
    drawWindow: DRAW_WINDOW_MS + 1,
  },
  initial: "Waiting",
  states: {
    Waiting: {
      on: {
        Start: {
          guard: "bothConnected",
          target: "Begun",
          assign: { countdownMs: COUNTDOWN_SECONDS * 1000 },
          actions: "buildMaze",
        },
      },
    },
    Begun: {
      on: { Leave: "Waiting" },
      initial: "Live",
      states: {
        Live: {
          on: { Lost: { target: "Paused", assign: ({ event }) => ({ countdownMs: event.countdownMs }) } },
          initial: "Countdown",
          states: {
            Countdown: { after: { countdown: { target: "Running", actions: "sayGo" } } },
            Running: { on: { Escape: { target: "#DrawWindow", assign: ({ event }) => ({ slot: event.slot }) } } },
            AsBefore: { type: "history" },
          },
        },
        Paused: {
          on: {
            Back: { guard: "bothConnected", target: "Live.AsBefore" },
            TimeOut: { target: "Finished", assign: ({ event }) => ({ outcome: "DrawByAbsence", slot: event.slot }) },
          },
        },
        // It cannot be paused, or the loser could still get a draw by pulling the plug.
        DrawWindow: {
          after: { drawWindow: { target: "Finished", assign: { outcome: "Won" } } },
          on: { Escape: { target: "Finished", assign: { outcome: "DrawAtExit" } } },
        },
        Finished: {
          entry: "announceResult",
          on: { Again: "#Waiting", Vacated: { guard: "nobodySeated", target: "#Waiting" } },
        },
      },
    },
  },
});

/** Whether a slot has a player, and whether they are connected. The server runs one for each slot. */
export const Presence = machine({
  events: { Join: {}, Lose: {}, Resume: {}, Leave: {} },
  actions: ["reportTimeOut", "vacate"],
  initial: "Free",
  states: {
    Free: { entry: "vacate", on: { Join: "Connected" } },
    Connected: { on: { Lose: "Absent", Leave: "Free" } },
    Absent: {
      after: { [RECONNECT_SECONDS * 1000]: { target: "Free", actions: "reportTimeOut" } },
      on: { Resume: "Connected" },
    },
  },
});
