import type { Branch, Node, Step, Term } from "../../../lower/machines/chart.ts";
import { pathOf, termText } from "../../../lower/machines/text.ts";
import { Code, identifiersIn, indentLines } from "../../shared/code.ts";
import { INDENT } from "../context.ts";
import { isInherited, objectLiteral } from "../literals.ts";

const nameOf = (node: Node | undefined): string => (node ? `"${node.state.name || "#"}"` : "undefined");

function text(term: Term, context = "m.context"): string {
  return termText(term, {
    read: (read) => `${read.event ? "event.value" : context}.${pathOf(read)}`,
    call: (name) => `m.holds("${name}", event)`,
  });
}

/** A function's parameters, less those at the end that its body does not use. */
function parametersOf(parameters: string[], body: string): string {
  const used = identifiersIn(body.replace(/\.\w+|(?<=[{,] )\w+:/g, ""));
  const kept = parameters.slice(0, parameters.findLastIndex((name) => used.has(name)) + 1);
  return kept.map((name) => (used.has(name) ? name : `_${name}`)).join(", ");
}

function stepText(step: Step): string {
  switch (step.do) {
    case "leave":
      return `m.leave(${nameOf(step.within)}, event);`;
    case "enter": {
      const { target } = step;
      return `m.enter(${nameOf(step.within)}, ${target.is === "node" ? nameOf(target) : `m.history[${target.slot}]!`}, event);`;
    }
    case "assign": {
      const values = objectLiteral(step.values.map(({ field, value }) => `${field.name}: ${text(value, "context")}`));
      return `m.assign((${parametersOf(["context"], values)}) => (${values}));`;
    }
    case "action":
      return `m.call("${step.name}", event);`;
    case "start":
      return `m.startTimer(${step.timer.slot}, ${nameOf(step.timer.owner)}, ${text(step.timer.delay)});`;
    case "stop":
      return `m.timers[${step.timer.slot}] = undefined;`;
    case "remember": {
      const { slot, state, parent } = step.history;
      return `m.history[${slot}] = ${state.history === "deep" ? "m.state" : `m.active(${nameOf(parent)}).pop()!`};`;
    }
  }
}

function printSteps(code: Code, steps: Step[]): void {
  for (const step of steps) code.line(stepText(step));
}

function printBranches(code: Code, branches: Branch[]): void {
  for (const { guard, steps } of branches) {
    const take = (): void => {
      printSteps(code, steps);
      code.line("return true;");
    };
    if (!guard) return take();
    code.block(`if (${text(guard)})`, take);
  }
  code.line("return false;");
}

export function switchOn(
  code: Code,
  subject: string,
  cases: [label: string, write: () => void][],
  otherwise: string,
): void {
  code.block(`switch (${subject})`, () => {
    for (const [label, write] of cases) {
      code.line(`case ${label}:`);
      code.indented(write);
    }
    code.line("default:");
    code.indented(() => code.line(otherwise));
  });
}

export function method(name: string, parameters: string[], write: (code: Code) => void): string {
  const code = new Code(INDENT);
  write(code);
  return `${name}(${parametersOf(parameters, String(code))}) {\n${code}\n},`;
}

/** One state, as a property of a chart's `nodes`. */
export function nodeProperty(node: Node): string {
  const { entry, exit, on, timers, always } = node;
  const selecting = (subject: string, choices: [string, Branch[]][]) => (code: Code) =>
    switchOn(
      code,
      subject,
      choices.map(([label, branches]) => [label, () => printBranches(code, branches)]),
      "return false;",
    );
  const members = [
    node.parent && `parent: ${nameOf(node.parent)},`,
    `leaf: ${nameOf(node.leaf)},`,
    entry.length > 0 && method("entry", ["m", "event"], (code) => printSteps(code, entry)),
    exit.length > 0 && method("exit", ["m", "event"], (code) => printSteps(code, exit)),
    on.length > 0 &&
      method(
        "handle",
        ["m", "event"],
        selecting(
          "event.kind",
          on.map(({ event, branches }) => [`"${event.name}"`, branches]),
        ),
      ),
    timers.length > 0 &&
      method(
        "expire",
        ["m", "timer", "event"],
        selecting(
          "timer",
          timers.map(({ slot, branches }) => [String(slot), branches]),
        ),
      ),
    always.length > 0 && method("always", ["m", "event"], (code) => printBranches(code, always)),
  ];
  const { name } = node.state;
  // TypeScript would check a state called `constructor` against the member that every object has.
  const key = isInherited(name) ? `["${name}" as string]` : name || '"#"';
  return `${key}: {\n${indentLines(members.filter(Boolean).join("\n"), INDENT)}\n},`;
}
