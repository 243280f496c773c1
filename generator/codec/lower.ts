import { width } from "../model/integers.ts";
import type { Type } from "../model/types.ts";
import { lowerOptional, lowerSentinel, lowerTag, lowerUnion, lowerVersions, type Tags } from "./choices.ts";
import { exactValue, expectConstant } from "./constants.ts";
import { Cursor } from "./cursor.ts";
import type { Frame } from "./frame.ts";
import { binary, variable, type Direction, type Expr, type Routine, type Value } from "./ir.ts";
import { ANY_TEXT, lowerAnyText, lowerArray, lowerLength, lowerList, type Lengths } from "./lists.ts";
import { fixedBits, isCalled, phaseAfter, type Phase } from "./measure.ts";
import { capacityOf, LayoutError, Place } from "./place.ts";
import { lowerPlaced } from "./placed.ts";
import { checkMember, decodeScalar, encodeScalar, memberIn } from "./scalars.ts";
import type { Callee, Shape } from "./shape.ts";
import { share } from "./share.ts";

/** A message or a record: a value that has a buffer to itself. */
export interface Entry {
  name: string;
  type: Type;
  /** Its wire, by version. The first is the current layout. */
  layouts: Map<number, Shape>;
  id?: number | undefined;
  frame?: Frame | undefined;
}

export interface Program {
  entries: Routine[];
  /** The functions that entries share, each before those that call it. */
  shared: Routine[];
}

/** Lowers entries that may share functions. With `inline`, they share none. May throw a `LayoutError`. */
export function lower(entries: Entry[], direction: Direction, inline = false): Program {
  const { shapes, callees } = share(entries, inline);
  const calls: Calls = new Map();
  const routines = entries.map(({ name, type, layouts, id, frame }, index): Routine => {
    const versions = layouts.size > 1 ? [...layouts.keys()] : undefined;
    const routine: Routine = {
      name,
      direction,
      root: new Place(type),
      body: [],
      entry: true,
      id: id && id & 0xff,
      frame,
      versions,
    };
    new Lowering(routine, 0, calls).lower(shapes[index]!);
    if (!frame || frame.can || direction === "encode") return routine;
    return {
      ...routine,
      fields: routine,
      body: [
        ...(frame.envelope.stuffing ? [{ op: "unstuff", frame } as const] : []),
        { op: "open", frame },
        { op: "forward", routine },
      ],
    };
  });
  // Callers come first, so each function knows the phases that it starts at. If they agree, its offsets are constants.
  const shared = callees.flatMap((callee) => {
    if (!calls.has(callee)) return [];
    const { routine, phases } = calls.get(callee)!;
    const lowering = new Lowering(routine, phases.size === 1 ? [...phases][0] : undefined, calls);
    lowering.order = callee.order;
    // A caller's own length check covers a type of fixed size.
    lowering.covered = fixedBits(callee.shape) !== undefined;
    if (!callee.anyText) return lowering.lower(callee.shape);
    lowerAnyText(lowering, routine.root);
    return Object.assign(routine, { body: [...lowering.result(), { op: "return" }] });
  });
  return { entries: routines, shared: shared.reverse() };
}

/** One layout of one value, for the interpreter. */
export function lowerAlone(type: Type, shape: Shape, direction: Direction, id?: number): Routine {
  return lower([{ name: "", type, layouts: new Map([[0, shape]]), id }], direction).entries[0]!;
}

type Calls = Map<Callee, { routine: Routine; phases: Set<Phase> }>;

/** A type that has no name gets one such as "text32" or "poseList4". */
function nameOf(type: Type): string {
  if (type.name !== undefined) return type.name;
  if (type.kind === "list") return `${nameOf(type.item)}List${type.max}`;
  if (type.kind === "array") return `${nameOf(type.item)}Array${type.length}`;
  return type.kind + (type.kind === "text" || type.kind === "bytes" ? type.max || "" : "");
}

/** Lowers one function. */
export class Lowering extends Cursor {
  lengths: Lengths = new Map();
  readonly tags: Tags = new Map();
  private readonly calls: Calls;
  /** The sequences that are being lowered, outermost first, and how far each has got. */
  private readonly open: { parts: Shape[]; index: number }[] = [];

  constructor(routine: Routine, phase: Phase, calls: Calls) {
    super(routine, phase);
    this.calls = calls;
  }

  lower(shape: Shape): Routine {
    const { routine } = this;
    // An order that covers the whole message also covers its last padding.
    if (routine.entry && shape.kind === "ordered") this.order = { ...this.order, ...shape.orders };
    if (!this.add(shape, routine.root, true)) this.finish(false);
    const size = routine.entry && this.direction === "encode" ? this.size() : undefined;
    this.emit({ op: "return", size: size !== undefined && routine.frame ? this.seal(routine.frame, size) : size });
    routine.body = this.result();
    return routine;
  }

  /** Gives the size of the frame on the line. */
  private seal(frame: Frame, size: Expr): Expr {
    if (frame.can) return size;
    this.emit({ op: "seal", frame, size });
    if (!frame.envelope.stuffing) return size;
    const stuffed = variable("stuffed", "size");
    this.emit({ op: "stuff", frame, size, variable: stuffed });
    this.check(binary(stuffed, "==", 0), "NO_ROOM");
    return stuffed;
  }

  private size(): Expr {
    this.flush();
    return this.byteAt();
  }

  /** The end of the value. In an entry nothing may follow, and the last byte is padded. */
  finish(inBranch: boolean): void {
    if (!this.routine.entry) return this.share();
    // A CAN sender may fill its frame up.
    if (this.direction === "decode" && !this.routine.frame?.can) this.reserveNoMore();
    this.pad(this.routine.root);
    if (this.direction === "encode" && (inBranch || this.position.from === "bit")) this.settle(0, false);
  }

