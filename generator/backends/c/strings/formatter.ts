import type { LoweredTable, Phrase } from "../../../lower/strings/index.ts";
import type { EnumLabels } from "../../../lower/strings/labels.ts";
import { UNKNOWN } from "../../../lower/strings/pieces.ts";
import { type PluralRules, pluralRules } from "../../../lower/strings/plurals.ts";
import type { Separators, StringTable } from "../../../model/wording.ts";
import { type CNames, StaticNames } from "../../../naming/c.ts";
import { localeMacro, localeType, localeWord } from "../../../naming/strings.ts";
import { Code, identifiersIn, indentLines } from "../../shared/code.ts";
import { pluralTest } from "../../shared/plurals.ts";
import { definition, INDENT } from "../context.ts";
import { type Case, switchOn } from "../lines.ts";
import { EntrySteps, labelFunction, type LocaleFunctions, StepNames } from "./steps.ts";
import { literals, phraseLines, reading } from "./wording.ts";

/** As WIRE_PAGE_SIZE in wp_text.h. */
const PAGE_SIZE = 16;

function parameter({ name }: StringTable, names: CNames): string {
  const word = names.member(name);
  return /^(locale|buf|cap|out|pages|count|i)$|_/.test(word) ? "entry" : word;
}

export function formatSignature(type: StringTable, names: CNames): string {
  const entry = `const ${names.type(type.name)} *${parameter(type, names)}`;
  return `size_t ${names.symbol(type.name, "format")}(${entry}, ${localeType(names)} locale, char *buf, size_t cap)`;
}

export function labelSignature({ type }: EnumLabels, names: CNames): string {
  return `const char *${labelFunction(type.name, names)}(${names.type(type.name)} value, ${localeType(names)} locale)`;
}

function groupsOf<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups.values()];
}

/** The definitions behind a protocol's formatters. Wording is data, and code exists once for each shape of arguments. */
export class Formatters {
  readonly #names: CNames;
  readonly #statics: StaticNames;
  readonly #steps = new StepNames();
  readonly #blocks: string[] = [];
  /** The names of the static functions so far, by their parameters and bodies. */
  readonly #defined = new Map<string, string>();

  constructor(names: CNames) {
    this.#names = names;
    this.#statics = new StaticNames(names);
  }

