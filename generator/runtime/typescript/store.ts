/** A value that changes. Svelte's `$store` and React's `useSyncExternalStore` take it as it is. */
export interface WireStore<T> {
  /** The same object, until the value changes. */
  readonly get: () => T;
  /** Calls back at once, and then after each change. Returns a function that ends the subscription. */
  readonly subscribe: (listener: (value: T) => void) => () => void;
}

/** `tell` runs a listener, and deals with what it throws. */
function wireStore<T>(value: T, tell: (call: () => unknown) => void): [WireStore<T>, set: (value: T) => void] {
  const listeners = new Set<() => void>();
  const subscribe = (listener: (value: T) => void): (() => void) => {
    const call = (): void => tell(() => listener(value));
    listeners.add(call);
    call();
    return () => void listeners.delete(call);
  };
  const set = (next: T): void => {
    if (next === value) return;
    value = next;
    for (const call of [...listeners]) if (listeners.has(call)) call();
  };
  return [{ get: () => value, subscribe }, set];
}

export { wireStore };
