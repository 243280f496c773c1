import { Codec } from "../generator/evolution/witness/codec.ts";
import { packedRecord } from "../generator/evolution/witness/index.ts";
import { fingerprintOf, recordDigest } from "../generator/model/fingerprint.ts";
import type { Protocol, StoredRecord } from "../generator/model/protocol.ts";
import type { StructType } from "../generator/model/types.ts";
import { sourceOf } from "./source.ts";

/** A declaration with a record of each of these structs' fields. */
export function recordsOf(types: StructType[]): string {
  const lines = types.map(({ name, fields, removed }, i) => {
    const source = sourceOf({ kind: "struct", name, fields, ...(removed && { removed }) });
    return `export const M${i + 1} = ${source.replace("struct", "record")};`;
  });
  return `${lines.join("\n")}\nexport default protocol({ name: "drawn" });`;
}

/** The protocol as a snapshot of format 1 has it. */
export function inVersion1(protocol: Protocol): Protocol {
  return { ...protocol, records: protocol.records.map(({ version: _, ...record }) => record) };
}

/** What version 1 stored for a value. */
export function packedBytes(record: StoredRecord, value: unknown): Uint8Array {
  return packedRecord(fingerprintOf(recordDigest(record)), new Codec(record.type).encode(value));
}
