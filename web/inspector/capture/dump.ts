// Dumps with a column of offsets: those of xxd, hexdump, od and Wireshark.
import { CHUNK, LONGEST_TEXT, Unreadable, type Event } from "./events.ts";
import { bytesOfDigits } from "./hex.ts";

const ROW = /^(\s*)([\da-f]{4,16})(:(?=\s)|(?=\s|$))(.*)/i;
/** Single bytes, with a wider gap after the eighth at most. What follows a wider one is the column of text. */
const SINGLES = /^\s+((?:[\da-f]{2} ){8} (?:[\da-f]{2}(?: |$)){1,8}|(?:[\da-f]{2}(?: |$))+)(?:\s*$|\s+\S|\|)/i;
const ADVICE = "Make the dump with xxd, hexdump -C or od -tx1.";

interface Row {
  index: number;
  /** Wireshark indents what the other side of a stream sent, which has offsets of its own. */
  indent: string;
  offset: string;
  bytes: Uint8Array;
  /** The bytes in each cell. The last cell of all may be padded. */
  cell: number;
  /** A "*" in front of it stands for repeats of the row before. */
  afterStar: boolean;
}

/** Plain hex can start with a long number too, so a dump's first row must look like nothing else. */
export function isDump(lines: string[]): boolean {
  const [first, second] = lines.slice(0, 64).flatMap((line) => (ROW.test(line) ? [ROW.exec(line)!] : []));
  if (!first) return false;
  const [offset, colon, rest] = first.slice(2) as [string, string, string];
  if (colon) return offset.length >= 7 || /^0+$/.test(offset);
  if (/^0+$/.test(offset) && /^(\s{2,}\S|( \w\w){16}\b)/.test(rest)) return true;
  if (offset.length === 7 || /^0{6} /.test(offset + rest) || /\s(\|.+\||>.+<)\s*$/.test(rest))
    return rest.trim() !== "";
  const step = second?.[2]!.length === offset.length && parseInt(second[2]!, 16) - parseInt(offset, 16);
  return step === 16 && /^(\s+[\da-f]{2}\b){16}(\s{2}|$)/i.test(rest);
}

const textOf = (bytes: Uint8Array): string =>
  String.fromCharCode(...bytes.map((byte) => (byte >= 0x20 && byte < 0x7f ? byte : 0x2e))).trim();

/** xxd's groups are in the order of the bytes. Only its column of text gives away -e, which reverses them. */
function xxdBytes(rest: string, index: number): Uint8Array {
  const [, cells = "", text = ""] = /^\s+(\S+(?: \S+)*)(.*)/.exec(rest) ?? [];
  const groups = cells.split(" ");
  if (groups.every((group) => /^[01]{8}$/.test(group)) && text.trim().length <= groups.length)
    return Uint8Array.from(groups, (group) => parseInt(group, 2));
  if (groups.some((group) => /[^\da-f]/i.test(group) || group.length % 2))
    throw new Unreadable(`this row is not hex. ${ADVICE}`, index);
  const bytes = bytesOfDigits(groups.join(""));
  const reversed = (): Uint8Array => Uint8Array.from(groups.flatMap((group) => [...bytesOfDigits(group).reverse()]));
  if (text.trim() !== textOf(bytes) && text.trim() === textOf(reversed()))
    throw new Unreadable("xxd -e has reversed the bytes. Make the dump without it.", index);
  return bytes;
}

/** The bytes in a cell of od or hexdump, and its radix, by its digits. Their words are little-endian. */
const CELLS: Record<number, [size: number, radix: number]> = {
  2: [1, 16],
  3: [1, 8],
  4: [2, 16],
  6: [2, 8],
  8: [4, 16],
};

function cellsOf(rest: string, index: number): Pick<Row, "bytes" | "cell"> {
  const beforeText = rest.replace(/\s[|>].*/, "");
  const isSpread = /^(\s\s[\da-f]{2})+\s*$/i.test(beforeText);
  const cells = ((isSpread ? undefined : SINGLES.exec(rest)?.[1]) ?? beforeText).match(/\S+/g) ?? [];
  const digits = cells[0]?.length ?? 2;
  const [cell = 0, radix = 0] = CELLS[digits] ?? [];
  const values = cells.map((text) => (text.length === digits ? Number((radix === 8 ? "0o" : "0x") + text) : NaN));
  if (!values.every((value) => value < 256 ** cell))
    throw new Unreadable(`this row is neither hex nor octal. ${ADVICE}`, index);
  const bytes = new Uint8Array(values.length * cell).map(
    (_, at) => values[Math.floor(at / cell)]! >>> (8 * (at % cell)),
  );
  return { bytes, cell };
}

