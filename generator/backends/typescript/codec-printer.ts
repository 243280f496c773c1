import { LIMIT, takesInUse, typeOf, widthOf } from "../../codec/ir.ts";
import type { Expr, Operator, Routine, Statement, Value, Variable } from "../../codec/ir.ts";
import { integerOf, integerValue, numberValue } from "../../codec/numbers.ts";
import type { Place } from "../../codec/place.ts";
import { isBigint, NUMBER_BITS, rangeOf, type Range } from "../../model/integers.ts";
import type { EnumType, StructType } from "../../model/types.ts";
import { grouped, indentLines, plus, type Code } from "../shared/code.ts";
import {
  BracedPrinter,
  isComparison,
  isPure,
  scaledText,
  type Binary,
  type OwnExpr,
  type OwnStatement,
} from "../shared/codec-printer.ts";
import { definition, functionBody, INDENT, type TsContext } from "./context.ts";
import { isInherited, numberLiteral, objectLiteral, valueLiteral } from "./literals.ts";
import { typeText } from "./types.ts";

const IN_USE = ["value", "bytes", "layout", "stream", "pos", "error", "fault"];
const OPERATORS: Partial<Record<Operator, string>> = { "==": "===", "!=": "!==", ">>": ">>>" };

const suffix = (bigEndian: boolean): string => (bigEndian ? "Be" : "");

/** How TypeScript spells the IR, and holds a value. A decoder keeps each place in a variable, and makes each object in one literal. */
export class TsPrinter extends BracedPrinter {
  protected readonly indentsCases = true;
  private readonly context: TsContext;
  private readonly encoding: boolean;
  private readonly inUse: Set<Statement>;

  constructor(routine: Routine, context: TsContext) {
    super(routine);
    this.context = context;
    this.inUse = takesInUse(routine.body);
    this.encoding = routine.direction === "encode";
  }

  print(): string {
    const body = this.body();
    const { entry, root, versions } = this.routine;
    const start = this.newCode();
    if (this.routine.fields || (entry && !this.encoding && this.routine.frame?.can))
      start.line(`checkBytes(${this.use("bytes")});`);
    if (entry && this.used.has("stream")) {
      const isDirect = versions?.every((version, layout) => version === layout);
      const version = !versions
        ? 0
        : isDirect
          ? this.use("layout")
          : `[${versions.join(", ")}][${this.use("layout")}]!`;
      start.line(`const stream: WireCursor = { ${this.use("bytes")}, bit: 0, version: ${version} };`);
    }
    if (!entry && this.used.has("bytes")) start.line(`const { bytes } = ${this.use("stream")};`);
    const parameters = [
      ...(this.encoding && !root.skipped ? [["value", this.typeOf(root)]] : []),
      entry ? ["bytes", "Uint8Array"] : ["stream", "WireCursor"],
      ...(versions ? [["layout", "number"]] : []),
    ].map(([name, type]) => `${this.used.has(name!) ? "" : "_"}${name}: ${type}`);
    parameters.push(...(this.routine.parameters ?? []).map(({ name }) => `${name}: number`));
    const result = this.encoding ? (entry ? "number" : "void") : root.skipped ? "void" : this.typeOf(root);
    const signature = `function ${this.context.codecs.nameOf(this.routine)}(${parameters.join(", ")}): ${result}`;
    return definition(signature, [String(start), body].filter(Boolean).join("\n"));
  }

  protected newCode(): Code {
    return functionBody(this.context, (name) => IN_USE.includes(name));
  }

  protected declarer({ mutable }: Variable): string {
    return mutable ? "let" : "const";
  }

  /** A number that has been checked would otherwise pass its narrowed type on. */
  protected annotation({ mutable, type }: Variable): string {
    return mutable && type === "word" ? ": number" : "";
  }

  protected variableName(base: string): string {
    return this.code.variable(base);
  }

  protected builtIn(variable: Variable): string {
    return variable === LIMIT ? `${this.use("bytes")}.length` : `${this.use("stream")}.${variable.name}`;
  }

  protected literal(number: number, isBits: boolean): string {
    return isBits && number > 9 ? `0x${number.toString(16)}` : String(number);
  }

  protected override operator(operator: Operator): string {
    return OPERATORS[operator] ?? operator;
  }

  protected override binary(e: Binary): string {
    return e.operator === "/" ? `Math.floor(${super.binary(e)})` : super.binary(e);
  }

