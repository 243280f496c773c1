// Hex without offsets: as people type it, as xxd -p and xxd -i wrap it, and as ESP-IDF logs it.
import { CHUNK, Unreadable, type Ending, type Event } from "./events.ts";

/** A group of digits or of anything else. Separators lie between the matches. */
const TOKEN = new RegExp(String.raw`(?:[0\\]x)?(?:(?![0\\]x)[^\s,:;[\]{}"]){1,${2 * CHUNK}}|[0\\]x`, "gi");
const COMMENT = /\/\*.*?(\*\/|$)|(#|\/\/).*|^\s*\$ .*/g;
/** What stands around the bytes of a C array. */
const DECLARATION = /^\s*(static|const|unsigned|char|uint8_t)\b[^{]*/;
/** A line of od -An with its words, which would pass for bytes in the other order. */
const WORDS = /^(( [\da-f]{4}){8}|( [0-7]{6}){8})\s*$/;
/** The bytes in a line of xxd -p, and in one of most other tools. */
const WRAPS = [30, 16];

export function bytesOfDigits(digits: string): Uint8Array {
  const bytes = new Uint8Array(digits.length / 2);
  for (let at = 0; at < bytes.length; at++) bytes[at] = parseInt(digits.slice(2 * at, 2 * at + 2), 16);
  return bytes;
}

function digitsOf(token: string, index: number): string {
  const digits = token.replace(/^0x(.)$/i, "0$1").replace(/^[0\\]x(?=.)/i, "");
  if (token === "*") throw new Unreadable('"*" stands for lines that were left out. Make the dump with -v.', index);
  const problem = /[^\da-f]/i.test(digits) ? "is not hex" : digits.length % 2 ? "has an odd number of digits" : "";
  if (problem) throw new Unreadable(`"${token.slice(0, 24)}" ${problem}. Write bytes like 02 05 F2.`, index);
  return digits;
}

export function* hexEvents(lines: string[]): Iterable<Event> {
  const widths = lines.map((line) => line.replace(COMMENT, "").trim().length).filter(Boolean);
  const isBlock =
    widths.length > 2 && widths.slice(0, -1).every((width) => width === widths[0] && width >= widths.at(-1)!);
  for (const [index, line] of lines.entries()) {
    if (WORDS.test(line))
      throw new Unreadable("these are od's words, and not bytes. Make the dump with od -tx1 -v.", index);
    const code = line.replace(COMMENT, " ").replace(DECLARATION, "");
    let [digits, size] = ["", 0];
    for (const [token] of code.matchAll(TOKEN)) {
      digits += digitsOf(token, index);
      if (digits.length < 2 * CHUNK) continue;
      yield { is: "bytes", bytes: bytesOfDigits(digits) };
      [digits, size] = ["", size + digits.length / 2];
    }
    size += digits.length / 2;
    const isWrapped = WRAPS.includes(size) || (isBlock && size >= 8) || code.trimEnd().endsWith(",");
    const ends: Ending = isWrapped && !code.includes("}") ? "wrap" : "message";
    if (size > 0 || code.includes("}")) yield { is: "bytes", bytes: bytesOfDigits(digits), ends };
  }
}

/** A line of ESP_LOG_BUFFER_HEX or ESP_LOG_BUFFER_HEXDUMP: its tag, its address and its bytes. A monitor may put a time in front. */
const LOGGED =
  /\b[EWIDV] \([\d:. -]{1,24}\) ([^:]{1,64}): (?:0x([\da-f]+) +)?([\da-f]{2}(?: {1,2}[\da-f]{2}){0,15})(?: +\|.{0,16}\|)?\s*$/i;
const LOGGED_WIDTH = 16;

export const isLog = (lines: string[]): boolean => lines.some((line) => LOGGED.test(line));

/** The log's other lines are passed over. */
export function* logEvents(lines: string[]): Iterable<Event> {
  let expected: string | undefined;
  for (const line of lines) {
    const [, tag, address, cells] = LOGGED.exec(line) ?? [];
    if (!cells) continue;
    const placeAt = (offset: number): string => `${tag} ${address && BigInt(`0x${address}`) + BigInt(offset)}`;
    if (expected && expected !== placeAt(0)) yield { is: "bytes", bytes: new Uint8Array(), ends: "message" };
    const bytes = bytesOfDigits(cells.replaceAll(" ", ""));
    expected = placeAt(bytes.length);
    yield { is: "bytes", bytes, ends: bytes.length === LOGGED_WIDTH ? "wrap" : "message" };
  }
}
