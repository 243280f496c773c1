import type { Diagnostic } from "../../model/diagnostics/index.ts";
import type { Effects, Expression, Handler, Machine, MachineEvent, Transition } from "../../model/machine.ts";
import type { Protocol } from "../../model/protocol.ts";
import {
  type Branch,
  branchesOf,
  type Chart,
  contextIn,
  type History,
  lineOf,
  type Node,
  type Read,
  readsIn,
  type Scalar,
  type Step,
  type Term,
  termsIn,
  type Timer,
} from "./chart.ts";
import { type Facts, NO_FACTS, surviving } from "./facts.ts";
import { isScalar, lookUp, Mistake } from "./reads.ts";
import { Terms } from "./terms.ts";
import { pathOf } from "./text.ts";
import { domainOf, Tree } from "./tree.ts";

/** Time wraps at 2^32 ms, so only half of that can be told to lie ahead. */
const DELAY: Scalar = { kind: "int", min: 0, max: 2 ** 31 - 1 };

export interface Lowered {
  /** Fit to print only if there are no diagnostics. */
  chart: Chart;
  diagnostics: Diagnostic[];
  /** Where each state's transitions lead, whatever their guards say. Absent if a state or a target is unknown. */
  targets?: Map<Node, (Node | History)[]>;
}

/** The charts of a protocol that has passed the checks. */
export function chartsOf({ machines = [] }: Protocol): Chart[] {
  return machines.map((machine) => lowerMachine(machine).chart);
}

/** The machine's context must hold only scalars. */
export function lowerMachine(machine: Machine): Lowered {
  return new Lowering(machine).result();
}

class Lowering {
  readonly #machine: Machine;
  readonly #diagnostics: Diagnostic[] = [];
  readonly #tree: Tree;
  /** For each state, the fields that the exit actions of the states inside it assign. */
  readonly #assignedInside = new Map<Node, Set<string>>();
  #targets: Lowered["targets"];

