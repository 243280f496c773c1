import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare } from "../../../../testing/declare.ts";
import { refuses, withProtocol } from "../../../../testing/mistakes.ts";

const machine = (states: string, more = "") => `
  const Color = enumeration(["Red", "Blue"]);
  export const M = machine({
    context: { n: int(0, 4).default(0), d: int(-3, 3).default(1), color: Color.default("Red") },
    events: { Go: { k: int(0, 4), big: uint(53), name: text(4) } },
    actions: ["beep"],
    guards: ["ready"],
    ${more}
    initial: "A",
    states: { ${states} },
  });`;
const onGo = (transition: string) => machine(`A: { on: { Go: ${transition} } }`);
const guard = (body: string) => `guard: ({ context, event }) => ${body}`;
const assign = (value: string) => `assign: ({ context, event }) => ({ n: ${value} })`;

function accepts(what: string, source: string) {
  test(`accepts ${what}`, async () => assert.equal((await declare(withProtocol(source))).diagnostics, []));
}

refuses("an unknown target", machine(`A: { on: { Go: { ▸target: "C" } } }, B: {}`), "unknown-target", /A, B/);
refuses(
  "a target that is not a sibling",
  machine(`A: { initial: "In", states: { In: { on: { ▸Go: "B" } } } }, B: {}`),
  "unknown-target",
  /"#B"/,
);
refuses("an unknown initial state", machine(`A: { ▸initial: "X", states: { In: {} } }`), "unknown-target");
refuses("a compound state with no initial one", machine(`▸A: { states: { In: {} } }`), "bad-machine", /initial/);
refuses(
  "an unreachable state",
  machine(`A: {}, ▸B: { initial: "In", on: { Go: "A" }, states: { In: {} } }`),
  "unreachable-state",
  /B/,
);
refuses(
  "a hidden transition",
  machine(`A: { on: { Go: [{ target: "B" }, ▸{ guard: "ready", target: "A" }] } }, B: {}`),
  "hidden-transition",
);
refuses(
  "a history state that leads outside",
  machine(`A: { initial: "In", states: { In: {}, H: { type: "history", ▸target: "#A" } } }`),
  "bad-machine",
);
refuses("an id that is used twice", machine(`A: { id: "x" }, ▸B: { id: "x" }`), "bad-machine", /"x"/);
refuses("an unknown delay", machine(`A: { after: { ▸soon: "A" } }`), "undeclared-name", /delay soon/);
refuses(
  "a negative delay",
  machine(`A: { after: { soon: "A" } }`, "delays: { soon: ({ context }) => ▸context.d },"),
  "could-leave-range",
  /-3/,
);
refuses(
  "a loop of eventless transitions",
  machine(`A: { ▸always: "B" }, B: { after: { 0: "A" } }`),
  "endless-steps",
  /A, B/,
);
refuses(
  "a timer that can restart itself in no time",
  machine(`A: { after: { n: ▸{ target: "A", reenter: true } } }`, "delays: { n: ({ context }) => context.n },"),
  "endless-steps",
);
accepts(
  "a delay of 0 that fires once",
  machine(`A: { after: { 0: { actions: "beep" } }, always: { guard: "ready", target: "B" } }, B: {}`),
);
accepts(
  "a state that only shallow history enters",
  machine(
    `A: { on: { Go: "P.Q.Two" } }, P: { initial: "Z", on: { Go: { target: ".H", reenter: true } }, states: { Z: {}, Q: { initial: "One", states: { One: {}, Two: {} } }, H: { type: "history" } } }`,
  ),
);

