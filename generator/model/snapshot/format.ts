import type { Machine } from "../machine.ts";
import type { Modifiers, Type } from "../types.ts";

/** Rises when an older wirepact would misread a snapshot. Every earlier format must stay readable. */
export const FORMAT = 2;

/** The key that holds the format, and by which a file is known to be a snapshot. */
export const FORMAT_KEY = "wirepactSnapshot";

const MODIFIERS: Record<keyof Modifiers, true> = {
  default: true,
  fallback: true,
  ignorable: true,
  writeOnly: true,
  formerly: true,
  formerMembers: true,
  removedMembers: true,
  byteOrder: true,
  bitOrder: true,
  placement: true,
};

/** Splits a type into what one use adds to it, and the rest. */
export function splitModifiers<T extends object>(type: T): { modifiers: Modifiers; bare: T } {
  const part = (wanted: boolean): object =>
    Object.fromEntries(Object.entries(type).filter(([key]) => Object.hasOwn(MODIFIERS, key) === wanted));
  return { modifiers: part(true), bare: part(false) as T };
}

/** A type with each type directly inside it replaced. Writing and reading both find them here. */
export function mapInner(
  type: object,
  convert: (inner: never, path: (string | number)[]) => unknown,
): Record<string, unknown> {
  const result: Record<string, unknown> = { ...type };
  for (const key of ["raw", "item", "value", "partialOf"]) {
    if (result[key]) result[key] = convert(result[key] as never, [key]);
  }
  for (const key of ["fields", "arms"]) {
    const slots = result[key] as { type: never | null }[] | undefined;
    if (slots)
      result[key] = slots.map((slot, i) => ({ ...slot, type: slot.type && convert(slot.type, [key, i, "type"]) }));
  }
  return result;
}

/** A machine with each type that it uses replaced. */
export function mapMachineTypes(
  machine: Machine,
  convert: (type: Type, path: (string | number)[], kind: "enum" | "struct") => unknown,
): object {
  const { state, context, events } = machine;
  return {
    ...machine,
    state: convert(state, ["state"], "enum"),
    ...(context && { context: convert(context, ["context"], "struct") }),
    events: events.map((event, i) =>
      event.type ? { ...event, type: convert(event.type, ["events", i, "type"], "struct") } : event,
    ),
  };
}
