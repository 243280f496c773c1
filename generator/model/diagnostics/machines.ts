import type { Catalogue } from "./index.ts";

type Worded = { cause: string; fix: string };

const listed = (names: string[]): string => names.slice(0, 12).join(", ") + (names.length > 12 ? " and more" : "");

/** Mistakes in state machines. */
export const MACHINES = {
  "bad-machine": {
    about: "A machine's queue, context or tree of states is not one that can be built.",
    say: (d: Worded) => ({ cause: d.cause, fix: d.fix }),
  },
  "unknown-target": {
    about: "A target or an initial state names no state.",
    say: (d: { target: string; meant: string | undefined; near: string[] }) => ({
      cause: `There is no state "${d.target}" here.`,
      fix: d.meant ? `Write "${d.meant}".` : `Use one of: ${listed(d.near)}.`,
    }),
  },
  "undeclared-name": {
    about: "A state uses an event, action, guard, delay or field that its machine does not declare.",
    say: (d: { what: string; name: string; known: string[] }) => ({
      cause: `There is no ${d.what} ${d.name}.`,
      fix: d.known.length > 0 ? `Declare it, or use one of: ${listed(d.known)}.` : "Declare it.",
    }),
  },
  "unreachable-state": {
    about: "No transition leads to a state.",
    say: (d: { state: string }) => ({
      cause: `The state ${d.state} is unreachable: nothing leads to it from the initial state.`,
      fix: "Add a transition to it, or remove it.",
    }),
  },
  "hidden-transition": {
    about: "A transition comes after one that has no guard.",
    say: () => ({
      cause: "This transition is never taken, because an earlier one has no guard.",
      fix: "Put the one without a guard last, or give it a guard.",
    }),
  },
  "state-mismatch": {
    about: "The enum given as a machine's state does not have exactly its leaf states.",
    say: (d: { name: string; type: string; lacking: "member" | "state" }) =>
      d.lacking === "member"
        ? {
            cause: `The leaf state ${d.name} is not a member of ${d.type}.`,
            fix: "Add the member, or rename the state.",
          }
        : {
            cause: `${d.type}.${d.name} is not a leaf state of this machine.`,
            fix: "Add the state, or remove the member.",
          },
  },
  "endless-steps": {
    about: "Transitions that take no time could follow each other for ever.",
    say: (d: { states: string[] }) => ({
      cause: `Transitions that need no event and no time form a loop through ${listed(d.states)}, which might never end.`,
      fix: "Make one of them wait for an event, or for a delay that is at least 1 ms.",
    }),
  },
  "unsupported-code": {
    about: "An inline guard, assignment or delay uses TypeScript that is not compiled to C.",
    say: (d: { cause: string; fix?: string }) => ({
      cause: d.cause,
      fix: d.fix ?? "Keep to what docs/reference/machines.md lists, or move this to a named guard or action.",
    }),
  },
  "inexact-division": {
    about: "A division does not say how it rounds.",
    say: () => ({
      cause: "This division gives a fraction in TypeScript, and a whole number in C.",
      fix: "Say how it rounds: Math.trunc(a / b), Math.floor(a / b) or Math.ceil(a / b).",
    }),
  },
  "division-by-zero": {
    about: "A divisor could be zero.",
    say: (d: { divisor: string }) => ({
      cause: `The divisor ${d.divisor} could be zero.`,
      fix: "Rule that out in a guard, or give it a range without zero.",
    }),
  },
  "could-leave-range": {
    about: "An assignment, a delay or a step of a calculation could leave its range.",
    say: (d: { what: string; could: string; allowed: string; changedOnExit: string[] }) => ({
      cause:
        `${d.what} could be ${d.could}, but its range is ${d.allowed}.` +
        (d.changedOnExit.length > 0
          ? ` The guard no longer narrows ${listed(d.changedOnExit)}, which an exit action assigns in between.`
          : ""),
      fix: "Narrow it with a guard, limit it with Math.min or Math.max, or change the ranges.",
    }),
  },
} satisfies Catalogue;
