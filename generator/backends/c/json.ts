import { isBigint, rangeOf } from "../../model/integers.ts";
import type { NamedType, Type, UnionType } from "../../model/types.ts";
import { MASK } from "../../model/values.ts";
import type { CNames } from "../../naming/c.ts";
import { Code, documented, identifiersIn } from "../shared/code.ts";
import { type CContext, copied, type COutput, definition, header, INDENT, source } from "./context.ts";
import { switchOn } from "./lines.ts";
import { stringLiteral } from "./literals.ts";

const CONTRACT = `Each _to_json function writes a value, valid or not, as JSON. Like snprintf(), it terminates what fits in \`cap\`
bytes, and returns the length of the whole.`;

/** A function for each named type that prints it as JSON. They have a file of their own, which few programs link. */
export function jsonFiles({ protocol: { types }, names }: CContext): COutput {
  if (types.length === 0) return { files: {} };
  const { prefix } = names;
  const signature = (type: NamedType): string =>
    `size_t ${names.extraSymbol(type.name, "to_json")}(${parameter(type, names)}, char *buf, size_t cap)`;
  const blocks = types.flatMap((type) => {
    const printer = new JsonPrinter(names);
    printer.spell(type, isPointedTo(type) ? "(*value)" : "value");
    if (!identifiersIn(String(printer.code)).has("value")) printer.code.line("(void)value;");
    const call = [
      "wire_json_t out = wire_json_start(buf, cap);",
      `${printerOf(type, names)}(&out, value);`,
      "return out.len;",
    ];
    return [
      definition(
        `static void ${printerOf(type, names)}(wire_json_t *out, ${parameter(type, names)})`,
        String(printer.code),
      ),
      definition(signature(type), call.map((line) => INDENT + line).join("\n")),
    ];
  });
  const declarations = documented(types.map((type) => `${signature(type)};`).join("\n"), CONTRACT);
  return {
    files: {
      [`include/${prefix}_printers.h`]: header([`"${prefix}_types.h"`], [declarations]),
      [`src/${prefix}_json.h`]: copied("runtime/c/support/wp_json.h", names),
      [`src/${prefix}_json.c`]: source([`"${prefix}.h"`, `"${prefix}_json.h"`], blocks),
    },
  };
}

/** Whether C holds a type in a struct. Numbers are passed as they are, and so are arrays, which decay. */
const isPointedTo = ({ kind }: Type): boolean => ["struct", "union", "list", "bytes", "optional"].includes(kind);

function parameter(type: NamedType, names: CNames): string {
  const isConst = isPointedTo(type) || type.kind === "array" || type.kind === "text";
  return `${isConst ? "const " : ""}${names.type(type.name)} ${isPointedTo(type) ? "*" : ""}value`;
}

const printerOf = ({ name }: NamedType, names: CNames): string =>
  `wire_print_${names
    .type(name)
    .slice(names.prefix.length + 1)
    .replace(/_t(_*)$/, "$1")}`;

const memberOf = (at: string, member: string): string => (at === "(*value)" ? `value->${member}` : `${at}.${member}`);

class JsonPrinter {
  readonly code = new Code(INDENT);
  private readonly names: CNames;

  constructor(names: CNames) {
    this.names = names;
  }

  /** As `spell`, with a call for a named type. Uses of one text can differ in being secret, and a bool may not load. */
  private print(type: Type, at: string): void {
    if (!type.name || ["text", "bytes", "bool"].includes(type.kind)) return this.spell(type, at);
    this.code.line(`${printerOf(type as NamedType, this.names)}(out, ${isPointedTo(type) ? "&" : ""}${at});`);
  }

  spell(type: Type, at: string): void {
    const { code, names } = this;
    if (type.writeOnly) return this.call("name", stringLiteral(MASK));
    switch (type.kind) {
      case "bool":
        return this.call("bool", `&${at}`);
      case "int":
      case "uint":
      case "sint":
        if (isBigint(type)) this.call("char", `'"'`);
        this.call(rangeOf(type).min < 0n ? "int" : "uint", at);
        if (isBigint(type)) this.call("char", `'"'`);
        return;
      case "float":
        return this.call(`f${type.bits}`, at);
      case "scaled":
        // A negative step makes -0 of 0.
        return this.call("f64", `${names.extraSymbol(type.name, "from_raw")}(${at})${type.step < 0 ? " + 0.0" : ""}`);
      case "enum":
        if (!type.signed) return this.member(names.type(type.name), at);
        code.block(`if (*${names.nameFunction(names.type(type.name))}(${at}) == '?')`, () => this.call("int", at));
        return code.block("else", () => this.member(names.type(type.name), at));
      case "text":
        return this.call("text", at, type.max + 1);
      case "bytes":
        return this.call("bytes", memberOf(at, "items"), memberOf(at, "count"), type.max);
      case "array":
        this.items(type.item, at, [type.length]);
        return this.call("char", "']'");
      case "list":
        this.items(type.item, memberOf(at, "items"), [memberOf(at, "count"), type.max]);
        return this.call("end_list", memberOf(at, "count"), type.max);
      case "optional":
        this.ifPresent(at, (value) => this.print(type.value, value));
        return code.block("else", () => this.call("put", '"null"'));
      case "struct":
        this.call("char", "'{'");
        for (const field of type.fields)
          this.property(field.name, field.type, memberOf(at, names.member(field.name, field.type)));
        return this.call("char", "'}'");
      case "union":
        return this.union(type, at);
    }
  }

  private call(writer: string, ...args: (string | number)[]): void {
    this.code.line(`wire_json_${writer}(${["out", ...args].join(", ")});`);
  }

  private member(enumType: string, at: string): void {
    this.call("member", `${this.names.nameFunction(enumType)}(${at})`, `(uint32_t)${at}`);
  }

  private items(item: Type, at: string, limits: (string | number)[]): void {
    this.call("char", "'['");
    const i = this.code.variable("i");
    this.code.block(`for (size_t ${i} = 0; ${limits.map((limit) => `${i} < ${limit}`).join(" && ")}; ${i}++)`, () => {
      this.call("comma");
      this.print(item, `${at}[${i}]`);
    });
  }

  private ifPresent(at: string, write: (value: string) => void): void {
    this.code.block(`if (wire_json_is_set(&${memberOf(at, "present")}))`, () => write(memberOf(at, "value")));
  }

  /** An absent optional is left out of an object. */
  private property(name: string, type: Type, at: string): void {
    if (type.kind === "optional") return this.ifPresent(at, (value) => this.property(name, type.value, value));
    this.call("key", stringLiteral(name));
    this.print(type, at);
  }

  private union({ name: union, arms }: UnionType, at: string): void {
    const { code, names } = this;
    this.call("put", stringLiteral('{"kind":'));
    this.member(names.kindType(union), memberOf(at, "kind"));
    const cases = arms.flatMap(({ name, type }): [string, () => void][] => {
      if (!type) return [];
      const value = memberOf(at, `value.${names.member(name, type)}`);
      return [[names.macro(union, name), () => (this.property("value", type, value), code.line("break;"))]];
    });
    if (cases.length > 0) switchOn(code, memberOf(at, "kind"), cases, "break;");
    this.call("char", "'}'");
  }
}