  protected override operand(e: Expr, outer?: Operator, isLeft?: boolean): string {
    return isComparison(outer) && mayBeNegative(e) ? this.unsigned(e) : super.operand(e, outer, isLeft);
  }

  private unsigned(e: Expr): string {
    return mayBeNegative(e) ? `${grouped(this.expr(e))} >>> 0` : this.expr(e);
  }

  private typeOf({ type }: Place): string {
    return typeText(type, this.context.names);
  }

  /** A path as a string expression. It is built only when it is thrown. */
  private pathOf(place: Place): string {
    const path = this.path(place, (index) => `\${${index}}`);
    return path.includes("${") ? `\`${path}\`` : `"${path}"`;
  }

  /** The same as arguments, which a helper joins only when it throws. */
  private lazyPath(place: Place): string {
    const indexes: string[] = [];
    const path = this.path(place, (index) => (indexes.push(index), ""));
    return [`"${path}"`, ...indexes].join(", ");
  }

  protected ownExpr(e: OwnExpr): string {
    switch (e.op) {
      case "convert":
        return this.unsigned(e.value);
      case "member":
        return String(e.number);
      case "id":
        return String(this.routine.id);
      case "load":
        if (e.bytes === 1) return `${this.use("bytes")}[${this.expr(e.at)}]!`;
        return `get${e.bytes * 8}${suffix(e.bigEndian)}(${this.use("bytes")}, ${this.expr(e.at)})`;
      case "padding":
        return `readPadding${suffix(e.bigEndian)}(${this.use("stream")})`;
      case "terminated":
        return `terminatedSize(${this.use("bytes")}, ${this.expr(e.at)}, ${e.max})`;
      case "bits":
        return this.bits(e.place, e.half, e.bias);
      case "present":
        return `${this.held(e.place)} ${e.is ? "!=" : "=="} null`;
      case "equals":
        return this.equals(e.place, e.value, e.is);
      case "outside": {
        const own = rangeOf(integerOf(e.place.type));
        const [value, n] = [this.held(e.place), isBigint(integerOf(e.place.type)) ? "n" : ""];
        const tests = [
          e.range.min > own.min && `${value} < ${e.range.min}${n}`,
          e.range.max < own.max && `${value} > ${e.range.max}${n}`,
        ];
        return tests.filter(Boolean).join(" || ");
      }
    }
  }

  private bits(place: Place, half: number, bias: bigint): string {
    const { type } = place;
    if (type.kind === "enum") return `${this.context.codecs.numberOf(type)}(${this.fetched(place)})`;
    const value = this.held(place);
    if (type.kind === "bool") return `${value} ? 1 : 0`;
    if (type.kind === "float") return type.bits === 32 ? `f32Bits(${value})` : `f64Bits(${value}, ${4 * half})`;
    if (!isBigint(integerOf(type)))
      return half === 0 ? plus(value, -bias) : `Math.floor(${grouped(plus(value, -bias))} / 2 ** 32)`;
    const raw = plus(value, -bias, numberLiteral);
    return `Number(BigInt.asUintN(32, ${half === 0 ? raw : `${grouped(raw)} >> 32n`}))`;
  }

  private equals(place: Place, constant: unknown, is: boolean): string {
    const { type } = place;
    const [value, not, operator] = [this.held(place), is ? "" : "!", is ? "===" : "!=="];
    if (Number.isNaN(constant)) return `${not}Number.isNaN(${value})`;
    if (type.kind === "bytes") return `${not}sameBytes(${value}, [${(constant as Uint8Array).join(", ")}])`;
    if (type.kind === "scaled") return `${value} ${operator} ${integerValue(type, constant)}`;
    if (type.kind !== "float") return `${value} ${operator} ${valueLiteral(type, constant, this.context.names)}`;
    return `${type.bits === 32 ? `Math.fround(${value})` : value} ${operator} ${numberLiteral((constant as number) + 0)}`;
  }