refuses(
  "an assignment that could leave its range",
  onGo(`{ ${assign("▸context.n + 1")} }`),
  "could-leave-range",
  /5, but its range is 0 to 4/,
);
refuses(
  "a guard that narrows too little",
  onGo(`{ ${guard("context.n < 4 || event.k > 0")}, ${assign("▸context.n + 1")} }`),
  "could-leave-range",
);
const counted = `{ ${guard("context.n < 4")}, target: "B", ${assign("▸context.n + 1")} }`;
refuses(
  "a guard that an exit action undoes",
  machine(`A: { exit: { assign: { n: 4 } }, on: { Go: ${counted} } }, B: {}`),
  "could-leave-range",
  /no longer narrows n/,
);
refuses(
  "a guard that a child's exit action undoes",
  machine(`A: { on: { Go: ${counted} }, initial: "In", states: { In: { exit: { assign: { n: 4 } } } } }, B: {}`),
  "could-leave-range",
);
accepts(
  "an exit action on another field",
  machine(`A: { exit: { assign: { d: 0 } }, on: { Go: ${counted.replace("▸", "")} } }, B: {}`),
);
accepts(
  "a counter after a guard that failed",
  onGo(`[{ ${guard("context.n === 4")} }, { ${assign("context.n + 1")} }]`),
);
accepts(
  "a sum that a guard bounds",
  onGo(`{ ${guard("context.n + event.k <= 4")}, ${assign("context.n + event.k")} }`),
);
accepts(
  "a difference after a comparison",
  onGo(`{ ${guard("context.n >= event.k")}, ${assign("context.n - event.k")} }`),
);
accepts(
  "a divisor that a guard keeps from zero",
  onGo(`{ guard: ["ready", ({ context }) => context.d !== 0], ${assign("context.n % context.d")} }`),
);
refuses("a divisor that could be zero", onGo(`{ ${assign("context.n % ▸context.d")} }`), "division-by-zero");
refuses("a division that does not round", onGo(`{ ${assign("▸context.n / 2")} }`), "inexact-division", /Math\.trunc/);
refuses("a step beyond 53 bits", onGo(`{ ${guard("▸event.big * 2 > 9")} }`), "could-leave-range");
refuses("a fraction", onGo(`{ ${guard("context.n > ▸0.5")} }`), "unsupported-code");
refuses("a bitwise operator", onGo(`{ ${assign("▸context.n & 1")} }`), "unsupported-code", /&/);
refuses("randomness", onGo(`{ ${guard("▸Math.random() > 0")} }`), "unsupported-code", /Math\.random/);
refuses("a number as a test", onGo(`{ ${assign("▸context.n ? 1 : 0")} }`), "unsupported-code", /!== 0/);
refuses("text in a guard", onGo(`{ ${guard('▸event.name === "a"')} }`), "unsupported-code", /event\.name/);
refuses("a loop", onGo(`{ ${guard("{ ▸for (;;) return true; }")} }`), "unsupported-code");
refuses(
  "a helper that calls itself",
  `const odd = ▸(n: number): boolean => !odd(n - 1);${onGo(`{ ${guard("odd(context.n)")} }`)}`,
  "unsupported-code",
  /500 terms/,
);
refuses(
  "an assignment to an unknown field",
  onGo(`{ assign: () => ({ n: 1, m: ▸2 }) }`),
  "undeclared-name",
  /context field m/,
);

refuses(
  "an undeclared action, in the editor",
  machine(`A: { on: { ▸Go: { actions: "boop" } } }`),
  "type-error",
  /no action or guard "boop"/,
);
refuses("an undeclared event, in the editor", machine(`A: { on: { ▸Stop: "A" } }`), "type-error");
refuses("another event's field, in the editor", onGo(`{ ${guard("event.▸cell > 0")} }`), "type-error");
refuses("a misspelt member, in the editor", onGo(`{ ${guard('▸context.color === "Rde"')} }`), "type-error");
refuses(
  "a context with no default",
  `export const M = machine({ context: { ▸n: u8 }, initial: "A", states: { A: {} } });`,
  "bad-machine",
  /default/,
);
refuses(
  "text in the context",
  `export const M = machine({ context: { ▸n: text(4).default("") }, initial: "A", states: { A: {} } });`,
  "bad-machine",
);
refuses(
  "a queue of 0",
  `export const ▸M = machine({ queue: 0, initial: "A", states: { A: {} } });`,
  "bad-machine",
  /1 to 255/,
);
refuses(
  "a leaf that the bound enum lacks",
  machine(`A: { on: { Go: "B" } }, ▸B: {}`, 'state: enumeration(["A"]),'),
  "state-mismatch",
);
refuses(
  "states that contain themselves",
  `const A: any = {}; A.states = { A, B: A };\nexport const M = ▸machine({ initial: "A", states: { A } });`,
  "bad-machine",
  /32 deep/,
);
refuses(
  "an action and a guard with one name in C",
  `export const M = machine({ actions: ["isUp"], guards: [▸"is_up"], initial: "A", states: { A: {} } });`,
  "name-clash",
  /isUp.*is_up/,
);
refuses(
  "a type that has the name of a machine's events",
  `export const MEvent = u8;\nexport const ▸M = machine({ initial: "A", states: { A: {} } });`,
  "name-clash",
);

accepts("an assignment of a member that takes no inputs", onGo(`{ assign: () => ({ color: "Blue", n: 1 }) }`));
accepts("such an assignment on entry", machine(`A: { entry: { assign: () => ({ color: "Blue" }) } }`));
accepts(
  "transitions from map()",
  onGo(
    `[1, 2].map((k) => ({ ${guard("event.k === k")}, actions: ["beep"] as const, assign: () => ({ color: "Blue" }) }))`,
  ),
);

test.run();
