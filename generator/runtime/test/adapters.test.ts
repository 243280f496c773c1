import { EventEmitter, once } from "node:events";
import { Duplex, PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket, WebSocketServer } from "ws";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { LAB } from "./support/lab.ts";

// These run on the real clock, so the link is given a longer timeout than any busy machine needs.
const lab = await importGenerated(await generate(LAB.replace("missed: 4", "missed: 255")));

function ends(deviceOptions = {}, pageRoles = lab.pageRole) {
  const events = new EventEmitter();
  const device = () => lab.createLink(lab.deviceRole, { on: { Ask: ({ n }) => ({ n: n * 2 }) }, ...deviceOptions });
  const page = lab.createLink(pageRoles, { onPhase: (phase) => events.emit(phase), replyTimeoutMs: 60_000 });
  return { events, device, page };
}

function streamPair(highWaterMark = 16384) {
  const [there, back] = [new PassThrough({ highWaterMark }), new PassThrough({ highWaterMark })];
  return [Duplex.from({ readable: back, writable: there }), Duplex.from({ readable: there, writable: back })];
}

async function withServer(accept, body) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", accept);
  await once(server, "listening");
  try {
    await body(`ws://127.0.0.1:${server.address().port}`, server);
  } finally {
    server.clients.forEach((socket) => socket.terminate());
    server.close();
  }
}

test("a Node stream carries requests and long messages, and closing sends the rest first", async () => {
  const blobs = [];
  const { device: make, page } = ends({
    on: { Ask: ({ n }) => ({ n: n * 2 }), Blob: ({ data }) => blobs.push(data.length) },
  });
  const [device, streams] = [make(), streamPair(8)];
  const done = [lab.connectStream(device, streams[0]), lab.connectStream(page, streams[1])];
  await page.whenUp();
  assert.equal(await page.send.Ask({ n: 21 }), { n: 42 });
  for (let count = 0; count < 5; count++) page.send.Blob({ data: new Uint8Array(8192) });
  page.close();
  await done[1];
  assert.equal(blobs, Array(5).fill(8192));
  streams[1].on("error", () => {});
  streams[0].destroy(new Error("unplugged"));
  assert.is(await done[0].catch(({ message }) => message), "unplugged");
  assert.equal([device.phase, page.phase], ["down", "down"]);
});

/** A fake of Web Serial's port on real web streams, which follows the specification's rules for errors and closing. */
function fakePort(stream) {
  let [controller, readable, writable, alive] = [];
  stream.on("data", (chunk) => controller?.enqueue(new Uint8Array(chunk)));
  const port = {
    isOpen: false,
    signals: [],
    setSignals: async (signals) => void port.signals.push(signals),
    open: async () => void (port.isOpen = alive = true),
    get readable() {
      return alive
        ? (readable ??= new ReadableStream({
            start: (made) => (controller = made),
            cancel: () => (controller = undefined),
          }))
        : null;
    },
    get writable() {
      return alive ? (writable ??= new WritableStream({ write: (bytes) => void stream.write(bytes) })) : null;
    },
    async close() {
      if (readable?.locked || writable?.locked) throw new TypeError("A stream is locked.");
      port.isOpen = false;
    },
    fail(name) {
      alive = name !== "NetworkError";
      controller.error(new DOMException("", name));
      controller = readable = undefined;
    },
  };
  return port;
}

for (const ending of ["closed", "unplugged"]) {
  test(`a Web Serial port survives a framing error, and is released when ${ending}`, async () => {
    const { device: make, page } = ends();
    const [device, streams] = [make(), streamPair()];
    const port = fakePort(streams[1]);
    const served = lab.connectStream(device, streams[0]);
    const done = lab.connectSerialPort(page, port, { baudRate: 115200 });
    await page.whenUp();
    port.fail("FramingError");
    assert.equal([await page.send.Ask({ n: 1 }), page.counters.damaged], [{ n: 2 }, 1]);
    if (ending === "closed") page.close();
    else port.fail("NetworkError");
    assert.is(await done.catch(({ name }) => name), ending === "closed" ? undefined : "NetworkError");
    assert.equal([port.isOpen, page.phase], [false, "down"]);
    streams[0].emit("end");
    await served;
  });
}

