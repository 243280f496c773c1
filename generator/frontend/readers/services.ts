// Failures, synced state and transfers. Each becomes messages, so that all later stages carry it as they are.
import { recipeOf } from "../../../dsl/language/declared.ts";
import { ChangeTypes } from "../../model/changes.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import { COMPANIONS, type Message } from "../../model/protocol.ts";
import type { Field, NamedType, StructType, Type } from "../../model/types.ts";
import type { DefinitionReader, Reading, Subject } from "../reading.ts";
import { readFields } from "./containers.ts";

const changeTypes = new WeakMap<Reading, [updates: ChangeTypes, writes: ChangeTypes]>();

/** Adds a message that goes with another, and takes its name. */
function addCompanion(
  main: Message,
  kind: keyof typeof COMPANIONS,
  route: Pick<Message, "from" | "to">,
  fields: Field[],
  reading: Reading,
): void {
  const { offset, suffix } = COMPANIONS[kind];
  const { at, evenOnMismatch, formerly } = main;
  const type: StructType = { kind: "struct", name: main.name + suffix, fields, at };
  const inherited = {
    ...(evenOnMismatch && { evenOnMismatch }),
    ...(formerly && { formerly: formerly.map((name) => name + suffix) }),
  };
  const { messages, types } = reading.protocol;
  types.push(type);
  messages.splice(messages.indexOf(main) + 1, 0, {
    name: type.name,
    id: main.id + offset,
    kind,
    ...route,
    type,
    at,
    ...inherited,
  });
}

/** The `error` of a request, a write or a transfer, which goes from its receiver back to its sender. */
export function readFailure(
  main: Message,
  given: unknown,
  route: Pick<Message, "from" | "to">,
  { core, call }: Subject,
  reading: Reading,
): void {
  if (given === undefined) return;
  const type = reading.type(given, call, "The error", { owner: core, label: "Error", kind: "owned" });
  reading.onceNamed(() => {
    // C can pass only a struct that has a name.
    const needsName = type.name === undefined && ["list", "bytes", "optional", "array"].includes(type.kind);
    const detail: Type = needsName ? reading.addDerivedType({ ...type, name: `${main.name}Error` }) : type;
    addCompanion(main, "failure", route, [{ name: "detail", type: detail, at: main.at }], reading);
  });
}

export const readSynced: DefinitionReader = (subject, reading) => {
  const { core, call, base } = subject;
  const options = call.options(call.args[0], "The options of synced state", [
    "id",
    "state",
    "owner",
    "readers",
    "writers",
    "error",
  ]);
  const [id, owner] = [call.number(options.id, "The id"), call.string(options.owner, "The owner")];
  const readers = call.strings(options.readers ?? reading.protocol.roles.filter((role) => role !== owner), "A reader");
  const writers = call.strings(options.writers ?? [], "A writer");
  const kind = recipeOf(options.state)?.kind;
  if (kind !== "struct" && kind !== "record") return call.refuse(options.state, "The state", "a struct or a record");
  const state = reading.type(options.state, call, "The state", { owner: core, label: "State", kind: "owned" });
  if (id === undefined || owner === undefined || !readers || !writers || !state) return undefined;
  const refuse = (cause: string, fix: string): undefined =>
    call.report(diagnostic("bad-service", base.at, { cause, fix }));
  if (readers.includes(owner)) return refuse(`The owner, ${owner}, is also a reader.`, "Take it out of readers.");
  const blind = writers.find((role) => !readers.includes(role));
  if (blind !== undefined) return refuse(`${blind} may write the state, but not read it.`, "Add it to readers.");
  if (writers.length === 0 && options.error !== undefined)
    return refuse("No role may write, so no write can fail.", "Add writers, or remove error.");

  const type: StructType = { kind: "struct", fields: [], ...base };
  const message: Message = { ...base, id, kind: "synced", from: [owner], to: readers, type };
  reading.protocol.messages.push(message);
  reading.onceNamed(() => {
    const define = <T extends NamedType>(made: T): T => reading.addDerivedType(made);
    const first = new ChangeTypes(define);
    if (!changeTypes.has(reading)) changeTypes.set(reading, [first, new ChangeTypes(define, first)]);
    const [updates, writes] = changeTypes.get(reading)!;
    const arms = [
      { name: "Whole", type: state },
      { name: "Change", type: updates.of(state, "") },
    ];
    type.fields.push({
      name: "update",
      type: define({ kind: "union", name: `${message.name}Update`, arms, at: base.at }),
      at: base.at,
    });
    reading.protocol.types.push(Object.assign(type, { name: message.name }));
    if (writers.length === 0) return;
    const fields: Field[] = [
      { name: "byPosition", type: { kind: "bool" } },
      { name: "change", type: writes.of(state, "") },
    ];
    addCompanion(message, "write", { from: writers, to: [owner] }, fields, reading);
  });
  readFailure(message, options.error, { from: [owner], to: writers }, subject, reading);
  return message;
};

const TRANSFER_OPTIONS = ["id", "from", "to", "header", "maxBytes", "error", "evenOnMismatch", "removed"];

export const readTransfer: DefinitionReader = (subject, reading) => {
  const { call, base } = subject;
  const options = call.options(call.args[0], "A transfer's options", TRANSFER_OPTIONS);
  const [id, maxBytes] = [call.number(options.id, "The id"), call.number(options.maxBytes, "maxBytes")];
  const [from, to] = [call.strings(options.from, '"from"'), call.strings(options.to, '"to"')];
  const header = { ...readFields(subject, reading, options.header ?? {}, options.removed), at: base.at };
  if (id === undefined || maxBytes === undefined || !from || !to) return undefined;

  const fields = [
    { name: "size", type: { kind: "uint", bits: 32 } as const },
    { name: "header", type: header },
  ];
  const type: StructType = { kind: "struct", fields, ...base };
  const message: Message = { ...base, id, kind: "transfer", from, to, type, maxBytes };
  if (options.evenOnMismatch) message.evenOnMismatch = true;
  reading.protocol.messages.push(message);
  reading.onceNamed(() => {
    reading.addDerivedType(Object.assign(header, { name: `${message.name}Header` }));
    reading.protocol.types.push(Object.assign(type, { name: message.name }));
  });
  readFailure(message, options.error, { from: to, to: from }, subject, reading);
  return message;
};