  protected ownStatement(s: OwnStatement): void {
    const { code, routine } = this;
    const { codecs } = this.context;
    switch (s.op) {
      case "store": {
        const [bytes, at, value] = [this.use("bytes"), this.expr(s.at), this.expr(s.value)];
        return code.line(
          s.bytes === 1
            ? `${bytes}[${at}] = ${value};`
            : `put${s.bytes * 8}${suffix(s.bigEndian)}(${bytes}, ${at}, ${value});`,
        );
      }
      case "read":
        return this.declare(
          s.variable,
          () => `readBits${suffix(s.bigEndian)}(${this.use("stream")}, ${this.expr(s.bits)})`,
        );
      case "write":
        return code.line(
          `writeBits${suffix(s.bigEndian)}(${this.use("stream")}, ${this.expr(s.bits)}, ${this.expr(s.value)});`,
        );
      case "fail":
        return code.line(`throw ${this.error(s)};`);
      case "need":
        return code.line(`${this.encoding ? "needRoom" : "needBytes"}(${this.use("bytes")}, ${this.expr(s.size)});`);
      case "expect": {
        const test = `${this.use("bytes")}.length ${s.exact ? "!==" : "<"} ${s.size} || bytes[0] !== ${routine.id}`;
        return code.when(test, `throw refusal(bytes, ${routine.id}, ${s.size});`);
      }
      case "call":
        return this.call(s);
      case "forward":
        return code.line(`return ${codecs.nameOf(s.routine)}(${this.use("bytes")});`);
      case "return":
        if (s.size !== undefined) return code.line(`return ${this.expr(s.size)};`);
        return this.encoding || routine.root.skipped ? undefined : code.line(`return ${this.held(routine.root)};`);
      case "open":
        code.line(`const fault = frameFault(bytes, ${codecs.envelopeOf(s.frame)}, ${s.frame.id});`);
        return code.when("fault", "throw new WireError(fault);");
      case "seal":
        return code.line(
          `sealFrame(${this.use("bytes")}.subarray(0, ${this.expr(s.size)}), ${codecs.envelopeOf(s.frame)});`,
        );
      case "unstuff":
        code.line(
          `const frame = unstuffedFrame(bytes, ${codecs.envelopeOf(s.frame)}, ${s.frame.id}, ${s.frame.size.max});`,
        );
        code.when('typeof frame === "string"', "throw new WireError(frame);");
        return code.line("bytes = frame;");
      case "stuff":
        return this.declare(s.variable, () => `stuffFrame(bytes, ${this.expr(s.size)}, ${codecs.envelopeOf(s.frame)})`);
      case "take":
        return this.take(s.place, this.inUse.has(s));
      case "measure":
        if (s.place.type.kind !== "text") return this.declare(s.variable, () => `${this.held(s.place)}.length`);
        this.declare(s.variable, () => `utf8Size(${this.held(s.place)})`);
        return code.when(`${this.expr(s.variable)} < 0`, `throw ${this.error({ code: "BAD_TEXT", place: s.place })};`);
      case "copy": {
        const [bytes, value, at] = [this.use("bytes"), this.held(s.place), this.expr(s.at)];
        if (s.fixed) code.line(`${bytes}.fill(0, ${at}, ${at} + ${s.fixed});`);
        return code.line(
          s.place.type.kind === "text"
            ? `putText(${bytes}, ${at}, ${value}, ${this.expr(s.count)});`
            : `${bytes}.set(${value}, ${at});`,
        );
      }
      case "declare":
        return this.declarePlace(s.place);
      case "set":
        return this.set(s.place, s.value);
      case "note":
        return;
    }
  }

  private error({ code, place, limit }: Omit<Statement & { op: "fail" }, "op">): string {
    const path = place ? this.pathOf(place) : '""';
    if (limit === undefined) return `new WireError("${code}"${path === '""' ? "" : `, ${path}`})`;
    if (typeof limit === "number" || "op" in limit) return `tooLong(${path}, ${this.expr(limit)})`;
    const { type } = place!;
    const ends = [limit.min, limit.max].map((end) =>
      type.kind === "scaled" ? numberValue(type, end) : Number.isSafeInteger(Number(end)) ? end : `${end}n`,
    );
    if (type.kind === "scaled" && type.step < 0) ends.reverse();
    return `outOfRange(${path}, ${ends.join(", ")})`;
  }

  /** The callee's paths start at its own value. The rest is put in front only when it throws. */
  private call({ routine, place, args }: Statement & { op: "call" }): void {
    const value = this.encoding && !place.skipped ? [this.fetched(place)] : [];
    const given = [...value, this.use("stream"), ...args.map(this.expr, this)];
    const call = `within(() => ${this.context.codecs.nameOf(routine)}(${given.join(", ")}), ${this.lazyPath(place)})`;
    if (this.encoding || place.skipped) return this.code.line(`${call};`);
    const target = this.target(place);
    if (target) this.code.line(`${target} = ${call};`);
    else this.code.bind(place, this.constant(place.name, call));
  }

