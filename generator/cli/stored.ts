// Reads a record's bytes for `decode`.
import type { Compiled } from "../compile.ts";
import { ERRORS } from "../model/errors.ts";
import { upperFirst } from "../model/names.ts";
import { toJson } from "../model/values.ts";
import type { WireError } from "../runtime/typescript/support/codec.ts";
import { isIntactRecord } from "../runtime/typescript/support/records.ts";
import { exportsOf } from "./module.ts";
import { noSuch, Refused, WrongUse } from "./report.ts";

type Decoders = Record<string, (bytes: Uint8Array, onUnread: (path: string) => void) => unknown>;

/** What the NVS adapter puts in front of a record. */
const BLOB_HEAD_SIZE = 4;

/** The record in some bytes, or in a blob from NVS, if its checksum is right. */
export function recordIn(bytes: Uint8Array): Uint8Array | undefined {
  return [bytes, bytes.subarray(BLOB_HEAD_SIZE)].find(isIntactRecord);
}

/** Without a name, it tries each record: the bytes say whose they are. */
export async function printRecord(compiled: Compiled, bytes: Uint8Array, given: string | undefined): Promise<void> {
  const names = compiled.protocol.records.map(({ name }) => name);
  if (given !== undefined && !names.includes(given)) throw noSuch("record", given, names);
  const what = given ?? compiled.protocol.name;
  const intact = recordIn(bytes);
  if (!intact) throw new Refused(what, { code: "DAMAGED", path: "" }, ERRORS.DAMAGED);

  const decoders = await exportsOf<Decoders>(compiled);
  const readings = (given === undefined ? names : [given]).flatMap((record) => {
    const unread: string[] = [];
    try {
      const value = toJson(decoders[`decode${upperFirst(record)}`]!(intact, (path) => unread.push(path)));
      return { record, value, ...(unread.length > 0 && { unread }) };
    } catch (error) {
      const { name, code, reason } = error as WireError;
      if (name !== "WireError") throw error;
      if (code === "UNKNOWN_LAYOUT") return [];
      throw new Refused(record, error as WireError, reason ?? ERRORS[code]);
    }
  });
  if (readings.length === 0) {
    const reason = "it is another record, or one of version 1: give the snapshot of the build that stored it";
    throw new Refused(what, { code: "UNKNOWN_LAYOUT", path: "" }, reason);
  }
  if (readings.length > 1)
    throw new WrongUse(`these bytes can be ${readings.map(({ record }) => record).join(" or ")}. Give --record.`);
  console.log(JSON.stringify(readings[0], null, 2));
}
