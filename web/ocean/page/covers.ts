import type { Table } from "../../../firmware/ocean/table/types.ts";

export type Port = 0 | 1;
export const PORTS = [0, 1] as const;

const ACTING = ["Placement", "MyTurn"];
const WAITING = ["Ready", "TheirTurn"];

/** Whether the brain holds this mode only while fleets are secret. */
export const isInGame = (mode: string): boolean => [...ACTING, ...WAITING, "Resolving"].includes(mode);

/** The covers that keep two people at one screen from seeing each other's fleets. Only `lift` opens one during a game. */
export interface Covers {
  isClosed(port: Port): boolean;
  close(port: Port): void;
  /** In pass and play, only a player who has the move may. */
  mayLift(port: Port): boolean;
  lift(port: Port): void;
  /** Call it before each frame is drawn. Gives a port when the screen passes to its player. */
  follow(): Port | undefined;
}

/** They go by the brain, since a console that is restarted or unplugged does not know whose move it is. */
export function createCovers({ brain }: Table, isPassing: () => boolean): Covers {
  const closed = [false, false];
  const modes = ["Title", "Title"];
  let wasPassing = isPassing();
  const mayLift = (port: Port): boolean => !isPassing() || !isInGame(modes[port]!) || ACTING.includes(modes[port]!);

  return {
    isClosed: (port) => closed[port]!,
    close: (port) => void (closed[port] = true),
    mayLift,
    lift(port) {
      if (!mayLift(port)) return;
      closed[port] = false;
      if (isPassing() && isInGame(modes[1 - port]!)) closed[1 - port] = true;
    },
    follow() {
      const begun = isPassing() && !wasPassing;
      wasPassing = isPassing();
      let passed = false;
      for (const port of PORTS) {
        const [was, mode] = [modes[port]!, brain.modeOf(port)];
        // The consoles go on showing their fleets for a second after the brain has stopped.
        if (mode === "Off" || (mode === was && !begun)) continue;
        modes[port] = mode;
        if (!isInGame(mode)) closed[port] &&= !isInGame(was);
        else if (isPassing()) {
          closed[port] ||= begun || !isInGame(was) || mode === "Placement" || WAITING.includes(mode);
          passed = true;
        }
      }
      return passed && closed.every(Boolean) ? PORTS.find(mayLift) : undefined;
    },
  };
}
