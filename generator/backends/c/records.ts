import { storedDepth } from "../../codec/stored.ts";
import type { CompiledRecord } from "../../compile.ts";
import { snakeCase } from "../../model/names.ts";
import { identityOf } from "../../model/protocol.ts";
import { type CNames, nvsKey, nvsName } from "../../naming/c.ts";
import { docComment, documented } from "../shared/code.ts";
import { hexWord, packedSummary, recordSummary } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { codecSignature, CPrinter, type Symbols } from "./codec-printer.ts";
import { copied, header, source, type CContext, type COutput } from "./context.ts";
import { stringLiteral } from "./literals.ts";
import { StoredTables } from "./stored-tables.ts";

/** The declarations of each record's codecs, the reader and writer that they share, and the adapter for NVS. */
export function recordFiles({ compiled: { records }, protocol, names }: CContext): COutput {
  if (records.length === 0) return { files: {} };
  const { prefix } = names;
  const space = nvsName(identityOf(protocol));
  const each = records.map((record) => ({ space, ...described(record, names) }));
  const data = { ...each[0], records: each };
  const support = ["crc32", "stored", "stored_read", "stored_write"].map((word) => [
    `src/${prefix}_${word}.h`,
    copied(`runtime/c/support/wp_${word}.h`, names),
  ]);
  const adapter = `esp/${prefix}_nvs.c`;
  return {
    files: {
      [`include/${prefix}_records.h`]: header([`"${prefix}_types.h"`], [template("c", "records.h", data).trimEnd()]),
      ...Object.fromEntries(support),
      [`esp/include/${prefix}_nvs.h`]: header(['"nvs.h"', `"${prefix}.h"`], [template("c", "nvs.h", data).trimEnd()]),
      [`esp/${prefix}_nvs_store.h`]: copied("runtime/c/support/wp_nvs_store.h", names),
      [adapter]: source(
        [`"${prefix}_nvs.h"`, `"${prefix}_nvs_store.h"`],
        each.map((record) => template("c", "nvs.c", record).trimEnd()),
      ),
    },
    adapters: [{ source: adapter, requires: ["nvs_flash"], hostTarget: true }],
  };
}

/** The records' tables and public functions, which follow the other codecs. */
export function recordDefinitions(records: CompiledRecord[], symbols: Symbols): string[] {
  if (records.length === 0) return [];
  const { names } = symbols;
  const tables = new StoredTables(names);
  const functions = records.flatMap((record) => {
    const { definition, stored, packed } = record;
    const table = tables.root(stored, definition.type, definition.formerly);
    const readers = packed.layouts.map((layout, index) => {
      const fields = tables.root(layout.stored, layout.shared, definition.formerly);
      return {
        fingerprint: hexWord(layout.fingerprint),
        read: symbols.functionOf(packed.decode),
        layout: packed.decode.versions ? `, ${index}` : "",
        fields: fields !== table && fields,
      };
    });
    const exported = template("c", "record.c", { ...described(record, names), table, readers }).trimEnd();
    const signature = `static ${codecSignature(packed.decode, symbols.functionOf(packed.decode), names)}`;
    return [documented(new CPrinter(packed.decode, symbols).print(signature), packedSummary(packed)), exported];
  });
  const depth = Math.max(...records.map(({ stored }) => storedDepth(stored)));
  return [
    `#define WIRE_RECORD_DEPTH ${depth}\n#include "${names.prefix}_stored_write.h"`,
    ...tables.definitions,
    ...functions,
  ];
}

/** What the templates say of a record. */
function described({ definition, size, packed }: CompiledRecord, names: CNames): object {
  const { name, formerly = [] } = definition;
  const { errorType } = names;
  const type = names.type(name);
  const own = (verb: string): string => names.extraSymbol(name, verb);
  const listener = names.extraSymbol("unread", "fn");
  const [output, stored] = ["uint8_t *buf, size_t cap, size_t *len", "const uint8_t *stored, size_t stored_len"];
  const [input, listening] = [`${type} *msg, const uint8_t *buf, size_t len`, `${listener} unread, void *context`];
  const keys = [...new Set([name, ...formerly])].map((each) => [nvsKey(each), nvsName(each)].map(stringLiteral));
  return {
    name,
    type,
    listener,
    errorType,
    id: snakeCase(name),
    doc: docComment(`${name}: ${recordSummary(size)}`, definition.doc),
    ok: names.ok,
    damaged: names.error("DAMAGED"),
    unknown: names.error("UNKNOWN_LAYOUT"),
    sizeMacro: names.macro(name, "MaxSize"),
    size: size.max,
    storedMacro: names.extraMacro(name, "MaxStoredSize"),
    stored: Math.max(size.max, ...packed.layouts.map((layout) => layout.size.max)),
    key: nvsKey(name),
    keys: keys.map((pair) => `{${pair.join(", ")}}`).join(", "),
    keyCount: keys.length,
    decodeName: names.codec(name, "decode"),
    updateName: own("update"),
    reportName: own("decode_reporting"),
    upgradeName: own("upgrade"),
    encode: `${errorType} ${names.codec(name, "encode")}(const ${type} *msg, ${output})`,
    update: `${errorType} ${own("update")}(const ${type} *msg, ${stored}, ${output})`,
    decode: `${errorType} ${names.codec(name, "decode")}(${input})`,
    report: `${errorType} ${own("decode_reporting")}(${input}, ${listening})`,
    upgrade: `${errorType} ${own("upgrade")}(${type} *scratch, const uint8_t *old, size_t old_len, ${stored}, ${output})`,
    load: `esp_err_t ${own("load")}(${type} *value)`,
    loadReporting: `esp_err_t ${own("load_reporting")}(${type} *value, ${listening})`,
    save: `esp_err_t ${own("save")}(const ${type} *value)`,
    erase: `esp_err_t ${own("erase")}(void)`,
  };
}
