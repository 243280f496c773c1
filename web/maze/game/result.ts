import type { Result, Slot, Status } from "../../../generated/maze/ts/index.ts";
import { setIcon } from "../art/icons.ts";
import type { SpriteName } from "../art/sprites.ts";
import { find, setText } from "../common/dom.ts";
import { clockText } from "./clock.ts";
import { recall, remember } from "./memory.ts";
import type { Session } from "./session.ts";

const BOASTS = ["Кусты аплодируют стоя.", "Минотавр просит автограф.", "Сусанин нервно листает карту."];
const COMFORTS = ["Зато вы знаете все тупики.", "Кусты будут по вам скучать.", "Это была разведка. Реванш?"];

interface Verdict {
  icon: SpriteName;
  title: string;
  /** Whom `story` is about. It is kept apart, so that right-to-left letters in it cannot reorder the sentence. */
  name?: string;
  story: string;
}

function verdictOf(result: Result, slot: Slot | undefined, elapsedMs: number): Verdict {
  if (result.kind === "DrawAtExit") return { icon: "duck", title: "Ничья", story: "Оба выбежали разом. Утка в шоке." };
  const { name } = result.value;
  if (result.kind === "DrawByAbsence") {
    return { icon: "duck", title: "Ничья", name, story: " так и не выходит на связь." };
  }
  const story = (quips: string[]): string => ` на свободе! ${quips[elapsedMs % quips.length]}`;
  if (slot && slot !== result.value.slot) return { icon: "skull", title: "Поражение", name, story: story(COMFORTS) };
  return { icon: "cup", title: slot ? "Победа!" : "Финиш!", name, story: story(BOASTS) };
}

/** Notes a win if it is this browser's fastest under these rules, and says how it compares. */
function recordLine({ rules, elapsedMs }: Status, won: boolean): string {
  const key = `${rules.width}x${rules.height}@${rules.moveIntervalMs}`;
  const records = recall("records") ?? {};
  const best = records[key];
  if (!won || (best !== undefined && best < elapsedMs))
    return best === undefined ? "" : `ваш рекорд ${clockText(best)}`;
  remember("records", { ...records, [key]: elapsedMs });
  return "новый рекорд!";
}

/** The card that ends a match. */
export function createResult(session: Session): (status: Status) => void {
  const card = find("#result");

  find("#again").onclick = () => session.busy || session.playAgain();

  return (status) => {
    const { result, elapsedMs } = status;
    const arrives = card.hidden;
    card.hidden = !result;
    if (!result) return;
    const { icon, title, name = "", story } = verdictOf(result, session.slot, elapsedMs);
    const winner = result.kind === "Won" ? result.value : undefined;
    const record = session.slot && recordLine(status, winner?.slot === session.slot);
    card.dataset.slot = winner?.slot ?? "";
    setIcon(find("i", card), icon);
    setText(find("h2", card), title);
    setText(find("bdi", card), name);
    setText(find("#story"), story);
    setText(find("#time"), [`Время ${clockText(elapsedMs)}`, record].filter(Boolean).join(" · "));
    // Not its button, which a last press of the space bar would push.
    if (arrives) card.focus();
  };
}
