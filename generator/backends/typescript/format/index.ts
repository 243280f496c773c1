import { byEnvelope, parserCapacity } from "../../../codec/frame.ts";
import { canKey, isCan, isExtended } from "../../../model/can.ts";
import { idLiteral } from "../../shared/describe.ts";
import { template } from "../../shared/templates.ts";
import type { TsContext } from "../context.ts";
import { exportsOf } from "../linker.ts";

/** What tells an external format's messages apart: its stream parser or, for CAN, a function of the id. */
export function formatBlocks(context: TsContext): string[] {
  const { protocol, names } = context;
  if (!protocol.format || protocol.messages.length === 0) return [];
  const anyMessage = names.extra("AnyMessage");
  const messages = protocol.messages.map(({ name }) => ({ name, type: names.local(name) }));
  return [
    template("typescript/format", "any-message.ts", { anyMessage, messages }).trimEnd(),
    ...(isCan(protocol) ? canBlocks : parserBlocks)(context, anyMessage),
  ];
}

function canBlocks({ protocol, names }: TsContext, anyMessage: string): string[] {
  const messages = protocol.messages.map((message) => ({
    name: message.name,
    id: idLiteral(message),
    extended: isExtended(message),
    key: `0x${canKey(message.id, isExtended(message)).toString(16).toUpperCase()}`,
    encode: names.codec(message.name, "encode"),
    decode: names.codec(message.name, "decode"),
  }));
  const [frame, encodeFrame, decodeFrame] = ["CanFrame", "encodeCanFrame", "decodeCanFrame"].map(names.extra, names);
  return [template("typescript/format", "can.ts", { anyMessage, frame, encodeFrame, decodeFrame, messages }).trimEnd()];
}

function parserBlocks({ compiled, protocol, names, codecs }: TsContext, anyMessage: string): string[] {
  const quoted = (roles: string[]): string[] => roles.map((role) => `"${role}"`);
  const groups = byEnvelope(compiled.messages);
  const { stuffing } = groups[0]!.envelope;
  const messages = groups.flatMap((each) =>
    each.messages.map(({ definition: { name, id, from }, decode }) => ({
      name,
      id,
      envelope: codecs.envelopeOf(decode.frame!),
      from: quoted(from).join(", "),
      decodeFields: codecs.nameOf(decode.fields!),
      ...decode.frame!.size,
      openEnded: decode.frame!.openEnded,
    })),
  );
  const parser = {
    anyMessage,
    create: names.extra("createParser"),
    parser: stuffing ? "StuffedParser" : "StreamParser",
    capacity: stuffing && parserCapacity(groups.map(({ envelope }) => envelope)),
    roles: quoted(protocol.roles).join(" | "),
  };
  return [
    template("typescript/format", "parser.ts", { ...parser, messages }).trimEnd(),
    ...["envelope", stuffing ? "stuffed-parser" : "stream-parser"].map(exportsOf),
  ];
}
