import { test } from "uvu";
import * as assert from "uvu/assert";
import { versionsOf } from "../../../generator/cli/inspect/versions.ts";
import { wireBytes } from "../../../generator/runtime/typescript/control.ts";
import { wireOffersOf } from "../../../generator/runtime/typescript/handshake.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { explain, summaryOf } from "../explain.ts";
import { filterOf } from "../filter.ts";
import { likeliestFraming } from "../read/play.ts";
import { bytesOf, deviceOf, encoded, findingsIn, hex } from "./support.ts";

const modbus = await deviceOf("modbus-rtu");
const onModbus = (content) => findingsIn(content, modbus, { framing: "frames" });
const namesOf = (findings) => findings.map(({ name }) => name);
const kindsOf = (findings) => findings.map(({ kind }) => kind);

test("Modbus is read with all its bytes and as the reply that is due, or else in both ways", async () => {
  const [request, reply] = ["01 01 00 13 00 13 8c 02", "01 01 03 cd 6b 05 42 82"];
  const all = ["01 03 04 00 00 00 44 fa 00", reply, request, reply];
  const expected = ["HoldingRegisters", "ReadCoils or Coils", "ReadCoils", "Coils"];
  assert.equal(namesOf(await onModbus(all.join("\n"))), expected);
  assert.equal(namesOf(await onModbus(bytesOf(all.join("")))), expected);
});

test("a Modbus frame with any one bit flipped is one damaged frame, also in a binary file", async () => {
  const good = encoded(modbus[0], "ReadHoldingRegisters", { unit: 1, start: 0, count: 3 });
  const reply = encoded(modbus[0], "HoldingRegisters", { unit: 1, registers: [1, 2, 3] });
  const flipped = Array.from({ length: 8 * reply.length }, (_, bit) =>
    reply.with(bit >> 3, reply[bit >> 3] ^ (1 << (bit & 7))),
  );
  const found = await onModbus(Buffer.concat([...flipped.flatMap((bytes) => [good, bytes]), good]));
  assert.equal(
    found.filter(({ kind }) => kind !== "message").map(({ kind, bytes }) => kind + hex(bytes)),
    flipped.map((bytes) => `damaged${hex(bytes)}`),
  );
  assert.equal(kindsOf(await onModbus(Buffer.concat(flipped.slice(-20)))), Array(20).fill("damaged"));
  const mixed = Buffer.concat([good, bytesOf("01 07 41 e2"), good, Buffer.from("boot ok\r\n"), flipped.at(-1), good]);
  assert.equal(kindsOf(await onModbus(mixed)), ["message", "unknown", "message", "skipped", "damaged", "message"]);
});

test("a frame that is too short for its message counts as it shows, as refused", async () => {
  const [short] = await findingsIn("c80408000133", await deviceOf("crsf"), { framing: "stream" });
  assert.equal([short.kind, short.name, summaryOf(short).split(":")[0]], ["refused", "Battery", "TRUNCATED"]);
});

test("the filter finds a name, a field, a value or an id", async () => {
  const found = await onModbus(
    Buffer.concat([
      encoded(modbus[0], "ReadHoldingRegisters", { unit: 1, start: 107, count: 2 }),
      encoded(modbus[0], "HoldingRegisters", { unit: 1, registers: [68, 680] }),
      encoded(modbus[0], "WriteRegisters", { unit: 2, start: 68, registers: [5] }),
      encoded(modbus[0], "WriteRegistersFailed", { unit: 2, exceptionCode: "ServerDeviceBusy" }),
    ]),
  );
  for (const [query, rows] of Object.entries({
    ...{ "": "0123", "read write -failed": "02", count: "0", busy: "3", 68: "12", 6: "", "0x10": "2", "id=3": "01" },
    ...{ "start: 68": "2", "unit=2 start=68": "2", "start=68 start=107": "02", "registers>=680": "1", "-unit=1": "23" },
    ...{ "start>60 start<100": "2", "unit!=1": "23", "start=": "02", "-": "0123", '"': "0123" },
  })) {
    assert.is(found.flatMap((finding, row) => (filterOf(query)(finding) ? row : [])).join(""), rows, query);
  }
});

const lampOf = (level, more = "") =>
  protocolOf(`
    export const Set = message({ id: 1, fields: { level: ${level} } });
    export const Say = message({ id: 2, fields: { words: text(99) } });
    ${more}
    export default protocol({ name: "lamp", transports: ["websocket", "packet"], maxSize: 200 });`);
