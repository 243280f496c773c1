import { integerOf, numberValue } from "../../codec/numbers.ts";
import { selectionOf } from "../../model/can.ts";
import { rangeOf } from "../../model/integers.ts";
import type { Type } from "../../model/types.ts";
import type { Example, PathStep } from "../change.ts";
import { leastValue } from "../values.ts";
import { keepSelected } from "./selectors.ts";

/** How one candidate is filled in. */
export interface Style {
  /** Which of `count` values the nth choice takes. */
  pick(nth: number, count: bigint): bigint;
  /** The items in a list that has room for them. With none, optionals are absent too. */
  items: number;
}

/** A place that a candidate must have, and the value to put there if the change has an example. */
export interface Focus {
  path: PathStep[];
  example?: Example;
}

const counting = (shift: number, items: number): Style => ({ pick: (nth, n) => BigInt(nth >> shift) % n, items });

/** Multiplying by a large odd number scatters neighbours, and is the same on every machine. */
const scattered = (salt: number): Style => ({
  pick: (nth, count) => (((BigInt(nth * 8 + salt) * 0x9e3779b97f4a7c15n) % 2n ** 64n) * count) >> 64n,
  items: 2,
});

/** The plainest come first. Between them, the counting styles tell apart any two of eight neighbouring bools. */
export const STYLES: Style[] = [
  counting(0, 1),
  counting(1, 1),
  counting(2, 1),
  { pick: () => 0n, items: 0 },
  { pick: (_, count) => count - 1n, items: 1 },
  counting(0, 0),
  ...[1, 2, 3].map(scattered),
];

/** An array's later items add nothing to tell by. */
const DISTINCT_ITEMS = 3;

/** A value of a type, in the form that generated TypeScript uses. */
export function candidate(root: Type, style: Style, focus?: Focus): unknown {
  const example = focus?.example;
  let choices = 0;
  const pick = (count: bigint | number): bigint => style.pick(++choices, BigInt(count));

  /** `path` is what remains of the way to the focus, or undefined off that way. */
  function fill(type: Type, path: PathStep[] | undefined): unknown {
    if (path?.length === 0 && example && "value" in example) return example.value;
    const [step, ...rest] = path ?? [];
    const named = typeof step === "object" ? ("field" in step ? step.field : step.arm) : undefined;
    const items = path ? Math.max(style.items, 1) : style.items;
    const item = (inner: Type, index: number): unknown => fill(inner, step && index === 0 ? rest : undefined);
    switch (type.kind) {
      case "bool":
        return pick(2) === 1n;
      case "int":
      case "uint":
      case "sint":
      case "scaled": {
        // Counting starts at zero where it can, since small numbers read best.
        const { min, max } = rangeOf(integerOf(type));
        const count = max - min + 1n;
        return numberValue(type, min + (((min < 0n && max > 0n ? -min : 0n) + pick(count)) % count));
      }
      case "float":
        return Number(pick(100)) * 1.5;
      case "enum":
        return type.members[Number(pick(type.members.length))]!.name;
      case "text":
        return String.fromCharCode(...Array.from({ length: Math.min(items, type.max) }, () => 97 + Number(pick(26))));
      case "bytes":
        return Uint8Array.from({ length: Math.min(items, type.max) }, () => Number(pick(256)));
      case "list":
        return Array.from({ length: Math.min(items, type.max) }, (_, index) => item(type.item, index));
      case "array": {
        const least = leastValue(type.item);
        return Array.from({ length: type.length }, (_, i) => (i < DISTINCT_ITEMS ? item(type.item, i) : least));
      }
      case "optional":
        return items > 0 || selectionOf(type) ? fill(type.value, path) : undefined;
      case "struct": {
        const fields = new Map(
          type.fields.map(({ name, type: inner }) => [name, fill(inner, name === named ? rest : undefined)]),
        );
        keepSelected(type, fields, named, example && "selector" in example ? example.selector : undefined);
        return Object.fromEntries([...fields].filter(([, value]) => value !== undefined));
      }
      case "union": {
        const arm = type.arms.find(({ name }) => name === named) ?? type.arms[Number(pick(type.arms.length))]!;
        return arm.type ? { kind: arm.name, value: fill(arm.type, step && rest) } : { kind: arm.name };
      }
    }
  }

  return fill(root, focus?.path);
}
