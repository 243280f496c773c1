import { clearingName, type Arm, type Field, type Member, type Type } from "../../model/types.ts";
import { own } from "../../model/values.ts";

export interface Pairing<Old, Current> {
  /** For each of the current members that the older side has, that member. */
  oldOf: Map<Current, Old>;
  currentOf: Map<Old, Current>;
  /** The current members that name the same former member as an earlier one does. */
  rivals: { first: Current; second: Current; formerName: string }[];
}

/** A machine's state keeps its path when another state makes its name longer. */
type Named = Pick<Member, "name" | "path">;

/**
 * Pairs members by name. A former name applies where the older side lacks the current name. It takes that old member
 * from any current one that has the name now, which may then turn to a former name of its own.
 */
export function pairByName<Old extends Named, Current extends Named>(
  olds: Old[],
  currents: Current[],
  formerNames: (member: Current) => string[],
): Pairing<Old, Current> {
  const oldByName = new Map(olds.map((member) => [member.name, member]));
  const oldByPath = new Map(olds.flatMap((member) => (member.path ? [[member.path, member]] : [])));
  const currentByName = new Map(currents.map((member) => [member.name, member]));
  const currentOf = new Map<Old, Current>();
  const rivals: Pairing<Old, Current>["rivals"] = [];
  // A set's loop also visits what is added on the way.
  const lacking = new Set(currents.filter(({ name }) => !oldByName.has(name)));
  for (const member of lacking) {
    const old = formerNames(member).flatMap((name) => oldByName.get(name) ?? [])[0] ?? oldByPath.get(member.path ?? "");
    if (!old) continue;
    const first = currentOf.get(old);
    if (first) rivals.push({ first, second: member, formerName: old.name });
    else currentOf.set(old, member);
    if (currentByName.has(old.name)) lacking.add(currentByName.get(old.name)!);
  }
  for (const member of currents) if (!lacking.has(member)) currentOf.set(oldByName.get(member.name)!, member);
  return { currentOf, oldOf: new Map([...currentOf].map(([old, member]) => [member, old])), rivals };
}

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
