import SCHEMA from "../../../schemas/snapshot.schema.json" with { type: "json" };
import { diagnostic, type Diagnostic } from "../diagnostics/index.ts";
import { parseJson, pathText, validator, type Step } from "../json.ts";
import type { Machine } from "../machine.ts";
import type { Protocol } from "../protocol.ts";
import type { NamedType, Type } from "../types.ts";
import { isObject } from "../values.ts";
import { FORMAT, FORMAT_KEY, mapInner, mapMachineTypes, splitModifiers } from "./format.ts";

const validate = validator(SCHEMA, "first");

/** Far above the depth that the checks allow. It keeps a damaged file from overflowing the stack. */
const MAX_DEPTH = 256;

class Damage extends Error {
  readonly path: Step[];

  constructor(path: Step[], problem: string) {
    super(problem);
    this.path = path;
  }
}

/**
 * The protocol that a snapshot holds, without positions. `file` names it in diagnostics. Its shape and references are
 * sound; whether its ranges, ids and defaults make sense is for the checks to say, as for any protocol.
 */
export function readSnapshot(
  text: string,
  file: string,
): { protocol: Protocol | undefined; diagnostics: Diagnostic[] } {
  const refused = (one: Diagnostic): ReturnType<typeof readSnapshot> => ({ protocol: undefined, diagnostics: [one] });
  const json = parseJson(text, file);
  if ("problem" in json) {
    return refused(diagnostic("json-syntax", json.at, json));
  }
  const found = isObject(json.value) ? json.value[FORMAT_KEY] : undefined;
  if (typeof found === "number" && found > FORMAT) {
    return refused(diagnostic("newer-snapshot", json.positionOf([FORMAT_KEY]), { found, known: FORMAT }));
  }
  try {
    const [fault] = validate(json.value);
    if (fault) throw new Damage(fault.path, fault.problem);
    const { [FORMAT_KEY]: _, ...stored } = json.value as Protocol & { [FORMAT_KEY]: number };
    return { protocol: linked(stored), diagnostics: [] };
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    const details = { path: pathText(error.path), problem: error.message };
    return refused(diagnostic("bad-snapshot", json.positionOf(error.path), details));
  }
}

type Use = Type | { ref: string };

/** The kinds that the model allows in a place, where that is not every kind. */
const KINDS_UNDER: Record<Step, Type["kind"][]> = { raw: ["int", "uint", "sint"], partialOf: ["struct"] };

/** Replaces each reference with the type that it names. */
function linked(stored: Protocol): Protocol {
  const indexOf = indexByName(stored.types, "types");
  const done = new Map<number, NamedType>();
  const open = new Set<number>();

  function named(index: number, depth: number): NamedType {
    if (!done.has(index)) {
      open.add(index);
      done.set(index, expand(stored.types[index]!, ["types", index], depth) as NamedType);
      open.delete(index);
    }
    return done.get(index)!;
  }

  function expand(type: Type, path: Step[], depth: number): Type {
    if (depth > MAX_DEPTH) throw new Damage(path, `nests more than ${MAX_DEPTH} deep`);
    const inner = (use: Use, steps: Step[]): Type =>
      resolve(use, [...path, ...steps], KINDS_UNDER[steps[0]!], depth + 1);
    return mapInner(type, inner) as unknown as Type;
  }

  function follow({ ref, ...modifiers }: { ref: string }, path: Step[], depth: number): Type {
    const index = indexOf.get(ref);
    if (index === undefined) throw new Damage([...path, "ref"], `names the type ${ref}, which is not defined`);
    if (open.has(index)) throw new Damage([...path, "ref"], `makes the type ${ref} contain itself`);
    return { ...splitModifiers(named(index, depth)).bare, ...modifiers };
  }

  function resolve<K extends Type["kind"]>(use: Use, path: Step[], kinds?: K[], depth = 0): Type & { kind: K } {
    const type = "ref" in use ? follow(use, path, depth) : expand(use, path, depth);
    if (kinds && !kinds.includes(type.kind as K)) {
      throw new Damage(path, `must be of kind ${kinds.join(" or ")}, not ${type.kind}`);
    }
    return type as Type & { kind: K };
  }

  stored.types.forEach((_, index) => named(index, 0));
  const messages = indexByName(stored.messages, "messages");
  return {
    ...stored,
    types: [...done.values()],
    messages: stored.messages.map((message, i) => {
      if (message.reply !== undefined && !messages.has(message.reply)) {
        throw new Damage(["messages", i, "reply"], `names the message ${message.reply}, which is not defined`);
      }
      return { ...message, type: resolve(message.type, ["messages", i, "type"], ["struct"]) };
    }),
    records: stored.records.map((record, i) => ({
      ...record,
      type: resolve(record.type, ["records", i, "type"], ["struct"]),
    })),
    tables: stored.tables.map((table, i) => ({
      ...table,
      key: resolve(table.key, ["tables", i, "key"], ["enum"]),
      value: resolve(table.value, ["tables", i, "value"]),
    })),
    ...(stored.machines && {
      machines: stored.machines.map((machine, i) => {
        checkTree(machine, ["machines", i, "states"]);
        return mapMachineTypes(machine, (type, path, kind) =>
          resolve(type, ["machines", i, ...path], [kind]),
        ) as Machine;
      }),
    }),
  };
}

/** The machine itself must come first, and each state after its parent. */
function checkTree({ states }: Machine, path: Step[]): void {
  for (const [index, { path: keys, history }] of states.entries()) {
    const before = states[index - 1];
    const deepest = before ? before.path.length + Number(!before.history) : 0;
    if (keys.length > deepest || (before ? keys.length === 0 : history))
      throw new Damage([...path, index, "path"], "has no parent state");
  }
}

function indexByName(parts: { name: string }[], list: string): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, { name }] of parts.entries()) {
    if (indexes.has(name)) throw new Damage([list, index, "name"], `defines ${name} a second time`);
    indexes.set(name, index);
  }
  return indexes;
}
