import { lowerStrings, type LoweredTable } from "../../../lower/strings/index.ts";
import { snakeCase } from "../../../model/names.ts";
import type { CNames } from "../../../naming/c.ts";
import { localeMacro, localeType } from "../../../naming/strings.ts";
import { documented } from "../../shared/comments.ts";
import { template } from "../../shared/templates.ts";
import { type CContext, copied, type CPart, header, source } from "../context.ts";
import { enumDefinition, nameFunction } from "../enums.ts";
import { formatSignature, formatter } from "./formatter.ts";
import { labelDefinition, labelSignature } from "./labels.ts";

/** Each table has a source file to itself, which a linker leaves out unless the table's formatter is called. */
export function stringFiles({ protocol, names }: CContext): CPart {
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
    template("c", "strings.h", {}).trimEnd(),
    ...tables.map((table) => declaration(table, names)),
    ...labels.map((each) =>
      documented(`${labelSignature(each, names)};`, `What a member of ${each.type.name} is called. Never NULL.`),
    ),
  ];

  const files = {
    [`include/${prefix}_strings.h`]: header([`"${prefix}_types.h"`], declarations),
    [`src/${prefix}_locale.c`]: source([own], [nameFunction(nameSignature, members)]),
    [`src/${prefix}_text.h`]: copied("backends/c/support/wp_text.h", names),
  };
  for (const table of tables) {
    const path = `src/${prefix}_strings_${snakeCase(table.type.name)}.c`;
    files[path] = source([own, `"${prefix}_text.h"`], formatter(table, names));
  }
  const definitions = labels.map((each) => labelDefinition(each, names));
  if (labels.length > 0) files[`src/${prefix}_labels.c`] = source([own], definitions);
  return { files };
}

function declaration({ type, phrases, bytes }: LoweredTable, names: CNames): string {
  const size = `#define ${names.extraMacro(type.name, "MaxTextSize")} ${bytes + 1}`;
  return [
    documented(size, `A buffer of this size holds the text of any valid ${type.name}, with its terminator.`),
    documented(`${formatSignature(type, names)};`, `The text of a ${type.name}, in ${[...phrases.keys()].join(", ")}.`),
  ].join("\n");
}
