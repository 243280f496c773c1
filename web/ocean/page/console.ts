import { PANEL, type Table } from "../../../firmware/ocean/table/types.ts";
import type { Covers, Port } from "./covers.ts";
import { createDial, type Dial } from "./dial.ts";
import { createDisplay } from "./display.ts";
import { bindToggle, find, fromTemplate, update, type View } from "./dom.ts";
import { createGrid } from "./grid.ts";
import { panelOpacity } from "./light.ts";
import type { TableMode } from "./mode.ts";

/** What a closed cover says of its player: only what both know. */
const LID_WORDS: Record<string, string> = {
  Placement: "to place a fleet",
  Ready: "is ready",
  MyTurn: "to fire",
  TheirTurn: "is waiting",
  LinkLost: "has lost the link",
  Off: "is switched off",
};

export interface ConsoleView extends View {
  root: HTMLElement;
  dial: Dial;
  focus(): void;
}

export function createConsole(port: Port, table: Table, covers: Covers, mode: TableMode): ConsoleView {
  const unit = table.consoles[port];
  const root = find(".console", fromTemplate("console"));
  const name = `Player ${port + 1}`;
  root.ariaLabel = find("h2", root).textContent = name;
  const [face, lid, words] = [find(".face", root), find(".lid", root), find(".words", root)];
  const [canvas, power] = [find<HTMLCanvasElement>(".panel", root), find(".power", root)];
  const [cover, lift] = [find(".cover", root), find(".lift", root)];
  power.title = power.ariaLabel = `${name} power`;
  lift.textContent = `I am ${name}\nLift the cover`;

  const isSpare = (): boolean => port === 1 && mode.is("practice");
  const isCovered = (): boolean => covers.isClosed(port) || isSpare();
  const powerSwitch = bindToggle(
    power,
    () => unit.powered,
    (on) => (unit.powered = on),
  );
  cover.addEventListener("click", () => covers.close(port));
  lift.addEventListener("click", () => covers.lift(port));

  const dial = createDial(find(".dial", root), "Dial", {
    turn: (detents) => unit.turnDial(detents),
    press: () => unit.pressDial(),
  });
  const grid = createGrid(find(".board", root), unit);
  const showPanel = createDisplay(canvas, PANEL);
  // The lid takes the focus, and not its button, which the last player's Enter would press.
  const focus = (): void => (lid.hidden ? grid.focus() : lid.focus());

  function lidWords(): string {
    if (isSpare()) return "Not used in practice";
    const isDark = ["LinkLost", "Off"].includes(unit.mode());
    return `${name} ${LID_WORDS[isDark ? unit.mode() : table.brain.modeOf(port)] ?? ""}`;
  }

  function drawCover(): void {
    const covered = isCovered();
    if (covered) update(find("strong", lid), "textContent", lidWords());
    update(lift, "hidden", isSpare() || !covers.mayLift(port));
    update(power, "hidden", isSpare());
    if (covered === face.inert) return;
    const hadFocus = [find(".body", root), cover].some((part) => part.contains(document.activeElement));
    cover.hidden = covered;
    face.inert = covered;
    lid.hidden = !covered;
    if (hadFocus) focus();
  }

  let shown: Uint8ClampedArray<ArrayBuffer> | undefined;
  return {
    root,
    dial,
    focus,
    draw() {
      powerSwitch.draw();
      drawCover();
      if (isCovered()) return;
      grid.draw();
      const pixels = unit.panel();
      if (pixels !== shown) showPanel((shown = pixels));
      canvas.style.opacity = `${panelOpacity(unit.backlight())}`;
      update(words, "textContent", unit.text().join("\n"));
    },
  };
}
