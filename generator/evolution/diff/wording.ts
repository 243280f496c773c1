import type { Position } from "../../model/types.ts";
import type { Presentation, Translation, Wording } from "../../model/wording.ts";
import { namesChanged, saySame, settingText, sortBy, sortByName } from "./keyed.ts";
import { compatible, type Finding } from "./report.ts";

/** Entries and their arguments are on the wire, and are judged as a union's arms. This is the rest of a string table. */
export function wordingChanges(old: Wording, current: Wording, at: Position | undefined): Finding[] {
  const locales = ({ locales: all }: Wording): string[] => all.map(({ name }) => name);
  const labels = sortBy(old.labels, current.labels, (label) => `${label.enum}.${label.member}`);
  return [
    ...namesChanged("locale", locales(old), locales(current), at),
    ...presentationChanges(old, current, at, ""),
    ...sortByName(old.entries, current.entries).kept.flatMap(([was, now]) => [
      ...textChanges(was.texts, now.texts, "text", now.name),
      ...presentationChanges(was, now, now.texts[0]?.at ?? at, now.name),
    ]),
    ...labels.kept.flatMap(([was, now]) => textChanges(was.texts, now.texts, `label of ${now.enum}.${now.member}`, "")),
  ];
}

function textChanges(olds: Translation[], currents: Translation[], noun: string, path: string): Finding[] {
  return sortBy(olds, currents, ({ locale }) => locale)
    .kept.filter(([was, now]) => was.text !== now.text)
    .map(([was, { locale, text, at }]) => {
      const what = `The ${locale} ${noun} was ${JSON.stringify(was.text)}, and is now ${JSON.stringify(text)}.`;
      return compatible(what, at, false, path);
    });
}

function presentationChanges(
  old: Presentation,
  current: Presentation,
  at: Position | undefined,
  path: string,
): Finding[] {
  const width = settingText("maxWidth", old.maxWidth?.toString(), current.maxWidth?.toString());
  return [
    ...(old.maxWidth === current.maxWidth ? [] : [width]),
    ...(saySame(old.separators, current.separators) ? [] : ["Its separators have changed."]),
  ].map((what) => compatible(what, at, false, path));
}
