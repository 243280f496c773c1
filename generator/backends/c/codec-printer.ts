import { isUniform } from "../../codec/constants.ts";
import {
  binary,
  LIMIT,
  mutable,
  type Expr,
  type Note,
  type Routine,
  type Value,
  type Variable,
} from "../../codec/ir.ts";
import { integerOf } from "../../codec/numbers.ts";
import { capacityOf, Place } from "../../codec/place.ts";
import { rangeOf, storageOf, type Range } from "../../model/integers.ts";
import type { Type } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import type { CNames } from "../../naming/c.ts";
import { Code, grouped, plus, sum } from "../shared/code.ts";
import { BracedPrinter, type Binary, type OwnExpr, type OwnStatement } from "../shared/codec-printer.ts";
import { counted } from "../shared/describe.ts";
import { definition, INDENT } from "./context.ts";
import { countType, declare, integerType, storageRange } from "./declarations.ts";
import { integerLiteral, scalarLiteral, stringLiteral } from "./literals.ts";

export interface Symbols {
  names: CNames;
  functionOf(routine: Routine): string;
  /** The constant that describes an external format's envelope. */
  envelopeOf(routine: Routine): string;
}

const IN_USE = new Set(
  "msg value items items_count buf cap len layout versions out in pos err memcpy memcmp memset".split(" "),
);

/** C99 promises no longer string literal. */
const LONGEST_LITERAL = 4095;

const cast = (type: string, value: string): string =>
  // A narrower cast makes one to 32 bits needless.
  `(${type})${grouped(value).replace(/^(size_t|u?int(8|16|32)_t)$/.test(type) ? /^\(uint32_t\)/ : /^$/, "")}`;

const suffix = (bigEndian: boolean): string => (bigEndian ? "_be" : "");

/** C has no name for such a list's struct, so a function takes its two members. */
const isSplit = ({ kind, name }: Type): boolean => name === undefined && (kind === "list" || kind === "bytes");
const isArray = ({ kind }: Type): boolean => kind === "array" || kind === "text";

export function codecSignature(
  routine: Routine,
  name: string,
  names: CNames,
  withLayout = Boolean(routine.versions),
): string {
  const { direction, entry, root } = routine;
  const [qualifier, layout] = [direction === "encode" ? "const " : "", withLayout ? ", unsigned layout" : ""];
  const head = `${names.errorType} ${name}`;
  const buffer = direction === "encode" ? "uint8_t *buf, size_t cap, size_t *len" : "const uint8_t *buf, size_t len";
  if (entry) return `${head}(${qualifier}${declare(root.type, "*msg", names)}, ${buffer}${layout})`;
  const stream = direction === "encode" ? "wire_writer_t *out" : "wire_reader_t *in";
  const { type } = root;
  if (root.skipped) return `${head}(${stream})`;
  const more = (routine.parameters ?? []).map((parameter) => `, size_t ${parameter.name}`).join("");
  if (more) return `${head}(${qualifier}char *value, ${stream}${more})`;
  if (!isSplit(type))
    return `${head}(${qualifier}${declare(type, isArray(type) ? "value" : "*value", names)}, ${stream})`;
  const items = type.kind === "list" ? declare(type.item, "items[]", names) : "uint8_t items[]";
  const count = direction === "encode" ? "size_t items_count" : `${countType(capacityOf(root))} *items_count`;
  return `${head}(${qualifier}${items}, ${count}, ${stream})`;
}

/** How C spells the IR, and holds a value. */
export class CPrinter extends BracedPrinter {
  protected readonly indentsCases = false;
  private readonly symbols: Symbols;
  private readonly names: CNames;
  private readonly encoding: boolean;

  constructor(routine: Routine, symbols: Symbols) {
    super(routine);
    this.symbols = symbols;
    this.names = symbols.names;
    this.encoding = routine.direction === "encode";
  }

