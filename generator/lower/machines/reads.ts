import { type Diagnostic, diagnostic } from "../../model/diagnostics/index.ts";
import { isBigint } from "../../model/integers.ts";
import type { Machine, MachineEvent } from "../../model/machine.ts";
import type { Field, Position, Type } from "../../model/types.ts";
import type { Read, Scalar } from "./chart.ts";

/** Ends the lowering of one expression. */
export class Mistake extends Error {
  readonly diagnostic: Diagnostic;

  constructor(found: Diagnostic) {
    super(found.cause);
    this.diagnostic = found;
  }
}

export function unsupported(at: Position | undefined, cause: string, fix?: string): never {
  throw new Mistake(diagnostic("unsupported-code", at, { cause, fix }));
}

export function lookUp<T extends { name: string }>(
  declared: T[],
  what: string,
  name: string,
  at: Position | undefined,
): T {
  const found = declared.find((item) => item.name === name);
  if (found) return found;
  throw new Mistake(diagnostic("undeclared-name", at, { what, name, known: declared.map((item) => item.name) }));
}

export function isScalar(type: Type): type is Scalar {
  if (type.kind === "uint" || type.kind === "sint") return !isBigint(type);
  return type.kind === "int" || type.kind === "bool" || type.kind === "enum";
}

/** Follows a path such as `event.from.x` to a value that an expression can use. */
export function resolveRead(
  path: string[],
  machine: Machine,
  handled: MachineEvent | undefined,
  at: Position | undefined,
): Read {
  const event =
    path[0] === "event" ? (handled ?? unsupported(at, "Only a transition under `on` has an event.")) : undefined;
  let type: Type = (event ? event.type : machine.context) ?? { kind: "struct", name: "", fields: [] };
  const fields: Field[] = [];
  while (type.kind === "struct" && fields.length + 1 < path.length) {
    const field: Field = lookUp(type.fields, "field", path[fields.length + 1]!, at);
    fields.push(field);
    type = field.type;
  }
  const read = { op: "read", event, fields } as const;
  const rest = path.slice(fields.length + 1).join(".");
  if (rest === "" && isScalar(type)) return { ...read, type };
  if (rest === "length" && (type.kind === "list" || type.kind === "bytes")) {
    return { ...read, property: rest, type: { kind: "int", min: 0, max: type.max } };
  }
  if (rest === "kind" && type.kind === "union") {
    const members = type.arms.map(({ name }, value) => ({ name, value }));
    return { ...read, property: rest, type: { kind: "enum", name: type.name, bits: 0, members } };
  }
  return unsupported(at, `${path.join(".")} is not an integer of at most 53 bits, a bool or an enum.`);
}
