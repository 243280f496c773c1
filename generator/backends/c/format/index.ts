import type { Codecs } from "../../../compile.ts";
import { snakeCase } from "../../../model/names.ts";
import type { Message } from "../../../model/protocol.ts";
import { envelopesOf } from "../../shared/envelopes.ts";
import { template } from "../../shared/templates.ts";
import { decoder, decoderSignature, encoder, encoderSignature } from "../codec/functions.ts";
import { Helpers } from "../codec/helpers.ts";
import { copied, header, source, type CContext, type CPart } from "../context.ts";
import { idMacro, signatures } from "../messages.ts";
import { envelopeDefinition } from "./envelopes.ts";

/** For a format that already exists: codecs of whole frames, and the stream parser. */
export function formatFiles(context: CContext): CPart {
  const { compiled, protocol, names } = context;
  if (!protocol.format || compiled.messages.length === 0) return { files: {} };
  const { prefix: wp, PREFIX: WP } = names;
  const envelopes = envelopesOf(compiled).map((each) => ({ ...each, name: `s_envelope${each.number}` }));
  const messages = envelopes.flatMap(({ name, messages: inside }) =>
    inside.map((message) => describe(message, name, context)),
  );

  const helpers = new Helpers();
  const codecs = messages.flatMap((message) => {
    const { unit, today } = message.codecs;
    return [
      encoder(`static ${encoderSignature(message.encodeFields, unit.name, names)}`, today, { names, helpers }),
      decoder(message.fieldsSignature, today, { names, helpers }),
      template("c/format", "codecs.c", { wp, WP, ...message, ...signatures(unit, names) }).trimEnd(),
    ];
  });
  const definitions = envelopes.map(({ name, envelope, messages: inside }) =>
    envelopeDefinition(
      name,
      envelope,
      inside[0]!.unit.name + (inside.length > 1 ? ` and ${inside.length - 1} more` : ""),
    ),
  );
  const parser = template("c/format", "parser.h", {
    wp,
    WP,
    messages,
    senders: protocol.roles.map((role) => names.extraMacro("ParserFrom", role)),
    capacity: Math.max(...envelopes.map(({ envelope }) => envelope.maxSize)) + 1,
  });
  const fields = `/* These leave the envelope unchecked. */\n${messages.map((message) => `${message.fieldsSignature};`).join("\n")}`;
  const runtime = ["envelope.h", "parser_rows.h", "parser.c"].map((file) => [
    `src/${wp}_${file}`,
    copied(`runtime/c/src/wp_${file}`, names),
  ]);
  return {
    files: {
      [`include/${wp}_parser.h`]: header([`"${wp}_messages.h"`], [parser.trimEnd()]),
      [`src/${wp}_frames.h`]: header([`"${wp}_envelope.h"`, `"${wp}_messages.h"`], [...definitions, fields]),
      [`src/${wp}_messages.c`]: source([`"${wp}_frames.h"`, `"${wp}_wire.h"`], [...helpers.definitions, ...codecs]),
      [`src/${wp}_parser_rows.c`]: source(
        [`"${wp}_frames.h"`, `"${wp}_parser_rows.h"`],
        [template("c/format", "rows.c", { wp, messages }).trimEnd()],
      ),
      ...Object.fromEntries(runtime),
    },
  };
}

interface Described {
  codecs: Codecs<Message>;
  encodeFields: string;
  fieldsSignature: string;
  [forTemplates: string]: unknown;
}

function describe(codecs: Codecs<Message>, envelope: string, { protocol, names }: CContext): Described {
  const { unit, today } = codecs;
  const decodeFields = names.extraSymbol(unit.name, "decode_fields");
  const senders = unit.from.reduce((bits, role) => bits + 2 ** protocol.roles.indexOf(role), 0);
  return {
    codecs,
    envelope,
    id: idMacro(unit, names),
    type: names.type(unit.name),
    member: names.member(unit.name),
    handler: `on_${snakeCase(unit.name)}`,
    encodeFields: names.extraSymbol(unit.name, "encode_fields"),
    decodeFields,
    fieldsSignature: decoderSignature(decodeFields, unit.name, names),
    senders: `0x${(senders || 1).toString(16).toUpperCase()}`,
    ...today.decode.frame!.size,
    openEnded: today.decode.frame!.openEnded,
  };
}
