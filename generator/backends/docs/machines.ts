import type { Compiled } from "../../compile.ts";
import { type Branch, type Chart, type History, lineOf, type Node, type Step } from "../../lower/machines/chart.ts";
import { chartsOf } from "../../lower/machines/index.ts";
import { termText } from "../../lower/machines/text.ts";
import type { Named } from "../../model/machine.ts";
import { cell, code, linkTo, plain, section, table } from "./markdown.ts";

export function machinesSection({ protocol }: Compiled): string {
  return section(2, "State machines", chartsOf(protocol).map(machineSection));
}

function machineSection(chart: Chart): string {
  const { name, doc, state, context, events, actions, guards } = chart.machine;
  const callback = (kind: string) => (item: Named) => [code(item.name), kind, cell(item.doc)];
  return section(3, name, [
    doc && plain(doc),
    `Its state is a ${linkTo(state.name)}${context ? `, and its context a ${linkTo(context.name)}` : ""}.`,
    ["```mermaid", "stateDiagram-v2", ...diagram(chart), "```"].join("\n"),
    table(["State", "When", "If", "Does", "Goes to"], chart.nodes.flatMap(rowsOf)),
    table(
      ["Event", "Fields", "About"],
      events.map((event) => [code(event.name), event.type ? linkTo(event.type.name) : "", cell(event.doc)]),
    ),
    table(["Callback", "Kind", "About"], [...actions.map(callback("action")), ...guards.map(callback("guard"))]),
  ]);
}

/** Each of a state's transitions, with what sets it off. */
function transitionsOf({ on, timers, always }: Node): { when: string; branch: Branch; isElse: boolean }[] {
  const lists = [
    ...on.map(({ event, branches }) => ({ when: event.name, branches })),
    ...timers.map(({ delay, branches }) => ({ when: `after ${termText(delay)} ms`, branches })),
    { when: "always", branches: always },
  ];
  return lists.flatMap(({ when, branches }) =>
    branches.map((branch, index) => ({ when, branch, isElse: index > 0 && !branch.guard })),
  );
}

function effects(steps: Step[]): string {
  const texts = steps.flatMap((step) => {
    if (step.do === "assign") return step.values.map(({ field, value }) => `${field.name} = ${termText(value)}`);
    return step.do === "action" ? `${step.name}()` : [];
  });
  return texts.map(code).join(", ");
}

function rowsOf(node: Node): string[][] {
  const name = node.parent ? code(node.state.path.join(".")) : "any";
  const own = (when: "entry" | "exit"): string[][] =>
    effects(node[when]) ? [[name, when, "", effects(node[when]), ""]] : [];
  const transitions = transitionsOf(node).map(({ when, branch: { guard, steps, target }, isElse }) => [
    name,
    cell(when),
    guard ? code(termText(guard)) : isElse ? "otherwise" : "",
    effects(steps),
    target ? code(target.state.path.join(".")) : "",
  ]);
  return [...own("entry"), ...transitions, ...own("exit")];
}

/** Mermaid gives most punctuation a meaning, and shows a numbered entity as its character. */
const escaped = (text: string): string =>
  text.replace(/[^A-Za-z0-9 .,=!?+/()-]/gu, (char) => `#${char.codePointAt(0)};`);

/** States go by numbers, with their names as labels, since `end`, `note` and `default` are Mermaid's own words. */
function diagram({ nodes, histories }: Chart): string[] {
  const ids = new Map<Node | History, string>([...nodes, ...histories].map((place, index) => [place, `s${index}`]));
  // Mermaid draws only one loop on a state, so arrows with the same ends share one.
  const arrows = new Map<string, string[]>();
  // Nor can it join a state to one inside it. Such an arrow starts at a pseudostate, or ends at the initial leaf.
  const pseudostates = new Set<Node>();
  for (const node of nodes) {
    for (const { when, branch, isElse } of transitionsOf(node)) {
      const { guard, target } = branch;
      if (!target) continue;
      const isInward = lineOf(target.parent).includes(node);
      const end = target.is === "node" && lineOf(node.parent).includes(target) ? target.leaf : target;
      if (isInward) pseudostates.add(node);
      const ends = `${ids.get(node)}${isInward ? "any" : ""} --> ${ids.get(end)}`;
      const label = when + (guard ? ` [${termText(guard)}]` : isElse ? " [else]" : "");
      arrows.set(ends, [...(arrows.get(ends) ?? []), escaped(label)]);
    }
  }

  const inside = (node: Node): string[] => [
    ...[...node.children.values()].flatMap(declare),
    ...(pseudostates.has(node) ? [`state "(any state)" as ${ids.get(node)}any`] : []),
    `[*] --> ${ids.get(lineOf(node.leaf).find(({ parent }) => parent === node)!)}`,
  ];
  const declare = (place: Node | History): string[] => {
    const { path, history } = place.state;
    const head = `state "${escaped(path.at(-1)! + (history ? ` (${history} history)` : ""))}" as ${ids.get(place)}`;
    if (place.is === "history" || place.children.size === 0) return [head];
    return [`${head} {`, ...inside(place).map((line) => `  ${line}`), "}"];
  };
  const drawn = [...arrows].map(([ends, labels]) => `${ends}: ${labels.join("<br>")}`);
  return [...inside(nodes[0]!), ...drawn].map((line) => `  ${line}`);
}
