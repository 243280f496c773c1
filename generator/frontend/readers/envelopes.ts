import { CRCS } from "../../../dsl/language/crcs.ts";
import { recipeOf } from "../../../dsl/language/declared.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import {
  SUMS,
  type Checksum,
  type Envelope,
  type EnvelopePart,
  type Format,
  type PartName,
  type Stuffing,
} from "../../model/format.ts";
import type { Field } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import { Call } from "../call.ts";
import type { Reading } from "../reading.ts";
import { readByteOrder, readChoice, readWireNumber } from "./forms.ts";

const HEADER = ["sync", "address", "id", "length"] as const;
const TRAILER = ["checksum", "footer"] as const;
const FLAGS = ["endsAtSilence", "ignoresExtraBytes"] as const;
const PARTS: PartName[] = [...HEADER, "payload", ...TRAILER];

export function readFormat(call: Call, given: unknown): Format | undefined {
  if (given === undefined) return undefined;
  const options = call.options(given, "The format", ["byteOrder", "bitOrder", "envelope", "bus"]);
  const byteOrder = readByteOrder(call, options.byteOrder ?? "little") ?? "little";
  const bitOrder = readChoice(call, options.bitOrder ?? (byteOrder === "big" ? "msb" : "lsb"), "The bit order", [
    "lsb",
    "msb",
  ]);
  const bus = options.bus === undefined ? undefined : readChoice(call, options.bus, "The bus", ["can"]);
  return { byteOrder, bitOrder: bitOrder ?? "lsb", ...(bus && { bus }) };
}

/** A message's envelope, and the fields of its address. `stated` is the message's own, if it has one. */
export function readEnvelopeOf(
  message: Call,
  stated: unknown,
  from: string[],
  reading: Reading,
): { envelope: Envelope; address: Field[] } | undefined {
  const { format } = reading.protocol;
  if (!format)
    return stated === undefined
      ? undefined
      : message.report(diagnostic("needs-format", message.at, { what: "An envelope" }));
  const given = stated ?? defaultEnvelope(message, from, reading);
  if (given === undefined)
    return {
      envelope: { parts: [{ is: "id", bits: 8, byteOrder: format.byteOrder }, { is: "payload" }] },
      address: [],
    };
  const recipe = recipeOf(given);
  if (recipe?.kind !== "envelope") return message.refuse(given, "The envelope", "an envelope()");

  const call = new Call(reading.source, given as object, recipe.args, message.at);
  const options = call.options(recipe.args[0], "The envelope", [
    ...HEADER,
    ...TRAILER,
    "maxSize",
    "stuffing",
    ...FLAGS,
  ]);
  const keys = Object.keys(options).filter((key) => options[key] !== undefined);
  const [header, trailer] = [HEADER, TRAILER].map((names: readonly string[]) =>
    keys.filter((key) => names.includes(key)),
  );
  const names = [...header!, "payload", ...trailer!] as PartName[];
  if (keys.filter((key) => PARTS.includes(key as PartName)).join() !== [...header!, ...trailer!].join()) {
    const cause = `The ${trailer![0]} stands in front of a part of the header.`;
    call.report(diagnostic("bad-envelope", call.at, { cause, fix: "Write the checksum and the footer last." }));
  }
  const address = call.entries(options.address ?? {}, "The address").map(({ value, ...field }): Field => {
    const site = { owner: recipe.core, label: field.name, kind: "field" } as const;
    return { ...field, type: reading.type(value, call, `The field ${field.name}`, site, field.at) };
  });
  const parts = names.flatMap(
    (name, index) => readPart(call, name, options[name], { format, previous: names[index - 1]!, address }) ?? [],
  );
  const maxSize = options.maxSize === undefined ? undefined : call.number(options.maxSize, "maxSize");
  const stuffing = options.stuffing === undefined ? undefined : readStuffing(call, options.stuffing);
  if (call.faulty) return undefined;
  const extras = {
    ...(stuffing && { stuffing }),
    ...(maxSize !== undefined && { maxSize }),
    ...Object.fromEntries(FLAGS.filter((flag) => options[flag] === true).map((flag) => [flag, true])),
  };
  return { envelope: { parts, ...extras, ...(call.at && { at: call.at }) }, address };
}

