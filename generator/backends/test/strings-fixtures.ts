import { Dice } from "./machines/dice.ts";

/** The panel of a naval game, with its palette and fleets. */
export const OCEAN = String.raw`
export const Ship = enumeration(["Carrier", "Cruiser", "Frigate", "Destroyer"]);
const Rule = enumeration(["Salvo", "NoTouch"]);
const Cell = enumeration(["Off", "Water", "Hit"]);
const Fleet = enumeration(["Classic", "Small"]);
const ships = labels(Ship, {
  Carrier: { en: "CARRIER", ru: "АВИАНОСЕЦ" },
  Cruiser: { en: "CRUISER", ru: "КРЕЙСЕР" },
  Frigate: { en: "FRIGATE", ru: "ФРЕГАТ" },
  Destroyer: { en: "DESTROYER", ru: "ЭСМИНЕЦ" },
});
export const Notice = strings({
  locales: ["en", "ru"],
  maxWidth: 60,
  labels: [ships, labels(Rule, { Salvo: { en: "Salvo", ru: "Залп" }, NoTouch: { en: "No-Touch", ru: "Без касания" } })],
  separators: { en: { between: ", ", last: " AND " }, ru: { between: ", ", last: " И " } },
  entries: {
    AlreadyFired: { en: "ALREADY FIRED", ru: "УЖЕ СТРЕЛЯЛИ" },
    Done: { en: "100% done", ru: "100% готово" },
    Hi: { args: { name: text(8) }, en: "Hi {name}", ru: "Привет, {name}!" },
    ShipsLeft: {
      args: { count: int(0, 200) },
      en: "{count, plural, one {# ship} other {# ships}}",
      ru: "{count, plural, one {# корабль} few {# корабля} many {# кораблей} other {# корабля}}",
    },
    Sunk: {
      args: { ships: list(Ship, 4) },
      en: "{ships} SUNK",
      ru: "{ships, plural, =0 {МИМО} one {{ships} ПОТОПЛЕН} few {{ships} ПОТОПЛЕНЫ} other {}}",
    },
    Rules: { args: { rules: list(Rule, 2) }, separators: " · ", en: "Rules: {rules}", ru: "Правила: {rules}" },
  },
});
export const Show = message({ id: 1, fields: { notice: Notice } });
/** What each cell looks like. */
export const Palette = table(Cell, struct({ red: u8, green: u8, blue: u8 }), {
  Off: { red: 0, green: 0, blue: 0 },
  Water: { red: 0, green: 8, blue: 40 },
  Hit: { red: 255, green: 0, blue: 0 },
}).cosmetic();
export const Length = table(Ship, int(2, 5), { Carrier: 5, Cruiser: 4, Frigate: 3, Destroyer: 2 });
export const Fleets = table(Fleet, list(Ship, 4), { Classic: ["Carrier", "Cruiser", "Frigate"], Small: ["Destroyer"] });
export default protocol({ name: "ocean" });
`;

