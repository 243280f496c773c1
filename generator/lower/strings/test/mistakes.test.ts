import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare, protocolOf } from "../../../../testing/declare.ts";
import { refuses, withProtocol } from "../../../../testing/mistakes.ts";

const SHIP = 'const Ship = enumeration(["Cruiser", "Frigate"]);\n';
const table = (options) => `${SHIP}export const Notice = strings({ ${options} });`;
/** A table of one entry, whose text is where the mistake lies. */
const entry = (args, text, locale = "en", more = "") =>
  table(`locales: ["${locale}"], ${more} entries: { A: { args: { ${args} }, ▸"${locale}": ${JSON.stringify(text)} } }`);
const accepts = (what, source) => test(`accepts ${what}`, () => protocolOf(withProtocol(source.replace("▸", ""))));
const PLAIN = 'entries: { A: { en: "a" } }';
const LABELS = 'labels: [labels(Ship, { Cruiser: { en: "CRUISER" }, Frigate: { en: "FRIG" } })],';

const locale = (tag) => table(`locales: [▸"${tag}"], entries: { A: { "${tag}": "a" } }`);
refuses("an unknown language", locale("xx"), "unknown-locale", /"xx"/);
refuses("an unknown script", locale("zh-Abcd"), "unknown-locale");
refuses("an unknown region", locale("en-UK"), "unknown-locale", /Write "en-GB"/);
refuses("a tag in the wrong form", locale("pt_br"), "unknown-locale", /Write "pt-BR"/);
refuses("a tag that every object has", locale("valueOf"), "unknown-locale");
for (const tag of ["es-419", "sr-Latn-RS", "ca-ES-valencia", "fil"]) accepts(`the locale ${tag}`, locale(tag));
refuses("a repeated locale", table(`▸locales: ["en", "en"], ${PLAIN}`), "bad-locales", /twice/);
refuses("no locale", table("▸locales: [], entries: { A: {} }"), "bad-locales");
refuses("no entry", `export const Notice = ▸strings({ locales: ["en"], entries: {} });`, "empty-choice");
refuses("a missing locale", table('locales: ["en", "ru"], entries: { ▸A: { en: "a" } }'), "type-error", /lacks ru/);
refuses(
  "a missing locale that the compiler cannot see",
  table('locales: ["en", "ru"] as string[], entries: { ▸A: { en: "a" } }'),
  "missing-locale",
  /nothing for ru/,
);
refuses(
  "a text in an unlisted locale",
  table('locales: ["en"], entries: { A: { en: "a", ▸de: "b" } }'),
  "unknown-option",
);
refuses("a width of 0", table(`locales: ["en"], ▸maxWidth: 0, ${PLAIN}`), "bad-argument");
refuses("U+0000", entry("", "a\0"), "bad-text");
refuses("a text longer than a C literal", entry("", "я".repeat(2048)), "bad-text");
refuses(
  "an argument that is no type",
  table('locales: ["en"], entries: { A: { args: { ▸n: 5 }, en: "{n}" } }'),
  "type-error",
);

refuses("an open brace", entry("n: u8", "я {n"), "text-syntax", /not closed, at character 3/);
refuses("an undeclared placeholder", entry("n: u8", "{m}"), "unknown-placeholder", /\{m\}.*one of n/);
refuses("an argument that no text uses", entry("n: u8", "ships"), "missing-placeholder", /argument n/);
const both = (en, ja) => table(`locales: ["en", "ja"], entries: { A: { args: { n: u8 }, en: "${en}", ▸ja: "${ja}" } }`);
refuses("a placeholder that one locale drops", both("{n} ships", "船"), "missing-placeholder", /ja text of Notice.A/);
accepts("an argument that one locale needs only to choose", both("{n, plural, one {ship} other {ships}}", "船"));

for (const text of [
  "{n, date}",
  "{n, time, short}",
  "{n, number, percent}",
  "{n, number, ::.00}",
  "{n, select, other {}}",
]) {
  refuses(text, entry("n: u8", text), "unsupported-format");
}
refuses("a float", entry("n: f32", "{n}"), "unsupported-format");
refuses("a bool by itself", entry("b: bool", "{b}"), "unsupported-format", /select, true/);
refuses("a plural on text", entry("n: text(3)", "{n, plural, other {#}}"), "unsupported-format");
refuses("a negative offset", entry("n: u8", "{n, plural, offset:-1 other {#}}"), "unsupported-format");
refuses(
  "a # that ICU would print",
  entry("n: u8, b: bool", "{n, plural, other {{b, select, other {#}}}}", "ja"),
  "unsupported-format",
);
refuses(
  "deep nesting",
  entry("b: bool", "{b,select,other{".repeat(200) + "}}".repeat(200)),
  "unsupported-format",
  /16/,
);

