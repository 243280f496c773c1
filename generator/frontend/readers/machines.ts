import { recipeOf } from "../../../dsl/language/declared.ts";
import { STATE_LIMITS, type WrittenState, writtenStates } from "../../../dsl/language/machine-states.ts";
import type { Machine as Declared } from "../../../dsl/language/machine.ts";
import { diagnostic } from "../../model/diagnostics/index.ts";
import { width } from "../../model/integers.ts";
import type { Machine, MachineEvent } from "../../model/machine.ts";
import type { Message } from "../../model/protocol.ts";
import type { Described, StructType, Type } from "../../model/types.ts";
import type { Entry } from "../call.ts";
import { BEHAVIOUR, present, StateReader } from "../machines/states.ts";
import type { DefinitionReader, Reading, Subject, TypeReader } from "../reading.ts";
import { readFields } from "./containers.ts";

const OPTIONS = ["state", "context", "events", "actions", "guards", "delays", "queue", ...BEHAVIOUR];
const DEFAULT_QUEUE = 4;

/** The enum of a machine's leaf states. */
export const readStates: TypeReader = ({ core, call }, reading) => {
  const [options, machine] = call.args as [unknown, () => object];
  reading.later(() => reading.definition(machine()));
  reading.nameAfter(core, recipeOf(machine())!.core, "State");
  const written = writtenStates(options);
  if (misfit(written)) return undefined;
  const members = written
    .filter(({ kind }) => kind === "leaf")
    .map(({ name, path, siblings }, value) => ({
      name,
      value,
      path: path.join("."),
      ...call.describe(siblings, path.at(-1)!),
    }));
  return { kind: "enum", name: "", bits: width(members.length - 1), members };
};

function misfit(written: WrittenState[]): { cause: string; fix: string } | undefined {
  const { count, depth } = STATE_LIMITS;
  if (!written.some(({ kind }) => kind !== "history")) return { cause: "This machine has no states.", fix: "Add one." };
  if (written.length <= count && written.every(({ path }) => path.length <= depth)) return undefined;
  return {
    cause: `A machine has at most ${count} states, nested at most ${depth} deep.`,
    fix: "Split it into several.",
  };
}

export const readMachine: DefinitionReader = (subject, reading) => {
  const { core, call, base } = subject;
  const options = call.options(call.args[0], "A machine's options", OPTIONS);
  const written = writtenStates(options);
  const problem = misfit(written);
  if (problem) return call.report(diagnostic("bad-machine", call.at, problem));

  const given = (core as Declared).state;
  const state = reading.type(given, call, "A machine's state", { owner: core, label: "State", kind: "owned" });
  const context = ownStruct(subject, reading, options.context ?? {}, "Context", call.describe(options, "context"));
  const reader = new StateReader(call, reading.source.trace);
  const machine = {
    ...base,
    state,
    ...present({ context }),
    events: call.entries(options.events ?? {}, "The events").map((entry) => readEvent(entry, subject, reading)),
    actions: reader.names(options, "actions"),
    guards: reader.names(options, "guards"),
    delays: call.entries(options.delays ?? {}, "The delays").flatMap((entry) => reader.value(entry)),
    queue: call.number(options.queue ?? DEFAULT_QUEUE, "The queue"),
    states: [
      { name: "", path: [], at: base.at, ...reader.behaviour(options) },
      ...written.map((item) => reader.state(item)),
    ],
  } as Machine;

  const structs = [context, ...machine.events.map(({ type }) => type)];
  const types = [state, ...structs.flatMap((struct) => struct?.fields.map(({ type }) => type) ?? [])];
  if (call.faulty || types.some((type) => reading.isFaulty(type))) return undefined;
  if (state.kind !== "enum") return call.refuse(given, "A machine's state", "an enumeration");
  (reading.protocol.machines ??= []).push(machine);
  return machine;
};

function readEvent({ value, ...event }: Entry, subject: Subject, reading: Reading): MachineEvent {
  const { core, call } = subject;
  const label = `${event.name}Event`;
  let type: Type | undefined;
  if (recipeOf(value)?.kind === "message") {
    type = (reading.definition(value as object) as Message | undefined)?.type;
    call.faulty ||= !type;
  } else if (reading.isType(value)) {
    type = reading.type(value, call, `The event ${event.name}`, { owner: core, label, kind: "owned" }, event.at);
    if (type.kind !== "struct")
      call.refuse(value, `The event ${event.name}`, "fields, a struct or a message", event.at);
  } else type = ownStruct(subject, reading, value, label, event);
  return type?.kind === "struct" && type.fields.length > 0 ? { ...event, type } : event;
}

/** A struct of fields that are written in the machine, and that is named after it. */
function ownStruct(
  { core, call }: Subject,
  reading: Reading,
  fields: unknown,
  label: string,
  { at }: Described,
): StructType | undefined {
  if (call.entries(fields, "The fields").length === 0) return undefined;
  const key = {};
  reading.nameAfter(key, core, label);
  const type = { ...readFields({ core: key, call }, reading, fields), at };
  reading.addType(type, key);
  return type;
}