  /** The variable, or in a decoder also the expression, that holds a place. For a scaled number, an encoder's holds the raw one. */
  private held(place: Place): string {
    return this.code.lookup(place) ?? "undefined";
  }

  private fetched(place: Place): string {
    const { route, parent, type } = place;
    const outer = parent ? this.held(parent) : this.use("value");
    if (route.to === "field" && type.kind === "optional" && isInherited(route.name))
      return `Object.keys(${outer}).includes("${route.name}") ? ${outer}.${route.name} : undefined`;
    if (route.to === "field") return `${outer}.${route.name}`;
    if (route.to === "arm") return `(${outer} as { value: ${this.typeOf(place)} }).value`;
    if (route.to === "item") return `${outer}[${this.expr(route.index)}]${type.kind === "optional" ? "" : "!"}`;
    return route.to === "kind" ? `${outer}.kind` : outer;
  }

  /** Each place is read once, so a getter cannot change it after a check. */
  private take(place: Place, isUsed: boolean): void {
    const { type, route } = place;
    if (type.kind === "enum" || this.code.lookup(place)) return;
    const fetched = this.fetched(place);
    const given = type.kind === "scaled" ? `stepsOf(${fetched}, ${type.step}, ${type.offset})` : fetched;
    const isNamed = type.kind !== "scaled" && (route.to === "root" || route.to === "value");
    if ((type.kind === "int" || type.kind === "uint" || type.kind === "sint") && !isBigint(type)) {
      const { min, max } = rangeOf(type);
      const checked = `integerIn(${given}, ${min}, ${max}, ${this.lazyPath(place)})`;
      // No bits carry a range of one number, nor a number that a release can never hold.
      if (isUsed) this.code.bind(place, this.constant(place.name, checked));
      else this.code.line(`${checked};`);
      return;
    }
    const value = this.code.bind(place, isNamed ? given : this.constant(place.name, given));
    const expect = (test: string, what: string): void =>
      this.code.when(test, `throw wrongType(${this.pathOf(place)}, "${what}");`);
    const inRange = (test: string, limit?: Range): void =>
      this.code.when(test, `throw ${this.error({ code: "OUT_OF_RANGE", place, limit })};`);
    switch (type.kind) {
      case "bool":
        return expect(`typeof ${value} !== "boolean"`, "a boolean");
      case "text":
        return expect(`typeof ${value} !== "string"`, "a string");
      case "bytes":
        return expect(`!(${value} instanceof Uint8Array)`, "a Uint8Array");
      case "list":
        return expect(`!Array.isArray(${value})`, "an array");
      case "array":
        return expect(`!Array.isArray(${value}) || ${value}.length !== ${type.length}`, `${type.length} items`);
      case "struct":
      case "union":
        return expect(`!${value}`, "an object");
      case "float":
        return inRange(type.bits === 32 ? `!isF32(${value})` : `typeof ${value} !== "number"`);
      case "optional":
        return;
      default: {
        const { min, max } = rangeOf(integerOf(type));
        const isWide = isBigint(integerOf(type));
        return inRange(
          isWide
            ? `typeof ${value} !== "bigint" || ${value} < ${min}n || ${value} > ${max}n`
            : `!isIntegerIn(${value}, ${min}, ${max})`,
          { min, max },
        );
      }
    }
  }

  private constant(base: string, value: string, type?: string): string {
    const name = this.code.variable(base);
    this.code.line(`const ${name}${type ? `: ${type}` : ""} = ${value};`);
    return name;
  }

  /** The compiler cannot see that one of two branches on the version is always taken, hence the `!`. */
  private declarePlace(place: Place): void {
    if (this.target(place)) return;
    const name = this.code.bind(place, this.code.variable(place.name));
    this.code.bind(this.keyOf(place, "variable"), name);
    this.code.line(`let ${name}${place.type.kind === "optional" ? "" : "!"}: ${this.typeOf(place)};`);
  }

  /** What is assigned to set a place, if it is an item or has been declared. */
  private target(place: Place): string | undefined {
    if (place.route.to === "item") return `${this.held(place.parent!)}[${this.expr(place.route.index)}]`;
    return this.code.lookup(this.keyOf(place, "variable"));
  }

