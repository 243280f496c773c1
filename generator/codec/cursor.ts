import { Body } from "./body.ts";
import { binary, BIT, convert, halvesOf, joined, LIMIT, POS, variable } from "./ir.ts";
import type { Direction, Expr, Note, Routine, Statement, Variable } from "./ir.ts";
import { shift, type Phase } from "./measure.ts";
import type { Place } from "./place.ts";
import { NATIVE, type Order } from "./shape.ts";
import { endOf, packed, unpacked, wordsOf, type Field, type Word } from "./words.ts";

/** Where generated code stands in the buffer. */
export interface Position {
  /** What `offset` counts from: the first byte, `POS` or `BIT`. */
  from: "start" | "pos" | "bit";
  offset: number;
  phase: Phase;
  /** Whether `BIT` is at the position too. */
  shared: boolean;
}

/** A field's part in a codec. Only the function for the codec's direction is called. */
export interface FieldCodec extends Pick<Note, "place" | "is" | "raw"> {
  /** Checks the value, and gives its halves. */
  encode(): Expr[];
  decode(halves: Expr[]): void;
}

/** The one length check for a run of fields. It goes in front of them, once the run has ended. */
interface Run {
  block: Statement[];
  index: number;
  start: Position;
  bits: number;
  /** The bytes of a list's items, which come first. */
  items: Expr;
  exact: boolean;
  id: boolean;
}

/** Holds the fields of small items, in place of the buffer. */
export interface Register {
  /** Its first bit's position in the buffer. */
  at: Expr;
  bits: Variable;
  write(value: Expr): void;
}

/**
 * A body that knows its position in the buffer. It holds fields back so that neighbours share a load or a store,
 * and stretches one length check over each run of them.
 */
export class Cursor extends Body {
  readonly direction: Direction;
  order = NATIVE;
  position: Position;
  /** Whether a length check that has been made covers all that is read or written. */
  covered = false;
  register: Register | undefined;
  /** Whether fields come in any order, so that a store must keep all other bits of its bytes. */
  overlays = false;
  protected readonly routine: Routine;
  private readonly top = this.statements;
  private held: ((Field & FieldCodec) | (() => void))[] = [];
  private run: Run | undefined;
  private posDeclared: "no" | "in place" | "at the top" = "no";

  /** A routine that is not an entry starts at `phase`. */
  constructor(routine: Routine, phase: Phase) {
    super();
    this.routine = routine;
    this.direction = routine.direction;
    this.position = { from: routine.entry ? "start" : "bit", offset: 0, phase, shared: true };
    if (routine.id === undefined) return;
    this.reserve(8);
    this.run!.id = this.direction === "decode";
    if (this.direction === "encode") this.emit({ op: "store", at: 0, bytes: 1, bigEndian: false, value: { op: "id" } });
    this.skip(8);
  }

  get phase(): Phase {
    return this.position.phase;
  }

  field(bits: number, codec: FieldCodec): void {
    if (bits > 0) this.useBytes();
    this.reserve(bits);
    const { from, offset, phase } = this.position;
    this.held.push({ ...codec, offset, bits, order: this.order, pieces: [] });
    if (bits > 0) this.position = { from, offset: offset + bits, phase: shift(phase, bits), shared: from === "bit" };
  }

  /** An encoder writes it. A decoder refuses anything else with `error` or, without that, ignores it. */
  constant(bits: number, raw: bigint, place: Place, error?: Parameters<Body["check"]>[1]): void {
    this.field(bits, {
      place,
      is: error === "PADDING" ? "padding" : error ? "constant" : "reserved",
      raw,
      encode: () => halvesOf(raw, bits),
      decode: (halves) => error && this.check(differs(halves, raw, bits), error, place),
    });
  }

  /** Runs `write` after the fields so far, without parting them from those that follow. It must not touch the wire. */
  later(write: () => void): void {
    this.held.push(write);
  }

  note(is: Note["is"], place: Place, bits: Expr, offset = this.position.offset): Note {
    const { from } = this.position;
    const base = this.register?.at ?? (from === "bit" ? BIT : from === "pos" ? binary(POS, "*", 8) : 0);
    const fixed = from === "bit" || this.register ? {} : { fixed: { from, offset } };
    return { op: "note", place, is, at: binary(base, "+", offset), ...fixed, bits, order: this.order };
  }

