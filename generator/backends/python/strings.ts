import { lowerStrings, type LoweredTable, type Phrase } from "../../lower/strings/index.ts";
import type { EnumLabels } from "../../lower/strings/labels.ts";
import { isInteger, UNKNOWN, type Piece, type Plural, type Select } from "../../lower/strings/pieces.ts";
import type { PluralRules, Relation } from "../../lower/strings/plurals.ts";
import { snakeCase } from "../../model/names.ts";
import type { Field, StructType, Type } from "../../model/types.ts";
import type { PyNames } from "../../naming/python.ts";
import { localeWord } from "../../naming/strings.ts";
import { plus } from "../shared/code.ts";
import { definition, docstring, listing, PyCode, stringLiteral, suite, tupleLiteral } from "./code.ts";
import type { PyContext } from "./index.ts";
import { armClass, memberText, typeText } from "./types.ts";

interface Printing {
  names: PyNames;
  /** What the module calls each locale's rules. */
  rules: Map<PluralRules, string>;
}

export function stringBlocks({ compiled, names }: PyContext): string[] {
  const { locales, tables, labels } = lowerStrings(compiled.protocol);
  if (tables.length === 0) return [];
  const rules = [...new Set(tables.flatMap((table) => table.rules))];
  const printing = {
    names,
    rules: new Map(rules.map((each) => [each, names.internal(`${each.type}_${localeWord(each.locale)}`)])),
  };
  return [
    `${names.constant("locales")}: typing.Final = ${tupleLiteral(locales.map(stringLiteral))}`,
    ...labels.map((each) => labelFunction(each, names)),
    ...tables.flatMap((table) => formatter(table, printing)),
    ...rules.map((each) => rulesFunction(each, printing)),
  ];
}

function rulesFunction(rules: PluralRules, printing: Printing): string {
  const holds = ({ modulus, negated, ranges }: Relation): string => {
    const n = modulus ? `n % ${modulus}` : "n";
    const singles = ranges.flatMap(([least, most]) => (least === most ? least : []));
    const tests = [
      ...(singles.length > 0 ? [singles.length > 1 ? `${n} in {${singles.join(", ")}}` : `${n} == ${singles[0]}`] : []),
      ...ranges.flatMap(([least, most]) => (least === most ? [] : `${least} <= ${n} <= ${most}`)),
    ];
    if (negated)
      return tests
        .map((test) => (test.includes("<=") ? `not ${test}` : test.replace("==", "!=").replace(" in", " not in")))
        .join(" and ");
    return tests.length > 1 ? `(${tests.join(" or ")})` : tests[0]!;
  };
  const tests = rules.tests.map(({ form, alternatives }) => {
    const all = alternatives.map((relations) => relations.map(holds).join(" and ") || "True");
    const any = all.map((each) => (all.length > 1 && each.includes(" and ") ? `(${each})` : each)).join(" or ");
    return suite(`if ${any}`, [`return "${form}"`]);
  });
  return suite(`def ${printing.rules.get(rules)}(n: int) -> str`, [...tests, 'return "other"']);
}

/** The body of a function that takes a locale. The first stands in for one that is not there. */
function byLocale(locales: string[], result: (locale: string) => string): string[] {
  const others = locales.slice(1).map((locale) => suite(`if locale == "${locale}"`, [`return ${result(locale)}`]));
  return [...others, `return ${result(locales[0]!)}`];
}

function labelFunction({ type, texts }: EnumLabels, names: PyNames): string {
  const locales = [...texts.keys()];
  const label = (locale: string): string => {
    const items = [...texts.get(locale)!].map(
      ([member, { text }]) => `${memberText(type, member, names)}: ${stringLiteral(text)}`,
    );
    return listing("{", items, `}.get(value, "${UNKNOWN}")`);
  };
  const head = `def ${names.function(type.name, "label")}(value: ${names.of(type.name)}, locale: str = "${locales[0]}") -> str`;
  return suite(head, [docstring(`What a member of ${type.name} is called.`), ...byLocale(locales, label)]);
}

