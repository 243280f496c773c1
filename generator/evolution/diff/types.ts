import { isDeepStrictEqual } from "node:util";
import { typeDigest } from "../../model/fingerprint.ts";
import type { Protocol } from "../../model/protocol.ts";
import { childrenOf, type NamedType, type Position, type Type } from "../../model/types.ts";
import { joinPath } from "../../model/values.ts";
import { typesOf, type Comparison } from "../compare.ts";
import { pairArms } from "../match/choices.ts";
import { shown } from "../match/matcher.ts";
import { pairFields } from "../match/structs.ts";
import { settingText, sortByName } from "./keyed.ts";
import { compatible, sectionOf, type Finding, type Section } from "./report.ts";
import { wordingChanges } from "./wording.ts";

/** Where a finding belongs. */
interface Scope {
  findings: Finding[];
  path: string;
  at: Position | undefined;
}

const SETTINGS = {
  default: "default",
  fallback: "fallback",
  formerly: "former name",
  formerMembers: "former names",
  removedMembers: "removed names",
};

/** What no fingerprint covers in types: their names, modifiers and wording, and the types that are never sent or stored. */
export function typeChanges(comparisons: Comparison[], old: Protocol, current: Protocol): Section[] {
  const sections: Section[] = [];
  const visited = new Set<string>();
  const paired = { old: new Set<string>(), current: new Set<string>() };
  const definitions = [old, current].map(({ types }) => new Map(types.map((type) => [type.name, type as Type])));

  function open(kind: Section["kind"], name: string, at: Position | undefined): Scope {
    const section = sectionOf(kind, name, []);
    sections.push(section);
    return { findings: section.findings, path: "", at };
  }
  const openType = (type: Type): Scope => open("wording" in type ? "strings" : "type", type.name!, type.at);

  /** One use of a type. A named type's own changes are reported once, under its name. */
  function visit(was: Type, now: Type, scope: Scope, owner?: Scope): void {
    if (was.name === undefined || now.name === undefined) {
      noteModifiers(modifierChanges(was, now), scope);
      return descend(was, now, scope);
    }
    const inherited = modifierChanges(definitions[0]!.get(was.name) ?? was, definitions[1]!.get(now.name) ?? now);
    noteModifiers(
      modifierChanges(was, now).filter((what) => !inherited.includes(what)),
      scope,
    );
    if (visited.has(`${was.name} ${now.name}`) || (was.kind !== now.kind && was.name !== now.name)) return;
    visited.add(`${was.name} ${now.name}`);
    paired.old.add(was.name);
    paired.current.add(now.name);
    const own = owner ?? openType(now);
    if (was.name !== now.name && !owner) {
      // A field that takes another type of the same layout has not renamed the first.
      const isRename = !definitions[1]!.has(was.name);
      const what = isRename
        ? `The type ${was.name} is now called ${now.name}.`
        : `Its type was ${was.name}, and is now ${now.name}.`;
      const { findings, at, path } = isRename ? own : scope;
      findings.push(compatible(what, at, true, path));
      if (!isRename) return;
    }
    noteModifiers(inherited, own);
    descend(was, now, own);
  }

  function descend(was: Type, now: Type, scope: Scope): void {
    const into = ({ name, at }: { name: string; at?: Position }): Scope => ({
      ...scope,
      path: joinPath(scope.path, name),
      at: at ?? scope.at,
    });
    if (was.kind === "struct" && now.kind === "struct") {
      if (isNews(was.removed, now.removed, typeDigest(was) !== typeDigest(now))) {
        const [before, after] = [was, now].map(({ removed }) => removed && shown(removed));
        noteModifiers([settingText("removed fields", before, after)], scope);
      }
      for (const [a, b] of pairFields(was, now).currentOf) visit(a.type, b.type, into(b));
    } else if (was.kind === "union" && now.kind === "union") {
      if (was.wording && now.wording) scope.findings.push(...wordingChanges(was.wording, now.wording, scope.at));
      for (const [a, b] of pairArms(was, now).currentOf) if (a.type && b.type) visit(a.type, b.type, into(b));
    } else if (was.kind === now.kind && childrenOf(was).length === 1) {
      visit(childrenOf(was)[0]!, childrenOf(now)[0]!, "item" in now ? { ...scope, path: `${scope.path}[]` } : scope);
    }
  }

  for (const { kind, old: was, current: now } of comparisons) {
    if (!now) continue;
    const scope = open(kind, now.name, now.at);
    typesOf(was).forEach((type, i) => visit(type, typesOf(now)[i]!, scope, "type" in now ? scope : undefined));
  }
  const { added, removed, kept } = sortByName(old.types, current.types);
  const [wasCarried, isCarried] = [carriedBy(old), carriedBy(current)];
  for (const [was, now] of kept) {
    const scope = openType(now);
    if (typeDigest(was) !== typeDigest(now) && !(wasCarried.has(was.name) && isCarried.has(now.name))) {
      scope.findings.push(compatible("It has changed, and the two sides do not exchange it.", now.at, true));
    }
    visit(was, now, scope);
  }
  const unpaired = (types: NamedType[], side: keyof typeof paired): Type[] =>
    types.filter(({ name }) => !paired[side].has(name));
  for (const type of outermost(unpaired(added, "current"), current).filter(({ name }) => !isCarried.has(name!))) {
    openType(type).findings.push(compatible("The type is new.", type.at));
  }
  for (const type of outermost(unpaired(removed, "old"), old)) {
    openType(type).findings.push(compatible("The type was removed.", undefined, true));
  }
  return sections;
}

