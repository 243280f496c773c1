// What a page does to a link: it is paused, sends in bursts, wraps it in proxies and passes on what it was given.
import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { runInNewContext } from "node:vm";
import { reactive, ref } from "@vue/reactivity";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { settled } from "./support/ends.ts";
import { LAB } from "./support/lab.ts";

const lab = await importGenerated(await generate(LAB.replace(/heartbeat: .*/, "")));
const sensor = await importGenerated(
  await generate(`
    export const Reading = message({ id: 1, fields: { n: u8 } });
    export const Settings = record({ n: u8 });
    export const Door = machine({
      initial: "Shut",
      events: { open: {} },
      states: { Shut: { on: { open: "Open" } }, Open: { after: { 100: "Shut" } } },
    });
    export default protocol({ name: "sensor", format: { envelope: envelope({ sync: [170], id: u8, length: u8 }) } });`),
);

/** A browser whose clocks and timers are the test's, and a server behind its WebSocket and its fetch. */
function inBrowser(name, body) {
  test(name, async () => {
    const timers = new Set();
    const world = { ms: 0, sleptMs: 0, reachable: true, mayFetch: true, failedSockets: 0, heard: [] };
    world.run = async (ms) => {
      for (const end = world.ms + ms; world.ms < end; await settled()) {
        world.ms += 100;
        for (const timer of [...timers]) timer();
      }
    };
    class Socket extends EventTarget {
      readyState = 0;
      bufferedAmount = 0;
      constructor(url, peer) {
        super();
        this.peer = peer ?? new Socket(url, this);
        if (!peer) queueMicrotask(() => (world.reachable ? this.accept() : (world.failedSockets++, this.close())));
      }
      accept() {
        this.readyState = this.peer.readyState = 1;
        const on = { Nudge: () => world.heard.push("Nudge"), Ask: ({ n }) => ({ n }) };
        lab.acceptWebSocket(ref(lab.createLink(lab.deviceRole, { on })).value, this.peer, "page");
        this.dispatchEvent(new Event("open"));
      }
      send(data) {
        queueMicrotask(() => this.peer.dispatchEvent(Object.assign(new Event("message"), { data })));
      }
      close() {
        for (const end of [this, this.peer]) end.readyState = 3;
        for (const end of [this, this.peer]) end.dispatchEvent(new Event("close"));
      }
    }
    const fakes = {
      WebSocket: Socket,
      performance: { now: () => world.ms },
      Date: { now: () => world.ms + world.sleptMs },
      setInterval: (timer) => (timers.add(timer), timer),
      clearInterval: (timer) => timers.delete(timer),
      async fetch(url) {
        if (url !== "http://lamp/ws" || !world.reachable || !world.mayFetch) throw new TypeError("Failed to fetch");
        return { status: 400 };
      },
    };
    const real = Object.fromEntries(Object.keys(fakes).map((key) => [key, globalThis[key]]));
    world.connect = async (link = lab.createLink(lab.pageRole)) => {
      lab.connectWebSocket(link, "ws://lamp/ws");
      await world.run(100);
      return link;
    };
    Object.assign(globalThis, fakes);
    try {
      await body(world);
    } finally {
      Object.assign(globalThis, real);
    }
  });
}

const failsWith = (code) => (error) => error.code === code;

inBrowser("a send after a pause of 9 s arrives", async (world) => {
  const link = await world.connect();
  world.ms += 9000;
  link.send.Nudge({});
  await world.run(100);
  assert.equal([world.heard, link.counters.downs], [["Nudge"], 0]);
});

for (const [pause, clock] of Object.entries({ "a pause": "ms", "a sleep that stops performance.now()": "sleptMs" })) {
  inBrowser(`a send after ${pause} is refused once the time has run out, and the link comes back`, async (world) => {
    const link = await world.connect();
    world[clock] += 10_500;
    assert.throws(() => link.send.Nudge({}), failsWith("LINK_DOWN"));
    await world.run(500);
    assert.equal([link.phase, link.counters.downs], ["up", 1]);
  });
}