test("a Web Serial port has RTS and then DTR released, so that a board is not reset, unless they are to be kept", async () => {
  for (const [keepSignals, signals] of [
    [undefined, [{ requestToSend: false }, { dataTerminalReady: false }]],
    [true, []],
  ]) {
    const [{ page }, port] = [ends(), fakePort(streamPair()[1])];
    const done = lab.connectSerialPort(page, port, { baudRate: 115200, keepSignals });
    await new Promise(setImmediate);
    page.close();
    await done;
    assert.equal(port.signals, signals);
  }
});

test("a WebSocket client rejects its requests when the socket is lost, reconnects, and stops when closed", async () => {
  const { events, device, page } = ends({ on: { Ask: ({ n }) => (n ? { n } : new Promise(() => {})) } });
  await withServer(
    (socket) => lab.acceptWebSocket(device(), socket, "page"),
    async (url, server) => {
      lab.connectWebSocket(page, url, { WebSocket });
      await page.whenUp();
      const lost = page.send.Ask({ n: 0 }).catch(({ code }) => code);
      server.clients.forEach((socket) => socket.terminate());
      assert.is(await lost, "LINK_DOWN");
      await page.whenUp();
      assert.equal(await page.send.Ask({ n: 3 }), { n: 3 });
      const [socket] = server.clients;
      page.close();
      await Promise.all([once(events, "down"), once(socket, "close")]);
      assert.is(await page.whenUp().catch(({ code }) => code), "LINK_DOWN");
    },
  );
});

test("a client with several roles follows the server, and a handler that throws stops nothing", async () => {
  const [errors, traffic] = [[], []];
  let server;
  const on = {
    Join: () => (server.assignRole("page"), {}),
    Nudge: () => assert.unreachable("in a handler"),
    Ask: async ({ n }) => ({ n: n * 1000 }),
  };
  const onTraffic = (direction, message) => traffic.push(`${direction} ${message}`);
  const { device, page } = ends({ on, onTraffic, onError: (error) => errors.push(error.code) }, [
    lab.guestRole,
    lab.pageRole,
  ]);
  await withServer(
    (socket) => lab.acceptWebSocket((server = device()), socket, "guest"),
    async (url) => {
      lab.connectWebSocket(page, new URL(url), { WebSocket });
      await page.whenUp();
      assert.throws(
        () => page.send.Nudge({}),
        ({ code }) => code === "WRONG_ROLE",
      );
      await page.send.Join({});
      page.send.Nudge({});
      assert.is(await page.send.Ask({ n: 200 }).catch(({ code }) => code), "DECLINED");
      assert.equal(
        [await page.send.Ask({ n: 2 }), page.role, errors],
        [{ n: 2000 }, "page", ["ERR_ASSERTION", "OUT_OF_RANGE"]],
      );
      assert.equal(traffic, ["in Join", "out Welcome", "in Nudge", "in Ask", "in Ask", "out Answer"]);
      page.close();
    },
  );
});

test("a client whose timers never run stays alive on the server's heartbeat", () => {
  const { device: make, page } = ends();
  const device = make();
  const sides = [new lab.WireWebSocket(device, 0, { clientRole: "page" }), new lab.WireWebSocket(page, 0)];
  for (let now = 0; now < 200_000; now += 10) {
    assert.ok(sides[0].tick(now));
    sides.forEach((side, from) => {
      for (let packet = side.next(); packet; packet = side.next()) sides[1 - from].receive(packet, now);
    });
  }
  assert.is(device.phase, "up");
});

test("a packet link pairs a request with its reply", async () => {
  const { device: make, page } = ends();
  const device = make();
  const radios = [
    lab.connectPackets(device, (bytes) => radios[1].receive(bytes)),
    lab.connectPackets(page, (bytes) => radios[0].receive(bytes)),
  ];
  assert.equal(await page.send.Ask({ n: 4 }), { n: 8 });
  for (const link of [device, page]) link.close();
});

test.run();
