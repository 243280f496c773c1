import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript, run, runC, sourcesOf } from "../../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { type Call, inBoth } from "./both.ts";

const demo = await generate(`
export const Relay = machine({
  events: { Go: {}, Next: {} },
  actions: ["arrive", "after", "early", "late"],
  queue: 2,
  initial: "A",
  states: {
    A: { on: { Go: "B", Next: { actions: "early" } } },
    B: { entry: ["arrive", "after"], on: { Next: { actions: "late" } } },
  },
});
export const Dog = machine({
  events: { Feed: {} },
  actions: ["bark"],
  initial: "Fed",
  states: { Fed: { on: { Feed: { target: "Fed", reenter: true } }, after: { 100: { actions: "bark" } } } },
});
export const Nest = machine({
  events: { Hop: {} },
  actions: ["leaveOuter", "leaveFirst", "enterSecond", "timeout"],
  initial: "Outer",
  states: {
    Outer: {
      exit: "leaveOuter",
      on: { Hop: ".Second" },
      initial: "First",
      states: { First: { exit: "leaveFirst", after: { 100: { actions: "timeout" } } }, Second: { entry: "enterSecond" } },
    },
  },
});
export const Clock = machine({
  actions: ["beat"],
  initial: "Going",
  states: { Going: { after: { 100: { target: "Going", reenter: true, actions: "beat" } } } },
});
export const Tabs = machine({
  events: { Next: {}, Away: {}, Back: {} },
  actions: ["enter", "leave"],
  initial: "Open",
  states: {
    Open: {
      on: { Away: "Shut" },
      initial: "One",
      states: { One: { on: { Next: "Two" } }, Two: { entry: "enter", exit: "leave", on: { Back: "Last" } }, Last: { type: "history" } },
    },
    Shut: { on: { Back: "Open.Last" } },
  },
});
export const Upload = message({
  id: 1,
  fields: { data: bytes(8192), to: struct({ x: int(1, 9), note: text(8) }), mode: union({ Keep: null, Wipe: u8 }) },
});
export const Store = machine({
  context: { total: u16.default(0) },
  events: { Upload, Stop: {} },
  actions: ["write"],
  initial: "Ready",
  states: {
    Ready: {
      on: {
        Upload: {
          guard: ({ event }) => event.mode.kind === "Keep",
          assign: ({ event }) => ({ total: event.data.length + event.to.x }),
          actions: "write",
        },
      },
    },
  },
});
export const Oven = machine({
  events: { Heat: {} },
  actions: ["alarm", "toString", "spare"],
  guards: ["tooHot"],
  initial: "Idle",
  states: {
    Heating: { exit: "toString", on: { Heat: "Idle" } },
    Idle: { on: { Heat: [{ guard: "tooHot", target: "Fault" }, "Heating"] } },
    Fault: { entry: "alarm" },
  },
});
export default protocol({ name: "demo" });`);
const module = await importGenerated(demo);

test("an event that an entry action sends is handled after the step, in the new state", async () => {
  assert.is(
    await inBoth(demo, { machine: "Relay", calls: [[7, "Go"]], sends: { arrive: ["Next"] } }),
    "arrive@7 after@7 late@7 B",
  );
});

test("a full queue is reported to the action and to the caller, and the machine goes on", async () => {
  const script = {
    machine: "Relay",
    calls: [
      [0, "Go"],
      [1, "Next"],
    ] as Call[],
    sends: { arrive: ["Next", "Next", "Next"] },
  };
  assert.is(await inBoth(demo, script), "arrive@0 full after@0 late@0 late@0 QUEUE_FULL late@1 B");
});

for (const start of [0, 2 ** 32 - 100, 2 ** 32 - 220, 2 ** 31 - 100]) {
  test(`a 100 ms timer that is re-entered at 60 and 120 fires once, at 220, starting from ${start}`, async () => {
    const calls: Call[] = [[60, "Feed"], [100], [120, "Feed"], [160], [219], [220], [1000]];
    assert.is(await inBoth(demo, { machine: "Dog", start, calls }), "Fed Fed Fed Fed Fed bark@220 Fed Fed");
  });
}

test("a machine with no timer running can idle for more than 24 days", async () => {
  const late = 3 * 2 ** 30;
  assert.is(
    await inBoth(demo, { machine: "Dog", calls: [[100], [late, "Feed"], [late + 100]] }),
    `bark@100 Fed Fed bark@${late + 100} Fed`,
  );
});

test("a parent's transition into its own child exits the active child and stops its timer", async () => {
  assert.is(
    await inBoth(demo, { machine: "Nest", calls: [[50, "Hop"], [500]] }),
    "leaveFirst@50 enterSecond@50 Second Second",
  );
});

