// Builds of one record take turns on one store. The oracle knows each field by its identity, and never sees the bytes.
import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { EFFORT } from "../../../testing/arbitrary.ts";
import { Dice } from "../../../testing/dice.ts";
import { generate } from "../../../testing/generated.ts";
import { drivenRecords } from "./driven.ts";

const numbers = (tag, source, max, unit = 1) => ({
  source,
  tag,
  values: [0, 1, 7, 200, 70000].filter((n) => n <= max).map((n) => n * unit),
});
const words = (max) => ({
  source: `text(${max})`,
  tag: "text",
  values: ["", "é", "longer"].filter((s) => s.length < max),
});
const modes = (values) => ({ source: `enumeration(${JSON.stringify(values)})`, tag: "enum", values });
const optionalOf = ({ source, tag, values }) => ({
  source: `optional(${source})`,
  tag,
  values: [undefined, ...values],
});

/** A field mostly stays within one family of types. */
const FAMILIES = [
  [
    numbers("int", "int(0, 10)", 10),
    numbers("int", "u8", 255),
    numbers("int", "sint(24)", 1e6),
    optionalOf(numbers("int", "u32", 1e6)),
  ],
  [0.5, 0.25].flatMap((step) =>
    [3, 17].map((bits) => numbers(`${step}`, `scaled(uint(${bits}), { step: ${step} })`, 2 ** bits - 1, step)),
  ),
  [words(3), words(9), optionalOf(words(9))],
  [modes(["Off", "On"]), modes(["Eco", "On", "Off"]), modes(["On", "Boost"])],
  [
    numbers("float", "f32", 1e6, 0.5),
    numbers("float", "f64", 1e6, 0.5),
    { source: "bool", tag: "bool", values: [false, true] },
  ],
];

class Author {
  ids = 0;

  constructor(dice) {
    this.dice = dice;
  }

  struct(depth) {
    return { fields: [0, 1, 2].map(() => this.field(depth)), removed: [] };
  }

  field(depth) {
    const names = [`f${++this.ids}`];
    if (depth > 0 && this.dice.chance(45)) {
      return { names, kind: this.dice.pick(["struct", "list", "optional", "union"]), inner: this.struct(depth - 1) };
    }
    const family = this.dice.pick(FAMILIES);
    return { names, kind: "leaf", family, ...this.leaf(family) };
  }

  leaf(family) {
    const type = this.dice.pick(this.dice.chance(90) ? family : FAMILIES.flat());
    const [initial, fallback] = [0, 1].map(() => this.dice.pick(type.values.filter((value) => value !== undefined)));
    return {
      type,
      initial,
      fallback: /^(int|u8|text|enum)/.test(type.source) && this.dice.chance(40) ? fallback : undefined,
    };
  }

  /** A build may also lack a field without saying so, as one from another branch does. */
  edited({ fields, removed }, depth) {
    const { dice } = this;
    const gone = fields.filter(() => dice.chance(10));
    const kept = fields
      .filter((field) => !gone.includes(field))
      .map((field) => ({
        ...field,
        ...(dice.chance(15) && { names: [`f${++this.ids}`, ...field.names] }),
        ...(field.inner ? { inner: this.edited(field.inner, depth - 1) } : dice.chance(35) && this.leaf(field.family)),
      }));
    return {
      fields: dice.shuffled([...kept, ...(dice.chance(60) ? [this.field(depth)] : [])]),
      removed: [...removed, ...gone.filter(() => dice.chance(50)).map(({ names }) => names.at(-1))],
    };
  }
}

function argumentsOf({ fields, removed }) {
  const lines = fields.map(({ names: [name, ...former], kind, type, initial, fallback, inner }) => {
    const whole = inner && `struct(${argumentsOf(inner)})`;
    const source = {
      leaf: () =>
        `${type.source}.default(${JSON.stringify(initial)})${fallback === undefined ? "" : `.fallback(${JSON.stringify(fallback)})`}`,
      struct: () => whole,
      list: () => `list(struct({ serial: u16, item: ${whole} }), 4).default([])`,
      optional: () => `optional(${whole})`,
      union: () => `union({ None: null, Some: ${whole} }).default({ kind: "None" })`,
    }[kind]();
    return `${name}: ${source}${former.map((each) => `.formerly("${each}")`).join("")}`;
  });
  return `{ ${lines.join(", ")} }, { removed: { ${removed.map((name) => `${name}: 0`).join(", ")} } }`;
}

