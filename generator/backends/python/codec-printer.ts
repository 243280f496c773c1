import { binary, LIMIT, POS } from "../../codec/ir.ts";
import type { Expr, Operator, Routine, Value, Variable } from "../../codec/ir.ts";
import { integerValue, noMember, numberValue } from "../../codec/numbers.ts";
import type { Place } from "../../codec/place.ts";
import { unwrappedWidth } from "../../codec/unwrapped.ts";
import { rangeOf } from "../../model/integers.ts";
import { snakeCase } from "../../model/names.ts";
import { boundsOf, isOpen, type EnumType, type StructType, type UnionType } from "../../model/types.ts";
import type { PyScope } from "../../naming/python.ts";
import { grouped, plus, type Code } from "../shared/code.ts";
import { CodecPrinter, isPure, scaledText, type Binary, type Op } from "../shared/codec-printer.ts";
import type { OwnExpr, OwnStatement } from "../shared/codec-printer.ts";
import { definition, floatLiteral, PyCode, tupleLiteral } from "./code.ts";
import type { PyContext } from "./index.ts";
import { armClass, classCheck, structText, typeText, valueLiteral } from "./types.ts";

const OPERATORS: Partial<Record<Operator, string>> = { "&&": "and", "||": "or", "/": "//" };
/** Python compiles at most 20 loops and `try` blocks inside each other. */
const MOST_LOOPS = 16;

const order = (bigEndian: boolean): string => (bigEndian ? '"big"' : '"little"');
const ifBig = (bigEndian: boolean): string => (bigEndian ? ', "big"' : "");

/** How Python spells the IR, and holds a value. Its integers have no width, so words are masked where they may outgrow one. */
export class PyPrinter extends CodecPrinter {
  private readonly context: PyContext;
  private readonly encoding: boolean;
  private scope!: PyScope;
  private loops = 0;

  constructor(routine: Routine, context: PyContext) {
    super(routine);
    this.context = context;
    this.encoding = routine.direction === "encode";
  }

  /** An encoder's entry makes a buffer of `size` bytes. */
  print(doc = "", size = 0): string {
    const body = this.body();
    const { entry, root, versions, parameters = [] } = this.routine;
    const [start, cursor] = [new PyCode(), this.encoding ? "_wire.Writer" : "_wire.Reader"];
    if (entry) start.line(this.encoding ? `data = bytearray(${size})` : "data = _wire.as_bytes(data)");
    else if (this.used.has("data")) start.line("data = stream.data");
    const version = versions ? `, _wire.version_of(layout, ${tupleLiteral(versions)})` : "";
    if (entry && (versions || this.used.has("stream"))) {
      start.line(`${this.used.has("stream") ? "stream = " : ""}${cursor}(data${version})`);
    }
    const all = [
      this.encoding && !root.skipped && `value: ${this.typeOf(root)}`,
      entry ? !this.encoding && "data: _wire.Bytes" : `stream: ${cursor}`,
      versions && "layout: int = 0",
      ...parameters.map(({ name }) => `${name}: int`),
    ];
    const result = this.encoding ? (entry ? "bytes" : "None") : root.skipped ? "None" : this.typeOf(root);
    const signature = `${this.context.symbols.nameOf(this.routine)}(${all.filter(Boolean).join(", ")}) -> ${result}`;
    return definition(signature, doc, [String(start), body].filter(Boolean).join("\n"));
  }

  protected newCode(): Code {
    this.scope = this.context.names.variables((this.routine.parameters ?? []).map(({ name }) => name));
    return new PyCode();
  }

  protected variableName(base: string): string {
    return this.scope.numbered(snakeCase(base));
  }

  protected builtIn(variable: Variable): string {
    return variable === LIMIT ? `len(${this.use("data")})` : `${this.use("stream")}.${variable.name}`;
  }

  protected literal(number: number, isBits: boolean): string {
    return isBits && number > 9 ? `0x${number.toString(16).toUpperCase()}` : String(number);
  }

  protected override operator(operator: Operator): string {
    return OPERATORS[operator] ?? operator;
  }

  protected definition(name: string, variable: Variable, value: string): string {
    return `${name}${variable.mutable && variable !== POS ? ": int" : ""} = ${value}`;
  }

  protected assignment(name: string, operator: Operator | undefined, value: Expr): string {
    return `${name} ${operator ? this.operator(operator) : ""}= ${this.expr(value)}`;
  }

