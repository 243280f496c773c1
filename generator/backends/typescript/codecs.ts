import type { Frame } from "../../codec/frame.ts";
import type { Routine } from "../../codec/ir.ts";
import { noMember } from "../../codec/numbers.ts";
import type { Codecs, Compiled } from "../../compile.ts";
import { camelCase, upperFirst } from "../../model/names.ts";
import type { Message } from "../../model/protocol.ts";
import { boundsOf, type EnumType } from "../../model/types.ts";
import type { TsNames } from "../../naming/typescript.ts";
import { docComment, documented, indentLines } from "../shared/code.ts";
import { bridgeSummary, idLiteral, messageSummary, versionsSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { TsPrinter } from "./codec-printer.ts";
import { definition, INDENT, type TsContext } from "./context.ts";
import { arrayLiteral } from "./types.ts";

/** Each message's encoders and decoder, and the functions that they share with each other and with records. */
export function codecBlocks(context: TsContext): string[] {
  const { compiled, codecs } = context;
  // Each function is named before any variable is, so that no variable hides one.
  for (const routine of [...compiled.shared, ...compiled.records.map(({ packed }) => packed.decode)])
    codecs.nameOf(routine);
  const shared = compiled.shared.map((routine) => new TsPrinter(routine, context).print());
  const scratch = (): string =>
    codecs.define("scratch", (name) =>
      documented(
        `const ${name} = /* @__PURE__ */ new Uint8Array(${Math.max(...compiled.messages.map(({ current }) => current.size.max))});`,
        "A message whose size depends on its value is written here, then copied out.",
      ),
    );
  return [
    ...compiled.messages.flatMap((message) => messageBlocks(message, scratch, context)),
    docComment(versionsSummary(compiled)),
    ...shared,
  ];
}

function messageBlocks(message: Codecs<Message>, scratch: () => string, context: TsContext): string[] {
  const { definition: declared, current, bridges, encode, decode } = message;
  const { names, codecs } = context;
  const { name } = declared;
  const { min, max } = current.size;
  const exported = template("typescript", "message.ts", {
    doc: docComment(messageSummary(declared, current.size)),
    type: names.local(name),
    idName: names.extra(`${camelCase(name)}Id`),
    id: encode.id ?? idLiteral(declared),
    extendedName: encode.frame?.can && names.extra(`${camelCase(name)}Extended`),
    extended: encode.frame?.can?.extended,
    sizeName: names.extra(`${camelCase(name)}MaxSize`),
    size: max,
    scratch: min === max ? undefined : scratch(),
    fallback: declared.type.fields.length === 0 ? " = {}" : "",
    encode: names.codec(name, "encode"),
    into: names.codec(name, "encodeInto"),
    decode: names.codec(name, "decode"),
    write: codecs.nameOf(encode),
    read: bridges.length > 0 && codecs.nameOf(decode),
    layout: bridges.length > 0 ? ", 0" : "",
  });
  const print = (routine: Routine, isExported: boolean): string =>
    documented((isExported ? "export " : "") + new TsPrinter(routine, context).print(), bridgeSummary(message));
  const fields = decode.fields ? [print(decode.fields, false)] : [];
  return [exported.trimEnd(), print(encode, bridges.length > 0), print(decode, true), ...fields];
}

/** The names of the codecs' functions, and the module's private helpers for them. Each helper is defined once. */
export class CodecSymbols {
  readonly definitions: string[] = [];
  private readonly known = new Map<string, string>();
  private readonly functions = new Map<Routine, string>();
  private readonly envelopes = new Map<Frame["envelope"], string>();
  private readonly names: TsNames;

  constructor({ messages }: Compiled, names: TsNames) {
    this.names = names;
    for (const { definition: message, bridges, encode, decode } of messages) {
      const as = (verb: string): string => names.extra(`${verb}${upperFirst(message.name)}As`);
      this.functions.set(decode, bridges.length > 0 ? as("decode") : names.codec(message.name, "decode"));
      if (bridges.length > 0) this.functions.set(encode, as("encode"));
    }
  }

  nameOf(routine: Routine, ownVerb?: string): string {
    const verb = routine.direction === "encode" ? "write" : routine.root.skipped ? "skip" : "read";
    if (!this.functions.has(routine))
      this.functions.set(routine, this.names.internal((ownVerb ?? verb) + upperFirst(routine.name)));
    return this.functions.get(routine)!;
  }

  envelopeOf({ envelope }: Frame): string {
    if (!this.envelopes.has(envelope)) {
      const name = this.names.internal(`frameEnvelope${this.envelopes.size + 1}`);
      const properties = Object.entries(envelope).map(([key, value]) => `${INDENT}${key}: ${inline(value)},\n`);
      this.definitions.push(`const ${name}: FrameEnvelope = {\n${properties.join("")}};`);
      this.envelopes.set(envelope, name);
    }
    return this.envelopes.get(envelope)!;
  }

  /** A function from a member or kind to its number. For anything else it gives the number after the last. */
  numberOf(enumType: EnumType): string {
    const { name: type, members, open } = enumType;
    const { min, max } = boundsOf(enumType);
    const cases = members.map(({ name, value }) => `case "${name}": return ${value};`);
    const other = open ? `isIntegerIn(member as number, ${min}, ${max}) ? (member as number) : ` : "";
    return this.define(`${camelCase(type)}Number`, (name) =>
      definition(
        `function ${name}(member: string${open ? " | number" : ""}): number`,
        switchOn("member", cases, other + noMember(enumType)),
      ),
    );
  }

  /** An expression for the member or kind that has a number. `spelled` is their type. */
  memberOf({ name: type, members, open }: EnumType, spelled: string, number: string): string {
    const base = `${camelCase(type)}Of`;
    if (open || members.some(({ value }, index) => value !== index)) {
      const cases = members.slice(open ? 0 : 1).map(({ name, value }) => `case ${value}: return "${name}";`);
      const body = switchOn("number", cases, open ? "number" : `"${members[0]!.name}"`);
      return `${this.define(base, (name) => definition(`function ${name}(number: number): ${spelled}`, body))}(${number})`;
    }
    if (spelled === this.names.local(type)) return `${this.names.members(type)}[${number}]!`;
    const items = members.map(({ name }) => `"${name}"`);
    return `${this.define(base, (name) => `${arrayLiteral(`const ${name}: readonly ${spelled}[] = `, items)};`)}[${number}]!`;
  }

  /** `write` is given the name, and must always give the same text for it. */
  define(base: string, write: (name: string) => string): string {
    const key = write(base);
    if (!this.known.has(key)) {
      const name = this.names.internal(base);
      this.known.set(key, name);
      this.definitions.push(write(name));
    }
    return this.known.get(key)!;
  }
}

export function switchOn(subject: string, cases: string[], otherwise: string): string {
  const body = indentLines([...cases, `default: return ${otherwise};`].join("\n"), INDENT);
  return indentLines(`switch (${subject}) {\n${body}\n}`, INDENT);
}

function inline(value: unknown): string {
  if (Array.isArray(value))
    return `[${value.map((byte: number) => `0x${byte.toString(16).padStart(2, "0")}`).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const properties = Object.entries(value!).map(([key, item]) => `${key}: ${inline(item)}`);
  return `{ ${properties.join(", ")} }`;
}
