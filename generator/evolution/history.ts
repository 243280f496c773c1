import { diagnostic, type Diagnostic } from "../model/diagnostics/index.ts";
import type { Digest } from "../model/fingerprint.ts";
import type { Protocol } from "../model/protocol.ts";
import { childrenOf, type Position, type Type } from "../model/types.ts";
import { joinPath } from "../model/values.ts";
import { definitionsByKind, digestsOf, typesOf, type Definition, type DefinitionKind } from "./compare.ts";
import type { Release } from "./frozen.ts";
import { formerNamesOf, membersOf, removedNamesOf } from "../model/members.ts";
import { pairByName, type Pairing } from "./match/names.ts";

// A bridge pairs names between two versions, and cannot know whether a name has kept its meaning.
// The releases in between can tell, so this holds each name against all of them at once.

export interface NameFault {
  kind: DefinitionKind;
  name: string;
  diagnostic: Diagnostic;
}

/** A field, member, arm or definition. */
interface Named {
  name: string;
  formerly?: string[] | undefined;
  at?: Position | undefined;
}

/** The names in one struct, enum or union, or a protocol's definitions of one kind. */
interface Names<T extends Named = Named> {
  members: T[];
  removed: string[];
}

/** Those names as one release has them. */
interface Version<T extends Named = Named> extends Names<T> {
  label: string;
  order: number;
  /** Whether bytes that hold this member can still arrive, or be loaded. */
  isRead(member: T): boolean;
  pairing: Pairing<T, T>;
}

type Describe = (subject: string, at: Position | undefined) => Diagnostic;

/** Each name that would be paired with the wrong one in a release, and each modifier that would be passed over. */
export function nameFaults(protocol: Protocol, releases: Release[], readable: Set<Digest>): NameFault[] {
  const digests = new Map(releases.flatMap((release) => [...digestsOf(release.protocol)]));
  const faults: NameFault[] = [];
  for (const [kind, definitions] of definitionsByKind(protocol)) {
    const versions = releases.map(({ label, protocol: old, retired = [] }, order): Version<Definition> => {
      const members = definitionsByKind(old).get(kind)!;
      // Retiring a record does not erase it, so it is still loaded if its layout is back.
      const isRead = (was: Definition): boolean =>
        !retired.includes(was.name) || (kind === "record" && readable.has(digests.get(was)!));
      return { label, order, members, removed: [], isRead, pairing: pair(members, definitions) };
    });
    const own = faultsIn({ members: definitions, removed: [] }, versions, false);
    for (const definition of definitions) {
      const { name, at } = definition;
      const olds = versions.map((version) => version.pairing.oldOf.get(definition));
      const inner = faultsInside(
        definition,
        kind === "record",
        olds.flatMap((was, i) => (was ? { ...versions[i]!, was, isRead: versions[i]!.isRead(was) } : [])),
      );
      const found = [own.get(definition)?.(name, at) ?? [], inner].flat();
      faults.push(...found.map((each) => ({ kind, name, diagnostic: each })));
    }
  }
  return faults;
}

function pair<T extends Named>(olds: T[], currents: T[]): Pairing<T, T> {
  return pairByName(olds, currents, ({ formerly = [] }) => formerly);
}

interface Past<T> {
  label: string;
  order: number;
  isRead: boolean;
  was: T;
}

/** Walks a definition's types beside their counterparts in each release. */
function faultsInside(definition: Definition, isStored: boolean, pasts: Past<Definition>[]): Diagnostic[] {
  const found: Diagnostic[] = [];
  const ids = new Map<Type, number>();
  const idOf = (type: Type): number => ids.get(type) ?? ids.set(type, ids.size).size - 1;
  const visited = new Set<string>();

  function visit(type: Type, counterparts: Past<Type | null | undefined>[], path: string): void {
    const olds = counterparts.filter((past): past is Past<Type> => past.was?.kind === type.kind);
    const key = [type, ...olds.map(({ was }) => was)].map(idOf).join();
    if (!olds.some(({ isRead }) => isRead) || visited.has(key)) return;
    visited.add(key);
    const inside = (child: (was: Type, index: number) => Type | null | undefined): typeof counterparts =>
      olds.map((past, index) => ({ ...past, was: child(past.was, index) }));

    const names = namesIn(type);
    if (names.members.length === 0) {
      const inner = inside((was) => childrenOf(was)[0]);
      return childrenOf(type).forEach((child) => visit(child, inner, "item" in type ? `${path}[]` : path));
    }
    const versions = olds.map(({ was, isRead, ...release }) => {
      const old = namesIn(was);
      return { ...release, ...old, isRead: () => isRead, pairing: pair(old.members, names.members) };
    });
    for (const [{ name, at }, describe] of faultsIn(names, versions, isStored)) {
      found.push(describe(joinPath(path, name), at ?? type.at ?? definition.at));
    }
    for (const member of names.members.filter((each) => each.type)) {
      const inner = inside((_, index) => versions[index]!.pairing.oldOf.get(member)?.type);
      visit(member.type!, inner, joinPath(path, member.name));
    }
  }

  typesOf(definition).forEach((type, index) => {
    const olds = pasts.map((past) => ({ ...past, was: typesOf(past.was)[index] }));
    visit(type, olds, definition.name);
  });
  return found;
}

