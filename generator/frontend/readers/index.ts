import { readWhen } from "./can.ts";
import type { Readers } from "../reading.ts";
import { readArray, readBuffer, readList, readOptional, readPartial, readStruct, readUnion } from "./containers.ts";
import { readMachine, readStates } from "./machines.ts";
import { readMessage, readRecord, readTable } from "./definitions.ts";
import { readBits, readBool, readEnum, readFloat, readInt, readScaled } from "./scalars.ts";
import { readSynced, readTransfer } from "./services.ts";
import { readStrings } from "./strings.ts";

/** One reader for each kind that the language builds. */
export const READERS: Readers = {
  types: {
    bool: readBool,
    int: readInt,
    uint: readBits("uint"),
    sint: readBits("sint"),
    float: readFloat,
    scaled: readScaled,
    enum: readEnum,
    struct: readStruct,
    record: readStruct,
    partial: readPartial,
    array: readArray,
    list: readList,
    bytes: readBuffer("bytes"),
    text: readBuffer("text"),
    optional: readOptional,
    when: readWhen,
    union: readUnion,
    strings: readStrings,
    states: readStates,
  },
  definitions: {
    message: readMessage,
    synced: readSynced,
    transfer: readTransfer,
    record: readRecord,
    table: readTable,
    machine: readMachine,
  },
};
