import { decodeAny } from "../../generator/codec/identify.ts";
import { trace, wholeBytes, type Span } from "../../generator/codec/trace.ts";
import { wireRead } from "../../generator/runtime/typescript/control.ts";
import { startOf, type Finding } from "./log.ts";
import type { Reading } from "./subject.ts";
import { valueText } from "./text.ts";

export interface Explanation {
  spans: Span[];
  /** Why the bytes are refused, or what they are if they are no message. */
  words: string;
  blamed: Span | undefined;
}

/** Which bits are what, and what is wrong with them. */
export function explain(finding: Finding): Explanation {
  const { kind, bytes, candidates, remark } = finding;
  const start = startOf(finding);
  const body = bytes.subarray(start);
  const [best] = decodeAny(candidates, ({ routine }) => routine, body);
  const traced = best && trace(best.candidate.routine, body);
  // The spans of noise would be made up, unless it starts as a frame does.
  const isNoise = kind === "skipped" && (!traced?.fault || traced.fault.span?.path === "(sync)");
  const own = isNoise ? [] : (traced?.spans ?? []);
  for (const span of own) span.masks = new Map([...span.masks].map(([at, mask]) => [at + start, mask]));
  const isData = finding.prefix && !best && body.length > 0;
  if (isData) own.push({ path: "(data)", is: "unread", masks: wholeBytes(start, bytes.length), value: body });
  const spans = [...prefixSpans(finding), ...own];
  if (remark) return { spans, words: remark.text, blamed: spans.find(({ path }) => path === remark.part) };
  if (isNoise) return { spans, words: "No frame starts in these bytes.", blamed: undefined };
  if (!traced?.fault) return { spans, words: "", blamed: undefined };

  const { code, path, reason, span } = traced.fault;
  const words = `${code}${path && ` at ${path}`}: ${reason}`;
  return { spans, words: kind === "skipped" ? `No frame. Read as one, it is ${words}` : words, blamed: span };
}

function prefixSpans({ prefix = [], bytes }: Finding): Span[] {
  let end = 0;
  return prefix.flatMap(({ name, size }): Span[] => {
    const at = end;
    end += size;
    if (end > bytes.length) return [];
    const value = wireRead(bytes, at, size);
    return [{ path: `(${name})`, is: "envelope", masks: wholeBytes(at, end), value, raw: BigInt(value) }];
  });
}

/** One line for the list. */
export function summaryOf(finding: Finding): string {
  const { kind, bytes, readings, remark } = finding;
  if (remark) return remark.text;
  // Noise is often a boot log.
  if (kind === "skipped") return valueText(bytes.every(isText) ? String.fromCharCode(...bytes) : bytes);
  if (!readings) return explain(finding).words;
  return readings.map((reading) => valueText(gistOf(reading)).replace(/^\{ ?| ?\}$/g, "")).join(" — or — ");
}

/** Of synced state, the fields that it brings, without the wrapping that every such packet has. */
function gistOf({ known: { message }, value }: Reading): unknown {
  const { update, change } = value as { update: { value: object }; change: object };
  const fields = message.kind === "synced" ? update.value : message.kind === "write" ? change : undefined;
  return fields ? Object.fromEntries(Object.entries(fields).filter(([, field]) => field !== undefined)) : value;
}

const isText = (byte: number): boolean => (byte >= 0x20 && byte < 0x7f) || byte === 0x0a || byte === 0x0d;
