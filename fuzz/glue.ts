import { join } from "node:path";
import { cNames } from "../generator/backends/c/index.ts";
import type { Routine } from "../generator/codec/ir.ts";
import type { Compiled, Layout } from "../generator/compile.ts";
import { snakeCase } from "../generator/model/names.ts";
import type { Message } from "../generator/model/protocol.ts";
import { codecCall } from "../testing/codecs.ts";
import type { Generated } from "../testing/generated.ts";
import { scratch } from "../testing/scratch.ts";
import { cFilesIn, driver, foldersOf, type Harness } from "./target.ts";

export interface Codec {
  definition: Message;
  layout: Layout;
  /** The index of a message's layout, which is 0 for the current one. */
  bridge: number;
  encode: Routine;
  maxSize: number;
  /** The index of the same definition's codec for the current layout. */
  current: number;
}

/** In the order by which an input numbers them. */
export function codecsOf({ messages }: Compiled): Codec[] {
  const codecs: Codec[] = [];
  for (const { definition, current, bridges, encode } of messages) {
    const index = codecs.length;
    for (const [bridge, layout] of [current, ...bridges].entries()) {
      codecs.push({ definition, encode, layout, bridge, maxSize: layout.size.max, current: index });
    }
  }
  return codecs;
}

export function hasParser({ folder }: Generated): boolean {
  return cFilesIn(join(folder, "src")).some((file) => file.endsWith("_parser.c"));
}

/** All that c/protocol.h declares, for these protocols. Each has a file of its own, as their private names clash. */
export function glued(
  protocols: Generated[],
  subject: "decoders" | "parsers",
): Pick<Harness, "subjects" | "drivers" | "includes"> {
  const tables = protocols.map(({ protocol }) => `${protocol.name}_fuzz`);
  const folder = scratch({
    ...Object.fromEntries(protocols.map((generated, index) => [`${tables[index]}.c`, tableOf(generated)])),
    "protocols.c": `#include "protocol.h"
      extern const fuzz_protocol_t ${tables.join(", ")};
      const fuzz_protocol_t *const fuzz_protocols[] = {${tables.map((table) => `&${table}`).join(", ")}};
      const size_t fuzz_protocol_count = ${tables.length};`,
  });
  const files = cFilesIn(...protocols.map(({ folder }) => join(folder, "src")));
  const sources = {
    decoders: files.filter((file) => file.endsWith("_codecs.c")),
    parsers: files.filter((file) => /_parser(_rows)?\.c$/.test(file)),
  };
  return {
    subjects: sources[subject],
    drivers: [driver(`${subject}.c`), ...cFilesIn(folder), ...sources[subject === "parsers" ? "decoders" : "parsers"]],
    includes: protocols.flatMap(({ folder }) => foldersOf(folder)),
  };
}

/** A decoder skips reserved bits, and takes any of a constant's values, and any way to stuff a frame. */
function isExact({ definition, bridge }: Codec): boolean {
  const hasSlack = /"is":"reserved"|"values":\["[^"]*",|"by":"fixed"/.test(JSON.stringify(definition.type));
  return bridge === 0 && !hasSlack && !definition.envelope?.ignoresExtraBytes && !definition.envelope?.stuffing;
}

function tableOf(generated: Generated): string {
  const names = cNames(generated.compiled);
  const { prefix: wp } = names;
  const codecs = codecsOf(generated.compiled);
  const parses = hasParser(generated);
  const sealOf = ({ definition }: Codec, index: number): string => {
    if (!parses || !definition.envelope || definition.envelope.stuffing) return "";
    return `static const wire_row_t *row = ${wp}_parser_rows;
      while (row->decode != NULL && !is_row_${index}(row)) row++;
      if (row->envelope && len >= (size_t)row->envelope->header_size + row->envelope->trailer_size) wire_seal(row->envelope, frame, len);`;
  };
  // A decoder may take extra bytes, which no encoder writes.
  const largest = ({ encode: { frame }, maxSize }: Codec): number =>
    !frame ? maxSize : frame.envelope.stuffing ? 2 * frame.size.max + 3 : frame.size.max;
  const wrappers = codecs.map((codec, index) => {
    const { definition, bridge, layout } = codec;
    const isRow = `static bool is_row_${index}(const wire_row_t *row)
      { return row->id == ${definition.id} && row->min_size == ${layout.size.min} && row->max_size == ${largest(codec)}; }`;
    return `${parses ? isRow : ""}
      static int encode_${index}(const void *m, uint8_t *b, size_t cap, size_t *len) { return ${codecCall(names, definition.name, "encode", bridge)}; }
      static int decode_${index}(void *m, const uint8_t *b, size_t len) { return ${codecCall(names, definition.name, "decode", bridge)}; }
      static void seal_${index}(uint8_t *frame, size_t len) { ${sealOf(codec, index)} }`;
  });
  const rows = codecs.map(
    (codec, index) =>
      `{"${codec.definition.name}", sizeof(${names.type(codec.definition.name)}), ${largest(codec)}, ${isExact(codec)}, ${codec.current}, encode_${index}, decode_${index}, seal_${index}},`,
  );
  return `#include "protocol.h"
    #include "${wp}.h"
    ${parses ? `#include "${wp}_parser_rows.h"` : ""}
    ${wrappers.join("\n")}
    static const fuzz_codec_t s_codecs[] = {${rows.join("\n")}};
    ${parses ? parserOf(generated) : ""}
    const fuzz_protocol_t ${wp}_fuzz = {s_codecs, COUNT_OF(s_codecs), ${names.error("NO_ROOM")}, ${names.error("UNSUPPORTED")}, ${parses ? "&s_parser" : "NULL"}};`;
}

function parserOf({ compiled, protocol }: Generated): string {
  const names = cNames(compiled);
  const { prefix: wp } = names;
  const handlers = protocol.messages.map(
    ({ name }, index) =>
      `static void on_${index}(void *context, const ${names.type(name)} *msg) { fuzz_heard(&s_codecs[${index}], msg); }`,
  );
  return `${handlers.join("\n")}
    static void passed_over(void *context, const uint8_t *frame, size_t len) { fuzz_passed_over(frame, len); }
    static const ${wp}_parser_handlers_t s_handlers = {
      ${protocol.messages.map(({ name }, index) => `.on_${snakeCase(name)} = on_${index},`).join(" ")} .passed_over = passed_over};
    static void init(void *parser, unsigned sender) { ${wp}_parser_init(parser, sender, &s_handlers, NULL); }
    static void feed(void *parser, const uint8_t *bytes, size_t len) { ${wp}_parser_feed(parser, bytes, len); }
    static void silence(void *parser) { ${wp}_parser_silence(parser); }
    static const uint32_t *counters(const void *parser) { return &((const ${wp}_parser_t *)parser)->counters.frames; }
    static const fuzz_parser_t s_parser = {sizeof(${wp}_parser_t), ${protocol.roles.length + 1}, init, feed, silence, counters, ${Boolean(protocol.messages[0]!.envelope!.stuffing)}};`;
}