  protected override select(test: Expr, then: Expr, otherwise: Expr): string {
    return `${this.operand(then)} if ${this.expr(test)} else ${this.operand(otherwise)}`;
  }

  protected override binary(e: Binary): string {
    const { left, operator, right } = e;
    if (operator === "&" && typeof right === "number")
      return `${grouped(this.unmasked(left))} & ${this.literal(right, true)}`;
    return operator === "<<" && unwrappedWidth(e) > 32 ? this.masked(e, 32) : super.binary(e);
  }

  /** An expression that is right in its low 32 bits. */
  private unmasked(e: Expr): string {
    if (typeof e === "number") return this.expr(e);
    if (e.op === "bits") return this.bits(e.place, e.half, e.bias);
    return e.op === "binary" && e.operator === "<<" ? super.binary(e) : this.expr(e);
  }

  private masked(e: Expr, bits: number): string {
    if (typeof e === "number") return this.literal(e % 2 ** bits, true);
    return unwrappedWidth(e) > bits
      ? `${grouped(this.unmasked(e))} & ${this.literal(2 ** bits - 1, true)}`
      : this.unmasked(e);
  }

  protected branch(first: Op<"if">): void {
    const arms = this.armsOf(first);
    if (arms.length === 2 && arms[0]!.lines.length === 0 && arms[1]!.test === undefined)
      return this.code.braced(`if not ${grouped(this.expr(first.test))}`, arms[1]!.lines);
    arms.forEach(({ test, lines }, index) =>
      this.code.braced(test === undefined ? "else" : `${index > 0 ? "elif" : "if"} ${this.expr(test)}`, lines),
    );
  }

  protected choose({ subject, cases, otherwise }: Op<"switch">): void {
    const { code } = this;
    if (cases.length === 1 && cases[0]!.body.length === 0) {
      const lines = code.captured(() => this.statements(otherwise));
      return code.braced(
        `if ${this.expr(subject)} not in {${cases[0]!.labels.map(this.expr, this).join(", ")}}`,
        lines,
      );
    }
    const arms = [...cases, { labels: undefined, body: otherwise }].map(({ labels, body }) => ({
      head: `case ${labels?.map(this.expr, this).join(" | ") ?? "_"}`,
      lines: code.captured(() => this.statements(body), 2),
    }));
    while (arms.at(-1)?.lines.length === 0) arms.pop();
    if (arms.length > 0)
      code.block(`match ${this.expr(subject)}`, () => arms.forEach(({ head, lines }) => code.braced(head, lines)));
  }

  protected loop(s: Op<"loop">): void {
    const { code } = this;
    if (this.loops === MOST_LOOPS) return this.apart(() => this.loop(s));
    const { index, test, step, body } = s;
    const isCounted = typeof test === "object" && test.op === "binary" && test.left === index && test.operator === "<";
    const name = this.named(index);
    this.loops++;
    const lines = code.captured(() => {
      this.statements(body);
      if (!isCounted) code.line(`${name} += ${step}`);
    });
    this.loops--;
    const target = this.used.has(index) ? name : "_";
    this.used.add(index);
    if (!isCounted) code.line(`${name} = 0`);
    if (lines.length === 0) return;
    if (!isCounted) return code.braced(`while ${this.expr(test)}`, lines);
    const end = this.expr(test.right);
    code.braced(`for ${target} in range(${step === 1 ? end : `0, ${end}, ${step}`})`, lines);
  }

  /** Runs code in a function of its own, where loops count from none again. */
  private apart(write: () => void): void {
    const name = this.variableName("inner");
    this.loops = 0;
    this.code.block(`def ${name}() -> None`, () => {
      this.code.line("# ruff: noqa: B023 (it is called at once)");
      if (this.declared.has(POS)) this.code.line("nonlocal pos");
      write();
    });
    this.loops = MOST_LOOPS;
    this.code.line(`${name}()`);
  }

  private typeOf({ type }: Place): string {
    return typeText(type, this.context.names);
  }

  /** It is built only when it is raised. */
  private pathOf(place: Place | undefined): string {
    const path = place ? this.path(place, (index) => `{${index}}`) : "";
    return `${path.includes("{") ? "f" : ""}"${path}"`;
  }

