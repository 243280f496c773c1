import type { Range } from "../../model/integers.ts";
import type { Arithmetic, Comparison, Machine, MachineEvent, State } from "../../model/machine.ts";
import type { BoolType, EnumType, Field, IntegerType, Position } from "../../model/types.ts";

export type Scalar = BoolType | IntegerType | EnumType;

/** A value in the context, or in the event that is being handled. */
export interface Read {
  op: "read";
  /** Absent for the context. */
  event?: MachineEvent;
  fields: Field[];
  /** The count of a list, or the arm of a union, that the fields lead to. */
  property?: "length" | "kind";
  type: Scalar;
}

/** An expression whose types agree and whose every step stays in range. An integer has the values that it can take. */
export type Term = { range?: Range } & (
  | Read
  | { op: "constant"; value: number | boolean }
  | { op: "member"; name: string; type?: EnumType }
  | { op: "call"; name: string }
  | { op: Arithmetic | Comparison | "&&" | "||" | "!" | "?:"; args: Term[] }
);

export type Step =
  /** Exits states, from the active leaf up to a node that stays active. Without one, the machine itself exits too. */
  | { do: "leave"; within: Node | undefined }
  /** Enters states, from below a node that is active, through the target, down to a leaf. */
  | { do: "enter"; within: Node | undefined; target: Node | History }
  /** Every value is computed from the context as it was before the step. */
  | { do: "assign"; values: { field: Field; value: Term }[] }
  | { do: "action"; name: string }
  | { do: "start"; timer: Timer }
  | { do: "stop"; timer: Timer }
  | { do: "remember"; history: History };

/** Of several branches, the first whose guard holds is taken. Only the last may lack a guard. */
export interface Branch {
  guard?: Term;
  steps: Step[];
  target?: Node | History;
  at?: Position;
}

export interface Timer {
  owner: Node;
  /** Its key under `after`. */
  name: string;
  /** Timers that cannot run together share a slot. Of those that run, one in a lower slot was started earlier. */
  slot: number;
  delay: Term;
  branches: Branch[];
}

/** A state that can be active, or the machine itself. */
export interface Node {
  is: "node";
  state: State;
  parent: Node | undefined;
  children: Map<string, Node | History>;
  /** Where entering it ends: itself, or the leaf that the initial states lead to. */
  leaf: Node;
  entry: Step[];
  exit: Step[];
  on: { event: MachineEvent; branches: Branch[] }[];
  timers: Timer[];
  always: Branch[];
}

export interface History {
  is: "history";
  state: State;
  parent: Node;
  slot: number;
  /** What it stands for until its parent has been left. */
  first: Node;
}

/** A machine as flat steps, which both back ends print. */
export interface Chart {
  machine: Machine;
  /** The machine itself, then its states, each before its children. */
  nodes: Node[];
  histories: History[];
  timerSlots: number;
  /** For each event, the values to check on arrival, since the ranges of all terms rest on them. */
  checks: Map<MachineEvent, Read[]>;
  /** The actions and guards that some step calls. The machine does not start without them. */
  hooks: string[];
}

export const isLeaf = (node: Node): boolean => node.leaf === node;

/** A node, then each that holds it. */
export function lineOf(node: Node | undefined): Node[] {
  const line: Node[] = [];
  for (let outer = node; outer; outer = outer.parent) line.push(outer);
  return line;
}

export function branchesOf(node: Node): Branch[] {
  return [...[...node.on, ...node.timers].flatMap(({ branches }) => branches), ...node.always];
}

/** A term, and each within it. */
export function termsIn(term: Term): Term[] {
  return [term, ...("args" in term ? term.args.flatMap(termsIn) : [])];
}

export function readsIn(term: Term): Read[] {
  return termsIn(term).filter((inner) => inner.op === "read");
}

/** The fields of the context that a term depends on. */
export function contextIn(term: Term): string[] {
  return readsIn(term).flatMap(({ event, fields }) => (event ? [] : fields[0]!.name));
}