  print(signature: string): string {
    const body = this.body();
    const { entry, versions } = this.routine;
    const [stream, limit, type] = this.encoding ? ["out", "cap", "wire_writer_t"] : ["in", "len", "wire_reader_t"];
    const start = this.newCode();
    if (entry && this.used.has(stream)) {
      const isDirect = !versions || versions.every((version, layout) => version === layout);
      if (!isDirect)
        start.line(`static const ${countType(Math.max(...versions))} versions[] = {${versions.join(", ")}};`);
      const version = versions ? (isDirect ? this.use("layout") : `versions[${this.use("layout")}]`) : 0;
      start.line(`${type} ${stream} = {${this.use("buf")}, ${this.use(limit)}, 0, ${version}};`);
    }
    if (!entry && this.used.has("buf"))
      start.line(`${this.encoding ? "" : "const "}uint8_t *const buf = ${this.use(stream)}->buf;`);
    if (this.used.has("err")) start.line(`${this.names.errorType} err;`);
    for (const name of [
      ...this.valueParameters,
      ...(entry ? ["buf", limit, ...(versions ? ["layout"] : [])] : [stream]),
    ])
      if (!this.used.has(name)) start.line(`(void)${name};`);
    return definition(signature, [String(start), body].filter(Boolean).join("\n"));
  }

  protected get valueParameters(): string[] {
    const { entry, root } = this.routine;
    return entry ? ["msg"] : root.skipped ? [] : isSplit(root.type) ? ["items", "items_count"] : ["value"];
  }

  /** The statement that ends the function with an error. A locator also notes its place. */
  protected failure(error: string, _place?: Place): string {
    return `return ${error};`;
  }

  /** The statements that give `*value` a constant. */
  static assignment(type: Type, value: unknown, symbols: Symbols): string {
    const root = new Place(type);
    const body = [{ op: "set", place: root, value: { is: "literal", value } } as const];
    return new CPrinter({ name: "", direction: "decode", root, body, entry: false }, symbols).body();
  }

  protected newCode(): Code {
    return new Code(INDENT, (name) => !IN_USE.has(name));
  }

  protected declarer({ type, mutable }: Variable): string {
    return `${mutable ? "" : "const "}${type === "size" ? "size_t" : "uint32_t"}`;
  }

  protected annotation(): string {
    return "";
  }

  /** It hides no function, type or macro. */
  protected variableName(base: string): string {
    const name = this.names.member(base);
    return this.code.variable(name.startsWith("wire_") || name.startsWith(`${this.names.prefix}_`) ? "number" : name);
  }

  protected builtIn(variable: Variable): string {
    const limit = this.encoding ? "cap" : "len";
    if (variable === LIMIT && this.routine.entry) return this.use(limit);
    return `${this.use(this.encoding ? "out" : "in")}${this.routine.entry ? "." : "->"}${variable === LIMIT ? limit : variable.name}`;
  }

  private get stream(): string {
    return (this.routine.entry ? "&" : "") + this.use(this.encoding ? "out" : "in");
  }

  protected literal(number: number, isBits: boolean): string {
    if (isBits && number > 9) return `0x${number.toString(16).toUpperCase()}u`;
    return isBits || number > 0x7fff ? `${number}u` : String(number);
  }

  protected override binary(e: Binary): string {
    // An `int` may have only 16 bits.
    const isNarrow = e.operator === "<<" && (typeof e.left === "number" || e.left.op === "select");
    return isNarrow ? `${cast("uint32_t", this.expr(e.left))} << ${this.operand(e.right)}` : super.binary(e);
  }

  protected override expr(e: Expr): string {
    const isFlag = typeof e === "object" && e.op === "select" && e.then === 1 && e.otherwise === 0;
    return isFlag ? cast("uint32_t", this.expr(e.test)) : super.expr(e);
  }

  private width(bits: Expr): string {
    return typeof bits === "number" ? String(bits) : cast("unsigned", this.expr(bits));
  }

  private pointer(at: Expr): string {
    return at === 0 ? this.use("buf") : `${this.use("buf")} + ${this.operand(at, "+", true)}`;
  }

