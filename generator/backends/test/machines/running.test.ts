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

test("an unknown event is refused, and changes nothing", () => {
  const body = `demo_dog_t dog;
    demo_dog_start(&dog, NULL, NULL, 0);
    for (int kind = 255; kind <= 256; kind++) printf("%s ", demo_err_name(demo_dog_send(&dog, &(demo_dog_event_t){kind}, 500)));
    printf("%u", dog.now);`;
  assert.is(runC(demo, body), "UNKNOWN_EVENT UNKNOWN_EVENT 0");
  for (const event of [{ kind: "Starve" }, { kind: "constructor" }, undefined]) {
    assert.throws(
      () => module.startDog({}, 0).send(event, 0),
      (error) => error.code === "UNKNOWN_EVENT",
    );
  }
});

test("nested fields, lengths and arms are read, and are checked on arrival", () => {
  const body = `static demo_store_t store; static demo_upload_t upload = {.data.count = 8000, .to.x = 9};
    #define SEND printf("%s ", demo_err_name(demo_store_send_upload(&store, &upload, 0)))
    demo_store_start(&store, NULL, NULL, 0);
    SEND; upload.mode.kind = 2; SEND; upload.mode.kind = 0; upload.to.x = 0; SEND; upload.data.count = 8193; SEND;
    printf("%u", store.context.total);`;
  assert.is(runC(demo, body), "OK UNKNOWN_ARM OUT_OF_RANGE TOO_LONG 8009");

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

test("a subscriber hears once of each call that took a transition, until it leaves", () => {
  const heard = [];
  const clock = module.startClock({ beat() {} }, 0);
  const leave = clock.subscribe(({ state }) => heard.push(`${state} ${clock.nextDeadline()}`));
  for (const now of [50, 350.5, 399]) clock.tick(now);
  leave();
  clock.tick(1000);
  assert.equal(heard, ["Going 400"]);
});

test("an action that throws leaves no step half done", () => {
  const nest = module.startNest({ leaveFirst: () => JSON.parse("{"), enterSecond() {} }, 0);
  assert.throws(() => nest.send({ kind: "Hop" }, 0), /JSON/);
  assert.equal(
    [nest.state, nest.isIn("Outer"), nest.isIn("First"), nest.nextDeadline()],
    ["Second", true, false, undefined],
  );
  nest.send({ kind: "Hop" }, 1);
  assert.is(nest.now, 1);
});

test("with an 8 KB event, no frame is over 512 bytes, and the C needs only memcpy and memset and has no variables", () => {
  const sources = sourcesOf(demo).filter((path) => path.includes("_machine_"));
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
