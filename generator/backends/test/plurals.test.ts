import { test } from "uvu";
import * as assert from "uvu/assert";
import { ruleTexts } from "../../lower/strings/cldr.ts";
import { pluralRules } from "../../lower/strings/plurals.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { formatInBoth } from "../../../testing/formatters.ts";
import { generate } from "../../../testing/generated.ts";

const FORMATS = { cardinal: "plural", ordinal: "selectordinal" };

/** A table whose texts are the names of the forms. */
function formsIn(locales) {
  const entries = Object.entries(FORMATS).flatMap(([type, format]) => {
    const texts = locales.map((locale) => {
      const forms = pluralRules(locale, type).forms.map((form) => `${form} {${form}}`);
      return `"${locale}": "{n, ${format}, ${forms.join(" ")}}"`;
    });
    return ["i32", "i64"].map((integer) => `${type}_${integer}: { args: { n: ${integer} }, ${texts.join(", ")} }`);
  });
  return generate(`
    const Form = strings({ locales: ${JSON.stringify(locales)}, entries: { ${entries.join(",\n")} } });
    export const Show = message({ id: 1, fields: { form: Form } });
    export default protocol({ name: "forms" });`);
}

const job = (locale, type, n) => ({
  message: "Show",
  locale,
  entry: { kind: `${type}_${typeof n === "bigint" ? "i64" : "i32"}`, value: { n } },
});

test("both languages agree with Intl.PluralRules in English, Russian, Polish, Arabic and Japanese", async () => {
  const locales = ["en", "ru", "pl", "ar", "ja"];
  const large = [10n ** 6n, 10n ** 12n, -(10n ** 15n)].flatMap((base) =>
    Array.from({ length: 125 }, (_, n) => base + BigInt(n)),
  );
  const numbers = [...Array.from({ length: 1400 }, (_, n) => n - 200), 2 ** 31 - 1, -(2 ** 31), ...large];
  const cases = locales.flatMap((locale) =>
    Object.keys(FORMATS).flatMap((type) => {
      const rules = new Intl.PluralRules(locale, { type });
      return numbers.map((n) => ({ job: job(locale, type, n), form: rules.select(Number(n)) }));
    }),
  );
  const russian = [0, 1, 2, 5, 11, 21, 22, 111].map((n) => job("ru", "cardinal", n));
  const texts = await formatInBoth(await formsIn(locales), [...russian, ...cases.map((each) => each.job)]);
  assert.is(texts.splice(0, 8).join(" "), "many one few many many one few many");
  texts.forEach((text, index) =>
    assert.is(text, cases[index].form, `${cases[index].job.locale} ${cases[index].job.entry.value.n}`),
  );
});

test("every rule of CLDR gives the forms of CLDR's own samples, in both languages", async () => {
  const [cardinal, ordinal] = [ruleTexts("cardinal"), ruleTexts("ordinal")];
  const byRules = Object.keys(cardinal)
    .filter((locale) => locale !== "und")
    .map((locale) => [JSON.stringify([cardinal[locale], ordinal[locale]]), locale]);
  const locales = [...new Map(byRules).values()];
  const cases = locales.flatMap((locale) =>
    Object.keys(FORMATS).flatMap((type) =>
      Object.entries(ruleTexts(type)[locale] ?? {}).flatMap(([key, rule]) => {
        const samples = /@integer ([^@]*)/.exec(rule)?.[1].split(",") ?? [];
        const ranges = samples
          .filter((sample) => /^[\d~ ]+$/.test(sample))
          .map((sample) => sample.split("~").map(Number));
        const numbers = ranges.flatMap(([least, most = least]) =>
          Array.from({ length: most - least + 1 }, (_, n) => least + n),
        );
        return [...numbers, ...numbers.map(BigInt)].map((n) => ({
          job: job(locale, type, n),
          form: key.split("-").at(-1),
        }));
      }),
    ),
  );
  assert.ok(locales.length > 50 && cases.length > 5000);
  const generated = await formsIn(locales);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const texts = await formatInBoth(
    generated,
    cases.map((each) => each.job),
  );
  texts.forEach((text, index) =>
    assert.is(text, cases[index].form, `${cases[index].job.locale} ${cases[index].job.entry.value.n}`),
  );
});

test.run();
