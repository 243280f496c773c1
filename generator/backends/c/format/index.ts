import type { Codecs } from "../../../compile.ts";
import { snakeCase } from "../../../model/names.ts";
import type { Message } from "../../../model/protocol.ts";
import { byEnvelope, parserCapacity } from "../../../codec/frame.ts";
import { template } from "../../shared/templates.ts";
import { codecSignature, type Symbols } from "../codec-printer.ts";
import { symbolsOf } from "../codecs.ts";
import { copied, header, source, type CContext, type COutput } from "../context.ts";
import { envelopeDefinition, stuffingDefinition } from "./envelopes.ts";

/** For an external format: its envelopes, and the stream parser. */
export function formatFiles(context: CContext): COutput {
  const { compiled, protocol, names } = context;
  if (!protocol.format || protocol.format.bus || compiled.messages.length === 0) return { files: {} };
  const { prefix: wp, PREFIX: WP } = names;
  const symbols = symbolsOf(context);
  const envelopes = byEnvelope(compiled.messages);
  const messages = envelopes.flatMap((each) => each.messages.map((message) => describe(message, symbols, context)));
  const definitions = envelopes.map(({ envelope, messages: [first, ...more] }) => {
    const users = first!.definition.name + (more.length > 0 ? ` and ${more.length} more` : "");
    return envelopeDefinition(symbols.envelopeOf(first!.decode), envelope, users);
  });
  const { stuffing } = envelopes[0]!.envelope;
  if (stuffing) definitions.push(stuffingDefinition(stuffing));
  const parser = template("c/format", "parser.h", {
    wp,
    WP,
    messages,
    senders: protocol.roles.map((role) => names.extraMacro("ParserFrom", role)),
    stuffing,
    capacity: parserCapacity(envelopes.map(({ envelope }) => envelope)),
  });
  const fields = `/* These leave the envelope unchecked. */\n${messages.map((message) => `${message.fieldsSignature};`).join("\n")}`;
  const runtime = [
    "envelope.h",
    "parser_rows.h",
    ...(stuffing ? ["stuffing.h", "stuffed_parser.c"] : ["parser.c"]),
  ].map((file) => [`src/${wp}_${file}`, copied(`runtime/c/src/wp_${file}`, names)]);
  return {
    files: {
      [`include/${wp}_parser.h`]: header([`"${wp}_messages.h"`], [parser.trimEnd()]),
      [`src/${wp}_frames.h`]: header(
        [`"${wp}_${stuffing ? "stuffing" : "envelope"}.h"`, `"${wp}_messages.h"`],
        [...definitions, fields],
      ),
      [`src/${wp}_parser_rows.c`]: source(
        [`"${wp}_frames.h"`, `"${wp}_parser_rows.h"`],
        [template("c/format", "rows.c", { wp, WP, messages }).trimEnd()],
      ),
      ...Object.fromEntries(runtime),
    },
  };
}

interface Described {
  fieldsSignature: string;
  [forTemplates: string]: unknown;
}

function describe(codecs: Codecs<Message>, symbols: Symbols, { protocol, names }: CContext): Described {
  const { definition, decode } = codecs;
  const decodeFields = symbols.functionOf(decode.fields!);
  const senders = definition.from.reduce((bits, role) => bits + 2 ** protocol.roles.indexOf(role), 0);
  return {
    envelope: symbols.envelopeOf(decode),
    id: names.extraMacro(definition.name, "Id"),
    type: names.type(definition.name),
    member: names.member(definition.name),
    handler: `on_${snakeCase(definition.name)}`,
    decodeFields,
    fieldsSignature: codecSignature(decode, decodeFields, names),
    senders: `0x${(senders || 1).toString(16).toUpperCase()}`,
    ...decode.frame!.size,
    openEnded: decode.frame!.openEnded,
  };
}
