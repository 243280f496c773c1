import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { protocolOf } from "../../../../testing/declare.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { diffProtocols } from "../index.ts";
import { touchesSource } from "../report.ts";

const declared = (source) =>
  protocolOf(
    source.includes("export default")
      ? source
      : `${source}\nexport default protocol({ name: "p", roles: ["a", "b", "c"] });`,
  );

/** The report on a declaration after some replacements in it. */
async function changed(source, ...edits) {
  const edited = edits.reduce((text, [from, to]) => {
    assert.ok(text.includes(from), from);
    return text.replaceAll(from, to);
  }, source);
  const [old, current] = [await declared(source), await declared(edited)];
  return { ...diffProtocols(old, current), old, current };
}

const said = ({ sections }) =>
  sections.flatMap(({ name, findings }) => findings.map(({ path, what }) => `${name}${path && `.${path}`}: ${what}`));

const FIRE = "export const Fire = message({ id: 1, fields: { cell: u8 } });";

test("a deleted message is breaking, and the other side refuses its id", async () => {
  const { verdict, sections } = await changed(`${FIRE} export const Ping = message({ id: 2 });`, [FIRE, ""]);
  assert.is(verdict, "breaking");
  deepStrictEqual(sections[0].witness.bytes, Uint8Array.of(1, 1));
  assert.is(sections[0].witness.reading.code, "WRONG_ID");
});

test("an id given to another message is breaking, and the generated code does misread it", async () => {
  const { verdict, sections, current } = await changed(FIRE, ["Fire", "Erase"], ["cell", "sector"]);
  assert.is(verdict, "breaking");
  const { bytes, reading } = sections[0].witness;
  assert.equal([reading.outcome, reading.name], ["misread", "Erase"]);
  assert.equal((await importGenerated(await generate(current))).decodeErase(bytes), reading.value);
});

const SWITCH = "export const Set = message({ id: 1, fields: { state: enumeration({ Off: 0, On: 1 }, { bits: 2 }) } });";

test("members that swap numbers are not compatible, and are silently misread without the bridge", async () => {
  const { verdict, sections } = await changed(SWITCH, ["Off: 0, On: 1", "On: 0, Off: 1"]);
  assert.is(verdict, "bridged");
  const { value, reading, bridge } = sections[0].witness;
  assert.equal([value, reading.value, bridge.value], [{ state: "On" }, { state: "Off" }, { state: "On" }]);
});

test("a member added within the same bits is not compatible, and cannot be sent to the older side", async () => {
  const { verdict, sections } = await changed(SWITCH, ["On: 1", "On: 1, Auto: 2"]);
  assert.is(verdict, "bridged");
  const [{ findings, witness, frozenIn }] = sections;
  assert.equal([findings[0].unsendable, frozenIn], ["Auto", []]);
  assert.equal(
    [witness.writer, witness.reading.code, witness.bridge.code],
    ["current", "UNKNOWN_MEMBER", "UNSUPPORTED"],
  );
});

test("a witness finds two swapped bools, deep in an arm of an optional list", async () => {
  const flags = "struct({ a: bool, b: bool, c: bool, d: bool, e: bool })";
  const { sections } = await changed(
    `export const M = message({ id: 1, fields: { x: optional(list(union({ A: null, B: null, C: ${flags} }), 200)) } });`,
    ["a: bool, b: bool, c: bool, d: bool, e: bool", "e: bool, b: bool, c: bool, d: bool, a: bool"],
  );
  const { reading, bytes } = sections[0].witness;
  assert.match(reading.difference.path, /^x\[0\]\.value\.[ae]$/);
  assert.ok(bytes.length <= 5);
});

test("a declared rename reads as the same value under other names", async () => {
  const { verdict, sections } = await changed(FIRE, ["cell: u8", 'index: u8.formerly("cell")']);
  assert.equal([verdict, touchesSource(sections), sections[0].witness.reading.outcome], ["bridged", true, "renamed"]);
});

test("a witness shows the breaking change, not a bridged one beside it", async () => {
  const { sections } = await changed("export const M = message({ id: 1, fields: { a: u8, b: u8, n: int(0, 15) } });", [
    "a: u8, b: u8, n: int(0, 15)",
    "b: u8, a: u8, n: int(0, 9)",
  ]);
  const { value, reading } = sections[0].witness;
  assert.equal([value.n, reading.code, reading.path], [15, "OUT_OF_RANGE", "n"]);
});

test("another id, role or reply is breaking, each with its own witness", async () => {
  const { sections } = await changed(
    `export const Ack = message({ id: 8 }); export const Nack = message({ id: 9 });
    export const Moved = message({ id: 1 });
    export const Wider = message({ id: 2, from: "a", to: "c" });
    export const Ask = message({ id: 3, reply: Ack });`,
    ["id: 1", "id: 4"],
    ['from: "a"', 'from: ["a", "b"]'],
    ["reply: Ack", "reply: Nack"],
  );
  assert.equal(
    sections.map(({ verdict, witness: { writer, role, reading } }) => [verdict, writer, role, reading]),
    [
      ["breaking", "old", undefined, { outcome: "refused", code: "WRONG_ID", path: "" }],
      ["breaking", "current", { direction: "from", name: "b" }, { outcome: "refused", code: "WRONG_ROLE", path: "" }],
      ["breaking", "old", undefined, { outcome: "unanswered", awaited: "Ack (id 8)", given: "Nack (id 9)" }],
    ],
  );
});

const LENGTHS = 'export const Ship = enumeration(["A", "B"]); export const Length = table(Ship, u8, { A: 2, B: 3 });';

