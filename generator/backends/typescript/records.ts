import type { Codecs } from "../../compile.ts";
import { camelCase } from "../../model/names.ts";
import type { StoredRecord } from "../../model/protocol.ts";
import { docComment, documented } from "../shared/code.ts";
import { bridgeSummary, fingerprintDigits, recordSummary, storedSize } from "../shared/describe.ts";
import { template } from "../shared/templates.ts";
import { TsPrinter } from "./codec-printer.ts";
import type { TsContext } from "./context.ts";

/** Each record's encoders and decoder. */
export function recordBlocks(context: TsContext): string[] {
  return context.compiled.records.flatMap((record) => codecs(record, context));
}

/** The public functions, which add and check the envelope, then the codecs of the payload. */
function codecs(record: Codecs<StoredRecord>, context: TsContext): string[] {
  const { definition, current, bridges, encode, decode } = record;
  const { names } = context;
  const { name } = definition;
  const write = context.codecs.nameOf(encode);
  const readers = [current, ...bridges].map((layout, index) => ({
    fingerprint: fingerprintDigits(layout),
    read: context.codecs.nameOf(decode),
    layout: decode.versions ? `, ${index}` : "",
  }));
  const exported = template("typescript", "record.ts", {
    doc: docComment(recordSummary(current)),
    type: names.local(name),
    fallback: definition.type.fields.length === 0 ? " = {}" : "",
    sizeName: names.extra(`${camelCase(name)}MaxSize`),
    size: storedSize(current).max,
    encode: names.codec(name, "encode"),
    into: names.codec(name, "encodeInto"),
    decode: names.codec(name, "decode"),
    fingerprint: fingerprintDigits(current),
    write,
    readers,
  });
  return [
    exported.trimEnd(),
    new TsPrinter(encode, context).print(),
    documented(new TsPrinter(decode, context).print(), bridgeSummary(record)),
  ];
}
