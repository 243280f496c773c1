import { clearingName, type Arm, type Field, type Member, type Type } from "./types.ts";
import { own } from "./values.ts";

/** A struct's fields, an enum's members or a union's arms. */
export function membersOf(type: Type): (Field | Member | Arm)[] {
  return type.kind === "struct" ? type.fields : type.kind === "enum" ? type.members : "arms" in type ? type.arms : [];
}

/** They may be stated on the owner, on the member's type, or inside its `optional`. */
export function formerNamesOf(owner: Type, member: Field | Member | Arm): string[] {
  const type = "type" in member ? member.type : null;
  const inner = type?.kind === "optional" ? type.value : undefined;
  return [own(owner.formerMembers, member.name), type?.formerly, inner?.formerly].flatMap((names) => names ?? []);
}

/** The names that a type says are gone for good. */
export function removedNamesOf(type: Type): string[] {
  if (type.kind !== "struct") return type.removedMembers ?? [];
  const names = Object.keys((type.partialOf ?? type).removed ?? {});
  return type.partialOf ? [...names, ...names.map(clearingName)] : names;
}