  private slice(at: Expr, count: Expr): string {
    const isOffset =
      typeof at === "object" && at.op === "binary" && at.operator === "+" && typeof at.right === "number";
    const end =
      isOffset && typeof count === "number"
        ? binary(at.left, "+", binary(at.right, "+", count))
        : binary(at, "+", count);
    return `${this.use("data")}[${this.expr(at)}${typeof end === "number" ? ":" : " : "}${this.expr(end)}]`;
  }

  protected ownExpr(e: OwnExpr): string {
    switch (e.op) {
      case "convert":
        return this.expr(e.value);
      case "member":
        return String(e.number);
      case "id":
        return String(this.routine.id);
      case "load":
        if (e.bytes === 1) return `${this.use("data")}[${this.expr(e.at)}]`;
        return `int.from_bytes(${this.slice(e.at, e.bytes)}, ${order(e.bigEndian)})`;
      case "padding":
        return `${this.use("stream")}.padding(${e.bigEndian ? '"big"' : ""})`;
      case "terminated":
        return `len(${this.slice(e.at, e.max)}.partition(b"\\0")[0])`;
      case "bits":
        return this.masked(e, 32);
      case "present":
        return `${this.held(e.place)} is ${e.is ? "not " : ""}None`;
      case "equals": {
        const { type } = e.place;
        if (Number.isNaN(e.value)) return `${e.is ? "" : "not "}math.isnan(${this.held(e.place)})`;
        if (type.kind === "bool") return `${e.is === e.value ? "" : "not "}${this.held(e.place)}`;
        const constant =
          type.kind === "scaled" ? integerValue(type, e.value) : valueLiteral(type, e.value, this.context.names);
        return `${this.held(e.place)} ${e.is ? "==" : "!="} ${constant}`;
      }
      case "outside":
        return `not ${e.range.min} <= ${this.held(e.place)} <= ${e.range.max}`;
    }
  }

  private bits(place: Place, half: number, bias: bigint): string {
    const { type, route, parent } = place;
    if (route.to === "kind")
      return `${this.context.symbols.kindsOf(parent!.type as UnionType)}.get(type(${this.held(parent!)}), ${noMember(type as EnumType)})`;
    if (type.kind === "enum") {
      const member = this.fetched(place);
      const { min, max } = boundsOf(type);
      const other = type.open ? `_wire.unnamed(${member}, ${min}, ${max})` : noMember(type);
      return `${member}._value_ if type(${member}) is ${this.context.names.of(type.name)} else ${other}`;
    }
    const whole =
      type.kind === "float" ? `_wire.f${type.bits}_bits(${this.held(place)})` : plus(this.held(place), -bias);
    return half === 0 ? whole : `${grouped(whole)} >> 32`;
  }

