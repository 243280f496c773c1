import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runC } from "../../../testing/compilers.ts";
import { sharedTest } from "../../../testing/shared.ts";
import { wireCobsDecode, wireCobsEncode } from "../typescript/framing.ts";
import { crc32 as wireCrc32 } from "../typescript/support/records.ts";
import { drain, faults, join, PAIRS } from "./support/ends.ts";
import { lab, note } from "./support/lab.ts";

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const bytesOf = (text) => [...Buffer.from(text, "hex")];

sharedTest("COBS and the CRC pass the published vectors in both languages", "vectors/framing.json", (path) => {
  const { cobs, crc } = JSON.parse(readFileSync(path, "utf8"));
  const { check } = crc.find(({ name }) => name === "CRC-32/ISO-HDLC");
  assert.is(wireCrc32(Buffer.from("123456789")), check);
  for (const vector of cobs) {
    assert.equal(
      [hex(wireCobsEncode(bytesOf(vector.in))), hex(wireCobsDecode(bytesOf(vector.out)))],
      [vector.out, vector.in],
    );
  }
  const literal = (text) => `(const uint8_t *)"${text.replace(/../g, "\\x$&")}", ${text.length / 2}`;
  // C has COBS only for what a frame can hold.
  const short = cobs.filter((vector) => vector.in.length < 2 * 254);
  const output = runC(
    lab,
    `printf("%u\\n", wire_crc32(${literal(hex("123456789"))}));\n${short.map((vector) => `both(${literal(vector.in)});`).join("\n")}`,
    `#include ${JSON.stringify(joinPath(lab.folder, "src", "lab_link_framing.h"))}
    #include ${JSON.stringify(joinPath(lab.folder, "src", "lab_crc32.h"))}
    static void print(const uint8_t *bytes, size_t len) { for (size_t i = 0; i < len; i++) printf("%02x", bytes[i]); puts(""); }
    static void both(const uint8_t *bytes, size_t len) {
      uint8_t frame[1 + len];
      memcpy(frame + 1, bytes, len);
      lab_link_cobs_encode(frame, sizeof frame);
      print(frame, sizeof frame);
      assert(lab_link_cobs_decode(frame, sizeof frame));
      print(frame + 1, len);
    }`,
  );
  assert.is(output, [check, ...short.flatMap((vector) => [vector.out, vector.in]), ""].join("\n"));
});

const u32 = (number) => [0, 8, 16, 24].map((shift) => (number >>> shift) & 255);
const frameOf = (...body) => Uint8Array.of(0, ...wireCobsEncode([...body, ...u32(crc32(Buffer.from(body)))]), 0);
const bodiesOf = (bytes) =>
  Buffer.from(bytes)
    .toString("latin1")
    .split("\0")
    .filter(Boolean)
    .map((run) => wireCobsDecode([...Buffer.from(run, "latin1")]).slice(0, -4));

