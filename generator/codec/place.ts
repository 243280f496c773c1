import { perType, type EnumType, type Type, type UnionType } from "../model/types.ts";
import { width } from "../model/integers.ts";
import type { Expr } from "./ir.ts";
import type { Step } from "./shape.ts";

export type Route =
  | { to: "root" }
  | Step
  | { to: "item"; index: Expr }
  /** The value of an optional. */
  | { to: "value" }
  /** Which arm a union holds. */
  | { to: "kind" }
  /** Something that an old layout has, and the current value does not. */
  | { to: "skipped"; name: string | undefined };

/** The arms of a union, as an enum of the same name. */
export const kindsOf = perType((type): EnumType => {
  const { name, arms } = type as UnionType;
  const members = arms.map((arm, value) => ({ name: arm.name, value, ...(arm.doc ? { doc: arm.doc } : {}) }));
  return { kind: "enum", name, bits: width(arms.length - 1), members };
});

const partsByName = perType((type) => {
  const parts = type.kind === "struct" ? type.fields : type.kind === "union" ? type.arms : [];
  return new Map(parts.map((part) => [part.name, part.type]));
});

/** A field, item or arm of the value that a function reads or writes. Asking twice for a field or an arm gives the same object. */
export class Place {
  readonly type: Type;
  readonly route: Route;
  readonly parent: Place | undefined;
  /** Whether it is outside the value: a decoder drops what it reads here, and an encoder writes constants. */
  readonly skipped: boolean;
  private readonly children = new Map<string, Place>();

  constructor(type: Type, route: Route = { to: "root" }, parent?: Place) {
    this.type = type;
    this.route = route;
    this.parent = parent;
    this.skipped = route.to === "skipped" || (parent?.skipped ?? false);
  }

  step(step: Step): Place {
    return this.child(step.name, partsByName(this.type).get(step.name)!, step);
  }

  field(name: string): Place {
    return this.step({ to: "field", name });
  }

  arm(name: string): Place {
    return this.step({ to: "arm", name });
  }

  /** Whether an arm of this union has a value. */
  hasValue(arm: string): boolean {
    return Boolean(partsByName(this.type).get(arm));
  }

  kind(): Place {
    return this.child("(kind)", kindsOf(this.type), { to: "kind" });
  }

  value(): Place {
    if (this.type.kind !== "optional") throw new Error(`A ${this.type.kind} is not an optional.`);
    return this.child("(value)", this.type.value, { to: "value" });
  }

  item(index: Expr): Place {
    if (this.type.kind !== "array" && this.type.kind !== "list") throw new Error(`A ${this.type.kind} has no items.`);
    return new Place(this.type.item, { to: "item", index }, this);
  }

  skip(type: Type, name?: string): Place {
    return new Place(type, { to: "skipped", name }, this);
  }

  /** The path that an error carries, such as "cells[3].state". */
  path(show: (index: Expr) => string): string {
    const before = this.parent?.path(show) ?? "";
    const dotted = (name: string | undefined): string => [before, name].filter(Boolean).join(".");
    switch (this.route.to) {
      case "root":
      case "value":
        return before;
      case "field":
      case "skipped":
        return dotted(this.route.name);
      case "arm":
        return dotted("value");
      case "kind":
        return dotted("kind");
      case "item":
        return `${before}[${show(this.route.index)}]`;
    }
  }

  /** The field or arm that it belongs to, as a name for a variable. */
  get name(): string {
    const { route } = this;
    if (route.to === "item" || route.to === "kind") return route.to;
    return ("name" in route && route.name) || (this.parent?.name ?? "value");
  }

  private child(key: string, type: Type, route: Route): Place {
    if (!this.children.has(key)) this.children.set(key, new Place(type, route, this));
    return this.children.get(key)!;
  }
}

/** The most items or bytes that a list, `bytes` or `text` holds. */
export function capacityOf(place: Place): number {
  const { type } = place;
  if (type.kind !== "list" && type.kind !== "bytes" && type.kind !== "text") throw new Error("Not a list.");
  return type.max;
}

/** A layout that an external format states and that no decoder could follow. The checks turn it into a diagnostic. */
export class LayoutError extends Error {
  readonly place: Place;
  readonly fix: string;

  constructor(place: Place, cause: string, fix: string) {
    super(cause);
    this.place = place;
    this.fix = fix;
  }
}
