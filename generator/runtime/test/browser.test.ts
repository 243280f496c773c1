import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocketServer } from "ws";
import { packagePath } from "../../package-root.ts";
import { launchChromium } from "../../../testing/browser.ts";
import { generate } from "../../../testing/generated.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { drain, endsOf } from "./support/ends.ts";
import { EXTRA, first, release, SECOND } from "./support/releases.ts";

const second = await release(SECOND, { "1.0": first });
const unreleased = await release(SECOND);
const extended = await release({ more: EXTRA });

let browser;
test.before(async () => void (browser = await launchChromium()));
test.after(() => browser.close());

/**
 * Serves a page, and the C core as WebAssembly behind a real WebSocket. The firmware's clock stands still, so that a
 * busy machine cannot time it out, and it repeats its heartbeat to keep the page from doing so.
 */
async function withPage(html, firmware, answer, body) {
  const http = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  const sockets = new WebSocketServer({ server: http });
  const device = { firmware, end: undefined, drop: () => sockets.clients.forEach((socket) => socket.terminate()) };
  sockets.on("connection", (socket) => {
    const end = (device.end = device.firmware.boot("C", "device"));
    const side = end.socket(0, {});
    const beat = setInterval(() => socket.send(Uint8Array.of(0, 0)), 50);
    const flush = () => {
      for (let packet = side.next(); packet; packet = side.next()) socket.send(packet);
    };
    end.hear = (message) => (end.heard.push(message), message.reply?.(answer(message)));
    socket.on("message", (bytes) => (side.receive(bytes, 0), flush()));
    socket.on("close", () => clearInterval(beat));
    flush();
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage();
  try {
    await page.goto(`http://127.0.0.1:${http.address().port}/`);
    await body(page, device);
  } finally {
    await page.close();
    device.drop();
    http.close().closeAllConnections();
  }
}

function script(folder, contents) {
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: folder, loader: "ts" },
    bundle: true,
    write: false,
    tsconfigRaw: {},
  }).outputFiles;
  return `<script>${text}</script>`;
}

const PAGE = `
  import { connectWebSocket, createLink, pageRole } from "./ts/index.ts";
  const phases = [];
  const link = createLink(pageRole, { onPhase: (phase) => phases.push(phase), replyTimeoutMs: 60000 });
  const ask = async (name, value) => link.send[name](value);
  Object.assign(window, { link, phases, ask: (name, value) => ask(name, value).catch(({ code, message }) => ({ code, message })) });
  connectWebSocket(link, "ws://" + location.host + "/ws");`;

const meet = (name, client, firmware, body) =>
  test(name, () =>
    withPage(
      script(client.folder, PAGE),
      firmware,
      ({ message }) => (message === "Get" ? { a: 5, b: 7 } : { size: 2 }),
      async (page, device) => {
        await page.waitForFunction("link.phase !== 'down'");
        await body(page, device);
      },
    ),
  );

meet("an old page talks to new firmware", first, second, async (page, device) => {
  assert.equal(await page.evaluate("link.send.State({ a: 1 }), ask('Get', {})"), { a: 5 });
  assert.equal(drain(device.end), [
    ["State", { a: 1, b: 7 }],
    ["Get", {}],
  ]);
});

meet("a new page talks to old firmware", second, first, async (page, device) => {
  assert.equal(await page.evaluate("link.send.State({ a: 1, b: 7 }), ask('Get', {})"), { a: 5, b: 7 });
  assert.equal(drain(device.end), [
    ["State", { a: 1 }],
    ["Get", {}],
  ]);
  assert.is((await page.evaluate("ask('State', { a: 1, b: 8 })")).code, "UNSUPPORTED");
});

meet("a new message needs no release", extended, first, async (page) => {
  assert.equal(await page.evaluate("[link.phase, link.supports('Extra'), link.supports('Get')]"), ["up", false, true]);
  assert.is((await page.evaluate("ask('Extra', {})")).code, "UNSUPPORTED");
  assert.equal(await page.evaluate("ask('Get', {})"), { a: 5 });
});

meet(
  "on a mismatch both sides name the message, and only evenOnMismatch passes",
  first,
  unreleased,
  async (page, device) => {
    assert.equal(await page.evaluate("ask('Ping', {})"), {
      code: "MISMATCH",
      message: "mismatch (Ping: the two sides differ in State)",
    });
    assert.equal(await page.evaluate("ask('Upload', { data: new Uint8Array(2) })"), { size: 2 });
    assert.equal([await page.evaluate("link.differing"), device.end.differing()], [["State"], ["State"]]);
    assert.equal(
      device.end.heard.map(({ message }) => message),
      ["Upload"],
    );
  },
);

meet("an open page reconnects after a reflash, and is bridged", first, first, async (page, device) => {
  device.firmware = second;
  device.drop();
  await page.waitForFunction("phases.length >= 3 && link.phase === 'up'");
  assert.equal(await page.evaluate("ask('Get', {})"), { a: 5 });
});

test("the manual's page gets its reply", async () => {
  const manual = readFileSync(packagePath("docs/guides/link.md"), "utf8");
  const example = (name) => manual.split(`// ${name}\n`)[1].split("```")[0];
  const lamp = await endsOf(await generate(await protocolOf({ "protocol.ts": example("lamp.ts") })));
  writeFiles(lamp.folder, { "generated/lamp/ts/index.ts": readFileSync(join(lamp.folder, "ts", "index.ts")) });
  const html = `<input type="range" disabled><output></output>${script(lamp.folder, example("page.ts"))}`;
  await withPage(
    html,
    lamp,
    ({ value }) => ({ on: true, ...value }),
    async (page) => {
      await page.locator("input").fill("40");
      await page.getByText("40%").waitFor();
    },
  );
});

test.run();
