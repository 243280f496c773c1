import { describeValue } from "../../model/fingerprint.ts";
import type { Table } from "../../model/protocol.ts";
import { fromJson, own, toJson } from "../../model/values.ts";
import { ROOT, type Change } from "../change.ts";
import { asOldValue } from "../values.ts";
import { pairMembers } from "./choices.ts";
import { shown } from "./matcher.ts";
import { listed } from "../../model/names.ts";
import { compareTypes } from "./types.ts";

/** A table is never sent. Two versions agree if each row that both have means the same to the older side. */
export function compareTables(old: Table, current: Table): Change[] {
  const { changes, bridge } = compareTypes(old.value, current.value, "message");
  if (!bridge) return changes;
  const found = changes.map(({ unsendable: _, ...change }): Change => ({
    ...change,
    bridge: "Rows are compared as the older side has them.",
    waysOut: [],
  }));
  const base = { where: ROOT, at: current.at, touchesSource: false, waysOut: [] };
  const { oldOf, currentOf } = pairMembers(old.key, current.key);
  for (const [was, now] of currentOf) {
    const [before, after] = [own(old.rows, was.name), own(current.rows, now.name)];
    const seen = asOldValue(old.value, current.value, bridge.write, fromJson(current.value, after));
    if (seen && describeValue(old.value, toJson(seen.value)) === describeValue(old.value, before)) continue;
    found.push({
      ...base,
      verdict: "breaking",
      what: `The row ${now.name} was ${shown(before)}, and is now ${shown(after)}.`,
      row: { old: was.name, current: now.name },
      waysOut: [
        "Restore the row.",
        "If the two sides need not agree on this table, mark it .cosmetic() before a release.",
      ],
    });
  }
  const note = (names: string[], what: string): void => {
    if (names.length > 0)
      found.push({
        ...base,
        verdict: "bridged",
        what: `${what}: ${listed(names)}.`,
        bridge: "The rows that both sides have agree.",
      });
  };
  note(
    current.key.members.filter((member) => !oldOf.has(member)).map(({ name }) => name),
    "New rows",
  );
  note(
    old.key.members.filter((member) => !currentOf.has(member)).map(({ name }) => name),
    "Removed rows",
  );
  note(
    [...currentOf].filter(([was, now]) => was.name !== now.name).map(([was, now]) => `${was.name} to ${now.name}`),
    "Renamed rows",
  );
  return found;
}