test("a late tick fires each overdue timer as of its own deadline", async () => {
  assert.is(
    await inBoth(demo, { machine: "Clock", calls: [[350], [400]] }),
    "beat@100 beat@200 beat@300 Going beat@400 Going",
  );
});

test("history that is targeted from inside its parent leaves a state before it enters it", async () => {
  const calls: Call[] = [
    [1, "Next"],
    [2, "Away"],
    [3, "Back"],
    [4, "Back"],
  ];
  assert.is(await inBoth(demo, { machine: "Tabs", calls }), "enter@1 Two leave@2 Shut enter@3 Two leave@4 enter@4 Two");
});

test("a machine does not start without a guard or an action that it uses, and names it", () => {
  const before = `static void act(demo_oven_t *m, const demo_oven_event_t *event) {}
    static bool cold(const demo_oven_t *m, const demo_oven_event_t *event) { return false; }
    static void heat(const demo_oven_hooks_t *hooks) {
      demo_oven_t oven;
      printf("%s ", demo_err_name(demo_oven_start(&oven, hooks, NULL, 0)));
      printf("%s ", demo_err_name(demo_oven_send_heat(&oven, 1)));
      printf("%s ", demo_err_name(demo_oven_tick(&oven, 2)));
      printf("%s %d %s\\n", demo_oven_state_name(oven.state), demo_oven_is_in(&oven, DEMO_OVEN_ROOT), oven.missing_hook ?: "-");
    }`;
  const body = `heat(&(demo_oven_hooks_t){.alarm = act, .to_string = act});
    heat(&(demo_oven_hooks_t){.alarm = act, .too_hot = cold});
    heat(NULL);
    heat(&(demo_oven_hooks_t){.alarm = act, .to_string = act, .too_hot = cold});`;
  const missing = ["too_hot", "to_string", "alarm"].map(
    (name) => `MISSING_HOOK NOT_STARTED NOT_STARTED Idle 0 ${name}`,
  );
  assert.equal(runC(demo, body, before).trim().split("\n"), [...missing, "OK OK OK Heating 1 -"]);

  const [alarm, toString, tooHot] = [() => {}, () => {}, () => false];
  const lacking = [
    ["tooHot", { alarm, toString }],
    ["tooHot", { alarm, toString, tooHot: false }],
    ["toString", { alarm, tooHot }],
    ["alarm", undefined],
  ];
  for (const [name, hooks] of lacking) {
    assert.throws(
      () => module.startOven(hooks, 0),
      ({ code, path }) => code === "MISSING_HOOK" && path === name,
    );
  }
  assert.is(module.startOven({ alarm, toString, tooHot }, 0).state, "Idle");
});

test("a C instance that was never started refuses events, and a copy of a running one runs by itself", () => {
  const body = `static demo_clock_t zeroed, first, copy;
    static demo_dog_t dog;
    printf("%s %s ", demo_err_name(demo_clock_tick(&zeroed, 1)), demo_err_name(demo_dog_send_feed(&dog, 1)));
    demo_clock_start(&first, &(demo_clock_hooks_t){beat}, NULL, 0);
    copy = first;
    demo_clock_tick(&copy, 250);
    printf("%u %u", first.now, copy.now);`;
  const hook = 'static void beat(demo_clock_t *m, const demo_clock_event_t *event) { printf("%u ", m->now); }';
  assert.is(runC(demo, body, hook), "NOT_STARTED NOT_STARTED 100 200 0 250");
});

test("after a guard that throws, no later transition is taken", () => {
  const oven = module.startOven({ alarm() {}, toString() {}, tooHot: () => JSON.parse("{") }, 0);
  assert.throws(() => oven.send({ kind: "Heat" }, 0), /JSON/);
  assert.is(oven.state, "Idle");
});

test("an unknown event is refused, and changes nothing", () => {
  const body = `demo_dog_t dog;
    demo_dog_start(&dog, &(demo_dog_hooks_t){bark}, NULL, 0);
    for (int kind = 255; kind <= 256; kind++) printf("%s ", demo_err_name(demo_dog_send(&dog, &(demo_dog_event_t){kind}, 500)));
    printf("%u", dog.now);`;
  const hook = "static void bark(demo_dog_t *m, const demo_dog_event_t *event) {}";
  assert.is(runC(demo, body, hook), "UNKNOWN_EVENT UNKNOWN_EVENT 0");
  for (const event of [{ kind: "Starve" }, { kind: "constructor" }, undefined]) {
    assert.throws(
      () => module.startDog({ bark() {} }, 0).send(event, 0),
      (error) => error.code === "UNKNOWN_EVENT",
    );
  }
});

