import {
  type Branch,
  type Chart,
  contextIn,
  type History,
  type Node,
  type Step,
  type Timer,
} from "../../../lower/machines/chart.ts";
import { rangeOf } from "../../../model/integers.ts";
import type { IntegerType } from "../../../model/types.ts";
import type { StaticNames } from "../../../naming/c.ts";
import type { MachineCNames } from "../../../naming/machines.ts";
import { Code, identifiersIn } from "../../shared/code.ts";
import { definition, INDENT } from "../context.ts";
import { integerType } from "../declarations.ts";
import type { TermPrinter } from "./terms.ts";

/** Prints the steps of one machine, in functions where `m` is the machine and `event` its event. */
export class StepPrinter {
  /** The constant that names the slot of each timer and each history. */
  readonly slots = new Map<Timer | History, string>();
  /** The table of each node's state. */
  readonly states: string;
  readonly #chart: Chart;
  readonly #names: MachineCNames;
  readonly #statics: StaticNames;
  readonly #terms: TermPrinter;

  constructor(chart: Chart, names: MachineCNames, statics: StaticNames, terms: TermPrinter) {
    this.#chart = chart;
    this.#names = names;
    this.#statics = statics;
    this.#terms = terms;
    this.states = statics.fresh("s", chart.machine.name, "states");
    for (const timer of chart.nodes.flatMap(({ timers }) => timers)) {
      const key = /^\w+$/.test(timer.name) ? timer.name : "delay";
      this.slots.set(timer, this.own(timer.owner.state.name || "root", "after", key).toUpperCase());
    }
    for (const history of chart.histories)
      this.slots.set(history, this.own("history", history.state.name).toUpperCase());
  }

  /** A new name for something static of this machine. */
  own(...parts: string[]): string {
    return this.#statics.fresh(this.#chart.machine.name, ...parts);
  }

  /** A static function, with the variables that its body turns out to need. The engine passes `machine` and `cause`. */
  function(returns: string, name: string, parameters: string[], write: (code: Code) => void): string {
    const code = new Code(INDENT);
    write(code);
    const { fixed, all } = this.#names;
    const { context } = this.#chart.machine;
    const given = parameters.map((parameter) => /\w+$/.exec(parameter)![0]);
    const variables = {
      m: `${fixed.type} *m = (${fixed.type} *)machine;`,
      event: `const ${fixed.eventType} *event = ${given.includes("cause") ? `(const ${fixed.eventType} *)cause` : "NULL"};`,
      before: `${context && all.type(context.name)} before;`,
    };
    const wordsIn = (text: string): Set<string> => identifiersIn(text.replace(/(\.|->)\w+/g, ""));
    const inBody = wordsIn(String(code));
    const start = Object.entries(variables).flatMap(([word, line]) =>
      inBody.has(word) && !given.includes(word) ? line : [],
    );
    const inStart = wordsIn(start.join("\n"));
    start.push(...given.filter((word) => !inBody.has(word) && !inStart.has(word)).map((word) => `(void)${word};`));
    const body = [...start.map((line) => INDENT + line), String(code)].join("\n");
    return definition(`static ${returns} ${name}(${parameters.join(", ")})`, body);
  }

  /** Returns whether a branch was taken. */
  branches(code: Code, branches: Branch[]): void {
    for (const { guard, steps } of branches) {
      const take = (): void => {
        this.steps(code, steps);
        code.line("return true;");
      };
      if (!guard) return take();
      code.block(`if (${this.#terms.text(guard)})`, take);
    }
    code.line("return false;");
  }

  steps(code: Code, steps: Step[]): void {
    for (const step of steps) this.#step(code, step);
  }

  node(node: Node | undefined): string {
    return node ? this.#names.node(node.state) : this.#names.fixed.outside;
  }

  #step(code: Code, step: Step): void {
    switch (step.do) {
      case "leave":
        return code.line(`wire_leave(&m->core, ${this.node(step.within)}, event);`);
      case "enter": {
        const { target } = step;
        const to = target.is === "node" ? this.node(target) : `m->history[${this.slots.get(target)}]`;
        return code.line(`wire_enter(&m->core, ${this.node(step.within)}, ${to}, event);`);
      }
      case "assign":
        return this.#assign(code, step);
      case "action":
        return code.line(`m->hooks.${this.#names.all.member(step.name)}(m, event);`);
      case "start": {
        const timer = `m->timers[${this.slots.get(step.timer)}]`;
        code.line(`${timer}.owner = ${this.node(step.timer.owner)};`);
        return code.line(`${timer}.deadline = m->now + ${this.#terms.cast(step.timer.delay, "uint32_t")};`);
      }
      case "stop":
        return code.line(`m->timers[${this.slots.get(step.timer)}].owner = ${this.node(undefined)};`);
      case "remember": {
        const node = step.history.state.history === "deep" ? "m->core.leaf" : "wire_active_child(&m->core, node)";
        return code.line(`m->history[${this.slots.get(step.history)}] = (${this.#names.fixed.nodeType})${node};`);
      }
    }
  }

  #assign(code: Code, { values }: Step & { do: "assign" }): void {
    const assigned = new Set<string>();
    const readsAssigned = values.some(({ field, value }) => {
      const isStale = contextIn(value).some((name) => assigned.has(name));
      assigned.add(field.name);
      return isStale;
    });
    if (readsAssigned) code.line("before = m->context;");
    const before = readsAssigned ? "before" : undefined;
    for (const { field, value } of values) {
      const type = value.range && integerType(rangeOf(field.type as IntegerType));
      const text = type ? this.#terms.cast(value, type, before) : this.#terms.text(value, before);
      code.line(`m->context.${this.#names.all.member(field.name)} = ${text};`);
    }
  }
}
