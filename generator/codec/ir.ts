// The language that codecs are lowered to. Back ends print it, and the interpreter runs it.
import type { ErrorCode } from "../model/errors.ts";
import { width, type Range } from "../model/integers.ts";
import type { EnumType } from "../model/types.ts";
import type { Frame } from "./frame.ts";
import type { Place } from "./place.ts";
import type { Order } from "./shape.ts";

export type Direction = "encode" | "decode";

/** A `word` is 32 unsigned bits. A `size` counts bytes or items, and may be as narrow as 16 bits. */
export type NumberType = "word" | "size";

export interface Variable {
  op: "variable";
  /** A back end makes it unique. */
  name: string;
  type: NumberType;
  /** The most bits that its value takes. */
  bits: number;
  mutable: boolean;
}

export function variable(name: string, type: NumberType, bits = type === "word" ? 32 : Infinity): Variable {
  return { op: "variable", name, type, bits, mutable: false };
}

export function mutable(name: string, type: NumberType, bits?: number): Variable {
  return { ...variable(name, type, bits), mutable: true };
}

/** The size of the buffer. */
export const LIMIT = variable("limit", "size");
/** A function's own position, in bytes. It serves wherever the position within a byte is known at generation. */
export const POS = mutable("pos", "size");
/** The position in bits that functions share, and that `read` and `write` move. */
export const BIT = mutable("bit", "word", 24);
/** Whose layout the bytes have: 0 for the current one, and higher numbers for older releases. */
export const VERSION = variable("version", "size");

export type Operator =
  "+" | "-" | "*" | "/" | "&" | "|" | "^" | "<<" | ">>" | "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||";

/** A number. A test gives 1 or 0. */
export type Expr = number | Computed;

export type Computed =
  | Variable
  | { op: "binary"; operator: Operator; left: Expr; right: Expr }
  | { op: "select"; test: Expr; then: Expr; otherwise: Expr }
  | { op: "convert"; type: NumberType; value: Expr }
  /** The number of an enum's member, which a language may have a name for. */
  | { op: "member"; type: EnumType; number: number }
  /** The message's id. */
  | { op: "id" }
  /** One to four bytes of the buffer. */
  | { op: "load"; at: Expr; bytes: number; bigEndian: boolean }
  /** The bits from `BIT` to the next byte boundary. */
  | { op: "padding"; bigEndian: boolean }
  /** The number of bytes before the first zero, or `max`. */
  | { op: "terminated"; at: Expr; max: number }
  /** The low or high 32 bits of a bool, a float, a member's number, or an integer less `bias` in two's complement. */
  | { op: "bits"; place: Place; half: number; bias: bigint }
  | { op: "present"; place: Place; is: boolean }
  /** Compares a bool, a number, text or bytes with a constant. */
  | { op: "equals"; place: Place; value: unknown; is: boolean }
  /** Whether an integer is outside a range that covers part of its type's. */
  | { op: "outside"; place: Place; range: Range };

/** What a decoder puts in a place. Each place is set after the places inside it, except for a list's items. */
export type Value =
  | { is: "bool" | "float"; halves: Expr[] }
  /** `bits` bits plus `bias`, or in two's complement. The place's type holds the result. */
  | { is: "integer"; halves: Expr[]; bits: number; bias: bigint; twos: boolean }
  /** In an open enum, a number that no member has is the value itself. In a signed one it can be below 0. */
  | { is: "member"; number: Expr }
  /** Bytes of the buffer. Text that is not valid is refused as BAD_TEXT, also in a place that is skipped. */
  | { is: "bytes"; at: Expr; count: Expr }
  /** A constant, in the form that generated TypeScript uses. */
  | { is: "literal"; value: unknown }
  | { is: "struct" }
  /** An array or list of `count` items, or a list that has grown to them. */
  | { is: "list" | "grown"; count: Expr }
  | { is: "optional"; present: boolean }
  /** A union's arm, by its position. `arm` names it if it has a value. */
  | { is: "union"; kind: Expr; arm?: string };

