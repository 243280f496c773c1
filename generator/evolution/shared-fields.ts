import { typeDigest } from "../model/fingerprint.ts";
import type { StructType, Type } from "../model/types.ts";
import { pairArms } from "./match/choices.ts";
import { pairFields } from "./match/structs.ts";

/** The current struct without the fields, at any depth, that an older one lacks. A save by it leaves those alone. */
export function sharedFields(oldRoot: StructType, currentRoot: StructType): StructType {
  const known = new Map<Type, Map<Type, Type>>();
  function shared(old: Type, current: Type): Type {
    if (typeDigest(old) === typeDigest(current)) return current;
    const results = known.get(current) ?? known.set(current, new Map()).get(current)!;
    if (!results.has(old)) results.set(old, narrowed(old, current));
    return results.get(old)!;
  }
  function narrowed(old: Type, current: Type): Type {
    if ("item" in old && "item" in current) return { ...current, item: shared(old.item, current.item) };
    if ("value" in old && "value" in current) return { ...current, value: shared(old.value, current.value) };
    if (old.kind === "union" && current.kind === "union") {
      const { oldOf } = pairArms(old, current);
      const arms = current.arms.map((arm) => {
        const was = oldOf.get(arm)?.type;
        return was && arm.type ? { ...arm, type: shared(was, arm.type) } : arm;
      });
      return { ...current, arms };
    }
    if (old.kind !== "struct" || current.kind !== "struct") return current;
    const { oldOf } = pairFields(old, current);
    const fields = current.fields.filter((field) => oldOf.has(field));
    return {
      ...current,
      fields: fields.map((field) => ({ ...field, type: shared(oldOf.get(field)!.type, field.type) })),
    };
  }
  return shared(oldRoot, currentRoot) as StructType;
}
