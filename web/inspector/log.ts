import type { Span } from "../../generator/codec/trace.ts";
import { filterOf } from "./filter.ts";
import type { Known, Reading } from "./subject.ts";

export const KINDS = ["message", "link", "remote", "unknown", "refused", "damaged", "skipped"] as const;
/** A gap is no traffic, so it has no counter, and no filter hides it. */
export type Kind = (typeof KINDS)[number] | "gap";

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
  /** For a message, what it holds. Bytes that can be several messages have one for each candidate. */
  readings?: Reading[];
  /** The id on the wire. */
  id?: number | undefined;
  /** What a log says of a CAN frame beside its id and data, such as its interface. */
  bus?: string;
  prefix?: LinkField[];
  /** What the reader knows, and no message's plan does. `part` is the path of the span at fault. */
  remark?: { text: string; part?: Span["path"] };
}

/** Where the message starts, behind the link's parts. */
export const startOf = ({ prefix = [] }: Pick<Finding, "prefix">): number =>
  prefix.reduce((sum, { size }) => sum + size, 0);

export interface Entry extends Finding {
  /** From 1. */
  number: number;
  /** In milliseconds since 1970, if the capture has times. */
  time: number | undefined;
}

export const MOST_ENTRIES = 200_000;
export const MOST_BYTES = 32 * 2 ** 20;

const zeros = (): Record<Kind, number> => Object.fromEntries([...KINDS, "gap"].map((kind) => [kind, 0])) as never;

/** A decoded list takes far more room than its bits did. */
function itemsIn(value: unknown): number {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return 0;
  return Object.values(value).reduce(
    (sum: number, item) => sum + itemsIn(item),
    Array.isArray(value) ? value.length : 0,
  );
}

const weightOf = ({ bytes, readings }: Finding): number => bytes.length + itemsIn(readings?.[0]?.value);

/** The latest entries, and those of them that pass the filter. */
export class Log {
  /** Of all that arrived. Skipped counts bytes. */
  counts = zeros();
  /** The entries that had to make room. */
  dropped = 0;
  shown: Entry[] = [];
  /** The time of the first entry that had one. */
  startedAt: number | undefined;
  private entries: Entry[] = [];
  /** While paused, the entries as they were. */
  private frozen: Entry[] | undefined;
  private bytes = 0;
  private passes: (entry: Entry) => boolean = () => true;

  add(finding: Finding, time?: number): void {
    const entry = { ...finding, time, number: this.dropped + this.entries.length + 1 };
    this.counts[entry.kind] += entry.kind === "skipped" ? entry.bytes.length : 1;
    this.entries.push(entry);
    this.startedAt ??= time;
    this.bytes += weightOf(entry);
    if (!this.frozen && this.passes(entry)) this.shown.push(entry);
    if (this.entries.length > MOST_ENTRIES || this.bytes > MOST_BYTES) this.dropOldest();
  }

  clear(): void {
    [this.entries, this.shown, this.counts, this.dropped, this.bytes] = [[], [], zeros(), 0, 0];
    this.frozen &&= [];
    this.startedAt = undefined;
  }

  /** Entries go on arriving during a pause, and show when it ends. */
  pause(paused: boolean): void {
    this.frozen = paused ? [...this.entries] : undefined;
    this.refilter();
  }

  filter(query: string, hidden: ReadonlySet<Kind>): void {
    const matches = filterOf(query);
    this.passes = (entry) => entry.kind === "gap" || (!hidden.has(entry.kind) && matches(entry));
    this.refilter();
  }

  private refilter(): void {
    this.shown = (this.frozen ?? this.entries).filter(this.passes);
  }

  /** A tenth at a time, so that the cost for each entry stays constant. */
  private dropOldest(): void {
    const gone = this.entries.splice(0, Math.ceil(this.entries.length / 10));
    this.dropped += gone.length;
    for (const entry of gone) this.bytes -= weightOf(entry);
    if (!this.frozen) this.shown = this.shown.filter(({ number }) => number > this.dropped);
  }
}
