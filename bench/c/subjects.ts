import { readFileSync } from "node:fs";
import { join } from "node:path";
import { snakeCase } from "../../generator/model/names.ts";
import type { Type } from "../../generator/model/types.ts";
import { scratch } from "../../testing/scratch.ts";
import { nanopbSources, protoc, python } from "../peers.ts";
import { benchPath } from "../tools.ts";
import type { Workload } from "../workloads/index.ts";

/** A C codec of a workload, and how a program uses it. */
export interface Subject {
  name: string;
  version?: string;
  sources: string[];
  flags: string[];
  /** The lines at the top of a program. */
  preamble: string[];
  /** How its structs spell a field's name, and the pieces of what a path names. */
  members: Record<"field" | "present" | "value", (path: string) => string> &
    Record<"count" | "items", (path: string, type: Type) => string> & {
      textLength?: (path: string) => string;
      flagsStructs?: true;
    };
  type: (message: string) => string;
  /** Expressions that are true on success: from `sent` to `buf` and `len`, and from those to `received`. */
  encode: (message: string) => string;
  decode: (message: string) => string;
  /** What a program must link to encode and decode a message. */
  symbols: (message: string) => string[];
}

export function wirepact({ folder, name: prefix, compiled }: Workload): Subject {
  const stem = (name: string): string => `${prefix}_${snakeCase(name)}`;
  const suffix = compiled.versions.size > 0 ? "_as" : "";
  return {
    name: "wirepact",
    sources: [join(folder, "src", `${prefix}_codecs.c`)],
    flags: [`-I${join(folder, "include")}`],
    preamble: [`#include "${prefix}.h"`],
    members: {
      field: snakeCase,
      count: (list) => `${list}.count`,
      items: (list) => `${list}.items`,
      present: (field) => `${field}.present`,
      value: (field) => `${field}.value`,
    },
    type: (name) => `${stem(name)}_t`,
    encode: (name) => `${stem(name)}_encode(&sent, buf, sizeof buf, &len) == 0`,
    decode: (name) => `${stem(name)}_decode(&received, buf, len) == 0`,
    symbols: (name) => [`${stem(name)}_encode${suffix}`, `${stem(name)}_decode${suffix}`],
  };
}

const PLAIN_MEMBERS: Subject["members"] = {
  field: snakeCase,
  count: (list) => `${list}_count`,
  items: (list) => list,
  present: (field) => field.replace(/\w+$/, "has_$&"),
  value: (field) => field,
};

/** Only for five.ts. */
export function baseline(): Subject {
  return {
    name: "Baseline",
    sources: [benchPath("baseline", "baseline.c")],
    flags: [`-I${benchPath("baseline")}`],
    preamble: ['#include "baseline.h"'],
    members: { ...PLAIN_MEMBERS, textLength: (text) => `${text}_len` },
    type: (name) => name,
    encode: (name) => `(len = enc_${name}(&sent, buf, sizeof buf)) > 0`,
    decode: (name) => `dec_${name}(buf, len, &received)`,
    symbols: (name) => [`enc_${name}`, `dec_${name}`],
  };
}

export function bitproto({ name: file }: Workload): Subject {
  const folder = scratch();
  const compiler = ["-c", "from bitproto._main import run_bitproto; run_bitproto()"];
  python([...compiler, "c", benchPath("workloads", `${file}.bitproto`), folder, "-O", "--endian", "little"]);
  return {
    name: "bitproto -O",
    version: /[\d.]+/.exec(python([...compiler, "--version"]))![0],
    sources: [join(folder, `${file}_bp.c`)],
    flags: [`-I${folder}`],
    preamble: [`#include "${file}_bp.h"`],
    members: PLAIN_MEMBERS,
    type: (name) => `struct ${name}`,
    encode: (name) => `(len = BYTES_LENGTH_${snakeCase(name).toUpperCase()}, Encode${name}(&sent, buf) == 0)`,
    decode: (name) => `Decode${name}(&received, buf) == 0`,
    symbols: (name) => [`Encode${name}`, `Decode${name}`],
  };
}

/** Its smallest build. */
const NANOPB_SWITCHES = ["-DPB_NO_ERRMSG", "-DPB_BUFFER_ONLY", "-DPB_WITHOUT_64BIT"];

export function nanopb({ name: file }: Workload): Subject {
  const [runtime, folder] = [nanopbSources(), scratch()];
  protoc([`-o${file}.pb`, `${file}.proto`], folder);
  python(
    ["-m", "nanopb.generator.nanopb_generator", "-f", benchPath("workloads", `${file}.options`), `${file}.pb`],
    folder,
  );
  return {
    name: "nanopb",
    version: /NANOPB_VERSION "?nanopb-([\d.]+)/.exec(readFileSync(join(runtime, "pb.h"), "utf8"))![1]!,
    sources: [
      join(folder, `${file}.pb.c`),
      ...["common", "encode", "decode"].map((part) => join(runtime, `pb_${part}.c`)),
    ],
    flags: [`-I${folder}`, `-I${runtime}`, ...NANOPB_SWITCHES],
    preamble: [
      ...[`${file}.pb.h`, "pb_decode.h", "pb_encode.h"].map((header) => `#include "${header}"`),
      "static pb_ostream_t out;",
      "static pb_istream_t in;",
    ],
    members: {
      ...PLAIN_MEMBERS,
      field: (name) => name,
      flagsStructs: true,
      count: (list, { kind }) => list + (kind === "bytes" ? ".size" : "_count"),
      items: (list, { kind }) => list + (kind === "bytes" ? ".bytes" : ""),
    },
    type: (name) => name,
    encode: (name) =>
      `(out = pb_ostream_from_buffer(buf, sizeof buf), pb_encode(&out, ${name}_fields, &sent) && (len = out.bytes_written))`,
    decode: (name) => `(in = pb_istream_from_buffer(buf, len), pb_decode(&in, ${name}_fields, &received))`,
    symbols: (name) => [`${name}_msg`, "pb_ostream_from_buffer", "pb_encode", "pb_istream_from_buffer", "pb_decode"],
  };
}
