import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../../package-root.ts";
import { canBeLowered, withForms } from "../../../../testing/arbitrary-forms.ts";
import { anyFields, anyValue, EFFORT } from "../../../../testing/arbitrary.ts";
import { ThreeCodecs } from "../../../../testing/codecs.ts";
import { protocolOf } from "../../../../testing/declare.ts";
import { Dice, mapChildren } from "../../../../testing/dice.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { mutated } from "../../../../testing/mutate.ts";
import { declarationOf } from "../../../../testing/source.ts";
import { diffProtocols } from "../index.ts";

const ORDERS = ["big", "little"].flatMap((byteOrder) => ["msb", "lsb"].map((bitOrder) => ({ byteOrder, bitOrder })));

/** Neighbours differ in one thing. */
const ENVELOPES = [
  `id: u8`,
  `id: u16`,
  `sync: [0xaa], id: u16`,
  `sync: [0xab], id: u16`,
  `sync: [0xab], id: u16, length: u16`,
  `sync: [0xab], length: u16, id: u16`,
  `sync: [0xab], length: { type: u16, plus: 1 }, id: u16`,
  `sync: [0xab], length: u16, id: u16, checksum: { algorithm: "CRC-16/MODBUS", from: "sync" }`,
  `sync: [0xab], length: u16, id: u16, checksum: { algorithm: "CRC-16/MODBUS", from: "id" }`,
  `sync: [0xab], length: u16, id: u16, checksum: { algorithm: "CRC-16/ARC", from: "id" }`,
  `sync: [0xab], length: u16, id: u16, checksum: { algorithm: "CRC-16/ARC", from: "id" }, footer: [10]`,
];

/** A format has no bridges, so it has no use for what steers them. */
const bare = ({ default: _d, fallback: _f, ignorable: _i, removed: _r, ...type }) => mapChildren(type, bare);

/** The same fields with one stated form changed, if they have any. */
function withOneChange(root, dice) {
  const flipped = (owner) => ({ ...owner, byteOrder: owner.byteOrder === "big" ? "little" : "big" });
  const changesOf = (type) =>
    [
      type !== root && flipped(type),
      type.length?.bits && { ...type, length: flipped(type.length) },
      type.length?.bits && { ...type, length: { ...type.length, by: type.length.by === "count" ? "bytes" : "count" } },
      type.absent && type.value.kind !== "enum" && { ...type, absent: type.absent === "0" ? "1" : "0" },
      type.tag && { ...type, tag: flipped(type.tag) },
      type.tag && { ...type, arms: type.arms.map((arm) => ({ ...arm, tag: arm.tag ^ 1 })) },
      type.wireFields && { ...type, wireFields: type.wireFields.map((each) => ({ ...each, name: `${each.name}b` })) },
      type.wireFields && {
        ...type,
        wireFields: type.wireFields.map((each) => (each.values ? { ...each, values: ["7"] } : each)),
      },
      type.wireFields && { ...type, wireFields: type.wireFields.filter(({ is }) => is !== "reserved") },
    ].filter(Boolean);
  const wholes = (type, rebuild) => {
    const children = [];
    mapChildren(type, (child) => (children.push(child), child));
    const inner = children.flatMap((child) =>
      wholes(child, (changed) => rebuild(mapChildren(type, (each) => (each === child ? changed : each)))),
    );
    return [...changesOf(type).map(rebuild), ...inner];
  };
  return dice.pick([root, ...wholes(root, (type) => type)]);
}

