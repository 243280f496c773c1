import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runC } from "../../../testing/compilers.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { generate } from "../../../testing/generated.ts";

const generated = await generate(`
  export const Cell = struct({ index: int(0, 143), state: enumeration(["Off", "Water", "Ship"], { bits: 4 }) });
  export const Name = message({ id: 1, fields: { name: text(4) } });
  export const Dirty = message({ id: 2, fields: { cells: list(Cell, 32) } });
  export const Big = message({ id: 3, fields: { n: u64 } });
  export const Signed = message({ id: 4, fields: { n: sint(24) } });
  export const Fine = scaled(u16, { step: 0.025 });
  export const Tenths = scaled(i16, { step: 0.1 });
  export const Halves = scaled(i8, { step: 0.5 });
  export const Degrees = scaled(i32, { step: 1e-7 });
  export const Scales = message({ id: 5, fields: { fine: Fine, tenths: Tenths, halves: Halves, degrees: Degrees } });
  export const Single = message({ id: 6, fields: { n: f32 } });
  export const Blob = message({ id: 7, fields: { data: bytes(300), note: text(300) } });
  export const Odd = message({
    id: 8,
    fields: { a: optional(uint(3)), b: union({ Pad: list(uint(5), 3), Wide: uint(21) }), c: array(optional(text(2)), 2), d: bool },
  });
  export default protocol({ name: "fault" });
`);
const codecs = await ThreeCodecs.of(generated);
const { module } = codecs;

const hex = (text) => new Uint8Array(Buffer.from(text.replaceAll(" ", ""), "hex"));
const encoded = (message, value) => codecs.run([{ message, value }])[0].bytes;
const decoded = (message, bytes) => codecs.run([{ message, bytes }])[0];

function refusal(action) {
  try {
    action();
  } catch (error) {
    assert.instance(error, module.WireError);
    return error;
  }
  assert.unreachable("it was accepted");
}

test("two dirty cells take three bytes after the id and the count", () => {
  const cells = [
    { index: 5, state: "Ship" },
    { index: 143, state: "Water" },
  ];
  deepStrictEqual(encoded("Dirty", { cells }), hex("02 02 05 F2 18"));
});

test("an error names the item and the field", () => {
  const cells = [0, 1, 2, 3].map((index) => ({ index, state: index === 3 ? "Lava" : "Off" }));
  const { code, path } = refusal(() => module.encodeDirty({ cells }));
  assert.equal({ code, path }, { code: "UNKNOWN_MEMBER", path: "cells[3].state" });
  assert.equal(decoded("Dirty", hex("02 02 05 F2 38")), { code: "UNKNOWN_MEMBER", path: "cells[1].state" });
});

test("text that fills its limit arrives whole, and so does a byte-order mark", () => {
  for (const name of ["abcd", "éé", "😀", "\ufeffa", ""])
    assert.equal(decoded("Name", encoded("Name", { name })).value, { name });
});

test("text one byte over its limit is refused with the field and the limit", () => {
  const error = refusal(() => module.encodeName({ name: "abcé" }));
  assert.is(error.code, "TOO_LONG");
  assert.match(error.message, /^name: .*\b4\b/);
});

test("bytes that are not UTF-8, or hold U+0000, are refused and never repaired", () => {
  for (const bytes of [
    "61 62 E2 82",
    "C0 80 61 61",
    "E0 80 80 61",
    "ED A0 80 61",
    "F4 90 80 80",
    "F0 8F BF BF",
    "80 61 61 61",
    "61 00 61 61",
  ]) {
    assert.equal(decoded("Name", hex(`01 04 ${bytes}`)), { code: "BAD_TEXT", path: "name" }, bytes);
  }
});

test("a lone surrogate or U+0000 is refused in TypeScript", () => {
  for (const name of ["\ud83d", "\ude00", "\ud83da", "\ude00\ud83d", "a\0"]) {
    assert.is(refusal(() => module.encodeName({ name })).code, "BAD_TEXT");
  }
});

test("C refuses a buffer with no terminator, bad UTF-8, and a count, member or arm out of range", () => {
  runC(
    generated,
    `uint8_t buf[FAULT_MAX_MESSAGE_SIZE];
    size_t len;
    fault_name_t name;
    memset(name.name, 'a', sizeof name.name);
    assert(fault_name_encode(&name, buf, sizeof buf, &len) == FAULT_ERR_TOO_LONG);
    strcpy(name.name, "ab\\xE2\\x82");
    assert(fault_name_encode(&name, buf, sizeof buf, &len) == FAULT_ERR_BAD_TEXT);
    fault_dirty_t dirty = {.cells = {.count = 33}};
    assert(fault_dirty_encode(&dirty, buf, sizeof buf, &len) == FAULT_ERR_TOO_LONG);
    dirty.cells.count = 1;
    dirty.cells.items[0].index = 144;
    assert(fault_dirty_encode(&dirty, buf, sizeof buf, &len) == FAULT_ERR_OUT_OF_RANGE);
    dirty.cells.items[0] = (fault_cell_t){.state = 3};
    assert(fault_dirty_encode(&dirty, buf, sizeof buf, &len) == FAULT_ERR_UNKNOWN_MEMBER);
    fault_odd_t odd = {.b = {.kind = 2}};
    assert(fault_odd_encode(&odd, buf, sizeof buf, &len) == FAULT_ERR_UNKNOWN_ARM);
    fault_signed_t number = {.n = 1 << 23};
    assert(fault_signed_encode(&number, buf, sizeof buf, &len) == FAULT_ERR_OUT_OF_RANGE);
    assert(fault_name_decode(&name, NULL, 0) == FAULT_ERR_TRUNCATED);
    assert(sizeof(fault_state_t) == 1 && strcmp(fault_state_name(FAULT_STATE_WATER), "Water") == 0);`,
  );
});

