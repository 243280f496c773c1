import { test } from "uvu";
import * as assert from "uvu/assert";
import { readSnapshot } from "../read.ts";
import { writeSnapshot } from "../write.ts";

/** A protocol with every property of the model. Each part is given `where`, which is a position or nothing. */
function everything(where = {}) {
  const field = (name, type) => ({ name, type, ...where });
  const members = [
    { name: "Off", value: 0, doc: "Idle.", ...where },
    { name: "Heat", value: 4 },
  ];
  const Mode = { kind: "enum", name: "Mode", doc: 'A "mode".\nTwo lines, é.', bits: 3, members, ...where };
  const Raw = { kind: "int", name: "Raw", min: -400, max: 800 };
  const Degrees = { kind: "scaled", name: "Degrees", raw: Raw, step: 1e-7, offset: -0.5 };
  const Slot = { kind: "struct", name: "Slot", fields: [field("at", Degrees), field("__proto__", { kind: "bool" })] };
  const arms = [field("None", null), field("One", { ...Slot, formerly: ["Single"] })];
  const Plan = { kind: "union", name: "Plan", arms };
  const Patch = {
    kind: "struct",
    name: "Patch",
    fields: Slot.fields.map(({ name, type }) => field(name, { kind: "optional", value: type })),
    partialOf: Slot,
  };
  const slot = JSON.parse('{ "at": -0.5, "__proto__": true }');
  const Set = {
    kind: "struct",
    name: "Set",
    fields: [
      field("mode", { ...Mode, fallback: "Off", ignorable: true, formerMembers: { Heat: ["On"] } }),
      field("slot", { ...Slot, default: slot }),
      field("plans", { kind: "list", item: { ...Plan, fallback: { kind: "None" } }, max: 3 }),
      field("patch", Patch),
      field("serial", { kind: "uint", bits: 64, default: "18446744073709551615" }),
      field("trim", { kind: "array", item: { kind: "sint", bits: 5 }, length: 2 }),
      field("gain", { kind: "float", bits: 32, default: "NaN" }),
      field("key", { kind: "bytes", max: 4, default: [1, 2] }),
      field("label", { kind: "optional", value: { kind: "text", max: 8 }, default: null }),
    ],
    removed: { at: 3 },
  };
  const Done = { kind: "struct", name: "Done", fields: [] };
  const Settings = { kind: "struct", name: "Settings", fields: [field("slot", Slot)] };
  return {
    name: "heat",
    doc: "A thermostat.",
    ...where,
    roles: ["app", "unit"],
    constants: [{ name: "SLOTS", value: 3, ...where }],
    types: [{ ...Mode, default: "Heat" }, Raw, Degrees, Slot, Plan, Patch, Set, Done, Settings],
    messages: [
      { name: "Set", id: 1, from: ["app"], to: ["unit"], type: Set, reply: "Done", evenOnMismatch: true, ...where },
      { name: "Done", id: 255, from: ["unit"], to: ["app"], type: Done, formerly: ["Ack"] },
    ],
    records: [{ name: "Settings", type: Settings, formerly: ["Prefs"], ...where }],
    tables: [{ name: "Power", key: Mode, value: Slot, rows: { Off: slot, Heat: slot }, cosmetic: true, ...where }],
    link: { transports: ["serial", "packet"], heartbeat: { everyMs: 250, missed: 4 }, maxSize: 244 },
  };
}

const TEXT = writeSnapshot(everything({ at: { file: "/home/me/heat.ts", line: 3, column: 7 } }));

function refusalOf(text) {
  const { protocol, diagnostics } = readSnapshot(text, "old.json");
  assert.is(protocol, undefined);
  assert.is(diagnostics.length, 1);
  return diagnostics[0];
}

function damaged(change) {
  const json = JSON.parse(TEXT);
  change(json);
  return refusalOf(JSON.stringify(json, null, 2));
}

test("a round trip gives back the model without its positions", () => {
  const { protocol, diagnostics } = readSnapshot(TEXT, "old.json");
  assert.equal(diagnostics, []);
  assert.equal(protocol, everything());
  assert.is(writeSnapshot(protocol), TEXT);
});

test("copies of a named struct or union share their fields and arms", () => {
  const { types, messages } = readSnapshot(TEXT, "old.json").protocol;
  const [, slot, plans] = messages[0].type.fields;
  assert.is(slot.type.fields, types[3].fields);
  assert.is(plans.type.item.arms, types[4].arms);
});

