import type { Compiled } from "../../compile.ts";
import { NATIVE } from "../../codec/shape.ts";
import { NOTICE, template } from "../shared/templates.ts";
import { envelopesSection } from "./envelopes.ts";
import { linkSection } from "./link.ts";
import { cell, code, plain, section, table } from "./markdown.ts";
import { messagesSection, recordsSection } from "./messages.ts";
import { stringsSection, tablesSection } from "./tables.ts";
import { machinesSection } from "./machines.ts";
import { typeSection } from "./types.ts";

const SECTIONS: ((compiled: Compiled) => string)[] = [
  envelopesSection,
  messagesSection,
  recordsSection,
  typesSection,
  tablesSection,
  stringsSection,
  machinesSection,
  constantsSection,
  linkSection,
];

/** The README of a generated folder. */
export function renderReference(compiled: Compiled): string {
  const { name, doc } = compiled.protocol;
  const sections = SECTIONS.map((write) => write(compiled)).filter(Boolean);
  const { byteOrder, bitOrder } = compiled.protocol.format ?? NATIVE;
  const order = { end: bitOrder === "lsb" ? "lowest" : "highest", byteOrder };
  return template("docs", "README.md", {
    notice: NOTICE,
    order,
    name,
    title: plain(name),
    doc: doc && plain(doc),
    sections,
  });
}

function typesSection({ protocol }: Compiled): string {
  const described = new Set([...protocol.messages, ...protocol.records].map(({ name }) => name));
  return section(2, "Types", protocol.types.filter(({ name }) => !described.has(name)).map(typeSection));
}

function constantsSection({ protocol }: Compiled): string {
  const rows = protocol.constants.map(({ name, value, doc }) => [code(name), String(value), cell(doc)]);
  return section(2, "Constants", [table(["Constant", "Value", "About"], rows)]);
}
