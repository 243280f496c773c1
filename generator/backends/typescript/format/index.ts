import { upperFirst } from "../../../model/names.ts";
import { envelopesOf } from "../../shared/envelopes.ts";
import { template } from "../../shared/templates.ts";
import { decoder, encoder } from "../codec/functions.ts";
import { INDENT, type TsContext } from "../context.ts";
import { runtimeText } from "../runtime.ts";

/** For a format that already exists: codecs of whole frames, and the stream parser. */
export function formatBlocks(context: TsContext): string[] {
  const { compiled, protocol, names } = context;
  if (!protocol.format || compiled.messages.length === 0) return [];
  const quoted = (roles: string[]): string[] => roles.map((role) => `"${role}"`);
  const envelopes = envelopesOf(compiled).map((each) => ({
    ...each,
    name: names.internal(`frameEnvelope${each.number}`),
  }));
  const messages = envelopes.flatMap(({ name: envelope, messages: inside }) =>
    inside.map(({ unit: { name, id, from }, today }) => ({
      name,
      id,
      today,
      envelope,
      from: quoted(from).join(", "),
      type: names.local(name),
      into: names.codec(name, "encodeInto"),
      decode: names.codec(name, "decode"),
      encodeFields: names.internal(`encode${upperFirst(name)}Fields`),
      decodeFields: names.internal(`decode${upperFirst(name)}Fields`),
      ...today.decode.frame!.size,
      openEnded: today.decode.frame!.openEnded,
    })),
  );
  const parser = {
    anyMessage: names.extra("AnyMessage"),
    create: names.extra("createParser"),
    roles: quoted(protocol.roles).join(" | "),
  };
  return [
    ...envelopes.map(({ name, envelope }) => `const ${name}: FrameEnvelope = {\n${properties(envelope)}};`),
    ...messages.flatMap((message) => [
      template("typescript/format", "codecs.ts", message).trimEnd(),
      encoder(message.encodeFields, message.name, message.today, context),
      decoder(message.decodeFields, message.name, message.today, context),
    ]),
    template("typescript/format", "parser.ts", { ...parser, messages }).trimEnd(),
    ...["envelope", "stream-parser"].map(runtimeText),
  ];
}

function properties(object: object): string {
  return Object.entries(object)
    .map(([key, value]) => `${INDENT}${key}: ${inline(value)},\n`)
    .join("");
}

function inline(value: unknown): string {
  if (Array.isArray(value))
    return `[${value.map((byte: number) => `0x${byte.toString(16).padStart(2, "0")}`).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  return `{ ${Object.entries(value!)
    .map(([key, item]) => `${key}: ${inline(item)}`)
    .join(", ")} }`;
}
