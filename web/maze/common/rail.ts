import { formatNotice, type Notice } from "../../../generated/maze/ts/index.ts";
import { setIcon } from "../art/icons.ts";
import { find, setText } from "./dom.ts";

const SHOWN_MS = 5000;

export interface Line {
  notice: Notice;
  /** A second sentence. */
  also?: Notice;
  tone: "news" | "warning" | "pause";
}

export const wordsOf = (notice: Notice): string => formatNotice(notice, "ru");

/** The one place for notices. A pinned line hides a passing one, which hides the resting text. */
export class Rail {
  private readonly element = find("#rail");
  private pinned: Line | undefined;
  private passing: Line | undefined;
  private resting = "";
  private timer = 0;

  say(notice: Notice, tone: Line["tone"] = "news"): void {
    this.hold(notice, tone);
    this.timer = window.setTimeout(() => this.clear(), SHOWN_MS);
  }

  /** Says it until there is something else to say, for a reader who may be away. */
  hold(notice: Notice, tone: Line["tone"]): void {
    this.passing = { notice, tone };
    clearTimeout(this.timer);
    this.render();
  }

  /** Says what follows from the latest news, without hiding that. */
  add(notice: Notice): void {
    if (!this.passing) return this.say(notice);
    this.passing.also = notice;
    this.render();
  }

  clearWarning(): void {
    if (this.passing?.tone === "warning") this.clear();
  }

  clear(): void {
    this.passing = undefined;
    this.render();
  }

  pin(line: Line | undefined): void {
    this.pinned = line;
    this.render();
  }

  rest(text: string): void {
    this.resting = text;
    this.render();
  }

  private render(): void {
    const line = this.pinned ?? this.passing;
    this.element.dataset.tone = line?.tone ?? "rest";
    setIcon(find("i", this.element), line?.tone === "pause" ? "pause" : "warning");
    const sentences = [line?.notice, line?.also].flatMap((notice) => (notice ? wordsOf(notice) : []));
    setText(find("span", this.element), sentences.join(". ") || this.resting);
  }
}
