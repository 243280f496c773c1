import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { EFFORT } from "../../../../testing/arbitrary.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { ruleTexts } from "../cldr.ts";
import { lowerStrings } from "../index.ts";
import { formOf, pluralRules } from "../plurals.ts";
import { samplesOf } from "../samples.ts";

const ALL_RULES = ["cardinal", "ordinal"].flatMap((type) => {
  const all = Object.keys(ruleTexts(type)).map((locale) => pluralRules(locale, type));
  return [...new Map(all.map((rules) => [JSON.stringify(rules.tests), rules])).values()];
});

test("every rule of CLDR repeats each million, as the 64-bit operand assumes", () => {
  for (const { modulus, ranges } of ALL_RULES.flatMap(({ tests }) =>
    tests.flatMap(({ alternatives }) => alternatives.flat()),
  )) {
    assert.ok(modulus ? 1e6 % modulus === 0 : ranges.flat().every((n) => n < 1000));
  }
});

test("the samples of a range take every form that a number in it takes", () => {
  const start = fc.oneof(fc.integer({ min: -1200, max: 1200 }), fc.integer({ min: 997_000, max: 1_001_000 }));
  const drawn = fc.sample(fc.tuple(start, fc.nat(3000), fc.nat(3)), { seed: 1, numRuns: 12 * EFFORT });
  for (const rules of ALL_RULES) {
    for (const [least, span, offset] of drawn.map((numbers) => numbers.map(BigInt))) {
      const forms = (values) => [...new Set(values.map((value) => formOf(rules, value - offset)))].sort();
      const all = Array.from({ length: Number(span) + 1 }, (_, n) => least + BigInt(n));
      assert.equal(forms(samplesOf({ min: least, max: least + span }, [{ rules, offset, exact: [] }])), forms(all));
    }
  }
});

const { text: anyText } = fc.letrec((tie) => {
  const choice = (head, forms) =>
    fc
      .tuple(...forms.map(() => tie("text")))
      .map((texts) => `{${head} ${forms.map((form, n) => `${form} {${texts[n]}}`).join(" ")}}`);
  const FORMS = ["=0", "=11", "one", "few", "many", "other"];
  const piece = fc.oneof(
    { maxDepth: 2, depthIdentifier: "text" },
    fc.constantFrom("a", "яя", "😀xyz", "\n", "{n}", "{ship}", "{ships}"),
    choice("n, plural,", FORMS),
    choice("ships, plural, offset:1", FORMS).map((text) => text.replace("one {", "one {#")),
    choice("ship, select,", ["Long", "other"]),
  );
  return { text: fc.array(piece, { maxLength: 2 }).map((pieces) => pieces.join("")) };
});

test("the width and size of a drawn text are those of its widest arguments, exactly", async () => {
  const texts = fc
    .sample(fc.noBias(anyText), { seed: 1, numRuns: 60 * EFFORT })
    .map((text) => `${text}{n}|{ship}{ships}`);
  const entries = texts.map((text, n) => `E${n}: { args, ru: ${JSON.stringify(text)} }`);
  const generated = await generate(String.raw`
    const Ship = enumeration(["Short", "Long"]);
    const args = { n: int(-12, 102), ship: Ship, ships: list(Ship, 4) };
    export const Drawn = strings({
      locales: ["ru"],
      labels: [labels(Ship, { Short: { ru: "я" }, Long: { ru: "long" } })],
      separators: { ru: { between: ",\n", last: " и ", pair: " а также " } },
      entries: { ${entries.join(",\n")} },
    });
    export default protocol({ name: "drawn" });`);
  const { formatDrawn } = await importGenerated(generated);
  const values = Array.from({ length: 115 }, (_, n) => n - 12).flatMap((n) =>
    ["Short", "Long"].flatMap((ship) =>
      [0, 1, 2, 3, 4].map((count) => ({ n, ship, ships: Array(count).fill("Long") })),
    ),
  );
  for (const { arm, text, width, bytes } of lowerStrings(generated.protocol).tables[0].phrases.get("ru")) {
    const shown = values.map((value) => formatDrawn({ kind: arm.name, value }, "ru"));
    const widest = Math.max(...shown.flatMap((one) => one.split("\n").map((line) => [...line].length)));
    assert.equal([width, bytes], [widest, Math.max(...shown.map((one) => Buffer.byteLength(one)))], text);
  }
});

test.run();
