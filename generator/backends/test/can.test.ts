import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript, runC } from "../../../testing/compilers.ts";
import { declare, protocolOf } from "../../../testing/declare.ts";
import { generate } from "../../../testing/generated.ts";
import { checkProtocol } from "../../checks/index.ts";
import { compareProtocols, digestsOf } from "../../evolution/compare.ts";
import { witnessOf } from "../../evolution/witness/index.ts";
import { readSnapshot } from "../../model/snapshot/read.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";

const PROTOCOL = 'export default protocol({ name: "car", format: { bus: "can" } });';
const CAR = `
  export const Gear = enumeration({ Park: 0, Reverse: 1, Drive: 3 }, { bits: 3, open: true });
  export const Engine = message({ id: 0x1f0, size: 8, fields: {
    rpm: scaled(uint(14), { step: 0.5 }).at(0), gear: Gear.at(14), on: bool.at(17),
    torque: scaled(i16, { step: -0.1 }).at(27, "motorola"), fuel: optional(u8, { absent: 255 }).at(56) } });
  export const Pages = message({ id: 0x1f0, extended: true, fields: {
    page: uint(4).at(7, "motorola"), oil: when("page", [1, { from: 4, to: 7 }], int(-40, 215).at(8)),
    sub: when("page", 2, u8.at(8)), ratio: when("sub", 0, f32.at(16)), serial: when("sub", 1, u64).at(19) } });
  export const Plain = message({ id: 5, size: 4, fields: { a: u8, gear: Gear.default(7) } });
  const Turn = enumeration({ Left: -1, Right: 1 }, { bits: 4, open: true, signed: true });
  export const Wheel = message({ id: 8, fields: { turn: Turn.at(0), next: optional(Turn, { absent: 8 }).at(4) } });
  export const Name = message({ id: 6, fields: { name: text(8, { toEnd: true }) } });
  export const Empty = message({ id: 0x1fffffff, extended: true });
  ${PROTOCOL}`;
const generated = await generate(CAR);
const codecs = await ThreeCodecs.of(generated);
const hex = (text) => new Uint8Array(Buffer.from(text.replaceAll(" ", ""), "hex"));

test("a CAN format gives clean code", () => {
  assertCleanC(generated);
  assertCleanTypeScript(generated);
});

test("fields lie at their bits, in both orders, and a selector says which are there", () => {
  const cases = [
    ["Engine", { rpm: 1000.5, gear: "Drive", on: true, torque: 0.1, fuel: 9 }, "D1 C7 02 0F FF F0 00 09"],
    ["Engine", { rpm: 0, gear: 6, on: false, torque: 0 }, "00 80 01 00 00 00 00 FF"],
    ["Pages", { page: 5, oil: -40 }, "50 00 00 00 00 00 00 00 00 00 00"],
    ["Pages", { page: 2, sub: 0, ratio: 1 }, "20 00 00 00 80 3F 00 00 00 00 00"],
    ["Pages", { page: 2, sub: 1, serial: 2n ** 63n + 1n }, "20 01 08 00 00 00 00 00 00 00 04"],
    ["Pages", { page: 15 }, "F0 00 00 00 00 00 00 00 00 00 00"],
    ["Plain", { a: 1, gear: 7 }, "01 07 00 00"],
    ["Wheel", { turn: "Left", next: -7 }, "9F"],
    ["Wheel", { turn: -8 }, "88"],
    ["Name", { name: "ab" }, "61 62"],
    ["Empty", {}, ""],
  ];
  deepStrictEqual(
    codecs.run(
      cases.flatMap(([message, value, bytes]) => [
        { message, value },
        { message, bytes: hex(bytes) },
      ]),
    ),
    cases.flatMap(([, value, bytes]) => [
      { code: "OK", bytes: hex(bytes) },
      { code: "OK", value },
    ]),
  );
});

