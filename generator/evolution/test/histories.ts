import { width } from "../../model/integers.ts";
import { childrenOf } from "../../model/types.ts";
import { toJson } from "../../model/values.ts";
import { leastValue } from "../values.ts";

// A simulated author, who edits one message or record through several releases. Each field, member and arm of a draft
// has an `id` that says what it means. Its name may change, or be used again; wirepact sees only the names.

const NAMES = ["a", "b", "c", "d", "e", "f"];
const CONTAINERS = ["struct", "partial", "enum", "union", "list", "array", "optional"];
const hasFields = ({ kind }) => kind === "struct" || kind === "partial";

export class Author {
  ids = 0;

  constructor(dice) {
    this.dice = dice;
  }

  draft(kind, depth) {
    if (kind === "number") return { kind };
    const node = { kind, id: ++this.ids };
    const inner = () => {
      const kinds = CONTAINERS.filter((each) => each !== "optional" || (kind !== "optional" && kind !== "partial"));
      return this.draft(
        depth > 0 && this.dice.chance(hasFields(node) ? 45 : 80) ? this.dice.pick(kinds) : "number",
        depth - 1,
      );
    };
    if (["list", "array", "optional"].includes(kind)) return { ...node, item: inner() };
    const names = NAMES.slice(0, 2 + this.dice.below(2));
    return { ...node, members: names.map((name) => this.member(name, inner())), removed: [], used: names };
  }

  /** A struct inside some containers, inside a patch. */
  patched(containers) {
    const around = (inner, kind) => {
      const node = this.draft(kind, 0);
      if (node.item) node.item = inner;
      else node.members[0].type = inner;
      return node;
    };
    return ["struct", "partial", ...containers].reduceRight(around, this.draft("struct", 0));
  }

  member(name, type = { kind: "number" }) {
    return { id: ++this.ids, name, formerly: [], type, default: 1 };
  }

  /** The next draft, with the names of its edits. Those in CAREFUL must be accepted. */
  edited(draft) {
    const next = structuredClone(draft);
    const nodes = nodesIn(next, false);
    // Favouring one node lets an edit meet what an earlier release did.
    const { node, isReplaced } = this.dice.chance(60) ? nodes.at(-1) : this.dice.pick(nodes);
    const edit = this.dice.pick(Object.keys(EDITS));
    const fresh = () => {
      node.used.push(`n${++this.ids}`);
      return node.used.at(-1);
    };
    const gone = node.used.filter((name) => !node.members.some((member) => member.name === name));
    const [one, other] = this.dice.shuffled(
      node.members.filter(({ type }) => node.kind === "enum" || type.kind === "number"),
    );
    const isDone = EDITS[edit]({ author: this, node, one, other, fresh, gone: this.dice.pick(gone) }) !== false;
    const resets = isReplaced && hasFields(node) && /^(add|replace)$/.test(edit);
    return isDone ? { next, edit: resets ? "add inside a patch" : edit } : this.edited(draft);
  }
}

function nodesIn(node, isReplaced) {
  if (node.item) return nodesIn(node.item, isReplaced);
  const inner = node.kind === "enum" ? [] : (node.members ?? []);
  const own = node.members ? [{ node, isReplaced }] : [];
  return [...own, ...inner.flatMap(({ type }) => nodesIn(type, isReplaced || node.kind === "partial"))];
}

function drop(node, member, isStated) {
  node.members = node.members.filter((each) => each !== member);
  if (isStated) node.removed.push(member.name, ...member.formerly);
}

function rename(member, name, isStated = true) {
  if (isStated) member.formerly.unshift(member.name);
  member.name = name;
}

/** No edit states anything false. The careless ones leave something unsaid, or use a name again. */
const EDITS = {
  add: ({ author, node, fresh }) => node.members.push(author.member(fresh())),
  reorder: ({ node }) => node.members.reverse(),
  "change a default": ({ node, one }) => Boolean(one && hasFields(node)) && one.default++,
  rename: ({ one, fresh }) => Boolean(one) && rename(one, fresh()),
  remove: ({ node, one }) => Boolean(one) && drop(node, one, true),
  replace: (edit) => EDITS.remove(edit) !== false && EDITS.add(edit),
  "rename silently": ({ one, fresh }) => Boolean(one) && rename(one, fresh(), false),
  "remove silently": ({ node, one }) =>
    Boolean(one) && drop(node, node.members.find((each) => each.default > 1) ?? one, false),
  "forget former names": ({ node }) => node.members.forEach((member) => (member.formerly = [])),
  swap: ({ one, other }) =>
    Boolean(other) && [other.name, one.name].forEach((name, i) => rename([one, other][i], name)),
  "hand a name on": ({ author, node, one, fresh }) =>
    Boolean(one) && node.members.push(author.member(one.name)) && rename(one, fresh()),
  "use a name again": ({ author, node, gone }) => {
    if (!gone) return false;
    node.members.push(author.member(gone));
    if (author.dice.chance(70)) node.removed = node.removed.filter((name) => name !== gone);
  },
  "take an old name": ({ one, gone }) => Boolean(one && gone) && rename(one, gone),
};