  get blocks(): string[] {
    return [this.#steps.definitions(), ...this.#blocks];
  }

  addLabels(labels: EnumLabels): void {
    const { type, texts } = labels;
    const inLocale = (locale: string): string => {
      const cases = [...texts.get(locale)!].map(([member, { text }]) =>
        [`case ${this.#names.macro(type.name, member)}: return ${literals(text)};`, reading([text])]
          .join(" ")
          .trimEnd(),
      );
      return ["switch (value) {", ...cases, `default: return "${UNKNOWN}";`, "}"].join("\n");
    };
    this.#blocks.push(definition(labelSignature(labels, this.#names), this.#byLocale([...texts.keys()], inLocale)));
  }

  addTable(table: LoweredTable): void {
    const { type, phrases } = table;
    const names = this.#names;
    const locales = [...phrases.keys()];
    const functions = this.#localeFunctions(table);
    const entries = type.arms.map((_, index) => {
      const inEach = locales.map((locale) => phrases.get(locale)![index]!);
      return new EntrySteps(inEach, names, functions, this.#steps);
    });
    const pages = locales.map((locale) => this.#addPages(type, locale, phrases.get(locale)!, entries));
    const entry = parameter(type, names);
    const step = this.#addSteps(type, entries);

    const code = new Code(INDENT);
    code.line(`const char *const *pages = ${pages[0]};`);
    for (const [index, locale] of [...locales.entries()].slice(1))
      code.line(`${index > 1 ? "else " : ""}if (locale == ${localeMacro(locale, names)}) pages = ${pages[index]};`);
    const first = `locale = ${localeMacro(locales[0]!, names)};`;
    if (step) code.line(locales.length > 1 ? `else ${first}` : first);
    else if (locales.length === 1) code.line("(void)locale;");
    code.line(
      `wire_out_t out = wire_open(buf, cap, wire_find(pages, ${names.extraMacro(type.name, "Count")}, (uint32_t)${entry}->kind));`,
    );
    code.line(step ? `while (wire_next(&out)) ${step}(&out, ${entry}, locale);` : "wire_next(&out);");
    code.line("return wire_finish(&out);");
    this.#blocks.push(definition(formatSignature(type, names), String(code)));
  }

  /** Each page is an array of its own: `--gc-sections` cannot tell one table's bare literals from another's. */
  #addPages(type: StringTable, locale: string, phrases: Phrase[], entries: EntrySteps[]): string {
    const pages: string[] = [];
    for (let first = 0; first < phrases.length; first += PAGE_SIZE) {
      const lines = phrases
        .slice(first, first + PAGE_SIZE)
        .map((phrase, index) => phraseLines(phrase, entries[first + index]!));
      const name = this.#statics.fresh("s", type.name, localeWord(locale), String(pages.length));
      this.#blocks.push(`static const char ${name}[] =\n${indentLines(lines.join("\n"), INDENT)};`);
      pages.push(name);
    }
    const name = this.#statics.fresh("s", type.name, localeWord(locale));
    this.#blocks.push(`static const char *const ${name}[] = { ${pages.join(", ")} };`);
    return name;
  }

  #addSteps(type: StringTable, entries: EntrySteps[]): string | undefined {
    const names = this.#names;
    const entry = parameter(type, names);
    const shapes = groupsOf(
      entries.filter(({ shape }) => shape),
      ({ shape }) => shape,
    );
    if (shapes.length === 0) return undefined;
    const code = new Code(INDENT);
    if (shapes.some((group) => group.length > 1))
      code.line("/* Entries whose arguments have the same types lie alike in the union, and share a case. */");
    const cases = shapes.map((group): Case => [
      group.map(({ arm }) => names.macro(type.name, arm.name)),
      () => {
        group[0]!.print(code, entry);
        code.line("break;");
      },
    ]);
    switchOn(code, `${entry}->kind`, cases, "break;");
    const parameters = ["wire_out_t *out", `const ${names.type(type.name)} *${entry}`, `${localeType(names)} locale`];
    return this.#define("void ", [type.name, "step"], parameters, String(code));
  }

  #localeFunctions({ type: table, phrases, rules }: LoweredTable): LocaleFunctions {
    const locale = `${localeType(this.#names)} locale`;
    const forms = new Map<string, string>();
    const separators = new Map<string, string>();
    const once = (known: Map<string, string>, key: string, define: () => string): string =>
      known.get(key) ?? known.set(key, define()).get(key)!;
    return {
      form: (type) => {
        if (!rules.some((each) => each.type === type)) return undefined;
        const inLocale = (tag: string): string => {
          const own = pluralRules(tag, type);
          return `return ${rules.includes(own) ? `${this.#rules(own)}(n)` : "WIRE_TO_OTHER"};`;
        };
        return once(forms, type, () =>
          this.#define(
            "unsigned ",
            [table.name, type],
            [locale, "uint32_t n"],
            this.#byLocale([...phrases.keys()], inLocale),
          ),
        );
      },
      separator: (inEach) => {
        const byTag = new Map(inEach.map((phrase) => [phrase.locale, phrase.separators]));
        return once(separators, JSON.stringify([...byTag.values()]), () => {
          const body = this.#byLocale([...byTag.keys()], (tag) => separatorStatement(byTag.get(tag)!));
          return this.#define(
            "const char *",
            [table.name, "separator"],
            [locale, "uint32_t i", "uint32_t count"],
            body,
          );
        });
      },
    };
  }

  #rules({ type, locale, tests }: PluralRules): string {
    const code = new Code(INDENT);
    for (const { form, alternatives } of tests) {
      pluralTest(code, alternatives, `return WIRE_TO_${form.toUpperCase()};`, { equal: "==", unequal: "!=" });
    }
    code.line("return WIRE_TO_OTHER;");
    return this.#define("unsigned ", [type, localeWord(locale)], ["uint32_t n"], String(code));
  }

  /** A body that returns by `locale`. The first locale stands in for any other. */
  #byLocale(locales: string[], statementsOf: (locale: string) => string): string {
    const all = locales.map((locale) => ({ locale, statements: statementsOf(locale) }));
    const [first, ...others] = groupsOf(all, ({ statements }) => statements);
    const code = new Code(INDENT);
    if (others.length === 0) code.line("(void)locale;");
    for (const group of others) {
      const test = group.map(({ locale }) => `locale == ${localeMacro(locale, this.#names)}`).join(" || ");
      const { statements } = group[0]!;
      if (statements.includes("\n")) code.block(`if (${test})`, () => code.line(statements));
      else code.when(test, statements);
    }
    code.line(first![0]!.statements);
    return String(code);
  }

  /** A static function, unless one just like it exists. Gives its name. */
  #define(returns: string, words: string[], parameters: string[], body: string): string {
    const key = JSON.stringify([parameters, body]);
    if (!this.#defined.has(key)) {
      const name = this.#statics.fresh(...words);
      const used = identifiersIn(body.replace(/(\.|->)\w+/g, ""));
      const unused = parameters.map((each) => /\w+$/.exec(each)![0]).filter((word) => !used.has(word));
      const start = unused.map((word) => `${INDENT}(void)${word};\n`).join("");
      this.#blocks.push(definition(`static ${returns}${name}(${parameters.join(", ")})`, start + body));
      this.#defined.set(key, name);
    }
    return this.#defined.get(key)!;
  }
}

/** Returns what goes before item `i` of `count`. */
function separatorStatement({ between, last, pair }: Separators): string {
  let separator = literals(last);
  if (pair !== last) separator = `count == 2 ? ${literals(pair)} : ${separator}`;
  if (between !== last || pair !== last) separator = `i + 1 < count ? ${literals(between)} : ${separator}`;
  return `return ${separator}; ${reading([...new Set([between, pair, last])])}`.trimEnd();
}
