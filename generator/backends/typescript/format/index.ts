import { byEnvelope, parserCapacity } from "../../../codec/frame.ts";
import { template } from "../../shared/templates.ts";
import type { TsContext } from "../context.ts";
import { exportsOf } from "../linker.ts";

/** The stream parser of an external format. */
export function formatBlocks(context: TsContext): string[] {
  const { compiled, protocol, names, codecs } = context;
  if (!protocol.format || compiled.messages.length === 0) return [];
  const quoted = (roles: string[]): string[] => roles.map((role) => `"${role}"`);
  const groups = byEnvelope(compiled.messages);
  const { stuffing } = groups[0]!.envelope;
  const messages = groups.flatMap((each) =>
    each.messages.map(({ definition: { name, id, from }, decode }) => ({
      name,
      id,
      envelope: codecs.envelopeOf(decode.frame!),
      from: quoted(from).join(", "),
      type: names.local(name),
      decodeFields: codecs.nameOf(decode.fields!),
      ...decode.frame!.size,
      openEnded: decode.frame!.openEnded,
    })),
  );
  const parser = {
    anyMessage: names.extra("AnyMessage"),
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
