import type { Compiled } from "../../compile.ts";
import { lowerStrings, type LoweredTable } from "../../lower/strings/index.ts";
import type { EnumLabels } from "../../lower/strings/labels.ts";
import { counted } from "../shared/describe.ts";
import { code, linkTo, section, table } from "./markdown.ts";

const shown = (text: string): string => text && code(text.replaceAll("\n", "\\n"));

export function stringsSection({ protocol }: Compiled): string {
  const { tables, labels } = lowerStrings(protocol);
  return section(2, "Strings", [...tables.map(wordingSection), ...labels.map(labelsSection)]);
}

function wordingSection({ type, phrases, bytes }: LoweredTable): string {
  const rows = type.arms.flatMap((arm, number) =>
    [...phrases].map(([locale, all], index) => {
      const { text, width } = all[number]!;
      return [index === 0 ? code(arm.name) : "", locale, shown(text), String(width)];
    }),
  );
  return section(3, `Wording of ${type.name}`, [
    `The texts of ${linkTo(type.name)} take at most ${counted(bytes, "byte")}. A width is the most characters that a line can have.`,
    table(["Entry", "Locale", "Text", "Width"], rows),
  ]);
}

function labelsSection({ type, texts }: EnumLabels): string {
  const rows = type.members.map(({ name }) => [
    code(name),
    ...[...texts.values()].map((all) => shown(all.get(name)!.text)),
  ]);
  return section(3, `Labels of ${type.name}`, [table(["Member", ...texts.keys()], rows)]);
}