/** The bootloader of an Arduino Mega, with the times that it has on simavr, and then a device. */
function mega(world) {
  const [host, sketch] = [new EventEmitter(), new EventEmitter()];
  let [device, startsAt] = [];
  host.write = (bytes) => (
    device ? queueMicrotask(() => sketch.emit("data", bytes)) : (startsAt = world.ms + 5900),
    true
  );
  sketch.write = (bytes) => (queueMicrotask(() => host.emit("data", bytes)), true);
  host.reset = () => {
    sketch.emit("end");
    [device, startsAt] = [undefined, world.ms + 920];
  };
  host.reset();
  setInterval(() => {
    if (!device && world.ms >= startsAt) void lab.connectStream((device = lab.createLink(lab.deviceRole)), sketch);
  });
  return host;
}

inBrowser(
  "a board whose bootloader stays while bytes arrive is left to start, also after its reset button",
  async (world) => {
    const [link, board] = [lab.createLink(lab.pageRole), mega(world)];
    void lab.connectStream(link, board);
    await world.run(6500);
    assert.is(link.phase, "up");
    board.reset();
    await world.run(10_000 + 6500);
    assert.equal([link.phase, link.counters.downs], ["up", 1]);
  },
);

inBrowser("a Web Serial port that resets its board when it opens does not wake the bootloader", async (world) => {
  const [link, board] = [lab.createLink(lab.pageRole), mega(world)];
  const readable = new ReadableStream({ start: (queue) => board.on("data", (bytes) => queue.enqueue(bytes)) });
  const writable = new WritableStream({ write: (bytes) => void board.write(bytes) });
  void lab.connectSerialPort(link, { open: async () => {}, readable, writable }, { baudRate: 115200 });
  await world.run(1300);
  assert.is(link.phase, "up");
});

inBrowser("two ends that have lost each other's calls still meet", async (world) => {
  const links = [lab.createLink(lab.pageRole), lab.createLink(lab.deviceRole)];
  const ends = links.map((link, at) => {
    const end = new EventEmitter();
    end.write = (bytes) => (world.ms > 1000 && queueMicrotask(() => ends[1 - at].emit("data", bytes)), true);
    void lab.connectStream(link, end);
    return end;
  });
  await world.run(8500);
  assert.is(links[0].phase, "up");
});

inBrowser("a burst is accepted up to the queue's bound, and all of that arrives", async (world) => {
  const link = await world.connect(lab.createLink(lab.pageRole, { queueBytes: 80_000 }));
  for (let sent = 0; sent < 80_000; sent++) link.send.Nudge({});
  assert.throws(() => link.send.Nudge({}), failsWith("QUEUE_FULL"));
  await world.run(100);
  assert.equal([world.heard.length, link.counters.downs], [80_000, 0]);
});

inBrowser("a burst on a slow socket is sent in turns, and keeps the link", async (world) => {
  const link = await world.connect();
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    world.ms += 20;
    send.call(this, data);
  };
  for (let sent = 0; sent < 1000; sent++) link.send.Nudge({});
  await world.run(60_000);
  assert.equal([world.heard.length, link.counters.downs], [1000, 0]);
});

inBrowser("an outage fails few sockets, which Firefox would punish, and its end is seen at once", async (world) => {
  world.reachable = false;
  const link = await world.connect();
  await world.run(70_000);
  assert.ok(world.failedSockets <= 6, `${world.failedSockets} sockets failed`);
  world.reachable = true;
  await world.run(4400);
  assert.is(link.phase, "up");
});

inBrowser("a page that may not make plain requests still connects again", async (world) => {
  world.reachable = world.mayFetch = false;
  const link = await world.connect();
  await world.run(6000);
  world.reachable = true;
  await world.run(16_000);
  assert.is(link.phase, "up");
});

/** Unlike Vue, it makes a new proxy at each read. */
const wrap = (target) =>
  new Proxy(target, {
    get(_, key, receiver) {
      const value = Reflect.get(target, key, receiver);
      const isData = Array.isArray(value) || String(value) === "[object Object]";
      return typeof value === "object" && isData ? wrap(value) : value;
    },
  });

