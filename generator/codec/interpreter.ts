// Runs the IR, on values in the form that generated TypeScript uses.
import type { ErrorCode } from "../model/errors.ts";
import { isBigint, rangeOf, toRaw } from "../model/integers.ts";
import { memberNumber, memberValue, type EnumType, type Type } from "../model/types.ts";
import { isWireText, overflowsF32, own } from "../model/values.ts";
import { frameFault, sealFrame } from "../runtime/typescript/envelope.ts";
import { stuffedFrame, unstuffedFrame } from "../runtime/typescript/stuffing.ts";
import {
  BIT,
  LIMIT,
  OPERATIONS,
  VERSION,
  type Expr,
  type Routine,
  type Statement,
  type Value,
  type Variable,
} from "./ir.ts";
import { floatFromBits, floatToBits, integerOf, integerValue, numberValue } from "./numbers.ts";
import type { Place } from "./place.ts";

/** The error that generated code gives for the same value or bytes. */
export class Refusal extends Error {
  readonly code: ErrorCode;
  readonly path: string;

  constructor(code: ErrorCode, path: string) {
    super(path ? `${path}: ${code}` : code);
    this.code = code;
    this.path = path;
  }
}

/** Throws a `Refusal`. `layout` is 0 for the current one. */
export function encode(routine: Routine, value: unknown, layout = 0): Uint8Array {
  const bytes: number[] = [];
  const size = new Interpreter(bytes, Infinity).enter(routine, value, layout) as number;
  return Uint8Array.from({ length: size }, (_, index) => bytes[index]!);
}

/** Throws a `Refusal`. */
export function decode(routine: Routine, bytes: Uint8Array, layout = 0): unknown {
  return new Interpreter(bytes, bytes.length).enter(routine, undefined, layout);
}

