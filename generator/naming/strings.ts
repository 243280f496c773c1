import { upperFirst } from "../model/names.ts";
import type { Protocol } from "../model/protocol.ts";
import { localesOf, stringTablesOf } from "../model/wording.ts";
import type { CNames } from "./c.ts";
import { type Claim, GLOBAL } from "./claim.ts";

/** "pt-BR" gives `pt_br`. */
export function localeWord(locale: string): string {
  return locale.toLowerCase().replaceAll("-", "_");
}

/** "pt-BR" gives `OCEAN_LOCALE_PT_BR`. */
export function localeMacro(locale: string, { PREFIX }: CNames): string {
  return `${PREFIX}_LOCALE_${localeWord(locale).toUpperCase()}`;
}

export function localeType({ prefix }: CNames): string {
  return `${prefix}_locale_t`;
}

/** In TypeScript. */
export function formatterName(table: string): string {
  return `format${upperFirst(table)}`;
}

/** wirepact's own symbols for string tables, without the prefix. */
export function ownStringSymbols(protocol: Protocol): string[] {
  const members = localesOf(protocol).map((locale) => `LOCALE_${localeWord(locale).toUpperCase()}`);
  return members.length > 0 ? ["locale_t", "locale_name", "LOCALE_COUNT", ...members] : [];
}

export function stringClaimsInC(protocol: Protocol, names: CNames): Claim[] {
  return formatterClaims(protocol, (table) => names.symbol(table, "format"));
}

export function stringClaimsInTypeScript(protocol: Protocol): Claim[] {
  return formatterClaims(protocol, formatterName);
}

function formatterClaims(protocol: Protocol, symbolOf: (table: string) => string): Claim[] {
  return stringTablesOf(protocol).map(({ name, at }) => ({
    scope: GLOBAL,
    symbol: symbolOf(name),
    owner: `the formatter of ${name}`,
    at,
  }));
}
