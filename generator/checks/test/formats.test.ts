import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare } from "../../../testing/declare.ts";

const inFormat = (body, format = "") =>
  `${body}\nexport default protocol({ name: "app", roles: ["a", "b"], format: { ${format} } });`;
const fields = (text) => `export const M = message({ id: 1, fields: { ${text} } });`;
const framed = (options, text = "") => inFormat(fields(text), `envelope: envelope({ ${options} })`);
const native = (text) => `${fields(text)}\nexport default protocol({ name: "app" });`;

const MISTAKES = [
  ["a byte order without a format", native('n: u16.byteOrder("big")'), "needs-format", "byte order"],
  ["a step below 0 without a format", native("n: scaled(u8, { step: -1 })"), "needs-format", "step below 0"],
  ["a constant without a format", native("mark: constant(u8, 1)"), "needs-format", "mark"],
  [
    "a stated length in a record",
    inFormat("export const R = record({ t: text(4, { fixed: true }) });"),
    "needs-format",
    "R is no message",
  ],
  ["a constant that does not fit", inFormat(fields("mark: constant(u8, 256)")), "bad-form", "256"],
  [
    "a count of a field that is not there",
    inFormat(fields('n: countOf("item", u8), items: list(u8, 3)')),
    "bad-form",
    "items",
  ],
  ["a count too narrow for its list", inFormat(fields("items: list(u8, 300, { count: u8 })")), "bad-form", "300"],
  ["two lengths for one list", inFormat(fields("items: list(u8, 3, { count: u8, toEnd: true })")), "bad-form", "both"],
  [
    "a list to the end in front of another",
    inFormat(fields("a: bytes(3, { toEnd: true }), b: text(3)")),
    "bad-form",
    "M.a",
  ],
  ["a bit order that starts inside a byte", inFormat(fields('a: bool, b: u8.bitOrder("msb")')), "bad-form", "M.b"],
  ["a tag behind its union", inFormat(fields('u: union({ A: null }), t: tagOf("u", u8)')), "bad-form", "in front"],
  [
    "two arms with one tag",
    inFormat(fields("u: union({ A: null, B: u8 }, { tag: u8, tags: { A: 1, B: 1 } })")),
    "bad-form",
    "same tag",
  ],
  ["a tag too wide", inFormat(fields("u: union({ A: null }, { tag: u8, tags: { A: 256 } })")), "bad-form", "256"],
  ["a missing value that does not fit", inFormat(fields("t: optional(i8, { absent: -128 })")), "bad-form", "0x8000"],
  ["a missing value for text", inFormat(fields("t: optional(text(2), { absent: 0 })")), "bad-form", "not available"],
  ["an id in an envelope without one", framed("sync: [1]"), "bad-envelope", "id 0"],
  ["a sync behind the id", framed("id: u8, sync: [1]"), "bad-envelope", "first"],
  [
    "a checksum in the header",
    framed('checksum: { algorithm: "xor", from: "payload" }, id: u8'),
    "bad-envelope",
    "last",
  ],
  [
    "a checksum of a part that is not there",
    framed('id: u8, checksum: { algorithm: "xor", from: "sync" }'),
    "bad-envelope",
    "lacks",
  ],
  ["an address of half a byte", framed("address: { unit: uint(4) }, id: u8"), "bad-envelope", "whole bytes"],
  ["a field named like the address", framed("address: { unit: u8 }, id: u8", "unit: u8"), "bad-envelope", "unit"],
  ["a message larger than any frame", framed("id: u8, length: u8", "a: array(u8, 256)"), "bad-envelope", "258"],
  [
    "a role with no envelope",
    inFormat(fields(""), "envelope: { a: envelope({ id: u8 }) }"),
    "bad-envelope",
    "one envelope",
  ],
  [
    "two messages that look the same",
    inFormat(`${fields("a: u8")} export const N = message({ id: 1, fields: { b: i8 } });`),
    "ambiguous-frame",
    "M and N",
  ],
];

for (const [what, source, code, text] of MISTAKES) {
  test(`${what} is refused`, async () => {
    const { diagnostics } = await declare(source);
    assert.equal(
      diagnostics.map((each) => [each.code, Boolean(each.at)]),
      [[code, true]],
    );
    assert.match(`${diagnostics[0].cause} ${diagnostics[0].fix}`, text);
  });
}

test("one id can serve several messages: by direction, by size, by a constant or by envelope", async () => {
  const { diagnostics } = await declare(
    inFormat(`
      export const Ask = message({ id: 0, from: "a", fields: { n: u8 } });
      export const Tell = message({ id: 0, from: "b", fields: { kind: constant(u8, 1) } });
      export const Warn = message({ id: 0, from: "b", fields: { kind: constant(u8, 2) } });
      export const Long = message({ id: 0, from: "b", fields: { n: u16 } });
      export const Other = message({ id: 0, from: "b", fields: { n: u8 }, envelope: envelope({ sync: [9] }) });`),
  );
  assert.equal(diagnostics, []);
});

test.run();
