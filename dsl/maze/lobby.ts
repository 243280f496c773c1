import { array, bool, enumeration, int, message, optional, struct, u32, u8, union } from "wirepact";
import { COUNTDOWN_SECONDS, Phase, RECONNECT_SECONDS } from "./match.ts";
import { Notice } from "./notices.ts";
import { fromGuest, fromPlayer, toAll, toPlayer } from "./routes.ts";
import { PlayerName, Rules, Slot } from "./world.ts";

export const MAX_OBSERVERS = 4;
export const TOKEN_SIZE = 16;

/** Restores a player's slot after a reload. It is sent to that player alone. */
export const Token = array(u8, TOKEN_SIZE);

export const Seat = struct({
  name: PlayerName,
  isOwner: bool,
  /** Present while the player is not connected: how long they still have to come back. */
  secondsToReturn: optional(int(0, RECONNECT_SECONDS)),
});

/** A result outlasts the seat of a player who has gone, so it holds the name. */
export const Contender = struct({ slot: Slot, name: PlayerName });

export const Result = union({ Won: Contender, DrawAtExit: null, DrawByAbsence: Contender, Abandoned: Contender });

export const PastMatch = struct({ result: Result, elapsedMs: u32 });

/** The reply to every request. It has a refusal unless the request was granted. */
export const Answer = message({ id: 1, ...toAll, fields: { refusal: optional(Notice) } });

/** Takes a free slot in the waiting lobby. If that is granted, `Welcome` comes before the answer. */
export const Join = message({
  id: 2,
  ...fromGuest,
  fields: {
    name: PlayerName,
    /** Random bytes of the guest's own. They resume the slot until its token has, in case the connection is cut before `Welcome` arrives. */
    ticket: optional(Token),
  },
  reply: Answer,
});

/** Takes a slot back, at any time. If that is granted, `Welcome` comes before the answer. */
export const Resume = message({ id: 3, ...fromGuest, fields: { token: Token }, reply: Answer });

export const Observe = message({ id: 4, ...fromGuest, reply: Answer });

/** The lobby's owner sets the rules of the next match. */
export const Configure = message({ id: 5, ...fromPlayer, fields: { rules: Rules }, reply: Answer });

/** The lobby's owner starts the countdown. */
export const Start = message({ id: 6, ...fromPlayer, reply: Answer });

/** A confirmed exit. It ends the session, and a player's also ends the match. */
export const Leave = message({ id: 7, from: ["player", "observer", "installer"], to: "server", reply: Answer });

/** Closes the result, and takes everyone to the lobby with the same seats and rules. */
export const PlayAgain = message({ id: 12, ...fromPlayer, reply: Answer });

export const Welcome = message({ id: 8, ...toPlayer, fields: { slot: Slot, token: Token } });

export const DismissalReason = enumeration([
  /** The token was used on another connection. This one is now a guest, and must not resume until its user asks. */
  "TakenOver",
  /** Every link was in use, so the server is closing this one. Do not connect again until the user acts. */
  "Idle",
]);

/** The server has taken this connection's place away. The notice of the same name says so in words. */
export const Dismissed = message({ id: 9, ...toAll, fields: { reason: DismissalReason } });

/** The lobby and the state of the match. It is sent on connecting and whenever it changes. */
export const Status = message({
  id: 10,
  ...toAll,
  fields: {
    phase: Phase,
    /** What the countdown shows, rounded up. It is 0 outside the phase `Countdown`. */
    countdown: int(0, COUNTDOWN_SECONDS),
    /** The time played when this was sent. While the phase is `Running`, the page counts on by itself. */
    elapsedMs: u32,
    rules: Rules,
    observers: int(0, MAX_OBSERVERS),
    /** Slot One, then slot Two. */
    seats: array(optional(Seat), 2),
    /** Present in the phase `Finished`, which an abandoned match never reaches. */
    result: optional(Result),
    /** Present in the lobby that follows a match, until that empties. */
    previous: optional(PastMatch),
  },
});

/** A line for the message rail. */
export const Say = message({ id: 11, ...toAll, fields: { notice: Notice } });
