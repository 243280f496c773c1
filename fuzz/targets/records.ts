import { join } from "node:path";
import fc from "fast-check";
import { cNames } from "../../generator/backends/c/index.ts";
import { saveRecord, storedRecord } from "../../generator/codec/stored.ts";
import type { StoredRecord } from "../../generator/model/protocol.ts";
import { anyValue } from "../../testing/arbitrary.ts";
import { packedBytes, recordsOf } from "../../testing/records.ts";
import { scratch } from "../../testing/scratch.ts";
import { drawnWithBridges } from "../protocols.ts";
import { driver, foldersOf, type Harness } from "../target.ts";

/** The reader and the writer of records, on what another build has stored, and the readers of version 1. */
export async function records(): Promise<Harness> {
  const { folder, compiled, protocol, old } = await drawnWithBridges(1, 24, undefined, recordsOf);
  const names = cNames(compiled);
  const rows = protocol.records.map(({ name }) => `RECORD(${names.symbol(name)}, ${names.macro(name, "MaxSize")})`);
  const samples = (record: StoredRecord): unknown[] => fc.sample(anyValue(record.type), { seed: 1, numRuns: 3 });
  const seeds = protocol.records.flatMap((record, index) => {
    const was = old.records[index]!;
    const own = samples(record).map((value) => saveRecord(storedRecord(record), value));
    const others = samples(was).flatMap((value) => [saveRecord(storedRecord(was), value), packedBytes(was, value)]);
    return others.map((stored, i) => {
      const first = own[i % own.length]!;
      return Uint8Array.of(index, first.length & 255, first.length >> 8, ...first, ...stored);
    });
  });
  return {
    subjects: [join(folder, "src", "drawn_codecs.c")],
    drivers: [driver("records.c")],
    includes: [...foldersOf(folder), scratch({ "each_record.h": rows.join("\n") })],
    seeds,
    maxLength: 4096,
  };
}
