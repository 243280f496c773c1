// What generated machines share. It mirrors runtime/c/support/wp_engine.h.

import { outOfRange, WireError, wrongType } from "./codec.ts";

/** A running machine. `now` is the caller's time in milliseconds, which is taken modulo 2^32. */
export interface RunningMachine<State, Compound, Context, Event> {
  readonly state: State;
  /** Each assignment replaces this object, so an earlier one can be kept and compared. */
  readonly context: Readonly<Context>;
  /** The time of the latest step: for a timer, its deadline. */
  readonly now: number;
  /**
   * Fires the timers that were due before `now`, then handles the event. One that an action sends waits until the step
   * is over. If the queue is full, the action gets false, and the outermost call throws QUEUE_FULL when it is done.
   */
  send(event: Event, now: number): boolean;
  /** Fires each timer that is due by `now`, as of its own deadline. */
  tick(now: number): void;
  /** When to tick next, modulo 2^32. Undefined if no timer runs. */
  nextDeadline(): number | undefined;
  isIn(state: State | Compound): boolean;
  /** The same object, until the state or the context changes. With `subscribe`, it makes the machine a store. */
  readonly get: () => { state: State; context: Readonly<Context> };
  /** Calls back at once, and after each `send` or `tick` that took a transition. The result ends the subscription. */
  readonly subscribe: (listener: (snapshot: { state: State; context: Readonly<Context> }) => void) => () => void;
}

/** One state. A function that looks for a transition returns whether it took one. */
export interface ChartNode<State, Event, Run> {
  parent?: string;
  /** The leaf that entering it leads to. */
  leaf: State;
  entry?(m: Run, event: Event | undefined): void;
  exit?(m: Run, event: Event | undefined): void;
  handle?(m: Run, event: Event): boolean;
  expire?(m: Run, timer: number, event: undefined): boolean;
  always?(m: Run, event: Event | undefined): boolean;
}

export interface MachineChart<State extends string, Context, Event, Hooks> {
  context: Context;
  queue: number;
  history: string[];
  /** The actions and guards that it calls. */
  hooks: (keyof Hooks & string)[];
  onTransition: keyof Hooks;
  /** Throws unless the event is known and its fields are in range. */
  check(event: Event): void;
  /** By name. The machine itself is "#". */
  nodes: Record<string, ChartNode<State, Event, MachineRun<State, Context, Event, Hooks>>>;
}

export function checkEventInteger(value: unknown, path: string, min: number, max: number): void {
  if (!Number.isInteger(value)) throw wrongType(path, "an integer");
  if ((value as number) < min || (value as number) > max) throw outOfRange(path, min, max);
}

export function checkEventBool(value: unknown, path: string): void {
  if (typeof value !== "boolean") throw wrongType(path, "true or false");
}

export function checkEventMember(
  value: unknown,
  path: string,
  members: readonly unknown[],
  code: WireError["code"],
): void {
  if (!members.includes(value)) throw new WireError(code, path);
}

export function checkEventLength(value: unknown, path: string, max: number): void {
  if (!Number.isInteger(value)) throw wrongType(path, "an array");
  if ((value as number) > max) throw new WireError("TOO_LONG", path);
}

/** A waiting event must not change when its sender reuses the object. */
export function copyOfEvent<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return new Uint8Array(value) as T;
  if (Array.isArray(value)) return value.map(copyOfEvent) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOfEvent(item)])) as T;
}

export class MachineRun<State extends string, Context, Event, Hooks> {
  state: State;
  context: Context;
  now: number;
  readonly history: string[];
  readonly timers: ({ owner: string; deadline: number } | undefined)[] = [];
  private readonly chart: MachineChart<State, Context, Event, Hooks>;
  private readonly hooks: Hooks;
  private readonly waiting: Event[] = [];
  private readonly listeners = new Set<(snapshot: { state: State; context: Context }) => void>();
  /** What went wrong during a call. The first is thrown at its end, so that no step is left half done. */
  private failures: unknown[] = [];
  private snapshot: { state: State; context: Context } | undefined;
  private busy = false;
  private moved = false;

  constructor(chart: MachineChart<State, Context, Event, Hooks>, hooks: Hooks, now: number) {
    // Every object inherits functions such as `toString`, which do not count.
    const missing = chart.hooks.find(
      (name) => typeof hooks?.[name] !== "function" || hooks[name] === ({} as Hooks)[name],
    );
    if (missing) throw new WireError("MISSING_HOOK", missing);
    this.chart = chart;
    this.hooks = hooks ?? ({} as Hooks);
    this.state = this.node("#").leaf;
    this.context = { ...chart.context };
    this.history = [...chart.history];
    this.now = this.wrapped(now);
    this.run(() => {
      this.enter(undefined, "#", undefined);
      this.settle(undefined);
    });
  }

  send(event: Event, now: number): boolean {
    this.chart.check(event);
    if (this.busy) {
      const fits = this.waiting.length < this.chart.queue;
      if (fits) this.waiting.push(copyOfEvent(event));
      else this.failures.push(new WireError("QUEUE_FULL"));
      return fits;
    }
    const time = this.wrapped(now);
    this.run(() => {
      this.advance(time - 1, time);
      this.waiting.push(event);
    });
    return true;
  }

