import type { FrameChecksum, FrameEnvelope, FrameSlot, FrameStuffing } from "../../../runtime/typescript/envelope.ts";
import { template } from "../../shared/templates.ts";

const braces = (...members: (string | number | boolean)[]): string => `{${members.join(", ")}}`;
const slot = (given?: FrameSlot): string => braces(given?.at ?? 0, given?.size ?? 0, given?.bigEndian ?? false);

function bytes(at = 0, values: readonly number[] = []): string {
  return braces(
    at,
    values.length,
    `"${values.map((byte) => `\\x${byte.toString(16).padStart(2, "0").toUpperCase()}`).join("")}"`,
  );
}

function checksum(sum?: FrameChecksum): string {
  if (!sum) return braces(slot(), "WIRE_SUM", 0, 0, 8, false, false, 0, 0, 0);
  const kind = `WIRE_${sum.kind.replace("-", "_").toUpperCase()}`;
  const numbers = [sum.poly, sum.init, sum.xorout].map((number) => `0x${number.toString(16).toUpperCase()}u`);
  return braces(slot(sum), kind, sum.from, sum.trailing, sum.width, sum.refin, sum.refout, ...numbers);
}

export function stuffingDefinition({ kind, delimiter, escape, escaped }: FrameStuffing): string {
  const hex = (byte: number): string => `0x${byte.toString(16).padStart(2, "0").toUpperCase()}`;
  const members = braces(`WIRE_${kind.toUpperCase()}`, hex(delimiter), hex(escape), bytes(0, escaped));
  return `static const wire_stuffing_t s_stuffing = ${members};`;
}

/** A `wire_envelope_t`. C++17 has no designators, so comments name the members. */
export function envelopeDefinition(name: string, envelope: FrameEnvelope, users: string): string {
  const members = {
    header_size: envelope.headerSize,
    trailer_size: envelope.trailerSize,
    max_size: envelope.maxSize,
    ends_at_silence: envelope.endsAtSilence,
    sync: bytes(0, envelope.sync),
    addresses: bytes(envelope.address?.at, envelope.address?.values),
    id: slot(envelope.id),
    length: slot(envelope.length),
    uncovered: envelope.length?.uncovered ?? 0,
    checksum: checksum(envelope.checksum),
    footer: bytes(envelope.footer?.at, envelope.footer?.bytes),
  };
  const listed = Object.entries(members).map(([member, value]) => ({ name: member, value: String(value) }));
  return template("c/format", "envelope.h", { name, users, members: listed }).trimEnd();
}
