import type { Fields, Removed, ValueOfFields } from "./containers.ts";
import { build, modifiers } from "./declared.ts";
import type { AnyEnum } from "./definitions.ts";
import { buildType, type ChoiceType } from "./type.ts";

/** One text for each locale. */
export type Translations<Locale extends string> = { readonly [Name in Locale]: string };

export interface Labels<Rows = unknown> {
  readonly kind: "labels";
  readonly rows: Rows;
}

type LabelRows<Member extends string, Locale extends string> = { readonly [Name in Member]: Translations<Locale> };

/**
 * What each member of an enum is called in each locale. List it under `labels` in a string table.
 * @example labels(Ship, { Cruiser: { en: "CRUISER", ru: "КРЕЙСЕР" }, Frigate: { en: "FRIGATE", ru: "ФРЕГАТ" } })
 */
export function labels<Key extends AnyEnum, Rows extends LabelRows<Key["members"][number], string>>(
  key: Key,
  rows: Rows,
): Labels<Rows> {
  return build("labels", modifiers(), [key, rows], ([, copy]) => ({ rows: copy }));
}

/** What joins a list's items. `last` goes before the last item, and `pair` between the items of a list of two. */
export type Separator = string | { readonly between: string; readonly last?: string; readonly pair?: string };

export interface Presentation<Locale extends string> {
  /** The most characters that a line may have, whatever the arguments. */
  readonly maxWidth?: number;
  /** One text for all locales, or a separator for each. The default is ", ". */
  readonly separators?: string | { readonly [Name in Locale]: Separator };
}

export interface EntryOptions<Locale extends string> extends Presentation<Locale> {
  /** What the text's placeholders stand for. These cross the wire. */
  readonly args?: Fields;
  /** Arguments that earlier releases had, each with the value to write to them in its place. */
  readonly removed?: Removed;
}

export type Entries<Locale extends string> = { readonly [name: string]: EntryOptions<Locale> & Translations<Locale> };

export type ValueOfEntries<E> = {
  [Name in keyof E]: E[Name] extends { readonly args: infer Args extends Fields }
    ? [keyof Args] extends [never]
      ? { kind: Name }
      : { kind: Name; value: ValueOfFields<Args> }
    : { kind: Name };
}[keyof E];

export interface StringsOptions<Locale extends string, E> extends Presentation<NoInfer<Locale>> {
  /** Tags such as "en" or "pt-BR". The first stands in for a locale that the table lacks. */
  readonly locales: readonly Locale[];
  /** The labels of each enum that a text shows. */
  readonly labels?: readonly Labels<LabelRows<string, NoInfer<Locale>>>[];
  /** Each entry's text in each locale, in ICU MessageFormat. */
  readonly entries: E;
}

export interface StringsType<Locale extends string = string, E = Entries<Locale>> extends ChoiceType<
  ValueOfEntries<E>,
  keyof E & string
> {
  readonly kind: "strings";
  readonly locales: readonly Locale[];
}

/**
 * A string table. As a type it is a union of its entries, so an entry's number and arguments are sent, and never its text.
 * @example strings({ locales: ["en"], entries: { Left: { args: { n: u8 }, en: "{n, plural, one {# ship} other {# ships}}" } } })
 */
export function strings<const Locale extends string, E extends Entries<Locale>>(
  options: StringsOptions<Locale, E>,
): StringsType<Locale, E> {
  return buildType("strings", [options], ([copy]) => ({ locales: copy?.locales }));
}