  protected ownStatement(s: OwnStatement): void {
    const { code, routine } = this;
    const { symbols } = this.context;
    switch (s.op) {
      case "store": {
        const value = this.masked(s.value, s.bytes * 8);
        if (s.bytes === 1) return code.line(`${this.use("data")}[${this.expr(s.at)}] = ${value}`);
        const number = typeof s.value === "number" ? `(${value})` : grouped(value);
        return code.line(`${this.slice(s.at, s.bytes)} = ${number}.to_bytes(${s.bytes}, ${order(s.bigEndian)})`);
      }
      case "read":
        return this.declare(s.variable, () => `${this.use("stream")}.read(${this.expr(s.bits)}${ifBig(s.bigEndian)})`);
      case "write":
        return code.line(
          `${this.use("stream")}.write(${this.expr(s.bits)}, ${this.unmasked(s.value)}${ifBig(s.bigEndian)})`,
        );
      case "fail":
        return code.line(`raise ${this.error(s)}`);
      case "need":
        // An encoder's buffer is its own, and holds the largest value.
        if (this.encoding) return;
        return code.when(`len(${this.use("data")}) < ${this.expr(s.size)}`, 'raise _wire.WireError("TRUNCATED")');
      case "expect": {
        const test = `len(data) ${s.exact ? "!=" : "<"} ${s.size} or data[0] != ${routine.id}`;
        return code.when(test, `raise _wire.refusal(data, ${routine.id}, ${s.size})`);
      }
      case "call":
        return this.call(s);
      case "forward":
        return code.line(`return ${symbols.nameOf(s.routine)}(data)`);
      case "return":
        if (s.size !== undefined) return code.line(`return bytes(data[:${this.expr(s.size)}])`);
        return this.encoding || routine.root.skipped ? undefined : code.line(`return ${this.held(routine.root)}`);
      case "open":
        return code.line(`${symbols.envelopeOf(s.frame)}.check(data, ${s.frame.id})`);
      case "seal":
        return code.line(`${symbols.envelopeOf(s.frame)}.seal(data, ${this.expr(s.size)})`);
      case "unstuff":
        return code.line(`data = ${symbols.envelopeOf(s.frame)}.unstuff(data, ${s.frame.id}, ${s.frame.size.max})`);
      case "stuff":
        return this.declare(s.variable, () => `${symbols.envelopeOf(s.frame)}.stuff(data, ${this.expr(s.size)})`);
      case "take":
        return this.take(s.place);
      case "measure": {
        if (s.place.type.kind !== "text") return this.declare(s.variable, () => `len(${this.held(s.place)})`);
        const utf8 = this.checked("utf8", `_wire.utf8(${this.held(s.place)})`, { code: "BAD_TEXT", place: s.place });
        return this.declare(s.variable, () => `len(${code.bind(this.keyOf(s.place, "utf8"), utf8)})`);
      }
      case "copy": {
        const content = code.lookup(this.keyOf(s.place, "utf8")) ?? this.held(s.place);
        return code.line(
          `${this.slice(s.at, s.fixed ?? s.count)} = ${content}${s.fixed ? `.ljust(${s.fixed}, b"\\0")` : ""}`,
        );
      }
      case "declare":
        if (s.place.route.to === "item" || code.lookup(this.keyOf(s.place, "variable"))) return;
        code.bind(this.keyOf(s.place, "variable"), code.bind(s.place, this.variableName(s.place.name)));
        return code.line(`${this.held(s.place)}: ${this.typeOf(s.place)}`);
      case "set":
        return this.set(s.place, s.value);
      case "note":
        return;
    }
  }

  private error({ code, place, limit }: Omit<Op<"fail">, "op">): string {
    const path = this.pathOf(place);
    if (limit === undefined) return `_wire.WireError("${code}"${path === '""' ? "" : `, ${path}`})`;
    if (typeof limit === "number" || "op" in limit) return `_wire.too_long(${path}, ${this.expr(limit)})`;
    const ends = [limit.min, limit.max].map((end) => numberValue(place!.type, end)).sort((a, b) => (a < b ? -1 : 1));
    return `_wire.out_of_range(${path}, ${ends.join(", ")})`;
  }

  /** The callee's paths start at its own value. The rest is put in front only when it raises. */
  private call({ routine, place, args }: Op<"call">): void {
    const { code } = this;
    const value = this.encoding && !place.skipped ? [this.fetched(place)] : [];
    const call = `${this.context.symbols.nameOf(routine)}(${[...value, this.use("stream"), ...args.map(this.expr, this)].join(", ")})`;
    const isKept = !this.encoding && !place.skipped;
    const line = !isKept
      ? call
      : (this.stored(place, call) ?? `${code.bind(place, this.variableName(place.name))} = ${call}`);
    code.block("try", () => code.line(line));
    code.block("except _wire.WireError as error", () =>
      code.line(`raise error.within(${this.pathOf(place)}) from None`),
    );
  }

  /** The variable, or in a decoder also the expression, that holds a place. For a scaled number, an encoder's holds the raw one. */
  private held(place: Place): string {
    return this.code.lookup(place) ?? "None";
  }

  private fetched({ route, parent }: Place): string {
    const { names } = this.context;
    const outer = parent ? this.held(parent) : "value";
    if (route.to === "field") return `${outer}.${names.field(parent!.type as StructType, route.name)}`;
    if (route.to === "item") return `${outer}[${this.expr(route.index)}]`;
    if (route.to !== "arm") return outer;
    const union = parent!.type as UnionType;
    return `${union.arms.length > 1 ? `typing.cast(${armClass(union, route.name, names)}, ${outer})` : outer}.value`;
  }

