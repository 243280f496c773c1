import type { Codecs } from "../../compile.ts";
import { camelCase, upperFirst } from "../../model/names.ts";
import type { StoredRecord } from "../../model/protocol.ts";
import { docComment, documented } from "../shared/comments.ts";
import { fingerprintDigits, oldRecordSummary, recordSummary, storedSize } from "../shared/records.ts";
import { template } from "../shared/templates.ts";
import { decoder, encoder } from "./codec/functions.ts";
import type { TsContext } from "./context.ts";

/** Each record's encoders and decoder. */
export function recordBlocks(context: TsContext): string[] {
  return context.compiled.records.flatMap((record) => codecs(record, context));
}

/** The public functions, which add and check the envelope, then private codecs for the payload in each layout. */
function codecs({ unit, today, bridges }: Codecs<StoredRecord>, context: TsContext): string[] {
  const { names } = context;
  const { name } = unit;
  const write = names.internal(`write${upperFirst(name)}`);
  const readers = [today, ...bridges].map((layout) => {
    const fingerprint = fingerprintDigits(layout);
    const read = names.internal(`read${upperFirst(name)}${layout === today ? "" : `_${fingerprint}`}`);
    return { layout, fingerprint, read };
  });
  const exported = template("typescript", "record.ts", {
    doc: docComment(recordSummary(today)),
    type: names.local(name),
    fallback: unit.type.fields.length === 0 ? " = {}" : "",
    sizeName: names.extra(`${camelCase(name)}MaxSize`),
    size: storedSize(today).max,
    encode: names.codec(name, "encode"),
    into: names.codec(name, "encodeInto"),
    decode: names.codec(name, "decode"),
    fingerprint: fingerprintDigits(today),
    write,
    readers,
  });
  return [
    exported.trimEnd(),
    encoder(write, name, today, context),
    ...readers.map(({ layout, read }) =>
      documented(decoder(read, name, layout, context), layout === today ? undefined : oldRecordSummary(name, layout)),
    ),
  ];
}
