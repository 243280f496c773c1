// The ESP-IDF adapters on a FAKE of ESP-IDF: these tests cover the adapters' logic, and are not an ESP-IDF build.
import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket } from "ws";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { buildOnFake, FAKE } from "./support/fake-idf/build.ts";
import { LAB } from "./support/lab.ts";

const TIMEOUT_MS = 250 * 255;
const generated = await generate(LAB.replace("missed: 4", "missed: 255"));
const lab = await importGenerated(generated);

const program = buildOnFake(generated, readFileSync(join(FAKE, "firmware.c"), "utf8"));

/** A page that checks each Note of the firmware's two tasks, and resolves `burst` after `count` from each. */
function page(count = Infinity) {
  const [events, next] = [new EventEmitter(), [0, 1_000_000]];
  const Note = ({ number, data }) => {
    assert.is(number, next[number < 1_000_000 ? 0 : 1]++);
    assert.equal(data, new Uint8Array(300).fill(number % 251));
    if (next[0] === count && next[1] === 1_000_000 + count) events.emit("burst");
  };
  const link = lab.createLink(lab.pageRole, { on: { Note }, replyTimeoutMs: TIMEOUT_MS });
  return Object.assign(link, { burst: once(events, "burst") });
}

const server = (...args) => serverOf("httpd", ...args);
const bothServers = (name, ...rest) => (server(name, ...rest), serverOf("https", `with TLS, ${name}`, ...rest));

