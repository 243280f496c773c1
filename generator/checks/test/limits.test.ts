import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare, protocolOf } from "../../../testing/declare.ts";
import { refuses, withProtocol } from "../../../testing/mistakes.ts";

const sent = (type) => `export const M = message({ id: 1, fields: { a: ${type} } });`;
const codesOf = async (source) => (await declare(withProtocol(source))).diagnostics.map(({ code }) => code);
const inLoop = (times, step, start = "u8") => `let t: any = ${start}; for (let i = 0; i < ${times}; i++) t = ${step};`;
const chain = (length, step, prefix = "") =>
  Array.from({ length }, (_, i) => `${prefix} const T${i + 1} = ${step.replaceAll("T", i ? `T${i}` : "bool")};`).join(
    "\n",
  );

refuses(
  "a message of 65,536 bytes",
  sent("array(u8, 65535)").replace("M", "▸M"),
  "too-large",
  /65,536 bytes on the wire/,
);
refuses("only the innermost type that is too large", sent("list(struct({ b: ▸array(u8, 1e12) }), 2)"), "too-large");
refuses("what is large only once decoded", sent("▸array(int(0, 0), 2 ** 20 + 1)"), "too-large", /decoded/);
refuses(
  "a record whose names make it too large",
  `export const ▸R = record({ a: array(array(struct({ b: struct({ c: struct({ d: struct({ e: bool }) }) }) }), 700), 700) });`,
  "too-large",
);
refuses("a record that is too large", `export const ▸R = record({ a: bytes(40000), b: bytes(40000) });`, "too-large");
refuses("a vast default", sent("▸list(u8, 2).default(new Array(4e9))"), "bad-argument");
refuses("a default that doubles", `${inLoop(60, "[t, t]", "1")} ${sent("▸list(u8, 2).default(t)")}`, "bad-argument");

test("accepts a message of 65,535 bytes, and one of 1 MiB decoded", async () => {
  await protocolOf(withProtocol(sent("array(u8, 65534)")));
  await protocolOf(withProtocol(sent("array(int(0, 0), 2 ** 20)")));
});

test("types nest 32 deep and no more, whichever end is met first", async () => {
  for (const [depth, codes] of [
    [32, []],
    [33, ["too-deep"]],
  ]) {
    assert.equal(await codesOf(inLoop(depth, "array(t, 1)", "scaled(u8, { step: 1 })") + sent("t")), codes);
    assert.equal(await codesOf(chain(depth, "struct({ a: T })", "export")), codes);
    assert.equal(await codesOf(sent(`${"struct({ a: ".repeat(depth)}u8${" })".repeat(depth)}`)), codes);
    assert.equal(await codesOf(`${chain(depth, "union({ A: T })")} export const P = T${depth};`), codes);
  }
});

test("a partial counts its optionals as a level", async () => {
  const source = (depth) => `${inLoop(depth, "array(t, 1)")} export const P = partial(struct({ t }));`;
  assert.equal([await codesOf(source(30)), await codesOf(source(31))], [[], ["too-deep"]]);
});

test("nesting 100,000 deep is one diagnostic, and spoils no later load", async () => {
  assert.equal(await codesOf(inLoop(100_000, "struct({ t })") + sent("t")), ["too-deep"]);
  assert.equal(await codesOf(chain(5000, "array(T, 1)") + sent("T5000")), ["too-deep"]);
  for (const depth of [20_000, 100_000]) {
    assert.equal(await codesOf(sent(`${"optional(".repeat(depth)}u8${")".repeat(depth)}`)), ["source-too-deep"]);
  }
  assert.equal(await codesOf(sent("u8")), []);
});

test("a type that doubles at each level is refused without being unfolded", async () => {
  assert.equal(await codesOf(chain(31, "struct({ a: T, b: T.ignorable() })") + sent("T31")), ["too-large"]);
  assert.equal(
    await codesOf(chain(200, "struct({ a: T, b: T })") + sent("T200")).then((codes) => codes[0]),
    "too-deep",
  );
});

test("a small type that is shared at every level is accepted without being unfolded", async () => {
  assert.equal(await codesOf(chain(32, "union({ A: T, B: T.formerly('C') })") + sent("T32")), []);
});

test("a long chain of replies needs no deep stack", async () => {
  const codes = await codesOf(`${inLoop(20_000, "message({ id: 1, reply: t })", "undefined")} export const M = t;`);
  assert.equal(codes, ["unnamed", "duplicate-id", "duplicate-id"]);
});

test.run();