/** Lines without an offset, such as a prompt or a packet's title, are passed over. */
function rowsOf(lines: string[]): Row[] {
  const rows: Row[] = [];
  let afterStar = false;
  for (const [index, line] of lines.entries()) {
    afterStar ||= line.trim() === "*";
    const [, indent = "", offset, colon, rest = ""] = ROW.exec(line) ?? [];
    if (!offset) continue;
    const cells = colon ? { bytes: xxdBytes(rest, index), cell: 1 } : cellsOf(rest, index);
    rows.push({ index, indent, offset, afterStar, ...cells });
    afterStar = false;
  }
  if (afterStar)
    throw new Unreadable('the dump ends in "*", without the offset that says how much is left out.', lines.length - 1);
  return rows;
}

/** The bytes that each row stands for, if the offsets have this radix. Or else the index of the first row that does not fit. */
function sizesIn(rows: Row[], radix: number): number[] | number {
  const sizes = rows.map(({ bytes }) => bytes.length);
  const latest = new Map<string, number>();
  const offsetOf = ({ offset }: Row): number => Number({ 8: "0o", 10: "", 16: "0x" }[radix] + offset);
  for (const [index, row] of rows.entries()) {
    const before =
      latest.get(row.indent) ?? (offsetOf(row) === 0 ? undefined : latest.size > 0 ? index - 1 : undefined);
    latest.set(row.indent, index);
    if (before === undefined || offsetOf(row) === 0) continue;
    const { bytes, cell } = rows[before]!;
    const size = offsetOf(row) - offsetOf(rows[before]!);
    const isEnd = row.bytes.length === 0;
    const fits = row.afterStar
      ? size > bytes.length && size % bytes.length === 0
      : size === bytes.length || (isEnd && size < bytes.length && size > bytes.length - cell);
    if (!fits) return index;
    sizes[before] = size;
  }
  return sizes;
}

function sizesOf(rows: Row[]): number[] {
  const readings = [16, 8, 10].map((radix) => sizesIn(rows, radix));
  const [sizes, other] = readings.filter((reading) => typeof reading !== "number");
  if (!sizes) {
    const { index, offset } = rows[Math.max(...(readings as number[]))]!;
    throw new Unreadable(`the offset ${offset} does not follow from the row before. A row is missing or cut.`, index);
  }
  // Seven digits are octal in od and hex in hexdump.
  const unsure = rows.find(({ offset }, index) => offset.length === 7 && other && other[index] !== sizes[index]);
  if (unsure)
    throw new Unreadable('the offsets do not say how much "*" leaves out. Make the dump with -v.', unsure.index + 1);
  if (sizes.reduce((sum, size) => sum + size, 0) > LONGEST_TEXT)
    throw new Unreadable("A dump may hold 256 MB at most.");
  return sizes;
}

/** A dump is one run of bytes, as its binary is. Another starts at the offset 0, or with the other side's turn. */
export function* dumpEvents(lines: string[]): Iterable<Event> {
  const rows = rowsOf(lines);
  const sizes = sizesOf(rows);
  const hasTwoSides = new Set(rows.filter(({ offset }) => /^0+$/.test(offset)).map(({ indent }) => indent)).size > 1;
  for (const [index, { bytes, indent }] of rows.entries()) {
    const next = rows[index + 1];
    const isLast = !next || /^0+$/.test(next.offset) || (hasTwoSides && (next.indent !== indent || bytes.length < 16));
    for (let at = 0; at < sizes[index]!; at += CHUNK) {
      const run = new Uint8Array(Math.min(CHUNK, sizes[index]! - at));
      yield { is: "bytes", bytes: run.map((_, i) => bytes[(at + i) % bytes.length]!) };
    }
    if (isLast) yield { is: "bytes", bytes: new Uint8Array(), ends: "message" };
  }
}
