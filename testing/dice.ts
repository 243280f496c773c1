import fc from "fast-check";
import type { Json, Type } from "../generator/model/types.ts";
import { toJson } from "../generator/model/values.ts";
import { anyValue } from "./arbitrary.ts";

/** Seeded choices. */
export class Dice {
  private state: number;
  private names = 0;

  constructor(seed: number) {
    this.state = seed;
  }

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(items: T[]): T {
    return items[this.below(items.length)]!;
  }

  draw<T>(arbitrary: fc.Arbitrary<T>): T {
    return fc.sample(fc.noBias(arbitrary), { seed: this.below(2 ** 30), numRuns: 1 })[0]!;
  }

  value(type: Type): Json {
    return toJson(this.draw(anyValue(type)));
  }

  name(): string {
    return `Fresh${++this.names}`;
  }

  shuffled<T>(items: T[]): T[] {
    return this.draw(fc.shuffledSubarray(items, { minLength: items.length }));
  }
}

/** A copy of a type with each type directly inside it changed. */
export function mapChildren(type: Type, change: (child: Type, isField: boolean) => Type): Type {
  switch (type.kind) {
    case "struct":
      return { ...type, fields: type.fields.map((field) => ({ ...field, type: change(field.type, true) })) };
    case "union":
      return { ...type, arms: type.arms.map((arm) => ({ ...arm, type: arm.type && change(arm.type, false) })) };
    case "array":
    case "list":
      return { ...type, item: change(type.item, false) };
    case "optional": {
      const value = change(type.value, false);
      return { ...type, value: value.kind === "optional" ? value.value : value };
    }
    default:
      return type;
  }
}