/** Says which bits are which field, for comments and for a trace. It does nothing. */
export interface Note {
  op: "note";
  place: Place;
  is: "value" | "count" | "length" | "presence" | "sentinel" | "constant" | "reserved" | "padding";
  /** In bits from the start of the buffer. */
  at: Expr;
  /** The same from the start or from `POS`, where that is known at generation. */
  fixed?: { from: "start" | "pos"; offset: number };
  bits: Expr;
  order: Order;
  /** The bits of a constant, or those that mean "absent". */
  raw?: bigint;
}

export type Statement =
  | Note
  | { op: "let"; variable: Variable; value: Expr }
  | { op: "assign"; variable: Variable; value: Expr }
  | { op: "store"; at: Expr; bytes: number; bigEndian: boolean; value: Expr }
  /** Up to 32 bits at `BIT`. A write keeps the earlier bits of its first byte, and clears the later bits of its last. */
  | { op: "read"; variable: Variable; bits: Expr; bigEndian: boolean }
  | { op: "write"; value: Expr; bits: Expr; bigEndian: boolean }
  /** `limit` is for the error's text. Extra bytes start at `from`. */
  | { op: "fail"; code: ErrorCode; place?: Place; limit?: Expr | Range; from?: Expr }
  /** Refuses a buffer of fewer bytes, as TRUNCATED or NO_ROOM. */
  | { op: "need"; size: Expr }
  /** Refuses another id as WRONG_ID, and then fewer than `size` bytes or, if `exact`, more. */
  | { op: "expect"; size: number; exact: boolean }
  | { op: "if"; test: Expr; then: Statement[]; otherwise: Statement[] }
  | { op: "switch"; subject: Expr; cases: { labels: Expr[]; body: Statement[] }[]; otherwise: Statement[] }
  | { op: "loop"; index: Variable; test: Expr; step: number; body: Statement[] }
  /** The callee starts at `BIT`, and leaves it at its own end. */
  | { op: "call"; routine: Routine; place: Place; args: Expr[] }
  /** Ends an entry with the result of another, in the current layout. */
  | { op: "forward"; routine: Routine }
  /** An encoder's entry gives its size. */
  | { op: "return"; size?: Expr }
  /** Checks the envelope of an external format, or fills in its length and checksum. */
  | { op: "open"; frame: Frame }
  | { op: "seal"; frame: Frame; size: Expr }
  /** Puts the frame that the bytes stand for in their place, for the rest of the function. */
  | { op: "unstuff"; frame: Frame }
  /** Stuffs the first `size` bytes where they are, and declares their new size. That is 0 if they have no room. */
  | { op: "stuff"; frame: Frame; size: Expr; variable: Variable }
  /** Fetches a value, and refuses what the language can hold there but the type cannot. It leaves enums to a check. */
  | { op: "take"; place: Place }
  /** Counts the items or bytes of what has been taken. Text that is not valid is refused as BAD_TEXT. */
  | { op: "measure"; variable: Variable; place: Place; max: Expr }
  /** Stores text or bytes, with zeros after them up to `fixed`. */
  | { op: "copy"; place: Place; at: Expr; count: Expr; fixed?: number }
  /** Says that branches will set a place. */
  | { op: "declare"; place: Place }
  | { op: "set"; place: Place; value: Value };

/** A function between a value and bytes. An entry has a buffer to itself; any other is called by one. */
export interface Routine {
  /** That of its message, record or type. */
  name: string;
  direction: Direction;
  root: Place;
  body: Statement[];
  entry: boolean;
  /** What a call gives besides the value and the position. */
  parameters?: Variable[];
  /** The byte in front of a message. */
  id?: number | undefined;
  frame?: Frame | undefined;
  /** For the decoder of a frame: the same without the checks of the envelope, which a stream parser makes itself. */
  fields?: Routine;
  /** If an entry serves several layouts, it is given the index of one. This is the `VERSION` of each. */
  versions?: number[] | undefined;
}

/** Each `take` whose place a later expression of its block reads. */
export function takesInUse(body: Statement[]): Set<Statement> {
  const takes = new Set<Statement>();
  const visit = (node: unknown, read: Set<Place>): void => {
    const { op, place } = (node ?? {}) as { op?: string; place: Place };
    if (op === "bits" || op === "equals" || op === "outside") read.add(place);
    else if (op === "take" && read.has(place)) takes.add(node as Statement);
    else if (Array.isArray(node)) {
      const inner = new Set<Place>();
      for (const each of node.toReversed()) visit(each, inner);
      for (const each of inner) read.add(each);
    } else if (typeof node === "object" && !place) for (const each of Object.values(node ?? {})) visit(each, read);
  };
  visit(body, new Set());
  return takes;
}