  override flush(): void {
    const held = this.held;
    if (held.length === 0) return;
    this.held = [];
    const fields = held.filter((each) => typeof each === "object").filter(({ bits }) => bits > 0);
    const aligned = this.position.from !== "bit" && !this.register;
    const words = wordsOf(fields, aligned);
    const loaded = new Map<Word, Expr>();
    /** How far words have moved `BIT`; or where a register's item starts. */
    let moved = this.register ? (fields[0]?.offset ?? 0) : 0;
    const move = (word: Word): void => void (moved += aligned || this.register ? 0 : word.bits);
    const load = (word: Word): Expr => loaded.get(word) ?? loaded.set(word, this.load(word, aligned)).get(word)!;
    let next = 0;
    for (const each of held) {
      if (typeof each === "function") each();
      else if (each.bits === 0) void (this.direction === "encode" ? each.encode() : each.decode([0]));
      else {
        this.emit({
          ...this.note(each.is, each.place, each.bits, each.offset - moved),
          order: each.order,
          raw: each.raw,
        });
        if (this.direction === "decode") {
          // Words are loaded in the order of the wire, whatever the order of a field's pieces.
          for (; words[next] && words[next]!.offset < endOf(each); move(words[next++]!)) load(words[next]!);
          each.decode(unpacked(each, load));
          continue;
        }
        each.halves = each.encode();
        const end = each === fields.at(-1) ? Infinity : endOf(each);
        for (; words[next] && endOf(words[next]!) <= end; move(words[next++]!))
          this.store(words[next]!, aligned, words[next]!.offset < fields[0]!.offset);
      }
    }
    if (this.position.from === "bit") this.position = { ...this.position, offset: 0 };
  }

  private load({ offset, bits, bigEndian, pieces }: Word, aligned: boolean): Expr {
    if (this.register) return this.register.bits;
    if (aligned) {
      const value: Expr = { op: "load", at: this.byteAt(offset), bytes: bits / 8, bigEndian };
      return pieces.length > 1 ? this.keep("word", value) : value;
    }
    const word = variable("word", "word", bits);
    this.emit({ op: "read", variable: word, bits, bigEndian });
    return word;
  }

  /** Each store clears the rest of its last byte. `merges` says that its first byte holds earlier fields. */
  private store(word: Word, aligned: boolean, merges: boolean): void {
    const { bits, bigEndian } = word;
    const own = packed(word, aligned);
    if (this.register) return this.register.write(own);
    if (!aligned) return this.emit({ op: "write", value: own, bits, bigEndian });
    const at = this.byteAt(word.offset);
    if (this.overlays) {
      const isWhole = word.pieces.reduce((sum, piece) => sum + piece.bits, 0) === bits;
      const value = isWhole ? own : binary({ op: "load", at, bytes: bits / 8, bigEndian }, "|", own);
      return this.emit({ op: "store", at, bytes: bits / 8, bigEndian, value });
    }
    if (merges && bits === 8 && own === 0) return;
    const kept = merges ? binary({ op: "load", at, bytes: 1, bigEndian }, "<<", bigEndian ? bits - 8 : 0) : 0;
    this.emit({ op: "store", at, bytes: bits / 8, bigEndian, value: binary(kept, "|", own) });
  }

  /** The index of the byte that holds an offset. */
  byteAt(offset = this.position.offset, { from } = this.position): Expr {
    return from === "bit"
      ? binary(binary(BIT, "+", offset), "/", 8)
      : binary(from === "pos" ? POS : 0, "+", offset >> 3);
  }

  /** Passes over bits without a load or a store. */
  skip(bits: number): void {
    this.flush();
    const { from, offset, phase } = this.position;
    if (from === "bit") this.assign(BIT, binary(BIT, "+", bits));
    const moved = from === "bit" ? offset : offset + bits;
    this.position = { from, offset: moved, phase: shift(phase, bits & 7), shared: from === "bit" };
  }

  /** Goes on from a number of bits past the start. A field that follows the last one still shares its words. */
  seek(offset: number, order: Order): void {
    if (offset !== this.position.offset || order !== this.order) this.flush();
    this.order = order;
    this.position = { from: "start", offset, phase: offset % 8, shared: false };
  }

