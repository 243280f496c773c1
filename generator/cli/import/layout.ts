// Decides which messages and signals of a DBC file a declaration can hold.
import {
  canKey,
  excludeEachOther,
  joinedRanges,
  maskOf,
  MOST_CAN_BYTES,
  MOST_SELECTOR_BITS,
  offsetOf,
} from "../../model/can.ts";
import type { Selection } from "../../model/wire-forms.ts";
import type { Dbc, DbcMessage, Note, Signal } from "./parse.ts";

export interface KeptSignal {
  signal: Signal;
  selector?: KeptSignal;
  /** Its own selection first, and then its selector's. They name a selector by its name in the file. */
  when: Selection[];
  mask: bigint;
}

export interface KeptMessage {
  message: DbcMessage;
  id: number;
  extended: boolean;
  /** In the file's order, but each after its selector. */
  signals: KeptSignal[];
}

/** Editors keep the signals that no message uses in one with this name. */
const NO_MESSAGE = "VECTOR__INDEPENDENT_SIG_MSG";
const DEEPEST = 32;

export function keptMessages({ messages }: Dbc, notes: Note[]): KeptMessage[] {
  const byKey = new Map<number, DbcMessage>();
  return messages.flatMap((message) => {
    const { line, name, size } = message;
    const id = message.id % 2 ** 31;
    const extended = message.id > 0x7ff;
    const twin = byKey.get(canKey(id, extended));
    const problem =
      (name === NO_MESSAGE && "it only holds signals that are in no frame") ||
      ((id >= 2 ** 29 || message.id >= 2 ** 32) && `its id ${message.id} has more than 29 bits`) ||
      (size > MOST_CAN_BYTES && `it has ${size} bytes, and a CAN frame holds ${MOST_CAN_BYTES}`) ||
      (twin && `${twin.name}, on line ${twin.line}, has the same id`);
    if (problem) notes.push({ line, text: `The message ${name} is left out: ${problem}.` });
    if (problem) return [];
    if (extended && id === message.id)
      notes.push({
        line,
        text: `The id of ${name} is taken to have 29 bits: it is not marked so, but 11 cannot hold it.`,
      });
    byKey.set(canKey(id, extended), message);
    return { message, id, extended, signals: keptSignals(message, notes) };
  });
}

function keptSignals({ signals, size }: DbcMessage, notes: Note[]): KeptSignal[] {
  const multiplexers = signals.filter(({ isMultiplexer }) => isMultiplexer);
  const outermost = multiplexers.filter(({ when }) => !when);
  const byName = new Map(signals.toReversed().map((signal) => [signal.name, signal]));
  const judged = new Map<Signal, KeptSignal | undefined>();
  const kept: KeptSignal[] = [];

  function keep(signal: Signal, depth: number): KeptSignal | undefined {
    if (judged.has(signal)) return judged.get(signal);
    // Multiplexers that select each other find nothing here.
    judged.set(signal, undefined);
    const result = judge(signal, depth);
    if (typeof result === "string")
      return void notes.push({ line: signal.line, text: `The signal ${signal.name} is left out: ${result}.` });
    judged.set(signal, result);
    kept.push(result);
    return result;
  }

  /** Gives why it cannot be kept, if so. */
  function judge(signal: Signal, depth: number): KeptSignal | string {
    const { bits, placement } = signal;
    if (bits < 1 || bits > 64) return `it has ${bits} bits, and a field has 1 to 64`;
    if (placement.bit >= size * 8 || offsetOf(placement) + bits > size * 8)
      return `it does not fit in its message's ${size} bytes`;
    const own: KeptSignal = { signal, when: [], mask: maskOf(placement, bits) };
    if (signal.when) {
      const { field, ranges } = signal.when;
      const multiplexer = field === undefined ? (outermost.length === 1 ? outermost[0] : undefined) : byName.get(field);
      if (!multiplexer) return "the file does not say which signal is its multiplexer";
      const selector = depth < DEEPEST ? keep(multiplexer, depth + 1) : undefined;
      if (!selector) return `its multiplexer ${multiplexer.name} is left out`;
      if (multiplexer.isFloat || multiplexer.bits > MOST_SELECTOR_BITS)
        return `its multiplexer ${multiplexer.name} is no integer of up to ${MOST_SELECTOR_BITS} bits`;
      const most = 2 ** multiplexer.bits - 1;
      const possible = ranges
        .map(([from, to]): [number, number] => [from, Math.min(to, most)])
        .filter(([from, to]) => from <= to);
      if (possible.length === 0) return `its multiplexer ${multiplexer.name} cannot hold its number`;
      own.selector = selector;
      own.when = [{ field: multiplexer.name, ranges: joinedRanges(possible) }, ...selector.when];
    }
    const other = kept.find(({ mask, when }) => (mask & own.mask) !== 0n && !excludeEachOther(when, own.when));
    return other ? `it overlaps ${other.signal.name}, on line ${other.signal.line}` : own;
  }

  // Files state a group of signals once more as one wide signal. Of two that overlap, the narrower tells more.
  const rank = ({ isMultiplexer, bits }: Signal): number => (isMultiplexer ? 0 : bits);
  for (const signal of signals.toSorted((a, b) => rank(a) - rank(b))) keep(signal, 0);
  const chainOf = (last: KeptSignal | undefined): KeptSignal[] => (last ? [...chainOf(last.selector), last] : []);
  return [...new Set(signals.flatMap((signal) => chainOf(judged.get(signal))))];
}
