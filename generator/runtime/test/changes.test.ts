import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { generate } from "../../../testing/generated.ts";
import { stateOf } from "../../model/protocol.ts";
import { toJson } from "../../model/values.ts";
import { join, PAIRS } from "./support/ends.ts";
import { seeded } from "./support/random.ts";
import { servicesOf } from "./support/services.ts";

const same = (a, b) => deepStrictEqual(toJson(a), toJson(b));
const PROTOCOL = 'export default protocol({ name: "zoo", roles: ["device", "page"], transports: ["websocket"] });';

const zoo = await servicesOf(
  await generate(`
    export const Empty = struct({});
    export const Point = struct({ x: int(-5, 5), default: optional(bool) });
    export const Tags = list(text(3), 3);
    export const Mode = union({ Off: null, Level: u8, At: Point, Path: list(Point, 3), Nothing: Empty });
    export const Plain = union({ Left: null, Right: null });
    export const State = struct({
      at: u64, walk: f32, value: scaled(i16, { step: 0.5 }), toString: bytes(3), count: int(7, 7), empty: Empty, plain: Plain,
      tags: Tags, mode: Mode, maybe: optional(Mode), grid: array(list(optional(Point), 2), 2), one: array(bool, 1),
      modes: list(Mode, 3), holes: list(optional(u8), 3), rows: optional(list(Tags, 2)), levels: array(scaled(u8, { step: 2 }), 2),
    });
    export const Zoo = synced({ id: 1, state: State, owner: "device", writers: "page", error: list(Point, 2) });
    export const Shown = synced({ id: 2, state: Point, owner: "device" });
    ${PROTOCOL}`),
);
const { state } = stateOf(zoo.protocol.messages[0]);
const { encodeZoo, decodeZoo } = zoo.module;
const values = fc
  .sample(anyValue(state), { seed: 1, numRuns: 80 * EFFORT })
  .map((value) => decodeZoo(encodeZoo({ update: { kind: "Whole", value } })).update.value);

/** A value with some of its parts taken from another. */
function mixed(type, a, b, draw) {
  if (draw(8) === 0) return b;
  if (a === undefined || b === undefined) return a;
  if (type.kind === "optional") return mixed(type.value, a, b, draw);
  if (type.kind === "list" || type.kind === "array")
    return a.map((item, at) => (at < b.length ? mixed(type.item, item, b[at], draw) : item));
  if (type.kind === "struct")
    return Object.fromEntries(type.fields.map(({ name, type: field }) => [name, mixed(field, a[name], b[name], draw)]));
  const arm = type.kind === "union" && a.kind === b.kind && type.arms.find(({ name }) => name === a.kind).type;
  return arm ? { kind: a.kind, value: mixed(arm, a.value, b.value, draw) } : a;
}

test("the code for every kind of type is clean", () => {
  assertCleanC(zoo);
  assertCleanTypeScript(zoo);
});

for (const [owner, reader] of [...PAIRS, ["C", "C"]]) {
  test(`drawn changes and writes carry every kind of type from ${owner} to ${reader}, and back`, async () => {
    const [device, page] = [zoo.boot(owner, "device", { Zoo: values[0], Shown: { x: 0 } }), zoo.boot(reader, "page")];
    const wire = await join("websocket", device.client(0), page.client(0));
    const draw = seeded(2);
    let current = values[0];
    const next = () => (current = mixed(state, current, values[draw(values.length)], draw));
    for (let step = 0; step < values.length; step++) {
      if (step % 2 === 0) for (let sets = 1 + draw(4); sets > 0; sets--) assert.is(device.set("Zoo", next()), "OK");
      const write =
        step % 2 === 0
          ? { code: "OK" }
          : page.update("Zoo", (draft) => void Object.assign(draft, { maybe: undefined, rows: undefined }, next()));
      await wire.run(25);
      assert.is(write.code, "OK");
      for (const end of [device, page]) same(end.get("Zoo"), current);
    }
    const wholes = wire.log[0].filter(([id, bits]) => id === 1 && (bits & 1) === 0);
    assert.is(wholes.length, 1);
  });
}

