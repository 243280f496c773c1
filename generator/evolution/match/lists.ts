import { itemsOf } from "../../codec/shape-of.ts";
import type { Items, ListShape } from "../../codec/shape.ts";
import type { BytesType, ListType, TextType } from "../../model/types.ts";
import { fromJson } from "../../model/values.ts";
import { inside } from "../change.ts";
import { asOldValue, constantItems, valueOfLength } from "../values.ts";
import { lostValues, newValues, type Bridge, type Match } from "./matcher.ts";

/** Two lists, two `bytes` or two `text`. */
export function matchLists(match: Match<ListType | BytesType | TextType>): Bridge {
  const { old, current } = match;
  const { fallback } = current;
  const items: { read: Items; write: Items } =
    old.kind === "list" && current.kind === "list"
      ? match.inner(old.item, current.item, inside(match.where, "item"))
      : { read: itemsOf(old), write: itemsOf(old) };
  const read: ListShape = { kind: "list", max: old.max, items: items.read };
  const write: ListShape = { kind: "list", max: old.max, items: items.write };

  const unit = old.kind === "list" ? "items" : "bytes";
  const what = `The capacity was ${old.max} ${unit}, and is now ${current.max}.`;
  if (current.max < old.max) {
    const example = { side: "old", value: valueOfLength(old, current.max + 1) } as const;
    match.note({
      what,
      touchesSource: true,
      example,
      ...lostValues(match, `more than ${current.max} ${unit}`, "Restore the capacity."),
    });
    if (fallback !== undefined)
      read.overflow = { kind: "skip", limit: current.max, type: old, items: itemsOf(old), value: fallback };
  } else if (current.max > old.max) {
    const sent =
      fallback !== undefined &&
      !match.isBroken() &&
      asOldValue(old, current, { ...write }, fromJson(current, fallback));
    const example = { side: "current", value: valueOfLength(current, old.max + 1) } as const;
    match.note({ what, example, ...newValues(match, `more than ${old.max} ${unit}`, Boolean(sent)) });
    if (sent) write.overflow = { kind: "write", limit: old.max, ...constantItems(old, sent.value) };
  }
  return { read, write };
}
