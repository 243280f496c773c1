import type { Member } from "../../model/types.ts";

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
