import type { Codecs } from "../../compile.ts";
import { snakeCase } from "../../model/names.ts";
import type { StoredRecord } from "../../model/protocol.ts";
import type { CNames } from "../../naming/c.ts";
import { docComment, documented } from "../shared/comments.ts";
import { fingerprintDigits, largestStored, oldRecordSummary, recordSummary, storedSize } from "../shared/records.ts";
import { template } from "../shared/templates.ts";
import { decoder, decoderSignature, encoder, encoderSignature } from "./codec/functions.ts";
import { Helpers } from "./codec/helpers.ts";
import type { CodecOptions } from "./codec/printer.ts";
import { copied, header, source, type CContext, type CPart } from "./context.ts";
import { nvsFiles, storedSizeMacro } from "./nvs.ts";

/** Each record's encoder and decoder, and the adapter that keeps it in NVS. */
export function recordFiles(context: CContext): CPart {
  const { compiled, names } = context;
  const { records } = compiled;
  if (records.length === 0) return { files: {} };
  const { prefix } = names;
  const helpers = new Helpers();
  const defined = records.flatMap((record) => definitions(record, { names, helpers }));
  const declared = template("c", "records.h", {
    ...results(names),
    records: records.map((record) => declaration(record, names)),
  });
  const nvs = nvsFiles(context);
  return {
    files: {
      [`include/${prefix}_records.h`]: header([`"${prefix}_types.h"`], [declared.trimEnd()]),
      [`src/${prefix}_records.c`]: source(
        [`"${prefix}_records.h"`, `"${prefix}_envelope.h"`],
        [...helpers.definitions, ...defined],
      ),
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

function signatures({ name }: StoredRecord, names: CNames): { encode: string; decode: string } {
  return {
    encode: encoderSignature(names.codec(name, "encode"), name, names),
    decode: decoderSignature(names.codec(name, "decode"), name, names),
  };
}

function declaration(record: Codecs<StoredRecord>, names: CNames): object {
  const { unit, today } = record;
  return {
    doc: docComment(`${unit.name}: ${recordSummary(today)}`, unit.doc),
    sizeMacro: names.macro(unit.name, "MaxSize"),
    size: storedSize(today).max,
    storedMacro: storedSizeMacro(unit, names),
    stored: largestStored(record),
    ...signatures(unit, names),
  };
}

/** Static codecs for the payload in each layout, then the public two, which add and check the envelope. */
function definitions({ unit, today, bridges }: Codecs<StoredRecord>, options: CodecOptions): string[] {
  const { names } = options;
  const { name } = unit;
  const write = `wire_write_${snakeCase(name)}`;
  const readers = [today, ...bridges].map((layout) => {
    const fingerprint = fingerprintDigits(layout);
    const read = `wire_read_${snakeCase(name)}${layout === today ? "" : `_${fingerprint}`}`;
    const defined = decoder(`static ${decoderSignature(read, name, names)}`, layout, options);
    return {
      fingerprint,
      read,
      defined: layout === today ? defined : documented(defined, oldRecordSummary(name, layout)),
    };
  });
  const data = { ...results(names), ...signatures(unit, names), fingerprint: fingerprintDigits(today), write, readers };
  return [
    encoder(`static ${encoderSignature(write, name, names)}`, today, options),
    ...readers.map(({ defined }) => defined),
    template("c", "record.c", data).trimEnd(),
  ];
}
