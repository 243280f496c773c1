import type { Compiled } from "../../compile.ts";
import { messageSummary, sizeText } from "../shared/describe.ts";
import { layoutBlocks } from "./layout.ts";
import { cell, linkTo, plain, section, table } from "./markdown.ts";
import { fieldTable } from "./types.ts";

export function messagesSection({ messages, protocol }: Compiled): string {
  const rows = messages.map(({ unit, today }) => [
    String(unit.id),
    linkTo(unit.name),
    cell(unit.from.join(", ")),
    cell(unit.to.join(", ")),
    sizeText(today.size),
  ]);
  const each = messages.map(({ unit, today }) =>
    section(3, unit.name, [
      unit.doc && plain(unit.doc),
      plain(messageSummary(unit, today.size)),
      fieldTable(unit.type),
      ...layoutBlocks(today.decode, protocol.format),
    ]),
  );
  return section(2, "Messages", [table(["Id", "Message", "From", "To", "Size"], rows), ...each]);
}
