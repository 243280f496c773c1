import type { Branch, Chart, Node, Step } from "../../../lower/machines/chart.ts";
import { snakeCase } from "../../../model/names.ts";
import type { MachineCNames } from "../../../naming/machines.ts";
import type { Code } from "../../shared/code.ts";
import type { StepPrinter } from "./steps.ts";

type Case = [label: string, write: () => void];

/** One way for a state to be asked for a transition. */
interface Trigger {
  name: string;
  /** What it takes after the machine. */
  parameters: string[];
  /** Undefined if the state has no such transitions. */
  writer(node: Node): ((code: Code) => void) | undefined;
}

export function switchOn(code: Code, subject: string, cases: Case[], otherwise: string): void {
  code.line(`switch (${subject}) {`);
  for (const [label, write] of cases) {
    code.line(`case ${label}:`);
    code.indented(write);
  }
  code.line("default:");
  code.indented(() => code.line(otherwise));
  code.line("}");
}

/** The functions that hold what the declaration says: entry and exit actions, and each state's transitions. */
export function stateFunctions({ nodes }: Chart, names: MachineCNames, printer: StepPrinter): Record<string, string> {
  const { type, nodeType, eventType } = names.fixed;
  const [machine, node, event] = [`${type} *m`, `${nodeType} node`, `const ${eventType} *event`];

  const actions = (name: string, stepsOf: (node: Node) => Step[]): string =>
    printer.function("void", name, [machine, node, event], (code) => {
      const run = (item: Node) => () => {
        printer.steps(code, stepsOf(item));
        code.line("break;");
      };
      const cases = nodes
        .filter((item) => stepsOf(item).length > 0)
        .map((item): Case => [printer.node(item), run(item)]);
      if (cases.length > 0) switchOn(code, "node", cases, "break;");
    });

  const selecting = (subject: string, choices: [string, Branch[]][]): ((code: Code) => void) | undefined => {
    const cases = (code: Code): Case[] =>
      choices.map(([label, branches]) => [label, () => printer.branches(code, branches)]);
    return choices.length === 0 ? undefined : (code) => switchOn(code, subject, cases(code), "return false;");
  };

  const transitions = ({ name, parameters, writer }: Trigger): string => {
    const owners = nodes.filter(writer);
    const nameOf = ({ state }: Node): string =>
      state.name ? `${name}_in_${snakeCase(state.name)}` : `${name}_anywhere`;
    const args = ["m", ...parameters.map((parameter) => /\w+$/.exec(parameter)![0])].join(", ");
    const dispatcher = printer.function("bool", name, [machine, node, ...parameters], (code) => {
      const cases = owners.map((item): Case => [
        printer.node(item),
        () => code.line(`return ${nameOf(item)}(${args});`),
      ]);
      if (cases.length > 0) switchOn(code, "node", cases, "return false;");
      else code.line("return false;");
    });
    const each = owners.map((item) => printer.function("bool", nameOf(item), [machine, ...parameters], writer(item)!));
    return [...each, dispatcher].join("\n\n");
  };

  const triggers: Trigger[] = [
    {
      name: "handle",
      parameters: [event],
      writer: ({ on }) =>
        selecting(
          "event->kind",
          on.map((item) => [names.event(item.event), item.branches]),
        ),
    },
    {
      name: "expire",
      parameters: ["size_t timer", event],
      writer: ({ timers }) =>
        selecting(
          "timer",
          timers.map(({ slot, branches }) => [String(slot), branches]),
        ),
    },
    {
      name: "always",
      parameters: [event],
      writer: ({ always }) => (always.length === 0 ? undefined : (code) => printer.branches(code, always)),
    },
  ];
  const [handle, expire, always] = triggers.map(transitions) as [string, string, string];
  return {
    entry: actions("run_entry", (item) => item.entry),
    exit: actions("run_exit", (item) => item.exit),
    handle,
    expire,
    always,
  };
}
