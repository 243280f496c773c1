import { MAX_MOVE_INTERVAL_MS, MAX_SIDE, MIN_MOVE_INTERVAL_MS, MIN_SIDE } from "../../../generated/maze/ts/index.ts";
import {
  BREAKING_IMPACT,
  defaultRules,
  type Result,
  type Rules,
  type Status,
} from "../../../generated/maze/ts/index.ts";
import { find, instantiate, setText } from "../common/dom.ts";
import { clockText } from "./clock.ts";
import { renderSeats, seatOf } from "./seats.ts";
import type { Session } from "./session.ts";

const SIZES = { Разминка: 16, Классика: defaultRules().width, Кошмар: MAX_SIDE };

const RANGES: Record<keyof Rules, [number, number]> = {
  width: [MIN_SIDE, MAX_SIDE],
  height: [MIN_SIDE, MAX_SIDE],
  moveIntervalMs: [MIN_MOVE_INTERVAL_MS, MAX_MOVE_INTERVAL_MS],
};

/** What follows the name in a result, if it has one. */
const ENDINGS: Record<Result["kind"], string> = {
  Won: " побеждает",
  DrawAtExit: "ничья",
  DrawByAbsence: " пропадает со связи, ничья",
  Abandoned: " выходит из игры, не доиграв",
};

/** A player may have had no time to read the result, or no connection. */
function renderPrevious({ previous }: Status): void {
  find("#last").hidden = !previous;
  if (!previous) return;
  const { result, elapsedMs } = previous;
  setText(find("#last bdi"), result.kind === "DrawAtExit" ? "" : result.value.name);
  setText(find("#last span"), `${ENDINGS[result.kind]} (${clockText(elapsedMs)})`);
}

/** The waiting lobby, whose owner chooses the maze and starts the match. */
export function createLobby(session: Session): (status: Status) => void {
  const start = find<HTMLButtonElement>("#start");
  const change = (rules: Partial<Rules>): unknown => session.configure({ ...session.status!.rules, ...rules });

  const sizes = Object.entries(SIZES).map(([title, side]) => {
    const button = find("#sizes").appendChild(instantiate("#size"));
    setText(find("span", button), title);
    setText(find("small", button), `${side}×${side}`);
    button.onclick = () => change({ width: side, height: side });
    return { button, side };
  });

  const fields = Object.entries(RANGES).map(([key, [min, max]]) => {
    const input = find<HTMLInputElement>(`#rules [name=${key}]`);
    const rule = key as keyof Rules;
    Object.assign(input, { min, max });
    input.onchange = () => {
      const wanted = input.value === "" ? session.status!.rules[rule] : Math.round(input.valueAsNumber);
      input.valueAsNumber = Math.min(max, Math.max(min, wanted));
      change({ [rule]: input.valueAsNumber });
    };
    return { input, rule };
  });

  setText(find("#impacts"), String(BREAKING_IMPACT));
  start.onclick = () => session.busy || session.start();

  return (status) => {
    const { rules, seats } = status;
    const owns = seatOf(status, session.slot)?.isOwner ?? false;
    const ready = seats.every((seat) => seat && seat.secondsToReturn === undefined);
    renderSeats(
      find("#lobby .seats"),
      status,
      (seat, slot) =>
        [slot === session.slot && "вы", seat.isOwner && "хозяин"].filter(Boolean).join(", ") || "на связи",
    );
    find("#lobby").dataset.slot = session.slot ?? "";
    find<HTMLFieldSetElement>("#rules").disabled = !owns;
    for (const { button, side } of sizes) {
      button.setAttribute("aria-pressed", String(rules.width === side && rules.height === side));
    }
    for (const { input, rule } of fields) if (input !== document.activeElement) input.valueAsNumber = rules[rule];
    start.disabled = !owns || !ready;
    setText(start, !ready ? "Ждём игроков…" : owns ? "Старт!" : "Ждём старта от хозяина…");
    renderPrevious(status);
    find("#invite").hidden = seats.every(Boolean);
    setText(find("#invite b"), location.host);
  };
}
