import type { StoredMember, StoredSlot } from "../../codec/stored.ts";
import { upperFirst } from "../../model/names.ts";
import { childrenOf, type Type } from "../../model/types.ts";
import { hexWord, packedSummary, recordSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { bytesLiteral, docstring, floatLiteral, listing, tupleLiteral } from "./code.ts";
import { PyPrinter } from "./codec-printer.ts";
import type { PyContext } from "./index.ts";
import { armClass, memberText } from "./types.ts";

const keysText = (keys: readonly number[]): string => tupleLiteral(keys.map(hexWord));

/** Each record's table, its encoder and its decoder. */
export function recordBlocks(context: PyContext): string[] {
  const { compiled, names, symbols } = context;
  return compiled.records.flatMap(({ definition: { name, type }, stored, size, packed }) => {
    const table = (): string =>
      ` = _records.Record(${keysText(stored.keys)}, ${slotText(stored.slot!, type, context)})`;
    const exported = template("python", "record.py", {
      summary: recordSummary(size),
      type: names.of(name),
      sizeName: names.constant(name, "MaxSize"),
      size: size.max,
      table: symbols.define(stored, `stored${upperFirst(name)}`, table),
      encode: names.function("encode", name),
      decode: names.function("decode", name),
      readers: packed.layouts.map(({ fingerprint }, index) => ({
        fingerprint: hexWord(fingerprint),
        read: symbols.nameOf(packed.decode),
        layout: packed.decode.versions ? `, ${index}` : "",
      })),
    });
    return [exported.trimEnd(), new PyPrinter(packed.decode, context).print(docstring(packedSummary(packed)))];
  });
}

/** A slot as runtime/python/_records.py has it. */
function slotText(slot: StoredSlot, type: Type, context: PyContext): string {
  const { lacking, initial, fallback } = slot;
  const all = [
    ...slotArguments(slot, type, context),
    lacking && `lacking="${lacking}"`,
    initial && `initial=${bytesLiteral(initial)}`,
    fallback && `fallback=${bytesLiteral(fallback)}`,
  ];
  return `_records.${upperFirst(slot.kind)}(${all.filter((each) => each !== undefined).join(", ")})`;
}

function slotArguments(slot: StoredSlot, type: Type, context: PyContext): (string | number | bigint | undefined)[] {
  if ("min" in slot) {
    if (!slot.scale) return [slot.min, slot.max];
    const { key, step, offset, exact } = slot.scale;
    return [
      slot.min,
      slot.max,
      hexWord(key),
      ...[step, offset].map(floatLiteral),
      tupleLiteral(exact.map(floatLiteral)),
    ];
  }
  if ("members" in slot) {
    const members = (): string =>
      listing(
        " = [",
        slot.members.map((each, at) => memberRow(each, at, type, context)),
        "]",
      );
    return [
      context.symbols.define(slot.members, `stored${upperFirst(type.name!)}Members`, members),
      type.kind === "struct" ? context.names.of(type.name) : undefined,
      slot.removed && `removed=${keysText(slot.removed)}`,
    ];
  }
  if (slot.kind === "float") return [slot.size];
  return [
    "max" in slot ? slot.max : undefined,
    "item" in slot ? slotText(slot.item, childrenOf(type)[0]!, context) : undefined,
  ];
}

function memberRow({ name, keys, slot }: StoredMember, at: number, type: Type, context: PyContext): string {
  const row = (own: string, inner?: Type | null): string =>
    `_records.Member("${name}", ${own}, ${keysText(keys)}${slot ? `, ${slotText(slot, inner!, context)}` : ""})`;
  if (type.kind === "struct") return row(`"${context.names.field(type, name)}"`, type.fields[at]!.type);
  if (type.kind === "union") return row(armClass(type, name, context.names), type.arms[at]!.type);
  return row(memberText(type as Type & { kind: "enum" }, name, context.names));
}
