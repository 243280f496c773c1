import type { Branch, Chart, Node, Step } from "../../../lower/machines/chart.ts";
import type { MachineCNames } from "../../../naming/machines.ts";
import type { Code } from "../../shared/code.ts";
import { type Case, switchOn } from "../lines.ts";
import type { StepPrinter } from "./steps.ts";

/** What the engine calls, by the members of its chart, and the definitions behind those names. */
interface StateFunctions {
  callbacks: Record<"run_entry" | "run_exit" | "handle" | "expire" | "always", string>;
  functions: string[];
}

/** The functions that hold what the declaration says: entry and exit actions, and each state's transitions. */
export function stateFunctions({ nodes }: Chart, names: MachineCNames, printer: StepPrinter): StateFunctions {
  const functions: string[] = [];
  const define = (returns: string, name: string, parameters: string[], write: (code: Code) => void): string => {
    functions.push(printer.function(returns, name, parameters, write));
    return name;
  };
  const fromEngine = (last: string): string[] => ["void *machine", "unsigned node", last];
  const cause = "const void *cause";
  const event = `const ${names.fixed.eventType} *event`;

  const actions = (what: string, stepsOf: (node: Node) => Step[], first?: string): string => {
    const owners = nodes.filter((node) => stepsOf(node).length > 0);
    if (owners.length === 0 && !first) return "NULL";
    return define("void", printer.own(what), fromEngine(cause), (code) => {
      const run = (node: Node) => () => {
        printer.steps(code, stepsOf(node));
        code.line("break;");
      };
      if (first) code.line(first);
      const cases = owners.map((node): Case => [printer.node(node), run(node)]);
      if (cases.length > 0) switchOn(code, "node", cases, "break;");
    });
  };

  /** A function for each state that has such transitions, and one that picks among those. */
  const transitions = (what: string, writer: (node: Node) => ((code: Code) => void) | undefined): string => {
    const [own, given, passed] =
      what === "expire" ? ["size_t timer", "size_t timer", "timer"] : [event, cause, "event"];
    const each = nodes.filter(writer).map((node) => {
      const name = node.parent ? printer.own(what, "in", node.state.name) : printer.own(what, "anywhere");
      return { node, name: define("bool", name, [`${names.fixed.type} *m`, own], writer(node)!) };
    });
    if (each.length === 0) return "NULL";
    return define("bool", printer.own(what), fromEngine(given), (code) => {
      const cases = each.map(({ node, name }): Case => [
        printer.node(node),
        () => code.line(`return ${name}(m, ${passed});`),
      ]);
      switchOn(code, "node", cases, "return false;");
    });
  };

  const selecting = (subject: string, choices: [string, Branch[]][]): ((code: Code) => void) | undefined => {
    const cases = (code: Code): Case[] =>
      choices.map(([label, branches]) => [label, () => printer.branches(code, branches)]);
    return choices.length === 0 ? undefined : (code) => switchOn(code, subject, cases(code), "return false;");
  };

  const callbacks = {
    run_entry: actions("entry", (node) => node.entry, `m->state = ${printer.states}[m->core.leaf];`),
    run_exit: actions("exit", (node) => node.exit),
    handle: transitions("handle", ({ on }) =>
      selecting(
        "event->kind",
        on.map((item) => [names.event(item.event), item.branches]),
      ),
    ),
    expire: transitions("expire", ({ timers }) =>
      selecting(
        "timer",
        timers.map((timer) => [printer.slots.get(timer)!, timer.branches]),
      ),
    ),
    always: transitions("always", ({ always }) =>
      always.length === 0 ? undefined : (code) => printer.branches(code, always),
    ),
  };
  return { callbacks, functions };
}
