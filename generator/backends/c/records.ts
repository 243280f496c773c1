import type { Codecs } from "../../compile.ts";
import type { StoredRecord } from "../../model/protocol.ts";
import type { CNames } from "../../naming/c.ts";
import { docComment } from "../shared/code.ts";
import { fingerprintDigits, largestStored, recordSummary, storedSize } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { codecSignature, type Symbols } from "./codec-printer.ts";
import { copied, header, type CContext, type COutput } from "./context.ts";
import { nvsFiles, storedSizeMacro } from "./nvs.ts";

/** Each record's encoder and decoder, and the adapter that keeps it in NVS. */
export function recordFiles(context: CContext): COutput {
  const { compiled, names } = context;
  const { records } = compiled;
  if (records.length === 0) return { files: {} };
  const { prefix } = names;
  const declared = template("c", "records.h", {
    ...results(names),
    records: records.map((record) => declaration(record, names)),
  });
  const nvs = nvsFiles(context);
  return {
    files: {
      [`include/${prefix}_records.h`]: header([`"${prefix}_types.h"`], [declared.trimEnd()]),
      [`src/${prefix}_envelope.h`]: copied("runtime/c/support/wp_envelope.h", names),
      [`src/${prefix}_crc32.h`]: copied("runtime/c/support/wp_crc32.h", names),
      ...nvs.files,
    },
    adapters: nvs.adapters,
  };
}

function results(names: CNames): Record<string, string> {
  return {
    errorType: names.errorType,
    ok: names.ok,
    noRoom: names.error("NO_ROOM"),
    damaged: names.error("DAMAGED"),
    unknown: names.error("UNKNOWN_LAYOUT"),
  };
}

function signatures({ encode, decode }: Codecs<StoredRecord>, names: CNames): { encode: string; decode: string } {
  return {
    encode: codecSignature(encode, names.codec(encode.name, "encode"), names, false),
    decode: codecSignature(decode, names.codec(decode.name, "decode"), names, false),
  };
}

function declaration(record: Codecs<StoredRecord>, names: CNames): object {
  const { definition, current } = record;
  return {
    doc: docComment(`${definition.name}: ${recordSummary(current)}`, definition.doc),
    sizeMacro: names.macro(definition.name, "MaxSize"),
    size: storedSize(current).max,
    storedMacro: storedSizeMacro(definition, names),
    stored: largestStored(record),
    ...signatures(record, names),
  };
}

/** The public functions, which add and check the envelope around the payload. */
export function recordDefinitions(record: Codecs<StoredRecord>, symbols: Symbols): string {
  const { current, bridges, encode, decode } = record;
  return template("c", "record.c", {
    ...results(symbols.names),
    ...signatures(record, symbols.names),
    fingerprint: fingerprintDigits(current),
    write: symbols.functionOf(encode),
    readers: [current, ...bridges].map((layout, index) => ({
      fingerprint: fingerprintDigits(layout),
      read: symbols.functionOf(decode),
      layout: decode.versions ? `, ${index}` : "",
    })),
  }).trimEnd();
}