for (const [first, second] of PAIRS) {
  const each = (name, body) =>
    test(`${first} device, ${second} page: ${name}`, async () => {
      const [device, page] = [lab.boot(first, "device"), lab.boot(second, "page")];
      const wire = await join("serial", device, page);
      const frameFor = (value) => (page.send("Note", value), wire.sides[1].transmit(wire.now));
      const feed = (bytes) => wire.sides[0].receive(Uint8Array.from(bytes), wire.now);
      await body({ device, page, wire, frameFor, feed });
    });

  test(`${first}: the frames and the handshake are those of the manual`, () => {
    const device = lab.boot(first, "device");
    const side = device.serial(77, 0);
    const [[kind, ...nonce]] = bodiesOf(side.transmit(0));
    const mine = [1, 2, 3, 4];
    const seal = (sender, receiver) => u32(crc32(Buffer.from([...sender, ...receiver])));
    const entries = lab.compiled.messages
      .toSorted((a, b) => a.definition.id - b.definition.id)
      .flatMap(({ definition, current }) => [2, ...u32(definition.id), ...u32(current.fingerprint)]);
    const hello = (role) => [
      0,
      1,
      ...u32(crc32("lab")),
      ...u32(crc32(Buffer.from(entries))),
      250,
      0,
      4,
      ...u32(crc32(role)),
      0,
      0,
      0,
      0,
    ];
    assert.equal([kind, nonce.length], [0x80, 4]);

    side.receive(frameOf(0x80, ...mine, ...nonce), 1);
    assert.equal(bodiesOf(side.transmit(1)), [
      [0x80, ...nonce, ...mine],
      [0x03, ...seal(nonce, mine), 0, 0, 0, 0, ...hello("device")],
    ]);
    side.receive(frameOf(0x03, ...seal(mine, nonce), 0, 0, 1, 0, ...hello("page")), 2);
    side.receive(frameOf(0x03, ...seal(mine, nonce), 1, 0, 1, 0, 0, 5, 0x34, 0x12, 9), 2);
    assert.equal(bodiesOf(side.transmit(2)), [[0x03, ...seal(nonce, mine), 1, 0, 2, 0, 0, 7, 0x34, 0x12, 1]]);
    assert.equal(bodiesOf(side.transmit(65)), [[0x10, ...seal(nonce, mine), 2, 0, 2, 0]]);
    side.receive(frameOf(0x08, ...seal(mine, nonce), 3, 0, 1, 0), 66);
    assert.equal(bodiesOf(side.transmit(66)), [[0x0f, ...seal(nonce, mine), 1, 0, 2, 0, 0, 7, 0x34, 0x12, 1]]);
  });

  each("a frame cut at any position is delivered once, unchanged", async ({ device, wire, frameFor, feed }) => {
    for (let cut = 0, length = 1; cut <= length; cut++) {
      const frame = frameFor(note(cut, 0x0a, 0x0d, 0, 0xff));
      length = frame.length;
      for (const chunk of [frame.subarray(0, cut), frame.subarray(cut), frame]) feed(chunk);
      assert.equal(drain(device), [["Note", note(cut, 0x0a, 0x0d, 0, 0xff)]]);
      await wire.run(10);
    }
    assert.equal(faults(device), {});
  });

  each("a false start that claims a long length hides no frame", ({ device, frameFor, feed }) => {
    feed([0, 0xff, 1, 2, ...frameFor(note(1)), ...frameFor(note(2)), ...frameFor(note(3))]);
    assert.equal([device.heard.map(({ value }) => value.number), faults(device)], [[1, 2, 3], { damaged: 1 }]);
  });

  each("a boot log and half a frame are skipped and counted", ({ device, frameFor, feed }) => {
    const log = Buffer.from("ESP-ROM:esp32s3-20210327\r\nrst:0x1 (POWERON),boot:0x8\r\n".repeat(20));
    const frames = [1, 2].map((number) => frameFor(note(number)));
    for (const chunk of [log, frames[0], log, frames[1].subarray(0, 9), frames[1]]) feed(chunk);
    assert.equal([device.heard.map(({ value }) => value.number), faults(device)], [[1, 2], { damaged: 3 }]);
  });

  each("a lost frame is resent once, without waiting for a heartbeat", async ({ device, page, wire, frameFor }) => {
    frameFor(note(1));
    await wire.run(100);
    assert.equal([drain(device), faults(page)], [[["Note", note(1)]], { resent: 1 }]);
  });

  each(
    "a recording of an earlier connection delivers nothing, before or after a reboot",
    async ({ device, page, wire, feed }) => {
      page.send("Note", note(1));
      await wire.run();
      const recording = wire.log[1].flatMap((bytes) => [...bytes]);
      feed(recording);
      await wire.run();
      feed(recording);
      await wire.run();
      assert.equal([drain(device).length, device.phase()], [1, "up"]);
      const rebooted = lab.boot(first, "device");
      rebooted.serial(3, 0).receive(Uint8Array.from(recording), 0);
      assert.equal([rebooted.heard, rebooted.phases], [[], []]);
    },
  );

  each("a reboot is noticed at once, even if the random number is not random", async ({ device, wire }) => {
    const rebooted = lab.boot(second, "page");
    wire.sides[1] = rebooted.serial(2, wire.now);
    await wire.run();
    assert.equal([device.phases, rebooted.phases], [["up", "down", "up"], ["up"]]);
  });

  each("a cable that works in one direction only takes both ends down", async ({ device, page, wire }) => {
    wire.cut[0] = true;
    await wire.run(3000);
    assert.equal(
      [device.phases, page.phases],
      [
        ["up", "down"],
        ["up", "down"],
      ],
    );
    wire.cut[0] = false;
    await wire.run(300);
    assert.equal([device.phase(), page.phase()], ["up", "up"]);
  });

  each("a tap gives each message once, from any moment on", async ({ device, page, wire, frameFor }) => {
    const long = note(1, ...new Uint8Array(200).fill(7));
    const [before, lost] = [wire.log[1].splice(0), frameFor(long)];
    page.request("Ask", { n: 4 });
    await wire.run(400);
    const cable = [...before, lost, Buffer.from("noise"), ...wire.log[1]];
    const listen = (chunks) => chunks.flatMap(lab.module.createSerialTap(lab.module.messageFromBytes));
    const messages = (seen) =>
      seen.filter(({ message }) => message).map(({ kind, message, value }) => [kind, message, value]);
    assert.equal(messages(listen(cable)), [
      ["message", "Note", long],
      ["request", "Ask", { n: 4 }],
    ]);
    assert.equal(
      new Set(listen(cable).map(({ kind }) => kind)),
      new Set(["call", "hello", "heartbeat", "message", "request", "repeat", "damaged"]),
    );
    assert.equal(messages(listen([lost.subarray(100), ...wire.log[1]])), [["request", "Ask", { n: 4 }]]);
    assert.is(device.heard.length, 2);
  });

  test(`${first}: a looped-back cable is not a peer`, () => {
    const device = lab.boot(first, "device");
    const side = device.serial(1, 0);
    for (let now = 0; now < 2000; now += 5) side.receive(side.transmit(now), now);
    assert.equal([device.phases, faults(device)], [[], { stale: 8 }]);
  });

  for (const buffer of [16, 4096]) {
    test(`${first} and ${second}, ${buffer}-byte UART buffers: 4 KB each way at 19,200 baud loses no link and resends nothing`, () => {
      const ends = [lab.boot(first, "device"), lab.boot(second, "page")];
      const sides = ends.map((end, at) => end.serial(at, 0));
      const uarts = [[], []];
      const blob = { data: new Uint8Array(4096).map((_, at) => at * 7) };
      let arrivedAt = 0;
      for (let now = 0; now < 8000; now++) {
        if (now === 500) for (const end of ends) assert.is(end.send("Blob", blob), "OK");
        uarts.forEach((uart, from) => {
          uart.push(...sides[from].transmit(now, buffer - uart.length));
          const count = Math.floor((now + 1) * 1.92) - Math.floor(now * 1.92);
          sides[1 - from].receive(Uint8Array.from(uart.splice(0, count)), now);
        });
        if (ends.some(({ heard }) => heard.length === 0)) arrivedAt = now;
      }
      for (const end of ends) assert.equal([end.phases, faults(end), drain(end)], [["up"], {}, [["Blob", blob]]]);
      assert.ok(arrivedAt - 500 < 3600, `it took ${arrivedAt - 500} ms`);
      if (process.env.THOROUGH) console.log(`\n4 KB each way took ${arrivedAt - 500} ms`);
    });
  }
}

test.run();
