import type { Codecs, Compiled } from "../../compile.ts";
import { identityOf, type StoredRecord } from "../../model/protocol.ts";
import { nvsName } from "../../naming/c.ts";
import { fingerprintDigits, messageSummary, sizeText, storedSize } from "../shared/describe.ts";
import { layoutBlocks } from "./layout.ts";
import { cell, code, linkTo, plain, section, table } from "./markdown.ts";
import { fieldTable } from "./types.ts";

export function recordsSection({ protocol, records }: Compiled): string {
  if (records.length === 0) return "";
  const about = [
    "A record is stored as its fingerprint (4 bytes), its payload, and the CRC-32 of both (4 bytes), with numbers little-endian.",
    "Sizes include all three. Positions count from the start of the payload.",
    `On ESP-IDF, the records are in the NVS namespace ${code(nvsName(identityOf(protocol)))}.`,
  ];
  const rows = records.map(({ definition: { name }, current }) => [
    linkTo(name),
    code(nvsName(name)),
    sizeText(storedSize(current)),
  ]);
  return section(2, "Records", [
    about.join("\n"),
    table(["Record", "NVS key", "Size"], rows),
    ...records.map(recordSection),
  ]);
}

function recordSection({ definition, current, bridges, shape, decode }: Codecs<StoredRecord>): string {
  const layouts = [current, ...bridges].map((layout) => [
    code(`0x${fingerprintDigits(layout)}`),
    layout === current ? "read and written" : "read",
    sizeText(storedSize(layout)),
    cell(layout.releases.join(", ")),
  ]);
  return section(3, definition.name, [
    definition.doc && plain(definition.doc),
    fieldTable(definition.type),
    ...layoutBlocks(shape, decode),
    table(["Fingerprint", "Is", "Size", "Releases"], layouts),
  ]);
}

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
