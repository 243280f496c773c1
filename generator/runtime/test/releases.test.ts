import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript } from "../../../testing/compilers.ts";
import { drain, faults, join, PAIRS, settled } from "./support/ends.ts";
import { first, release, SECOND } from "./support/releases.ts";

const second = await release(SECOND, { "1.0": first });
const unreleased = await release(SECOND);

const swapped = (fields) => ({ state: `{ ${fields} }` });
const ab = await release(swapped("a: u8, b: u16"));
const ba = await release(swapped("b: u16, a: u8"), { 1: ab });
const reverted = await release(swapped("a: u8, b: u16"), { 1: ab, 2: ba });

const sizes = (name, rows) => ({ more: `export const ${name} = table(enumeration(["S", "M"]), u8, { ${rows} })` });
const small = await release(sizes("Sizes", "S: 1, M: 2"));
const large = await release(sizes("Sizes", "S: 1, M: 3"));
const renamed = await release({ more: `${sizes("Lengths", "S: 1, M: 2").more}.formerly("Sizes")` }, { 1: small });

const modes = (names) => ({ state: `{ mode: enumeration([${names}]) }` });
const twoModes = await release(modes('"Off", "Heat"'));
const threeModes = await release(modes('"Off", "Heat", "Cool"'), { 1: twoModes });

const stranger = await release({ name: "other" });
const rebranded = await release({ name: "other", formerly: "rel" }, { 1: first });
const slow = await release({ heartbeat: "{ everyMs: 2000, missed: 2 }" });
const quick = await release({ heartbeat: "{ missed: 4 }" });
const many = Array.from(
  { length: 200 },
  (_, at) => `export const M${at} = message({ id: ${at + 20}, ...up, fields: {} });`,
);
const crowded = await release({ more: many.join("\n") });

