import { capacityOf, type Index, type Place } from "../../layout/place.ts";
import type {
  Align,
  Block,
  Copy,
  Either,
  Forbid,
  Implied,
  Leaf,
  Loop,
  Move,
  Need,
  Op,
  Plan,
  Point,
  Switch,
} from "../../layout/plan.ts";
import type { ErrorCode } from "../../model/errors.ts";
import type { Range } from "../../model/integers.ts";
import { LIMITS } from "../../model/sizes.ts";
import { sum, type Code } from "./code.ts";
import type { CodecSyntax } from "./syntax.ts";

const INDEX_NAMES = Array.from({ length: LIMITS.depth + 1 }, (_, depth) => "ijk"[depth] ?? `i${depth}`);

/** `from` is the first index, if the items before it are done. */
type Limit = { count: string | number; from?: string } | { test: string };

/** What the four codec printers share: the order of ops, and the arithmetic of the cursor. */
export abstract class PlanPrinter {
  readonly code: Code;
  readonly syntax: CodecSyntax;
  /** The cursor variables that the function has to declare. */
  readonly uses = { pos: false, bit: false };
  protected readonly plan: Plan;
  private readonly indexes: string[] = [];

  constructor(plan: Plan, code: Code, syntax: CodecSyntax) {
    this.plan = plan;
    this.code = code;
    this.syntax = syntax;
  }

  /** Where the message starts in the buffer: a variable, or nothing for 0. */
  protected abstract readonly origin: string;

  /** Ends the function with an error if the test holds. */
  abstract refuse(test: string, code: ErrorCode, place?: Place): void;

  protected abstract need(op: Need): void;
  protected abstract block(op: Block): void;
  protected abstract loop(op: Loop): void;
  protected abstract copy(op: Copy): void;
  protected abstract either(op: Either): void;
  protected abstract choose(op: Switch): void;
  protected abstract constantValue(op: Implied | Forbid): void;

  /** As `refuse`, for more items than a list holds. */
  refuseLength(test: string, place: Place, _limit = capacityOf(place)): void {
    this.refuse(test, "TOO_LONG", place);
  }

  ops(ops: Op[]): void {
    for (const op of ops) this.op(op);
  }

  private op(op: Op): void {
    switch (op.op) {
      case "need":
        return this.need(op);
      case "block":
        return this.block(op);
      case "move":
        return this.move(op);
      case "align":
        return this.align(op);
      case "loop":
        return this.loop(op);
      case "copy":
        return this.copy(op);
      case "skip":
        return this.advance(op.cursor, sum(op.offset / 8, this.numberOf(op.count)));
      case "either":
        return this.either(op);
      case "switch":
        return this.choose(op);
      case "implied":
      case "forbid":
        return this.constantValue(op);
      case "agree": {
        const test = op.counts.map((count) => this.numberOf(count)).join(` ${this.syntax.notEqual} `);
        return this.refuse(test, "BAD_LENGTH", op.counts[1].place);
      }
    }
  }

  /** An encoder has nothing to write: each store clears the rest of its last byte. */
  private align({ offset, bigEndian, place }: Align): void {
    const { syntax } = this;
    if (this.plan.direction === "decode")
      this.refuse(`!${syntax.isPadding(sum("bit", offset), bigEndian)}`, "PADDING", place);
    this.advance("bit", syntax.divide(sum("bit", offset + 7), 8));
  }

  private move({ cursor, offset, to }: Move): void {
    if (to === "byte")
      return this.advance(cursor, cursor === "bit" ? this.syntax.divide(sum("bit", offset), 8) : sum(offset >> 3));
    this.uses.pos = this.uses.bit = true;
    this.code.line(`bit ${cursor === "bit" ? "+=" : "="} ${offset};`);
  }

  private advance(from: Point["cursor"], bytes: string): void {
    this.uses.pos = true;
    if (bytes === "0") return;
    this.code.line(
      from === "start" && !this.origin ? `pos = ${bytes};` : bytes === "1" ? "pos++;" : `pos += ${bytes};`,
    );
  }