function formatter({ type, phrases }: LoweredTable, printing: Printing): string[] {
  const { names } = printing;
  const [entry, locales] = [`entry: ${typeText(type, names)}`, [...phrases.keys()]];
  const writers = new Map(
    locales.map((locale) => [locale, names.internal(`${snakeCase(type.name)}_in_${localeWord(locale)}`)]),
  );
  const exported = suite(`def ${names.function("format", type.name)}(${entry}, locale: str = "${locales[0]}") -> str`, [
    docstring(`The text of a ${type.name}, in ${locales.join(", ")}. Any other locale gives ${locales[0]}.`),
    ...byLocale(locales, (locale) => `${writers.get(locale)}(entry)`),
  ]);
  const writer = (locale: string): string => {
    const code = new PyCode();
    code.block("match entry", () => {
      for (const phrase of phrases.get(locale)!)
        code.block(`case ${armClass(type, phrase.arm.name, names)}()`, () => printPhrase(phrase, code, printing));
    });
    code.line(`return "${UNKNOWN}"`);
    return definition(`${writers.get(locale)}(${entry}) -> str`, "", String(code));
  };
  return [exported, ...locales.map(writer)];
}

/** The statements that return one phrase. */
function printPhrase({ arm, locale, separators, pieces: all }: Phrase, code: PyCode, { names, rules }: Printing): void {
  const place = ({ name }: Field): string => `entry.value.${names.field(arm.type as StructType, name)}`;
  const counted = (arg: Field): string => (isInteger(arg.type) ? place(arg) : `len(${place(arg)})`);
  const shown = (type: Type, value: string): string => {
    if (type.kind === "text") return value;
    if (type.kind === "enum") return `${names.function(type.name, "label")}(${value}, "${locale}")`;
    if (type.kind !== "list" && type.kind !== "array") return `str(${value})`;
    const items = type.item.kind === "text" ? value : `[${shown(type.item, "item")} for item in ${value}]`;
    return `_wire.join(${items}, ${[separators.between, separators.last, separators.pair].map(stringLiteral).join(", ")})`;
  };
  const testsOf = (choice: Select | Plural): [string, Piece[]][] => {
    const { arg, cases } = choice;
    if (choice.is === "plural") {
      const form = `${rules.get(choice.rules)}(abs(${plus(counted(arg), -choice.offset)}))`;
      return [
        ...choice.exact.map(({ key, pieces }): [string, Piece[]] => [`${counted(arg)} == ${key}`, pieces]),
        ...cases.map(({ key, pieces }): [string, Piece[]] => [`${form} == "${key}"`, pieces]),
      ];
    }
    return cases.map(({ key, pieces }) => [
      arg.type.kind === "enum"
        ? `${place(arg)} is ${memberText(arg.type, key, names)}`
        : `${key === "true" ? "" : "not "}${place(arg)}`,
      pieces,
    ]);
  };
  const termOf = (piece: Piece): string => {
    if (piece.is === "text") return stringLiteral(piece.text);
    if (piece.is === "number") return `str(${plus(counted(piece.arg), -piece.offset)})`;
    if (piece.is === "value") return shown(piece.arg.type, place(piece.arg));
    const other = textOf(piece.other);
    const text = testsOf(piece).reduceRight((rest, [test, pieces]) => {
      const own = textOf(pieces);
      return own === rest ? rest : `${own} if ${test} else ${rest}`;
    }, other);
    return text === other ? other : `(${text})`;
  };
  const textOf = (pieces: Piece[]): string => pieces.map(termOf).join(" + ") || '""';
  const line = `return ${textOf(all)}`;
  code.line(code.fits(line) || all.length < 2 ? line : `return (\n    ${all.map(termOf).join("\n    + ")}\n)`);
}
