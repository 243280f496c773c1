import { test } from "uvu";
import * as assert from "uvu/assert";
import { drain, faults, join, PAIRS, settled } from "./support/ends.ts";
import { lab, note } from "./support/lab.ts";
import { seeded } from "./support/random.ts";

for (const [first, second] of PAIRS) {
  const boot = (options) => [lab.boot(first, "device", options), lab.boot(second, "page")];

  for (const transport of ["serial", "websocket"]) {
    const each = (name, body, options = {}) =>
      test(`${first} device, ${second} page, ${transport}: ${name}`, async () => {
        const [device, page] = boot(options);
        await body(device, page, await join(transport, device, page, { clientRole: "page", ...options }));
      });

    each("messages cross in order, both ways", async (device, page, wire) => {
      assert.equal([device.phases, page.phases], [["up"], ["up"]]);
      assert.equal([device.peerRole(), page.peerRole()], ["page", "device"]);
      page.send("Command", { level: 3 });
      page.send("Nudge", {});
      device.send("Note", note(7, 0, 10, 13));
      await wire.run();
      assert.equal(drain(device), [
        ["Command", { level: 3 }],
        ["Nudge", {}],
      ]);
      assert.equal(drain(page), [["Note", note(7, 0, 10, 13)]]);
      assert.equal([faults(device), faults(page)], [{}, {}]);
    });

    each("the largest message fits both the queue and the inbox", async (device, page, wire) => {
      const blob = { data: new Uint8Array(8192).map((_, at) => at) };
      assert.is(device.send("Blob", blob), "OK");
      await wire.run(200);
      assert.equal(drain(page), [["Blob", blob]]);
    });

    each("a full queue is an error, and loses nothing that was accepted", async (device, page, wire) => {
      let [accepted, code] = [0, "OK"];
      while ((code = device.send("Note", note(accepted, ...new Uint8Array(200)))) === "OK") accepted++;
      assert.equal([code, faults(device)], ["QUEUE_FULL", { queueFull: 1 }]);
      await wire.run(300);
      assert.is(device.send("Note", note(accepted)), "OK");
      await wire.run();
      assert.equal(
        page.heard.map(({ value }) => value.number),
        [...Array(accepted + 1).keys()],
      );
    });

    each(
      "replies find their requests in any order, apart from the same message sent bare",
      async (device, page, wire) => {
        const outcomes = [1, 2, 3].map((n) => page.request("Ask", { n }));
        await wire.run();
        device.send("Answer", { n: 99 });
        for (const { value, reply } of device.heard.reverse()) reply({ n: value.n * 100 });
        await wire.run();
        assert.equal(
          outcomes,
          [100, 200, 300].map((n) => ({ code: "OK", reply: { n } })),
        );
        assert.equal(drain(page), [["Answer", { n: 99 }]]);
      },
    );

    each("a request times out, and its late reply is dropped", async (device, page, wire) => {
      const outcome = page.request("Ask", { n: 1 });
      await wire.run(4950);
      assert.equal(outcome, {});
      await wire.run(100);
      device.heard[0].reply({ n: 1 });
      await wire.run();
      assert.equal([outcome, faults(page), page.heard], [{ code: "TIMEOUT" }, { unhandled: 1, timeouts: 1 }, []]);
    });

    each("a refused request fails at once", async (device, page, wire) => {
      const outcome = page.request("Ask", { n: 1 });
      await wire.run();
      device.heard[0].refuse();
      await wire.run();
      assert.equal(outcome, { code: "DECLINED" });
    });

    each(
      "a request without a handler fails at once",
      async (device, page, wire) => {
        const outcome = page.request("Ask", { n: 1 });
        await wire.run();
        assert.equal([outcome, faults(device)], [{ code: "NO_HANDLER" }, { unhandled: 1 }]);
      },
      { deaf: true },
    );

    each("four missed heartbeats end the link and its requests", async (device, page, wire) => {
      const outcome = page.request("Ask", { n: 1 });
      device.send("Nudge", {});
      await wire.run(25);
      wire.cut = [true, true];
      await wire.run(950);
      assert.equal([device.phase(), page.phase()], ["up", "up"]);
      await wire.run(75);
      assert.equal(
        [device.phases, page.phases],
        [
          ["up", "down"],
          ["up", "down"],
        ],
      );
      assert.equal(
        [outcome, page.send("Nudge", {}), page.supports("Nudge")],
        [{ code: "LINK_DOWN" }, "LINK_DOWN", false],
      );
    });

    each(
      "after a pause past the timeout a send is refused, even behind bytes that waited",
      async (device, page, wire) => {
        device.send("Nudge", {});
        const waited = transport === "serial" ? wire.sides[0].transmit(wire.now) : wire.sides[0].next();
        wire.sides[1].receive(waited, wire.now + 1500);
        assert.equal([page.send("Nudge", {}), page.supports("Nudge")], ["LINK_DOWN", false]);
      },
    );

    each(
      "an idle link stays up while the clock wraps",
      async (device, page, wire) => {
        await wire.run(5000);
        assert.equal([device.phases, page.phases], [["up"], ["up"]]);
      },
      { start: 2 ** 32 - 2046 },
    );

    each("a reply to an earlier connection reaches nobody", async (device, page, wire) => {
      page.request("Ask", { n: 1 });
      await wire.run();
      const reborn = lab.boot(second, "page");
      wire = await join(transport, device, reborn, { clientRole: "page" });
      const outcome = reborn.request("Ask", { n: 2 });
      await wire.run();
      device.heard.forEach(({ value, reply }) => reply(value));
      await wire.run();
      assert.equal([outcome, faults(reborn)], [{ code: "OK", reply: { n: 2 } }, {}]);
    });

    each("hanging up sends what was queued first", async (device, page, wire) => {
      device.send("Secret", {});
      device.hangUp();
      assert.is(device.send("Nudge", {}), "LINK_DOWN");
      await wire.run();
      assert.equal([drain(page), device.phases.slice(0, 2)], [[["Secret", {}]], ["up", "down"]]);
    });
  }

  const socket = (name, body) => test(`${first} server, ${second} client: ${name}`, body);

  socket("nothing is sent or delivered before the handshake", async () => {
    const [device] = boot();
    const side = device.socket(0, { clientRole: "page" });
    side.receive(lab.module.encodeNudge({}), 0);
    assert.equal([device.send("Nudge", {}), device.heard, faults(device)], ["LINK_DOWN", [], { malformed: 1 }]);
    assert.equal([side.tick(4999), side.tick(5000)], [true, false]);
  });

  socket("a client that keeps talking but never ends its handshake is dropped after five seconds", () => {
    const [device, page] = boot();
    const side = device.socket(0, {});
    const hello = page.socket(0).next();
    // Another digest calls for offers, and the heartbeat is the slowest that there is.
    side.receive(hello.fill(255, 6, 13), 0);
    side.receive(Uint8Array.of(0, 0), 4999);
    assert.equal([side.tick(4999), side.tick(5000), device.phases], [true, false, []]);
  });

  socket("the server's word on the role counts, and the client's does not", async () => {
    const [device, page] = boot();
    const wire = await join("websocket", device, page, { clientRole: "guest" });
    assert.equal(
      [page.role(), page.send("Command", { level: 1 }), device.send("Secret", {})],
      ["guest", "WRONG_ROLE", "WRONG_ROLE"],
    );
    const promotion = Uint8Array.of(0, 4, ...wire.log[1][0].subarray(13, 17));
    for (const forged of [promotion, lab.module.encodeCommand({ level: 1 })]) wire.sides[0].receive(forged, wire.now);
    assert.equal([device.heard, faults(device), device.role()], [[], { malformed: 1, wrongRole: 1 }, "device"]);
    assert.is(page.assign("page"), "WRONG_ROLE");

    device.assign("page");
    device.send("Secret", {});
    await wire.run();
    assert.equal([page.roles, drain(page), page.send("Command", { level: 1 })], [["page"], [["Secret", {}]], "OK"]);
  });

  socket("a request that crosses a demotion is refused with the reason", async () => {
    const [device, page] = boot();
    const wire = await join("websocket", device, page, { clientRole: "page" });
    const outcome = page.request("Ask", { n: 1 });
    device.assign("guest");
    await wire.run();
    assert.equal([outcome, device.heard], [{ code: "WRONG_ROLE" }, []]);
  });

  socket("a request still gets its reply after it has changed the client's role", async () => {
    const [device, guest] = [lab.boot(first, "device"), lab.boot(second, "guest")];
    const wire = await join("websocket", device, guest, { clientRole: "guest" });
    const outcome = guest.request("Join", {});
    await wire.run();
    device.assign("page");
    device.heard[0].reply({});
    await wire.run();
    assert.equal([outcome, guest.role()], [{ code: "OK", reply: {} }, "page"]);
  });

  socket("a client has no role by default where several talk to the server", async () => {
    const [device, page] = boot();
    await join("websocket", device, page);
    assert.equal([device.phase(), page.role(), page.send("Nudge", {})], ["up", undefined, "WRONG_ROLE"]);
  });

  socket("a client gets the only role that talks to the server", async () => {
    const [guest, device] = [lab.boot(first, "guest"), lab.boot(second, "device")];
    await join("websocket", guest, device);
    assert.is(device.role(), "device");
  });

  socket("the next client of a link inherits nothing", async () => {
    const [device, page] = boot();
    await join("websocket", device, page, { clientRole: "guest" });
    device.assign("page");
    device.send("Secret", {});
    const next = lab.boot(second, "page");
    await join("websocket", device, next, { clientRole: "guest" });
    assert.equal([device.phases, next.role(), next.heard, faults(next)], [["up", "down", "up"], "guest", [], {}]);
  });
}