  private take(place: Place): void {
    const { type, route, name } = place;
    const { code } = this;
    if (type.kind === "enum" || code.lookup(place)) return;
    const [given, fault] = [this.fetched(place), { code: "OUT_OF_RANGE", place } as const];
    if (type.kind === "float") return void code.bind(place, this.checked(name, `_wire.f${type.bits}(${given})`, fault));
    if (type.kind === "scaled") {
      const limit = rangeOf(type.raw);
      const raw = this.variable(
        name,
        `_wire.steps(${given}, ${[type.step, type.offset].map(floatLiteral).join(", ")})`,
      );
      const test = `${code.bind(place, raw)} is None or not ${limit.min} <= ${raw} <= ${limit.max}`;
      return code.when(test, `raise ${this.error({ ...fault, limit })}`);
    }
    const value = code.bind(place, route.to === "root" || route.to === "value" ? given : this.variable(name, given));
    if (type.kind === "int" || type.kind === "uint" || type.kind === "sint") {
      const { min, max } = rangeOf(type);
      const test = `type(${value}) is not int or not ${min} <= ${value} <= ${max}`;
      return code.when(test, `${value} = _wire.integer(${value}, ${min}, ${max}, ${this.pathOf(place)})`);
    }
    const check = classCheck(type, value, this.context.names);
    if (check) code.when(check.isWrong, `raise _wire.wrong_type(${this.pathOf(place)}, "${check.expected}")`);
  }

  private variable(base: string, value: string, type?: string): string {
    const name = this.variableName(base);
    this.code.line(`${name}${type ? `: ${type}` : ""} = ${value}`);
    return name;
  }

  /** A variable for the result of a function that gives None for a fault. */
  private checked(base: string, value: string, fault: Omit<Op<"fail">, "op">): string {
    const name = this.variable(base, value);
    this.code.when(`${name} is None`, `raise ${this.error(fault)}`);
    return name;
  }

  /** The statement that sets a place, if it is an item or has been declared. Items come in order. */
  private stored(place: Place, text: string): string | undefined {
    if (place.route.to === "item") return `${this.held(place.parent!)}.append(${text})`;
    const variable = this.code.lookup(this.keyOf(place, "variable"));
    return variable && `${variable} = ${text}`;
  }

  private set(place: Place, value: Value): void {
    if (value.is === "grown") return;
    let text = this.valueText(place, value);
    if (value.is === "bytes" && place.type.kind === "text")
      text = this.checked(place.name, `_wire.text_of(${text})`, { code: "BAD_TEXT", place });
    else if (value.is === "list") text = this.variable(place.name, text, this.typeOf(place));
    else if (!isPure(value) && value.is !== "literal" && !this.stored(place, text))
      text = this.variable(place.name, text);
    const statement = place.skipped ? undefined : this.stored(place, text);
    if (statement) this.code.line(statement);
    if (!statement || value.is === "list") this.code.bind(place, text);
  }

  private valueText(place: Place, value: Value): string {
    const { type } = place;
    const { names, symbols } = this.context;
    switch (value.is) {
      case "bool":
        return `${grouped(this.expr(value.halves[0]!))} != 0`;
      case "float":
        return `_wire.f${32 * value.halves.length}_of(${this.whole(value.halves)})`;
      case "integer": {
        const raw = this.whole(value.halves);
        const number = value.twos
          ? `_wire.signed(${raw}, ${value.bits})`
          : value.bias
            ? plus(grouped(raw), value.bias)
            : raw;
        return type.kind === "scaled" ? scaledText(type, number, floatLiteral) : number;
      }
      case "member": {
        const [members, number] = [symbols.membersOf(type as EnumType), this.expr(value.number)];
        return isOpen(type) ? `${members}.get(${number}, ${number})` : `${members}[${number}]`;
      }
      case "bytes":
        return this.slice(value.at, value.count);
      case "literal":
        return valueLiteral(type, value.value, names);
      case "struct":
        return structText(type as StructType, names, (name) => this.held(place.field(name)));
      case "list":
      case "grown":
        return "[]";
      case "optional":
        return value.present ? this.held(place.value()) : "None";
      case "union":
        if (value.arm) return `${armClass(type as UnionType, value.arm, names)}(${this.held(place.arm(value.arm))})`;
        return `${symbols.bareArmsOf(type as UnionType)}[${this.expr(value.kind)}]()`;
    }
  }

  private whole([low, high]: Expr[]): string {
    return high === undefined ? this.expr(low!) : `${this.operand(high)} << 32 | ${this.operand(low!)}`;
  }
}
