import { byEnvelope, parserCapacity } from "../../codec/frame.ts";
import { isCan, isExtended } from "../../model/can.ts";
import { snakeCase } from "../../model/names.ts";
import type { FrameEnvelope, FrameSlot } from "../../runtime/typescript/envelope.ts";
import { idLiteral } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { bytesLiteral, docstring, listing, suite, tupleLiteral } from "./code.ts";
import type { PyContext } from "./index.ts";

/** What tells an external format's messages apart: its stream parser or, for CAN, a function of the id. */
export function formatBlocks(context: PyContext): string[] {
  const { protocol } = context.compiled;
  if (!protocol.format || protocol.messages.length === 0) return [];
  return isCan(protocol) ? [canBlock(context)] : parserBlocks(context);
}

function canBlock({ compiled, names, symbols }: PyContext): string {
  return template("python", "can.py", {
    anyMessage: symbols.anyMessage(),
    frame: names.class("CanFrame"),
    decoders: names.internal("DECODERS"),
    encoders: names.internal("ENCODERS"),
    encodeFrame: names.function("encodeCanFrame"),
    decodeFrame: names.function("decodeCanFrame"),
    messages: compiled.messages.map(({ definition, encode, decode }) => ({
      type: names.of(definition.name),
      id: idLiteral(definition),
      extended: literal(isExtended(definition)),
      encode: symbols.nameOf(encode),
      decode: symbols.nameOf(decode),
    })),
  }).trimEnd();
}

function parserBlocks({ compiled, names, symbols }: PyContext): string[] {
  const { protocol } = compiled;
  const quoted = (roles: string[]): string[] => roles.map((role) => `"${role}"`);
  const groups = byEnvelope(compiled.messages);
  const rows = groups.flatMap(({ messages }) =>
    messages.map(({ definition: { id, from }, decode: { frame, fields } }) => {
      const { size, openEnded } = frame!;
      const row = [symbols.envelopeOf(frame!), id, tupleLiteral(quoted(from)), size.min, size.max, literal(openEnded)];
      return `_parser.Row(${row.join(", ")}, ${symbols.nameOf(fields!)})`;
    }),
  );
  const [type, hasRoles] = [names.class("Parser"), protocol.roles.length > 0];
  const sender = hasRoles ? `sender: typing.Literal[${quoted(protocol.roles).join(", ")}] | None = None` : "";
  const parser = groups[0]!.envelope.stuffing ? "StuffedParser" : "StreamParser";
  return [
    `${type}: typing.TypeAlias = _parser.Parser[${symbols.anyMessage()}]`,
    suite(`def ${names.function("createParser")}(${sender}) -> ${type}`, [
      docstring(
        "Finds this protocol's frames in a stream of bytes.",
        hasRoles && "The same bytes can be another message from another sender.",
      ),
      listing("rows = [", rows, "]"),
      `return _parser.${parser}(rows, ${parserCapacity(groups.map(({ envelope }) => envelope))}${sender && ", sender"})`,
    ]),
  ];
}

function literal(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? bytesLiteral(value) : JSON.stringify(value);
}

/** A call of a class of runtime/python/_envelope.py. A part that is text is code already. */
function made(name: string, plain: object, parts: Record<string, string | undefined> = {}): string {
  const all = [...Object.entries(plain).map(([key, value]) => [key, literal(value)]), ...Object.entries(parts)];
  return listing(
    `_envelope.${name}(`,
    all.flatMap(([key, text]) => (text ? `${snakeCase(key!)}=${text}` : [])),
    ")",
  );
}

export function envelopeText({ id, address, length, checksum, footer, stuffing, ...plain }: FrameEnvelope): string {
  const slot = (name: string, { bigEndian, ...rest }: FrameSlot): string =>
    made(name, { ...rest, order: bigEndian ? "big" : "little" });
  const fromEnd = ({ at, from, ...rest }: NonNullable<typeof checksum>): FrameSlot =>
    Object.assign({ at: -at, ...rest }, { leading: from });
  return made("Envelope", plain, {
    id: slot("Slot", id),
    address: address && tupleLiteral([address.at, bytesLiteral(address.values)]),
    length: length && slot("Length", length),
    checksum: checksum && slot("Checksum", fromEnd(checksum)),
    footer: footer && tupleLiteral([-footer.at, bytesLiteral(footer.bytes)]),
    stuffing: stuffing && made("Stuffing", stuffing),
  });
}
