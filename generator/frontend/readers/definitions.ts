import { recipeOf } from "../../../dsl/language/declared.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import type { Message, StoredRecord, Table } from "../../model/protocol.ts";
import type { Field, Json, StructType } from "../../model/types.ts";
import type { Call } from "../call.ts";
import type { DefinitionReader } from "../reading.ts";
import { readCanFrame } from "./can.ts";
import { readFields } from "./containers.ts";
import { readEnvelopeOf } from "./envelopes.ts";
import { readFailure } from "./services.ts";

const MESSAGE_OPTIONS = [
  "id",
  "from",
  "to",
  "fields",
  "reply",
  "error",
  "evenOnMismatch",
  "removed",
  "envelope",
  "extended",
  "size",
];

export const readMessage: DefinitionReader = (subject, reading) => {
  const { core, call, base } = subject;
  const options = call.options(call.args[0], "A message's options", MESSAGE_OPTIONS);
  const { roles } = reading.protocol;
  const named = (key: "from" | "to"): string[] | undefined =>
    options[key] === undefined ? undefined : call.strings(options[key], `"${key}"`);
  const from = named("from") ?? [...roles];
  const to = named("to") ?? roles.filter((role) => roles.length === 1 || from.length !== 1 || role !== from[0]);
  const can = readCanFrame(
    call,
    { ...options, envelope: options.envelope ?? reading.declaredEnvelope },
    reading.protocol.format,
  );
  const framing = can ? { envelope: can.envelope, address: [] } : readEnvelopeOf(call, options.envelope, from, reading);
  const own = readFields(subject, reading, options.fields ?? {}, options.removed);
  const type = {
    ...withAddress(own, framing?.address ?? [], call),
    ...(can?.size !== undefined && { size: can.size }),
    ...base,
  };
  reading.addType(type, core);
  const id = call.number(options.id, "The id");
  if (id === undefined || (reading.protocol.format && !framing)) return undefined;

  const message: Message = { ...base, id, from, to, type, ...(framing && { envelope: framing.envelope }) };
  if (options.evenOnMismatch) message.evenOnMismatch = true;

  const reply = recipeOf(options.reply);
  if (reply?.kind === "message") {
    reading.later(() => reading.definition(options.reply as object));
    reading.whenNamed(reply.core, (name) => (message.reply = name));
  } else if (options.reply !== undefined) call.refuse(options.reply, "The reply", "a message");
  if (options.error !== undefined && options.reply === undefined) {
    const problem = { cause: "A message with no reply cannot fail.", fix: "Give it a reply, or remove error." };
    call.report(diagnostic("bad-service", base.at, problem));
  }
  reading.protocol.messages.push(message);
  readFailure(message, options.error, { from: to, to: from }, subject, reading);
  return message;
};

/** A message's value starts with its envelope's address. */
function withAddress(type: StructType, address: Field[], call: Call): StructType {
  if (address.length === 0) return type;
  for (const { name, at } of type.fields.filter((field) => address.some((each) => each.name === field.name))) {
    call.report(
      diagnostic("bad-envelope", at, {
        cause: `The envelope's address also has a field ${name}.`,
        fix: "Rename one of them.",
      }),
    );
  }
  const fields = type.fields.filter((field) => !address.some((each) => each.name === field.name));
  const wireFields = type.wireFields?.map((field) => ({ ...field, before: field.before + address.length }));
  return { ...type, fields: [...address, ...fields], ...(wireFields && { wireFields }) };
}

export const readRecord: DefinitionReader = ({ core, base }, reading) => {
  const type = reading.typeOfRecord(core, base.at);
  if (type.kind !== "struct") return undefined;
  const record: StoredRecord = { ...base, type, version: 2 };
  reading.protocol.records.push(record);
  return record;
};

export const readTable: DefinitionReader = ({ core, call, base }, reading) => {
  const [givenKey, givenValue, givenRows] = call.args;
  const key = reading.type(givenKey, call, "A table's key", { owner: core, label: "Key", kind: "owned" });
  const value = reading.type(givenValue, call, "A table's value", { owner: core, label: "Value", kind: "owned" });
  if (reading.isFaulty(key) || reading.isFaulty(value)) return undefined;
  if (key.kind !== "enum") return call.refuse(givenKey, "A table's key", "an enumeration");

  const order = new Map(key.members.map(({ name }, index) => [name, index]));
  const rank = (name: string): number => order.get(name) ?? order.size;
  const rows = call
    .entries(givenRows, "The rows")
    .sort((a, b) => rank(a.name) - rank(b.name))
    .map((row): [string, Json] => [
      row.name,
      call.faulty ? null : (call.json(row.value, `The row ${row.name}`) ?? null),
    ]);
  if (call.faulty) return undefined;
  const table: Table = { ...base, key, value, rows: Object.fromEntries(rows) };
  reading.protocol.tables.push(table);
  return table;
};
