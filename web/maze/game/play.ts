import type { Bearing, Blocked, Direction, Slot, Status, View } from "../../../generated/maze/ts/index.ts";
import { setIcon } from "../art/icons.ts";
import { find, setText } from "../common/dom.ts";
import { listenToGestures } from "../input/gestures.ts";
import { listenToKeyboard } from "../input/keyboard.ts";
import { listenToPad } from "../input/pad.ts";
import { Steering } from "../input/steering.ts";
import { cellIn, directionBetween, hasSide } from "../map/grid.ts";
import { PlayerMap } from "../map/player-map.ts";
import { seatOf } from "./seats.ts";
import type { Session } from "./session.ts";
import type { CueName } from "./sound.ts";

const BEARINGS: Record<Bearing, string> = {
  N: "на севере",
  NE: "на северо-востоке",
  E: "на востоке",
  SE: "на юго-востоке",
  S: "на юге",
  SW: "на юго-западе",
  W: "на западе",
  NW: "на северо-западе",
};

const isWalled = (view: View, direction: Direction): boolean => hasSide(cellIn(view, view.self.at).walls, direction);

/** A player's screen: it passes their intentions on, and shows what the server says came of them. */
export class Play {
  private readonly map = new PlayerMap(find("#player-map"), find("#sight"));
  private readonly steering: Steering;
  private readonly session: Session;
  private readonly cue: (name: CueName) => void;
  private view: View | undefined;

  constructor(session: Session, cue: (name: CueName) => void) {
    this.session = session;
    this.cue = cue;
    this.steering = new Steering({
      move: (direction) => session.move(direction),
      isWalled: (direction) => !!this.view && isWalled(this.view, direction),
      tooFast: () => this.map.showCooldown(),
    });
    const dropKey = (): void => session.dropKey();
    listenToKeyboard(this.steering, dropKey, () => !find("#play").hidden && !session.status?.result);
    listenToPad(this.steering, find("#pad"));
    listenToGestures(this.steering, find("#player-map"), (x, y) => this.map.isOnAvatar(x, y));
    find("#drop").onclick = dropKey;
  }

  /** What to do next, for the rail to say while it has no news. */
  get hint(): string {
    const { view, session } = this;
    if (view?.arrow) return `Ваш выход ${BEARINGS[view.arrow]}`;
    if (view?.exitOpen) return "Ваш выход открыт: шагните через него наружу";
    if (!view?.self.carrying) return "Цель: найти свой ключ";
    return view.self.carrying === session.slot ? "Цель: найти свой выход" : "Спрячьте чужой ключ и найдите свой";
  }

  onView(view: View): void {
    const { slot, status } = this.session;
    if (!slot || !status) return;
    const direction = this.view && directionBetween(this.view.self.at, view.self.at);
    const broke = direction && isWalled(this.view!, direction);
    this.view = view;
    this.map.show(view, slot, status.rules);
    if (broke) this.map.showBreak(direction);
    else if (direction) this.cue("step");
    this.renderPockets(view, slot);
  }

  onBlocked({ direction, cause, impacts }: Blocked): void {
    if (cause === "Cooldown") {
      this.map.showCooldown();
      this.steering.retry(direction);
    } else if (cause !== "NotRunning") {
      this.map.showImpact(direction, impacts);
      this.cue("bump");
    }
  }

  /** Call it on each change of the session, whichever screen is up. */
  update(): void {
    const { slot, status, racing } = this.session;
    this.steering.setPace(slot && racing ? status!.rules.moveIntervalMs : undefined);
    if (slot && status && status.phase !== "Waiting") return this.renderName(status, slot);
    this.view = undefined;
    this.map.clear();
  }

  private renderName(status: Status, slot: Slot): void {
    find("#me").dataset.slot = slot;
    setIcon(find("#me i"), `runner${slot}`);
    setText(find("#me bdi"), seatOf(status, slot)?.name ?? "");
  }

  private renderPockets({ self: { carrying }, sight, exitOpen }: View, slot: Slot): void {
    for (const holder of [find("#pocket"), find("#drop")]) {
      holder.dataset.slot = carrying ?? "";
      setIcon(find("i", holder), `key${carrying ?? slot}`);
    }
    const empty = exitOpen ? "Ключ в замке" : "Нет ключа";
    setText(find("#pocket span"), !carrying ? empty : carrying === slot ? "Ваш ключ" : "Чужой ключ");
    find("#vision").hidden = sight.artifactMoves === 0;
    setText(find("#vision span"), `Зоркий глаз: ${sight.artifactMoves}`);
  }
}