const lamp = versionsOf(await lampOf("int(10, 200)"), [
  { label: "1.0", protocol: await lampOf("u8", "export const Gone = message({ id: 3 });") },
]);
const [current, old] = lamp;
const helloOf = ({ spec }) =>
  hex([0, 1, ...wireBytes(spec.key, 4), ...wireBytes(spec.digest, 4), ...Array(11).fill(0)]);
const onLamp = async (lines, settings) =>
  (await findingsIn(lines.join("\n"), lamp, { framing: "websocket", ...settings }))
    .filter(({ kind }) => kind !== "link")
    .map((finding) => `${finding.name}: ${summaryOf(finding)}`);

test("a release's traffic is read in its layouts, by the handshake, the fingerprint or the user's word", async () => {
  const [now, then] = ["Set: level: 15", "Set (1.0): level: 5"];
  assert.equal(await onLamp(["0105", "01ff", "03"]), [now, "Set (1.0): level: 255", "Gone (1.0): "]);
  assert.equal(await onLamp(["0105"], { release: "1.0" }), [then]);
  assert.match((await onLamp(["01ff"], { release: "current" }))[0], "265, and at most 200");
  assert.equal(await onLamp([helloOf(old), "0105", helloOf(current), "0105"]), [then, now]);
  const stamped = lamp.map(({ spec }) => `${hex(wireBytes(spec.definitions[0].fingerprints[0], 4))}0105`);
  assert.equal(await onLamp(stamped, { framing: "packet" }), [now, then]);
  assert.is(await likeliestFraming(new Blob([stamped.join("\n")]), lamp, {}), "packet");
});

test("a sender that offers two layouts is read in both", async () => {
  const lines = [helloOf(current), ...wireOffersOf(current.spec).map(hex), "0105"];
  assert.equal(await onLamp(lines), ["Set or Set (1.0): level: 15 — or — level: 5"]);
});

test("a message goes on past a wrapped line, and one that fills a line exactly does not", async () => {
  const [long, exact] = [70, 28].map((size) => hex(encoded(current, "Say", { words: "a".repeat(size) })));
  assert.equal(
    (await onLamp([...long.match(/.{1,60}/g), exact, exact])).map(({ length }) => length),
    [84, 42, 42],
  );
});

test("the link's own packets are named, with what their numbers stand for", async () => {
  const found = await findingsIn("00 07 0100 01\n00 08 02\n00 07 01\n00 63", lamp, { framing: "websocket" });
  assert.equal(kindsOf(found), ["link", "link", "refused", "unknown"]);
  assert.equal(
    found.slice(0, 2).map((finding) => summaryOf(finding).split(". ")[0]),
    ["The reason is WRONG_ROLE", "It is about Say"],
  );
});

test("failures, synced state and transfers are named and shown", async () => {
  const versions = versionsOf(
    await protocolOf(`
      export const State = struct({ level: u8 });
      export const Lights = synced({ id: 20, state: State, owner: "device", readers: ["page"], writers: "page", error: u8 });
      export const Firmware = transfer({ id: 21, from: "page", to: "device", header: {}, maxBytes: 999 });
      export default protocol({ name: "lamp", roles: ["device", "page"], transports: ["websocket"] });`),
  );
  const write = hex(encoded(versions[0], "LightsWritePacket", { byPosition: false, change: { level: 9 } }));
  const packets = {
    Lights: hex(encoded(versions[0], "Lights", { update: { kind: "Whole", value: { level: 7 } } })),
    "Lights write": `00 05 0100 ${write}`,
    "Lights failure": "00 09 0100 14 2a",
    Firmware: "00 05 0200 15 03000000",
    ...{
      Accepted: "00 0a 0100",
      Seen: "00 0b 14 00",
      Credit: "00 0c 0200 03000000 01000000",
      Data: "00 0d 0200 616263",
    },
    ...{ Finish: "00 0e 0200 c2412435", Cancel: "00 0f 0200", Refusal: "00 07 0100 07" },
  };
  const found = await findingsIn(Object.values(packets).join("\n"), versions, { framing: "websocket" });
  assert.equal(namesOf(found), Object.keys(packets));
  assert.equal(kindsOf(found), [...Array(4).fill("message"), ...Array(7).fill("link")]);
  for (const [row, text] of [
    [0, /^level: 7$/],
    [1, /^level: 9$/],
    [2, "detail: 42"],
    [5, "Lights"],
    [6, "1 of 3"],
    [10, "STALE"],
  ])
    assert.match(summaryOf(found[row]), text);
  assert.is(hex(explain(found[7]).spans.at(-1).value), "616263");
});

test.run();
