import type { Compiled, CompiledRecord } from "../../compile.ts";
import { identityOf } from "../../model/protocol.ts";
import { nvsKey, nvsName } from "../../naming/c.ts";
import { hexWord, idLiteral, messageSummary, sizeText } from "../shared/describe.ts";
import { layoutBlocks } from "./layout.ts";
import { cell, code, linkTo, plain, section, table } from "./markdown.ts";
import { fieldTable } from "./types.ts";

export function recordsSection({ protocol, records }: Compiled): string {
  if (records.length === 0) return "";
  const about = [
    "A record is stored by the names of its fields, so any build reads what any other has saved.",
    "Its size leaves out what it keeps for other builds.",
    `On ESP-IDF, the records are in the NVS namespace ${code(nvsName(identityOf(protocol)))}.`,
  ];
  const rows = records.map(({ definition: { name }, size }) => [linkTo(name), code(nvsKey(name)), sizeText(size)]);
  return section(2, "Records", [
    about.join("\n"),
    table(["Record", "NVS key", "Size"], rows),
    ...records.map(recordSection),
  ]);
}

function recordSection({ definition, packed }: CompiledRecord): string {
  const layouts = packed.layouts.map(({ fingerprint, size, releases }) => [
    code(hexWord(fingerprint)),
    sizeText(size),
    cell(releases.join(", ")),
  ]);
  return section(3, definition.name, [
    definition.doc && plain(definition.doc),
    fieldTable(definition.type),
    `It also reads these layouts of version 1, which are under the NVS key ${code(nvsName(definition.name))}.`,
    table(["Fingerprint", "Size", "Releases"], layouts),
  ]);
}

export function messagesSection({ messages, protocol }: Compiled): string {
  const rows = messages.map(({ definition, current }) => [
    idLiteral(definition),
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
