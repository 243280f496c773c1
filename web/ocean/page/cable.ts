import type { Direction, Table } from "../../../firmware/ocean/table/types.ts";
import type { Port } from "./covers.ts";
import { bindToggle, find, fromTemplate, update, type View } from "./dom.ts";

/** The chance that a byte is damaged, at each stop of the slider. Past the last, the link keeps going down. */
const NOISE = [0, 0.001, 0.003, 0.005, 0.01];
const RATE_EVERY_MS = 1000;
const DIRECTIONS: Direction[] = ["toConsole", "toBrain"];

const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** One cable: the cord on the table, and its controls and byte rates on the bench. */
export function createCable(port: Port, table: Table): View {
  const cable = table.cables[port];
  const name = `Cable ${port + 1}`;

  const cord = find(".hub").appendChild(find(".cord", fromTemplate("cord")));
  cord.ariaLabel = `${name} plugged in`;
  cord.title = `Pull or plug in cable ${port + 1}`;
  const plug = bindToggle(
    cord,
    () => cable.plugged,
    (on) => (cable.plugged = on),
  );

  const root = find("#cables").appendChild(find(".cable", fromTemplate("cable")));
  root.ariaLabel = find("h2", root).textContent = name;
  const pull = find(".pull", root);
  pull.addEventListener("click", () => cord.click());

  const slider = find<HTMLInputElement>("input", root);
  slider.max = `${NOISE.length - 1}`;
  const setNoise = (): void => {
    cable.noise = NOISE[slider.valueAsNumber]!;
    slider.ariaValueText = `${percent.format(cable.noise)} of bytes damaged`;
    find(".noise", root).textContent = percent.format(cable.noise);
  };
  slider.addEventListener("input", setNoise);
  setNoise();

  let counted = { at: table.now, ...cable.carried };
  const showRates = (): void => {
    for (const direction of DIRECTIONS) {
      const rate = ((cable.carried[direction] - counted[direction]) * 1000) / (table.now - counted.at || 1);
      update(find(`[data-direction=${direction}]`, root), "textContent", `${Math.round(rate)} B/s`);
    }
    counted = { at: table.now, ...cable.carried };
  };
  showRates();

  return {
    draw() {
      plug.draw();
      update(pull, "textContent", cable.plugged ? "Pull" : "Plug in");
      if (table.now - counted.at >= RATE_EVERY_MS) showRates();
    },
  };
}
