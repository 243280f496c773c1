// Turns the names and labels of a DBC file into identifiers that stay apart in every generated language.
import { checkProtocolName } from "../../checks/names.ts";
import { snakeCase, upperFirst } from "../../model/names.ts";
import type { Protocol } from "../../model/protocol.ts";

const LONGEST_NAME = 64;

/** In lower case, without accents, and without all that is no ASCII letter or digit. */
function wordsOf(text: string): string[] {
  const plain = text
    .slice(0, 4 * LONGEST_NAME)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replaceAll("ß", "ss");
  return snakeCase(plain).match(/[a-z\d]+/g) ?? [];
}

/** `otherwise` stands in for a text without a letter or digit, and in front of a digit. Digits keep an underscore between them. */
export function pascalName(text: string, otherwise: string): string {
  const name = wordsOf(text).reduce(
    (all, word) => all + (/\d$/.test(all) && /^\d/.test(word) ? "_" : "") + upperFirst(word),
    "",
  );
  return (/^[A-Z]/.test(name) ? name : otherwise + name).slice(0, LONGEST_NAME).replace(/_$/, "");
}

export function camelName(text: string, otherwise: string): string {
  return pascalName(text, otherwise).replace(/^./, (letter) => letter.toLowerCase());
}

/** Whether a name says all that the text does. */
export function spells(name: string, text: string): boolean {
  const folded = (each: string): string => each.replace(/[\s_]/g, "").toLowerCase();
  return folded(name) === folded(text);
}

/** A file's name, or the nearest to it that a protocol may have. */
export function protocolName(stem: string): string {
  const name = wordsOf(stem)
    .join("_")
    .slice(0, LONGEST_NAME - 4)
    .replace(/_$/, "");
  return [name, `${name}_bus`, `dbc_${name}`, "dbc"].find(
    (each) => checkProtocolName({ name: each } as Protocol).length === 0,
  )!;
}

/** Names that must all differ. */
export class Scope {
  private readonly taken = new Set<string>();
  private readonly serials = new Map<string, number>();

  /** Takes the first wish whose symbols are all free, or else the last with a number behind it. */
  take(wishes: string[], symbolsOf: (name: string) => string[]): string {
    const isFree = (name: string): boolean => symbolsOf(name).every((symbol) => !this.taken.has(symbol));
    const stem = wishes.at(-1)!;
    let name = wishes.find(isFree) ?? stem;
    while (!isFree(name)) name = `${stem}_${this.serials.set(stem, (this.serials.get(stem) ?? 1) + 1).get(stem)}`;
    for (const symbol of symbolsOf(name)) this.taken.add(symbol);
    return name;
  }
}
