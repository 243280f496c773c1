import type { Event } from "./events.ts";

export const MOST_RECORDED = 32 * 2 ** 20;
/** What an event counts for beside its bytes. */
const OVERHEAD = 32;

const sizeOf = (event: Event): number => OVERHEAD + (event.is === "bytes" ? event.bytes.length : 0);

/** The latest of what a live source has heard, over all its connections. */
export class Recording {
  events: Event[] = [];
  /** Whether it holds bytes that are in no file. */
  isUnsaved = false;
  private dropped = 0;
  private size = 0;
  private wake: (() => void) | undefined;

  add(event: Event): void {
    this.events.push({ time: Date.now(), ...event });
    this.isUnsaved ||= event.is === "bytes";
    this.size += sizeOf(event);
    // A tenth at a time, so that the cost for each event stays constant.
    if (this.size > MOST_RECORDED) this.drop(Math.ceil(this.events.length / 10));
    this.wake?.();
  }

  clear(): void {
    this.drop(this.events.length);
    this.isUnsaved = false;
  }

  /** All that it holds, and then each event as it comes. A later call takes over from an earlier one. */
  async *follow(): AsyncIterable<Event> {
    for (let next = 0; ; next++) {
      while (Math.max(next, this.dropped) >= this.dropped + this.events.length)
        await new Promise<void>((wake) => (this.wake = wake));
      next = Math.max(next, this.dropped);
      yield this.events[next - this.dropped]!;
    }
  }

  private drop(count: number): void {
    for (const event of this.events.splice(0, count)) this.size -= sizeOf(event);
    this.dropped += count;
  }
}