  /** Goes on from `POS`, which is set to a byte's index. */
  moveTo(byte: Expr, phase = 0): void {
    const isFirst = this.posDeclared === "no";
    if (isFirst) this.posDeclared = this.statements === this.top ? "in place" : "at the top";
    if (isFirst && this.posDeclared === "in place")
      this.emit({ op: "let", variable: POS, value: convert("size", byte) });
    else this.assign(POS, convert("size", byte));
    this.position = { from: "pos", offset: phase, phase, shared: false };
  }

  /** Leaves `BIT` for `POS` if the phase is known, since whole bytes are faster. */
  useBytes(): void {
    const { from, phase } = this.position;
    if (from !== "bit" || phase === undefined) return;
    this.moveTo(this.byteAt(), phase);
    this.position.shared = true;
  }

  /** Brings `BIT` up to the position. */
  share(): void {
    this.flush();
    const { from, offset, shared } = this.position;
    if (!shared) this.assign(BIT, binary(from === "pos" ? binary(convert("word", POS), "*", 8) : 0, "+", offset));
    this.position = { ...this.position, shared: true };
  }

  /** Takes the position that all the ways to a point agree on: `BIT` if the phase is unknown or `inBits`, else `POS`. */
  settle(phase: Phase, inBits: boolean): void {
    this.flush();
    if (phase !== undefined && !inBits) return this.moveTo(this.byteAt(), phase);
    this.share();
    this.position = { from: "bit", offset: 0, phase, shared: true };
  }

  pad(place: Place): void {
    if (this.phase !== undefined)
      return this.phase > 0 ? this.constant(8 - this.phase, 0n, place, "PADDING") : undefined;
    this.flush();
    if (this.direction === "decode") {
      this.emit(this.note("padding", place, binary(binary(8, "-", binary(BIT, "&", 7)), "&", 7)));
      this.check(binary({ op: "padding", bigEndian: this.order.bitOrder === "msb" }, "!=", 0), "PADDING", place);
    }
    this.moveTo(this.byteAt(7));
    if (!this.covered) this.endRun();
  }

  /** Makes sure that a length check covers the next bits. */
  reserve(bits: number): void {
    if (bits > 0 && !this.covered) this.openRun().bits += bits;
  }

  /** Starts a length check that covers a list's items, and whatever of fixed size follows them. */
  reserveItems(bytes: Expr): void {
    if (bytes === 0) return;
    this.endRun();
    this.useBytes();
    this.openRun().items = bytes;
  }

  /** Makes a decoder refuse any bytes after the position's. */
  reserveNoMore(): void {
    this.openRun().exact = true;
  }

  /** Runs `write` with no length checks, because the open one covers all that it reads or writes. */
  withoutChecks(write: () => void): void {
    const before = this.covered;
    this.covered = true;
    write();
    this.covered = before;
  }

  private openRun(): Run {
    const { statements: block, position: start } = this;
    return (this.run ??= { block, index: block.length, start, bits: 0, items: 0, exact: false, id: false });
  }

  /** Ends the run of the open length check, before something whose size it cannot know. */
  endRun(): void {
    this.flush();
    const { run } = this;
    this.run = undefined;
    run?.block.splice(run.index, 0, ...this.nested(() => this.checkLength(run)));
  }

  private checkLength({ start, bits, items, exact, id }: Run): void {
    const needed = binary(this.byteAt(start.offset + bits + 7, start), "+", items);
    if (id) return this.emit({ op: "expect", size: needed as number, exact });
    // An earlier check has covered the byte that the run starts in.
    if (items === 0 && bits <= (start.phase === undefined ? 0 : -start.phase & 7))
      return this.branch(exact ? binary(LIMIT, ">", needed) : 0, [{ op: "fail", code: "EXTRA_BYTES", from: needed }]);
    const { frame } = this.routine;
    if (this.direction === "encode" && frame?.limited) this.check(binary(needed, ">", frame.size.max), "TOO_LONG");
    if (!exact) return this.emit({ op: "need", size: needed });
    const size = this.keep("size", needed);
    this.branch(binary(LIMIT, "!=", size), [
      { op: "need", size },
      { op: "fail", code: "EXTRA_BYTES", from: size },
    ]);
  }

  result(): Statement[] {
    this.endRun();
    return this.posDeclared === "at the top" ? [{ op: "let", variable: POS, value: 0 }, ...this.top] : this.top;
  }
}

export function differs(halves: Expr[], raw: bigint, bits: number): Expr {
  return joined(
    "||",
    halvesOf(raw, bits).map((half, index) => binary(halves[index]!, "!=", half)),
  );
}
