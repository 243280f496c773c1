// Synced state as C holds it: its parts, and the bits that say which have changed.
import { isLeaf } from "../../../model/changes.ts";
import { childrenOf, perType } from "../../../model/types.ts";
import type { Arm, ArrayType, ListType, OptionalType, StructType, Type, UnionType } from "../../../model/types.ts";
import type { CNames } from "../../../naming/c.ts";

/** A list's own bit says that its items have moved. Each item that is a container has one that says it is new. */
export const strideOf = ({ item }: ListType | ArrayType): number => (isLeaf(item) ? 1 : 1 + bitsOf(item));
export const capacityOf = (type: ListType | ArrayType): number => (type.kind === "list" ? type.max : type.length);

/** How many bits tell which parts of a value have changed. An optional's or a union's own says that it is another. */
export const bitsOf: (type: Type) => number = perType((type) => {
  if (isLeaf(type)) return 1;
  if (type.kind === "struct") return childrenOf(type).reduce((all, field) => all + bitsOf(field), 0);
  if (type.kind === "list" || type.kind === "array") return 1 + capacityOf(type) * strideOf(type);
  return type.kind === "optional" && isLeaf(type.value) ? 1 : 1 + Math.max(0, ...childrenOf(type).map(bitsOf));
});

const containsSecret = perType((type) => childrenOf(type).some(holdsSecret));

export function holdsSecret(type: Type): boolean {
  return type.writeOnly === true || containsSecret(type);
}

/** A value in C. */
export class At {
  readonly type: Type;
  readonly text: string;
  private readonly names: CNames;

  constructor(type: Type, text: string, names: CNames) {
    [this.type, this.text, this.names] = [type, text, names];
  }

  get address(): string {
    return `&${this.text}`.replace(/^&\*/, "");
  }

  get count(): string {
    return this.type.kind === "array" ? String(this.type.length) : this.dot("count");
  }

  /** Of an optional. */
  get value(): At {
    return new At((this.type as OptionalType).value, this.dot("value"), this.names);
  }

  dot(member: string): string {
    return this.text.startsWith("*") ? `${this.text.slice(1)}->${member}` : `${this.text}.${member}`;
  }

  /** A field, or an arm's value. */
  part(name: string): At {
    const { type } = this as { type: StructType | UnionType };
    const members: Arm[] = type.kind === "struct" ? type.fields : type.arms;
    const inner = members.find((each) => each.name === name)!.type!;
    return new At(
      inner,
      this.dot((type.kind === "union" ? "value." : "") + this.names.member(name, inner)),
      this.names,
    );
  }

  item(index: string): At {
    const { kind, item } = this.type as ListType | ArrayType;
    return new At(item, `${kind === "list" ? this.dot("items") : this.text}[${index}]`, this.names);
  }

  kind(arm: string): string {
    return this.names.macro(this.type.name!, arm);
  }

  toString(): string {
    return this.text;
  }
}
