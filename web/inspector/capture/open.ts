// Tells which form a capture has. The page and `wirepact decode --capture` both start here.
/* eslint-disable no-control-regex */
import { candumpEvents, isCandump } from "./candump.ts";
import { dumpEvents, isDump } from "./dump.ts";
import { CHUNK, LONGEST_TEXT, Unreadable, type Event, type Events, type Settings } from "./events.ts";
import { hexEvents, isLog, logEvents } from "./hex.ts";
import { isSaved, readSaved } from "./saved.ts";

export interface Opened {
  /** What it was taken for, such as "binary". */
  form: string;
  events: Events;
  /** Those of a saved capture. */
  settings?: Settings;
}

const SAMPLE = 2 ** 20;
/** Any control character but white space, a terminal's escape and the end of a DOS file. */
const CONTROL = /[\0-\x08\x0e-\x19\x1c-\x1f\ufffd]/g;
const HEX_LINE = /^[\s{[]*(?:[0\\]x)?[\da-f]{2}(?:[\s,:]*(?:[0\\]x)?[\da-f]{2}){2}/i;

const linesOf = (text: string): string[] =>
  text
    .replace(/\x1b\[[\d;]*m|[\x1a\ufeff]/g, "")
    .replaceAll("\xa0", " ")
    .split(/\r*\n|\r/);

export function openText(text: string): Opened {
  const lines = linesOf(text);
  if (isSaved(lines)) return { form: "a saved capture", ...readSaved(lines) };
  if (isCandump(lines)) return { form: "a candump log", events: candumpEvents(lines) };
  if (isLog(lines)) return { form: "an ESP-IDF log", events: logEvents(lines) };
  if (isDump(lines)) return { form: "a dump", events: dumpEvents(lines) };
  return { form: "hex text", events: hexEvents(lines) };
}

export async function openFile(file: Blob): Promise<Opened> {
  if (file.size === 0) throw new Unreadable("The file is empty.");
  const start = new Uint8Array(await file.slice(0, SAMPLE).arrayBuffer());
  const magic = String.fromCharCode(...start.subarray(0, 10));
  if (/^(\xff\xfe([ -~\r\n]\0){4}|\xfe\xff(\0[ -~\r\n]){4})/.test(magic))
    throw new Unreadable("This is UTF-16 text, as PowerShell's > writes it. Save it as UTF-8.");
  if (/^(\xd4\xc3\xb2\xa1|\x4d\x3c\xb2\xa1|\xa1\xb2\xc3\xd4|\n\r\r\n....\x4d\x3c)/s.test(magic))
    throw new Unreadable(
      "This is a pcap file. In Wireshark, follow the stream and save it as a hex dump or as raw bytes.",
    );
  if (!isText(new TextDecoder().decode(start))) return { form: "binary", events: binaryEvents(file) };
  if (file.size > LONGEST_TEXT) throw new Unreadable("Text may have 256 MB at most. Split the file.");
  return openText(await file.text());
}

/** A binary capture may start with a boot log, and a log may hold the garbage of a reset. */
function isText(start: string): boolean {
  const lines = linesOf(start);
  const controls = lines.reduce(
    (sum, line) => sum + (line.replace(/(#|\/\/)\P{Cc}*/u, "").match(CONTROL)?.length ?? 0),
    0,
  );
  if (isSaved(lines) || isCandump(lines) || isLog(lines) || isDump(lines)) return controls < start.length / 20;
  const code = lines.map((line) => line.replace(/(#|\/\/).*|^.*\{/, ""));
  return (
    controls === 0 &&
    (code.some((line) => HEX_LINE.test(line)) || code.every((line) => /^[\s\da-fx,:;}]*$/i.test(line)))
  );
}

async function* binaryEvents(file: Blob): AsyncIterable<Event> {
  for (let start = 0; start < file.size; start += SAMPLE) {
    const bytes = new Uint8Array(await file.slice(start, start + SAMPLE).arrayBuffer());
    for (let at = 0; at < bytes.length; at += CHUNK) yield { is: "bytes", bytes: bytes.subarray(at, at + CHUNK) };
  }
}