/** One running function. */
interface Activation {
  routine: Routine;
  /** The path of its value, within the whole. */
  path: () => string;
  variables: Map<Variable, number>;
  values: Map<Place, unknown>;
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export class Interpreter {
  protected bytes: number[] | Uint8Array;
  private readonly shared: Map<Variable, number>;
  protected now!: Activation;

  constructor(bytes: number[] | Uint8Array, limit: number) {
    this.bytes = bytes;
    this.shared = new Map<Variable, number>().set(LIMIT, limit).set(BIT, 0);
  }

  /** Gives an encoder's size, or a decoder's value. */
  enter(routine: Routine, value: unknown, layout: number): unknown {
    this.shared.set(VERSION, routine.versions?.[layout] ?? 0);
    return this.call(routine, value, () => "");
  }

  private call(routine: Routine, value: unknown, path: () => string, args: Expr[] = []): unknown {
    const caller = this.now;
    const variables = new Map(args.map((arg, index) => [routine.parameters![index]!, this.number(arg)]));
    this.now = { routine, path, variables, values: new Map([[routine.root, value]]) };
    const last = routine.body.at(-1)!;
    this.run(routine.body);
    let result = this.now.values.get(routine.root);
    if (last.op === "return" && last.size !== undefined) result = this.number(last.size);
    if (last.op === "forward") result = this.enter(last.routine, value, 0);
    this.now = caller;
    return result;
  }

  private run(statements: Statement[]): void {
    for (const statement of statements) this.step(statement);
  }

  protected step(s: Statement): void {
    const { bytes } = this;
    switch (s.op) {
      case "let":
      case "assign":
        return this.assign(s.variable, this.number(s.value));
      case "store": {
        const [at, value] = [this.number(s.at), this.number(s.value)];
        for (let i = 0; i < s.bytes; i++) bytes[at + i] = (value >>> (8 * (s.bigEndian ? s.bytes - 1 - i : i))) & 0xff;
        return;
      }
      case "read":
        this.assign(s.variable, Number(this.bitsAt(this.number(BIT), this.number(s.bits), s.bigEndian)));
        return this.assign(BIT, this.number(BIT) + this.number(s.bits));
      case "write": {
        const [start, value, bits] = [this.number(BIT), this.number(s.value), this.number(s.bits)];
        for (let i = 0, at = start; i < bits; i++, at++) {
          const bit = (value >>> (s.bigEndian ? bits - 1 - i : i)) & 1;
          bytes[at >> 3] = (at % 8 === 0 ? 0 : bytes[at >> 3]!) | (bit && maskOf(at, s.bigEndian));
        }
        return this.assign(BIT, start + bits);
      }
      case "fail":
        return this.refuse(s.code, s.place);
      case "need":
        return this.number(LIMIT) < this.number(s.size) ? this.refuse("TRUNCATED") : undefined;
      case "expect":
        if (bytes.length > 0 && bytes[0] !== this.now.routine.id) this.refuse("WRONG_ID");
        if (bytes.length < s.size) this.refuse("TRUNCATED");
        return s.exact && bytes.length > s.size ? this.refuse("EXTRA_BYTES") : undefined;
      case "if":
        return this.run(this.number(s.test) ? s.then : s.otherwise);
      case "switch": {
        const subject = this.number(s.subject);
        return this.run(
          s.cases.find(({ labels }) => labels.some((each) => this.number(each) === subject))?.body ?? s.otherwise,
        );
      }
      case "loop":
        for (this.assign(s.index, 0); this.number(s.test); this.assign(s.index, this.number(s.index) + s.step))
          this.run(s.body);
        return;
      case "call": {
        const { routine, place } = s;
        const given = routine.direction === "encode" && !place.skipped ? this.fetch(place) : undefined;
        const path = this.pathOf(place);
        const result = this.call(routine, given, () => path, s.args);
        return routine.direction === "decode" && !place.skipped ? this.put(place, result) : undefined;
      }
      case "open": {
        const fault = frameFault(bytes as Uint8Array, s.frame.envelope, s.frame.id);
        return fault && this.refuse(fault);
      }
      case "seal": {
        const frame = Uint8Array.from({ length: this.number(s.size) }, (_, index) => bytes[index]!);
        sealFrame(frame, s.frame.envelope);
        return frame.forEach((byte, index) => (bytes[index] = byte));
      }
      case "unstuff": {
        const frame = unstuffedFrame(bytes as Uint8Array, s.frame.envelope, s.frame.id, s.frame.size.max);
        if (typeof frame === "string") this.refuse(frame);
        this.bytes = frame;
        return this.assign(LIMIT, frame.length);
      }
      case "stuff": {
        const line = stuffedFrame(Uint8Array.from(bytes.slice(0, this.number(s.size))), s.frame.envelope.stuffing!);
        line.forEach((byte, index) => (bytes[index] = byte));
        return this.assign(s.variable, line.length);
      }
      case "take": {
        const value = this.fetch(s.place);
        const fault = faultOf(s.place.type, value);
        return fault ? this.refuse(fault, s.place) : void this.now.values.set(s.place, value);
      }
      case "measure": {
        const value = this.now.values.get(s.place) as string | unknown[];
        if (typeof value === "string" && !isWireText(value)) this.refuse("BAD_TEXT", s.place);
        return this.assign(s.variable, bytesOf(value).length);
      }
      case "copy": {
        const [at, content] = [this.number(s.at), bytesOf(this.now.values.get(s.place))];
        for (let i = 0; i < (s.fixed ?? content.length); i++) bytes[at + i] = content[i] ?? 0;
        return;
      }
      case "set":
        return this.put(s.place, this.valueFor(s.place, s.value));
      case "note":
      case "declare":
      case "forward":
      case "return":
        return;
    }
  }

  private assign(variable: Variable, value: number): void {
    (this.shared.has(variable) ? this.shared : this.now.variables).set(variable, value);
  }

  protected number(e: Expr): number {
    if (typeof e === "number") return e;
    switch (e.op) {
      case "variable":
        return this.shared.get(e) ?? this.now.variables.get(e)!;
      case "binary":
        return Number(OPERATIONS[e.operator](this.number(e.left), this.number(e.right)));
      case "select":
        return this.number(this.number(e.test) ? e.then : e.otherwise);
      case "convert":
        return this.number(e.value);
      case "member":
        return e.number;
      case "id":
        return this.now.routine.id!;
      case "load":
        return Number(this.bitsAt(this.number(e.at) * 8, e.bytes * 8, e.bigEndian));
      case "padding":
        return Number(this.bitsAt(this.number(BIT), -this.number(BIT) & 7, e.bigEndian));
      case "terminated":
        return [...this.bytes.slice(this.number(e.at), this.number(e.at) + e.max), 0].indexOf(0);
      case "bits":
        return Number(BigInt.asUintN(32, (bitsOf(e.place.type, this.fetch(e.place)) - e.bias) >> BigInt(32 * e.half)));
      case "present":
        return Number((this.fetch(e.place) != null) === e.is);
      case "equals":
        return Number(isSame(e.place.type, this.fetch(e.place), e.value) === e.is);
      case "outside": {
        const value = integerValue(e.place.type, this.fetch(e.place));
        return Number(value < e.range.min || value > e.range.max);
      }
    }
  }

  protected bitsAt(start: number, count: number, bigEndian: boolean): bigint {
    let raw = 0n;
    for (let i = 0; i < count; i++) {
      const at = start + (bigEndian ? i : count - 1 - i);
      raw = (raw << 1n) | (this.bytes[at >> 3]! & maskOf(at, bigEndian) ? 1n : 0n);
    }
    return raw;
  }

  /** What an encoder finds in a place. */
  private fetch({ route, parent, type }: Place): unknown {
    const outer = this.now.values.get(parent ?? this.now.routine.root) as Record<string, unknown>;
    if (route.to === "field")
      return type.kind === "optional" && route.name in Object.prototype ? own(outer, route.name) : outer[route.name];
    if (route.to === "item") return outer[this.number(route.index)];
    return route.to === "arm" ? outer.value : route.to === "kind" ? outer.kind : outer;
  }

  protected put(place: Place, value: unknown): void {
    const { values } = this.now;
    values.set(place, value);
    if (place.route.to === "item" && !place.skipped)
      (values.get(place.parent!) as unknown[])[this.number(place.route.index)] = value;
  }

  private valueFor(place: Place, value: Value): unknown {
    const { type } = place;
    const { values } = this.now;
    const raw = (halves: Expr[]): bigint =>
      halves.reduceRight<bigint>((all, half) => (all << 32n) | BigInt(this.number(half)), 0n);
    switch (value.is) {
      case "bool":
        return raw(value.halves) === 1n;
      case "float":
        return floatFromBits(raw(value.halves), 32 * value.halves.length);
      case "integer":
        return numberValue(
          type,
          value.twos ? BigInt.asIntN(value.bits, raw(value.halves)) : raw(value.halves) + value.bias,
        );
      case "member":
        return memberValue(type as EnumType, this.number(value.number));
      case "bytes": {
        const at = this.number(value.at);
        const bytes = Uint8Array.from(this.bytes.slice(at, at + this.number(value.count)));
        return type.kind === "text" ? (textOf(bytes) ?? this.refuse("BAD_TEXT", place)) : bytes;
      }
      case "literal":
        return structuredClone(value.value);
      case "struct": {
        const fields = (type as Type & { kind: "struct" }).fields.map(({ name }) => [
          name,
          values.get(place.field(name)),
        ]);
        return Object.fromEntries(fields.filter(([, inner]) => inner !== undefined));
      }
      case "list":
        return [];
      case "grown":
        return values.get(place);
      case "optional":
        return value.present ? values.get(place.value()) : undefined;
      case "union": {
        const kind = memberValue(place.kind().type as EnumType, this.number(value.kind)) as string;
        return value.arm ? { kind, value: values.get(place.arm(kind)) } : { kind };
      }
    }
  }

  protected pathOf(place: Place): string {
    const [outer, inner] = [this.now.path(), place.path((index) => String(this.number(index)))];
    return outer + (outer && inner && !inner.startsWith("[") ? "." : "") + inner;
  }

  /** A buffer that ends too early is a fault of the whole. */
  protected refuse(code: ErrorCode, place?: Place): never {
    throw new Refusal(code, code === "TRUNCATED" ? "" : this.pathOf(place ?? this.now.routine.root));
  }
}

export const maskOf = (at: number, bigEndian: boolean): number => (bigEndian ? 0x80 >> (at & 7) : 1 << (at & 7));

const bytesOf = (value: unknown): ArrayLike<number> =>
  typeof value === "string" ? new TextEncoder().encode(value) : (value as Uint8Array);

function textOf(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : UTF8.decode(bytes);
  } catch {
    return undefined;
  }
}

