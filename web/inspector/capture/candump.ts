// What candump writes: to a log, as in "(1579857014.345944) can0 1F0#804A", and to the screen, as in "can0  1F0   [2]  80 4A".
import type { Event } from "./events.ts";
import { bytesOfDigits } from "./hex.ts";

export interface DumpedFrame {
  is: "data" | "remote" | "error";
  id: number;
  extended: boolean;
  isFd: boolean;
  /** Such as "can0". */
  channel: string | undefined;
  data: Uint8Array;
}

/** A time, an interface, what -x adds, and the id. Only the id is always there, as in what cansend takes. */
const HEAD =
  /^\s*(?:\(([\d.: -]{1,32})\)\s+)?(?:([^\s(#]\S{0,31})\s+(?:[RT]X [-B] [-E]\s+)?)?([\da-f]{3}|[\da-f]{8})(?=#|\s+(?:\[\d+]|\{\w}))/i;
const LOGGED = /^#(?:(r)\d?|(#[\da-f])?((?:\.?[\da-f]{2}){0,64}))(?:_[\da-f])?(?:\s+[RT])?\s*$/i;
const SHOWN =
  /^\s+(\[\d\d?]|\{[\da-f]})(?:\s+(remote request)|((?:\s+[\da-f]{2}){0,64}))(?:\s+(?:'.*'|ERRORFRAME))?\s*$/i;
const ERROR_FLAG = 0x20000000;

/** Undefined for any other line, and for one that was cut short. */
export function dumpedFrame(line: string): DumpedFrame | undefined {
  const [head, , channel, digits] = HEAD.exec(line) ?? [];
  if (!head) return undefined;
  const [logged, shown] = [LOGGED, SHOWN].map((form) => form.exec(line.slice(head.length)));
  if (!logged && !shown) return undefined;
  const isRemote = Boolean(logged?.[1] ?? shown?.[2]);
  const data = bytesOfDigits(((logged ?? shown)![3] ?? "").replace(/[\s.]/g, ""));
  // Braces hold a length code, in hex. Two digits in brackets mark CAN FD.
  const [, code, length] = /\{(.)|\[(\d+)/.exec(shown?.[1] ?? "") ?? [];
  if (shown && !isRemote && data.length !== (code ? Math.min(parseInt(code, 16), 8) : Number(length))) return undefined;
  const id = parseInt(digits!, 16);
  return {
    is: id & ERROR_FLAG ? "error" : isRemote ? "remote" : "data",
    id: id & (ERROR_FLAG - 1),
    extended: digits!.length === 8,
    isFd: Boolean(logged?.[2]) || length?.length === 2,
    channel,
    data,
  };
}

/** In hex text, `#` starts a comment, so a line that could be four bytes and a comment does not count. */
export const isCandump = (lines: string[]): boolean =>
  lines.slice(0, 256).some((line) => dumpedFrame(line) && !/^\s*([\da-f]{2}\s+)?[\da-f]{8}#\s*$/i.test(line));

/** The lines stay text, as they are when a live source sends them. */
export function* candumpEvents(lines: string[]): Iterable<Event> {
  const encoder = new TextEncoder();
  for (const line of lines) {
    const stamp = HEAD.exec(line)?.[1];
    const time = stamp?.includes(":") ? Date.parse(stamp.replace(" ", "T")) : Number(stamp) * 1000;
    yield { is: "bytes", bytes: encoder.encode(`${line}\n`), ...(Number.isFinite(time) && { time }) };
  }
}
