import { test } from "uvu";
import * as assert from "uvu/assert";
import { protocolOf } from "../../../testing/declare.ts";
import { withProtocol } from "../../../testing/mistakes.ts";

const withoutPositions = (model) =>
  JSON.parse(JSON.stringify(model, (key, value) => (key === "at" ? undefined : value)));
const load = async (source) => withoutPositions(await protocolOf(withProtocol(source)));
const docs = (items) => items.map(({ doc }) => doc);

async function fieldsOf(fields, before = "") {
  const { messages } = await load(`${before}\nexport const M = message({ id: 1, fields: { ${fields} } });`);
  return Object.fromEntries(messages[0].type.fields.map(({ name, type }) => [name, type]));
}

test("each builder gives its type", async () => {
  const bool = { kind: "bool" };
  const types = await fieldsOf(`
    a: bool, b: int(-0, 4), c: u24, d: sint(54), e: f32, f: scaled(i8, { step: 0.5 }), g: enumeration({ X: 1, Y: 4 }),
    h: enumeration(["X"], { bits: 3 }), i: array(bool, 2), j: list(bool, 3), k: bytes(4), l: text(5), n: optional(bool),
    o: union({ X: bool, Y: null }), p: struct({ x: bool }, { removed: { y: 1n } })`);
  assert.equal(types, {
    a: bool,
    b: { kind: "int", min: 0, max: 4 },
    c: { kind: "uint", bits: 24 },
    d: { kind: "sint", bits: 54 },
    e: { kind: "float", bits: 32 },
    f: { kind: "scaled", name: "F", raw: { kind: "sint", bits: 8 }, step: 0.5, offset: 0 },
    g: {
      kind: "enum",
      name: "G",
      bits: 3,
      members: [
        { name: "X", value: 1 },
        { name: "Y", value: 4 },
      ],
    },
    h: { kind: "enum", name: "H", bits: 3, members: [{ name: "X", value: 0 }] },
    i: { kind: "array", item: bool, length: 2 },
    j: { kind: "list", item: bool, max: 3 },
    k: { kind: "bytes", max: 4 },
    l: { kind: "text", max: 5 },
    n: { kind: "optional", value: bool },
    o: {
      kind: "union",
      name: "O",
      arms: [
        { name: "X", type: bool },
        { name: "Y", type: null },
      ],
    },
    p: { kind: "struct", name: "P", fields: [{ name: "x", type: bool }], removed: { y: "1" } },
  });
});

test("a wide width that the editor can see needs no literal", async () => {
  const before = "const W = 60; const wide = <N extends number>(n: N) => uint(n);";
  const types = await fieldsOf("a: uint(W), b: wide(61), c: uint(50 + 3)", before);
  assert.equal(
    Object.values(types).map(({ bits }) => bits),
    [60, 61, 53],
  );
});

test("modifiers are stored as JSON; former names add up, and a later default wins", async () => {
  const { a, b, c, d, e } = await fieldsOf(`
    a: u64.default(2n ** 63n).fallback(0n).ignorable(), b: bytes(2).default(new TextEncoder().encode("a")),
    c: f32.default(1).default(NaN), d: optional(u8).default(undefined),
    e: enumeration(["X", "Y"]).formerly("p").formerly("q", "r").formerly({ X: "A", Y: ["B", "C"] }).formerly({ X: "D" })`);
  assert.equal(a, { kind: "uint", bits: 64, default: "9223372036854775808", fallback: "0", ignorable: true });
  assert.equal([b.default, c.default, d.default], [[97], "NaN", null]);
  assert.equal([e.formerly, e.formerMembers], [["p", "q", "r"], { X: ["A", "D"], Y: ["B", "C"] }]);
});

test("a builder keeps what it was given, though a loop goes on to change it", async () => {
  const { messages } = await load(`
    const fields: Record<string, typeof u8> = { a: u8 };
    export const A = message({ id: 1, fields });
    fields.b = u8;
    export const B = message({ id: 2, fields });`);
  assert.equal(
    messages.map(({ type }) => type.fields.length),
    [1, 2],
  );
});

