import type { Span } from "../../generator/codec/trace.ts";
import type { Known } from "./subject.ts";

export const KINDS = ["message", "link", "unknown", "refused", "damaged", "skipped"] as const;
export type Kind = (typeof KINDS)[number];

/** A part of the link's own, in front of a message or in place of one. */
export interface LinkField {
  name: string;
  size: number;
}

/** Some bytes that a reader has judged. */
export interface Finding {
  kind: Kind;
  name: string;
  bytes: Uint8Array;
  /** The messages that the bytes are, or could have been meant as. */
  candidates: Known[];
  prefix?: LinkField[];
  /** What the reader knows, and no message's plan does. `part` is the path of the span at fault. */
  remark?: { text: string; part?: Span["path"] };
}

export interface Entry extends Finding {
  /** From 1. */
  number: number;
  /** For a live source, the seconds since it was opened. */
  time: number | undefined;
}

export const MOST_ENTRIES = 200_000;
export const MOST_BYTES = 32 * 2 ** 20;

const zeros = (): Record<Kind, number> => Object.fromEntries(KINDS.map((kind) => [kind, 0])) as never;

/** The latest entries, and those of them that pass the filter. */
export class Log {
  /** Of all that arrived. Skipped counts bytes. */
  counts = zeros();
  /** The entries that had to make room. */
  dropped = 0;
  shown: Entry[] = [];
  private entries: Entry[] = [];
  /** While paused, the entries as they were. */
  private frozen: Entry[] | undefined;
  private bytes = 0;
  private passes: (entry: Entry) => boolean = () => true;

  add(finding: Finding, time?: number): void {
    const entry = { ...finding, time, number: this.dropped + this.entries.length + 1 };
    this.counts[entry.kind] += entry.kind === "skipped" ? entry.bytes.length : 1;
    this.entries.push(entry);
    this.bytes += entry.bytes.length;
    if (!this.frozen && this.passes(entry)) this.shown.push(entry);
    if (this.entries.length > MOST_ENTRIES || this.bytes > MOST_BYTES) this.dropOldest();
  }

  clear(): void {
    [this.entries, this.shown, this.counts, this.dropped, this.bytes] = [[], [], zeros(), 0, 0];
    this.frozen &&= [];
  }

  /** Entries go on arriving during a pause, and show when it ends. */
  pause(paused: boolean): void {
    this.frozen = paused ? [...this.entries] : undefined;
    this.refilter();
  }

  /** `words` are parts of names, of which one must match. One with a minus in front must not. */
  filter(words: string, hidden: ReadonlySet<Kind>): void {
    const terms = words.toLowerCase().match(/[^\s,]+/g) ?? [];
    const wanted = terms.filter((term) => !term.startsWith("-"));
    const unwanted = terms.flatMap((term) => (/^-./.test(term) ? term.slice(1) : []));
    this.passes = ({ kind, name }) => {
      const has = (term: string): boolean => name.toLowerCase().includes(term);
      return !hidden.has(kind) && (wanted.length === 0 || wanted.some(has)) && !unwanted.some(has);
    };
    this.refilter();
  }

  private refilter(): void {
    this.shown = (this.frozen ?? this.entries).filter(this.passes);
  }

  /** A tenth at a time, so that the cost for each entry stays constant. */
  private dropOldest(): void {
    const gone = this.entries.splice(0, Math.ceil(this.entries.length / 10));
    this.dropped += gone.length;
    for (const { bytes } of gone) this.bytes -= bytes.length;
    if (!this.frozen) this.shown = this.shown.filter(({ number }) => number > this.dropped);
  }
}