  /** The index in the buffer of the byte that holds a `start` or `byte` point. */
  byteAt({ cursor, offset }: Point | { cursor: Block["cursor"]; offset: number }): string {
    if (cursor !== "start") this.uses.pos = true;
    return sum(cursor === "start" ? this.origin : "pos", offset >> 3);
  }

  /** The length that the buffer must have to pass a check. */
  protected sizeFor({ cursor, offset, items }: Need): string {
    const fixed =
      cursor === "bit"
        ? sum("pos", term(this.syntax.divide(sum("bit", offset + 7), 8)))
        : this.byteAt({ cursor, offset: offset + 7 });
    return sum(fixed === "0" ? "" : fixed, items ? term(this.bytesOf(this.numberOf(items.count), items.bits)) : "");
  }

  /** In an encoder, refuses a frame that has grown past what its envelope holds. */
  protected limitFrame(need: Need): void {
    const { frame } = this.plan;
    if (frame?.limited && (need.items || need.cursor !== "start" || need.offset > frame.size.max * 8)) {
      this.refuse(`${this.sizeFor(need)} > ${sum(this.origin, frame.size.max)}`, "TOO_LONG");
    }
  }

  /** The bytes that `count` items take. */
  bytesOf(count: string, itemBits: number): string {
    const times = (factor: number): string => (factor === 1 ? count : `${count} * ${factor}`);
    return itemBits % 8 ? this.syntax.divide(`${times(itemBits)} + 7`, 8) : times(itemBits / 8);
  }

  /** The items that fit in some bytes. */
  itemsIn(bytes: string, itemBits: number): string {
    if (8 % itemBits === 0) return `${bytes} * ${8 / itemBits}`;
    return itemBits % 8 === 0 ? this.syntax.divide(bytes, itemBits / 8) : this.syntax.divide(`${bytes} * 8`, itemBits);
  }

  /** The variable that holds a count, a presence bit or a tag. */
  numberOf(leaf: Leaf): string {
    return this.code.lookup(leaf)!;
  }

  /** Declares a variable that holds a size, and gives its name. */
  size(base: string, value: string): string {
    const name = this.code.variable(base);
    this.code.line(`${this.syntax.declare.size} ${name} = ${value};`);
    return name;
  }

  /** A loop over `count` items or, given a test, for as long as that holds. */
  repeat(depth: number, limit: Limit, step: number, body: () => void): void {
    const index = (this.indexes[depth] = INDEX_NAMES[depth]!);
    const test = "test" in limit ? limit.test : `${index} < ${limit.count}`;
    const from = ("from" in limit && limit.from) || "0";
    this.code.block(
      `for (${this.syntax.declare.index} ${index} = ${from}; ${test}; ${step === 1 ? `${index}++` : `${index} += ${step}`})`,
      body,
    );
  }

  indexOf({ loop, offset }: Index): string {
    return sum(loop === undefined ? "" : this.indexes[loop]!, offset);
  }

  /** `if` and `else`, without a branch that would be empty. */
  protected branch(condition: string, above: () => void, otherwise: (() => void) | undefined): void {
    this.code.block(`if (${condition})`, above);
    if (otherwise) this.code.block("else", otherwise);
  }
}

/** An expression as one term of a sum. */
function term(expression: string): string {
  return expression.includes(">>") ? `(${expression})` : expression;
}

/** Whether a name belongs to a loop's index. */
export function isIndexName(name: string): boolean {
  return INDEX_NAMES.includes(name);
}

/** The tests that find a number outside `allowed`, when it is known to be within `known`. */
export function outsideTests(value: string, known: Range, allowed: Range, literal: (n: bigint) => string): string[] {
  return [
    ...(allowed.min > known.min ? [`${value} < ${literal(allowed.min)}`] : []),
    ...(allowed.max < known.max ? [`${value} > ${literal(allowed.max)}`] : []),
  ];
}

/** The name of the field or arm that a place belongs to, for a variable. */
export function nameOf({ route, parent }: Place): string {
  if (route.to === "item") return "item";
  if (route.to === "kind") return "kind";
  if (route.to === "root") return "value";
  return ("name" in route && route.name) || nameOf(parent!);
}