test("a partial's fields are optional, have no default, and keep their names and renames", async () => {
  const { patch } = await fieldsOf(
    "patch: partial(S)",
    `const Mode = enumeration(["Off", "Heat"]);
     const S = struct({ /** Doc. */ mode: Mode.default("Off").fallback("Off").formerly("m").formerly({ Heat: "On" }) });`,
  );
  const { default: _, formerly, ...value } = patch.partialOf.fields[0].type;
  assert.equal(patch.fields, [{ name: "mode", doc: "Doc.", type: { kind: "optional", value, formerly: ["m"] } }]);
  assert.equal([patch.name, patch.partialOf.name, value.name, formerly], ["Patch", "S", "Mode", ["m"]]);
  assert.equal(value.formerMembers, { Heat: ["On"] });
});

test("records and tables carry their modifiers, and rows follow the members", async () => {
  const { records, tables, types } = await load(`
    const E = enumeration(["X", "Y"]);
    export const R = record({ n: u8 }, { removed: { old: 3 } }).formerly("Q");
    export const T = table(E, u64, { Y: 2n, X: 1n }).cosmetic().formerly("S");`);
  assert.equal(records, [{ name: "R", type: types[0], formerly: ["Q"], version: 2 }]);
  assert.equal([types[0].name, types[0].removed], ["R", { old: 3 }]);
  const [{ rows, key, cosmetic, formerly }] = tables;
  assert.equal([JSON.stringify(rows), key.name, cosmetic, formerly], ['{"X":"1","Y":"2"}', "E", true, ["S"]]);
});

test("roles that a message leaves out are filled in", async () => {
  const { messages } = await load(`
    export const A = message({ id: 1 }), B = message({ id: 2, from: "a" }), C = message({ id: 3, to: "a" });
    export const D = message({ id: 4, from: ["a", "b"], evenOnMismatch: true });
    export default protocol({ name: "p", roles: ["a", "b", "c"] });`);
  assert.equal(
    messages.map(({ from, to }) => `${from}>${to}`),
    ["a,b,c>a,b,c", "a>b,c", "a,b,c>a", "a,b>a,b,c"],
  );
  assert.equal(
    messages.map(({ evenOnMismatch }) => evenOnMismatch),
    [undefined, undefined, undefined, true],
  );
});

test("only a transport adds a link, whose heartbeat has defaults", async () => {
  const link = async (options) => (await load(`export default protocol({ name: "p", ${options} });`)).link;
  assert.is(await link("transports: []"), undefined);
  assert.equal(await link(`transports: ["serial"]`), {
    transports: ["serial"],
    heartbeat: { everyMs: 250, missed: 4 },
  });
  assert.equal(await link(`transports: ["packet"], heartbeat: { missed: 2 }, maxSize: 20`), {
    transports: ["packet"],
    heartbeat: { everyMs: 250, missed: 2 },
    maxSize: 20,
  });
});

test("doc comments reach what they describe", async () => {
  const protocol = await load(`
    /** Constant. */
    export const N = 1;
    const BASE = [/** Spread. */ "W"] as const;
    /**
     * List.
     *
     * * item
     */
    export const A = enumeration([
      ...BASE,
      /** First. */
      "X", /**< Trailing. */
      // Plain.
      "Y", /** Trailing too. */
      "Z",
    ]);
    const B = enumeration({ /** Keyed. */ X: 1 });
    /** Union. */
    const C = union({ /** Arm. */ X: null });
    const Common = struct({ /** Shared. */ c: C });
    /** Message. */
    export const M = message({ id: 1, fields: {
      ...Common.fields,
      /** Field. */
      a: A.default("X"),
      B,
    } });
    /** Protocol. */
    export default protocol({ name: "p" });`);
  const [a, c, b] = protocol.types;
  const { fields } = protocol.messages[0].type;
  assert.equal(docs([protocol, ...protocol.constants, ...protocol.messages]), ["Protocol.", "Constant.", "Message."]);
  assert.equal(docs([...a.members, ...b.members, ...c.arms]), [
    "Spread.",
    "First.",
    undefined,
    undefined,
    "Keyed.",
    "Arm.",
  ]);
  assert.equal(docs(fields), ["Shared.", "Field.", undefined]);
  assert.equal(docs(fields.map(({ type }) => type)), ["Union.", "List.\n\n* item", undefined]);
});

test.run();