test("both languages make the same of any packets", async () => {
  const random = seeded(5);
  const ends = ["C", "TypeScript"].map((language) => lab.boot(language, "device"));
  const hello = lab.boot("TypeScript", "page").socket(0).next();
  for (let round = 0; round < (process.env.THOROUGH ? 4000 : 200); round++) {
    const sides = ends.map((end) => end.socket(0, { clientRole: "page" }));
    for (let count = 0; count < 60; count++) {
      const tail = Array.from(
        { length: [0, 1, 2, 4, 7, 9, 19, 9000][random(8)] },
        () => [0, 1, 2, 4, random(256)][random(5)],
      );
      const greeting = hello.map((byte) => (random(30) === 0 ? byte ^ 1 : byte));
      const packet = [
        greeting,
        [random(11), ...tail],
        [0, random(9), ...tail],
        [0, 3],
        [0, 5, 1, 0, random(10), 1],
        [],
      ][random(6)];
      for (const side of sides) side.receive(Uint8Array.from(packet), 0);
    }
    const [c, typescript] = ends.map((end, at) => {
      const sent = [];
      for (let packet = sides[at].next(); packet; packet = sides[at].next()) if (packet[1] === 7) sent.push(packet);
      return [end.phase(), end.counters(), drain(end), sent];
    });
    assert.equal(c, typescript, `round ${round}`);
  }
  await settled();
  assert.ok(Object.keys(faults(ends[0])).length >= 6);
});

test.run();