  tick(now: number): void {
    const time = this.wrapped(now);
    if (!this.busy) this.run(() => this.advance(time, time));
  }

  nextDeadline(): number | undefined {
    return this.timers[this.nextTimer()]?.deadline;
  }

  isIn(state: string): boolean {
    return this.active().includes(state);
  }

  readonly get = (): { state: State; context: Context } => {
    const { state, context, snapshot } = this;
    const isSame = ([name, value]: [string, unknown]): boolean => snapshot!.context[name as keyof Context] === value;
    return snapshot?.state === state && Object.entries(context as object).every(isSame)
      ? snapshot
      : (this.snapshot = { state, context });
  };

  readonly subscribe = (listener: (snapshot: { state: State; context: Context }) => void): (() => void) => {
    listener(this.get());
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Exits the states below `within`, innermost first. */
  leave(within: string | undefined, event: Event | undefined): void {
    for (const name of this.active(within)) this.node(name).exit?.(this, event);
  }

  /** Enters the states below `within`, outermost first, through `target` and down to a leaf. */
  enter(within: string | undefined, target: string, event: Event | undefined): void {
    this.state = this.node(target).leaf;
    for (const name of this.active(within).reverse()) this.node(name).entry?.(this, event);
  }

  assign(compute: (context: Context) => object): void {
    // JavaScript's integer arithmetic can give -0, which C does not have.
    const values = Object.entries(compute(this.context)).map(([name, value]) => [name, value === 0 ? 0 : value]);
    this.context = { ...this.context, ...Object.fromEntries(values) };
  }

  /** Calls an action. If it throws, the step goes on. */
  call(name: keyof Hooks, ...args: unknown[]): void {
    this.attempt(() => this.holds(name, ...args));
  }

  /** Calls a guard. If it throws, no transition is taken: a later one must not win for want of an answer. */
  holds(name: keyof Hooks, ...args: unknown[]): boolean {
    return Boolean((this.hooks[name] as (...all: unknown[]) => unknown)(this, ...args));
  }

  startTimer(slot: number, owner: string, delay: number): void {
    this.timers[slot] = { owner, deadline: (this.now + delay) >>> 0 };
  }

  /** The active states below `within`, innermost first. */
  active(within?: string): string[] {
    const names: string[] = [];
    for (let name: string | undefined = this.state; name && name !== within; name = this.node(name).parent)
      names.push(name);
    return names;
  }

  private node(name: string): ChartNode<State, Event, MachineRun<State, Context, Event, Hooks>> {
    return this.chart.nodes[name]!;
  }

  private wrapped(now: number): number {
    if (!Number.isFinite(now)) throw wrongType("now", "a number of milliseconds");
    return now >>> 0;
  }

  private attempt(callback: () => unknown): unknown {
    try {
      return callback();
    } catch (error) {
      this.failures.push(error);
      return false;
    }
  }

  private run(work: () => void): void {
    this.busy = true;
    this.attempt(() => {
      work();
      this.drain();
    });
    const { failures, moved } = this;
    this.busy = this.moved = false;
    this.failures = [];
    for (const listener of moved ? [...this.listeners] : []) {
      try {
        if (this.listeners.has(listener)) listener(this.get());
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  /** Offers something to some states in turn, until one takes a transition. */
  private offer(
    names: string[],
    event: Event | undefined,
    take: (node: ReturnType<typeof this.node>) => unknown,
  ): boolean {
    const from = this.state;
    if (!this.attempt(() => names.some((name) => take(this.node(name))))) return false;
    this.moved = true;
    if (this.hooks[this.chart.onTransition]) this.call(this.chart.onTransition, from, this.state, event);
    return true;
  }

  private settle(event: Event | undefined): void {
    while (this.offer(this.active(), event, (node) => node.always?.(this, event)));
  }

  private drain(): void {
    while (this.waiting.length > 0) {
      const event = this.waiting.shift()!;
      this.offer(this.active(), event, (node) => node.handle?.(this, event));
      this.settle(event);
    }
  }

  /** The slot of the timer that is due first, or -1. Of two that are due together, the older. */
  private nextTimer(): number {
    const waits = Array.from(this.timers, (timer) => (timer ? (timer.deadline - this.now) >>> 0 : Infinity));
    const least = Math.min(...waits);
    return least === Infinity ? -1 : waits.indexOf(least);
  }

  /** Moves the time on to `now`, firing the timers that are due by `last`. */
  private advance(last: number, now: number): void {
    for (let slot = this.nextTimer(); slot >= 0; slot = this.nextTimer()) {
      const { owner, deadline } = this.timers[slot]!;
      if (((last - deadline) | 0) < 0) break;
      this.timers[slot] = undefined;
      this.now = deadline;
      this.offer([owner], undefined, (node) => node.expire?.(this, slot, undefined));
      this.settle(undefined);
      this.drain();
    }
    this.now = now;
  }
}
