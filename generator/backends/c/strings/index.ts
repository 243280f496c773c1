import { lowerStrings, type LoweredTable } from "../../../lower/strings/index.ts";
import type { CNames } from "../../../naming/c.ts";
import { localeMacro, localeType } from "../../../naming/strings.ts";
import { documented } from "../../shared/code.ts";
import { type CContext, copied, type COutput, header, source } from "../context.ts";
import { enumDefinition, nameFunction } from "../declarations.ts";
import { formatSignature, Formatters, labelSignature } from "./formatter.ts";

const CONTRACT = `/*
 * A formatter writes UTF-8 as snprintf would: at most \`cap\` bytes, the terminator among them. It returns the length of
 * the whole text, so a result of \`cap\` or more means that it was cut. It is never cut inside a character.
 * \`buf\` may be NULL if \`cap\` is 0. A locale that a table lacks gives the table's first, and an unknown entry gives "?".
 */`;

/** One source file for all wording. `--gc-sections` drops a table's share unless its formatter is called. */
export function stringFiles({ protocol, names }: CContext): COutput {
  const { locales, tables, labels } = lowerStrings(protocol);
  if (tables.length === 0) return { files: {} };
  const { prefix, PREFIX } = names;
  const own = `"${prefix}_strings.h"`;
  const members = locales.map((text, value) => ({ symbol: localeMacro(text, names), text, value }));
  const nameSignature = `const char *${prefix}_locale_name(${localeType(names)} value)`;
  const localeLines = [
    enumDefinition(`enum ${PREFIX}_SMALL_ENUM`, localeType(names), members),
    `#define ${PREFIX}_LOCALE_COUNT ${locales.length}`,
    documented(`${nameSignature};`, `The locale's tag, such as "${locales[0]}".`),
  ];
  const declarations = [
    localeLines.join("\n"),
    CONTRACT,
    ...tables.map((table) => declaration(table, names)),
    ...labels.map((each) =>
      documented(`${labelSignature(each, names)};`, `What a member of ${each.type.name} is called. Never NULL.`),
    ),
  ];

  const formatters = new Formatters(names);
  for (const each of labels) formatters.addLabels(each);
  for (const table of tables) formatters.addTable(table);
  const definitions = [nameFunction(nameSignature, members), ...formatters.blocks];
  return {
    files: {
      [`include/${prefix}_strings.h`]: header([`"${prefix}_types.h"`], declarations),
      [`src/${prefix}_strings.c`]: source([own, `"${prefix}_text.h"`], definitions),
      [`src/${prefix}_text.h`]: copied("runtime/c/support/wp_text.h", names),
    },
  };
}

function declaration({ type, phrases, bytes }: LoweredTable, names: CNames): string {
  const size = `#define ${names.extraMacro(type.name, "MaxTextSize")} ${bytes + 1}`;
  return [
    documented(size, `A buffer of this size holds the text of any valid ${type.name}, with its terminator.`),
    documented(`${formatSignature(type, names)};`, `The text of a ${type.name}, in ${[...phrases.keys()].join(", ")}.`),
  ].join("\n");
}
