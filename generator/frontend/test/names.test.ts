import { test } from "uvu";
import * as assert from "uvu/assert";
import { IMPORT_ALL, protocolOf } from "../../../testing/declare.ts";
import { withProtocol } from "../../../testing/mistakes.ts";

const load = (source) => protocolOf(withProtocol(source));
const namesOf = (items) => items.map(({ name }) => name).join(" ");
const typeNames = async (source) => namesOf((await load(source)).types);
const fieldTypes = ({ messages }) => messages[0].type.fields.map(({ type }) => type);

test("a type takes its exported name, else its const's, else its field's", async () => {
  const names = await typeNames(`
    const local = enumeration(["A"]); export { local as Shown };
    const Hidden = int(0, 5);
    export const M = message({ id: 1, fields: { a: local, b: Hidden, fan_speed: enumeration(["B"]), d: int(0, 1) } });`);
  assert.is(names, "Shown Hidden FanSpeed M");
});

test("a field names a type through arrays, lists and optionals, which stay nameless", async () => {
  const protocol = await load(`export const M = message({ id: 1, fields: {
    cells: optional(list(array(struct({ heat: scaled(u8, { step: 1 }) }), 2), 2)), pick: union({ RAW_DATA: struct({}) }) } });`);
  assert.is(namesOf(protocol.types), "Heat Cells RawData Pick M");
  assert.is(fieldTypes(protocol)[0].name, undefined);
});

test("what a named list or a table holds is named after it", async () => {
  const names = await typeNames(`
    export const Path = list(struct({ x: u8 }), 4);
    export const Palette = table(enumeration(["A"]), struct({ r: u8 }), { A: { r: 1 } });`);
  assert.is(names, "PathItem Path PaletteKey PaletteValue");
});

test("fields that would give one name all take their owner's, in any order", async () => {
  const a = `export const A = message({ id: 1, fields: { fooBar: struct({ mode: enumeration(["X"]) }) } });`;
  const b = `export const B = message({ id: 2, fields: { foo_bar: struct({ mode: enumeration(["Y"]) }) } });`;
  assert.is(await typeNames(a + b), "AFooBarMode AFooBar A BFooBarMode BFooBar B");
  assert.is(await typeNames(b + a), "BFooBarMode BFooBar B AFooBarMode AFooBar A");
});

test("a made-up name gives way to messages, constants and types", async () => {
  const names = await typeNames(`
    export const LEVEL = 1; export const StatusLevel = int(0, 1);
    export const Status = message({ id: 1, fields: { status: enumeration(["A"]), level: enumeration(["B"]) } });`);
  assert.is(names, "StatusLevel StatusStatus StatusLevel2 Status");
});

test("a helper's const names a type only if it declares just one", async () => {
  const names = await typeNames(`
    function pair(n: number) { const Pair = struct({ n: int(0, n) }); return Pair; }
    function once() { const Once = struct({}); return Once; }
    function other() { const inner = struct({}); return inner; }
    const Outer = other();
    export const M = message({ id: 1, fields: { left: pair(3), right: pair(7), a: once(), b: Outer } });`);
  assert.is(names, "Left Right Once Outer M");
});

test("naming a ready-made type leaves its other uses alone", async () => {
  const protocol = await load(`
    export const Byte = u8; export const Level = u8.default(3); export { u16 as Word, bool };
    export const M = message({ id: 1, fields: { a: Byte, b: u8, c: Level.ignorable(), d: u8.default(1), e: u16 } });`);
  assert.equal(
    fieldTypes(protocol).map((type) => [type.name, type.default]),
    [
      ["Byte", undefined],
      [undefined, undefined],
      ["Level", 3],
      [undefined, 1],
      [undefined, undefined],
    ],
  );
  assert.is(namesOf(protocol.types), "Byte Level Word M");
});

test("modifiers and aliases keep the name", async () => {
  const protocol = await load(`
    export const B = struct({ n: u8 }); export const A = B.default({ n: 1 }); export const Alias = B;
    const Quiet = int(0, 3); export const Loud = Quiet.default(1);
    export const Own = int(0, 4).default(2);
    export const M = message({ id: 1, fields: { a: A, b: Alias, c: Loud, d: Own.fallback(0) } });`);
  const types = fieldTypes(protocol);
  assert.is(namesOf(types), "B B Quiet Own");
  assert.is(namesOf(protocol.types), "B Quiet Own M");
  assert.is(types[0].fields, types[1].fields);
  assert.equal(
    types.map((type) => type.default),
    [{ n: 1 }, undefined, 1, 2],
  );
});

test("a message that is exported twice is one message, under the name that declares it", async () => {
  const { messages } = await load(`
    export { Ping as Again }; export const Ping = message({ id: 1 }); export const Alias = Ping;
    const old = message({ id: 2 }); export const Fire = old.formerly("Shoot");`);
  assert.is(namesOf(messages), "Ping Fire");
  assert.equal(messages[1].formerly, ["Shoot"]);
});

test("the messages in an exported object take their keys", async () => {
  const { messages } = await load(
    `export const all = Object.fromEntries(["Up", "Down"].map((name, i) => [name, message({ id: i + 1 })]));`,
  );
  assert.is(namesOf(messages), "Up Down");
});

test("re-exports work, and everything is in written order", async () => {
  const protocol = await protocolOf({
    "protocol.ts": `${IMPORT_ALL}export * from "./z.ts"; export { Old as New } from "./y.ts"; export * from "wirepact";
      const Reply = message({ id: 9 }); const Unreached = message({ id: 8 });
      export const Zed = message({ id: 1, reply: Reply }), Abe = message({ id: 2 });
      export const Z = 1, A = 2, label = "x", big = 1n, fields = { a: u8 };
      export function helper() {}
      export { default } from "./y.ts";`,
    "z.ts": `${IMPORT_ALL}export const M = 3; export const Mid = message({ id: 5 });`,
    "y.ts": `${IMPORT_ALL}export const Old = message({ id: 4 }); export default protocol({ name: "y" });`,
  });
  assert.is(namesOf(protocol.messages), "Mid New Reply Zed Abe");
  assert.is(namesOf(protocol.constants), "M Z A");
  assert.is(protocol.messages[3].reply, "Reply");
});

test.run();
