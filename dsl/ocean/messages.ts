import { bool, enumeration, int, list, message, u8 } from "wirepact";
import { BoardSize, CellIndex, DirtyCell, Grid, GRID_CELLS, Player, Ships, ShotCount, Targets } from "./board.ts";
import { Rules } from "./settings.ts";
import { Notice } from "./wording.ts";

const toBrain = { from: "console", to: "brain" } as const;
const toConsole = { from: "brain", to: "console" } as const;

/** What a console is doing. Only the brain changes it. */
export const Mode = enumeration([
  "Title",
  "HostMenu",
  "Standby",
  "Placement",
  "Ready",
  "MyTurn",
  "TheirTurn",
  "Resolving",
  "GameOver",
  /** Never sent: the one mode that a console enters by itself. */
  "LinkLost",
]);

export const Ending = enumeration(["Restart", "BackToTitle"]);
export const Sequel = enumeration(["Rematch", "NewGame", "BackToTitle"]);

/** One shot, outside Salvo. */
export const Fire = message({ id: 1, ...toBrain, fields: { cell: CellIndex } });

/** The cells that have changed. */
export const CellsDirty = message({ id: 2, ...toConsole, fields: { cells: list(DirtyCell, 32) } });

/** The whole grid, after a change of view or a lost link. */
export const CellsAll = message({ id: 3, ...toConsole, fields: { cells: Grid } });

/** The dial was pressed at the title. The first console to send this becomes the host. */
export const ClaimHost = message({ id: 4, ...toBrain });

/** The host starts a game on this board. */
export const ChooseBoard = message({ id: 5, ...toBrain, fields: { size: BoardSize } });

export const SetRules = message({ id: 6, ...toBrain, fields: { rules: Rules } });

/** Asks for a legal fleet, for Auto and for Shuffle. */
export const AskAutoFleet = message({ id: 7, ...toBrain });

/** The player's finished placement, which the brain checks again. */
export const CommitFleet = message({ id: 8, ...toBrain, fields: { ships: Ships } });

/** All of a turn's shots under Salvo. */
export const FireVolley = message({ id: 9, ...toBrain, fields: { cells: Targets } });

/** Either player ends the game between shots, or the host leaves the menu. */
export const EndGame = message({ id: 10, ...toBrain, fields: { ending: Ending } });

/** The host's choice after game over. */
export const ChooseNext = message({ id: 11, ...toBrain, fields: { next: Sequel } });

/** The shared settings, and this console's part in the game. */
export const Config = message({
  id: 12,
  ...toConsole,
  fields: {
    player: Player,
    isHost: bool,
    /** The brain is the host's opponent, or would be if a game started now. */
    practice: bool,
    /** The other console's link is up. */
    otherPresent: bool,
    size: BoardSize,
    rules: Rules,
  },
});

export const SetMode = message({
  id: 13,
  ...toConsole,
  fields: {
    mode: Mode,
    /** The grid holds the firing view, and the inset the player's own fleet. */
    attacking: bool,
    /** How many shots the player may fire in this turn. */
    shots: ShotCount,
    /** Changes whenever placement or a battle starts, so that a console can keep a half-placed fleet or a shot through a lost link. */
    round: u8,
  },
});

/** The player's own fleet: a suggestion during placement, and the committed one after it. */
export const Fleet = message({ id: 14, ...toConsole, fields: { ships: Ships } });

/** What the panel says from now on. */
export const Say = message({ id: 15, ...toConsole, fields: { notices: list(Notice, 2) } });

/** The result, with the opponent's whole layout and this player's score. */
export const Reveal = message({
  id: 16,
  ...toConsole,
  fields: { won: bool, theirShips: Ships, shots: int(0, GRID_CELLS), hits: int(0, GRID_CELLS) },
});

/** The small board on the panel: the view that the grid is not showing, or at game over the opponent's fleet. */
export const Inset = message({ id: 17, ...toConsole, fields: { cells: Grid } });
