import type { Routine } from "../../codec/ir.ts";
import type { Codecs } from "../../compile.ts";
import { snakeCase } from "../../model/names.ts";
import type { Message } from "../../model/protocol.ts";
import { avoiding } from "../../naming/claim.ts";
import type { CNames } from "../../naming/c.ts";
import { docComment, documented } from "../shared/code.ts";
import { bridgeSummary, idLiteral, messageSummary, versionsSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { codecSignature, CPrinter, type Symbols } from "./codec-printer.ts";
import { definition, header, INDENT, source, type CContext, type COutput } from "./context.ts";
import { recordDefinitions } from "./records.ts";

/** The codecs of all messages and records. They are one file, so that they can share functions. */
export function codecFiles(context: CContext): COutput {
  const { compiled, protocol, names } = context;
  const { messages, records, shared } = compiled;
  const { prefix } = names;
  if (messages.length + records.length === 0) return { files: {} };
  const symbols = symbolsOf(context);
  const print = (routine: Routine, isStatic: boolean): string =>
    new CPrinter(routine, symbols).print(
      (isStatic ? "static " : "") + codecSignature(routine, symbols.functionOf(routine), names),
    );
  const blocks = [
    docComment(versionsSummary(compiled)),
    ...shared.map((routine) => print(routine, true)),
    ...messages.flatMap(({ encode, decode }) =>
      [encode, decode.fields ?? [], decode]
        .flat()
        .flatMap((routine) => [print(routine, false), inCurrentLayout(routine, symbols)]),
    ),
    ...recordDefinitions(records, symbols),
  ];
  const includes = [
    `"${prefix}.h"`,
    `"${prefix}_wire.h"`,
    protocol.format && !protocol.format.bus && `"${prefix}_frames.h"`,
  ];
  const files = {
    [`src/${prefix}_codecs.c`]: source(
      includes.filter((name) => typeof name === "string"),
      blocks,
    ),
  };
  if (messages.length === 0) return { files };
  const size = Math.max(...messages.map(({ current }) => current.size.max));
  const contract = template("c", "contract.h", { macro: `${names.PREFIX}_MAX_MESSAGE_SIZE`, size }).trimEnd();
  const declarations = messages.map((message) => declaration(message, names));
  return {
    files: { [`include/${prefix}_messages.h`]: header([`"${prefix}_types.h"`], [contract, ...declarations]), ...files },
  };
}

/** The public function of a message that the link calls. If the message has bridges, it takes a layout. */
export function messageFunction({ name, direction, versions }: Routine, names: CNames): string {
  return versions ? names.extraSymbol(name, direction, "as") : names.codec(name, direction);
}

export function symbolsOf({ compiled: { messages }, names }: CContext): Symbols {
  const functions = new Map<Routine, string>();
  const taken = new Set<string>();
  for (const { encode, decode } of messages) {
    for (const routine of [encode, decode]) functions.set(routine, messageFunction(routine, names));
    if (decode.fields) functions.set(decode.fields, names.extraSymbol(decode.name, "decode_fields"));
  }
  const envelopes = [...new Set(messages.map(({ decode }) => decode.frame?.envelope))];
  return {
    names,
    envelopeOf: ({ frame }) => `s_envelope${envelopes.length > 1 ? envelopes.indexOf(frame!.envelope) + 1 : ""}`,
    functionOf(routine) {
      const verb = routine.root.skipped && routine.direction === "decode" ? "skip" : routine.direction;
      if (!functions.has(routine))
        functions.set(
          routine,
          avoiding(`wire_${verb}_${snakeCase(routine.name)}`, (name) => taken.has(name)),
        );
      taken.add(functions.get(routine)!);
      return functions.get(routine)!;
    },
  };
}

/** The signature of the documented function, which knows only the current layout. */
export function publicSignature(routine: Routine, names: CNames): string {
  return codecSignature(routine, names.codec(routine.name, routine.direction), names, false);
}

function inCurrentLayout(routine: Routine, symbols: Symbols): string {
  if (!routine.versions) return "";
  const call = `${symbols.functionOf(routine)}(msg, buf, ${routine.direction === "encode" ? "cap, " : ""}len, 0)`;
  return definition(publicSignature(routine, symbols.names), `${INDENT}return ${call};`);
}

function declaration(message: Codecs<Message>, names: CNames): string {
  const { definition: declared, current, encode, decode } = message;
  const bridged = [encode, decode].map(
    (routine) => `${codecSignature(routine, messageFunction(routine, names), names)};`,
  );
  return template("c", "message.h", {
    doc: docComment(`${declared.name}: ${messageSummary(declared, current.size)}`, declared.doc),
    idMacro: names.extraMacro(declared.name, "Id"),
    id: encode.id ?? idLiteral(declared),
    extendedMacro: encode.frame?.can && names.extraMacro(declared.name, "Extended"),
    extended: encode.frame?.can?.extended,
    sizeMacro: names.macro(declared.name, "MaxSize"),
    size: current.size.max,
    encode: publicSignature(encode, names),
    decode: publicSignature(decode, names),
    bridged: encode.versions && documented(bridged.join("\n"), bridgeSummary(message)),
  }).trimEnd();
}
