import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readSnapshot } from "../../../model/snapshot/read.ts";
import { writeSnapshot } from "../../../model/snapshot/write.ts";
import { packagePath } from "../../../package-root.ts";
import { assertCleanC, assertCleanTypeScript, runC, typeErrors } from "../../../../testing/compilers.ts";
import { protocolOf } from "../../../../testing/declare.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { withProtocol } from "../../../../testing/mistakes.ts";
import { render } from "../../index.ts";
import { inBoth } from "./both.ts";
import { GAMES } from "./games.ts";

test("ordinary names work, and stay text in the diagram", async () => {
  const generated = await generate(
    withProtocol(`
    /** Ends a comment: *\\/ <b> */
    export const Error = machine({
      context: { default: u8.default(0), event: u8.default(1), before: u8.default(2), constructor: bool.default(true) },
      events: { class: { class: u8, kind: bool }, default: {}, toString: {}, State: { value: u8 } },
      actions: ["delete", "onTransition", "errno"],
      guards: ["if"],
      initial: "Default",
      states: {
        Default: { on: { class: { target: "end", assign: ({ context, event }) => ({ default: event.class, event: context.default }) } } },
        end: { on: { default: { guard: "if", target: "state", actions: ["delete", "onTransition", "errno"] } } },
        state: { initial: "note", states: { note: { after: { 1: "constructor" } }, constructor: { after: { 1: "#Count" } } } },
        Count: { after: { 1: "Root" } },
        Root: {},
      },
    });
    export const Link = machine({ initial: "Up", states: { Up: {} } });
    export const MachineRun = machine({ initial: "Up", states: { Up: {} } });`),
  );
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const hooks = Object.fromEntries(["delete", "onTransition", "errno", "if"].map((name) => [name, () => true]));
  const machine = (await importGenerated(generated)).startError(hooks, 0);
  machine.send({ kind: "class", value: { class: 7, kind: true } }, 0);
  assert.equal([machine.state, machine.context.default, machine.context.event], ["end", 7, 0]);
  const diagram = /### Error\n[^]*?```mermaid\n([^]*?)```/.exec(
    readFileSync(join(generated.folder, "README.md"), "utf8"),
  )[1];
  assert.match(diagram, 'state "end" as s2');
  assert.equal(
    diagram
      .split("\n")
      .filter(
        (line) =>
          !/^(stateDiagram-v2|\s*(state "\w+" as s\d+( \{)?|\}|(\[\*\]|s\d+) --> s\d+(: [\w #;]+)?))?$/.test(line),
      ),
    [],
  );
});

test("states that share a key go by their paths, and a message that carries the state brings its machine", async () => {
  const { messages, machines } = await protocolOf(
    withProtocol(`
    const part = (next: string) => ({ initial: "Idle", states: { Idle: { after: { 5: next } } } });
    const Flow = machine({ initial: "Menu", states: { Menu: part("#Play"), Play: part("#Done"), Done: {} } });
    export const Report = message({ id: 1, fields: { now: Flow.state.default("Done") } });`),
  );
  const { name, members } = messages[0].type.fields[0].type;
  assert.equal(
    [machines[0].name, name, ...members.map((member) => member.name)],
    ["Flow", "FlowState", "MenuIdle", "PlayIdle", "Done"],
  );
});

test("a message can both carry a bound state and drive the machine", async () => {
  const generated = await generate(
    withProtocol(`
    const Mode = enumeration({ Play: 9, Title: 2 });
    export const SetMode = message({ id: 1, fields: { mode: Mode } });
    export const Console = machine({
      state: Mode,
      events: { SetMode },
      on: { SetMode: Mode.members.map((mode) => ({ guard: ({ event }) => event.mode === mode, target: "." + mode })) },
      initial: "Title",
      states: { Title: {}, Play: {} },
    });`),
  );
  const calls = [
    [0, "SetMode", { mode: "Play" }],
    [0, "SetMode", { mode: 3 }],
    [0, "SetMode", { mode: "Title" }],
  ];
  assert.is(await inBoth(generated, { machine: "Console", calls }), "Play UNKNOWN_MEMBER Title");
});

test("inline functions may capture values, call helpers, and use const and if", async () => {
  const generated = await generate(
    withProtocol(`
    const Level = int(0, 10);
    const LIMITS = { low: 6 / 2 };
    const below = (limit: number) => ({ context }: { context: { n: number } }) => context.n < limit;
    const clamp = (n: number, most: number) => Math.max(0, Math.min(n, most));
    export const Dial = machine({
      context: { n: Level.default(0) },
      events: { Low: {}, High: {}, Turn: { by: i8 } },
      on: {
        Low: { guard: below(LIMITS.low), assign: { n: ({ context }) => context.n + 1 } },
        High: { guard: below(7), assign: (inputs) => ({ ...inputs.context, n: inputs.context.n + 1 }) },
        Turn: {
          assign: ({ context, event: { by } }) => {
            if (by === 0) return {};
            const n = clamp(context.n + by, Level.max);
            return { n };
          },
        },
      },
      initial: "On",
      states: { On: {} },
    });`),
  );
  const dial = (await importGenerated(generated)).startDial({}, 0);
  const after = (kind, by) => (Array.from({ length: 12 }, () => dial.send({ kind, value: { by } }, 0)), dial.context.n);
  assert.equal(
    [after("Low"), after("High"), after("Turn", 0), after("Turn", 100), after("Turn", -1)],
    [3, 7, 7, 10, 0],
  );
});

test("a snapshot holds all that a machine's code is generated from", async () => {
  const generated = await generate(GAMES);
  const text = writeSnapshot(generated.protocol);
  const again = await generate(readSnapshot(text, "current.json").protocol);
  assert.equal([...render(again.compiled).files], [...render(generated.compiled).files]);
  for (const damaged of [text.replace('"path": []', '"path": ["Lost"]'), text.replace('"op": "==="', '"op": "?:"')]) {
    assert.equal(
      readSnapshot(damaged, "current.json").diagnostics.map(({ code }) => code),
      ["bad-snapshot"],
    );
  }
});

test("the output grows linearly with the states, and 300 of them run", async () => {
  const ring = (count) =>
    generate(
      withProtocol(`
      const states = Object.fromEntries(Array.from({ length: ${count} }, (_, i) =>
        ["S" + i, { on: { Next: "S" + (i + 1) % ${count} }, after: { 10: "S" + (i + 1) % ${count} } }]));
      export const Ring = machine({
        events: { Next: {}, Away: {} },
        initial: "In",
        states: {
          In: { on: { Away: "Out" }, initial: "S0", states: { ...states, Last: { type: "history" } } },
          Out: { on: { Next: "In.Last" } },
        },
      });`),
    );
  const [small, large] = [await ring(100), await ring(300)];
  const size = ({ compiled }) => [...render(compiled).files.values()].join("").length;
  assert.ok(size(large) < 3 * size(small));
  const calls = [[2800], [2801, "Away"], [2802, "Next"], [2803, "Next"]];
  assert.is(await inBoth(large, { machine: "Ring", calls }), "S280 Out S280 S281");
});

test("the manual's examples run", async () => {
  const blocks = [...readFileSync(packagePath("docs/reference/machines.md"), "utf8").matchAll(/```\w+\n([^]*?)```/g)];
  const [declaration, inC, inTypeScript] = blocks.map(([, text]) => text);
  const generated = await generate(await protocolOf({ "protocol.ts": declaration }));
  assert.is(runC(generated, "play(0);", inC), "fire at 5\n");
  const page = join(generated.folder, "page.ts");
  const around = `import { startAim } from "./ts/index.ts"; declare const performance: { now(): number };
    declare function shoot(cell: number): void; declare function draw(state: "Idle" | "Bright" | "Fading", cell: number): void;`;
  writeFileSync(page, `${around}\n${inTypeScript}\nunsubscribe();`);
  assert.equal(typeErrors([page]), []);
});

test.run();
