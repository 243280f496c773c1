import type { Compiled } from "../../compile.ts";
import type { Table } from "../../model/protocol.ts";
import type { Json } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import { code, linkTo, plain, section, table } from "./markdown.ts";
import { typeSummary } from "./types.ts";
import { lowerStrings, type LoweredTable } from "../../lower/strings/index.ts";
import type { EnumLabels } from "../../lower/strings/labels.ts";
import { counted } from "../shared/describe.ts";

const shown = (json: Json | undefined): string => (json == null ? "absent" : code(JSON.stringify(json)));

export function tablesSection({ protocol }: Compiled): string {
  return section(2, "Tables", protocol.tables.map(tableSection));
}

function tableSection({ name, doc, key, value, rows, cosmetic }: Table): string {
  const fields = value.kind === "struct" ? value.fields.map((field) => field.name) : undefined;
  const cells = (row: Json | undefined): string[] =>
    fields ? fields.map((field) => shown(own(row as Record<string, Json>, field))) : [shown(row)];
  const agreement = cosmetic ? "It is cosmetic, so two sides may differ in it." : "Two sides must agree on its rows.";
  return section(3, name, [
    doc && plain(doc),
    `For each ${linkTo(key.name)}: ${typeSummary(value)}. ${agreement}`,
    table(
      ["Member", ...(fields?.map(code) ?? ["Value"])],
      key.members.map((member) => [code(member.name), ...cells(own(rows, member.name))]),
    ),
  ]);
}

const shownText = (text: string): string => text && code(text.replaceAll("\n", "\\n"));

export function stringsSection({ protocol }: Compiled): string {
  const { tables, labels } = lowerStrings(protocol);
  return section(2, "Strings", [...tables.map(wordingSection), ...labels.map(labelsSection)]);
}

function wordingSection({ type, phrases, bytes }: LoweredTable): string {
  const rows = type.arms.flatMap((arm, number) =>
    [...phrases].map(([locale, all], index) => {
      const { text, width } = all[number]!;
      return [index === 0 ? code(arm.name) : "", locale, shownText(text), String(width)];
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
    ...[...texts.values()].map((all) => shownText(all.get(name)!.text)),
  ]);
  return section(3, `Labels of ${type.name}`, [table(["Member", ...texts.keys()], rows)]);
}