test("a decoder ignores unused bits and bytes, and an encoder refuses what a selector does not call for", () => {
  const outcomes = codecs.run([
    { message: "Plain", bytes: hex("01 F8 FF FF AA AA AA AA") },
    { message: "Plain", bytes: hex("01 00 00") },
    { message: "Pages", value: { page: 1 } },
    { message: "Pages", value: { page: 1, oil: -40, ratio: 1 } },
    { message: "Wheel", value: { turn: 7, next: -8 } },
  ]);
  deepStrictEqual(outcomes, [
    { code: "OK", value: { a: 1, gear: "Park" } },
    { code: "TRUNCATED", path: "" },
    { code: "WRONG_SELECTOR", path: "oil" },
    { code: "WRONG_SELECTOR", path: "ratio" },
    { code: "OUT_OF_RANGE", path: "next" },
  ]);
  for (const gear of [8, -1, 0.5, "3", "Neutral"])
    assert.is(codecs.inJavaScript({ message: "Plain", value: { a: 0, gear } }).code, "UNKNOWN_MEMBER");
  for (const turn of [8, -9, "Up"])
    assert.is(codecs.inJavaScript({ message: "Wheel", value: { turn } }).code, "UNKNOWN_MEMBER");
  assert.equal(codecs.module.plainFromJson('{"a":1}'), { a: 1, gear: 7 });
});

test("both languages dispatch on the id and its width", () => {
  const { decodeCanFrame, encodeCanFrame } = codecs.module;
  const frame = encodeCanFrame({ message: "Pages", value: { page: 15 } });
  assert.equal([frame.id, frame.extended, decodeCanFrame(frame).message], [0x1f0, true, "Pages"]);
  assert.is(decodeCanFrame({ ...frame, extended: false }).message, "Engine");
  for (const other of [{ id: 5 }, { id: 0x800001f0, extended: false }])
    assert.is(decodeCanFrame({ ...frame, ...other }), undefined);
  assert.throws(
    () => decodeCanFrame({ ...frame, data: new ArrayBuffer(16) }),
    ({ code }) => code === "WRONG_TYPE",
  );

  const printed = runC(
    generated,
    `
      hear(CAR_ENGINE_ID, CAR_ENGINE_EXTENDED, 8); hear(CAR_PAGES_ID, CAR_PAGES_EXTENDED, 12);
      hear(0x1F0, true, 8); hear(5, false, 8); hear(5, true, 8); hear(0x800001F0, false, 12);`,
    `
    static char s_json[99];
    static void on_engine(void *context, const car_engine_t *msg) { car_engine_to_json(msg, context, 99); }
    static void on_pages(void *context, const car_pages_t *msg) { car_pages_to_json(msg, context, 99); }
    static void hear(uint32_t id, bool extended, size_t len) {
      static const car_can_handlers_t handlers = {.on_engine = on_engine, .on_pages = on_pages};
      static const uint8_t data[12] = {0, 0x80, 1};
      s_json[0] = 0;
      const car_err_t err = car_can_dispatch(&handlers, s_json, id, extended, data, len);
      printf("%s%s\\n", car_err_name(err), s_json);
    }`,
  );
  assert.equal(printed.trim().split("\n"), [
    'OK{"rpm":0,"gear":6,"on":false,"torque":0,"fuel":0}',
    'OK{"page":0}',
    "TRUNCATED",
    "NO_HANDLER",
    "WRONG_ID",
    "WRONG_ID",
  ]);
});

test("a snapshot keeps all of it, and each change to it is breaking, and named", async () => {
  const old = readSnapshot(writeSnapshot(generated.protocol), "1.json").protocol;
  assert.equal(checkProtocol(old, "snapshot"), []);
  assert.equal([...digestsOf(old).values()], [...digestsOf(generated.protocol).values()]);
  const edits = [
    ["at(17)", "at(18)"],
    ['7, "motorola"), oil', "4), oil"],
    ["to: 7", "to: 8"],
    ["size: 4", "size: 5"],
    ["id: 6", "id: 6, extended: true"],
  ];
  const current = await protocolOf(edits.reduce((text, [was, now]) => text.replace(was, now), CAR));
  const { messages } = compareProtocols(old, current);
  assert.equal(
    messages.map(({ verdict }) => verdict),
    ["breaking", "breaking", "breaking", "compatible", "breaking", "compatible"],
  );
  assert.equal(
    messages.flatMap(({ changes }) => changes.map(({ what }) => what)),
    [
      "It was at bit 17, Intel, and is now at bit 18, Intel.",
      "It was at bit 7, Motorola, and is now at bit 4, Intel.",
      "It was there when page is 1 or 4 to 7, and is now there when page is 1 or 4 to 8.",
      "It was 4 bytes long, and is now 5 bytes long.",
      "Its id was 0x006 in 11 bits, and is now 0x00000006 in 29 bits.",
    ],
  );
});