function noteModifiers(sentences: string[], { findings, at, path }: Scope): void {
  for (const what of sentences) findings.push(compatible(what, at, false, path));
}

/** A setting that comes with the change that it bridges is no news of its own. */
function isNews(was: unknown, now: unknown, isExplained: boolean): boolean {
  return !isDeepStrictEqual(was, now) && !(isExplained && was === undefined);
}

function modifierChanges(was: Type, now: Type): string[] {
  const settings = Object.entries(SETTINGS).flatMap(([key, name]) => {
    const [before, after] = [was[key as keyof typeof SETTINGS], now[key as keyof typeof SETTINGS]];
    if (!isNews(before, after, key.endsWith("Members") && typeDigest(was) !== typeDigest(now))) return [];
    const text = (value: unknown): string | undefined =>
      value === undefined ? undefined : key === "formerly" ? (value as string[]).join(", ") : shown(value);
    return settingText(name, text(before), text(after));
  });
  const ignorable = was.ignorable === now.ignorable ? [] : [`It is ${now.ignorable ? "now" : "no longer"} ignorable.`];
  return [...settings, ...ignorable];
}

/** Leaves out each type that comes or goes with a message, record, machine or another of these types. */
function outermost(types: Type[], { messages, records, machines = [] }: Protocol): Type[] {
  const named = (type: Type): Type[] => (type.name === undefined ? childrenOf(type).flatMap(named) : [type]);
  const inner = [
    ...types.flatMap(childrenOf).flatMap(named),
    ...[...messages, ...records].map(({ type }) => type),
    ...machines.flatMap(({ state, context, events }) => [state, context, ...events.map(({ type }) => type)]),
  ];
  const names = new Set(inner.map((type) => type?.name));
  return types.filter(({ name }) => !names.has(name));
}

/** The names of the types that some fingerprint covers. */
function carriedBy({ messages, records, tables }: Protocol): Set<string> {
  const names = new Set<string>();
  const add = (type: Type): void => {
    if (type.name !== undefined && names.has(type.name)) return;
    if (type.name !== undefined) names.add(type.name);
    childrenOf(type).forEach(add);
  };
  [...messages, ...records, ...tables.filter((table) => !table.cosmetic)].flatMap(typesOf).forEach(add);
  return names;
}
