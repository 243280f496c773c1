import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { digestsOf } from "../../evolution/compare.ts";
import { packagePath } from "../../package-root.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { fingerprintOf } from "../fingerprint.ts";
import { readSnapshot } from "../snapshot/read.ts";
import { writeSnapshot } from "../snapshot/write.ts";

const EVERYTHING = `
export const Key = enumeration({ b: 4, Z: 1, A: 2 });
export const Pair = struct({ on: bool, level: int(-5, 5).default(0) });
export const Notice = strings({ locales: ["en"], entries: { Hi: { en: "Hi" }, Left: { args: { n: u8 }, en: "{n}" } } });

export const Fire = message({ id: 1, from: "console", to: "brain", fields: { cell: int(0, 143) } });
export const Ack = message({ id: 200 });
export const Numbers = message({
  id: 2,
  from: "console",
  reply: Ack,
  fields: { a: u64, b: sint(24), c: f32, d: f64, e: scaled(i16, { step: 0.1, offset: -40 }), f: scaled(u8, { step: 2 }) },
});
export const Shapes = message({
  id: 3,
  from: ["console", "brain"],
  fields: {
    key: Key,
    wide: enumeration(["X"], { bits: 4 }),
    pairs: array(Pair, 2),
    some: list(optional(bytes(3)), 9),
    pick: union({ None: null, Name: text(12) }),
    notice: Notice,
    patch: partial(Pair),
  },
});
export const Saved = record({ pair: Pair });

const Row = struct({ on: bool, n: i64, s: scaled(i16, { step: 0.5 }), f: f32, key: Key, t: text(4), b: bytes(2), l: list(u8, 2), o: optional(u8), u: union({ A: null, B: u8 }) });
export const Rows = table(Key, Row, {
  b: { on: true, n: -9007199254740993n, s: -1.5, f: 0.1, key: "Z", t: "é", b: Uint8Array.of(0, 171), l: [1, 2], o: 7, u: { kind: "B", value: 3 } },
  Z: { on: false, n: 0n, s: 0, f: NaN, key: "b", t: "", b: Uint8Array.of(), l: [], u: { kind: "A" } },
  A: { on: false, n: 1n, s: 2, f: -0, key: "A", t: "a", b: Uint8Array.of(1), l: [0], u: { kind: "A" } },
});
export default protocol({ name: "p", roles: ["console", "brain", "Admin"] });
`;

const fingerprints = (protocol) =>
  Object.fromEntries([...digestsOf(protocol)].map(([{ name }, digest]) => [name, fingerprintOf(digest)]));

// Devices hold these numbers. If one changes, the code is wrong, not the test.
const PINNED = {
  Fire: 0x1bc49f38,
  Ack: 0xdad1256a,
  Numbers: 0x8e74c0b0,
  Shapes: 0xbfb28946,
  Saved: 0x42c86fd5,
  Rows: 0xe07ff19d,
};

test("every kind of type and value keeps its fingerprint, also through a snapshot", async () => {
  const protocol = await protocolOf(EVERYTHING);
  assert.equal(fingerprints(protocol), PINNED);
  assert.equal(fingerprints(readSnapshot(writeSnapshot(protocol), "p.json").protocol), PINNED);
});

test("a protocol without roles keeps its fingerprint", async () => {
  const protocol = await protocolOf('export const Ping = message({ id: 1 }); export default protocol({ name: "p" });');
  assert.equal(fingerprints(protocol), { Ping: 0xf06d4145 });
});

test("the example in docs/reference/formats.md adds up", () => {
  const page = readFileSync(packagePath("docs/reference/formats.md"), "utf8");
  const lines = /```text\n(int[^`]*)\n```/.exec(page)[1].split("\n");
  const digests = lines.map((line) => createHash("sha256").update(line).digest("hex"));
  lines.slice(1).forEach((line, index) => assert.match(line, digests[index]));
  assert.is(fingerprintOf(digests.at(-1)), PINNED.Fire);
  assert.is(Number(/the fingerprint is (0x\w+)/.exec(page)[1]), PINNED.Fire);
});

test.run();
