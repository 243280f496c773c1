import type { Table } from "../../model/protocol.ts";
import type { Member } from "../../model/types.ts";
import { fromJson, own } from "../../model/values.ts";
import type { Comparison } from "../compare.ts";
import { pairMembers } from "../match/choices.ts";
import { Codec } from "./codec.ts";
import { meaningOf } from "./meaning.ts";
import type { Reading, Side, Witness } from "./witness.ts";

const rowOf = (table: Table, { name }: Member): unknown => fromJson(table.value, own(table.rows, name));

/** A table is never sent. Its witness is a member that is, and the row that each side then looks up. */
export function tableWitness({ old, current, changes, verdict }: Comparison<Table>): Witness {
  const witness = (writer: Side, table: Table, member: Member, reading: Reading): Witness => ({
    writer,
    name: member.name,
    value: rowOf(table, member),
    bytes: new Codec(table.key).encode(member.name),
    reading,
  });
  if (!current) return witness("old", old, old.key.members[0]!, { outcome: "unknown" });

  const { oldOf, currentOf } = pairMembers(old.key, current.key);
  const shared = [...currentOf].map(([was, now]) => {
    const [before, after] = [rowOf(old, was), rowOf(current, now)];
    const reading = meaningOf(
      { type: old.value, value: before },
      { type: current.value, value: after },
      "old",
      now.name,
    );
    const isRenamed = reading.outcome === "same" && (was.name !== now.name || old.name !== current.name);
    return { was, reading: isRenamed ? ({ ...reading, outcome: "renamed" } as const) : reading };
  });
  const changedRow = changes.find(({ row }) => row)?.row;
  const having = (outcome: Reading["outcome"]): (typeof shared)[number] | undefined =>
    shared.find(({ reading }) => reading.outcome === outcome);
  const differing = shared.find(({ was }) => was.name === changedRow?.old) ?? having("misread");
  if (differing && verdict === "breaking") return witness("old", old, differing.was, differing.reading);

  const added = current.key.members.find((member) => !oldOf.has(member));
  if (added) return witness("current", current, added, { outcome: "unknown" });
  const removed = old.key.members.find((member) => !currentOf.has(member));
  if (removed) return witness("old", old, removed, { outcome: "unknown" });
  const { was, reading } = differing ?? having("renamed") ?? shared[0]!;
  return witness("old", old, was, reading);
}