test("a table's changed row is breaking, and its new row is bridged", async () => {
  const [row] = (await changed(LENGTHS, ["B: 3", "B: 4"])).sections;
  assert.equal([row.verdict, row.witness.name, row.witness.value, row.witness.reading.value], ["breaking", "B", 3, 4]);
  const [more] = (await changed(LENGTHS, ['"B"]', '"B", "C"]'], ["B: 3", "B: 3, C: 5"])).sections;
  assert.equal([more.verdict, more.witness.name, more.witness.reading.outcome], ["bridged", "C", "unknown"]);
});

test("a layout is bridged to the releases that hold it, and breaking once it is retired from them all", async () => {
  const { old, current } = await changed(SWITCH, ["On: 1", "On: 1, Auto: 2"]);
  const release = (label, ...retired) => ({ label, protocol: old, retired });
  const [kept] = diffProtocols(old, current, [release("1", "Set"), release("2")]).sections;
  assert.equal([kept.verdict, kept.frozenIn], ["bridged", ["2"]]);
  const [gone] = diffProtocols(old, current, [release("1", "Set")]).sections;
  assert.equal([gone.verdict, gone.retiredFrom, gone.witness.bridge], ["breaking", ["1"], undefined]);
  assert.match(gone.findings[0].what, "was retired");
  assert.is(diffProtocols(old, old, [release("1", "Set")]).verdict, "compatible");
});

test("a removed field is judged by the default that its release had, as generation judges it", async () => {
  const { verdict, old, current } = await changed(FIRE.replace("u8", "u8.default(0)"), ["cell: u8.default(0)", ""]);
  assert.is(verdict, "bridged");
  assert.is(diffProtocols(old, current, [{ label: "1", protocol: await declared(FIRE) }]).verdict, "breaking");
});

const LINKED = `${FIRE} export default protocol({ name: "p", transports: ["serial"] });`;

test("another name, or no transport in common, is breaking", async () => {
  for (const [edit, code] of [
    [['"p"', '"q"'], "MISMATCH"],
    [["serial", "packet"], "LINK_DOWN"],
    [[', transports: ["serial"]', ""], "LINK_DOWN"],
  ]) {
    const { verdict, sections } = await changed(LINKED, edit);
    assert.equal([verdict, sections[0].witness.reading.code], ["breaking", code]);
  }
});

test("all that no fingerprint covers is listed as compatible", async () => {
  const report = await changed(
    `export const LIMIT = 3; export const GONE = 1;
    export const Mode = enumeration(["Off", "On"]);
    export const Level = int(0, 9).default(1);
    export const Spare = struct({ x: u8 });
    export const Color = table(Mode, u8, { Off: 0, On: 7 }).cosmetic();
    export const Notice = strings({ locales: ["en"], entries: { Hi: { en: "Hello" } } });
    export const Set = message({ id: 1, fields: { mode: Mode, low: Level, high: Level, fan: u16, notice: Notice } });
    export const Blink = machine({ events: { Go: {} }, initial: "A", states: { A: { on: { Go: "B" } }, B: { on: { Go: "A" } } } });
    export default protocol({ name: "p", transports: ["serial"] });`,
    ["LIMIT = 3", "LIMIT = 4"],
    ["export const GONE = 1;", "export const Ping = message({ id: 2 }); export const Saved = record({ n: u8 });"],
    ["Mode", "Power"],
    ["default(1)", "default(2)"],
    ["fan: u16", "fan: u16.ignorable()"],
    ["x: u8", "x: bool"],
    ["On: 7", "On: 8"],
    ["Hello", "Hi there"],
    ['B: { on: { Go: "A" } }', 'B: { on: { Go: "A" }, after: { 50: "A" } }'],
    ['["serial"]', '["serial", "websocket"], heartbeat: { everyMs: 500, missed: 4 }'],
  );
  assert.is(report.verdict, "compatible");
  assert.equal(said(report).sort(), [
    "Blink.B: The transition after 50 ms is new.",
    "Color: The cosmetic row On was 7, and is now 8.",
    "GONE: The constant was removed.",
    "LIMIT: It was 3, and is now 4.",
    "Level: Its default was 1, and is now 2.",
    'Notice.Hi: The en text was "Hello", and is now "Hi there".',
    "Ping: The message is new, with the id 2. It cannot be sent to the older side.",
    "Power: The type Mode is now called Power.",
    "Saved: The record is new.",
    "Set.fan: It is now ignorable.",
    "Spare: It has changed, and the two sides do not exchange it.",
    "p: Its heartbeat was every 250 ms with 4 missed, and is now every 500 ms with 4 missed.",
    "p: The transport websocket is new.",
  ]);
  const needSource = report.sections.filter((section) => touchesSource([section])).map(({ name }) => name);
  assert.equal(needSource.sort(), ["GONE", "Power", "Spare"]);
});

test("a new field of a state is told to be ignorable only where that helps, which is never in a write", async () => {
  const state = `export const State = struct({ on: bool });
    export const Light = synced({ id: 1, state: State, owner: "a", writers: "b" });
    export default protocol({ name: "p", roles: ["a", "b"], transports: ["serial"] });`;
  const advised = async (type) =>
    (await changed(state, ["on: bool", `on: bool, warm: ${type}`])).sections
      .filter(({ findings }) => findings.some(({ waysOut }) => waysOut.join().includes(".ignorable()")))
      .map(({ name }) => name);
  assert.equal(await advised("bool.default(true)"), ["Light"]);
  assert.equal(await advised("bool.default(true).ignorable()"), []);
});

test("a comment alone is reported as such, and no change as nothing", async () => {
  assert.match(said(await changed(FIRE, ["export", "/** Bang. */ export"]))[0], "Only comments");
  assert.equal((await changed(FIRE)).sections, []);
});

test.run();