export const CAREFUL = ["add", "reorder", "change a default", "rename", "remove", "replace"];

/** The model that the front end would make of a draft. Every field has a default, and every choice a fallback. */
function typeOf(node) {
  const { kind, id, members = [], removed = [] } = node;
  const name = `T${id}`;
  const formerly = (member) => (member.formerly.length > 0 ? { formerly: member.formerly } : {});
  const renamed = members.filter((member) => member.formerly.length > 0);
  const choice = {
    name,
    formerMembers: Object.fromEntries(renamed.map((member) => [member.name, member.formerly])),
    removedMembers: removed,
  };
  switch (kind) {
    case "number":
      return { kind: "uint", bits: 8 };
    case "list":
      return { kind, item: typeOf(node.item), max: 2 };
    case "array":
      return { kind, item: typeOf(node.item), length: 2 };
    case "optional":
      return { kind, value: typeOf(node.item) };
    case "enum": {
      const all = [{ name: "none" }, ...members].map((member, value) => ({ name: member.name, value }));
      return { kind, ...choice, members: all, bits: width(members.length), fallback: "none" };
    }
    case "union": {
      const arms = members.map((member) => ({ name: member.name, type: typeOf(member.type) }));
      return { kind, ...choice, arms: [{ name: "none", type: null }, ...arms], fallback: { kind: "none" } };
    }
    case "struct": {
      const fields = members.map((member) => {
        const type = typeOf(member.type);
        const value = type.kind === "uint" ? member.default : toJson(leastValue(type));
        return { name: member.name, type: { ...type, default: value, ignorable: true, ...formerly(member) } };
      });
      return { kind, name, fields, removed: Object.fromEntries(removed.map((each) => [each, 0])) };
    }
    case "partial": {
      const fields = members.map((member) => ({
        name: member.name,
        type: { kind: "optional", value: typeOf(member.type), ...formerly(member) },
      }));
      return {
        kind: "struct",
        name,
        fields,
        partialOf: { ...typeOf({ ...node, kind: "struct" }), name: `Whole${id}` },
      };
    }
  }
}

export function protocolOf(draft, isRecord) {
  const type = typeOf(draft);
  const named = (each) => [...childrenOf(each).flatMap(named), ...(each.name ? [each] : [])];
  return {
    ...{ name: "drawn", roles: [], constants: [], tables: [], types: named(type) },
    messages: isRecord ? [] : [{ name: type.name, id: 1, from: [], to: [], type }],
    records: isRecord ? [{ name: type.name, type }] : [],
  };
}

/** What an older draft's value means in a later one, by the ids alone. `onReset` hears of a value that a patch makes up. */
export function meaningIn(old, current, value, onReset, isReplaced = false) {
  const inner = (was, now, item) => meaningIn(was, now, item, onReset, isReplaced || current.kind === "partial");
  const counterpart = (node, { id }) => node.members.find((member) => member.id === id);
  const named = (name) => old.members.find((member) => member.name === name) ?? {};
  if (value === undefined || current.kind === "number") return value;
  if (current.kind === "optional") return inner(old.item, current.item, value);
  if (current.item) return value.map((item) => inner(old.item, current.item, item));
  if (current.kind === "enum") return counterpart(current, named(value))?.name ?? "none";
  if (current.kind === "union") {
    const [was, now] = [named(value.kind), counterpart(current, named(value.kind))];
    return now ? { kind: now.name, value: inner(was.type, now.type, value.value) } : { kind: "none" };
  }
  const fields = current.members.map((now) => {
    const was = counterpart(old, now);
    if (!was && isReplaced) onReset(now.name);
    if (was) return [now.name, inner(was.type, now.type, value[was.name])];
    return [now.name, current.kind === "partial" ? undefined : now.default];
  });
  return Object.fromEntries(fields.filter(([, item]) => item !== undefined));
}
