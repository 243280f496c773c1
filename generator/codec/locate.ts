// A locator reads bytes as their decoder does, keeps no value, and says where it stopped. Only a refusal's hook uses one.
import { binary, convert, POS, type Expr, type Note, type Routine, type Statement } from "./ir.ts";
import type { Place } from "./place.ts";
import { NATIVE } from "./shape.ts";

/** The index of the byte in which a note's bits start. */
export function byteOf({ at, fixed }: Note): Expr {
  return fixed ? binary(fixed.from === "pos" ? POS : 0, "+", fixed.offset >> 3) : convert("size", binary(at, "/", 8));
}

/** The locators of some decoders, by decoder, with those of all that they call. Each comes after its callees. */
export function locatorsOf(decoders: Routine[]): Map<Routine, Routine> {
  const locators = new Map<Routine, Routine>();
  /** The same path, with nowhere to put a value. */
  const dropped = (place: Place): Place => place.skip(place.type);

  function locatorOf(decoder: Routine): Routine {
    if (!locators.has(decoder)) {
      const root = dropped(decoder.root);
      locators.set(decoder, { ...decoder, root, body: block(decoder.body, root) });
    }
    return locators.get(decoder)!;
  }

  function block(statements: Statement[], root: Place): Statement[] {
    const inner = (body: Statement[]): Statement[] => block(body, root);
    const extraFrom = (size: Expr): Note => ({
      op: "note",
      place: root,
      is: "padding",
      at: binary(convert("word", size), "*", 8),
      bits: 0,
      order: NATIVE,
    });
    const kept = statements.flatMap((s): Statement | Statement[] => {
      switch (s.op) {
        case "declare":
          return [];
        case "set":
          return s.value.is === "bytes" && s.place.type.kind === "text" ? { ...s, place: dropped(s.place) } : [];
        case "call":
          return { ...s, routine: locatorOf(s.routine), place: dropped(s.place) };
        case "expect":
          return s.exact ? [extraFrom(s.size), s] : s;
        case "fail":
          return s.from === undefined ? s : [extraFrom(s.from), s];
        case "if":
          return { ...s, then: inner(s.then), otherwise: inner(s.otherwise) };
        case "switch":
          return {
            ...s,
            cases: s.cases.map((each) => ({ ...each, body: inner(each.body) })),
            otherwise: inner(s.otherwise),
          };
        case "loop":
          return { ...s, body: inner(s.body) };
        default:
          return s;
      }
    });
    // A note is needless if nothing can be refused before the next.
    let isNeedless = false;
    return kept
      .toReversed()
      .filter(({ op }) => {
        const stays = op !== "note" || !isNeedless;
        if (!["let", "assign", "read", "need"].includes(op)) isNeedless = op === "note" || op === "return";
        return stays;
      })
      .reverse();
  }

  decoders.forEach(locatorOf);
  return locators;
}