function readStuffing(call: Call, given: unknown): Stuffing | undefined {
  const kind = typeof given === "object" ? "hdlc" : readChoice(call, given, "The stuffing", ["slip", "cobs", "hdlc"]);
  if (kind !== "hdlc") return kind && { kind };
  const options = call.options(given === kind ? {} : given, "The stuffing", ["escapes", "delimiter", "escape"]);
  const delimiter = call.number(options.delimiter ?? 0x7e, "The delimiter") ?? 0;
  const escape = call.number(options.escape ?? 0x7d, "The escape") ?? 0;
  const stated = new Set([options.escapes ?? []].flat().flatMap((byte) => call.number(byte, "An escaped byte") ?? []));
  const escapes = [...stated].filter((byte) => byte !== delimiter && byte !== escape).sort((a, b) => a - b);
  return { kind, delimiter, escape, escapes };
}

function defaultEnvelope(call: Call, from: string[], { declaredEnvelope: given, protocol }: Reading): unknown {
  if (given === undefined || recipeOf(given)) return given;
  const byRole = call.object(given, "The format's envelope");
  const stray = Object.keys(byRole ?? {}).find((role) => !protocol.roles.includes(role));
  const envelopes = new Set(from.map((role) => own(byRole, role)));
  if (stray === undefined && envelopes.size === 1 && !envelopes.has(undefined)) return [...envelopes][0];
  const problem = stray
    ? {
        cause: `The format has an envelope for "${stray}", which is no role.`,
        fix: `Use the roles ${protocol.roles.join(", ")}.`,
      }
    : {
        cause: "The roles that send this message do not have one envelope between them.",
        fix: "Give it one sender that has an envelope, or an envelope of its own.",
      };
  return call.report(diagnostic("bad-envelope", stray ? protocol.at : call.at, problem));
}

interface Around {
  format: Format;
  previous: PartName;
  address: Field[];
}

function readPart(
  call: Call,
  is: PartName,
  given: unknown,
  { format, previous, address }: Around,
): EnvelopePart | undefined {
  const part = (value: unknown, what: string): PartName => readChoice(call, value, what, PARTS) ?? "payload";
  switch (is) {
    case "payload":
      return { is };
    case "address":
      return { is, fields: address.length };
    case "sync":
    case "footer": {
      const bytes: unknown[] = typeof given === "string" ? [...Buffer.from(given)] : [given].flat();
      return { is, bytes: bytes.flatMap((byte) => call.number(byte, `A byte of the ${is}`) ?? []) };
    }
    case "id": {
      const number = readWireNumber(call, given, "The id");
      return number && { is, byteOrder: format.byteOrder, ...number };
    }
    case "length": {
      const options = recipeOf(given)
        ? { type: given }
        : call.options(given, "The length", ["type", "from", "to", "plus"]);
      const number = readWireNumber(call, options.type, "The length");
      const covers = { from: part(options.from ?? "payload", '"from"'), to: part(options.to ?? "payload", '"to"') };
      return (
        number && {
          is,
          byteOrder: format.byteOrder,
          ...number,
          ...covers,
          plus: call.number(options.plus ?? 0, "plus") ?? 0,
        }
      );
    }
    case "checksum": {
      const options = call.options(given, "The checksum", ["algorithm", "from", "to", "bits", "byteOrder"]);
      const algorithm = readAlgorithm(call, options.algorithm, options.bits);
      const usual = algorithm?.kind === "running-sum" ? "little" : format.byteOrder;
      const byteOrder = readByteOrder(call, options.byteOrder ?? usual) ?? usual;
      return (
        algorithm && {
          is,
          algorithm,
          byteOrder,
          from: part(options.from, '"from"'),
          to: part(options.to ?? previous, '"to"'),
        }
      );
    }
  }
}

function readAlgorithm(call: Call, given: unknown, bits: unknown): Checksum | undefined {
  const sum = SUMS.find((name) => name === given);
  if (sum && sum !== "running-sum") return { kind: sum, width: call.number(bits ?? 8, "bits") ?? 8 };
  if (bits !== undefined)
    call.report(
      diagnostic("bad-envelope", call.at, { cause: "This checksum has a width of its own.", fix: "Remove bits." }),
    );
  if (sum) return { kind: sum, width: 16 };
  if (typeof given === "string") {
    const row = own(CRCS, given);
    if (!row) return call.refuse(given, "The algorithm", 'a sum, or a catalogue name such as "CRC-16/MODBUS"');
    const [poly, init, refin, refout, xorout] = row;
    return { kind: "crc", width: Number.parseInt(given.slice("CRC-".length)), poly, init, refin, refout, xorout };
  }
  const options = call.options(given, "The CRC", ["width", "poly", "init", "refin", "refout", "xorout"]);
  const number = (key: string): number => call.number(options[key], key) ?? 0;
  const reflection = { refin: options.refin === true, refout: options.refout === true };
  return {
    kind: "crc",
    width: number("width"),
    poly: number("poly"),
    init: number("init"),
    ...reflection,
    xorout: number("xorout"),
  };
}
