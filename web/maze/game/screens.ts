import type { Line } from "../common/rail.ts";
import type { Session } from "./session.ts";

export const SCREENS = ["opening", "halted", "door", "lobby", "play", "watch", "too-small"] as const;

export type Screen = (typeof SCREENS)[number];

export function screenOf({ halted, status, connection, role, slot, leaving, fitsObserver }: Session): Screen {
  if (halted) return "halted";
  if (!status || connection === "opening" || (role === "player" && !slot)) return "opening";
  if (leaving && connection === "lost") return "opening";
  if (role === "guest") return "door";
  if (role === "observer" && !fitsObserver) return "too-small";
  if (status.phase === "Waiting") return "lobby";
  return role === "player" ? "play" : "watch";
}

/** The notice that stays on the rail for as long as its cause does. */
export function pinnedLineOf({ halted, connection, status, role, leaving }: Session): Line | undefined {
  if (halted) return { notice: { kind: halted }, tone: "warning" };
  if (connection === "lost")
    return { notice: { kind: leaving ? "LeavingOffline" : "ConnectionLost" }, tone: "warning" };
  const absent = status?.seats.find((seat) => seat?.secondsToReturn !== undefined);
  if (!absent || status?.phase !== "Paused" || role === "guest" || connection !== "online") return undefined;
  const value = { name: absent.name, seconds: absent.secondsToReturn! };
  return { notice: { kind: "WaitingFor", value }, tone: "pause" };
}
