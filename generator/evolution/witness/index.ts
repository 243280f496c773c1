import { crc32 } from "node:zlib";
import { fingerprintOf } from "../../model/fingerprint.ts";
import type { Message, Protocol, StoredRecord, Table } from "../../model/protocol.ts";
import type { Comparison } from "../compare.ts";
import { Codec } from "./codec.ts";
import { messageWitness } from "./messages.ts";
import { search } from "./search.ts";
import { tableWitness } from "./tables.ts";
import type { Reading, Witness } from "./witness.ts";

/**
 * For a comparison that is not compatible. The same two protocols always give the same witness.
 * There is none only if a format's encoder refuses each value that is tried.
 */
export function witnessOf(comparison: Comparison, old: Protocol, current: Protocol): Witness | undefined {
  switch (comparison.kind) {
    case "message":
      return messageWitness(comparison as Comparison<Message>, { old, current });
    case "record":
      return recordWitness(comparison as Comparison<StoredRecord>);
    case "table":
      return tableWitness(comparison as Comparison<Table>);
  }
}

/** The fingerprint in front of a stored record, and the checksum after it. */
export const RECORD_OVERHEAD = 8;

/** A record is never misread, since its bytes carry its fingerprint. Without a bridge it is lost. */
export function recordWitness({ old, oldDigest, current, changes, bridge }: Comparison<StoredRecord>): Witness {
  const codec = new Codec(old.type);
  const reading: Reading = current ? { outcome: "refused", code: "UNKNOWN_LAYOUT", path: "" } : { outcome: "unknown" };
  const witness = search({ old: old.type }, changes, (writer, value) => {
    const bytes = stored(fingerprintOf(oldDigest), codec.encode(value));
    return { writer, name: old.name, value, bytes, reading };
  })!;
  if (!bridge) return witness;
  const value = new Codec(current!.type, undefined, bridge).decode(codec.encode(witness.value));
  return { ...witness, bridge: { outcome: "carried", value } };
}

function stored(fingerprint: number, payload: Uint8Array): Uint8Array {
  const bytes = Buffer.concat([Buffer.alloc(4), payload, Buffer.alloc(4)]);
  bytes.writeUInt32LE(fingerprint);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return new Uint8Array(bytes);
}
