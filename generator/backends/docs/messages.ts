import type { Compiled } from "../../compile.ts";
import { messageSummary, sizeText } from "../shared/describe.ts";
import { layoutBlocks } from "./layout.ts";
import { cell, linkTo, plain, section, table } from "./markdown.ts";
import { fieldTable } from "./types.ts";

export function messagesSection({ messages, protocol }: Compiled): string {
  const rows = messages.map(({ definition, current }) => [
    String(definition.id),
    linkTo(definition.name),
    cell(definition.from.join(", ")),
    cell(definition.to.join(", ")),
    sizeText(current.size),
  ]);
  const each = messages.map(({ definition, current, shape, decode }) =>
    section(3, definition.name, [
      definition.doc && plain(definition.doc),
      plain(messageSummary(definition, current.size)),
      fieldTable(definition.type),
      ...layoutBlocks(shape, decode, protocol.format),
    ]),
  );
  return section(2, "Messages", [table(["Id", "Message", "From", "To", "Size"], rows), ...each]);
}
