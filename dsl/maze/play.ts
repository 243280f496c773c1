import { array, bool, enumeration, int, list, message, optional, struct } from "wirepact";
import { fromPlayer, toObserver, toPlayer } from "./routes.ts";
import { ARTIFACT_MOVES, ARTIFACT_RADIUS, BREAKING_IMPACT, MAX_SIDE, MAX_VIEW_CELLS, NORMAL_RADIUS } from "./world.ts";
import { Bearing, Cell, Coordinate, Direction, LooseKey, Point, Runner, Side } from "./world.ts";

/** A move changes the cell that it leaves and the one that it enters. */
export const MAX_CHANGED_CELLS = 2;

const viewSide = int(1, 2 * ARTIFACT_RADIUS + 1);

/** A rectangle of cells. */
export const Area = struct({ corner: Point, columns: viewSide, rows: viewSide });

export const LooseKeys = list(LooseKey, 2);

export const Sight = struct({
  radius: int(NORMAL_RADIUS, ARTIFACT_RADIUS),
  /** How many more moves the wider view lasts. */
  artifactMoves: int(0, ARTIFACT_MOVES),
});

/** The server answers with a `View` or with `Blocked`. */
export const Move = message({ id: 20, ...fromPlayer, fields: { direction: Direction } });

export const DropKey = message({ id: 21, ...fromPlayer });

/**
 * All that a player can see, whole each time. It is sent from the countdown on, whenever it changes, and on a resume.
 * It holds until the phase is `Waiting` again.
 */
export const View = message({
  id: 22,
  ...toPlayer,
  fields: {
    self: Runner,
    sight: Sight,
    /** The player's key is in the lock of their exit. */
    exitOpen: bool,
    /** Present while the opponent is within `area`. */
    opponent: optional(Runner),
    /** Present while the player stands on their own compass. */
    arrow: optional(Bearing),
    /** The square around the player, clipped to the maze. */
    area: Area,
    /** The cells of `area`, row by row. */
    cells: list(Cell, MAX_VIEW_CELLS),
    keys: LooseKeys,
  },
});

export const Obstacle = enumeration([
  /** An interior wall, which enough impacts open. */
  "Wall",
  /** The outer wall, or an exit that is locked or is the opponent's. */
  "Perimeter",
  /** The move came too soon after the last. */
  "Cooldown",
  /** The match is not running, or the player has already escaped. */
  "NotRunning",
]);

/** A move that did not happen. The page shows it in the maze, never as text. */
export const Blocked = message({
  id: 23,
  ...toPlayer,
  fields: {
    direction: Direction,
    cause: Obstacle,
    /** For a `Wall`, how many impacts in a row it has taken. Otherwise 0. */
    impacts: int(0, BREAKING_IMPACT - 1),
  },
});

/** Replaces an observer's map with an empty one. The rows follow. The map holds until the phase is `Waiting` again. */
export const MapStart = message({ id: 24, ...toObserver, fields: { width: Side, height: Side } });

/** One row of the whole maze. It comes again if the observer has missed a change in it. */
export const MapRow = message({ id: 25, ...toObserver, fields: { y: Coordinate, cells: list(Cell, MAX_SIDE) } });

export const ChangedCell = struct({ at: Point, cell: Cell });

/** All that moves, and the cells that have changed. The first follows `MapStart`, before the rows. */
export const MapUpdate = message({
  id: 26,
  ...toObserver,
  fields: {
    /** Slot One, then slot Two. */
    runners: array(Runner, 2),
    sights: array(Sight, 2),
    keys: LooseKeys,
    changed: list(ChangedCell, MAX_CHANGED_CELLS),
  },
});
