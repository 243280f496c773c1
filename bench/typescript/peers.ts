import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";
import { protoc } from "../peers.ts";
import { BASELINE, benchPath } from "../tools.ts";
import { adapter, type Subject } from "./bundle.ts";

const PROTO = benchPath("schemas", "bench.proto");

const tool = (name: string): string => benchPath("node_modules", ".bin", name);

/** A Protocol Buffers library. It is given its enums as numbers, which is how it keeps them. */
function protobuf(name: string, generate: (folder: string) => void): Subject {
  const generated = scratch();
  generate(generated);
  return { name, entry: adapter(name), generated, enums: "numbers" };
}

export function handWritten(): Subject {
  return { name: "Hand-written", entry: join(BASELINE, "hand.mjs"), enums: "names" };
}

export function libraries(): Subject[] {
  const unused = ["create", "verify", "convert", "delimited", "typeurl", "service"].map((part) => `--no-${part}`);
  const pbf = protobuf("pbf", (folder) => writeFileSync(join(folder, "bench.js"), run(tool("pbf"), [PROTO])));
  return [
    { name: "avsc", entry: adapter("avsc"), enums: "names" },
    protobuf("protobufjs", (folder) =>
      run(tool("pbjs"), ["-t", "static-module", "-w", "esm", ...unused, "-o", join(folder, "bench.js"), PROTO]),
    ),
    pbf,
    { ...pbf, name: "pbf, one writer", entry: adapter("pbf-one-writer") },
    protobuf("protobuf-es", (folder) =>
      protoc([`--plugin=protoc-gen-es=${tool("protoc-gen-es")}`, "--es_out=.", "--es_opt=target=js"], folder),
    ),
    { name: "JSON", entry: adapter("json"), enums: "names" },
  ];
}
