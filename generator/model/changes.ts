// A change to synced state is a value of a type that follows from the state's. So it is encoded, bridged and judged
// like any message. docs/reference/link-protocol.md specifies these types, and releases hold them, so they can never change.
import { formerNamesOf } from "./members.ts";
import { upperFirst } from "./names.ts";
import {
  childrenOf,
  perType,
  type Arm,
  type Field,
  type NamedType,
  type StructType,
  type Type,
  type UnionType,
} from "./types.ts";

/** Whether a change replaces the whole value. */
export function isLeaf({ kind }: Type): boolean {
  return !["struct", "union", "array", "list", "optional"].includes(kind);
}

/** Without what belongs to one use of it as a field. */
function asValue({ default: _default, formerly: _formerly, ignorable: _ignorable, ...type }: Type): Type {
  return type as Type;
}

const containsIgnorable: (type: Type) => boolean = perType((type) =>
  childrenOf(type).some((inner) => inner.ignorable || containsIgnorable(inner)),
);

/** Makes the types of changes. `define` gives each a name that is free, and adds it to the protocol. */
export class ChangeTypes {
  private readonly known = new Map<string, Type>();
  private readonly define: <T extends NamedType>(type: T) => T;
  private readonly updates: ChangeTypes | undefined;

  /** With `updates`, it makes those of writes. They differ only in that no field is ignorable, so no write is dropped. */
  constructor(define: <T extends NamedType>(type: T) => T, updates?: ChangeTypes) {
    [this.define, this.updates] = [define, updates];
  }

  /** `label` names it, if the type has no name. */
  of(type: Type, label: string): Type {
    if (isLeaf(type)) return asValue(type);
    if (type.name === undefined) return this.make(type, label);
    if (this.updates && !containsIgnorable(type)) return this.updates.of(type, label);
    if (!this.known.has(type.name))
      this.known.set(type.name, this.make(type, type.name + (this.updates ? "Write" : "")));
    return this.known.get(type.name)!;
  }

  private make(type: Type, stem: string): Type {
    const { at } = type;
    const struct = (name: string, fields: Field[], removed: string[] = []): StructType => {
      const gone = removed.length > 0 && { removed: Object.fromEntries(removed.map((each) => [each, null])) };
      return this.define({ kind: "struct", name, fields, ...gone, at });
    };
    const union = (name: string, arms: Arm[]): UnionType => this.define({ kind: "union", name, arms, at });
    const optional = (member: Field, formerly: string[], ignorable: boolean | undefined): Field => {
      const value = this.of(member.type, stem + upperFirst(member.name));
      const stated = { ...(formerly.length > 0 && { formerly }), ...(ignorable && { ignorable }) };
      return { name: member.name, at: member.at, type: { kind: "optional", value, ...stated } };
    };
    const ways = (inner: Type, label: string): Arm[] => [
      { name: "Put", type: asValue(inner) },
      ...(isLeaf(inner) ? [] : [{ name: "Edit", type: this.of(inner, label) }]),
    ];
    switch (type.kind) {
      case "struct": {
        const fields = type.fields.map(({ type: field, ...rest }) =>
          optional(
            { ...rest, type: field },
            formerNamesOf(type, { ...rest, type: field }),
            !this.updates && (field.ignorable ?? (field.kind === "optional" && field.value.ignorable)),
          ),
        );
        return struct(`${stem}Change`, fields, Object.keys(type.removed ?? {}));
      }
      case "optional":
        // What stands for a value that an older side cannot hold belongs to the value, since the optional is gone.
        return union(`${stem}Change`, [
          { name: "Absent", type: null },
          ...ways({ ...(type.fallback != null && { fallback: type.fallback }), ...type.value }, `${stem}Value`),
        ]);
      case "union": {
        // An older side never sees an arm that it lacks, so it needs no edit of one.
        const edits = type.arms.flatMap((arm) =>
          arm.type ? optional({ ...arm, type: arm.type }, formerNamesOf(type, arm), true) : [],
        );
        const edit = struct(`${stem}Edit`, edits, type.removedMembers);
        return union(`${stem}Change`, [
          { name: "Put", type: asValue(type) },
          { name: "Edit", type: edit },
        ]);
      }
      case "array":
      case "list": {
        const max = type.kind === "list" ? type.max : type.length;
        const count: Type = { kind: "int", min: type.kind === "list" ? 0 : max, max };
        const index: Type = { kind: "int", min: 0, max: max - 1 };
        const rest: Field[] = isLeaf(type.item)
          ? [{ name: "value", type: asValue(type.item) }]
          : [
              { name: "from", type: { kind: "optional", value: index } },
              {
                name: "change",
                type: union(`${stem}ItemAction`, [{ name: "Keep", type: null }, ...ways(type.item, `${stem}Item`)]),
              },
            ];
        const item = struct(`${stem}Entry`, [{ name: "at", type: index }, ...rest]);
        return struct(`${stem}Change`, [
          { name: "was", type: count },
          { name: "count", type: { kind: "optional", value: count } },
          { name: "entries", type: { kind: "list", item, max } },
        ]);
      }
      default:
        throw new Error(`A ${type.kind} is a leaf.`);
    }
  }
}
