import { struct } from "../../../dsl/language/containers.ts";
import { recipeOf } from "../../../dsl/language/declared.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import type { Arm, Position } from "../../model/types.ts";
import { isWireText, own } from "../../model/values.ts";
import { LONGEST_TEXT } from "../../model/wording.ts";
import type { EntryWording, Label, Presentation, Separators, Translation, Wording } from "../../model/wording.ts";
import { Call, type Entry } from "../call.ts";
import type { Reading, Subject, TypeReader } from "../reading.ts";

const PRESENTATION = ["maxWidth", "separators"];

interface Table extends Subject {
  reading: Reading;
  locales: string[];
}

export const readStrings: TypeReader = (subject, reading) => {
  const { call } = subject;
  const options = call.options(call.args[0], "The options", ["locales", "entries", "labels", ...PRESENTATION]);
  const locales = readLocales(call, options);
  if (!locales) return undefined;
  const table: Table = { ...subject, reading, locales };
  const entries = call.entries(options.entries, "The entries").map((entry) => readEntry(table, entry));
  if (entries.length === 0 && call.faulty) return undefined;

  const labels = options.labels ?? [];
  const sets = Array.isArray(labels) ? labels : (call.refuse(labels, "labels", "a list in brackets") ?? []);
  const wording: Wording = {
    locales: locales.map((name) => ({ name, at: call.describe(options.locales, name).at })),
    ...readPresentation(table, options),
    entries: entries.map(({ words }) => words),
    labels: sets.flatMap((set) => readLabels(table, set)),
  };
  return { kind: "union", name: "", arms: entries.map(({ arm }) => arm), wording };
};

function readLocales(call: Call, options: Record<string, unknown>): string[] | undefined {
  const locales = call.strings(options.locales, "locales");
  if (!locales || (locales.length > 0 && new Set(locales).size === locales.length)) return locales;
  const seen = new Set<string>();
  const repeated = locales.find((locale) => seen.has(locale) || !seen.add(locale));
  return call.report(diagnostic("bad-locales", call.describe(options, "locales").at, { repeated }));
}

function readEntry(table: Table, { value, ...entry }: Entry): { arm: Arm; words: EntryWording } {
  const { core, call, reading, locales } = table;
  const what = `The entry ${entry.name}`;
  const options = call.options(value, what, [...locales, "args", "removed", ...PRESENTATION]);
  const args = options.args === undefined ? {} : call.object(options.args, `The args of ${entry.name}`);
  const site = { owner: core, label: entry.name, kind: "owned" } as const;
  const type =
    args && Object.keys(args).length > 0
      ? reading.type(struct(args as never, { removed: options.removed as never }), call, what, site, entry.at)
      : null;
  const texts = readTranslations(call, locales, options, what, entry.at);
  // Placeholders cannot be judged against arguments that were not understood.
  const isSound = args && !(type && reading.isFaulty(type));
  return {
    arm: { ...entry, type },
    words: { name: entry.name, texts: isSound ? texts : [], ...readPresentation(table, options) },
  };
}

/** The locales that an object has a value for. Any others are reported. */
function present(call: Call, locales: string[], given: Record<string, unknown>, what: string, at?: Position): string[] {
  const missing = locales.filter((locale) => own(given, locale) === undefined);
  if (missing.length > 0) call.report(diagnostic("missing-locale", at, { what, missing }));
  return locales.filter((locale) => !missing.includes(locale));
}

function readTranslations(
  call: Call,
  locales: string[],
  given: Record<string, unknown>,
  what: string,
  at: Position | undefined,
): Translation[] {
  return present(call, locales, given, what, at).flatMap((locale) => {
    const { at: position } = call.describe(given, locale);
    const text = readText(call, given[locale], `${what} in ${locale}`, position);
    return text === undefined ? [] : { locale, text, at: position };
  });
}

function readText(call: Call, text: unknown, what: string, at: Position | undefined): string | undefined {
  if (typeof text !== "string") return call.refuse(text, what, "text in quotes", at);
  if (Buffer.byteLength(text) <= LONGEST_TEXT && isWireText(text)) return text;
  return call.report(diagnostic("bad-text", at, { what, limit: LONGEST_TEXT }));
}

function readPresentation({ call, locales }: Table, options: Record<string, unknown>): Presentation {
  const { maxWidth, separators } = options;
  const read: Presentation = {};
  if (Number.isSafeInteger(maxWidth) && (maxWidth as number) > 0) read.maxWidth = maxWidth as number;
  else if (maxWidth !== undefined) {
    call.refuse(maxWidth, "maxWidth", "a whole number above 0", call.describe(options, "maxWidth").at);
  }
  if (separators === undefined) return read;

  const { at } = call.describe(options, "separators");
  const each =
    typeof separators === "string"
      ? Object.fromEntries(locales.map((locale) => [locale, separators]))
      : (call.object(separators, "separators") ?? {});
  read.separators = present(call, locales, each, "The set of separators", at).map((locale): Separators => {
    const what = `A separator for ${locale}`;
    const given = each[locale];
    const parts =
      typeof given === "string" ? { between: given } : call.options(given, what, ["between", "last", "pair"]);
    const { between, last = between, pair = last } = parts;
    const text = (part: unknown): string => readText(call, part, what, at) ?? "";
    return { locale, between: text(between), last: text(last), pair: text(pair) };
  });
  return read;
}

/** A mistaken label is read as empty, so that the texts that show it are not blamed as well. */
function readLabels({ core, call: outer, reading, locales }: Table, set: unknown): Label[] {
  const recipe = recipeOf(set);
  if (recipe?.kind !== "labels") return outer.refuse(set, "Each item of labels", "made by labels()") ?? [];
  const call = new Call(reading.source, recipe.core, recipe.args, outer.at);
  const [givenKey, givenRows] = call.args;
  const key = reading.type(givenKey, call, "What is labelled", { owner: core, label: "Label", kind: "owned" });
  if (reading.isFaulty(key)) return [];
  if (key.kind !== "enum") return call.refuse(givenKey, "What is labelled", "an enumeration") ?? [];

  const rows = new Map(call.entries(givenRows, "The labels").map((row) => [row.name, row]));
  const missing = key.members.filter(({ name }) => !rows.has(name)).map(({ name }) => name);
  if (missing.length > 0) {
    call.report(diagnostic("missing-label", call.at, { cause: `There is no label for ${missing.join(", ")}.` }));
  }
  // The compiler blames the table for a locale that a whole set of labels lacks.
  const blamed = outer.faulty ? outer : call;
  const labels = key.members.map(({ name }): Label => {
    const what = `The label of ${name}`;
    const row = rows.get(name);
    const given = row && call.object(row.value, what);
    const texts = given ? readTranslations(blamed, locales, given, what, row.at) : [];
    const textIn = (locale: string): Translation => texts.find((one) => one.locale === locale) ?? { locale, text: "" };
    return { enum: "", member: name, texts: locales.map(textIn) };
  });
  const members = new Set(key.members.map(({ name }) => name));
  reading.whenNamed(recipeOf(givenKey)!.core, (name) => {
    for (const label of labels) label.enum = name;
    for (const { name: member, at } of rows.values()) {
      if (!members.has(member)) call.report(diagnostic("unknown-member", at, { name, member, members: [...members] }));
    }
  });
  return labels;
}