/** Why `take` refuses a value. */
function faultOf(type: Type, value: unknown): ErrorCode | false {
  switch (type.kind) {
    case "bool":
      return typeof value !== "boolean" && "WRONG_TYPE";
    case "float":
      return (typeof value !== "number" || (type.bits === 32 && overflowsF32(value))) && "OUT_OF_RANGE";
    case "int":
    case "uint":
    case "sint":
    case "scaled": {
      const number = (type.kind === "scaled" && typeof value === "number" ? toRaw(type, value) : value) as bigint;
      const { min, max } = rangeOf(integerOf(type));
      const isWhole = isBigint(integerOf(type)) ? typeof number === "bigint" : Number.isInteger(number);
      return (!isWhole || number < min || number > max) && "OUT_OF_RANGE";
    }
    case "text":
      return typeof value !== "string" && "WRONG_TYPE";
    case "bytes":
      return !(value instanceof Uint8Array) && "WRONG_TYPE";
    case "array":
    case "list":
      return (!Array.isArray(value) || (type.kind === "array" && value.length !== type.length)) && "WRONG_TYPE";
    case "struct":
    case "union":
      return !value && "WRONG_TYPE";
    case "enum":
    case "optional":
      return false;
  }
}

function bitsOf(type: Type, value: unknown): bigint {
  if (type.kind === "enum") return BigInt(memberNumber(type, value) ?? (type.open ? 2 ** type.bits : -1));
  if (type.kind === "bool") return BigInt(value as boolean);
  return type.kind === "float" ? floatToBits(value as number, type.bits) : integerValue(type, value);
}

function isSame(type: Type, value: unknown, constant: unknown): boolean {
  if (type.kind === "bytes") return String([...(value as Uint8Array)]) === String([...(constant as Uint8Array)]);
  if (type.kind === "scaled") return integerValue(type, value) === integerValue(type, constant);
  const given = type.kind === "float" && type.bits === 32 ? Math.fround(value as number) : value;
  return given === constant || Object.is(given, constant);
}
