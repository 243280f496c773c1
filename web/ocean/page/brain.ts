import { SCREEN, type BrainUnit } from "../../../firmware/ocean/table/types.ts";
import { createDial, type Dial } from "./dial.ts";
import { createDisplay } from "./display.ts";
import { bindToggle, find, update, type View } from "./dom.ts";
import type { TableMode } from "./mode.ts";
import type { Speaker } from "./speaker.ts";

const LIT = [0xa8, 0xe4, 0xff, 0xff];
const UNLIT = [0, 0, 0, 0xff];

export function createBrain(unit: BrainUnit, speaker: Speaker, mode: TableMode): View & { dial: Dial } {
  const root = find("#brain");
  const words = find(".words", root);
  const showScreen = createDisplay(find(".screen", root), SCREEN);
  const power = bindToggle(
    find(".power", root),
    () => unit.powered,
    (on) =>
      mode.endGame("Switch the brain off", () => {
        unit.powered = on;
        speaker.stop();
      }),
  );

  let shown: Uint8Array | undefined;
  return {
    dial: createDial(find(".dial", root), "Volume", { turn: (detents) => unit.turnDial(detents) }),
    draw() {
      power.draw();
      const screen = unit.screen();
      if (screen === shown) return;
      shown = screen;
      showScreen(new Uint8ClampedArray([...screen].flatMap((lit) => (lit ? LIT : UNLIT))));
      update(words, "textContent", unit.text().join("\n"));
    },
  };
}