test("nested fields, lengths and arms are read, and are checked on arrival", () => {
  const body = `static demo_store_t store; static demo_upload_t upload = {.data.count = 8000, .to.x = 9};
    #define SEND printf("%s ", demo_err_name(demo_store_send_upload(&store, &upload, 0)))
    demo_store_start(&store, &(demo_store_hooks_t){write_nothing}, NULL, 0);
    SEND; upload.mode.kind = 2; SEND; upload.mode.kind = 0; upload.to.x = 0; SEND; upload.data.count = 8193; SEND;
    printf("%u", store.context.total);`;
  const hook = "static void write_nothing(demo_store_t *m, const demo_store_event_t *event) {}";
  assert.is(runC(demo, body, hook), "OK UNKNOWN_ARM OUT_OF_RANGE TOO_LONG 8009");

  const store = module.startStore({ write() {} }, 0);
  const value = { data: new Uint8Array(8000), to: { x: 9, note: "" }, mode: { kind: "Keep" } };
  store.send({ kind: "Upload", value }, 0);
  const faults = {
    "UNKNOWN_ARM mode": { mode: { kind: "Lose" } },
    "OUT_OF_RANGE to.x": { to: { x: 0 } },
    "WRONG_TYPE to.x": { to: undefined },
    "TOO_LONG data": { data: new Uint8Array(8193) },
  };
  for (const [expected, change] of Object.entries(faults)) {
    assert.throws(
      () => store.send({ kind: "Upload", value: { ...value, ...change } }, 0),
      ({ code, path }) => `${code} ${path}` === expected,
    );
  }
  assert.is(store.context.total, 8009);
});

test("a waiting event keeps its value when its sender reuses the object", () => {
  const value = { data: new Uint8Array(1), to: { x: 1, note: "" }, mode: { kind: "Keep" } };
  const seen = [];
  const write = (store, event) => {
    if (seen.push(event.value.to.x) > 1) return;
    for (value.to.x = 2; value.to.x < 4; value.to.x++) store.send({ kind: "Upload", value }, 0);
  };
  module.startStore({ write }, 0).send({ kind: "Upload", value }, 0);
  assert.equal(seen, [1, 2, 3]);
});

test("a subscriber hears at once, and then once of each call that took a transition, until it leaves", () => {
  const heard = [];
  const clock = module.startClock({ beat() {} }, 0);
  const leave = clock.subscribe(({ state }) => heard.push(`${state} ${clock.nextDeadline()}`));
  for (const now of [50, 350.5, 399]) clock.tick(now);
  leave();
  clock.tick(1000);
  assert.equal(heard, ["Going 100", "Going 400"]);
});

test("an action that throws leaves no step half done", () => {
  const nest = module.startNest(
    { leaveFirst: () => JSON.parse("{"), enterSecond() {}, leaveOuter() {}, timeout() {} },
    0,
  );
  assert.throws(() => nest.send({ kind: "Hop" }, 0), /JSON/);
  assert.equal(
    [nest.state, nest.isIn("Outer"), nest.isIn("First"), nest.nextDeadline()],
    ["Second", true, false, undefined],
  );
  nest.send({ kind: "Hop" }, 1);
  assert.is(nest.now, 1);
});

test("with an 8 KB event, no frame is over 512 bytes, and the C needs only memcpy and memset and has no variables", () => {
  const sources = sourcesOf(demo).filter((path) => path.endsWith("_machines.c"));
  for (const level of ["-O0", "-Os"]) {
    const cwd = scratch();
    run(
      "gcc",
      [
        level,
        "-c",
        "-ffreestanding",
        "-fno-stack-protector",
        "-fno-pic",
        "-fstack-usage",
        `-I${join(demo.folder, "include")}`,
        ...sources,
      ],
      { cwd },
    );
    const files = (ending) => readdirSync(cwd).filter((file) => file.endsWith(ending));
    const frames = files(".su").flatMap((file) => readFileSync(join(cwd, file), "utf8").trim().split("\n"));
    assert.ok(frames.length > sources.length);
    assert.equal(
      frames.filter((line) => !(Number(line.split("\t")[1]) <= 512)),
      [],
    );
    assert.is(run("nm", files(".o"), { cwd }).match(/ (U (?!mem(cpy|set)$)|[bBdDC] ).*/gm), null);
  }
});

test("the output is free of warnings", () => {
  assertCleanC(demo);
  assertCleanTypeScript(demo);
});

test.run();
