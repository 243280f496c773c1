import { snakeCase } from "../../model/names.ts";
import { identityOf, type StoredRecord } from "../../model/protocol.ts";
import { type CNames, nvsName } from "../../naming/c.ts";
import { template } from "../shared/templates.ts";
import { copied, header, source, type CContext, type COutput } from "./context.ts";
import { stringLiteral } from "./literals.ts";

export function storedSizeMacro({ name }: StoredRecord, names: CNames): string {
  return names.extraMacro(name, "MaxStoredSize");
}

/** Load, save and erase for each record, on ESP-IDF's NVS. */
export function nvsFiles({ protocol, names }: CContext): Required<COutput> {
  const { prefix } = names;
  const space = nvsName(identityOf(protocol));
  const inUse = new Set(protocol.records.map(({ name }) => name));
  const records = protocol.records.map((record) => ({ space, ...storing(record, inUse, names) }));
  const adapter = `esp/${prefix}_nvs.c`;
  return {
    files: {
      [`esp/include/${prefix}_nvs.h`]: header(
        ['"nvs.h"', `"${prefix}.h"`],
        [template("c", "nvs.h", { space, records }).trimEnd()],
      ),
      [`esp/${prefix}_nvs_store.h`]: copied("runtime/c/support/wp_nvs_store.h", names),
      [adapter]: source(
        [`"${prefix}_nvs.h"`, `"${prefix}_nvs_store.h"`],
        records.map((record) => template("c", "nvs.c", record).trimEnd()),
      ),
    },
    adapters: [{ source: adapter, requires: ["nvs_flash"], hostTarget: true }],
  };
}

function storing(record: StoredRecord, inUse: Set<string>, names: CNames): object {
  const { name, formerly = [] } = record;
  const type = names.type(name);
  // A save erases the former keys, so none may be the key of this record or of another.
  const keys = [name, ...formerly.filter((former) => !inUse.has(former))].map(nvsName);
  return {
    name,
    type,
    id: snakeCase(name),
    key: keys[0],
    keys: keys.map((key) => stringLiteral(key)).join(", "),
    keyCount: keys.length,
    errorType: names.errorType,
    storedMacro: storedSizeMacro(record, names),
    encode: names.codec(name, "encode"),
    decode: names.codec(name, "decode"),
    load: `esp_err_t ${names.extraSymbol(name, "load")}(${type} *value)`,
    save: `esp_err_t ${names.extraSymbol(name, "save")}(const ${type} *value)`,
    erase: `esp_err_t ${names.extraSymbol(name, "erase")}(void)`,
  };
}
