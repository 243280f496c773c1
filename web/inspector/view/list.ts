import { summaryOf } from "../explain.ts";
import type { Entry } from "../log.ts";
import { clockText } from "../text.ts";
import { byId, make, movedBy } from "./dom.ts";

/** As in style.css. */
const ROW_HEIGHT = 26;
const SPARE_ROWS = 4;

/** The list of entries. Only the rows in view exist. */
export class List {
  selected: Entry | undefined;
  /** What the rows' times count from. */
  startedAt = 0;
  private readonly box = byId("list");
  private readonly sheet = byId("rows");
  private readonly follow = byId<HTMLInputElement>("follow");
  private readonly onSelect: (entry: Entry | undefined) => void;
  private entries: Entry[] = [];
  private rows = new Map<Entry, HTMLElement>();
  /** Where this class last left the scroll bar, to tell the user's scrolling from its own. */
  private leftAt = 0;

  constructor(onSelect: (entry: Entry | undefined) => void) {
    this.onSelect = onSelect;
    this.box.addEventListener("scroll", () => this.show(this.entries));
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.follow.addEventListener("change", () => this.show(this.entries));
    new ResizeObserver(() => this.show(this.entries)).observe(this.box);
  }

  show(entries: Entry[]): void {
    const { box } = this;
    const isAtEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
    if (box.scrollTop < this.leftAt - 1 && !isAtEnd) this.follow.checked = false;
    // When rows above leave or return, those in view stay where they are.
    const top = Math.floor(box.scrollTop / ROW_HEIGHT);
    const anchor = entries === this.entries ? undefined : this.entries[top];
    const anchored = anchor && box.scrollTop + (indexOf(entries, anchor) - top) * ROW_HEIGHT;
    this.entries = entries;
    this.sheet.style.height = `${entries.length * ROW_HEIGHT}px`;
    if (this.follow.checked) box.scrollTop = box.scrollHeight;
    else if (anchored !== undefined) box.scrollTop = anchored;
    this.leftAt = box.scrollTop;
    this.draw();
  }

  select(entry: Entry | undefined): void {
    this.selected = entry;
    if (entry) this.box.setAttribute("aria-activedescendant", `entry-${entry.number}`);
    else this.box.removeAttribute("aria-activedescendant");
    this.draw();
    this.onSelect(entry);
  }

  /** Selects an entry and, unless the list follows the newest, scrolls to it. */
  reveal(entry: Entry): void {
    const { box } = this;
    const top = indexOf(this.entries, entry) * ROW_HEIGHT;
    if (!this.follow.checked)
      box.scrollTop = Math.max(top + ROW_HEIGHT - box.clientHeight, Math.min(top, box.scrollTop));
    this.select(entry);
  }

  private choose(entry: Entry): void {
    this.follow.checked = false;
    this.select(entry);
  }

  private press(event: KeyboardEvent): void {
    const { box, entries, selected } = this;
    const page = Math.floor(box.clientHeight / ROW_HEIGHT);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const index = movedBy(event.key, selected ? indexOf(entries, selected) : -1, entries.length, steps);
    if (index === undefined) return;
    event.preventDefault();
    this.follow.checked = false;
    this.reveal(entries[index]!);
  }

  private draw(): void {
    const first = Math.max(0, Math.floor(this.box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const visible = this.entries.slice(first, first + Math.ceil(this.box.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    const rows = new Map(visible.map((entry) => [entry, this.rows.get(entry) ?? this.rowOf(entry)]));
    for (const [entry, row] of this.rows) if (!rows.has(entry)) row.remove();
    [...rows].forEach(([entry, row], index) => {
      row.style.top = `${(first + index) * ROW_HEIGHT}px`;
      row.ariaSelected = String(entry === this.selected);
      if (this.sheet.children[index] !== row) this.sheet.insertBefore(row, this.sheet.children[index] ?? null);
    });
    this.rows = rows;
  }

  private rowOf(entry: Entry): HTMLElement {
    const row = make(
      "div",
      `row ${entry.kind}`,
      make("span", "number", String(entry.number)),
      make("span", "time", entry.time === undefined ? "" : ((entry.time - this.startedAt) / 1000).toFixed(3)),
      make("span", "name", entry.kind === "gap" ? `Gap at ${clockText(entry.time!).slice(0, 8)}` : entry.name),
      make("span", "size", String(entry.bytes.length || "")),
      make("span", "summary", summaryOf(entry)),
    );
    row.id = `entry-${entry.number}`;
    row.role = "option";
    row.title = entry.name;
    // A row may have moved on before the button comes up again.
    row.addEventListener("pointerdown", ({ pointerType }) => pointerType === "touch" || this.choose(entry));
    // A finger that comes down may only mean to scroll.
    row.addEventListener("click", () => {
      if (this.selected !== entry) this.choose(entry);
      // On a narrow screen, the fields lie below the list.
      byId("detail").scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
    return row;
  }
}

/** The position of an entry or, if it is not there, of the next. */
function indexOf(entries: Entry[], { number }: Entry): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle]!.number < number) low = middle + 1;
    else high = middle;
  }
  return low;
}
