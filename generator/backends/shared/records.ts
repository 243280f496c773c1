import type { Codecs, Layout } from "../../compile.ts";
import type { StoredRecord } from "../../model/protocol.ts";
import type { Extent } from "../../model/sizes.ts";
import { sizeText } from "./describe.ts";

/** The fingerprint and the checksum. */
const ENVELOPE = 8;

/** The size of a whole record in one layout. */
export function storedSize({ size }: { size: Extent }): Extent {
  return { min: size.min + ENVELOPE, max: size.max + ENVELOPE };
}

/** The largest record that can be read, which may be an earlier release's. */
export function largestStored({ current, bridges }: Codecs<StoredRecord>): number {
  return bridges.reduce((largest, layout) => Math.max(largest, storedSize(layout).max), storedSize(current).max);
}

export function fingerprintDigits({ fingerprint }: Layout): string {
  return fingerprint.toString(16).padStart(8, "0");
}

export function recordSummary(current: Layout): string {
  return `A record of ${sizeText(storedSize(current))}, with its fingerprint and checksum.`;
}