for (const [deviceLanguage, pageLanguage] of PAIRS) {
  for (const transport of ["serial", "websocket"]) {
    const each = (name, firmware, client, body) =>
      test(`${deviceLanguage} device, ${pageLanguage} page, ${transport}: ${name}`, async () => {
        const [device, page] = [firmware.boot(deviceLanguage, "device"), client.boot(pageLanguage, "page")];
        const wire = await join(transport, device, page);
        await body(device, page, await wire.run(400));
      });
    const bothSay = (device, page, phase, differing) =>
      assert.equal(
        [device.phases, device.differing(), page.phases, page.differing()],
        [[phase], differing, [phase], differing],
      );

    each("an old page meets new firmware", second, first, async (device, page, wire) => {
      bothSay(device, page, "up", []);
      assert.equal(
        [device.supports("State"), device.supports("Extra"), device.send("Extra", {})],
        [true, false, "UNSUPPORTED"],
      );
      assert.equal([device.send("State", { a: 1, b: 8 }), device.send("State", { a: 2, b: 7 })], ["UNSUPPORTED", "OK"]);
      page.send("State", { a: 3 });
      await wire.run();
      assert.equal([drain(page), drain(device)], [[["State", { a: 2 }]], [["State", { a: 3, b: 7 }]]]);
    });

    for (const [older, firmware, client] of [
      ["page", threeModes, twoModes],
      ["device", twoModes, threeModes],
    ]) {
      each(`an old ${older} is told which message it missed`, firmware, client, async (device, page, wire) => {
        const [old, current] = older === "page" ? [page, device] : [device, page];
        const codes = ["Cool", "Cool", "Heat", "Cool"].map((mode) => current.send("State", { mode }));
        await wire.run();
        assert.equal(codes, ["UNSUPPORTED", "UNSUPPORTED", "OK", "UNSUPPORTED"]);
        assert.equal([old.outdated, faults(old), current.outdated], [["State", "State"], { missed: 2 }, []]);
        assert.equal([drain(old), old.phases], [[["State", { mode: "Heat" }]], ["up"]]);
      });
    }

    each("a page with the default heartbeat outlasts a pause of 9 s", first, first, async (device, page, wire) => {
      wire.now += 9000;
      await wire.run();
      page.send("Ping", {});
      await wire.run();
      assert.equal([drain(device), page.phases], [[["Ping", {}]], ["up"]]);
    });

    each(
      "a new page meets old firmware, and its request is answered through the bridge",
      first,
      second,
      async (device, page, wire) => {
        const outcome = page.request("Get", {});
        await wire.run();
        device.heard[0].reply({ a: 9 });
        await wire.run();
        assert.equal(outcome, { code: "OK", reply: { a: 9, b: 7 } });
      },
    );

    each(
      "a field that an old peer lacks is its default, never left over",
      second,
      second,
      async (device, page, wire) => {
        page.send("State", { a: 1, b: 65535 });
        await wire.run();
        const old = first.boot(pageLanguage, "page");
        wire = await (await join(transport, device, old)).run();
        old.send("State", { a: 2 });
        await wire.run();
        assert.equal(
          device.heard.map(({ value }) => value),
          [
            { a: 1, b: 65535 },
            { a: 2, b: 7 },
          ],
        );
      },
    );

    for (const [firmware, client] of [
      [ba, reverted],
      [reverted, ba],
    ]) {
      each("two sides that know each other's layout bridge once", firmware, client, async (device, page, wire) => {
        for (const end of [device, page]) end.send("State", { a: 1, b: 515 });
        await wire.run();
        for (const end of [device, page]) assert.equal(drain(end), [["State", { a: 1, b: 515 }]]);
      });
    }

    each("new messages need no release, however many", crowded, first, async (device, page, wire) => {
      bothSay(device, page, "up", []);
      page.send("Ping", {});
      await wire.run();
      assert.equal(drain(device), [["Ping", {}]]);
    });

    each(
      "on a mismatch both name the message, and only evenOnMismatch passes",
      unreleased,
      first,
      async (device, page, wire) => {
        bothSay(device, page, "mismatch", ["State"]);
        assert.equal(
          [page.send("State", { a: 1 }), page.send("Ping", {}), device.send("Stored", { size: 1 })],
          Array(3).fill("MISMATCH"),
        );
        const outcomes = [page.request("Upload", { data: Uint8Array.of(1, 2) }), page.request("Get", {})];
        await wire.run();
        assert.is(device.heard.length, 1);
        device.heard[0].reply({ size: 2 });
        await wire.run();
        assert.equal(outcomes, [{ code: "OK", reply: { size: 2 } }, { code: "MISMATCH" }]);
        if (transport === "serial") return;
        wire.sides[0].receive(first.module.encodePing({}), wire.now);
        assert.equal([device.heard.length, faults(device)], [1, { mismatched: 1 }]);
      },
    );

    each("a table with another row is a mismatch", small, large, (device, page) =>
      bothSay(device, page, "mismatch", ["Sizes"]),
    );
    each("a table that one side lacks is not", small, first, (device, page) => bothSay(device, page, "up", []));
    each("a renamed table is bridged", renamed, small, (device, page) => bothSay(device, page, "up", []));
    each("a renamed table is still compared under its old name", renamed, large, (device, page) => {
      assert.equal([device.differing(), page.differing()], [["Lengths"], ["Sizes"]]);
    });

    each("a renamed protocol still meets its earlier self", rebranded, first, (device, page) =>
      bothSay(device, page, "up", []),
    );

    each("another protocol is refused whole", first, stranger, async (device, page) => {
      bothSay(device, page, "mismatch", ["the protocol's name"]);
      const outcome = page.request("Upload", { data: new Uint8Array() });
      await settled();
      assert.equal(outcome, { code: "MISMATCH" });
    });

    each("both adopt the longer timeout", quick, slow, async (device, page, wire) => {
      await wire.run(10_000);
      for (const end of [device, page]) end.send("State", { a: 1 });
      await wire.run(25);
      wire.cut = [true, true];
      await wire.run(7900);
      bothSay(device, page, "up", []);
      await wire.run(200);
      assert.equal([device.phase(), page.phase()], ["down", "down"]);
    });
  }

  const packets = (name, body) =>
    test(`${deviceLanguage} device, ${pageLanguage} page, packet: ${name}`, async () => {
      const [device, page] = [first.boot(deviceLanguage, "device"), second.boot(pageLanguage, "page")];
      await body({ device, page, old: device.packets(1, 0), current: page.packets(2, 0) });
    });

  packets("the fingerprint picks the bridge", ({ device, page, old, current }) => {
    device.send("State", { a: 4 });
    const packet = old.next();
    const { fingerprint } = first.compiled.messages.find(({ definition }) => definition.name === "State").current;
    assert.equal([Buffer.from(packet).readUInt32LE(), [...packet.subarray(4)]], [fingerprint, [1, 4]]);
    assert.equal([current.receive(packet, 0), drain(page), page.phases], ["OK", [["State", { a: 4, b: 7 }]], ["up"]]);
  });

  packets(
    "an unknown fingerprint is refused and counted, until the sender names the release",
    ({ device, page, old, current }) => {
      page.send("State", { a: 1, b: 7 });
      assert.equal(
        [old.receive(current.next(), 0), device.heard, faults(device)],
        ["UNKNOWN_LAYOUT", [], { unknown: 1 }],
      );
      assert.equal(
        [current.useRelease("1"), current.useRelease("1.0"), page.send("Extra", {})],
        ["UNSUPPORTED", "OK", "UNSUPPORTED"],
      );
      page.send("State", { a: 1, b: 7 });
      assert.equal([old.receive(current.next(), 0), drain(device)], ["OK", [["State", { a: 1 }]]]);
      assert.equal([current.useRelease(), page.send("Extra", {})], ["OK", "OK"]);
    },
  );

  packets("a request gets one reply, or times out", async ({ device, page, old, current }) => {
    const outcomes = [page.request("Get", {}), page.request("Get", {})];
    old.receive(current.next(), 0);
    device.heard[0].reply({ a: 5 });
    await settled();
    const reply = old.next();
    assert.equal([current.receive(reply, 1), current.receive(reply, 1)], ["OK", "UNSUPPORTED"]);
    current.tick(1);
    current.tick(5001);
    await settled();
    assert.equal(outcomes, [{ code: "OK", reply: { a: 5, b: 7 } }, { code: "TIMEOUT" }]);
  });

  packets("a short packet, and one for another role, are refused", ({ page, current }) => {
    page.send("Ping", {});
    const own = current.next();
    assert.equal(
      [0, 3, 4, 5].map((size) => current.receive(own.subarray(0, size), 0)),
      [...Array(3).fill("TRUNCATED"), "WRONG_ROLE"],
    );
    assert.equal(faults(page), { malformed: 3, wrongRole: 1 });
  });
}

test("a C device whose queue has no room to say what was missed says it later", async () => {
  for (let filling = 0; filling < 13; filling++) {
    const [device, page] = [threeModes.boot("C", "device"), twoModes.boot("TypeScript", "page")];
    const wire = await join("websocket", device, page);
    const send = (mode) => device.send("State", { mode });
    for (let sent = 0; sent < filling; sent++) send("Off");
    let refused = 0;
    while (send("Cool") === "UNSUPPORTED" && ++refused && send("Off") === "OK");
    await wire.run();
    assert.is(page.outdated.length, refused);
  }
});

test("a link with bridges and releases is clean C, C++ and TypeScript", () => {
  assertCleanC(second);
  assertCleanTypeScript(second, renamed);
});

test.run();
