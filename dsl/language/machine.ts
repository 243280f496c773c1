import type { Fields } from "./containers.ts";
import { build } from "./declared.ts";
import type { Events, MachineOptions } from "./machine-options.ts";
import { writtenStates } from "./machine-states.ts";
import type { AnyEnum } from "./definitions.ts";
import type { EnumType } from "./scalars.ts";
import { buildType } from "./type.ts";

export interface Machine<State extends AnyEnum = EnumType> {
  readonly kind: "machine";
  /** The enum of its leaf states, which can be a message's field. */
  readonly state: State;
}

type None = Record<never, never>;

/**
 * A state machine. It takes the name under which it is exported.
 * @example
 * export const Lamp = machine({
 *   events: { Press: {} },
 *   initial: "Off",
 *   states: { Off: { on: { Press: "On" } }, On: { after: { 5000: "Off" } } },
 * });
 */
export function machine<
  C extends Fields = None,
  E extends Events = Events,
  const A extends string = never,
  const G extends string = never,
  State extends AnyEnum = EnumType,
>(options: MachineOptions<C, E, A, G, State>): Machine<State> {
  // The state's enum leads back to its machine, so that a message that carries it brings the machine along.
  const made: Machine<State> = build("machine", {}, [options], ([copy]) => ({
    state: copy?.state ?? leavesOf(copy, () => made),
  }));
  return made;
}

function leavesOf(options: unknown, owner: () => object): EnumType {
  const members = writtenStates(options).flatMap(({ kind, name }) => (kind === "leaf" ? [name] : []));
  return buildType("states", [options, owner], () => ({
    kind: "enum",
    members: Object.freeze(members),
    values: Object.freeze(Object.fromEntries(members.map((name, value) => [name, value]))),
  }));
}