const release = async (more, arms, frozen) =>
  servicesOf(
    await generate(
      `export const Item = struct({ id: u8, ${more} });
      export const Mode = union({ Off: null, On: Item, ${arms} })${frozen ? '.fallback({ kind: "Off" })' : ""};
      export const State = record({ items: list(Item, 4), mode: Mode, spare: optional(Item) });
      export const Zoo = synced({ id: 1, state: State, owner: "device", writers: "page" });
      ${PROTOCOL}`,
      frozen && [{ label: "1", protocol: frozen.protocol }],
    ),
  );
const older = await release("level: u8", "");
const newer = await release(
  'power: u8.formerly("level"), hue: u8.default(9).ignorable(), vital: u8.default(0)',
  "Auto: Item",
  older,
);

for (const [owner, reader] of PAIRS) {
  test(`an owner in ${owner} bridges renames, new fields and new arms for an older reader in ${reader}`, async () => {
    const item = (id, hue = id) => ({ id, power: id, hue, vital: 0 });
    const first = { items: [item(1), item(2)], mode: { kind: "On", value: item(3) }, spare: item(4) };
    const [device, page] = [newer.boot(owner, "device", { Zoo: first }), older.boot(reader, "page")];
    const wire = await join("websocket", device.client(0), page.client(0));
    const write = async (edit) => {
      const outcome = page.update("Zoo", edit);
      await wire.run();
      return outcome.code;
    };
    assert.is(
      await write(({ items, mode, spare }) => void (items[1].level = mode.value.level = spare.level = 50)),
      "OK",
    );
    const { items, mode, spare } = device.get("Zoo");
    assert.equal(
      [items[1], mode.value, spare],
      [2, 3, 4].map((id) => ({ id, power: 50, hue: id, vital: 0 })),
    );

    assert.is(await write(({ items: own }) => void own.shift()), reader === "C" ? "UNSUPPORTED" : "OK");
    assert.equal(device.get("Zoo").items.at(-1), { id: 2, power: 50, hue: 2, vital: 0 });

    for (const id of [5, 6]) {
      device.set("Zoo", { ...first, mode: { kind: "Auto", value: item(id) } });
      await wire.run();
      assert.equal(page.get("Zoo").mode, { kind: "Off" });
    }
    assert.is(await write((draft) => void (draft.spare = undefined)), "OK");
    same(device.get("Zoo"), { items: first.items, mode: { kind: "Auto", value: item(6) } });
  });

  test(`a newer page in ${reader} works with an older owner in ${owner}, and never loses a write in silence`, async () => {
    const first = { items: [{ id: 1, level: 1 }], mode: { kind: "Off" } };
    const [device, page] = [older.boot(owner, "device", { Zoo: first }), newer.boot(reader, "page")];
    const wire = await join("websocket", device.client(0), page.client(0));
    const outcomes = [];
    for (const field of ["power", "vital", "hue"]) {
      outcomes.push(page.update("Zoo", ({ items }) => void (items[0][field] = 70)));
      await wire.run();
    }
    assert.equal(outcomes, [{ code: "OK" }, { code: "UNSUPPORTED" }, { code: "UNSUPPORTED" }]);
    assert.equal(page.get("Zoo").items, [{ id: 1, power: 70, hue: 9, vital: 0 }]);
  });
}

test("a state's field may be renamed inside its optional, as a message's may", async () => {
  const source = (field) => `export const State = struct({ ${field} });
    export const Zoo = synced({ id: 1, state: State, owner: "device", writers: "page" }); ${PROTOCOL}`;
  const { protocol } = await generate(source("old: optional(u8)"));
  const { compiled } = await generate(source('fresh: optional(u8.formerly("old"))'), [{ label: "1", protocol }]);
  const { change } = stateOf(compiled.protocol.messages[0]);
  assert.equal(change.fields[0].type.formerly, ["old"]);
});

test.run();
