import type { StoredMember, StoredSlot } from "../../codec/stored.ts";
import type { CompiledRecord } from "../../compile.ts";
import { camelCase, upperFirst } from "../../model/names.ts";
import { docComment, documented } from "../shared/code.ts";
import { hexWord, packedSummary, recordSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { TsPrinter } from "./codec-printer.ts";
import { INDENT, type TsContext } from "./context.ts";
import { numberLiteral, objectLiteral } from "./literals.ts";

/** Each record's table, its encoders and its decoder. */
export function recordBlocks(context: TsContext): string[] {
  const tables = new StoredTables(context);
  const functions = context.compiled.records.flatMap((record) => codecs(record, tables, context));
  return [...tables.definitions, ...functions];
}

function codecs(record: CompiledRecord, tables: StoredTables, context: TsContext): string[] {
  const { definition, stored, size, packed } = record;
  const { names } = context;
  const { name } = definition;
  const exported = template("typescript", "record.ts", {
    doc: docComment(
      recordSummary(size),
      "Given the bytes that are `stored`, it keeps what other builds have saved in them.",
    ),
    type: names.local(name),
    fallback: definition.type.fields.length === 0 ? " = {}" : "",
    sizeName: names.extra(`${camelCase(name)}MaxSize`),
    size: size.max,
    table: tables.root(stored),
    encode: names.codec(name, "encode"),
    into: names.codec(name, "encodeInto"),
    decode: names.codec(name, "decode"),
    readers: packed.layouts.map(({ fingerprint }, index) => ({
      fingerprint: hexWord(fingerprint),
      read: context.codecs.nameOf(packed.decode),
      layout: packed.decode.versions ? `, ${index}` : "",
    })),
  });
  return [exported.trimEnd(), documented(new TsPrinter(packed.decode, context).print(), packedSummary(packed))];
}

/** Prints the tables of support/stored.ts. Each list of members is defined once, before those that refer to it. */
class StoredTables {
  readonly definitions: string[] = [];
  private readonly context: TsContext;
  private readonly known = new Map<object, string>();

  constructor(context: TsContext) {
    this.context = context;
  }

  root(record: StoredMember): string {
    return this.define(`stored${upperFirst(record.name)}`, "StoredMember", this.member(record));
  }

  private member({ name, keys, slot }: StoredMember): string {
    const inner = slot ? [`slot: ${this.slot(slot, name)}`] : [];
    return objectLiteral([`name: "${name}"`, `keys: [${keys.map(hexWord).join(", ")}]`, ...inner]);
  }

  private slot(slot: StoredSlot, name: string): string {
    const property = ([key, value]: [string, unknown]): string => {
      if (key === "item") return `item: ${this.slot(value as StoredSlot, name)}`;
      return `${key}: ${key === "members" ? this.members(value as StoredMember[], name) : dataLiteral(value)}`;
    };
    return objectLiteral(Object.entries(slot).map(property));
  }

  private members(members: StoredMember[], name: string): string {
    if (!this.known.has(members)) {
      const rows = members.map((member) => `${INDENT}${this.member(member)},\n`).join("");
      this.known.set(
        members,
        this.define(`stored${upperFirst(name)}Members`, "readonly StoredMember[]", `[\n${rows}]`),
      );
    }
    return this.known.get(members)!;
  }

  private define(base: string, type: string, text: string): string {
    const name = this.context.names.internal(base);
    this.definitions.push(`const ${name}: ${type} = ${text};`);
    return name;
  }
}

function dataLiteral(value: unknown): string {
  if (typeof value === "string") return `"${value}"`;
  if (typeof value !== "object") return numberLiteral(value as number | bigint);
  if (Array.isArray(value)) return `[${value.map(dataLiteral).join(", ")}]`;
  return objectLiteral(Object.entries(value!).map(([key, item]) => `${key}: ${dataLiteral(item)}`));
}