  protected ownExpr(e: OwnExpr): string {
    const { names } = this;
    switch (e.op) {
      case "convert":
        return cast(e.type === "size" ? "size_t" : "uint32_t", this.expr(e.value));
      case "member":
        return names.macro(e.type.name, e.type.members.find(({ value }) => value === e.number)!.name);
      case "id":
        return names.extraMacro(this.routine.name, "Id");
      case "load":
        if (e.bytes === 1) return `(uint32_t)${this.use("buf")}[${this.expr(e.at)}]`;
        return `wire_get${e.bytes * 8}${suffix(e.bigEndian)}(${this.pointer(e.at)})`;
      case "padding":
        return `wire_padding${suffix(e.bigEndian)}(${this.stream})`;
      case "terminated":
        return `wire_text_length((const char *)${grouped(this.pointer(e.at))}, ${e.max})`;
      case "bits": {
        const { type } = e.place;
        const value = type.kind === "float" ? `wire_f${type.bits}_bits(${this.at(e.place)})` : this.at(e.place);
        const less = (bits: number): string =>
          plus(cast(`uint${bits}_t`, value), -e.bias, (n) => `${BigInt.asUintN(bits, n)}u`);
        return e.half === 0 ? less(32) : cast("uint32_t", `${grouped(less(64))} >> 32`);
      }
      case "present":
        return (e.is ? "" : "!") + this.member(e.place, "present");
      case "equals":
        return this.equals(e.place, e.value, e.is);
      case "outside":
        return this.outside(e.place, rangeOf(integerOf(e.place.type)), e.range);
    }
  }

  private outside(place: Place, known: Range, { min, max }: Range): string {
    const below = min > known.min && `${this.at(place)} < ${integerLiteral(min)}`;
    return [below, max < known.max && `${this.at(place)} > ${integerLiteral(max)}`].filter(Boolean).join(" || ");
  }

  private equals(place: Place, value: unknown, is: boolean): string {
    const { kind } = place.type;
    const operator = is === Number.isNaN(value) ? "!=" : "==";
    if (kind === "bool") return (is === value ? "" : "!") + this.at(place);
    if (Number.isNaN(value)) return `${this.at(place)} ${operator} ${this.at(place)}`;
    if (kind !== "text" && kind !== "bytes")
      return `${this.at(place)} ${operator} ${scalarLiteral(place.type, value, this.names)}`;
    const count =
      kind === "bytes" ? [`${this.member(place, "count")} ${operator} ${(value as Uint8Array).length}`] : [];
    return [...count, ...this.runsOf(place, value).map((run) => `memcmp(${run}) ${operator} 0`)].join(
      is ? " && " : " || ",
    );
  }

  /** The arguments of each `memcpy` or `memcmp` for bytes, or for text with its terminator. */
  private runsOf(place: Place, value: unknown): string[] {
    const bytes = Buffer.from(value as string);
    const size = bytes.length + (place.type.kind === "text" ? 1 : 0);
    return Array.from({ length: Math.ceil(size / LONGEST_LITERAL) }, (_, index) => {
      const start = index * LONGEST_LITERAL;
      const literal = stringLiteral(bytes.subarray(start, start + LONGEST_LITERAL));
      return `${sum(this.items(place), start)}, ${literal}, ${Math.min(LONGEST_LITERAL, size - start)}`;
    });
  }

