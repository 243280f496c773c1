import { type History, lineOf, type Node } from "../../lower/machines/chart.ts";
import { lowerMachine } from "../../lower/machines/index.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostics/index.ts";
import type { Machine } from "../../model/machine.ts";
import type { Protocol } from "../../model/protocol.ts";
import { checkContext, checkHidden, checkLeaves, checkMachineNames, checkQueue } from "./declaration.ts";
import { checkLoops } from "./loops.ts";

export function checkMachines({ machines = [] }: Protocol): Diagnostic[] {
  return machines.flatMap(checkMachine);
}

function checkMachine(machine: Machine): Diagnostic[] {
  const context = [...checkContext(machine)];
  const declared = [checkMachineNames, checkQueue, checkLeaves, checkHidden].flatMap((check) => [...check(machine)]);
  if (context.length > 0) return [...context, ...declared];

  const { chart, diagnostics, targets } = lowerMachine(machine);
  const stranded = targets ? unreachable(chart.nodes, targets) : [];
  return [
    ...declared,
    ...diagnostics,
    ...stranded.map(({ state }) => diagnostic("unreachable-state", state.at, { state: state.path.join(".") })),
    ...(diagnostics.length === 0 ? checkLoops(chart) : []),
  ];
}

/** The outermost states that nothing leads to, whatever the guards say. */
export function unreachable(nodes: Node[], targets: Map<Node, (Node | History)[]>): Node[] {
  const reached = new Set(lineOf(nodes[0]!.leaf));
  const resumed = new Set<Node | undefined>();
  const enter = ({ leaf }: Node): void => lineOf(leaf).forEach((node) => reached.add(node));
  // A set's loop also visits what is added on the way.
  for (const node of reached) {
    if (resumed.has(node.parent)) enter(node);
    for (const target of targets.get(node)!) {
      enter(target.is === "node" ? target : target.first);
      // Shallow history enters a child that has been active, but by that child's initial state.
      if (target.state.history !== "shallow" || resumed.has(target.parent)) continue;
      resumed.add(target.parent);
      for (const child of target.parent!.children.values()) if (child.is === "node" && reached.has(child)) enter(child);
    }
  }
  return nodes.filter((node) => !reached.has(node) && reached.has(node.parent!));
}
