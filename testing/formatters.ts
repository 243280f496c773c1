import * as assert from "uvu/assert";
import { cNames } from "../generator/backends/c/index.ts";
import { localesOf, stringTablesOf } from "../generator/model/wording.ts";
import { formatterName } from "../generator/naming/strings.ts";
import { NATIVE, programFor } from "./compilers.ts";
import { type Generated, importGenerated } from "./generated.ts";
import { Python } from "./python.ts";

export interface Said {
  /** A message whose only field is a string table. */
  message: string;
  entry: { kind: string; value?: object };
  locale: string;
}

/** Formats into a buffer of every size up to the text's own, each allocated exactly, so that ASan sees an overrun. */
const DRIVER = String.raw`
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CHECK(format, entry, locale, most) do { \
    char whole[most]; \
    size_t length = format(entry, locale, whole, sizeof whole); \
    assert(length < most && length == strlen(whole) && length == format(entry, locale, NULL, 0)); \
    for (size_t cap = 1; cap <= length + 1; cap++) { \
        char *buf = malloc(cap); \
        size_t kept = cap - 1; \
        while ((whole[kept] & 0xC0) == 0x80) kept--; \
        assert(format(entry, locale, buf, cap) == length && strlen(buf) == kept && memcmp(buf, whole, kept) == 0); \
        free(buf); \
    } \
    fwrite(whole, 1, length + 1, stdout); \
} while (0)
`;

/** Sends each entry from TypeScript to C, formats it on both sides and in Python, and throws unless they agree. Gives the texts. */
export async function formatInBoth(generated: Generated, jobs: Said[], processor = NATIVE): Promise<string[]> {
  const { protocol } = generated;
  const names = cNames(generated.compiled);
  const tables = new Set(stringTablesOf(protocol).map(({ name }) => name));
  const carriers = protocol.messages.filter(({ type }) => tables.has(type.fields[0]?.type.name ?? ""));
  const cases = carriers.map(({ id, name, type: { fields } }) => {
    const table = fields[0]!.type.name!;
    return `case ${id}: {
      ${names.type(name)} m;
      assert(${names.codec(name, "decode")}(&m, bytes, head[1]) == 0);
      CHECK(${names.symbol(table, "format")}, &m.${names.member(fields[0]!.name)}, head[0], ${names.extraMacro(table, "MaxTextSize")});
      break;
    }`;
  });
  const main = `#include "${protocol.name}.h"\n${DRIVER}
    int main(void) {
      static uint8_t bytes[${names.PREFIX}_MAX_MESSAGE_SIZE];
      uint16_t head[2];
      while (fread(head, 2, 2, stdin) == 2 && fread(bytes, 1, head[1], stdin) == head[1]) switch (bytes[0]) { ${cases.join("\n")} }
    }`;

  const module = await importGenerated(generated);
  const locales = localesOf(protocol);
  const input: Uint8Array[] = [];
  const python = new Python(generated.compiled);
  const inTypeScript = jobs.map(({ message, entry, locale }): string => {
    const field = carriers.find(({ name }) => name === message)!.type.fields[0]!;
    const bytes = module[`encode${message}`]({ [field.name]: entry });
    input.push(new Uint8Array(Uint16Array.of(locales.indexOf(locale), bytes.length).buffer), bytes);
    const value: string = module[formatterName(field.type.name!)](entry, locale);
    python.expect(python.names.function("format", field.type.name!), () => [python.value(field.type, entry), locale], {
      value,
    });
    return value;
  });
  const inC = programFor(processor, generated, main)(Buffer.concat(input)).split("\0");
  inTypeScript.forEach((text, index) => assert.is(inC[index], text));
  return inTypeScript;
}
