import { upperFirst } from "../model/names.ts";
import type { Machine, MachineEvent, State } from "../model/machine.ts";
import type { Protocol } from "../model/protocol.ts";
import type { Position } from "../model/types.ts";
import type { CNames } from "./c.ts";
import { avoiding, type Claim, GLOBAL } from "./claim.ts";

const C_SYMBOLS = {
  type: "t",
  eventType: "event_t",
  kindType: "event_kind_t",
  nodeType: "node_t",
  hooksType: "hooks_t",
  eventName: "event_name",
  start: "start",
  send: "send",
  tick: "tick",
  nextDeadline: "next_deadline",
  isIn: "is_in",
};
const C_MACROS = { outside: "Outside", root: "Root", queueSize: "QueueSize", noEvent: "NoEvent" };

function mapValues<Key extends string>(
  table: Record<Key, string>,
  name: (part: string) => string,
): Record<Key, string> {
  return Object.fromEntries(Object.entries<string>(table).map(([key, part]) => [key, name(part)])) as Record<
    Key,
    string
  >;
}

/** The types that every machine's struct holds. */
export function engineTypes(names: CNames): Record<"core" | "timer", string> {
  return { core: names.extraSymbol("engine", "core", "t"), timer: names.extraSymbol("engine", "timer", "t") };
}

/** The names in one machine's C. */
export class MachineCNames {
  /** Those that every machine has. */
  readonly fixed: Record<keyof typeof C_SYMBOLS | keyof typeof C_MACROS, string>;
  readonly all: CNames;
  readonly #machine: Machine;

  constructor(machine: Machine, names: CNames) {
    this.#machine = machine;
    this.all = names;
    this.fixed = {
      ...mapValues(C_SYMBOLS, (part) => names.symbol(machine.name, part)),
      ...mapValues(C_MACROS, (part) => names.macro(machine.name, part)),
    };
  }

  /** The hook for logs, which gives way to an action or a guard of that name. */
  get onTransition(): string {
    const { actions, guards } = this.#machine;
    return avoiding("on_transition", (taken) =>
      [...actions, ...guards].some(({ name }) => this.all.member(name) === taken),
    );
  }

  node({ name }: State): string {
    return name === "" ? this.fixed.root : this.all.macro(this.#machine.name, "In", name);
  }

  event({ name }: MachineEvent): string {
    return this.all.macro(this.#machine.name, "Event", name);
  }

  sender({ name }: MachineEvent): string {
    return this.all.symbol(this.#machine.name, "send", name);
  }
}

/** What the TypeScript module exports for a machine. */
export function machineExports({ name }: Machine): Record<"type" | "eventType" | "hooksType" | "start", string> {
  return { type: name, eventType: `${name}Event`, hooksType: `${name}Hooks`, start: `start${upperFirst(name)}` };
}

export function onTransitionInTypeScript({ actions, guards }: Machine): string {
  return avoiding("onTransition", (taken) => [...actions, ...guards].some(({ name }) => name === taken));
}

const claim = (symbol: string, owner: string, at: Position | undefined, scope = GLOBAL): Claim => ({
  scope,
  symbol,
  owner,
  at,
});

export function machineClaimsInC({ machines = [] }: Protocol, all: CNames): Claim[] {
  return machines.flatMap((machine) => {
    const names = new MachineCNames(machine, all);
    const { name: owner, states, events, actions, guards } = machine;
    const hook = (what: string) => (item: { name: string; at?: Position }) =>
      claim(all.member(item.name), `the ${what} ${owner}.${item.name}`, item.at, `(hooks of ${owner})`);
    return [
      ...Object.values(names.fixed).map((symbol) => claim(symbol, `the machine ${owner}`, machine.at)),
      ...states
        .filter(({ name, history }) => name !== "" && !history)
        .map((state) => claim(names.node(state), `the state ${[owner, ...state.path].join(".")}`, state.at)),
      ...events.flatMap((event) =>
        [names.event(event), names.sender(event)].map((symbol) =>
          claim(symbol, `the event ${owner}.${event.name}`, event.at),
        ),
      ),
      ...events.map((event) =>
        claim(all.member(event.name), `the event ${owner}.${event.name}`, event.at, `(events of ${owner})`),
      ),
      ...actions.map(hook("action")),
      ...guards.map(hook("guard")),
    ];
  });
}

export function machineClaimsInTypeScript({ machines = [] }: Protocol): Claim[] {
  return machines.flatMap((machine) =>
    Object.values(machineExports(machine)).map((symbol) => claim(symbol, `the machine ${machine.name}`, machine.at)),
  );
}