for (const [kind, proxy] of Object.entries({ "Vue's proxy": reactive, "a plain proxy": wrap })) {
  inBrowser(`a link and its roles work behind ${kind}`, async (world) => {
    const link = await world.connect(proxy(lab.createLink(proxy([lab.guestRole, lab.pageRole]), proxy({}))));
    assert.equal([link.phase, link.supports("Ask")], ["up", true]);
    assert.equal(await link.send.Ask(proxy({ n: 7 })), { n: 7 });
  });

  test(`each transport works behind ${kind}`, () => {
    const transports = {
      websocket: (link, at) => new lab.WireWebSocket(link, 0, at === 0 ? { clientRole: "page" } : undefined),
      serial: (link, at) => new lab.WireSerial(link, at, 0),
      packet: (link, at) => new lab.WirePackets(link, at, 0),
    };
    for (const [name, start] of Object.entries(transports)) {
      const heard = [];
      const on = { Command: ({ level }) => heard.push(level) };
      const links = [lab.deviceRole, lab.pageRole].map((role) => proxy(lab.createLink(role, { on })));
      const sides = links.map((link, at) => proxy(start(link, at)));
      sides[1].useRelease?.();
      for (let now = 0; now < 20; now++) {
        if (now === 10) links[1].send.Command({ level: 3 });
        sides.forEach((side, from) => {
          const bytes = side.transmit?.(now) ?? (side.tick(now) && side.next());
          if (bytes) sides[1 - from].receive(bytes, now);
        });
      }
      assert.equal(heard, [3], name);
    }
  });

  test(`a parser and a machine work behind ${kind}`, () => {
    const parser = proxy(sensor.createParser());
    const frame = sensor.encodeReading(proxy({ n: 5 }));
    assert.equal(
      [...parser.feed(frame.subarray(0, 2)), ...parser.feed(frame.subarray(2))],
      [{ message: "Reading", value: { n: 5 } }],
    );
    const [door, states] = [proxy(sensor.startDoor(proxy({}), 0)), []];
    door.subscribe(({ state }) => states.push(state));
    door.send(proxy({ kind: "open" }), 1);
    door.tick(101);
    assert.equal([states, door.isIn("Shut"), parser.counters.frames], [["Shut", "Open", "Shut"], true, 1]);
  });
}

test("whatever takes bytes says that it needs a Uint8Array, and takes one from another realm", () => {
  const link = () => lab.createLink(lab.deviceRole);
  const [nudge, reading] = [lab.encodeNudge({}), sensor.encodeReading({ n: 1 })];
  const entries = [
    [nudge, lab.messageFromBytes],
    [nudge, lab.createDispatcher(lab.deviceRole, {})],
    [nudge, lab.createSerialTap(lab.messageFromBytes)],
    [nudge, (bytes) => new lab.WireWebSocket(link(), 0).receive(bytes, 0)],
    [nudge, (bytes) => new lab.WireSerial(link(), 0, 0).receive(bytes, 0)],
    [nudge, (bytes) => new lab.WirePackets(link(), 0, 0).receive(bytes, 0)],
    [reading, (bytes) => sensor.createParser().feed(bytes)],
    [reading, sensor.decodeReading],
    [sensor.encodeSettings({ n: 1 }), sensor.decodeSettings],
  ];
  for (const [bytes, take] of entries) {
    const { buffer } = bytes.slice();
    for (const data of [buffer, new DataView(buffer), new Blob([buffer]), Uint16Array.from(bytes), "text", undefined]) {
      assert.throws(() => take(data), /wrong type \(expected a Uint8Array\)/);
    }
    take(runInNewContext("Uint8Array").from(bytes));
  }
});

test("a stream that gives text ends its link with the same words", async () => {
  const stream = new PassThrough({ encoding: "latin1" });
  const error = await lab.connectStream(lab.createLink(lab.deviceRole), stream).catch(({ message }) => message);
  assert.match(error, "expected a Uint8Array");
});

test.run();
