import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Type } from "../../generator/model/types.ts";
import { run } from "../../testing/compilers.ts";
import { scratch } from "../../testing/scratch.ts";
import { protoc } from "../peers.ts";
import { benchPath } from "../tools.ts";
import type { Enums, Workload } from "../workloads/index.ts";

/** A JavaScript codec of a workload. */
export interface Subject {
  name: string;
  /** A module whose default export has `[encode, decode]` for each message. It may export `prepare(name, value)`. */
  source: string;
  /** The folder that it imports as "generated". */
  generated?: string;
  enums: Enums;
}

const codecsOf = ({ messages }: Workload, codec: (name: string) => string): string =>
  `export default { ${messages.map((name) => `${name}: ${codec(name)}`).join(", ")} };`;

export function wirepact(load: Workload): Subject {
  const source = `import * as all from "generated/ts/index.ts"; ${codecsOf(load, (name) => `[all.encode${name}, all.decode${name}]`)}`;
  return { name: "wirepact", source, generated: load.folder, enums: "names" };
}

/** Only for five.ts. */
export function baseline(): Subject {
  return { name: "Baseline", source: readFileSync(benchPath("baseline", "baseline.js"), "utf8"), enums: "names" };
}

const tool = (name: string): string => benchPath("node_modules", ".bin", name);

/** A Protocol Buffers library. It is given its enums as numbers, which is how it keeps them. */
function protobuf(name: string, generate: (folder: string) => void, source: string): Subject {
  const generated = scratch();
  generate(generated);
  return { name, source, generated, enums: "numbers" };
}

export function libraries(load: Workload): Subject[] {
  const proto = benchPath("workloads", `${load.name}.proto`);
  const unused = ["create", "verify", "convert", "delimited", "typeurl", "service"].map((part) => `--no-${part}`);
  const pbf = (name: string, encoder: string): Subject =>
    protobuf(
      name,
      (folder) => writeFileSync(join(folder, "all.js"), run(tool("pbf"), [proto])),
      `import * as all from "generated/all.js"; import { PbfReader, PbfWriter } from "pbf"; ${encoder}
       const codec = (write, read) => [encoder(write), (bytes) => read(new PbfReader(bytes))];
       ${codecsOf(load, (message) => `codec(all.write${message}, all.read${message})`)}`,
    );
  return [
    avsc(load),
    // One writer is faster than a new one each time. In Node, `finish` copies into a view of Buffer's shared pool.
    protobuf(
      "protobufjs",
      (folder) =>
        run(tool("pbjs"), ["-t", "static-module", "-w", "esm", ...unused, "-o", join(folder, "all.js"), proto]),
      `import * as all from "generated/all.js"; import protobuf from "protobufjs/minimal.js";
       const writer = protobuf.Writer.create();
       const codec = (type) => [(value) => type.encode(value, writer.reset()).finish(), (bytes) => type.decode(bytes)];
       ${codecsOf(load, (name) => `codec(all.${name})`)}`,
    ),
    // As its own manual has it, which gives the smaller bundle.
    pbf(
      "pbf",
      "const encoder = (write) => (value) => { const w = new PbfWriter(); write(value, w); return w.finish(); };",
    ),
    pbf(
      "pbf, one writer",
      `const w = new PbfWriter(new Uint8Array(8192));
       const encoder = (write) => (value) => { w.pos = 0; write(value, w); return w.buf.slice(0, w.pos); };`,
    ),
    protobuf(
      "protobuf-es",
      (folder) =>
        protoc([`--plugin=protoc-gen-es=${tool("protoc-gen-es")}`, "--es_out=.", "--es_opt=target=js", proto], folder),
      `import { create, fromBinary, toBinary } from "@bufbuild/protobuf"; import * as all from "generated/${load.name}_pb.js";
       const codec = (schema) => [(value) => toBinary(schema, value), (bytes) => fromBinary(schema, bytes)];
       export const prepare = (name, value) => create(all[name + "Schema"], value);
       ${codecsOf(load, (name) => `codec(all.${name}Schema)`)}`,
    ),
    // Text is left as text, as in a WebSocket text frame, so UTF-8 costs it nothing here.
    {
      name: "JSON",
      source: `const codec = [JSON.stringify, JSON.parse]; ${codecsOf(load, () => "codec")}
        export const prepare = (name, value) => (value.data ? { ...value, data: [...value.data] } : value);`,
      enums: "names",
    },
  ];
}

function avsc(load: Workload): Subject {
  const defined = new Set<string>();
  const schemaOf = (type: Type): unknown => {
    if ((type.kind === "struct" || type.kind === "enum") && defined.has(type.name)) return type.name;
    if (type.name) defined.add(type.name);
    if (type.kind === "struct")
      return {
        type: "record",
        name: type.name,
        fields: type.fields.map((field) => ({ name: field.name, type: schemaOf(field.type) })),
      };
    if (type.kind === "enum") return { type: "enum", name: type.name, symbols: type.members.map(({ name }) => name) };
    if (type.kind === "array" || type.kind === "list") return { type: "array", items: schemaOf(type.item) };
    if (type.kind === "optional") return ["null", schemaOf(type.value)];
    const plain: Record<string, string> = { bool: "boolean", float: "float", text: "string", bytes: "bytes" };
    return plain[type.kind] ?? (type.kind === "uint" && type.bits === 32 ? "long" : "int");
  };
  const schemas = new Map(load.protocol.messages.map(({ name, type }) => [name, JSON.stringify(schemaOf(type))]));
  const source = `import { Type } from "avsc/etc/browser/avsc-types.js";
    const registry = {};
    function codec(schema) {
      const type = Type.forSchema(schema, { wrapUnions: "never", registry });
      return [(value) => type.toBuffer(value), (bytes) => type.fromBuffer(bytes)];
    }
    export function prepare(name, value) {
      for (const network of value.wifi?.networks ?? []) network.address ??= null;
      return value;
    }
    ${codecsOf(load, (name) => `codec(${schemas.get(name)})`)}`;
  return { name: "avsc", source, enums: "names" };
}