export function typeOf(expr: Expr): NumberType {
  if (typeof expr === "number") return "word";
  if (expr.op === "variable" || expr.op === "convert") return expr.type;
  if (expr.op === "binary") return typeOf(typeof expr.left === "number" ? expr.right : expr.left);
  return expr.op === "terminated" ? "size" : "word";
}

/** The most bits that an expression's value takes. */
export function widthOf(expr: Expr): number {
  if (typeof expr === "number") return width(expr);
  if (expr.op === "variable") return expr.bits;
  if (expr.op === "load") return expr.bytes * 8;
  if (expr.op === "padding") return 8;
  if (expr.op === "convert") return widthOf(expr.value);
  if (expr.op === "select") return Math.max(widthOf(expr.then), widthOf(expr.otherwise));
  if (expr.op !== "binary") return 32;
  const { operator, left, right } = expr;
  const [a, b] = [widthOf(left), widthOf(right)];
  if (operator === "&") return Math.min(a, b);
  if (operator === "|" || operator === "^") return Math.max(a, b);
  if (operator === "<<") return typeof right === "number" ? Math.min(32, a + right) : 32;
  if (operator === ">>") return typeof right === "number" ? Math.max(0, a - right) : a;
  return operator === "+" ? Math.max(a, b) + 1 : operator === "*" ? a + b : a;
}

export const OPERATIONS: Record<Operator, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.floor(a / b),
  "&": (a, b) => (a & b) >>> 0,
  "|": (a, b) => (a | b) >>> 0,
  "^": (a, b) => (a ^ b) >>> 0,
  "<<": (a, b) => (a << b) >>> 0,
  ">>": (a, b) => a >>> b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "&&": (a, b) => a && b,
  "||": (a, b) => a || b,
};

/** Builds `left operator right`, with what is known at generation worked out. Compilers warn of a test that cannot hold. */
export function binary(left: Expr, operator: Operator, right: Expr): Expr {
  if (typeof left === "number" && typeof right === "number") return Number(OPERATIONS[operator](left, right));
  if (left === 0 && ["+", "|", "||"].includes(operator)) return right;
  if (left === 0 && operator === "<<") return 0;
  if (typeof left === "number" && ["|", "&&", "||"].includes(operator)) return binary(right, operator, left);
  if (typeof right === "number") {
    if (operator === "&&") return right && left;
    if (operator === "||") return right || left;
    if (operator === "+" && right < 0) return binary(left, "-", -right);
    if (right === 0 && ["+", "-", "|", "^", "<<", ">>"].includes(operator)) return left;
    if (right === 1 && (operator === "*" || operator === "/")) return left;
    if (operator === "/" && (right & (right - 1)) === 0) return binary(left, ">>", Math.log2(right));
    if (operator === "<" && right === 0) return 0;
    if (operator === ">" && right >= 2 ** widthOf(left) - 1) return 0;
    if (operator === "&" && right === 2 ** width(right) - 1 && widthOf(left) <= width(right)) return left;
  }
  return { op: "binary", operator, left, right };
}

export function joined(operator: "+" | "|" | "&&" | "||", terms: Expr[]): Expr {
  return terms.reduce((all, term) => binary(all, operator, term), operator === "&&" ? 1 : 0);
}

export function select(test: Expr, then: Expr, otherwise: Expr): Expr {
  return typeof test === "number" ? (test ? then : otherwise) : { op: "select", test, then, otherwise };
}

export function convert(type: NumberType, value: Expr): Expr {
  return typeof value === "number" || typeOf(value) === type ? value : { op: "convert", type, value };
}

/** The low `bits` bits. */
export function masked(value: Expr, bits: number): Expr {
  return bits === 0 ? 0 : binary(value, "&", 2 ** Math.min(bits, 32) - 1);
}

/** The low and, if it has more than 32 bits, the high half of a number. */
export function halvesOf(raw: bigint, bits: number): number[] {
  return (bits > 32 ? [raw, raw >> 32n] : [raw]).map((half) => Number(BigInt.asUintN(32, half)));
}
