import { bitsOf, width } from "../../model/integers.ts";
import { own } from "../../model/values.ts";
import { floatToBits, integerOf, integerValue } from "../numbers.ts";

// The wire, one bit at a time, straight from the manual. It shares no layout code with the lowering.

export const REFUSED = Symbol("refused");

export function referenceBytes(type, value, order) {
  const bytes = [];
  const wire = { bytes, at: 0 };
  write(wire, type, value, order);
  return Uint8Array.from({ length: Math.ceil(wire.at / 8) }, (_, i) => bytes[i] ?? 0);
}

function put(wire, number, bits, { byteOrder, bitOrder }) {
  const bit = (index) => Number((BigInt(number) >> BigInt(index)) & 1n);
  const range = (from, count) =>
    Array.from({ length: count }, (_, i) => (bitOrder === "msb" ? from + count - 1 - i : from + i));
  const starts = Array.from({ length: bits / 8 }, (_, i) => (byteOrder === "big" ? bits - 8 - i * 8 : i * 8));
  for (const index of bits % 8 === 0 ? starts.flatMap((start) => range(start, 8)) : range(0, bits)) {
    wire.bytes[wire.at >> 3] |= bit(index) << (bitOrder === "msb" ? 7 - (wire.at & 7) : wire.at & 7);
    wire.at++;
  }
}

const pad = (wire) => (wire.at = Math.ceil(wire.at / 8) * 8);
const inside = (order, part) => ({
  byteOrder: part.byteOrder ?? order.byteOrder,
  bitOrder: part.bitOrder ?? order.bitOrder,
});
const itemsOf = (type, value) => (type.kind === "list" ? value : [...Buffer.from(value)]);
const itemType = (type) => type.item ?? { kind: "uint", bits: 8 };
const tagOf = (type, { kind }) =>
  type.arms.map((arm, i) => [arm.name, arm.tag ?? i]).find(([name]) => name === kind)[1];

function writeItems(wire, type, value, order) {
  for (const item of itemsOf(type, value)) write(wire, itemType(type), item, order);
}

/** A count, or a length in bytes, which must tell a decoder the count. */
function lengthOf(by, type, value, order) {
  if (by === "count") return itemsOf(type, value).length;
  const wire = { bytes: [], at: 0 };
  writeItems(wire, type, value, order);
  if (wire.at > 0 && -wire.at % 8 !== 0 && (-wire.at & 7) >= wire.at / value.length) throw REFUSED;
  return Math.ceil(wire.at / 8);
}

function putLength(wire, number, stated, order) {
  if (number >= 2 ** stated.bits) throw REFUSED;
  put(wire, number, stated.bits, inside(order, stated));
}

function write(wire, type, value, outer, given = false) {
  const order = inside(outer, type);
  switch (type.kind) {
    case "bool":
      return put(wire, Number(value), 1, order);
    case "float":
      return put(wire, floatToBits(value, type.bits), type.bits, order);
    case "enum":
      return put(wire, type.members.find(({ name }) => name === value).value, type.bits, order);
    case "array":
      return value.forEach((item) => write(wire, type.item, item, order));
    case "list":
    case "bytes":
    case "text": {
      const by = type.length?.by;
      if (by === "count" || by === "bytes") putLength(wire, lengthOf(by, type, value, order), type.length, order);
      else if (by === "end") lengthOf("bytes", type, value, order);
      else if (!by && !given) put(wire, itemsOf(type, value).length, width(type.max), order);
      pad(wire);
      writeItems(wire, type, value, order);
      if (by === "fixed") wire.at += (type.max - Buffer.byteLength(value)) * 8;
      return pad(wire);
    }
    case "optional":
      if (type.absent !== undefined) return writeAvailable(wire, type, value, order);
      put(wire, value === undefined ? 0 : 1, 1, order);
      return value === undefined || write(wire, type.value, value, order);
    case "union": {
      if (!given)
        put(wire, tagOf(type, value), type.tag?.bits ?? width(type.arms.length - 1), inside(order, type.tag ?? {}));
      const arm = type.arms.find(({ name }) => name === value.kind).type;
      return arm && write(wire, arm, value.value, order);
    }
    case "struct":
      return writeStruct(wire, type, value, order);
    default: {
      const integer = integerOf(type);
      const raw = integerValue(type, value) - (integer.kind === "int" ? BigInt(integer.min) : 0n);
      return put(wire, raw, bitsOf(integer), inside(order, integer));
    }
  }
}

function writeAvailable(wire, { value: type, absent }, value, order) {
  const marker = (to) => {
    const item = type.kind === "array" ? type.item : type;
    const bits = item.kind === "enum" ? item.bits : bitsOf(integerOf(item));
    for (let i = 0; i < (type.length ?? 1); i++) put(to, BigInt(absent), bits, inside(order, type));
  };
  if (value === undefined) return marker(wire);
  const [present, missing] = [
    { bytes: [], at: 0 },
    { bytes: [], at: 0 },
  ];
  write(present, type, value, order);
  marker(missing);
  if (String(present.bytes) === String(missing.bytes)) throw REFUSED;
  write(wire, type, value, order);
}

function writeStruct(wire, { fields, wireFields = [] }, value, order) {
  const given = new Set();
  for (let index = 0; index <= fields.length; index++) {
    for (const extra of wireFields.filter(({ before }) => before === index)) {
      const subject = fields.find(({ name }) => name === extra.of)?.type;
      given.add(extra.of);
      if (extra.is === "reserved") wire.at += extra.bits;
      else if (extra.is === "constant")
        extra.values.forEach((n) => put(wire, BigInt(n), extra.bits, inside(order, extra)));
      else if (extra.is === "tag") put(wire, tagOf(subject, own(value, extra.of)), extra.bits, inside(order, extra));
      else putLength(wire, lengthOf(extra.is, subject, own(value, extra.of), order), extra, order);
    }
    const field = fields[index];
    if (field) write(wire, field.type, own(value, field.name), order, given.has(field.name));
  }
}
