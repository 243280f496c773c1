import { test } from "uvu";
import * as assert from "uvu/assert";
import { faults, join, PAIRS, settled } from "./support/ends.ts";
import { lab, note } from "./support/lab.ts";

const blob = (size) => ({ data: new Uint8Array(size) });
/** A Hello that states another heartbeat. */
const stating = (hello, everyMs, missed) => (hello.set([everyMs & 255, everyMs >> 8, missed], 10), hello);

for (const [first, second] of PAIRS) {
  const each = (name, body) =>
    test(`${first} device, ${second} page: ${name}`, () => body(lab.boot(first, "device"), lab.boot(second, "page")));

  each("probes do not pile up in the transmit buffer of a 2,400 baud cable", (device, page) => {
    const sides = [device.serial(1, 0), page.serial(2, 0)];
    const uarts = [[], []];
    let [sent, backlog] = [0, 0];
    for (let now = 0; now < 60_000; now += 25) {
      while (sent - page.heard.length < 8 && device.send("Note", note(sent, ...new Uint8Array(70))) === "OK") sent++;
      uarts.forEach((uart, from) => {
        backlog = Math.max(backlog, uart.push(...sides[from].transmit(now)));
        sides[1 - from].receive(Uint8Array.from(uart.splice(0, 6)), now);
      });
    }
    assert.ok(backlog < 1024 && page.heard.length > 80, `${backlog} bytes waited, and ${page.heard.length} notes came`);
    assert.equal([device.phases, page.phases], [["up"], ["up"]]);
  });

  each("clients of one topic take only their own replies, though their seeds end alike", async (device, page) => {
    const clients = [page, lab.boot(second, "page")];
    const server = device.packets(0, 0);
    const sides = [clients[0].packets(0x0001ffff, 0), clients[1].packets(0xffffffff, 0)];
    const outcomes = [1, 2, 3, 4].map((n) => clients[n % 2].request("Ask", { n }));
    const requests = [1, 0, 1, 0].map((at) => sides[at].next());
    assert.equal([...requests[0].subarray(4)], [0, 5, 255, 255, 255, 255, 4, 1]);
    for (const request of requests) server.receive(request, 0);
    for (const { value, reply } of device.heard) reply(value);
    await settled();
    for (let reply = server.next(); reply; reply = server.next()) for (const side of sides) side.receive(reply, 0);
    await settled();
    assert.equal(
      outcomes.map(({ reply }) => reply?.n),
      [1, 2, 3, 4],
    );
  });

  each("a request made after a stall of the timers gets its whole time", async (_, page) => {
    const side = page.packets(0, 0);
    const outcome = page.request("Ask", { n: 1 });
    for (const now of [60_000, 64_999]) side.tick(now);
    await settled();
    assert.equal(outcome, {});
    side.tick(65_000);
    await settled();
    assert.equal(outcome, { code: "TIMEOUT" });
  });

  each("a server bears a client's silence up to its ceiling, and at least for its own heartbeat", (_, page) => {
    for (const [longestSilenceMs, timeout] of [
      [undefined, 10_000],
      [60_000, 60_000],
      [0, 1000],
    ]) {
      const side = lab.boot(first, "device", { longestSilenceMs }).socket(0, {});
      side.receive(stating(page.socket(0).next(), 65_535, 255), 0);
      assert.equal([side.tick(timeout - 1), side.tick(timeout)], [true, false]);
    }
  });

  each("a WebSocket beats at its server's pace, whatever the client states", (device, page) => {
    const [server, client] = [device.socket(0, {}), page.socket(0)];
    server.receive(stating(client.next(), 65_535, 4), 0);
    client.receive(stating(server.next(), 100, 4), 0);
    const beatsAt = (side, now) => side.tick(now) && side.next() !== undefined;
    assert.equal([beatsAt(client, 99), beatsAt(client, 100)], [false, true]);
    assert.equal([beatsAt(server, 249), beatsAt(server, 250)], [false, true]);
  });

  each("a request whose reply finds the queue full is refused at once", async (device, page) => {
    const wire = await join("websocket", device, page, { clientRole: "page" });
    let filling = 1200;
    device.send("Blob", blob(8192));
    while (device.send("Blob", blob(filling)) !== "OK") filling--;
    await wire.run();
    device.hear = ({ reply }) => {
      // This leaves room for a refusal, and not for the reply. C also queues each packet's length.
      for (const size of [8192, filling - (first === "C" ? 9 : 5)]) device.send("Blob", blob(size));
      reply({ n: 1 });
    };
    const outcome = page.request("Ask", { n: 1 });
    wire.sides[0].receive(wire.sides[1].next(), wire.now);
    await settled();
    await wire.run();
    assert.equal([outcome, faults(page)], [{ code: "BUSY" }, {}]);
  });
}

test("a C handler that tries again after a failed reply is not refused as well", async () => {
  const [device, page] = [lab.boot("C", "device"), lab.boot("TypeScript", "page")];
  const wire = await join("websocket", device, page, { clientRole: "page" });
  const codes = [];
  device.hear = ({ reply }) => {
    for (const size of [8192, 1000]) device.send("Blob", blob(size));
    while (device.send("Nudge", {}) === "OK");
    codes.push(reply({ n: 1 }));
    wire.sides[0].next();
    codes.push(reply({ n: 2 }));
  };
  const outcome = page.request("Ask", { n: 1 });
  await wire.run();
  assert.equal([codes, outcome, faults(page)], [["QUEUE_FULL", "OK"], { code: "OK", reply: { n: 2 } }, {}]);
});

test.run();
