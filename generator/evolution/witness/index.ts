import { crc32 } from "node:zlib";
import { loadRecord, saveRecord, storedRecord } from "../../codec/stored.ts";
import { fingerprintOf } from "../../model/fingerprint.ts";
import type { Message, Protocol, StoredRecord, Table } from "../../model/protocol.ts";
import type { Comparison } from "../compare.ts";
import { isPacked } from "../frozen.ts";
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
      return (isPacked(comparison) ? packedWitness : recordWitness)(comparison as Comparison<StoredRecord>);
    case "table":
      return tableWitness(comparison as Comparison<Table>);
  }
}

/** A record of version 2 always loads, if it is found. The witness shows what becomes of its values. */
function recordWitness({ old, current, changes }: Comparison<StoredRecord>): Witness {
  return search({ old: old.type }, changes, (writer, value) => {
    const bytes = saveRecord(storedRecord(old), value);
    const witness = { writer, name: old.name, value, bytes };
    if (!current) return { ...witness, reading: { outcome: "unknown" } };
    const unread: string[] = [];
    const loaded = loadRecord(storedRecord(current), bytes, (path) => unread.push(path));
    const reading = { name: current.name, value: loaded };
    return {
      ...witness,
      reading: unread.length > 0 ? { outcome: "unread", ...reading, unread } : { outcome: "loaded", ...reading },
    };
  })!;
}

/** A record of version 1 is never misread, since its bytes carry its fingerprint. Without a bridge it is lost. */
function packedWitness({ old, oldDigest, current, changes, bridge }: Comparison<StoredRecord>): Witness {
  const codec = new Codec(old.type);
  const reading: Reading = current ? { outcome: "refused", code: "UNKNOWN_LAYOUT", path: "" } : { outcome: "unknown" };
  const witness = search({ old: old.type }, changes, (writer, value) => {
    const bytes = packedRecord(fingerprintOf(oldDigest), codec.encode(value));
    return { writer, name: old.name, value, bytes, reading };
  })!;
  if (!bridge) return witness;
  const value = new Codec(current!.type, undefined, bridge).decode(codec.encode(witness.value));
  return { ...witness, bridge: { outcome: "carried", value } };
}

export function packedRecord(fingerprint: number, payload: Uint8Array): Uint8Array {
  const bytes = Buffer.concat([Buffer.alloc(4), payload, Buffer.alloc(4)]);
  bytes.writeUInt32LE(fingerprint);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return new Uint8Array(bytes);
}
