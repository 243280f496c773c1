import type { Codecs } from "../../compile.ts";
import type { Message } from "../../model/protocol.ts";
import type { CNames } from "../../naming/c.ts";
import { docComment } from "../shared/comments.ts";
import { messageSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { decoder, decoderSignature, encoder, encoderSignature } from "./codec/functions.ts";
import { Helpers } from "./codec/helpers.ts";
import { header, source, type CContext, type CPart } from "./context.ts";

/** Today's encoder and decoder of each message. */
export function messageFiles({ compiled: { messages }, protocol, names }: CContext): CPart {
  if (messages.length === 0) return { files: {} };
  const { prefix } = names;
  const size = messages.reduce((largest, { today }) => Math.max(largest, today.size.max), 0);
  const contract = template("c", "contract.h", { macro: `${names.PREFIX}_MAX_MESSAGE_SIZE`, size }).trimEnd();
  const declarations = messages.map((message) => declaration(message, names));
  const files = { [`include/${prefix}_messages.h`]: header([`"${prefix}_types.h"`], [contract, ...declarations]) };
  // A format that already exists defines its codecs with its envelopes.
  if (protocol.format) return { files };
  const helpers = new Helpers();
  const codecs = messages.flatMap(({ unit, today }) => {
    const { encode, decode } = signatures(unit, names);
    const options = { names, helpers, id: idMacro(unit, names) };
    return [encoder(encode, today, options), decoder(decode, today, options)];
  });
  files[`src/${prefix}_messages.c`] = source(
    [`"${prefix}_messages.h"`, `"${prefix}_wire.h"`],
    [...helpers.definitions, ...codecs],
  );
  return { files };
}

export function idMacro({ name }: Message, names: CNames): string {
  return names.extraMacro(name, "Id");
}

/** Of today's codecs or, given a fingerprint, of the bridge to that layout. */
export function signatures({ name }: Message, names: CNames, fingerprint?: number): { encode: string; decode: string } {
  return {
    encode: encoderSignature(names.codec(name, "encode", fingerprint), name, names),
    decode: decoderSignature(names.codec(name, "decode", fingerprint), name, names),
  };
}

function declaration({ unit, today }: Codecs<Message>, names: CNames): string {
  return template("c", "message.h", {
    doc: docComment(`${unit.name}: ${messageSummary(unit, today.size)}`, unit.doc),
    idMacro: idMacro(unit, names),
    id: unit.id,
    sizeMacro: names.macro(unit.name, "MaxSize"),
    size: today.size.max,
    ...signatures(unit, names),
  }).trimEnd();
}