/** The notices of a maze game, and whatever else a text can hold. */
export const MAZE = String.raw`
const Player = enumeration({ Yellow: 1, Blue: 4 });
const players = labels(Player, {
  Yellow: { en: "Yellow", ru: "Жёлтый", "pt-BR": "Amarelo", "pt-PT": "Amarelo", "zh-Hans": "黄" },
  Blue: { en: "Blue", ru: "Синий", "pt-BR": "Azul", "pt-PT": "Azul", "zh-Hans": "蓝" },
});
export const Notice = strings({
  locales: ["ru", "en"],
  labels: [players],
  entries: {
    Key: {
      args: { who: Player, dropped: bool },
      ru: "{who} {dropped, select, true {сбросил} false {взял}} ключ",
      en: "{who, select, Yellow {Yellow} Blue {Blue}} {dropped, select, false {took} other {dropped}} the key",
    },
    Watching: {
      args: { name: text(12), count: u32 },
      ru: "{count, plural, offset:1 =0 {Никто не смотрит} =1 {Смотрит {name}} one {{name} и ещё # зритель} few {{name} и ещё # зрителя} many {{name} и ещё # зрителей} other {}}",
      en: "{count, plural, offset:1 =0 {Nobody} one {{name} and # other} other {{name} and # others}}",
    },
    Quoted: {
      args: { n: i8 },
      ru: "/* ё */ ??/ \u202e\u2028 {n, plural, offset:200 =-128 {мин} =300 {} one {#} few {#} many {#} other {}}\\",
      en: "'{n}' isn't l'<b>it</b>, it''s {n, plural, one {} other {'#' #}} */ ??/ \\ \"x\"",
    },
    Ends: {
      args: { low: i64, high: u64 },
      en: "{low} {high, number}",
      ru: "{low, plural, offset:3 =7 {} one {# one} few {# few} many {# many} other {}} {high, plural, offset:1 =18446744073 {} one {# one} few {# few} many {# many} other {}}",
    },
    Far: {
      args: { n: int(-9007199254740991, -1), m: int(0, 9007199254740991), k: i32 },
      en: "{n, plural, offset:2 other {#}} {m} {k, plural, =-2147483648 {least} one {#} other {#}}",
      ru: "{n} {m, plural, one {# a} few {# b} many {# c} other {}} {k}",
    },
    Steps: {
      args: { steps: array(int(-9, 9), 3), names: list(text(3), 255) },
      separators: { en: { between: ", ", last: ", and ", pair: " and " }, ru: "/" },
      en: "{steps}; {names}",
      ru: "{steps, plural, =3 {три} other {#}}: {steps} {names, plural, offset:0 one {#} few {#} many {#} other {}}",
    },
    Place: {
      args: { place: u16 },
      en: "{place, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}",
      ru: "{place, selectordinal, other {#-е}}",
    },
    Blank: { args: {}, en: "", ru: "" },
  },
}).fallback({ kind: "Blank" }).formerly({ Place: "Rank" });
export const Score = strings({
  locales: ["pt-BR", "pt-PT", "zh-Hans"],
  labels: [players],
  entries: {
    Keys: {
      args: { n: u8 },
      "pt-BR": "{n, plural, one {# chave} other {# chaves}}",
      "pt-PT": "{n, plural, one {# chave} other {# chaves}}",
      "zh-Hans": "{n}把钥匙",
    },
    Won: { args: { who: Player }, "pt-BR": "{who}", "pt-PT": "{who}", "zh-Hans": "{who}" },
  },
});
export const Show = message({ id: 1, fields: { notice: Notice } });
export const Tell = message({ id: 2, fields: { score: Score } });
export default protocol({ name: "maze" });
`;

const WORDS = {
  en: "the pump is ready check filter water low door open please wait sensor not found",
  de: "die Pumpe ist bereit Filter prüfen Wasser niedrig Tür offen bitte warten Sensor fehlt",
  fr: "la pompe est prête vérifier filtre eau basse porte ouverte veuillez patienter capteur absent",
  pl: "pompa jest gotowa sprawdź filtr woda niski drzwi otwarte proszę czekać czujnik brak",
  ru: "насос готов проверьте фильтр вода мало дверь открыта ждите датчик не найден",
};
const FORMS = { en: ["one"], de: ["one"], fr: ["one", "many"], pl: ["one", "few", "many"], ru: ["one", "few", "many"] };

/** An appliance's short texts in five locales. Half have arguments, of many types, and a tenth have a plural. */
export function manyStrings(count: number): string {
  const dice = new Dice(1);
  const inEach = (write) => Object.fromEntries(Object.keys(WORDS).map((locale) => [locale, write(locale)]));
  const words = (locale, min, max) => dice.times(min, max, () => dice.pick(WORDS[locale].split(" "))).join(" ");
  const integer = () => dice.pick(["u8", "u16", "u32", "i16", `int(0, ${dice.between(30, 999)})`]);
  const any = () => dice.pick([integer(), integer(), `text(${dice.pick([8, 16, 20, 32])})`, "Unit"]);
  const plural = (locale) => [...FORMS[locale], "other"].map((form) => `${form} {# ${words(locale, 1, 1)}}`).join(" ");
  const entries = dice.times(count, count, (index) => {
    const [args, ending] = dice.pick([
      ...Array(5).fill(["", () => ""]),
      ...Array(3).fill([`a: ${any()}`, () => " {a}"]),
      [`a: ${any()}, b: ${any()}`, () => " {a}: {b}"],
      [`n: ${integer()}`, (locale) => ` {n, plural, ${plural(locale)}}`],
    ]);
    const texts = JSON.stringify(inEach((locale) => words(locale, 2, 4) + ending(locale))).slice(1);
    return `E${index}: { ${args && `args: { ${args} }, `}${texts}`;
  });
  const label = () => inEach((locale) => words(locale, 1, 1));
  return `const Unit = enumeration(["Pump", "Filter", "Door"]);
    export const Notice = strings({
      locales: ${JSON.stringify(Object.keys(WORDS))},
      labels: [labels(Unit, ${JSON.stringify({ Pump: label(), Filter: label(), Door: label() })})],
      entries: { ${entries.join(",\n")} },
    });
    export default protocol({ name: "app" });`;
}
