import type { Table } from "../../../firmware/ocean/table/types.ts";
import { isInGame, PORTS } from "./covers.ts";
import { bindToggle, find, type View } from "./dom.ts";
import { recall, remember } from "./storage.ts";

const MODES = ["practice", "passing"] as const;

/** Who is at the table. It outlasts a reload. */
export interface TableMode extends View {
  is(mode: (typeof MODES)[number]): boolean;
  /** Does something that restarts the brain, after asking if that would end a game. */
  endGame(action: string, act: () => void): void;
}

export function createMode(table: Table, onPractice: () => void): TableMode {
  const dialog = find<HTMLDialogElement>("#confirm");
  const isPlaying = (): boolean => PORTS.some((port) => isInGame(table.brain.modeOf(port)));
  let current = MODES.find((mode) => mode === recall("mode"));
  table.consoles[1].powered = current !== "practice";

  function endGame(action: string, act: () => void): void {
    if (!isPlaying()) return act();
    Object.assign(find("#end"), { textContent: action, onclick: act });
    dialog.showModal();
  }

  function choose(next: typeof current): void {
    const keep = (): void => remember("mode", (current = next) ?? "");
    if (next !== "practice" && current !== "practice") return keep();
    // The brain settles who plays when a board is chosen, so another opponent takes a fresh start.
    endGame(next === "practice" ? "End it and practise" : "End it and play as two", () => {
      keep();
      for (const unit of [table.brain, ...table.consoles]) {
        unit.powered = false;
        unit.powered = unit !== table.consoles[1] || next !== "practice";
      }
      for (const cable of table.cables) cable.plugged = true;
      if (next === "practice") onPractice();
    });
  }

  addEventListener("beforeunload", (event) => isPlaying() && event.preventDefault());
  const toggles = MODES.map((mode) =>
    bindToggle(
      find(`#${mode}`),
      () => current === mode,
      (on) => choose(on ? mode : undefined),
    ),
  );
  return { is: (mode) => current === mode, endGame, draw: () => toggles.forEach((toggle) => toggle.draw()) };
}