function serverOf(kind, name, body, ...setting) {
  test(name, async () => {
    const firmware = spawn(program, [kind, ...setting], { stdio: ["pipe", "pipe", "inherit"] });
    const host = `127.0.0.1:${Number(await once(firmware.stdout, "data"))}`;
    const sockets = [];
    /** Gives the open socket, or the HTTP status of the refusal. */
    const open = (options = {}) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${host}/ws`, options);
        sockets.push(socket);
        socket.on("open", () => (socket.pause(), resolve(socket))).on("error", () => {});
        socket.on("unexpected-response", (_, { statusCode }) => resolve(statusCode));
      });
    /** As a page does, it tries again until a link is free. Its clock stands still, so it sends no heartbeat. */
    const visit = async (link = page(), { slowest = false, headers = {} } = {}) => {
      let socket = await open({ headers });
      while (socket === 503) socket = await open({ headers });
      const side = new lab.WireWebSocket(link, 0);
      if (slowest) socket.send(side.next().fill(255, 10, 13));
      link.core.wake = () => {
        for (let packet = side.next(); packet; packet = side.next()) socket.send(packet);
      };
      socket.on("message", (bytes) => side.receive(bytes, 0)).resume();
      link.core.wake();
      await link.whenUp();
      return { link, socket };
    };
    try {
      await body({ host, open, visit, advance: (ms) => firmware.stdin.write(`${ms}\n`) });
    } finally {
      firmware.stdin.end();
      assert.equal(await once(firmware, "exit"), [0, null]);
      for (const socket of sockets) socket.terminate();
    }
  });
}

server("a foreign Origin is refused, and the device's own is not", async ({ host, open }) => {
  for (const origin of ["http://elsewhere.example", "null", `http://${host}${"0".repeat(200)}`])
    assert.is(await open({ origin }), 403);
  assert.instance(await open({ origin: `http://${host}` }), WebSocket);
});

server("a page under a public name is refused, though its Host agrees", async ({ open }) => {
  const under = (name) => open({ origin: `http://${name}`, headers: { Host: name } });
  assert.is(await under("rebound.example.com"), 403);
  assert.instance(await under("lamp.local"), WebSocket);
});

bothServers(
  "the hook gives each client its role, and one that it refuses takes no link",
  async ({ open, visit }) => {
    for (let tries = 0; tries < 6; tries++) assert.is(await open(), 403);
    assert.is(await open({ headers: { "X-Pass": "2" }, origin: "http://elsewhere.example" }), 403);
    const as = async (pass) =>
      (await visit(lab.createLink([lab.pageRole, lab.guestRole]), { headers: { "X-Pass": pass } })).link.role;
    assert.equal([await as("2"), await as("3"), await as("2")], ["page", "guest", "page"]);
  },
  "authorize",
  "on",
);

serverOf(
  "https",
  "decrypted bytes that select() cannot see are read without a wait",
  async ({ visit }) => {
    const { link, socket } = await visit();
    await link.send.Ask({ n: 0 });
    // This Ask gives the time, which each wait moves by 10 ms.
    socket._socket.cork();
    const before = link.send.Ask({ n: 3 });
    link.send.Blob({ data: new Uint8Array(8000) });
    const after = link.send.Ask({ n: 3 });
    socket._socket.uncork();
    assert.ok((await after).n - (await before).n < 10);
  },
  "tick",
  "1",
);

server("a plain request learns whether a link is free", async ({ host, visit }) => {
  const probe = async () => (await fetch(`http://${host}/ws`)).status;
  assert.is(await probe(), 400);
  for (let links = 0; links < 4; links++) await visit();
  assert.is(await probe(), 503);
});

test("the server does not start with more sockets than lwIP has, or with too little room for an upgrade", () => {
  const exitOf = (setting) => spawnSync(program, ["httpd", ...setting.split(" ")]).status;
  assert.equal(["sockets 7", "sockets 8", "headers 1024", "headers 512"].map(exitOf), [0, 3, 0, 3]);
});

for (const tickMs of ["10", "1"]) {
  const check = async ({ visit }) => {
    const { link, socket } = await visit();
    await once(socket, "message");
    assert.equal(await link.send.Ask({ n: 1 }), { n: 10 });
  };
  server(`on_tick runs every 10 ms beside an idle client, where a tick is ${tickMs} ms`, check, "tick", tickMs);
}

server("a handler that outlasts the timeout has its reply refused, and loses the link", async ({ visit }) => {
  const { link, socket } = await visit();
  void link.send.Ask({ n: 2 });
  await once(socket, "close");
});

bothServers(
  "after 20 reloads against 4 links, some without a close, the 21st works and inherits nothing",
  async ({ open, visit, advance }) => {
    let abandoned = [];
    for (let reload = 0; reload < 20; reload++) {
      const { link, socket } = await visit();
      assert.equal(await link.send.Ask({ n: 0 }), { n: 1 });
      socket.send(Uint8Array.of(1, 2), { fin: false });
      if (reload % 3 === 0) socket.close();
      else if (reload % 3 === 1) socket.terminate();
      else abandoned.push(once(socket, "close"));
      if (abandoned.length < 4) continue;
      assert.is(await open(), 503);
      // The adapter may read the last bytes after the clock has moved, and then waits anew.
      const clock = setInterval(() => advance(TIMEOUT_MS), 10);
      await Promise.all(abandoned);
      clearInterval(clock);
      abandoned = [];
    }
    const { link } = await visit();
    assert.equal([await link.send.Ask({ n: 0 }), link.counters.malformed], [{ n: 1 }, 0]);
  },
);

bothServers("two tasks that send to one client never interleave their frames", async ({ visit }) => {
  const { link } = await visit(page(2400));
  link.send.Command({ level: 8 });
  await link.burst;
  assert.is(link.counters.malformed, 0);
});

bothServers(
  "clients that stop reading, stop halfway through a frame or flood hold up nobody else",
  async ({ visit }) => {
    const [deaf, halting, flooding, { link }] = [await visit(), await visit(), await visit(), await visit(page(900))];
    deaf.socket.pause();
    deaf.link.send.Command({ level: 9 });
    halting.socket._socket.write(Uint8Array.of(0x82, 0xfe, 1, 0, 0, 0, 0, 0, 1));
    flooding.socket._socket.write(Buffer.alloc(7_000_000, Uint8Array.of(0x82, 0x81, 0, 0, 0, 0, 99)));
    link.send.Command({ level: 3 });
    await link.burst;
    for (let n = 1; n <= 50; n++) assert.equal(await link.send.Ask({ n: 0 }), { n });
  },
);

bothServers(
  "a client that stops reading loses its link, whatever heartbeat it states",
  async ({ open, visit, advance }) => {
    const clients = [];
    while (clients.length < 4) clients.push(await visit(page(), { slowest: true }));
    clients[0].socket.pause();
    clients[0].link.send.Command({ level: 9 });
    for (let waited = 0; (await open()) === 503; waited += 5000) {
      assert.ok(waited < 65_535 * 200, "the client still has its link");
      advance(5000);
    }
  },
);

test("the UART adapter keeps its one lock through restarts, while another task sends", async () => {
  const firmware = spawn(program, ["uart", "restart"], { stdio: ["pipe", "ignore", "inherit"] });
  assert.equal(await once(firmware, "exit"), [0, null]);
});

test("the UART adapter answers requests while two tasks send", async () => {
  const firmware = spawn(program, ["uart"], { stdio: ["pipe", "pipe", "inherit"] });
  const link = page(300);
  const done = lab.connectStream(link, Duplex.from({ readable: firmware.stdout, writable: firmware.stdin }));
  await link.whenUp();
  assert.equal(await link.send.Ask({ n: 0 }), { n: 1 });
  link.send.Command({ level: 1 });
  await link.burst;
  assert.equal([await link.send.Ask({ n: 0 }), link.counters.damaged], [{ n: 2 }, 0]);
  link.close();
  await done;
  firmware.stdin.end();
  assert.equal(await once(firmware, "exit"), [0, null]);
});

test("the USB adapter outlasts a port that nobody reads, and shares it with a log of which no line is lost", async () => {
  const firmware = spawn(program, ["usb"]);
  const [link, lines] = [page(300), []];
  lab.watchLog(link, (line) => lines.push(line));
  await once(firmware.stderr, "data");
  // Killing the firmware is an error to this stream.
  const port = Duplex.from({ readable: firmware.stdout, writable: firmware.stdin }).on("error", () => undefined);
  const done = lab.connectStream(link, port);
  await link.whenUp();
  link.send.Command({ level: 1 });
  await link.burst;
  assert.equal([await link.send.Ask({ n: 0 }), link.counters.downs], [{ n: 1 }, 0]);
  link.close();
  await done;
  firmware.kill();
  assert.ok(lines.length > 10);
  assert.equal(lines, ["ESP-ROM:esp32c6-20220919", ...lines.slice(1).map((_, i) => `I (${i}) app: 21 °C`)]);
});

test.run();
