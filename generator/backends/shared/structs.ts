import { defaultOf } from "../../model/values.ts";
import type { Protocol } from "../../model/protocol.ts";
import { childrenOf, perType, type Json, type StructType, type Type } from "../../model/types.ts";

/** The structs that have a whole default value. One that would merely be empty, such as a partial, has none. */
export function structsWithDefaults({ types }: Protocol): { type: StructType; value: Json }[] {
  return types.flatMap((type) => {
    if (type.kind !== "struct" || !declaresDefault(type)) return [];
    const value = defaultOf(type);
    return value === undefined ? [] : { type, value };
  });
}

function declaresDefault(type: Type): boolean {
  return type.default !== undefined || containsDefault(type);
}

const containsDefault: (type: Type) => boolean = perType(
  (type) => (type.kind === "struct" || type.kind === "array") && childrenOf(type).some(declaresDefault),
);

export function partials({ types }: Protocol): { patch: StructType; whole: StructType }[] {
  return types.flatMap((type) =>
    type.kind === "struct" && type.partialOf ? { patch: type, whole: type.partialOf } : [],
  );
}
