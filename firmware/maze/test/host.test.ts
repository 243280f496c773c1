import { once } from "node:events";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket } from "ws";
import * as maze from "../../../generated/maze/ts/index.ts";
import { EXPERT } from "../sim/bot/brain.ts";
import { startBot } from "../sim/bot/client.ts";
import { seededRandom } from "../sim/bot/duel.ts";
import { startHost } from "../sim/host.ts";
import { PRETEND_PASSWORD } from "../sim/pretend-wifi.ts";
import { ROLES } from "./support/client.ts";
import { coreModule } from "./support/probe.ts";

const files = { "index.html": "игра", "setup.html": "настройка", "app.1234.js": "0" };
const assets = new Map(Object.entries(files).map(([name, text]) => [name, new TextEncoder().encode(text)]));

const stops = [];
test.after.each(() => Promise.all(stops.splice(0).map((stop) => stop())));

async function serve(options = {}) {
  const host = await startHost({ port: 0, assets, module: coreModule(), wifiDelayMs: 0, ...options });
  stops.push(host.close);
  return host;
}

async function connect({ socketUrl }) {
  const link = maze.createLink(ROLES, {});
  stops.push(link.close);
  maze.connectWebSocket(link, socketUrl, { WebSocket });
  await link.whenUp();
  const next = (message, holds = () => true) =>
    new Promise((resolve) => link.on(message, (value) => void (holds(value) && resolve(value))));
  return { link, next };
}

/** Gives the socket, or the status of the refusal. */
function upgrade(url, options = {}) {
  return new Promise((resolve) => {
    const socket = new WebSocket(url, options);
    socket.on("open", () => resolve(socket)).on("error", () => {});
    socket.on("unexpected-response", (_, { statusCode }) => (resolve(statusCode), socket.terminate()));
  });
}

test("it serves the client's files, and nothing else", async () => {
  const { url } = await serve();
  const get = async (path, options) => {
    const response = await fetch(url + path, options);
    return response.ok ? `${response.headers.get("content-type")} ${await response.text()}` : response.status;
  };
  assert.is(await get("/?from=qr"), "text/html; charset=utf-8 игра");
  assert.is(await get("/setup"), "text/html; charset=utf-8 настройка");
  assert.is(await get("/app.1234.js"), "text/javascript; charset=utf-8 0");
  for (const path of ["/package.json", "/%2e%2e/package.json", "/constructor"]) assert.is(await get(path), 404);
  assert.is(await get("/", { method: "POST" }), 405);
});

test("a foreign Origin is refused, and the page's own is not", async () => {
  const { url, socketUrl, port } = await serve();
  for (const origin of ["http://example.com", "null", `http://127.0.0.1:${port + 1}`, `${url}.example.com`]) {
    assert.is(await upgrade(socketUrl, { origin }), 403, origin);
  }
  const under = (name) => ({ origin: `http://${name}:${port}`, headers: { host: `${name}:${port}` } });
  assert.is(await upgrade(socketUrl, under("rebound.example.com")), 403);
  for (const name of ["127.0.0.1", "localhost"]) assert.instance(await upgrade(socketUrl, under(name)), WebSocket);
});

test("a ninth socket is refused, as is any other path", async () => {
  const { socketUrl } = await serve();
  assert.is(await upgrade(`${socketUrl}x`), 404);
  for (let i = 0; i < 8; i++) assert.instance(await upgrade(socketUrl), WebSocket);
  assert.is(await upgrade(socketUrl), 503);
});

test("two bots finish a match over real sockets, beside a flood, text and an oversized frame", async () => {
  const host = await serve({ seed: 1, rules: { width: 12, height: 12, moveIntervalMs: 20 } });
  const observer = await connect(host);
  await observer.link.send.Observe({});
  const [running, finished] = ["Running", "Finished"].map((phase) => observer.next("Status", (s) => s.phase === phase));
  const temperament = { ...EXPERT, stepMs: 0, turnMs: 0, forkMs: 0 };
  for (const leads of [true, false]) {
    stops.push(startBot(host.socketUrl, { name: `Бот ${leads}`, leads, temperament, random: seededRandom(1) }).stop);
  }
  await running;
  const [flooder, giant] = [await upgrade(host.socketUrl), await upgrade(host.socketUrl)];
  for (let i = 0; i < 5000; i++) flooder.send(i % 2 ? "text" : maze.encodeDropKey());
  giant.send(new Uint8Array(100_000));
  assert.is((await once(giant, "close"))[0], 1009);
  assert.is.not((await finished).result.kind, "DrawByAbsence");
});

test("the set-up flow runs against pretend networks", async () => {
  const { link, next } = await connect(await serve());
  assert.is((await link.send.BeginSetup({})).refusal, undefined);
  const [{ networks }] = await Promise.all([next("Networks"), link.send.ScanWifi({})]);
  const join = async (ssid, password) => {
    const settled = next("WifiStatus", ({ state }) => state !== "Connecting");
    await link.send.SaveWifi({ ssid, password });
    return (await settled).state;
  };
  assert.is(await join("Elsewhere", ""), "NotFound");
  assert.is(await join(networks[0].ssid, "not the password"), "WrongPassword");
  assert.is(await join(networks[0].ssid, PRETEND_PASSWORD), "Connected");

  const outsider = await connect(await serve({ accessPoint: false }));
  assert.is((await outsider.link.send.BeginSetup({})).refusal.kind, "SetupNeedsAccessPoint");
});

test.run();
