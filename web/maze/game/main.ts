import type { Phase, Status } from "../../../generated/maze/ts/index.ts";
import { fillIcons } from "../art/icons.ts";
import { find, setText } from "../common/dom.ts";
import { Rail } from "../common/rail.ts";
import { clockText } from "./clock.ts";
import { createDoor } from "./door.ts";
import { createLeaving } from "./leaving.ts";
import { createLobby } from "./lobby.ts";
import { rememberIdentity } from "./memory.ts";
import { Play } from "./play.ts";
import { createResult } from "./result.ts";
import { pinnedLineOf, screenOf, SCREENS, type Screen } from "./screens.ts";
import { Session } from "./session.ts";
import { createSound, cueOf } from "./sound.ts";
import { Watch } from "./watch.ts";

const PHASES: Record<Phase, string> = {
  Waiting: "Лобби: разомните лоб, он пригодится",
  Countdown: "На старт! Внимание!",
  Running: "Идёт забег",
  DrawWindow: "Идёт забег",
  Paused: "Пауза",
  Finished: "Забег окончен",
};

fillIcons(document);
const rail = new Rail();
const cue = createSound();
const watch = new Watch();
const session: Session = new Session({
  changed: render,
  answered(refusal) {
    if (!refusal) return rail.clearWarning();
    rail.say(refusal, "warning");
    cue("refusal");
  },
  displaced(notice) {
    rail.hold(notice, "warning");
    cue("refusal");
  },
});
session.link.on("Say", ({ notice }) => {
  if (notice.kind === "NowOwner") rail.add(notice);
  else rail.say(notice);
  cue(cueOf(notice));
});
session.link.on("View", (view) => {
  play.onView(view);
  rail.rest(restingText());
});
session.link.on("Blocked", (blocked) => play.onBlocked(blocked));
session.link.on("MapStart", (size) => watch.map.start(size));
session.link.on("MapRow", (row) => watch.map.setRow(row));
session.link.on("MapUpdate", (update) => watch.onUpdate(update));
const play = new Play(session, cue);
const renderLeaving = createLeaving(session);
const renderResult = createResult(session);
const renderers: Partial<Record<Screen, (status: Status) => void>> = {
  door: createDoor(session),
  lobby: createLobby(session),
  watch: (status) => watch.render(status),
};
let announced: Status | undefined;

function restingText(): string {
  const screen = screenOf(session);
  if (session.leaving) return "Выходим…";
  if (screen === "play" && session.racing) return play.hint;
  if (screen === "door") return "Вход бесплатный. Выход придётся поискать";
  return session.status && screen !== "opening" ? PHASES[session.status.phase] : "Подключаемся…";
}

function announce(status: Status): void {
  if (status.countdown > 0 && status.countdown !== announced?.countdown) cue("tick");
  if (status.phase !== announced?.phase) {
    const { phase, result } = status;
    if (phase === "Countdown" || result) rail.clear();
    if (phase === "Paused") cue("drop");
    if (result?.kind === "Won") cue(session.slot && session.slot !== result.value.slot ? "loss" : "win");
    else if (result) cue("news");
  }
  announced = status;
}

function renderOverlays(status: Status, inMatch: boolean): void {
  const countdown = find("#countdown");
  countdown.hidden = !inMatch || status.phase !== "Countdown";
  if (countdown.textContent !== String(status.countdown)) {
    countdown.replaceChildren(Object.assign(document.createElement("b"), { textContent: status.countdown }));
  }
  find("#paused").hidden = !inMatch || status.phase !== "Paused";
  renderResult(inMatch ? status : { ...status, result: undefined });
}

function renderClock(): void {
  setText(find("#clock"), clockText(session.elapsedMs));
}

function render(): void {
  const { status, role, connection, halted } = session;
  const screen = screenOf(session);
  const inMatch = screen === "play" || screen === "watch";
  Object.assign(document.body.dataset, { screen, role, connection, halted: halted ?? "" });
  for (const name of SCREENS) find(`#${name}`).hidden = name !== screen;
  rail.pin(pinnedLineOf(session));
  play.update();
  rail.rest(restingText());
  renderLeaving();
  renderClock();
  if (!status) return;
  renderers[screen]?.(status);
  renderOverlays(status, inMatch);
  if (inMatch || screen === "lobby") announce(status);
}

find("#reload").onclick = () => location.reload();
find("#someone-else").onclick = () => {
  rememberIdentity({ role: "guest" });
  location.reload();
};
// A clicked button must not keep the focus, or the space bar would press it again in place of dropping the key.
for (const panel of ["#bar", "#controls"]) find(panel).onmousedown = (event) => event.preventDefault();
setInterval(renderClock, 250);
render();
