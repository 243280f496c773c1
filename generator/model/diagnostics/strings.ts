import type { Catalogue } from "./index.ts";

/** `where` names one translation, as in "The ru text of Notice.ShipsLeft". */
interface InText {
  where: string;
}

/** Mistakes in string tables. */
export const STRINGS = {
  "unknown-locale": {
    about: "A locale is not one that CLDR has plural rules for.",
    say: (d: { locale: string; meant: string | undefined }) => ({
      cause: `${JSON.stringify(d.locale)} is not a locale that CLDR knows.`,
      fix: d.meant
        ? `Write "${d.meant}".`
        : 'Use a language, with a script or region if you need one, as in "ja", "zh-Hans" or "pt-BR".',
    }),
  },
  "bad-locales": {
    about: "A string table has no locale, or lists one twice.",
    say: (d: { repeated?: string }) => ({
      cause: d.repeated ? `The locale ${d.repeated} is listed twice.` : "A string table has no locale.",
      fix: 'List each locale once, as in locales: ["en", "ru"].',
    }),
  },
  "missing-locale": {
    about: "An entry, a label or a set of separators lacks one of the table's locales.",
    say: (d: { what: string; missing: string[] }) => ({
      cause: `${d.what} has nothing for ${d.missing.join(", ")}.`,
      fix: "Give it a text for each of the table's locales.",
    }),
  },
  "bad-text": {
    about: "A text is too long for C, or holds U+0000 or a lone surrogate.",
    say: (d: { what: string; limit: number }) => ({
      cause: `${d.what} is longer than ${d.limit} bytes, or holds U+0000 or a lone surrogate.`,
      fix: "Split it into several entries, or remove the character.",
    }),
  },
  "text-syntax": {
    about: "A text is not valid ICU MessageFormat.",
    say: (d: InText & { problem: string; character: number }) => ({
      cause: `${d.where} is not valid ICU MessageFormat: ${d.problem}, at character ${d.character}.`,
      fix: "Write {name}, {name, plural, one {…} other {…}} or {name, select, A {…} other {…}}. A plain brace is '{'.",
    }),
  },
  "unsupported-format": {
    about: "A text uses a format that wirepact lacks, such as a date, or one that does not suit the argument.",
    say: (d: InText & { problem: string; fix: string }) => ({ cause: `${d.where} ${d.problem}.`, fix: d.fix }),
  },
  "unknown-placeholder": {
    about: "A text has a placeholder that is not among the entry's arguments.",
    say: (d: InText & { name: string; args: string[] }) => ({
      cause: `${d.where} uses {${d.name}}, which is not among its arguments.`,
      fix: `Add it to the entry's args${d.args.length > 0 ? `, or use one of ${d.args.join(", ")}` : ""}.`,
    }),
  },
  "missing-placeholder": {
    about: "A text leaves out one of the entry's arguments.",
    say: (d: InText & { name: string }) => ({
      cause: `${d.where} does not use the argument ${d.name}.`,
      fix: `Put {${d.name}} in it, or remove the argument.`,
    }),
  },
  "missing-form": {
    about: "A plural or select has no form for a value that its argument can have.",
    say: (d: InText & { name: string; missing: { form: string; example?: bigint }[] }) => ({
      cause: `${d.where} has no form of ${d.name} for ${d.missing
        .map(({ form, example }) => (example === undefined ? form : `${form} (such as ${example})`))
        .join(", ")}.`,
      fix: `Add ${d.missing.map(({ form }) => `${form} {…}`).join(" ")}.`,
    }),
  },
  "unknown-form": {
    about: "A plural has a form that its locale lacks, or a select has one that is no value of its argument.",
    say: (d: InText & { name: string; form: string; forms: string[] }) => ({
      cause: `${d.where} has the form ${d.form}, which ${d.name} never takes.`,
      fix: `Remove it, or use one of: ${d.forms.join(", ")}.`,
    }),
  },
  "missing-label": {
    about: "A text shows an enum that has no labels in its locale, or labels leave out a member.",
    say: (d: { cause: string }) => ({
      cause: d.cause,
      fix: 'Label every member in the table\'s options, as in labels: [labels(Ship, { Cruiser: { en: "CRUISER" } })].',
    }),
  },
  "conflicting-labels": {
    about: "A member has two different labels in one locale.",
    say: (d: { member: string; locale: string; first: string; second: string }) => ({
      cause: `${d.member} is labelled both ${JSON.stringify(d.first)} and ${JSON.stringify(d.second)} in ${d.locale}.`,
      fix: "Declare an enum's labels once. Where a text needs another word for a member, use a select.",
    }),
  },
  "text-too-wide": {
    about: "With its widest arguments, a line of a text is wider than `maxWidth`.",
    say: (d: InText & { width: number; maxWidth: number }) => ({
      cause: `${d.where} can have a line of ${d.width} characters, but maxWidth is ${d.maxWidth}.`,
      fix: "Shorten it, break it with \\n, narrow its arguments, or give the entry a maxWidth of its own.",
    }),
  },
} satisfies Catalogue;