  protected ownStatement(s: OwnStatement): void {
    const { code, names, routine } = this;
    const failIf = (test: string, error: Parameters<CNames["error"]>[0], place?: Place): void =>
      code.when(test, this.failure(names.error(error), place));
    const pass = (call: string, place?: Place): void =>
      code.when(`(${this.use("err")} = ${call}) != ${names.ok}`, this.failure("err", place));
    const id = (): string => this.expr({ op: "id" });
    switch (s.op) {
      case "note":
        return code.comment(this.noteText(s));
      case "store": {
        if (s.bytes === 1)
          return code.line(`${this.use("buf")}[${this.expr(s.at)}] = ${cast("uint8_t", this.expr(s.value))};`);
        return code.line(`wire_put${s.bytes * 8}${suffix(s.bigEndian)}(${this.pointer(s.at)}, ${this.expr(s.value)});`);
      }
      case "read":
        return this.declare(s.variable, () => `wire_read${suffix(s.bigEndian)}(${this.stream}, ${this.width(s.bits)})`);
      case "write":
        return code.line(
          `wire_write${suffix(s.bigEndian)}(${this.stream}, ${this.width(s.bits)}, ${this.expr(s.value)});`,
        );
      case "fail":
        return code.line(this.failure(names.error(s.code), s.place));
      case "need":
        return failIf(this.expr(binary(LIMIT, "<", s.size)), this.encoding ? "NO_ROOM" : "TRUNCATED");
      case "expect": {
        const test = `${this.use("len")} ${s.exact ? "!=" : "<"} ${s.size} || ${this.use("buf")}[0] != ${id()}`;
        return code.when(test, `return wire_refusal(buf, len, ${id()}, ${s.size});`);
      }
      case "call":
        return pass(
          `${this.symbols.functionOf(s.routine)}(${[...this.argumentsFor(s.place), this.stream, ...s.args.map(this.expr, this)].join(", ")})`,
          s.place,
        );
      case "forward":
        return code.line(
          `return ${this.symbols.functionOf(s.routine)}(${["msg", "buf", "len"].map(this.use, this).join(", ")});`,
        );
      case "return":
        if (s.size !== undefined) code.line(`*len = ${this.expr(s.size)};`);
        return code.line(`return ${names.ok};`);
      case "open":
        return pass(`wire_open(&${this.symbols.envelopeOf(routine)}, ${id()}, buf, len)`);
      case "seal":
        return code.line(`wire_seal(&${this.symbols.envelopeOf(routine)}, ${this.use("buf")}, ${this.expr(s.size)});`);
      case "unstuff":
        code.line(`uint8_t frame[${s.frame.size.max}];`);
        pass(
          `wire_unstuff(&s_stuffing, &${this.symbols.envelopeOf(routine)}, ${id()}, buf, &len, frame, sizeof frame)`,
        );
        return code.line("buf = frame;");
      case "stuff":
        return this.declare(s.variable, () => `wire_stuff(&s_stuffing, buf, ${this.expr(s.size)}, ${this.use("cap")})`);
      case "take": {
        if (!["int", "uint", "sint", "scaled"].includes(s.place.type.kind)) return;
        const range = rangeOf(integerOf(s.place.type));
        const test = this.outside(s.place, storageRange(range), range);
        return test ? failIf(test, "OUT_OF_RANGE") : undefined;
      }
      case "measure":
        if (s.place.type.kind !== "text") return this.declare(s.variable, () => this.member(s.place, "count"));
        this.declare(s.variable, () => `wire_text_size(${this.at(s.place)}, ${this.expr(binary(s.max, "+", 1))})`);
        return failIf(`${this.expr(s.variable)} == WIRE_BAD_TEXT`, "BAD_TEXT");
      case "copy": {
        const [to, count] = [this.pointer(s.at), this.expr(s.count)];
        code.line(`memcpy(${to}, ${this.items(s.place)}, ${count});`);
        return s.fixed ? code.line(`memset(${to} + ${count}, 0, ${s.fixed} - ${count});`) : undefined;
      }
      case "set": {
        const { place, value } = s;
        if (value.is !== "bytes" || place.type.kind !== "text") return this.set(place, value);
        const from = `${this.pointer(value.at)}, ${this.expr(value.count)}`;
        return failIf(
          place.skipped ? `!wire_is_text(${from})` : `!wire_get_text(${this.at(place)}, ${from})`,
          "BAD_TEXT",
          place,
        );
      }
      case "declare":
        return;
    }
  }

  /** Such as "speed: 4 bits at pos + 5, from bit 3". */
  private noteText({ place, is, bits, fixed }: Note): string {
    const path = place.path(() => "");
    const label =
      is === "padding" ? is : [path, ["count", "length", "presence"].includes(is) && is].filter(Boolean).join(" ");
    const size =
      typeof bits === "number"
        ? counted(bits, "bit")
        : is === "value"
          ? "its bytes"
          : is === "padding"
            ? "up to 7 bits"
            : "`bits` bits";
    const byte = fixed && (fixed.from === "pos" ? sum("pos", fixed.offset >> 3) : `byte ${fixed.offset >> 3}`);
    const where = fixed ? ` at ${byte}${fixed.offset % 8 ? `, from bit ${fixed.offset % 8}` : ""}` : "";
    return `${label || "value"}: ${size}${where}`;
  }