  constructor(machine: Machine) {
    this.#machine = machine;
    this.#tree = new Tree(machine, this.#diagnostics);
    if (this.#diagnostics.length === 0) this.#targets = new Map(this.#tree.nodes.map((node) => [node, []]));
    for (const node of this.#tree.nodes) {
      this.#assignedInside.set(node, new Set());
      for (const { name } of node.state.exit?.assign ?? []) {
        for (const outer of lineOf(node.parent)) this.#assignedInside.get(outer)!.add(name);
      }
    }
  }

  result(): Lowered {
    const { nodes, histories } = this.#tree;
    for (const node of nodes) this.#lowerNode(node);
    for (const history of histories) history.parent.exit.push({ do: "remember", history });
    const timerSlots = nodes.reduce((most, { timers }) => Math.max(most, (timers.at(-1)?.slot ?? -1) + 1), 0);
    const machine = this.#machine;
    const chart = {
      machine,
      nodes,
      histories,
      timerSlots,
      checks: checksOf(machine, nodes),
      hooks: hooksOf(machine, nodes),
    };
    return { chart, diagnostics: this.#diagnostics, targets: this.#targets };
  }

  #lowerNode(node: Node): void {
    const { entry = {}, exit = {}, on = [], after = [], always = [] } = node.state;
    const terms = new Terms(this.#machine);
    const firstSlot = lineOf(node.parent).reduce((count, { timers }) => count + timers.length, 0);
    node.timers = after.flatMap((handler, index): Timer[] => {
      const branches = this.#branches(node, handler.transitions, terms);
      return this.#attempt(() => ({
        owner: node,
        name: handler.name,
        slot: firstSlot + index,
        delay: this.#delay(handler, terms),
        branches,
      }));
    });
    node.entry = [...this.#effects(entry, terms), ...node.timers.map((timer): Step => ({ do: "start", timer }))];
    node.exit = [...node.timers.map((timer): Step => ({ do: "stop", timer })), ...this.#effects(exit, terms)];
    node.on = on.flatMap(({ name, at, transitions }) => {
      const [event] = this.#attempt(() => lookUp(this.#machine.events, "event", name, at));
      if (event) return { event, branches: this.#branches(node, transitions, new Terms(this.#machine, event)) };
      this.#targets = undefined;
      return [];
    });
    node.always = this.#branches(node, always, terms);
  }

  #delay({ name, at }: Handler, terms: Terms): Term {
    const written: Expression = /^-?\d{1,15}$/.test(name)
      ? { op: "constant", value: Number(name), at }
      : lookUp(this.#machine.delays, "delay", name, at).value;
    return terms.fitting("The delay", DELAY, written, NO_FACTS);
  }

  /** Leaves out the transitions that the ranges show are never taken. */
  #branches(source: Node, transitions: Transition[], terms: Terms): Branch[] {
    let facts: Facts | undefined = NO_FACTS;
    return transitions.flatMap((transition): Branch[] => {
      const { guard, at } = transition;
      const target = transition.target && this.#tree.target(source, transition.target);
      if (target) this.#targets?.get(source)!.push(target);
      else if (transition.target) this.#targets = undefined;
      const known = facts;
      if (!known) return [];
      const [test] = guard
        ? this.#attempt(() => terms.test(guard, known))
        : [{ yes: known, no: undefined, term: undefined }];
      facts = test?.no;
      if (!test?.yes) return [];
      return [
        { guard: test.no && test.term, steps: this.#steps(source, target, transition, terms, test.yes), target, at },
      ];
    });
  }

  #steps(source: Node, target: Node | History | undefined, transition: Transition, terms: Terms, facts: Facts): Step[] {
    const within = target && domainOf(source, target, Boolean(transition.reenter));
    if (!target || (within === source && source.children.size === 0)) return this.#effects(transition, terms, facts);
    const left = lineOf(source).slice(0, within && lineOf(source).indexOf(within));
    const isChanged = (field: string): boolean =>
      this.#assignedInside.get(source)!.has(field) ||
      left.some(({ state }) => state.exit?.assign?.some(({ name }) => name === field));
    const forgotten = [...new Set([...facts.values()].flatMap(({ term }) => contextIn(term)))].filter(isChanged);
    const effects = this.#effects(transition, terms, surviving(facts, isChanged), forgotten);
    return [{ do: "leave", within }, ...effects, { do: "enter", within, target }];
  }

  #effects({ assign = [], actions = [] }: Effects, terms: Terms, facts = NO_FACTS, forgotten?: string[]): Step[] {
    const values = assign.flatMap(({ name, value, at }) =>
      this.#attempt(() => {
        const field = lookUp(this.#machine.context?.fields ?? [], "context field", name, at);
        return { field, value: terms.fitting(`The new ${name}`, field.type as Scalar, value, facts, forgotten) };
      }),
    );
    const calls = actions.flatMap(({ name, at }) =>
      this.#attempt((): Step => ({ do: "action", name: lookUp(this.#machine.actions, "action", name, at).name })),
    );
    return values.length > 0 ? [{ do: "assign", values }, ...calls] : calls;
  }

  /** The result, or nothing after a mistake. */
  #attempt<T>(lower: () => T): T[] {
    try {
      return [lower()];
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      this.#diagnostics.push(error.diagnostic);
      return [];
    }
  }
}

/** An event's own scalar fields, and whatever deeper value an expression reads. */
function checksOf({ events }: Machine, nodes: Node[]): Chart["checks"] {
  const checks = new Map<MachineEvent, Map<string, Read>>(events.map((event) => [event, new Map()]));
  const add = (read: Read): unknown => read.event && checks.get(read.event)!.set(pathOf(read), read);
  for (const event of events) {
    for (const field of event.type?.fields ?? []) {
      if (isScalar(field.type)) add({ op: "read", event, fields: [field], type: field.type });
    }
  }
  for (const { guard, steps } of nodes.flatMap(branchesOf)) {
    const assigned = steps.flatMap((step) => (step.do === "assign" ? step.values.map(({ value }) => value) : []));
    (guard ? [guard, ...assigned] : assigned).flatMap(readsIn).forEach(add);
  }
  return new Map([...checks].map(([event, reads]) => [event, [...reads.values()]]));
}

function hooksOf({ actions, guards }: Machine, nodes: Node[]): string[] {
  const branches = nodes.flatMap(branchesOf);
  const steps = [...nodes.flatMap(({ entry, exit }) => [...entry, ...exit]), ...branches.flatMap((each) => each.steps)];
  const called = new Set([
    ...steps.flatMap((step) => (step.do === "action" ? step.name : [])),
    ...branches
      .flatMap(({ guard }) => (guard ? termsIn(guard) : []))
      .flatMap((term) => (term.op === "call" ? term.name : [])),
  ]);
  return [...actions, ...guards].map(({ name }) => name).filter((name) => called.has(name));
}
