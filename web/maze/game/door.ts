import { MAX_OBSERVERS, type Status } from "../../../generated/maze/ts/index.ts";
import { find, setText } from "../common/dom.ts";
import { recall, remember } from "./memory.ts";
import { suggestName } from "./names.ts";
import { renderSeats } from "./seats.ts";
import type { Session } from "./session.ts";

/** The first screen, where a guest becomes a player or an observer. */
export function createDoor(session: Session): (status: Status) => void {
  const name = find<HTMLInputElement>("#name");
  let suggested: string | undefined;
  const taken = (): (string | undefined)[] => session.status?.seats.map((seat) => seat?.name) ?? [];
  const suggest = (): void => {
    name.value = suggested = suggestName([...taken(), name.value]);
  };

  name.value = recall("name") ?? "";
  if (!name.value) suggest();
  name.onfocus = () => name.value === suggested && name.select();
  find("#suggest").onclick = suggest;
  find("#observe").onclick = () => session.busy || session.observe();
  find("#join").onsubmit = async (event) => {
    event.preventDefault();
    if (!session.busy && (await session.join(name.value))) remember("name", name.value);
  };

  return (status) => {
    if (name.value === suggested && !session.busy && taken().includes(suggested)) suggest();
    renderSeats(find("#door .seats"), status, () => (status.phase === "Waiting" ? "в лобби" : "в лабиринте"));
    find("#observe").hidden = !session.fitsObserver;
    find("#no-observing").hidden = session.fitsObserver;
    setText(find("#observe span"), `Смотреть · ${status.observers}/${MAX_OBSERVERS}`);
  };
}
