import { bool, machine } from "wirepact";
import { CellIndex } from "./board.ts";
import { Detents } from "./dials.ts";
import { Mode, SetMode } from "./messages.ts";

const FIRST_CONTACT_MS = 1000;

const pressOpenMenu = { guard: "isMenuOpen", actions: "pressMenu" } as const;
const turnOpenMenu = { guard: "isMenuOpen", actions: "turnMenu" } as const;
const interrupt = { target: "#LinkLost", assign: { interrupted: true } } as const;

/** A console's modes, and what its keys and dial do in each. */
export const Modes = machine({
  state: Mode,
  context: {
    heardBrain: bool.default(false),
    /** The link was lost during a game. At the title, that game has ended since. */
    interrupted: bool.default(false),
  },
  events: { SetMode, LinkDown: {}, PressCell: { cell: CellIndex }, PressDial: {}, TurnDial: { detents: Detents } },
  guards: ["isMenuOpen", "isSalvo", "isFiring", "isOtherAway", "mayChoose"],
  actions: [
    "claimHost",
    "dim",
    "openMainMenu",
    "openGameMenu",
    "openSequelMenu",
    "closeMenu",
    "pressMenu",
    "turnMenu",
    "beginPlacing",
    "forgetDraft",
    "pressPlacingCell",
    "pressPlacing",
    "turnPlacing",
    "pressCursor",
    "cancelCursor",
    "pressVolley",
    "commitVolley",
    "clearVolley",
    "showNotNow",
    "forgetBoard",
  ],
  initial: "Title",
  on: {
    SetMode: Mode.members
      .filter((mode) => mode !== "LinkLost")
      .map((mode) => ({
        guard: ({ event }: { event: { mode: string } }) => event.mode === mode,
        target: `#${mode}`,
        assign: mode === "Title" ? { heardBrain: true } : { heardBrain: true, interrupted: false },
      })),
    LinkDown: ".LinkLost",
  },
  states: {
    Title: {
      entry: ["closeMenu", "forgetDraft"],
      on: { PressDial: { actions: "claimHost" } },
      after: { [FIRST_CONTACT_MS]: { guard: ({ context }) => !context.heardBrain, target: "LinkLost" } },
    },
    HostMenu: {
      entry: ["openMainMenu", "forgetDraft"],
      exit: "closeMenu",
      on: { PressDial: { actions: "pressMenu" }, TurnDial: { actions: "turnMenu" } },
    },
    Standby: {
      entry: ["closeMenu", "forgetDraft"],
      on: { PressDial: { guard: "isOtherAway", actions: "claimHost" }, TurnDial: { actions: "dim" } },
    },
    Placement: {
      entry: ["closeMenu", "beginPlacing"],
      on: {
        PressCell: { actions: ["closeMenu", "pressPlacingCell"] },
        PressDial: [pressOpenMenu, { actions: "pressPlacing" }],
        TurnDial: [turnOpenMenu, { actions: "turnPlacing" }],
        LinkDown: interrupt,
      },
    },
    Playing: {
      on: {
        PressDial: pressOpenMenu,
        TurnDial: [turnOpenMenu, { actions: ["cancelCursor", "openGameMenu"] }],
        LinkDown: interrupt,
      },
      initial: "Ready",
      states: {
        Ready: {},
        MyTurn: {
          exit: ["cancelCursor", "clearVolley"],
          on: {
            PressCell: [
              { guard: "isFiring" },
              { guard: "isSalvo", actions: ["closeMenu", "pressVolley"] },
              { actions: ["closeMenu", "pressCursor"] },
            ],
            PressDial: [
              pressOpenMenu,
              { guard: "isFiring" },
              { guard: "isSalvo", actions: "commitVolley" },
              { actions: "cancelCursor" },
            ],
          },
        },
        TheirTurn: { on: { PressCell: { actions: "showNotNow" } } },
        // A menu left open here could turn into that of game over under the player's finger.
        Resolving: { entry: "closeMenu", on: { PressDial: {}, TurnDial: {} } },
      },
    },
    GameOver: {
      entry: ["openSequelMenu", "forgetDraft"],
      exit: "closeMenu",
      on: {
        PressDial: { guard: "mayChoose", actions: "pressMenu" },
        TurnDial: { guard: "mayChoose", actions: "turnMenu" },
      },
    },
    LinkLost: { entry: ["closeMenu", "forgetBoard"] },
  },
});
