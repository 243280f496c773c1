import { byEnvelope } from "../../codec/frame.ts";
import type { Compiled } from "../../compile.ts";
import type { Checksum, EnvelopePart } from "../../model/format.ts";
import type { Message } from "../../model/protocol.ts";
import type { FrameEnvelope } from "../../runtime/typescript/envelope.ts";
import { counted } from "../shared/describe.ts";
import { code, linkTo, section, table } from "./markdown.ts";

export function envelopesSection(compiled: Compiled): string {
  if (!compiled.protocol.format || compiled.protocol.format.bus) return "";
  const blocks = byEnvelope(compiled.messages).flatMap(({ envelope, messages }) => {
    const { definition } = messages[0]!;
    const silence = envelope.endsAtSilence ? " Silence separates frames." : "";
    const extra = definition.envelope!.ignoresExtraBytes ? " Bytes after a message's last field are ignored." : "";
    return [
      `Around ${messages.map((message) => linkTo(message.definition.name)).join(", ")}. A parser takes frames of up to ${envelope.maxSize} bytes.${silence}${extra}${stuffingText(envelope)}`,
      table(
        ["Part", "Holds"],
        definition.envelope!.parts.map((part) => [part.is, partText(part, definition)]),
      ),
    ];
  });
  return section(2, "Envelopes", blocks);
}

const hex = (number: number): string => `0x${number.toString(16).toUpperCase().padStart(2, "0")}`;

function stuffingText({ stuffing }: FrameEnvelope): string {
  if (!stuffing) return "";
  const { kind, delimiter, escape, escaped } = stuffing;
  const how =
    kind === "cobs"
      ? `It ends with ${hex(delimiter)}.`
      : `It stands between two ${hex(delimiter)}, and ${hex(escape)} escapes each of ${escaped.map(hex).join(", ")}.`;
  return ` On the line, a frame is stuffed as in ${kind.toUpperCase()}. ${how} That size and all offsets are those before stuffing.`;
}

function partText(part: EnvelopePart, { type }: Message): string {
  const number = (bits: number, order: string): string =>
    counted(Math.ceil(bits / 8), "byte") + (bits > 8 ? `, ${order}-endian` : "");
  const covers =
    "from" in part ? (part.from === part.to ? `the ${part.from}` : `the ${part.from} to the ${part.to}`) : "";
  switch (part.is) {
    case "sync":
    case "footer":
      return code(part.bytes.map((byte) => hex(byte).slice(2)).join(" "));
    case "address":
      return type.fields
        .slice(0, part.fields)
        .map(({ name }) => code(name))
        .join(", ");
    case "id":
      return number(part.bits, part.byteOrder);
    case "length":
      return `${number(part.bits, part.byteOrder)}: the size of ${covers}${part.plus === 0 ? "" : `, plus ${part.plus}`}`;
    case "payload":
      return "The message's own fields";
    case "checksum":
      return `${number(part.algorithm.width, part.byteOrder)}: ${checksumText(part.algorithm)} of ${covers}`;
  }
}

function checksumText(checksum: Checksum): string {
  if (checksum.kind !== "crc") return `the ${checksum.kind.replace("-", " ")}`;
  const { width, poly, init, refin, refout, xorout } = checksum;
  return `the CRC-${width} (poly ${hex(poly)}, init ${hex(init)}, refin ${refin}, refout ${refout}, xorout ${hex(xorout)})`;
}