/** What a build must load. `saved` has each field's last saved value, under the field's first name. */
function expected({ fields }, saved = {}) {
  const entries = fields.map(({ names, kind, type, initial, fallback, inner }) => {
    const was = saved[names.at(-1)];
    const fits = () => type.values.includes(was.value) && (was.value === undefined || was.tag === type.tag);
    const value = {
      leaf: () => (!was ? initial : fits() ? was.value : (fallback ?? initial)),
      struct: () => expected(inner, was),
      list: () => (was ?? []).map(({ serial, item }) => ({ serial, item: expected(inner, item) })),
      optional: () => (was ? expected(inner, was) : undefined),
      union: () => (was ? { kind: "Some", value: expected(inner, was) } : { kind: "None" }),
    }[kind]();
    return [names[0], value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

let serials = 0;

/** What is saved once a build has changed some of its fields. */
function changed(build, before, dice, percent) {
  const saved = Object.fromEntries(Object.entries(before ?? {}).filter(([id]) => !build.removed.includes(id)));
  const loaded = expected(build, saved);
  for (const { names, kind, type, inner } of build.fields) {
    const id = names.at(-1);
    const within = (was, chance = percent) => changed(inner, was, dice, chance);
    const isChanged = dice.chance(percent);
    if (kind === "leaf") {
      const value = isChanged ? dice.pick(type.values) : loaded[names[0]];
      if (!saved[id] || value !== loaded[names[0]]) saved[id] = { tag: type.tag, value };
    } else if (kind === "list") {
      // Items are either edited in place, or moved, dropped and added.
      const items = (saved[id] ?? []).map(({ serial, item }) => ({
        serial,
        item: within(item, isChanged ? 0 : percent),
      }));
      const fresh = () => ({ serial: ++serials, item: within() });
      const moved = () => dice.shuffled(items).slice(0, 3 - dice.below(2));
      const next = isChanged ? moved() : items;
      saved[id] = isChanged && next.length === items.length ? [...next, fresh()] : next;
    } else
      saved[id] =
        kind === "struct" || Boolean(saved[id]) !== (isChanged && dice.chance(saved[id] ? 30 : 100))
          ? within(saved[id])
          : null;
  }
  return saved;
}

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`no field loses its last saved value, whichever builds of the histories ${seed} run in whichever order`, async () => {
    const dice = new Dice(seed);
    const author = new Author(dice);
    const histories = [0, 1, 2, 3, 4, 5].map((history) => {
      const builds = [author.struct(2)];
      while (builds.length < 5) builds.push(author.edited(dice.chance(80) ? builds.at(-1) : dice.pick(builds), 2));
      return builds.map((build, i) => ({ ...build, name: `H${history}Build${i}`, first: `H${history}` }));
    });
    // One program holds them all, as records with a former name in common.
    const records = histories
      .flat()
      .map((build) => `export const ${build.name} = record(${argumentsOf(build)}).formerly("${build.first}");`);
    const both = await drivenRecords(await generate(`${records.join("\n")} export default protocol({ name: "app" });`));

    let unread = 0;
    for (const builds of histories) {
      let [saved, bytes] = [{}, undefined];
      for (let step = 0; step < 80; step++) {
        const build = dice.pick(builds);
        if (bytes) deepStrictEqual(both.load(build.name, bytes), expected(build, saved));
        if (bytes) unread += both.unread(build.name, bytes).length;
        saved = changed(build, saved, dice, dice.pick([0, 20, 50]));
        bytes = both.save(build.name, expected(build, saved), bytes);
        deepStrictEqual(both.save(build.name, expected(build, saved), bytes), bytes);
      }
    }
    assert.ok(unread > 0);
    both.check();
  });
}

test.run();