function sourceOf(messages, { byteOrder, bitOrder }) {
  const format = `format: { byteOrder: "${byteOrder}", bitOrder: "${bitOrder}" }`;
  return declarationOf(
    messages.map(({ type }) => type),
    format,
  ).replace(
    /message\(\{ id: (\d+),/g,
    (start, id) => `${start} envelope: envelope({ ${ENVELOPES[messages[id - 1].envelope]} }),`,
  );
}

for (let seed = 0; seed < 2 * EFFORT; seed++) {
  const reorders = seed % 2 === 1;
  test(`verdicts and witnesses on randomly changed format ${seed} hold for the generated C and TypeScript`, async () => {
    const dice = new Dice(seed + 17);
    const orders = { old: ORDERS[seed % 4], current: ORDERS[(seed + (reorders ? 1 + dice.below(3) : 0)) % 4] };
    const pairs = fc
      .sample(fc.noBias(anyFields(2)), { seed, numRuns: 240 })
      .map((fields, i) => {
        const salt = seed * 7919 + i * 104729;
        const old = { type: withForms(fields, salt), envelope: dice.below(ENVELOPES.length - 1) };
        const changes = [
          () => ({}),
          () => ({ envelope: old.envelope + 1 }),
          () => ({ type: withForms(fields, salt + 1) }),
          () => ({ type: withForms(bare(mutated(fields, salt)), salt) }),
          ...Array(3).fill(() => ({ type: withOneChange(old.type, dice) })),
        ];
        return { old, current: { ...old, ...dice.pick(changes)() } };
      })
      .filter(({ old, current }) => canBeLowered(old.type, orders.old) && canBeLowered(current.type, orders.current))
      .slice(0, reorders ? 20 : 36);
    const sides = {};
    for (const side of ["old", "current"]) {
      const generated = await generate(
        sourceOf(
          pairs.map((pair) => pair[side]),
          orders[side],
        ),
      );
      sides[side] = { ...generated, codecs: await ThreeCodecs.of(generated) };
    }
    const { sections } = diffProtocols(sides.old.protocol, sides.current.protocol);
    assert.not(sections.some(({ verdict }) => verdict === "bridged"));
    const broken = sections.filter(({ verdict }) => verdict === "breaking");

    const unbroken = sides.old.protocol.messages.filter(({ name }) => !broken.some((section) => section.name === name));
    assert.ok(reorders || unbroken.length > 5, "little is compatible");
    const values = unbroken.flatMap(({ name, type }) =>
      fc.sample(anyValue(type), { seed, numRuns: 12 }).map((value) => ({ message: name, value })),
    );
    const sent = sides.old.codecs.run(values);
    deepStrictEqual(sides.current.codecs.run(values), sent);
    const frames = sent.flatMap(({ bytes }, i) => (bytes ? { message: values[i].message, bytes } : []));
    deepStrictEqual(sides.current.codecs.run(frames), sides.old.codecs.run(frames));

    const witnesses = broken.flatMap(({ witness }) => witness ?? []);
    assert.ok(witnesses.length >= 10 && witnesses.length >= 0.9 * broken.length, "breaks lack a witness");
    for (const { writer, name, value, bytes, reading } of witnesses) {
      deepStrictEqual(sides[writer].codecs.run([{ message: name, value }])[0].bytes, bytes);
      const { codecs, protocol } = sides[writer === "old" ? "current" : "old"];
      if (reading.outcome !== "refused") {
        deepStrictEqual(codecs.run([{ message: reading.name, bytes }]), [{ code: "OK", value: reading.value }]);
        continue;
      }
      const outcomes = codecs.run(protocol.messages.map((message) => ({ message: message.name, bytes })));
      assert.not(
        outcomes.some(({ code }) => code === "OK"),
        `${name} is not refused`,
      );
      assert.ok(
        outcomes.some(({ code, path }) => code === reading.code && path === reading.path),
        name,
      );
    }
  });
}

const MODBUS = readFileSync(packagePath("dsl", "devices", "modbus-rtu.ts"), "utf8");
const declared = (text) => protocolOf({ "protocol.ts": text });
const modbus = declared(MODBUS);

async function changedModbus(from, to) {
  assert.ok(MODBUS.includes(from), from);
  const current = await declared(MODBUS.replace(from, to));
  return { current, ...diffProtocols(await modbus, current) };
}

test("sizes are those of whole frames, and a witness is read among its sender's messages", async () => {
  const { sections } = await changedModbus(
    "ReadCoils = message({ id: 1, ...request, fields: { start: u16,",
    "ReadCoils = message({ id: 1, ...request, fields: { start: u8,",
  );
  const [{ name, size, witness }] = sections;
  assert.equal([name, size], ["ReadCoils", { old: { min: 8, max: 8 }, current: { min: 7, max: 7 } }]);
  assert.equal(witness.reading, { outcome: "refused", code: "EXTRA_BYTES", path: "" });
});

test("an id is reused only by a message that the old bytes could be taken for", async () => {
  const removed = "ReadCoils = message({ id: 1, ...request, fields: { start: u16, count: u16 } })";
  const reused = await changedModbus(removed, removed.replace("ReadCoils", "Poll"));
  assert.equal(
    reused.sections.map(({ name }) => name),
    ["ReadCoils"],
  );
  assert.is(reused.sections[0].witness.reading.name, "Poll");

  const apart = await changedModbus(removed, "Poll = message({ id: 1, ...request })");
  assert.equal(
    apart.sections.map(({ name, verdict }) => `${name} ${verdict}`),
    ["ReadCoils breaking", "Poll compatible"],
  );
});

test("a format's name is on no wire", async () => {
  assert.is((await changedModbus('name: "modbus_rtu"', 'name: "plc"')).verdict, "compatible");
});

test("a smaller maxSize breaks the messages that it cuts short, whose frames the new parser skips", async () => {
  const { sections, current } = await changedModbus("maxSize: 256", "maxSize: 64");
  assert.equal(
    sections.map(({ name, verdict }) => `${name} ${verdict}`),
    ["Coils breaking", "HoldingRegisters breaking", "WriteRegisters breaking"],
  );
  const parser = (await importGenerated(await generate(current))).createParser("server");
  assert.equal([...parser.feed(sections[1].witness.bytes), ...parser.silence()], []);
});

test.run();