test("the witness of a change to a selected field is a frame that has the field", async () => {
  const pages = (numbers, bit, labels) => `
    export const Moved = message({ id: 1, fields: { page: int(-4, 3).at(0), sub: when("page", 6, i8.at(8)),
      other: when("page", 1, u8.at(8)), level: when("sub", 200, uint(4).at(${bit})) } });
    export const Wider = message({ id: 2, fields: { page: u8.at(0), level: when("page", ${numbers}, u8.at(8)) } });
    export const Named = message({ id: 3, fields: { on: bool.at(0), off: when("on", 0, u8.at(8)),
      mode: when("on", 1, enumeration({ ${labels} }, { bits: 2 }).at(8)) } });
    ${PROTOCOL}`;
  const old = await protocolOf(pages("{ from: 2, to: 9 }", 16, "A: 1, B: 2"));
  const current = await protocolOf(pages("[{ from: 2, to: 4 }, 9]", 20, "A: 2, B: 1"));
  const witnesses = compareProtocols(old, current).messages.map((each) => witnessOf(each, old, current));
  assert.equal(
    witnesses.map(({ value, reading }) => [Object.values(value).slice(0, -1), reading.difference?.path]),
    [
      [[2, -56], "level"],
      [[5], "level"],
      [[true], "mode"],
    ],
  );
});

const causesOf = async (source) => (await declare(source)).diagnostics.map(({ code, cause }) => `${code}: ${cause}`);

test("fields that overlap, or that no frame could hold, are diagnostics", async () => {
  const mistakes = {
    'id: 1, fields: { a: u8.at(4), b: u8.at(0, "motorola") }': "overlap: b takes bit 9, which a already has.",
    'id: 2, fields: { m: u8.at(0), a: when("m", { from: 1, to: 3 }, u8.at(8)), b: when("m", 3, u8.at(8)) }':
      "overlap: b takes bit 8, which a already has.",
    'id: 3, fields: { m: bool.at(0), n: bool.at(1), a: when("m", 0, u8.at(8)), b: when("n", 1, u8.at(8)) }':
      "overlap: b takes bit 8, which a already has.",
    "id: 4, size: 2, fields: { a: u8.at(9) }": "bad-form: a needs a frame of 3 bytes, and this has at most 2.",
    "id: 5, fields: { a: u8.at(0), b: u8 }": "bad-form: b has no position, and other fields have.",
    'id: 6, fields: { a: when("m", 0, u8.at(0)), m: u8.at(8) }': 'bad-form: "m" cannot select a.',
    'id: 7, fields: { m: bool.at(0), a: when("m", 2, u8.at(8)) }': "bad-form: m is never 2: it holds at most 1.",
    "id: 8, fields: { a: optional(u8).at(0) }": "bad-form: a cannot have a position.",
    "id: 9, fields: { a: array(u8.at(0), 2) }":
      "bad-form: .at() and when() are for the fields of a CAN message itself.",
    "id: 10, size: 1, fields: { a: u16 }": "bad-form: The fields of M9 do not fit in its size.",
    "id: 11, fields: { a: array(u8, 65) }": "bad-envelope: M10 takes 65 bytes, and a CAN frame holds 64.",
    "id: 0x800": "bad-envelope: M11 cannot have the id 2048.",
    "id: 1": "duplicate-can-id: M12 has the id 0x001, which M0 already has.",
  };
  const source = Object.keys(mistakes).map((options, index) => `export const M${index} = message({ ${options} });\n`);
  assert.equal((await causesOf(source.join("") + PROTOCOL)).sort(), Object.values(mistakes).sort());
});

test("outside a format's messages, what CAN adds is a diagnostic", async () => {
  const source = `const Open = enumeration(["A"], { bits: 2, open: true });
    export const Names = table(Open, u8, { A: 1 });
    export const Saved = record({ a: scaled(u8, { step: -1 }).default(0) });
    export const M = message({ id: 1, size: 1, fields: { a: u8 } });
    export default protocol({ name: "car", format: {} });`;
  assert.equal(await causesOf(source), [
    "bad-envelope: Only a CAN message can state extended or a size.",
    "needs-format: A step below 0 is for an external format, and Saved is no message of one.",
    "needs-format: An open enum is for an external format, and Names is no message of one.",
  ]);
});

test.run();
