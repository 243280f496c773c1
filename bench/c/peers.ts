import { readFileSync } from "node:fs";
import { join } from "node:path";
import { snakeCase } from "../../generator/model/names.ts";
import { scratch } from "../../testing/scratch.ts";
import { nanopbSources, protoc, python } from "../peers.ts";
import { BASELINE, benchPath } from "../tools.ts";
import { MESSAGES, type MessageName } from "../values.ts";
import type { Subject } from "./subject.ts";

const PLAIN_MEMBERS: Subject["members"] = {
  field: snakeCase,
  count: (list) => `${list}_count`,
  items: (list) => list,
  present: (field) => `has_${field}`,
  value: (field) => field,
};

export function handWritten(): Subject {
  return {
    name: "Hand-written",
    sources: [join(BASELINE, "hand.c")],
    flags: [`-I${BASELINE}`],
    preamble: [
      '#include "hand.h"',
      ...MESSAGES.flatMap((name) => [
        `size_t enc_${name}(const ${name} *, uint8_t *, size_t);`,
        `bool dec_${name}(const uint8_t *, size_t, ${name} *);`,
      ]),
    ],
    members: { ...PLAIN_MEMBERS, textLength: (text) => `${text}_len` },
    type: (name) => name,
    encode: (name) => `(len = enc_${name}(&sent, buf, sizeof buf)) > 0`,
    decode: (name) => `dec_${name}(buf, len, &received)`,
    symbols: (name) => [`enc_${name}`, `dec_${name}`],
  };
}

export function bitproto(): Subject {
  const folder = scratch();
  const compiler = ["-c", "from bitproto._main import run_bitproto; run_bitproto()"];
  python([...compiler, "c", benchPath("schemas", "bench.bitproto"), folder, "-O", "--endian", "little"]);
  return {
    name: "bitproto -O",
    version: /[\d.]+/.exec(python([...compiler, "--version"]))![0],
    sources: [join(folder, "bench_bp.c")],
    flags: [`-I${folder}`],
    preamble: ['#include "bench_bp.h"'],
    members: { ...PLAIN_MEMBERS, textLength: (text) => `${text}_len` },
    type: (name) => `struct ${name}`,
    encode: (name) => `(len = BYTES_LENGTH_${snakeCase(name).toUpperCase()}, Encode${name}(&sent, buf) == 0)`,
    decode: (name) => `Decode${name}(&received, buf) == 0`,
    symbols: (name) => [`Encode${name}`, `Decode${name}`],
  };
}

/** Its smallest build. The same switches also take work out of its loops, so instructions are counted with them too. */
const NANOPB_SWITCHES = ["-DPB_NO_ERRMSG", "-DPB_BUFFER_ONLY", "-DPB_WITHOUT_64BIT"];

export function nanopb(): Subject {
  const [runtime, folder] = [nanopbSources(), scratch()];
  protoc(["-obench.pb"], folder);
  python(["-m", "nanopb.generator.nanopb_generator", "-f", benchPath("schemas", "bench.options"), "bench.pb"], folder);
  const fields = (name: MessageName): string => `${name}_fields`;
  return {
    name: "nanopb",
    version: /NANOPB_VERSION "?nanopb-([\d.]+)/.exec(readFileSync(join(runtime, "pb.h"), "utf8"))![1]!,
    sources: [
      join(folder, "bench.pb.c"),
      ...["common", "encode", "decode"].map((part) => join(runtime, `pb_${part}.c`)),
    ],
    flags: [`-I${folder}`, `-I${runtime}`, ...NANOPB_SWITCHES],
    preamble: [
      ...["bench.pb.h", "pb_decode.h", "pb_encode.h"].map((header) => `#include "${header}"`),
      "static pb_ostream_t out;",
      "static pb_istream_t in;",
    ],
    members: { ...PLAIN_MEMBERS, field: (name) => name },
    type: (name) => name,
    encode: (name) =>
      `(out = pb_ostream_from_buffer(buf, sizeof buf), pb_encode(&out, ${fields(name)}, &sent) && (len = out.bytes_written))`,
    decode: (name) => `(in = pb_istream_from_buffer(buf, len), pb_decode(&in, ${fields(name)}, &received))`,
    symbols: (name) => [`${name}_msg`, "pb_ostream_from_buffer", "pb_encode", "pb_istream_from_buffer", "pb_decode"],
  };
}
