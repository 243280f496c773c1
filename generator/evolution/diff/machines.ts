import { typeDigest } from "../../model/fingerprint.ts";
import type { Handler, Machine, MachineEvent, Named, State } from "../../model/machine.ts";
import type { Protocol } from "../../model/protocol.ts";
import type { Type } from "../../model/types.ts";
import { namesChanged, saySame, settingText, sortBy, sortByName } from "./keyed.ts";
import { compatible, sectionOf, type Finding, type Section } from "./report.ts";

/** A machine's logic is on no wire. Its states and events are judged where a message or record holds them. */
export function machineChanges(old: Protocol, current: Protocol): Section[] {
  const { added, removed, kept } = sortByName(old.machines ?? [], current.machines ?? []);
  return [
    ...added.map(({ name, at }) => sectionOf("machine", name, [compatible("The machine is new.", at)])),
    ...removed.map(({ name }) => sectionOf("machine", name, [compatible("The machine was removed.", undefined, true)])),
    ...kept.map(([was, now]) => sectionOf("machine", now.name, changesIn(was, now))),
  ];
}

const namesOf = (named: Named[]): string[] => named.map(({ name }) => name);
const pathOf = ({ path }: State): string => path.join(".");
const layoutOf = (type: Type | undefined): string | undefined => type && typeDigest(type);

function changesIn(old: Machine, current: Machine): Finding[] {
  const { at } = current;
  const isRetyped = ([was, now]: [MachineEvent, MachineEvent]): boolean => layoutOf(was.type) !== layoutOf(now.type);
  return [
    ...namesChanged("state", old.states.map(pathOf), current.states.map(pathOf), at),
    ...namesChanged("event", namesOf(old.events), namesOf(current.events), at),
    ...namesChanged("action", namesOf(old.actions), namesOf(current.actions), at, true),
    ...namesChanged("guard", namesOf(old.guards), namesOf(current.guards), at, true),
    ...sortByName(old.events, current.events)
      .kept.filter(isRetyped)
      .map(([, now]) => compatible(`The event ${now.name} has other fields.`, now.at ?? at, true)),
    ...(layoutOf(old.context) === layoutOf(current.context)
      ? []
      : [compatible("Its context has other fields.", at, true)]),
    ...sortByName(old.delays, current.delays)
      .kept.filter(([was, now]) => !saySame(was, now))
      .map(([, now]) => compatible(`The delay ${now.name} has changed.`, now.at ?? at)),
    ...(old.queue === current.queue ? [] : [compatible(settingText("queue", `${old.queue}`, `${current.queue}`), at)]),
    ...sortBy(old.states, current.states, pathOf).kept.flatMap(([was, now]) => stateChanges(was, now)),
  ];
}

const OPTIONS = {
  initial: "initial state",
  history: "history",
  entry: "entry effects",
  exit: "exit effects",
  always: "eventless transitions",
} as const;

function stateChanges(old: State, current: State): Finding[] {
  const say = (what: string, at = current.at): Finding => compatible(what, at, false, pathOf(current));
  const handlers = (key: "on" | "after"): Finding[] => {
    const { added, removed, kept } = sortByName(old[key] ?? [], current[key] ?? []);
    const when = ({ name }: Handler): string => `${key} ${name}${/^\d+$/.test(name) ? " ms" : ""}`;
    return [
      ...added.map((now) => say(`The transition ${when(now)} is new.`, now.at)),
      ...removed.map((was) => say(`The transition ${when(was)} was removed.`)),
      ...kept
        .filter(([was, now]) => !saySame(was, now))
        .map(([, now]) => say(`The transition ${when(now)} has changed.`, now.at)),
    ];
  };
  const changed = (Object.keys(OPTIONS) as (keyof typeof OPTIONS)[]).filter((key) => !saySame(old[key], current[key]));
  return [...changed.map((key) => say(`Its ${OPTIONS[key]} changed.`)), ...handlers("on"), ...handlers("after")];
}
