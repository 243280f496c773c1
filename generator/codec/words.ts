// Which fields share a load or a store, and which bits go where.
import { binary, joined, masked, type Expr } from "./ir.ts";
import { isSwapped, type Order } from "./shape.ts";

const WORD_BITS = 32;

/** One number on the wire. */
export interface Field {
  offset: number;
  bits: number;
  order: Order;
  pieces: Piece[];
  /** In an encoder, its low and high 32 bits, with nothing set above its width. */
  halves?: Expr[];
}

/** One load or store: one to four whole bytes or, away from a known byte boundary, up to 32 bits. */
export interface Word {
  offset: number;
  bits: number;
  /** Its first bits on the wire are its highest. */
  bigEndian: boolean;
  pieces: Piece[];
}

/** The bits that a field and a word share. A piece lies within one 32-bit half of its field. */
interface Piece {
  field: Field;
  word: Word;
  bits: number;
  inField: number;
  inWord: number;
}

/** Covers adjacent fields with words. `aligned` says that offsets count from a byte boundary. */
export function wordsOf(fields: Field[], aligned: boolean): Word[] {
  if (fields.length === 0) return [];
  const words = aligned ? byteWords(fields) : looseWords(fields);
  let first = 0;
  for (const field of fields) {
    while (field.offset >= endOf(words[first]!)) first++;
    let last = first;
    while (endOf(field) > endOf(words[last]!)) last++;
    cover(field, words.slice(first, last + 1), aligned);
  }
  return words;
}

export const endOf = ({ offset, bits }: Field | Word): number => offset + bits;

const wordAt = (offset: number, bits: number): Word => ({ offset, bits, bigEndian: false, pieces: [] });

/** Each word ends at the first byte boundary that splits no field, so a field on its own bytes needs no shift. */
function byteWords(fields: Field[]): Word[] {
  const boundaries = new Set(fields.map((field) => field.offset));
  const end = endOf(fields.at(-1)!);
  const words: Word[] = [];
  for (let offset = fields[0]!.offset & ~7; offset < end; offset = endOf(words.at(-1)!)) {
    let bits = 8;
    while (bits < WORD_BITS && offset + bits < end && !boundaries.has(offset + bits)) bits += 8;
    words.push(wordAt(offset, bits));
  }
  return words;
}

/** Each word takes as many whole fields as fit, since it costs a call. */
function looseWords(fields: Field[]): Word[] {
  const words: Word[] = [];
  for (const { offset, bits } of fields) {
    const last = words.at(-1);
    if (last && last.bits + bits <= WORD_BITS) last.bits += bits;
    else words.push(wordAt(offset, Math.min(bits, WORD_BITS)));
    if (bits > WORD_BITS) words.push(wordAt(offset + WORD_BITS, bits - WORD_BITS));
  }
  return words;
}

/** Cuts a field into pieces of the words that hold it. */
function cover(field: Field, words: Word[], aligned: boolean): void {
  const { order } = field;
  const swapped = isSwapped(field.bits, order);
  // A swapped number on bytes of its own has its words to itself, so they can simply be loaded the other way round.
  const flipped = swapped && aligned && field.offset % 8 === 0;
  const highFirst = (order.bitOrder === "msb") !== flipped;
  const run = swapped && !flipped ? 8 : field.bits;
  for (const word of words) {
    word.bigEndian = highFirst;
    const end = Math.min(endOf(field), endOf(word));
    for (let at = Math.max(field.offset, word.offset); at < end;) {
      const sent = at - field.offset;
      const inRun = sent % run;
      const runBase = highFirst ? sent - inRun : field.bits - run - (sent - inRun);
      // The field's bit at `at`. From there the bits go up, or down, to the end of the run or of a 32-bit half.
      const bit = runBase + (highFirst ? run - 1 - inRun : inRun);
      const bits = Math.min(end - at, run - inRun, highFirst ? (bit % WORD_BITS) + 1 : WORD_BITS - (bit % WORD_BITS));
      const inWord = highFirst ? endOf(word) - at - bits : at - word.offset;
      const piece: Piece = { field, word, bits, inField: highFirst ? bit + 1 - bits : bit, inWord };
      field.pieces.push(piece);
      word.pieces.push(piece);
      at += bits;
    }
  }
}

/** A word's value. A piece needs a mask, unless nothing of its field is above it or a store of whole bytes cuts that off. */
export function packed(word: Word, wholeBytes: boolean): Expr {
  const terms = word.pieces.map(({ field, bits, inField, inWord }) => {
    const part = binary(field.halves![inField >> 5]!, ">>", inField % WORD_BITS);
    const isTop = inField + bits === field.bits || (inField + bits) % WORD_BITS === 0;
    const isCutOff = wholeBytes && inWord + bits === word.bits && typeof part !== "number";
    return binary(isTop || isCutOff ? part : masked(part, bits), "<<", inWord);
  });
  const isConstant = (term: Expr): boolean => typeof term === "number";
  return joined("|", [...terms.filter((term) => !isConstant(term)), joined("|", terms.filter(isConstant))]);
}

/** A field's low and, if it has them, high 32 bits. */
export function unpacked(field: Field, load: (word: Word) => Expr): Expr[] {
  const halves: Expr[][] = field.bits > WORD_BITS ? [[], []] : [[]];
  for (const { word, bits, inField, inWord } of field.pieces)
    halves[inField >> 5]!.push(binary(masked(binary(load(word), ">>", inWord), bits), "<<", inField % WORD_BITS));
  return halves.map((terms) => joined("|", terms));
}
