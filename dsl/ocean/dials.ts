import { int, machine } from "wirepact";
import { Brightness, MAX_BRIGHTNESS, MAX_VOLUME, Volume } from "./settings.ts";

export const MAX_DETENTS = 100;

/** Clockwise is positive. */
export const Detents = int(-MAX_DETENTS, MAX_DETENTS);

const VOLUME_SETTLES_MS = 120;

/** The brain's dial. Turning is silent, and one tone plays once it stops. */
export const VolumeDial = machine({
  context: { level: Volume },
  events: { Load: { level: Volume }, Turn: { detents: Detents } },
  actions: ["playTone", "store"],
  initial: "Still",
  on: {
    Load: { assign: ({ event }) => ({ level: event.level }) },
    Turn: {
      target: ".Turning",
      assign: ({ context, event }) => ({ level: Math.max(0, Math.min(MAX_VOLUME, context.level + event.detents)) }),
      actions: "store",
    },
  },
  states: {
    Still: {},
    Turning: {
      after: {
        [VOLUME_SETTLES_MS]: [
          { guard: ({ context }) => context.level > 0, target: "Still", actions: "playTone" },
          "Still",
        ],
      },
    },
  },
});

/** A console's brightness. */
export const Dimmer = machine({
  context: { level: Brightness },
  events: { Load: { level: Brightness }, Turn: { detents: Detents } },
  actions: ["store"],
  initial: "Still",
  on: {
    Load: { assign: ({ event }) => ({ level: event.level }) },
    Turn: {
      assign: ({ context, event }) => ({ level: Math.max(1, Math.min(MAX_BRIGHTNESS, context.level + event.detents)) }),
      actions: "store",
    },
  },
  states: { Still: {} },
});