  private set(place: Place, value: Value): void {
    const { code } = this;
    if (value.is === "grown") return;
    const target = place.skipped ? undefined : this.target(place);
    let text = this.valueText(place, value);
    const isText = value.is === "bytes" && place.type.kind === "text";
    if (isText || value.is === "list" || (!target && !isPure(value))) text = this.constant(place.name, text);
    if (isText) code.when(`${text} === undefined`, `throw ${this.error({ code: "BAD_TEXT", place })};`);
    if (target && (text !== "undefined" || place.route.to === "item")) code.line(`${target} = ${text};`);
    if (!target || value.is === "list") code.bind(place, text);
  }

  private valueText(place: Place, value: Value): string {
    const { type } = place;
    const { names, codecs } = this.context;
    switch (value.is) {
      case "bool":
        return `${grouped(this.expr(value.halves[0]!))} !== 0`;
      case "float":
        return `f${32 * value.halves.length}Of(${value.halves.toReversed().map(this.expr, this).join(", ")})`;
      case "integer": {
        const [isWide, wantsWide] = [value.bits > NUMBER_BITS, isBigint(integerOf(type))];
        const number =
          isWide === wantsWide ? this.integer(value) : `${wantsWide ? "BigInt" : "Number"}(${this.integer(value)})`;
        return type.kind === "scaled" ? scaledText(type, number) : number;
      }
      case "member":
        return codecs.memberOf(type as EnumType, this.typeOf(place), this.expr(value.number));
      case "bytes":
        return `${type.kind === "text" ? "getText" : "copyOf"}(${this.use("bytes")}, ${this.expr(value.at)}, ${this.expr(value.count)})`;
      case "literal":
        // The cast keeps TypeScript from narrowing the variable to this one value.
        return `${valueLiteral(type, value.value, names)}${this.target(place) ? "" : ` as ${this.typeOf(place)}`}`;
      case "struct":
        return this.struct(place, type as StructType);
      case "list":
      case "grown":
        return `new Array<${this.typeOf(place.item(0))}>(${this.expr(value.count)})`;
      case "optional":
        return value.present ? this.held(place.value()) : "undefined";
      case "union": {
        if (value.arm) return `{ kind: "${value.arm}", value: ${this.held(place.arm(value.arm))} }`;
        const kind = codecs.memberOf(
          place.kind().type as EnumType,
          `${this.typeOf(place)}["kind"]`,
          this.expr(value.kind),
        );
        return `{ kind: ${kind} } as ${this.typeOf(place)}`;
      }
    }
  }

  /** The number or bigint that raw bits stand for. */
  private integer({ halves: [low, high], bits, bias, twos }: Value & { is: "integer" }): string {
    const signed = (half: Expr, width: number): string =>
      width === 32 ? this.expr(half) : `(${grouped(this.expr(half))} << ${32 - width}) >> ${32 - width}`;
    if (high === undefined)
      return twos ? signed(low!, bits) : bias === 0n ? this.unsigned(low!) : plus(grouped(this.unsigned(low!)), bias);
    if (bits <= NUMBER_BITS)
      return plus(
        `${grouped(twos ? signed(high, bits - 32) : this.expr(high))} * 2 ** 32 + ${grouped(this.unsigned(low!))}`,
        bias,
      );
    const whole = `bigintOf(${this.expr(high)}, ${this.expr(low!)})`;
    return twos ? `BigInt.asIntN(${bits}, ${whole})` : plus(whole, bias, numberLiteral);
  }

  private struct(place: Place, type: StructType): string {
    const fields = type.fields.map((field) => ({ ...field, value: this.held(place.field(field.name)) }));
    const isLeftOut = ({ name, type: field }: (typeof fields)[0]): boolean =>
      field.kind === "optional" && !isInherited(name);
    const properties = fields
      .filter((field) => !isLeftOut(field))
      .map(({ name, value }) => (name === value ? name : `${name}: ${value}`));
    const optionals = fields.filter(isLeftOut);
    const short = objectLiteral(properties);
    const literal = short.length <= 80 ? short : `{\n${indentLines(properties.join(",\n"), INDENT)},\n}`;
    if (optionals.length === 0) return literal;
    const name = this.constant(place.name, literal, this.typeOf(place));
    for (const field of optionals)
      this.code.when(`${field.value} !== undefined`, `${name}.${field.name} = ${field.value};`);
    return name;
  }
}

/** JavaScript's bit operators give signed numbers. */
const mayBeNegative = (e: Expr): boolean => typeof e === "object" && typeOf(e) === "word" && widthOf(e) >= 32;
