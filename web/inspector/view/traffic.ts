import { KINDS, Log, type Finding, type Kind } from "../log.ts";
import { showDetail } from "./detail.ts";
import { byId, make } from "./dom.ts";
import { List } from "./list.ts";

const LABELS: Record<(typeof KINDS)[number], string> = {
  message: "messages",
  link: "link",
  remote: "remote",
  unknown: "unknown",
  refused: "refused",
  damaged: "damaged",
  skipped: "bytes skipped",
};

/** The list with its counters, its filter and its pause. However fast entries come, it draws once a frame. */
export class Traffic {
  private readonly log = new Log();
  private readonly list = new List(showDetail);
  private readonly hidden = new Set<Kind>();
  private readonly counters = new Map(KINDS.map((kind) => [kind, this.counterOf(kind)]));
  private isDue = false;
  /** The number of the entry to select once it is there. */
  private wanted: number | undefined;

  constructor() {
    byId("counters").append(...this.counters.values());
    byId("filter").addEventListener("input", () => this.refilter());
    byId("pause").addEventListener("click", () => this.pause(byId("pause").ariaPressed !== "true"));
  }

  add(finding: Finding, time: number | undefined): void {
    this.log.add(finding, time);
    this.drawSoon();
  }

  /** Empties the list, to read a capture from its start. If it is the same one again, the selection returns. */
  restart({ isSame, isLive, isFormat, isCan }: Record<"isSame" | "isLive" | "isFormat" | "isCan", boolean>): void {
    const selected = this.wanted ?? this.list.selected?.number;
    if (!isSame) byId<HTMLInputElement>("follow").checked = isLive;
    this.counters.get("link")!.hidden = isFormat;
    this.counters.get("remote")!.hidden = !isCan;
    this.counters.get("skipped")!.hidden = !isFormat;
    this.clear();
    this.wanted = isSame ? selected : undefined;
    this.pause(false);
  }

  clear(): void {
    this.log.clear();
    this.wanted = undefined;
    this.list.select(undefined);
    this.draw();
  }

  private pause(paused: boolean): void {
    byId("pause").ariaPressed = String(paused);
    this.log.pause(paused);
    this.draw();
  }

  private refilter(): void {
    this.log.filter(byId<HTMLInputElement>("filter").value, this.hidden);
    this.draw();
  }

  private counterOf(kind: keyof typeof LABELS): HTMLElement {
    const button = make("button", `counter ${kind}`, make("b", "", "0"), ` ${LABELS[kind]}`);
    button.ariaPressed = "true";
    button.title = "Show or hide these";
    button.addEventListener("click", () => {
      if (!this.hidden.delete(kind)) this.hidden.add(kind);
      button.ariaPressed = String(!this.hidden.has(kind));
      this.refilter();
    });
    return button;
  }

  private drawSoon(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  }

  private draw(): void {
    const { counts, dropped, shown, startedAt } = this.log;
    const text = (count: number): string => count.toLocaleString("en");
    for (const [kind, button] of this.counters) {
      button.firstChild!.textContent = text(counts[kind]);
      button.classList.toggle("none", counts[kind] === 0);
    }
    byId("shown").textContent =
      `${text(shown.length)} shown${dropped > 0 ? `, the oldest ${text(dropped)} dropped` : ""}`;
    byId("traffic").classList.toggle("timed", startedAt !== undefined);
    this.list.startedAt = startedAt ?? 0;
    this.list.show(shown);
    const isUntouched = !this.list.selected || this.list.selected === shown[0];
    const again = this.wanted !== undefined && isUntouched && shown.find(({ number }) => number === this.wanted);
    if (again) this.list.reveal(again);
    else if (!this.list.selected && shown[0]) this.list.select(shown[0]);
    if (again || !isUntouched) this.wanted = undefined;
  }
}
