import type { AnyStruct, Fields, ValueOfFields } from "./containers.ts";
import type { AnyEnum, AnyMessage } from "./definitions.ts";
import type { Describes, Given, Infer } from "./type.ts";

/** Each event has fields of its own, or those of a message or a struct. */
export interface Events {
  readonly [name: string]: Fields | AnyMessage | AnyStruct;
}

type Payload<E> = E extends Describes<unknown> ? Infer<E> : E extends Fields ? ValueOfFields<E> : never;
type OneOrMore<T> = T | readonly T[];

/** What the states of one machine may refer to. */
export interface Scope {
  context: object;
  events: object;
  action: string;
  guard: string;
}

/** Every object seems to have `constructor` and `toString`, which must not count as wrong values for such keys. */
type Inherited<Name> = Name extends keyof typeof Object.prototype ? (typeof Object.prototype)[Name] : never;

/** In a call such as `members.map(...)`, TypeScript has inferred nothing yet. The generator still checks the function. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Uninferred = { readonly context: any; readonly event: any };

/** Keeps the member in `() => ({ mode: "Off" })` from widening to a string, which happens before the context is inferred. */
type KeepsLiterals = { readonly [name: string]: "" };

/** What an inline guard or assignment is given. Only a transition under `on` has an event. */
export type Inputs<S extends Scope, Event> = unknown extends Event
  ? Uninferred
  : [Event] extends [undefined]
    ? { readonly context: Readonly<S["context"]> }
    : { readonly context: Readonly<S["context"]>; readonly event: Given<Event> };

export interface Effects<S extends Scope, Event> {
  /** New values for some of the context, all computed from the old ones. It runs before `actions`. */
  assign?:
    | ((
        inputs: Inputs<S, Event>,
      ) => { [Name in keyof S["context"]]?: S["context"][Name] | Inherited<Name> } | KeepsLiterals)
    | {
        readonly [Name in keyof S["context"]]?:
          S["context"][Name] | ((inputs: Inputs<S, Event>) => S["context"][Name]) | Inherited<Name>;
      };
  /** Callbacks from the machine's `actions`, called in this order. */
  actions?: OneOrMore<S["action"]>;
}

export interface TransitionOptions<S extends Scope, Event> extends Effects<S, Event> {
  /** A sibling ("Idle", "Menu.Rules"), a child (".Rules"), or any state by its name or id ("#Rules"). */
  target?: string;
  /** An inline test, or a name from the machine's `guards`. All of a list must hold. */
  guard?: OneOrMore<S["guard"] | ((inputs: Inputs<S, Event>) => boolean)>;
  /** Exits and enters this state again even though the target is the state itself, or lies within it. */
  reenter?: boolean;
}

/** Of a list, the first whose guard holds is taken. */
export type Transitions<S extends Scope, Event> = OneOrMore<string | TransitionOptions<S, Event>>;

export interface Behaviour<S extends Scope> {
  /** Lets any transition name this state as "#id". */
  id?: string;
  entry?: OneOrMore<S["action"]> | Effects<S, undefined>;
  exit?: OneOrMore<S["action"]> | Effects<S, undefined>;
  on?: { readonly [Name in keyof S["events"]]?: Transitions<S, Payload<S["events"][Name]>> | Inherited<Name> };
  /** Timers that start on entry and stop on exit. A key is milliseconds, or a name from the machine's `delays`. */
  after?: { readonly [delay: string]: Transitions<S, undefined> };
  /** Taken without an event, as soon as its guard holds. */
  always?: Transitions<S, undefined>;
}

export interface StateOptions<S extends Scope> extends Behaviour<S> {
  /** The child that is entered first. */
  initial?: string;
  states?: { readonly [name: string]: StateOptions<S> };
  /** Makes this a target that stands for wherever its parent was when it was last left. */
  type?: "history";
  /** "shallow", the default, remembers the parent's child. "deep" remembers the leaf. */
  history?: "shallow" | "deep";
  /** Where a history state leads until it has something to remember. The default is the parent's `initial`. */
  target?: string;
}

/** What a machine declares, from which the types in its states are inferred. */
interface Declarations<C, E, A, G, State> {
  /** An enum to use as the machine's state. Its members must be the leaf states. */
  state?: State & AnyEnum;
  /** Integers, bools and enums, each with a `.default()` to start from. */
  context?: C;
  events?: E;
  /** The names of callbacks that the application supplies. */
  actions?: readonly A[];
  /** The names of tests that the application supplies. */
  guards?: readonly G[];
}

interface Root<S extends Scope> extends Behaviour<S> {
  /** Delays for `after`, in milliseconds. A function is computed when its state is entered. */
  delays?: { readonly [name: string]: number | ((inputs: Inputs<S, undefined>) => number) };
  /** How many events that actions send can wait at once: 1 to 255. The default is 4. */
  queue?: number;
  initial: string;
  states: { readonly [name: string]: StateOptions<S> };
}

export type MachineOptions<
  C extends Fields,
  E extends Events,
  A extends string,
  G extends string,
  State,
> = Declarations<C, E, A, G, State> & NoInfer<Root<{ context: ValueOfFields<C>; events: E; action: A; guard: G }>>;
