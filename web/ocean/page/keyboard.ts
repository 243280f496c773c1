import type { ConsoleView } from "./console.ts";
import type { Covers } from "./covers.ts";
import type { Dial } from "./dial.ts";
import type { Seats } from "./seats.ts";

/** A held key must not arm a cell and then fire at it, or run through the menus. */
const NEVER_REPEATED = ["enter", "w", "l"];

/** The shortcuts that the page's footer lists. */
export function bindKeyboard(consoles: readonly ConsoleView[], volume: Dial, seats: Seats, covers: Covers): void {
  const dial = (): Dial | undefined => (covers.isClosed(seats.inHand) ? undefined : consoles[seats.inHand]!.dial);
  const shortcuts: Record<string, () => void> = {
    1: () => seats.take(0),
    2: () => seats.take(1),
    q: () => dial()?.turn(-1),
    e: () => dial()?.turn(1),
    w: () => dial()?.press?.(),
    c: () => covers.close(seats.inHand),
    l: () => covers.lift(seats.inHand),
    "-": () => volume.turn(-1),
    "+": () => volume.turn(1),
    "=": () => volume.turn(1),
  };

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    if (event.repeat && NEVER_REPEATED.includes(key)) return event.preventDefault();
    const entersGrid = key.startsWith("arrow") && event.target === document.body;
    const shortcut = shortcuts[entersGrid ? seats.inHand + 1 : key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });
}