const RUSSIAN = "{n, plural, one {#} few {#} other {#}}";
refuses("a missing form", entry("n: int(1, 5)", RUSSIAN, "ru"), "missing-form", /many \(such as 5\)/);
accepts("a missing form that the range never takes", entry("n: int(1, 4)", RUSSIAN, "ru"));
accepts("an exact form in place of one", entry("n: u8", "{n, plural, =1 {a} other {#}}"));
refuses("a form that only -1 takes", entry("n: i8", "{n, plural, =1 {a} other {#}}"), "missing-form", /such as -1/);
refuses(
  "a form that only millions take",
  entry("n: u32", "{n, plural, one {#} other {#}}", "fr"),
  "missing-form",
  /many/,
);
refuses("a plural without other", entry("n: int(1, 1)", "{n, plural, one {#}}"), "missing-form", /other/);
refuses("a missing ordinal", entry("n: u8", "{n, selectordinal, one {#} few {#} other {#}}"), "missing-form", /two/);
refuses("a form of another language", entry("n: u8", "{n, plural, zero {} one {} other {}}"), "unknown-form", /=0/);
refuses("a select on no member", entry("s: Ship", "{s, select, Yacht {} other {}}"), "unknown-form", /Yacht/);
refuses("a select that misses a member", entry("s: Ship", "{s, select, Cruiser {}}"), "missing-form", /Frigate/);

refuses("an enum without labels", entry("s: list(Ship, 2)", "{s}"), "missing-label", /Ship has no labels in en/);
const labelled = (sets) =>
  table(`locales: ["en", "ru"], labels: [${sets}], entries: { A: { args: { s: Ship }, en: "{s}", ru: "{s}" } }`);
const ROW = '{ en: "a", ru: "b" }';
refuses("a member without a label", labelled(`labels(Ship, ▸{ Cruiser: ${ROW} })`), "type-error", /lacks Frigate/);
refuses("the same behind a cast", labelled(`▸labels(Ship, { Cruiser: ${ROW} } as never)`), "missing-label", /Frigate/);
refuses(
  "a label without a locale",
  labelled(`▸labels(Ship, { Cruiser: ${ROW}, Frigate: { en: "a" } })`),
  "type-error",
  /ru/,
);
refuses(
  "a label for no member",
  labelled(`labels(Ship, { Cruiser: ${ROW}, Frigate: ${ROW}, ▸Yacht: ${ROW} })`),
  "unknown-member",
);
refuses(
  "shared labels without a locale",
  `${SHIP}const names = labels(Ship, { Cruiser: { en: "a" }, Frigate: { en: "a" } });\n${labelled("▸names").replace(SHIP, "")}`,
  "type-error",
  /ru/,
);
refuses(
  "two labels for one member",
  labelled(
    `labels(Ship, { Cruiser: ${ROW}, Frigate: ${ROW} }), labels(Ship, { Cruiser: ${ROW}, Frigate: { en: "a", ▸ru: "c" } })`,
  ),
  "conflicting-labels",
);

refuses("a wide translation", entry("", "ЧЕТЫРЕ", "ru", "maxWidth: 5,"), "text-too-wide", /6 characters/);
refuses(
  "wide arguments",
  entry("s: list(Ship, 2), n: i8", "{s}{n}", "en", `maxWidth: 19, ${LABELS}`),
  "text-too-wide",
  /20/,
);
accepts("lines that each fit", entry("s: list(Ship, 2), n: i8", "{s}\n{n}", "en", `maxWidth: 16, ${LABELS}`));
accepts("an entry's own width", table('locales: ["en"], maxWidth: 1, entries: { A: { maxWidth: 2, en: "ab" } }'));
refuses(
  "a table whose name is a formatter's",
  `${SHIP}export const NoticeFormat = table(Ship, u8, { Cruiser: 1, Frigate: 2 });\nexport const Notice = ▸strings({ locales: ["en"], ${PLAIN} });`,
  "name-clash",
);

test("one run reports a missing locale and the mistakes in other texts", async () => {
  const source = table('locales: ["en", "ru"], entries: { A: { en: "a" }, B: { en: "{x}", ru: "{" } }');
  const { diagnostics } = await declare(withProtocol(source));
  assert.equal(
    diagnostics.map(({ code }) => code),
    ["type-error", "unknown-placeholder", "text-syntax"],
  );
});

test("arguments of any shape give diagnostics, and never a throw", async () => {
  const options = [
    "undefined",
    "{}",
    "{ locales: 1 }",
    '{ locales: ["en"], entries: { A: null, B: { args: 1, en: 2 } } }',
    `{ locales: ["en"], ${PLAIN}, labels: [1, labels(u8 as never, 1 as never), labels(Ship, null as never)], separators: { en: 1 } }`,
  ];
  for (const given of options) {
    const { diagnostics } = await declare(withProtocol(`${SHIP}export const Notice = strings(${given} as never);`));
    assert.ok(diagnostics.length > 0, given);
  }
});

test.run();