test("the order in which properties were set makes no difference", () => {
  const reversed = (object) => Object.fromEntries(Object.entries(object).reverse());
  const protocol = everything();
  const other = reversed({ ...protocol, types: protocol.types.map(reversed), link: reversed(protocol.link) });
  assert.is(writeSnapshot(other), TEXT);
});

test("a new field is one new line", () => {
  const protocol = everything();
  protocol.types[3].fields.unshift({ name: "hour", type: { kind: "int", min: 0, max: 23 } });
  const before = new Set(TEXT.split("\n"));
  const added = writeSnapshot(protocol)
    .split("\n")
    .filter((line) => !before.has(line));
  assert.equal(added, ['        { "name": "hour", "type": { "kind": "int", "min": 0, "max": 23 } },']);
});

test("types that double at each level stay small", () => {
  const types = [{ kind: "struct", name: "T0", fields: [] }];
  for (let level = 1; level < 32; level++) {
    const fields = ["a", "b"].map((name) => ({ name, type: { ...types.at(-1) } }));
    types.push({ kind: "struct", name: `T${level}`, fields });
  }
  const text = writeSnapshot({ ...everything(), types, messages: [], records: [], tables: [] });
  assert.ok(text.length < 10_000);
  assert.is(readSnapshot(text, "old.json").protocol.types.length, 32);
});

test("a snapshot with CRLF and a byte-order mark reads the same", () => {
  assert.equal(readSnapshot(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`, "old.json").protocol, everything());
});

const DAMAGE = {
  "types[0].members[1].value must be of type integer": (json) => (json.types[0].members[1].value = "4"),
  "types[1].bits is not a known key": (json) => (json.types[1].bits = 3),
  "types[1].kind must be one of bool": (json) => (json.types[1].kind = "quad"),
  'types[6].fields[2].type lacks the key "max"': (json) => delete json.types[6].fields[2].type.max,
  "types[6].fields[0].type.bits is not a known key": (json) => (json.types[6].fields[0].type.bits = 1),
  "types[4].arms[1].type must be of type object": (json) => (json.types[4].arms[1].type = 7),
  "messages[1].id must be <= 536870911": (json) => (json.messages[1].id = 2 ** 29),
  'the top level lacks the key "wirepactSnapshot"': (json) => delete json.wirepactSnapshot,
  "types[3].fields[0].type.ref names the type Gone": (json) => (json.types[3].fields[0].type.ref = "Gone"),
  "types[4].arms[1].type.ref makes the type Slot contain": (json) => (json.types[3].fields[0].type.ref = "Plan"),
  "types[1].name defines Mode a second time": (json) => (json.types[1].name = "Mode"),
  "types[2].raw must be of kind int or uint or sint": (json) => (json.types[2].raw.ref = "Mode"),
  "messages[0].type must be of kind struct": (json) => (json.messages[0].type.ref = "Mode"),
  "messages[0].reply names the message Nobody": (json) => (json.messages[0].reply = "Nobody"),
  "tables[0].key must be of kind enum": (json) => (json.tables[0].key.ref = "Slot"),
};

for (const [cause, change] of Object.entries(DAMAGE)) {
  test(`damage is refused with its path: ${cause}`, () => {
    const refusal = damaged(change);
    assert.is(refusal.code, "bad-snapshot");
    assert.match(refusal.cause, cause);
  });
}

test("a fault has its line and column", () => {
  const text = TEXT.replace('"value": 4', '"value": 4.5');
  const { at } = refusalOf(text);
  assert.ok(text.split("\n")[at.line - 1].startsWith('"value": 4.5', at.column - 1));
});

test("a newer format is refused as that, whatever else it holds", () => {
  const { code, cause } = damaged((json) => Object.assign(json, { wirepactSnapshot: 99, novelty: true }));
  assert.is(code, "newer-snapshot");
  assert.match(cause, "format 99");
});

test("a merge conflict is refused at its line", () => {
  const { code, at } = refusalOf(TEXT.replace('  "name"', '<<<<<<< HEAD\n  "name"'));
  assert.equal([code, at.line], ["json-syntax", 3]);
});

test("nesting without end is refused, in place or by reference", () => {
  assert.match(refusalOf("[".repeat(100_000) + "]".repeat(100_000)).cause, "nests more than");
  const chain = Array.from({ length: 10_000 }, (_, i) => ({
    name: `T${i}`,
    kind: "optional",
    value: { ref: `T${i + 1}` },
  }));
  assert.match(damaged((json) => (json.types = chain)).cause, "nests more than");
});

test.run();
