import { lowerStrings, type LoweredTable, type Phrase } from "../../../lower/strings/index.ts";
import type { EnumLabels } from "../../../lower/strings/labels.ts";
import { readsArguments, UNKNOWN } from "../../../lower/strings/pieces.ts";
import type { PluralRules } from "../../../lower/strings/plurals.ts";
import { camelCase, upperFirst } from "../../../model/names.ts";
import { formatterName, localeWord } from "../../../naming/strings.ts";
import type { TsNames } from "../../../naming/typescript.ts";
import { Code, documented } from "../../shared/code.ts";
import { pluralTest } from "../../shared/plurals.ts";
import { definition, INDENT, type TsContext } from "../context.ts";
import { stringLiteral } from "../literals.ts";
import { arrayLiteral, oneOf } from "../types.ts";
import { type Functions, PhrasePrinter } from "./phrase.ts";

interface Printing extends Functions {
  names: TsNames;
  localeType: string;
}

const suffixOf = (locale: string): string => upperFirst(camelCase(localeWord(locale)));

/** All wording lies inside functions, so a bundler drops what is never called. */
export function stringBlocks({ protocol, names }: TsContext): string[] {
  const { locales, tables, labels } = lowerStrings(protocol);
  if (tables.length === 0) return [];
  const rules = [...new Set(tables.flatMap((table) => table.rules))];
  const ruleName = ({ type, locale }: PluralRules): string =>
    names.internal((type === "cardinal" ? "plural" : "ordinal") + suffixOf(locale));
  const printing: Printing = {
    names,
    localeType: names.extra("Locale"),
    labels: new Map(labels.map(({ type }) => [type.name, names.extra(`${camelCase(type.name)}Label`)])),
    rules: new Map(rules.map((each) => [each, ruleName(each)])),
  };
  const tags = locales.map(stringLiteral);
  const type = oneOf(
    printing.localeType,
    tags.map((text) => ({ text, doc: undefined })),
  );
  return [
    `${type}\n${arrayLiteral(`export const ${names.extra("locales")}: readonly ${printing.localeType}[] = `, tags)};`,
    ...labels.map((each) => labelFunction(each, printing)),
    ...tables.flatMap((table) => formatter(table, printing)),
    ...rules.map((each) => rulesFunction(each, printing)),
  ];
}

function rulesFunction(rules: PluralRules, printing: Printing): string {
  const code = new Code(INDENT);
  for (const { form, alternatives } of rules.tests) {
    pluralTest(code, alternatives, `return "${form}";`, { equal: "===", unequal: "!==" });
  }
  code.line('return "other";');
  return definition(`function ${printing.rules.get(rules)}(n: number): string`, String(code));
}

/** A table or enum with one locale takes the parameter all the same. */
function localeParameter(locales: Map<string, unknown>, { localeType }: Printing): string {
  return `${locales.size === 1 ? "_" : ""}locale: ${localeType}`;
}

function labelFunction({ type, texts }: EnumLabels, printing: Printing): string {
  const code = new Code(INDENT);
  const inLocale = (locale: string): void =>
    code.block("switch (value)", () => {
      for (const [member, { text }] of texts.get(locale)!)
        code.line(`case "${member}": return ${stringLiteral(text)};`);
      code.line(`default: return "${UNKNOWN}";`);
    });
  const [first, ...others] = [...texts.keys()];
  for (const locale of others) code.block(`if (locale === "${locale}")`, () => inLocale(locale));
  inLocale(first!);
  const parameters = `value: ${printing.names.local(type.name)}, ${localeParameter(texts, printing)}`;
  const signature = `export function ${printing.labels.get(type.name)}(${parameters}): string`;
  return documented(definition(signature, String(code)), `What a member of ${type.name} is called.`);
}

function formatter({ type, phrases }: LoweredTable, printing: Printing): string[] {
  const { names } = printing;
  const entry = `entry: ${names.local(type.name)}`;
  const locales = [...phrases.keys()];
  const writers = locales.map((locale) => names.internal(`${camelCase(type.name)}In${suffixOf(locale)}`));
  const code = new Code(INDENT);
  locales.forEach(
    (locale, index) => index > 0 && code.when(`locale === "${locale}"`, `return ${writers[index]}(entry);`),
  );
  code.line(`return ${writers[0]}(entry);`);
  const name = names.local(formatterName(type.name));
  const signature = `export function ${name}(${entry}, ${localeParameter(phrases, printing)}): string`;
  const about = `The text of a ${type.name}, in ${locales.join(", ")}. Any other locale gives ${locales[0]}.`;
  return [
    documented(definition(signature, String(code)), about),
    ...locales.map((locale, index) =>
      definition(`function ${writers[index]}(${entry}): string`, writerBody(phrases.get(locale)!, printing)),
    ),
  ];
}

function writerBody(phrases: Phrase[], functions: Functions): string {
  const code = new Code(INDENT);
  code.block("switch (entry.kind)", () => {
    for (const phrase of phrases) {
      const body = (): void => {
        if (readsArguments(phrase.pieces)) code.line("const args = entry.value;");
        new PhrasePrinter(code, functions, phrase).print();
      };
      if (phrase.arm.type) code.block(`case "${phrase.arm.name}":`, body);
      else {
        code.line(`case "${phrase.arm.name}":`);
        code.indented(body);
      }
    }
    code.line(`default:\n${INDENT}return "${UNKNOWN}";`);
  });
  return String(code);
}