function namesIn(type: Type): Names<Named & { type?: Type | null }> {
  const members = membersOf(type).map((member) => ({ ...member, formerly: formerNamesOf(type, member) }));
  return { members, removed: removedNamesOf(type) };
}

/** At most one fault for each member: the first that is found. */
function faultsIn<T extends Named>(names: Names<T>, versions: Version<T>[], isStored: boolean): Map<T, Describe> {
  const all = [
    ...changedMeanings(versions),
    ...ignoredFormerNames(versions),
    ...ignoredRemovals(names, versions),
    ...(isStored ? takenOver(names, versions) : []),
  ];
  return new Map(all.toReversed());
}

/** The members of a release that are still read, each with the current member that takes its value. */
function carried<T extends Named>({ pairing, isRead }: Version<T>): [was: T, now: T][] {
  return [...pairing.currentOf].filter(([was]) => isRead(was));
}

/** A member that a later release removed, or gave to another, must not be read into one that only shares its name. */
function* changedMeanings<T extends Named>(versions: Version<T>[]): Iterable<[T, Describe]> {
  const distinct = distinctVersions(versions);
  for (const earlier of distinct.filter((version) => carried(version).length > 0)) {
    for (const later of distinct.filter((version) => version !== earlier)) {
      const successors = pair(earlier.members, later.members).currentOf;
      for (const [was, now] of carried(earlier)) {
        const [successor, counterpart] = [successors.get(was), later.pairing.oldOf.get(now)];
        if (successor && successor === counterpart) continue;
        const isDropped = !successor || (!counterpart && !later.pairing.currentOf.has(successor));
        if (isDropped && now.formerly?.includes(was.name)) continue;
        const isStated = successor ? successor.name !== was.name : later.removed.includes(was.name);
        if (!(isLater(later, earlier) ?? isStated)) continue;
        const details = { name: was.name, first: earlier.label, later: later.label, renamed: successor?.name };
        yield [now, (subject, at) => diagnostic("name-reused", at, { subject, ...details })];
      }
    }
  }
}

/** Leaves out each release that only repeats the one before it, so that many releases cost little. */
function distinctVersions<T extends Named>(versions: Version<T>[]): Version<T>[] {
  const keys = versions.map(({ label, members, removed, isRead }) =>
    JSON.stringify([seriesOf(label), removed, members.map((each) => [each.name, each.formerly, isRead(each)])]),
  );
  return versions.filter((_, index) => keys[index] !== keys[index - 1]);
}

const seriesOf = (label: string): string => label.toLowerCase().replace(/\d+(\.\d+)*/g, "#");

/** Only labels that differ in their numbers alone have an order. For "beta" and "1.0" it is undefined. */
function isLater<T extends Named>(a: Version<T>, b: Version<T>): boolean | undefined {
  return seriesOf(a.label) === seriesOf(b.label) ? a.order > b.order : undefined;
}

/** A release that has two names of one member, as after a swap or a merge, is paired by only one of them. */
function* ignoredFormerNames<T extends Named>(versions: Version<T>[]): Iterable<[T, Describe]> {
  for (const version of versions) {
    const names = new Set(version.members.map(({ name }) => name));
    for (const [was, now] of carried(version)) {
      // If the release states the former name too, the rename came before it.
      const ignored = now.formerly?.find(
        (name) => name !== was.name && names.has(name) && !was.formerly?.includes(name),
      );
      if (ignored === undefined) continue;
      const details = { ignored, taken: was.name, release: version.label };
      yield [now, (subject, at) => diagnostic("ambiguous-rename", at, { subject, ...details })];
    }
  }
}

/** A name that is said to be removed, though each release that has it is still read. */
function* ignoredRemovals<T extends Named>({ removed }: Names<T>, versions: Version<T>[]): Iterable<[T, Describe]> {
  for (const name of removed) {
    const holders = versions.flatMap(({ label, members, pairing, isRead }) => {
      const was = members.find((member) => member.name === name);
      return was && isRead(was) ? { release: label, now: pairing.currentOf.get(was) } : [];
    });
    if (holders.length === 0 || holders.some(({ now }) => !now)) continue;
    const { release, now } = holders[0]!;
    yield [now!, (subject, at) => diagnostic("not-removed", at, { subject, name, release })];
  }
}

/** Firmware that is rolled back to shares the stored record, so one name in it must never mean two things. */
function* takenOver<T extends Named>({ members }: Names<T>, versions: Version<T>[]): Iterable<[T, Describe]> {
  // What has shipped under the name cannot be given another.
  const unreleased = members.filter(
    (now) => !versions.some(({ pairing }) => pairing.oldOf.get(now)?.name === now.name),
  );
  const byName = new Map(unreleased.map((member) => [member.name, member]));
  for (const version of versions) {
    for (const [{ name }, { name: renamed }] of carried(version).filter(([was]) => byName.has(was.name))) {
      const details = { name, renamed, first: version.label };
      yield [byName.get(name)!, (subject, at) => diagnostic("name-reused", at, { subject, ...details })];
    }
  }
}
