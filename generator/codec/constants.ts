// Constant values: the defaults that a bridge fills in, and insists on.
import { fromRaw, toRaw } from "../model/integers.ts";
import type { Json, Type, UnionType } from "../model/types.ts";
import { fromJson, own } from "../model/values.ts";
import type { Body } from "./body.ts";
import { binary, variable, type Expr } from "./ir.ts";
import type { Place } from "./place.ts";
import { memberIn } from "./scalars.ts";

type Fields = Record<string, unknown>;
type Choice = { kind: string; value?: unknown };

export function isUniform(items: unknown[]): boolean {
  return items.length > 2 && items.every((item) => isSame(item, items[0]));
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length && entries.every(([key, item]) => isSame(item, own(b as Fields, key)))
  );
}

/** A declared value as a decoder would give it: an f32 rounded to 32 bits, and a scaled number on its step. */
export function exactValue(type: Type, json: Json | undefined): unknown {
  return rounded(type, fromJson(type, json));
}

function rounded(type: Type, value: unknown): unknown {
  switch (type.kind) {
    case "float":
      return type.bits === 32 ? Math.fround(value as number) : value;
    case "scaled":
      return fromRaw(type, toRaw(type, value as number));
    case "array":
    case "list":
      return (value as unknown[]).map((item) => rounded(type.item, item));
    case "optional":
      return value === undefined ? undefined : rounded(type.value, value);
    case "struct": {
      const fields = type.fields.map(({ name, type: field }) => [name, rounded(field, own(value as Fields, name))]);
      return Object.fromEntries(fields.filter(([, item]) => item !== undefined));
    }
    case "union": {
      const { kind, value: inner } = value as Choice;
      const arm = type.arms.find(({ name }) => name === kind)?.type;
      return arm ? { kind, value: rounded(arm, inner) } : { kind };
    }
    default:
      return value;
  }
}

/** Makes an encoder refuse any other value as unsupported. */
export function expectConstant(body: Body, place: Place, value: unknown): void {
  const { type } = place;
  const refuse = (test: Expr, where = place): void => body.check(test, "UNSUPPORTED", where);
  const refuseOtherMember = (where: Place, number: number): void =>
    refuse(binary(memberIn(where), "!=", number), where);
  body.emit({ op: "take", place });
  switch (type.kind) {
    case "struct":
      return type.fields.forEach(({ name }) => expectConstant(body, place.field(name), own(value as Fields, name)));
    case "optional":
      refuse({ op: "present", place, is: value === undefined });
      return value === undefined ? undefined : expectConstant(body, place.value(), value);
    case "enum":
      return refuseOtherMember(place, type.members.find(({ name }) => name === value)!.value);
    case "union": {
      const { kind, value: inner } = value as Choice;
      refuseOtherMember(place.kind(), armPosition(type, kind));
      return place.hasValue(kind) ? expectConstant(body, place.arm(kind), inner) : undefined;
    }
    case "array":
    case "list": {
      const items = value as unknown[];
      if (type.kind === "list") {
        const count = variable("count", "size");
        body.emit({ op: "measure", variable: count, place, max: type.max });
        refuse(binary(count, "!=", items.length));
      }
      if (!isUniform(items)) return items.forEach((item, index) => expectConstant(body, place.item(index), item));
      // A loop keeps an array's length from growing the code.
      return body.repeat(items.length, 1, (index) => expectConstant(body, place.item(index), items[0]));
    }
    default:
      return refuse({ op: "equals", place, value, is: false });
  }
}

function armPosition({ arms }: UnionType, kind: string): number {
  return arms.findIndex(({ name }) => name === kind);
}