  /** The bytes from the end of the shape being added to the end of the message, if their number is fixed. */
  bytesAfter(): number | undefined {
    let bits = 0;
    for (const part of this.open.toReversed().flatMap(({ parts, index }) => parts.slice(index + 1))) {
      const size = part.kind === "pad" ? -bits & 7 : fixedBits(part);
      if (size === undefined) return undefined;
      bits += size;
    }
    return this.loops === 0 ? Math.ceil(bits / 8) : undefined;
  }

  /** In an encoder, fetches a value. */
  take(place: Place): void {
    if (this.direction === "encode" && !place.skipped) this.later(() => this.emit({ op: "take", place }));
  }

  /** In a decoder, sets a place or, with no value, says that branches will. */
  set(place: Place, value?: Value): void {
    if (this.direction === "encode" || place.skipped) return;
    this.later(() => this.emit(value ? { op: "set", place, value } : { op: "declare", place }));
  }

  /** Returns true if it has also finished the value. A choice does that when it is `last`, to keep offsets constant. */
  add(shape: Shape, place: Place, last = false): boolean {
    switch (shape.kind) {
      case "scalar":
        this.scalar(shape, place);
        return false;
      case "constant":
        this.constant(shape.bits, shape.raw, place, shape.error);
        return false;
      case "pad":
        this.pad(place);
        return false;
      case "implied": {
        const value = exactValue(place.type, shape.value);
        if (this.direction === "encode") this.later(() => expectConstant(this, place, value));
        else this.set(place, { is: "literal", value });
        return false;
      }
      case "sequence":
        return this.sequence(shape.parts, place, last);
      case "struct": {
        this.take(place);
        const ended = this.sequence(shape.parts, place, last);
        this.set(place, { is: "struct" });
        return ended;
      }
      case "placed":
        lowerPlaced(this, shape, place);
        return false;
      case "within":
        return this.add(shape.shape, place.step(shape.step), last);
      case "skip":
        return this.add(shape.shape, place.skip(shape.type, shape.name), last);
      case "ordered":
        return this.ordered(shape, place, last);
      case "array":
        lowerArray(this, shape, place);
        return false;
      case "length":
        lowerLength(this, shape, place);
        return false;
      case "list":
        return lowerList(this, shape, place, last);
      case "optional":
        return lowerOptional(this, shape.value, place, last);
      case "sentinel":
        lowerSentinel(this, shape, place);
        return false;
      case "tag":
        lowerTag(this, shape, place);
        return false;
      case "union":
        return lowerUnion(this, shape, place, last);
      case "versions":
        return lowerVersions(this, shape, place, last);
      case "call":
        if (!isCalled(shape)) return this.add(shape.callee.shape, place, last);
        this.call(shape.callee, place);
        return false;
    }
  }

  private scalar({ bits, codec }: Shape & { kind: "scalar" }, place: Place): void {
    const encode = (): Expr[] => {
      this.emit({ op: "take", place });
      const member = place.type.kind === "enum" ? this.keep(place.name, memberIn(place)) : 0;
      if (member !== 0) checkMember(this, member, place);
      return encodeScalar(this, codec, bits, place, member);
    };
    this.field(bits, {
      place,
      is: "value",
      encode,
      decode: (halves) => decodeScalar(this, codec, bits, place, halves),
    });
  }

  private call(callee: Callee, place: Place): void {
    if (!this.calls.has(callee)) {
      const type: Type = callee.anyText ? { kind: "text", max: 0 } : callee.type;
      const root = new Place(type, callee.skipped ? { to: "skipped", name: undefined } : { to: "root" });
      const routine = {
        name: nameOf(type),
        direction: this.direction,
        root,
        body: [],
        entry: false,
        frame: callee.frame,
        parameters: callee.anyText ? [...ANY_TEXT] : [],
      };
      this.calls.set(callee, { routine, phases: new Set() });
    }
    const { routine, phases } = this.calls.get(callee)!;
    const bits = fixedBits(callee.shape);
    if (bits === undefined) this.endRun();
    else this.reserve(bits);
    this.share();
    const args = callee.anyText ? [capacityOf(place), width(capacityOf(place))] : [];
    this.emit({ op: "call", routine, place, args });
    const { from, offset, phase } = this.position;
    phases.add(phase);
    const stays = from !== "bit" && bits !== undefined;
    const after = { phase: phaseAfter(callee.shape, phase), shared: true };
    this.position = stays ? { from, offset: offset + bits, ...after } : { from: "bit", offset: 0, ...after };
  }

  private sequence(parts: Shape[], place: Place, last: boolean): boolean {
    const progress = { parts, index: 0 };
    let ended = false;
    this.open.push(progress);
    for (; progress.index < parts.length; progress.index++) {
      ended = this.add(parts[progress.index]!, place, last && progress.index === parts.length - 1);
    }
    this.open.pop();
    return ended;
  }

  private ordered({ orders, shape }: Shape & { kind: "ordered" }, place: Place, last: boolean): boolean {
    const outer = this.order;
    const turns = orders.bitOrder !== undefined && orders.bitOrder !== outer.bitOrder;
    const atBoundary = (where: string): void => {
      if (!turns) return;
      this.flush();
      if (this.phase === 0) return;
      const fix = "Give the bit order to a struct of fields that fill whole bytes.";
      throw new LayoutError(place, `It has its own bit order, but ${where} inside a byte.`, fix);
    };
    atBoundary("starts");
    this.order = { ...outer, ...orders };
    const ended = this.add(shape, place, last && !turns);
    this.order = outer;
    atBoundary("ends");
    return ended;
  }
}
