import type { Frame } from "../../codec/frame.ts";
import type { Routine } from "../../codec/ir.ts";
import type { Compiled } from "../../compile.ts";
import { snakeCase } from "../../model/names.ts";
import { isCompanion } from "../../model/protocol.ts";
import type { EnumType, UnionType } from "../../model/types.ts";
import { upperSnake, type PyNames } from "../../naming/python.ts";
import { bridgeSummary, idLiteral, messageSummary, versionsSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { docstring, listing, unionText } from "./code.ts";
import { PyPrinter } from "./codec-printer.ts";
import { envelopeText } from "./format.ts";
import type { PyContext } from "./index.ts";
import { armClass, typeText } from "./types.ts";

/** Each message's encoder and decoder, and the functions that they share with each other and with records. */
export function codecBlocks(context: PyContext): string[] {
  const { compiled, names } = context;
  const print = (routine: Routine, doc?: string, size?: number): string =>
    new PyPrinter(routine, context).print(doc, size);
  const messages = compiled.messages.flatMap((message) => {
    const { definition, current, bridges, encode, decode } = message;
    const doc = docstring(messageSummary(definition, current.size), bridgeSummary(message));
    const constants = [
      `${names.constant(definition.name, "Id")}: typing.Final = ${encode.id ?? idLiteral(definition)}`,
      `${names.constant(definition.name, "MaxSize")}: typing.Final = ${current.size.max}`,
    ];
    return [
      constants.join("\n"),
      print(encode, doc, Math.max(...[current, ...bridges].map(({ size }) => size.max))),
      print(decode, doc),
      ...(decode.fields ? [print(decode.fields)] : []),
    ];
  });
  const versions = versionsSummary(compiled)?.replace(/^/gm, "# ") ?? "";
  return [...messages, anyMessage(context), versions, ...compiled.shared.map((routine) => print(routine))];
}

function anyMessage({ compiled, names, symbols }: PyContext): string {
  const messages = compiled.messages.filter(({ definition }) => !isCompanion(definition));
  if (messages.length === 0 || compiled.protocol.format) return "";
  return template("python", "any-message.py", {
    type: symbols.anyMessage(),
    name: names.function("messageFromBytes"),
    messages: messages.map(({ definition, decode }) => ({ id: definition.id, decode: symbols.nameOf(decode) })),
  }).trimEnd();
}

/** The names of the codecs' functions, and the module's private tables for them. Each table is defined once. */
export class CodecSymbols {
  readonly definitions: string[] = [];
  private readonly known = new Map<unknown, string>();
  private readonly compiled: Compiled;
  private readonly names: PyNames;

  constructor(compiled: Compiled, names: PyNames) {
    [this.compiled, this.names] = [compiled, names];
    for (const { definition, encode, decode } of compiled.messages)
      for (const routine of [encode, decode])
        this.known.set(routine, names.function(routine.direction, definition.name));
  }

  nameOf(routine: Routine): string {
    const verb = routine.direction === "encode" ? "write" : routine.root.skipped ? "skip" : "read";
    if (!this.known.has(routine)) this.known.set(routine, this.names.internal(`${verb}_${snakeCase(routine.name)}`));
    return this.known.get(routine)!;
  }

  /** The type of any message. */
  anyMessage(): string {
    const name = this.names.class("AnyMessage");
    const classes = this.compiled.messages.flatMap(({ definition }) =>
      isCompanion(definition) ? [] : this.names.of(definition.name),
    );
    if (!this.known.has(name)) this.definitions.push(`${name}: typing.TypeAlias = ${unionText(classes)}`);
    this.known.set(name, name);
    return name;
  }

  envelopeOf({ envelope }: Frame): string {
    return this.define(envelope, "Envelope", () => ` = ${envelopeText(envelope)}`);
  }

  /** From a number to its member. Calling the enum takes several times as long. */
  membersOf({ name }: EnumType): string {
    return this.define(
      `members ${name}`,
      `${name}Members`,
      () => ` = {member.value: member for member in ${this.names.of(name)}}`,
    );
  }

  /** From an arm's class to its number. */
  kindsOf(type: UnionType): string {
    const items = (): string[] => type.arms.map(({ name }, kind) => `${armClass(type, name, this.names)}: ${kind}`);
    return this.define(`kinds ${type.name}`, `${type.name}Kinds`, () => listing(": dict[type, int] = {", items(), "}"));
  }

  /** From a number to the class of an arm without a value. */
  bareArmsOf(type: UnionType): string {
    return this.define(`arms ${type.name}`, `${type.name}Arms`, () => {
      const items = type.arms.flatMap((arm, kind) =>
        arm.type ? [] : `${kind}: ${armClass(type, arm.name, this.names)}`,
      );
      return listing(`: dict[int, collections.abc.Callable[[], ${typeText(type, this.names)}]] = {`, items, "}");
    });
  }

  /** A private constant. `rest` gives what follows its name, and may define others first. */
  define(key: unknown, base: string, rest: () => string): string {
    if (!this.known.has(key)) {
      const [text, name] = [rest(), this.names.internal(upperSnake(base))];
      this.known.set(key, name);
      this.definitions.push(name + text);
    }
    return this.known.get(key)!;
  }
}
