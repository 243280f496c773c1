import { join } from "node:path";
import { snakeCase } from "../../generator/model/names.ts";
import { generatedWorkload } from "../tools.ts";
import type { MessageName } from "../values.ts";

/** A C codec of the workload, and how a program uses it. */
export interface Subject {
  name: string;
  version?: string;
  sources: string[];
  flags: string[];
  /** The lines at the top of a program. */
  preamble: string[];
  /** How its structs spell the parts of a value. */
  members: Record<"field" | "count" | "items" | "present" | "value", (name: string) => string> & {
    textLength?: (name: string) => string;
  };
  type: (message: MessageName) => string;
  /** Expressions that are true on success: from `sent` to `buf` and `len`, and from those to `received`. */
  encode: (message: MessageName) => string;
  decode: (message: MessageName) => string;
  /** What a program must link to encode and decode a message. */
  symbols: (message: MessageName) => string[];
}

export function wirepact(): Subject {
  const folder = generatedWorkload();
  const stem = (name: MessageName): string => `bench_${snakeCase(name)}`;
  return {
    name: "wirepact",
    sources: [join(folder, "src", "bench_codecs.c")],
    flags: [`-I${join(folder, "include")}`],
    preamble: ['#include "bench.h"'],
    members: {
      field: snakeCase,
      count: (list) => `${list}.count`,
      items: (list) => `${list}.items`,
      present: (field) => `${field}.present`,
      value: (field) => `${field}.value`,
    },
    type: (name) => `${stem(name)}_t`,
    encode: (name) => `${stem(name)}_encode(&sent, buf, sizeof buf, &len) == BENCH_OK`,
    decode: (name) => `${stem(name)}_decode(&received, buf, len) == BENCH_OK`,
    symbols: (name) => [`${stem(name)}_encode`, `${stem(name)}_decode`],
  };
}
