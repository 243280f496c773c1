import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compileSmall, linkedSize } from "../../../bench/c/build.ts";
import { lowerStrings } from "../../lower/strings/index.ts";
import { allPieces } from "../../lower/strings/pieces.ts";
import { stringTablesOf } from "../../model/wording.ts";
import { packagePath } from "../../package-root.ts";
import { anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { assertCleanC, assertCleanTypeScript, AVR, run, runC, sourcesOf } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { formatInBoth } from "../../../testing/formatters.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { scratch } from "../../../testing/scratch.ts";
import { manyStrings, MAZE, OCEAN } from "./strings-fixtures.ts";

const ocean = await generate(OCEAN);
const maze = await generate(MAZE);

/** Each row is a locale, an entry, its arguments and its text. */
async function says(generated, rows, message = "Show") {
  const jobs = rows.map(([locale, kind, value]) => ({ message, locale, entry: value ? { kind, value } : { kind } }));
  assert.equal(
    await formatInBoth(generated, jobs),
    rows.map((row) => row[3]),
  );
}

test("the code is free of warnings as C99, as C++17 and as strict TypeScript", () => {
  [ocean, maze].forEach(assertCleanC);
  assertCleanTypeScript(ocean, maze);
});

test("a panel shows lists, labels, plurals and percent signs", () =>
  says(ocean, [
    ["ru", "AlreadyFired", null, "УЖЕ СТРЕЛЯЛИ"],
    ["en", "Done", null, "100% done"],
    ["en", "Hi", { name: "5%d" }, "Hi 5%d"],
    ["ru", "Hi", { name: "😀😀" }, "Привет, 😀😀!"],
    ["en", "Sunk", { ships: ["Cruiser", "Frigate", "Destroyer"] }, "CRUISER, FRIGATE AND DESTROYER SUNK"],
    ["en", "Sunk", { ships: ["Cruiser", "Frigate"] }, "CRUISER AND FRIGATE SUNK"],
    ["ru", "Sunk", { ships: ["Cruiser"] }, "КРЕЙСЕР ПОТОПЛЕН"],
    ["ru", "Sunk", { ships: ["Cruiser", "Frigate"] }, "КРЕЙСЕР И ФРЕГАТ ПОТОПЛЕНЫ"],
    ["ru", "Sunk", { ships: [] }, "МИМО"],
    ["en", "Rules", { rules: ["Salvo", "NoTouch"] }, "Rules: Salvo · No-Touch"],
    ["ru", "ShipsLeft", { count: 21 }, "21 корабль"],
  ]));

test("selects, offsets, quoting and the ends of 64 bits read as ICU defines them", () =>
  says(maze, [
    ["ru", "Key", { who: "Yellow", dropped: true }, "Жёлтый сбросил ключ"],
    ["ru", "Key", { who: "Blue", dropped: false }, "Синий взял ключ"],
    ["en", "Key", { who: "Blue", dropped: false }, "Blue took the key"],
    ["ru", "Watching", { name: "Аня", count: 0 }, "Никто не смотрит"],
    ["ru", "Watching", { name: "Аня", count: 1 }, "Смотрит Аня"],
    ["ru", "Watching", { name: "Аня", count: 22 }, "Аня и ещё 21 зритель"],
    ["en", "Watching", { name: "Ann", count: 2 }, "Ann and 1 other"],
    ["en", "Quoted", { n: 2 }, "{n} isn't l'<b>it</b>, it's # 2 */ ??/ \\ \"x\""],
    ["en", "Ends", { low: -(2n ** 63n), high: 2n ** 64n - 1n }, "-9223372036854775808 18446744073709551615"],
    ["ru", "Ends", { low: -(2n ** 63n), high: 0n }, "-9223372036854775811 many -1 one"],
    ["en", "Steps", { steps: [-3, 0, 7], names: ["a", "b"] }, "-3, 0, and 7; a and b"],
    ["ru", "Steps", { steps: [1, 2, 3], names: [] }, "три: 1/2/3 0"],
    ["en", "Place", { place: 22 }, "22nd"],
    ["en", "Blank", null, ""],
  ]));

test("tables have their own locales, and the first stands in for any other", () =>
  says(
    maze,
    [
      ["pt-BR", "Keys", { n: 0 }, "0 chave"],
      ["pt-PT", "Keys", { n: 0 }, "0 chaves"],
      ["zh-Hans", "Keys", { n: 1 }, "1把钥匙"],
      ["ru", "Keys", { n: 2 }, "2 chaves"],
      ["zh-Hans", "Won", { who: "Blue" }, "蓝"],
    ],
    "Tell",
  ));

test("C, C on an AVR and TypeScript agree on drawn values of every entry, in buffers of every size", async () => {
  for (const generated of [ocean, maze]) {
    const { messages } = generated.protocol;
    const jobs = stringTablesOf(generated.protocol).flatMap((table) => {
      const message = messages.find(({ type }) => type.fields[0].type.name === table.name).name;
      const entries = fc.sample(anyValue(table), { seed: 1, numRuns: 600 * EFFORT });
      assert.is(new Set(entries.map(({ kind }) => kind)).size, table.arms.length);
      return table.wording.locales.flatMap(({ name }) => entries.map((entry) => ({ message, entry, locale: name })));
    });
    await formatInBoth(generated, jobs);
    await formatInBoth(
      generated,
      jobs.filter((_, index) => index % (process.env.THOROUGH ? 5 : 25) === 0),
      AVR,
    );
  }
});

test("C is safe on a bad kind, locale, member, count or text", async () => {
  const output = runC(
    ocean,
    String.raw`
    ocean_notice_t n;
    memset(&n, 0xFF, sizeof n);
    show(&n, OCEAN_LOCALE_RU);
    n.kind = OCEAN_NOTICE_SUNK;
    show(&n, (ocean_locale_t)200);
    n.kind = OCEAN_NOTICE_SHIPS_LEFT;
    show(&n, OCEAN_LOCALE_EN);
    n.kind = OCEAN_NOTICE_HI;
    memcpy(n.value.hi.name, "abcdefghi", 9);
    show(&n, OCEAN_LOCALE_EN);
    memcpy(n.value.hi.name, "abcdefgé", 9);
    show(&n, OCEAN_LOCALE_EN);
    char untouched = 'x';
    assert(ocean_notice_format(&n, OCEAN_LOCALE_EN, &untouched, 0) == 10 && untouched == 'x');
    assert(ocean_notice_format(&n, OCEAN_LOCALE_EN, NULL, 8) == 10);
    printf("%s %s %s", ocean_ship_label(OCEAN_SHIP_FRIGATE, OCEAN_LOCALE_RU),
           ocean_ship_label(OCEAN_SHIP_FRIGATE, (ocean_locale_t)9), ocean_locale_name(OCEAN_LOCALE_RU));`,
    `static void show(const ocean_notice_t *n, ocean_locale_t locale) {
      char buf[OCEAN_NOTICE_MAX_TEXT_SIZE];
      ocean_notice_format(n, locale, buf, sizeof buf);
      puts(buf);
    }`,
  );
  assert.is(output, "?\n?, ?, ? AND ? SUNK\n255 ships\nHi abcdefgh\nHi abcdefg\nФРЕГАТ FRIGATE ru");
  const { formatNotice, shipLabel, locales } = await importGenerated(ocean);
  assert.equal(
    [formatNotice({ kind: "Nope" }, "ru"), shipLabel("Frigate", "ru"), shipLabel("Frigate", "xx"), locales],
    ["?", "ФРЕГАТ", "FRIGATE", ["en", "ru"]],
  );
});

test("a device links only the wording and tables that it calls, and the formatter needs no printf or heap", () => {
  const include = `-I${join(ocean.folder, "include")}`;
  const cwd = scratch();
  const flags = ["-std=c99", "-Os", "-ffreestanding", "-fno-stack-protector", "-ffunction-sections", "-fdata-sections"];
  run("gcc", [...flags, "-c", include, ...sourcesOf(ocean)], { cwd });
  run("ar", ["rcs", "libocean.a", ...sourcesOf(ocean).map((path) => path.replace(/^.*[\\/](.*)c$/, "$1o"))], { cwd });
  const link = (body) => {
    const main = `#include "ocean.h"\nint main(void) { ocean_show_t m = {0}; uint8_t b[99]; size_t n; return (int)${body}; }`;
    run("gcc", [include, "-x", "c", "-", "-L.", "-locean", "-Wl,--gc-sections", "-o", "program"], { cwd, input: main });
    const binary = readFileSync(join(cwd, "program"));
    return ["ALREADY FIRED", "КРЕЙСЕР", "ocean_palette", "ocean_length"].filter((text) => binary.includes(text));
  };
  assert.equal(link("ocean_show_encode(&m, b, sizeof b, &n) + *ocean_notice_kind_name(m.notice.kind)"), []);
  assert.equal(link("ocean_length(OCEAN_SHIP_CRUISER)"), ["ocean_length"]);
  assert.equal(link("ocean_notice_format(&m.notice, OCEAN_LOCALE_EN, (char *)b, 9)"), ["ALREADY FIRED", "КРЕЙСЕР"]);
  const needed = run("nm", ["-uj", "ocean_strings.o"], { cwd }).match(/^[a-z]\w+$/gm);
  assert.equal(needed.sort(), ["memcpy", "strlen"]);
});

test("500 strings in 5 locales take at most a quarter more flash than their text, on rv32imac", async () => {
  const generated = await generate(manyStrings(500));
  const { tables, labels } = lowerStrings(generated.protocol);
  const texts = [
    ...[...tables[0].phrases.values()].flat().flatMap(({ pieces }) => allPieces(pieces)),
    ...[...labels[0].texts.values()].flatMap((byMember) => [...byMember.values()]),
  ];
  const text = Buffer.byteLength(texts.map((piece) => piece.text ?? "").join(""));
  const objects = compileSmall(
    [join(generated.folder, "src", "app_strings.c")],
    [`-I${join(generated.folder, "include")}`],
  );
  const { flash, ram } = linkedSize(objects, ["app_notice_format"]);
  assert.ok(flash > text && flash - text <= text / 4, `${flash} bytes hold ${text} of text`);
  assert.is(ram, 0);
});

test("a bundle holds only the wording and tables that it uses", () => {
  const bundle = (name) => {
    const stdin = { contents: `export { ${name} } from "./index.ts";`, resolveDir: join(ocean.folder, "ts") };
    const options = { stdin, bundle: true, write: false, format: "esm", charset: "utf8", tsconfigRaw: {} };
    const { text } = buildSync(options).outputFiles[0];
    return ["ALREADY FIRED", "КРЕЙСЕР", "% 100", "green"].filter((part) => text.includes(part));
  };
  assert.equal(bundle("encodeShow, decodeShow"), []);
  assert.equal(bundle("Palette"), ["green"]);
  assert.equal(bundle("formatNotice"), ["ALREADY FIRED", "КРЕЙСЕР", "% 100"]);
});

test("the user's names work beside the formatter's own", async () => {
  const generated = await generate(`
    export const Locale = enumeration(["En", "Ru"]);
    export const LocaleLabel = table(Locale, u8, { En: 1, Ru: 2 });
    export const pluralEn = 1, joinItems = 2, locales = 3, entry = 4;
    export const DeepReadonly = struct({ a: u8 });
    export const Buf = strings({
      locales: ["en"],
      labels: [labels(Locale, { En: { en: "English" }, Ru: { en: "Russian" } })],
      separators: { en: { between: ",", last: "&" } },
      entries: {
        Count: { args: { default: u8, count: list(Locale, 2), errno: Locale }, en: "{default, plural, one {#} other {}} {count} {errno}" },
        Unread: { args: { out: bool }, en: "{out, select, other {x}}" },
      },
    });
    export const Show = message({ id: 1, fields: { buf: Buf } });
    export default protocol({ name: "plural" });`);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  await says(generated, [
    ["en", "Count", { default: 1, count: ["En", "Ru"], errno: "Ru" }, "1 English&Russian Russian"],
  ]);
});

test("rewording changes no fingerprint", async () => {
  const reworded = await generate(OCEAN.replace("ALREADY FIRED", "AGAIN?").replace("КРЕЙСЕР", "КОРВЕТ"));
  assert.is(reworded.compiled.messages[0].current.fingerprint, ocean.compiled.messages[0].current.fingerprint);
});

for (const page of ["strings", "tables"]) {
  test(`the examples in docs/reference/${page}.md give what their comments say`, async () => {
    const text = readFileSync(packagePath(`docs/reference/${page}.md`), "utf8");
    const block = (language) => new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s").exec(text)[1];
    const generated = await generate(await protocolOf({ "protocol.ts": block("ts") }));
    const module = await importGenerated(generated);
    for (const [, code, result] of block("js").matchAll(/^(.*); \/\/ (.*)$/gm)) {
      assert.is(String(new Function(...Object.keys(module), `return ${code}`)(...Object.values(module))), result);
    }
    const shown = page === "strings" ? "puts(line);" : 'printf("%d %d %d", length, color->blue, count);';
    assert.is(
      runC(generated, block("c") + shown),
      page === "strings" ? "ФРЕГАТ\nCRUISER AND FRIGATE SUNK\n" : "4 160 3",
    );
  });
}

test.run();