  private set(place: Place, value: Value): void {
    const { code, names } = this;
    const { type } = place;
    const assign = (text: string, member?: string): void =>
      code.line(`${member ? this.member(place, member) : this.at(place)} = ${text};`);
    const raw = ([low, high]: Expr[]): string =>
      high === undefined ? this.expr(low!) : `wire_join(${this.expr(high)}, ${this.expr(low!)})`;
    const setCount = (count: Expr): void => assign(cast(countType(capacityOf(place)), this.expr(count)), "count");
    switch (value.is) {
      case "bool":
        return assign(`${grouped(raw(value.halves))} != 0`);
      case "float":
        return assign(`wire_f${32 * value.halves.length}_of(${raw(value.halves)})`);
      case "integer": {
        // Unsigned arithmetic wraps, and the cast takes the result back to its sign.
        const range = rangeOf(integerOf(type));
        const stored = storageOf(range).bits;
        const wide =
          stored === 64 && value.halves.length === 1 ? cast("uint64_t", raw(value.halves)) : raw(value.halves);
        const unsigned = (n: bigint): string => `${n}u`;
        const sign = 2n ** BigInt(value.bits - 1);
        const extended = `(${grouped(wide)} ^ ${unsigned(sign)}) - ${unsigned(sign)}`;
        return assign(
          cast(
            integerType(range),
            value.twos && stored > value.bits ? extended : plus(grouped(wide), value.bias, unsigned),
          ),
        );
      }
      case "member":
        return assign(cast(names.type(type.name!), this.expr(value.number)));
      case "bytes":
        code.line(`memcpy(${this.items(place)}, ${this.pointer(value.at)}, ${this.expr(value.count)});`);
        return setCount(value.count);
      case "literal":
        return this.setConstant(place, value.value);
      case "list":
      case "grown":
        return type.kind === "list" ? setCount(value.count) : undefined;
      case "optional":
        return assign(String(value.present), "present");
      case "union":
        return assign(
          value.arm ? this.expr(value.kind) : cast(names.kindType(type.name!), this.expr(value.kind)),
          "kind",
        );
      case "struct":
        return;
    }
  }

  /** C has no literal for an aggregate that C++ takes too, so each member is set by itself. */
  private setConstant(place: Place, value: unknown): void {
    const { code } = this;
    const { type } = place;
    const parts = value as Record<string, unknown> & unknown[];
    if (type.kind === "list" || type.kind === "bytes") code.line(`${this.member(place, "count")} = ${parts.length};`);
    switch (type.kind) {
      case "struct":
        return type.fields.forEach(({ name }) => this.setConstant(place.field(name), own(parts, name)));
      case "optional":
        this.set(place, { is: "optional", present: value !== undefined });
        return value === undefined ? undefined : this.setConstant(place.value(), value);
      case "union":
        this.setConstant(place.kind(), parts.kind);
        return place.hasValue(parts.kind as string)
          ? this.setConstant(place.arm(parts.kind as string), parts.value)
          : undefined;
      case "array":
      case "list": {
        if (!isUniform(parts)) return parts.forEach((item, index) => this.setConstant(place.item(index), item));
        const index = mutable("i", "size");
        const body = [{ op: "set", place: place.item(index), value: { is: "literal", value: parts[0] } } as const];
        return this.loop({ op: "loop", index, test: binary(index, "<", parts.length), step: 1, body });
      }
      case "text":
      case "bytes":
        return this.runsOf(place, value).forEach((run) => code.line(`memcpy(${run});`));
      default:
        return code.line(`${this.at(place)} = ${scalarLiteral(type, value, this.names)};`);
    }
  }

  protected argumentsFor(place: Place): string[] {
    if (place.skipped) return [];
    if (isSplit(place.type)) return [this.items(place), (this.encoding ? "" : "&") + this.member(place, "count")];
    return [((isArray(place.type) ? "" : "&") + this.at(place)).replace(/^&\*/, "")];
  }

  private at(place: Place): string {
    const { route, parent, type } = place;
    switch (route.to) {
      case "root":
      case "skipped":
        return (isArray(type) ? "" : "*") + this.use(this.routine.entry ? "msg" : "value");
      case "field":
        return this.member(parent!, this.names.member(route.name, type));
      case "arm":
        return this.member(parent!, `value.${this.names.member(route.name, type)}`);
      case "value":
      case "kind":
        return this.member(parent!, route.to);
      case "item":
        return `${this.items(parent!)}[${this.expr(route.index)}]`;
    }
  }

  private member(place: Place, member: string): string {
    if (place.parent) return `${this.at(place)}.${member}`;
    if (!isSplit(place.type)) return `${this.at(place).slice(1)}->${member}`;
    return member === "items" ? this.use("items") : (this.encoding ? "" : "*") + this.use("items_count");
  }

  private items(place: Place): string {
    return isArray(place.type) ? this.at(place) : this.member(place, "items");
  }
}
