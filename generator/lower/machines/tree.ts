import { type Diagnostic, diagnostic } from "../../model/diagnostics/index.ts";
import type { Machine, State, Target } from "../../model/machine.ts";
import type { Position } from "../../model/types.ts";
import { type History, lineOf, type Node } from "./chart.ts";

type Destination = Node | History;

/** A machine's states, linked to each other, and the meaning of a target among them. */
export class Tree {
  readonly nodes: Node[] = [];
  readonly histories: History[] = [];
  readonly #ids = new Map<string, Destination>();
  readonly #names = new Map<string, Destination>();
  readonly #diagnostics: Diagnostic[];

  constructor(machine: Machine, diagnostics: Diagnostic[]) {
    this.#diagnostics = diagnostics;
    const open: Node[] = [];
    for (const state of machine.states) {
      const parent = open[state.path.length - 1];
      const destination = state.history ? this.#addHistory(state, parent!) : this.#addNode(state, parent);
      if (destination.is === "node") open[state.path.length] = destination;
      parent?.children.set(state.path.at(-1)!, destination);
      this.#names.set(state.name || machine.name, destination);
      if (state.id === undefined) continue;
      if (this.#ids.has(state.id)) this.#bad(state.at, `Two states have the id "${state.id}".`, "Change one.");
      else this.#ids.set(state.id, destination);
    }
    for (const node of this.nodes.toReversed()) node.leaf = this.#initialOf(node)?.leaf ?? node;
    for (const history of this.histories) history.first = this.#firstOf(history) ?? history.parent;
  }

  /** Where a transition from `source` leads. Undefined after a mistake. */
  target(source: Node, target: Target): Destination | undefined {
    const isChild = target.text.startsWith(".");
    const found = this.#follow(isChild ? source : (source.parent ?? source), target.text.slice(Number(isChild)));
    if (!found) return this.#unknown(target, source.parent ?? source, true);
    return found.parent
      ? found
      : this.#bad(target.at, "A transition cannot target the machine itself.", "Name one of its states.");
  }

  #addNode(state: State, parent: Node | undefined): Node {
    const empty = { children: new Map(), entry: [], exit: [], on: [], timers: [], always: [] };
    const node = { is: "node", state, parent, ...empty } as Omit<Node, "leaf"> as Node;
    this.nodes.push(node);
    return node;
  }

  #addHistory(state: State, parent: Node): History {
    const history: History = { is: "history", state, parent, slot: this.histories.length, first: parent };
    this.histories.push(history);
    return history;
  }

  #follow(from: Node, text: string): Destination | undefined {
    const keys = text.split(".");
    const id = text.startsWith("#") ? keys.shift()!.slice(1) : undefined;
    const start = id === undefined ? from : (this.#ids.get(id) ?? this.#names.get(id));
    return keys.reduce(
      (destination, key) => (destination?.is === "node" ? destination.children.get(key) : undefined),
      start,
    );
  }

  #initialOf(node: Node): Node | undefined {
    const { initial, name, at } = node.state;
    if (!initial) {
      const cause = `${name || "The machine"} has states inside it, but no initial one.`;
      return node.children.size > 0 ? this.#bad(at, cause, 'Add initial: "Name".') : undefined;
    }
    if (node.children.size === 0) return this.#bad(initial.at, `${name} has no states inside it.`, "Remove initial.");
    const child = node.children.get(initial.text) ?? this.#unknown(initial, node, false);
    if (child?.is !== "history") return child;
    return this.#bad(
      initial.at,
      "An initial state cannot be a history state.",
      "Target the history state from outside.",
    );
  }

  #firstOf({ state, parent }: History): Node | undefined {
    const { initial } = state;
    if (!initial) return lineOf(parent.leaf).find((node) => node.parent === parent);
    const found = this.#follow(parent, initial.text) ?? this.#unknown(initial, parent, false);
    if (!found || (found.is === "node" && lineOf(found.parent).includes(parent))) return found;
    return this.#bad(
      initial.at,
      "A history state must lead to an ordinary state within its parent.",
      "Name a sibling.",
    );
  }

  #unknown({ text, at }: Target, parent: Node, mayBeAnywhere: boolean): undefined {
    const elsewhere = mayBeAnywhere ? this.#names.get(text.split(/[.#]/).at(-1)!)?.state.name : undefined;
    const near = [...parent.children.keys()];
    this.#diagnostics.push(
      diagnostic("unknown-target", at, { target: text, meant: elsewhere && `#${elsewhere}`, near }),
    );
  }

  #bad(at: Position | undefined, cause: string, fix: string): undefined {
    this.#diagnostics.push(diagnostic("bad-machine", at, { cause, fix }));
  }
}

/**
 * The innermost state that stays active through a transition, by XState's rules. Undefined if even the machine
 * itself is entered again. A history state counts as a child of its parent, whatever it remembers.
 */
export function domainOf(source: Node, target: Destination, reenter: boolean): Node | undefined {
  const around = lineOf(target.parent);
  if (!reenter && (target === source || around.includes(source))) return source;
  return lineOf(source.parent).find((node) => around.includes(node));
}
