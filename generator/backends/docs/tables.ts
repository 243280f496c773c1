import type { Compiled } from "../../compile.ts";
import type { Table } from "../../model/protocol.ts";
import type { Json } from "../../model/types.ts";
import { own } from "../../model/values.ts";
import { code, linkTo, plain, section, table } from "./markdown.ts";
import { typeSummary } from "./types.ts";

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