test("a u64 is exact above 2^53, and refuses 2^64, -1 and a number", () => {
  const n = 2n ** 53n + 1n;
  assert.is(decoded("Big", encoded("Big", { n })).value.n, n);
  for (const bad of [2n ** 64n, -1n, 5]) assert.is(refusal(() => module.encodeBig({ n: bad })).code, "OUT_OF_RANGE");
});

test("sint(24) reads FF FF FF as -1", () => {
  assert.equal(decoded("Signed", hex("04 FF FF FF")).value, { n: -1 });
});

test("a finite number too large for f32 is refused, and infinities and NaN pass", () => {
  assert.is(refusal(() => module.encodeSingle({ n: 3.5e38 })).code, "OUT_OF_RANGE");
  for (const n of [Infinity, -Infinity, NaN, -0])
    deepStrictEqual(decoded("Single", encoded("Single", { n })).value, { n });
  assert.ok(Number.isNaN(decoded("Single", hex("06 01 00 80 FF")).value.n));
});

test("scaled numbers round to the nearest step, with ties away from zero, in both languages", () => {
  const bytes = module.encodeScales({ fine: 52.8, tenths: 0.3, halves: -0.25, degrees: 51.4778928 });
  const view = new DataView(bytes.buffer);
  assert.equal(
    [view.getUint16(1, true), view.getInt16(3, true), view.getInt8(5), view.getInt32(6, true)],
    [2112, 3, -1, 514778928],
  );
  runC(
    generated,
    `fault_scales_t s;
    assert(fault_fine_to_raw(52.8, &s.fine_raw) == FAULT_OK && s.fine_raw == 2112);
    assert(fault_tenths_to_raw(0.3, &s.tenths_raw) == FAULT_OK && s.tenths_raw == 3);
    assert(fault_halves_to_raw(-0.25, &s.halves_raw) == FAULT_OK && s.halves_raw == -1);
    assert(fault_degrees_to_raw(51.4778928, &s.degrees_raw) == FAULT_OK && s.degrees_raw == 514778928);
    assert(fault_degrees_from_raw(514778928) == 51.4778928 && fault_tenths_from_raw(202) == 20.2);
    const double bad[] = {63.75, -64.25, 1e300, __builtin_nan(""), __builtin_inf()};
    for (int i = 0; i < 5; i++) assert(fault_halves_to_raw(bad[i], &s.halves_raw) == FAULT_ERR_OUT_OF_RANGE);
    assert(s.halves_raw == -1);`,
  );
});

test("a scaled number decodes to the step's decimal places, and is never clamped", () => {
  const value = { fine: 0.075, tenths: 20.2, halves: 63.5, degrees: -0.0000003 };
  assert.equal(decoded("Scales", encoded("Scales", value)).value, value);
  for (const halves of [63.75, -64.25, NaN, Infinity, "1"])
    assert.is(refusal(() => module.encodeScales({ ...value, halves })).path, "halves");
});

test("a decoder reads only the view that it is given, and keeps no view of it", () => {
  const value = { data: Uint8Array.of(1, 2, 3), note: "é".repeat(100) };
  const bytes = module.encodeBlob(value);
  const larger = Buffer.concat([Buffer.alloc(5, 0xff), bytes, Buffer.alloc(5, 0xff)]);
  const read = module.decodeBlob(larger.subarray(5, -5));
  assert.is(refusal(() => module.decodeBlob(larger.subarray(5, -6))).code, "TRUNCATED");
  larger.fill(0);
  deepStrictEqual(read, value);
});

test("encoded bytes are the caller's own", () => {
  const first = module.encodeName({ name: "one" });
  module.encodeName({ name: "two" });
  assert.equal(module.decodeName(first), { name: "one" });
  assert.is(first.buffer.byteLength, first.length);
});

test("an ArrayBuffer in place of a Uint8Array is named as the mistake", () => {
  assert.match(refusal(() => module.decodeName(hex("01 00").buffer)).message, "Uint8Array");
});

test("each message at its costliest fits exactly its maximum size, and not one byte less", () => {
  const costliest = {
    Name: { name: "abcd" },
    Dirty: { cells: Array(32).fill({ index: 143, state: "Ship" }) },
    Big: { n: 1n },
    Blob: { data: new Uint8Array(300), note: "a".repeat(300) },
    Odd: { a: 7, b: { kind: "Pad", value: [31, 31, 31] }, c: ["ab", "cd"], d: true },
  };
  for (const [name, value] of Object.entries(costliest)) {
    const size = module[`${name.toLowerCase()}MaxSize`];
    // The C driver also encodes into exactly this size, and into one byte less, under ASan.
    assert.is(encoded(name, value).length, size);
    assert.is(module[`encode${name}Into`](value, new Uint8Array(size)), size);
    assert.is(refusal(() => module[`encode${name}Into`](value, new Uint8Array(size - 1))).code, "NO_ROOM");
    for (const offset of [1, -1, 0.5, NaN])
      assert.is(refusal(() => module[`encode${name}Into`](value, new Uint8Array(size), offset)).code, "NO_ROOM");
  }
});

test.run();
