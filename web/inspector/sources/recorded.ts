import { counted } from "../text.ts";
import type { Sink, Source } from "./source.ts";

const CHUNK = 4096;
const SLICE_MS = 25;
const LONGEST_TEXT = 256 * 2 ** 20;

/** A comment, a line's end, or a group of digits or of anything else. Separators lie between the matches. */
const TOKEN = new RegExp(String.raw`(?:#|//).*|\r\n?|\n|(?:0x)?(?:(?!0x)[^\s,:#/]){1,${2 * CHUNK}}|0x|/`, "gi");

/** The first line of a dump from xxd, hexdump -C, Wireshark or od: the offset 0, set apart from the bytes. */
const DUMP = /^\s*(0{4,}(: |\s{2,})[\da-f]{2}|0{6,7} [\da-f]{2} )/i;
/** A dump's offset and bytes, without the text behind them. */
const DUMP_LINE = /^([\da-f]{4,})(?:: ((?:[\da-f]{2} ?)+)|\s+((?:[\da-f]{2}(?: {1,2}|$)){1,16})|$)/i;

/** A dump's bytes as plain hex. The offset 0 starts a new line, and a gap in the offsets is an error. */
function withoutColumns(dump: string): string {
  let length = 0;
  const lines = dump.split(/\r\n?|\n/).map((line, index) => {
    if (line.trim() === "") return "";
    const [, offset = "", grouped, single] = DUMP_LINE.exec(line.trim()) ?? [];
    const [at, digits] = [parseInt(offset, 16), (grouped ?? single ?? "").replaceAll(" ", "")];
    if (at !== 0 && at !== length) {
      throw new Error(
        `Line ${index + 1}: the dump does not go on at byte ${length}. Make it with xxd, or hexdump -Cv.`,
      );
    }
    length = at + digits.length / 2;
    return at === 0 && index > 0 ? `\n${digits}` : digits;
  });
  return lines.join(" ");
}

/** Gives a function to await between pieces of work. It lets the page draw, and throws once the source is stopped. */
function pacer(signal: AbortSignal): () => Promise<void> | undefined {
  let due = performance.now() + SLICE_MS;
  const rest = async (): Promise<void> => {
    // A timer would wait a second in a hidden tab.
    const { port1, port2 } = new MessageChannel();
    await new Promise((resume) => {
      port1.onmessage = resume;
      port2.postMessage(0);
    });
    port1.close();
    signal.throwIfAborted();
    due = performance.now() + SLICE_MS;
  };
  return () => (performance.now() < due ? undefined : rest());
}

async function readHex(text: string, sink: Sink): Promise<void> {
  const pace = pacer(sink.signal);
  let [line, bytes] = [1, [] as number[]];
  for (const [token] of (DUMP.test(text) ? withoutColumns(text) : text).matchAll(TOKEN)) {
    const endsLine = token[0] === "\n" || token[0] === "\r";
    if (!endsLine && !/^(#|\/\/)/.test(token)) {
      const digits = token.replace(/^0x(.)$/i, "0$1").replace(/^0x(?=.)/i, "");
      const problem = /[^\da-f]/i.test(digits) ? "is not hex" : digits.length % 2 ? "has an odd number of digits" : "";
      if (problem) throw new Error(`Line ${line}: "${token.slice(0, 24)}" ${problem}. Write bytes like 02 05 F2.`);
      for (let at = 0; at < digits.length; at += 2) bytes.push(parseInt(digits.slice(at, at + 2), 16));
    }
    if (!endsLine && bytes.length < CHUNK) continue;
    sink.feed(Uint8Array.from(bytes));
    bytes = [];
    if (endsLine) sink.boundary();
    if (endsLine) line++;
    const resting = pace();
    if (resting) await resting;
  }
  sink.feed(Uint8Array.from(bytes));
}

export function hexSource(text: string): Source {
  return (sink) => readHex(text, sink);
}

/** A capture is hex text if it starts as such, and is otherwise the bytes themselves. */
export function fileSource(file: File): Source {
  return async (sink) => {
    const start = (await file.slice(0, CHUNK).text()).replace(/(#|\/\/)\P{Cc}*/gu, "");
    const isHex = DUMP.test(start) || /^[\s\da-fx,:]*$/i.test(start);
    if (isHex && file.size > LONGEST_TEXT) throw new Error("Hex text may have 256 MB at most. Split the file.");
    sink.signal.throwIfAborted();
    sink.say(`Reading ${file.name}…`);
    await (isHex ? readHex(await file.text(), sink) : readBinary(file, sink));
    sink.say(`Read ${file.name}, ${counted(file.size, "byte")}, as ${isHex ? "hex text" : "binary"}.`);
  };
}

async function readBinary(file: File, sink: Sink): Promise<void> {
  const pace = pacer(sink.signal);
  for (let start = 0; start < file.size; start += 256 * CHUNK) {
    const bytes = new Uint8Array(await file.slice(start, start + 256 * CHUNK).arrayBuffer());
    for (let at = 0; at < bytes.length; at += CHUNK) {
      sink.feed(bytes.subarray(at, at + CHUNK));
      await pace();
    }
  }
}
