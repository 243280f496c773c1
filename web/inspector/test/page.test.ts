import { once } from "node:events";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocketServer } from "ws";
import { serve } from "../../../generator/cli/inspect/server.ts";
import { publish, siteOf } from "../../../generator/cli/inspect/site.ts";
import { versionsOf } from "../../../generator/cli/inspect/versions.ts";
import { wireFrameOf } from "../../../generator/runtime/typescript/framing.ts";
import { launchChromium } from "../../../testing/browser.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { deviceOf, hex } from "./support.ts";

const CHAT = `
  export const Say = message({ id: 1, from: "device", to: "page", fields: { level: uint(3), loud: bool, words: text(99) } });
  export const Poke = message({ id: 2, from: "page", to: "device", fields: { times: int(0, 9) } });
  export const Mood = synced({ id: 3, state: struct({ joy: u8 }), owner: "device" });
  export default protocol({
    name: "chat", roles: ["device", "page"], transports: ["serial", "websocket", "packet"], maxSize: 200,
    heartbeat: { everyMs: 20000, missed: 3 },
  });`;
const HOSTILE = `<img src=x onerror="document.title='owned'"></td><script>1</script>\u202e`;
const READ = "01 03 00 00 00 0A C5 CD";

let browser, page, site, files, protocols, chat, sockets;
const errors = [];

test.before(async () => {
  const launching = launchChromium();
  const generated = await generate(CHAT);
  chat = await importGenerated(generated);
  protocols = [await deviceOf("modbus-rtu"), versionsOf(generated.protocol)];
  files = await siteOf(protocols);
  site = await serve(files, 0);
  sockets = new WebSocketServer({ host: "127.0.0.1", port: 0, verifyClient: ({ req }) => req.url === "/ws" });
  await once(sockets, "listening");
  browser = await launching;
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.stack));
  await page.goto(site.url);
});

test.after.each(() => assert.equal(errors.splice(0), []));

test.after(async () => {
  await browser?.close();
  site?.close();
  sockets?.close();
});

const texts = (selector) => page.locator(selector).allTextContents();
const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const field = (path) => page.locator("#fields tr", { has: page.getByText(path, { exact: true }) });

async function choose(protocol, source) {
  await page.selectOption("#protocol", protocol);
  await page.locator("#sources").getByText(source).click();
  await page.click("#clear");
}

async function paste(lines, count) {
  await page.fill("#hex", lines.join("\n"));
  await shows("#shown", new RegExp(`^${count} shown`));
}

async function connect(path = "/ws") {
  await page.fill("#url", `ws://127.0.0.1:${sockets.address().port}${path}`);
  await page.click("#connect");
}

async function accept(onSocket = () => undefined) {
  const accepted = new Promise((resolve) =>
    sockets.once("connection", (socket) => resolve((onSocket(socket), socket))),
  );
  await connect();
  return accepted;
}

test("pasted frames are listed, and a refusal says where and why", async () => {
  await choose("modbus_rtu", "Hex");
  await page.selectOption("#sender", "client");
  await paste([READ, "01 03 00 00 00 0A C5 CE # a flipped bit", "0x01, 0x07, 0x41, 0xe2"], 3);
  assert.equal(await texts("#rows .name"), ["ReadHoldingRegisters", "ReadHoldingRegisters", "Unknown id"]);
  assert.is((await texts("#rows .summary"))[0], "unit: 1, start: 0, count: 10");
  await page.click("#entry-2");
  assert.equal(await texts("#words"), ["DAMAGED: The checksum is 0xCEC5, and the bytes give 0xCDC5."]);
  assert.equal(await texts("tr.blamed th"), ["(checksum)"]);
  assert.equal(await texts(".byte:has(.blamed) b"), ["C5", "CE"]);

  await page.fill("#hex", `${READ}\n01 0g`);
  await shows("#status.error", 'Line 2: "0g" is not hex.');
});

test("bytes that can be two messages show the fields of each", async () => {
  await page.selectOption("#sender", "");
  await paste(["00000000: 0101 03cd 6b05 4282  ....k.B."], 1);
  await field("start").waitFor();
  await page.locator("#readings").getByText("Coils", { exact: true }).click();
  await field("coils[23]").waitFor();
});

test("a field lights its bits, and a bit its field, by pointer and by keyboard", async () => {
  await choose("chat", "Hex");
  await paste([hex(chat.encodeSay({ level: 5, loud: true, words: "hi" }))], 1);
  await field("level").hover();
  assert.equal(await texts("i.lit"), ["1", "0", "1"]);
  await page.locator(".byte").nth(1).locator("i").nth(4).hover();
  assert.equal(await texts("tr.lit th"), ["loud"]);
  await page.mouse.move(0, 0);

  await page.focus("#list");
  await page.keyboard.press("Tab");
  assert.equal(await texts("tr.lit th"), ["(id)"]);
  await page.keyboard.press("ArrowRight");
  assert.equal(await texts("tr.lit th"), ["level", "loud", "wordscount"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  assert.equal(await texts(".byte.lit b"), ["68", "69"]);
});

test("the link's serial and packet framings are read, and the sender is checked", async () => {
  await choose("chat", "Hex");
  const poke = [...chat.encodePoke({ times: 3 })];
  const frame = wireFrameOf([3, 1, 2, 3, 4, 0, 0, 0, 0, ...poke]);
  await page.selectOption("#framing", "serial");
  await paste([hex(frame.slice(0, 5)), hex(frame.slice(5)), hex(frame), hex(frame.with(4, 0x55))], 3);
  assert.equal(await texts("#rows .name"), ["Poke", "Repeat", "No frame"]);
  await page.selectOption("#sender", "device");
  await shows("#words", "WRONG_ROLE: It comes from page, not device.");

  await page.selectOption("#sender", "page");
  await page.selectOption("#framing", "packet");
  const fingerprint = Buffer.alloc(4);
  fingerprint.writeUInt32LE(chat.pageRole.spec.definitions[1].fingerprints[0]);
  await paste([hex([...fingerprint, ...poke]), hex([...fingerprint, 2, 15]), hex([1, 1, 1, 1, ...poke]), "01"], 4);
  const words = (await texts("#rows .summary")).map((text) => text.split(":")[0]);
  assert.equal(words, ["times", "OUT_OF_RANGE at times", "UNKNOWN_LAYOUT", "TRUNCATED"]);
  await paste([hex([...fingerprint, 0, 5, 9, 9, 9, 9, ...poke])], 1);
  assert.equal(await texts("#rows .summary"), ["times: 3"]);
});

test("another version's message is not read in this one's layout, unless the sender offers that", async () => {
  await choose("chat", "Hex");
  await page.selectOption("#framing", "websocket");
  await page.selectOption("#sender", "page");
  const [hello, poke] = [`0001${"11".repeat(19)}`, hex(chat.encodePoke({ times: 3 }))];
  const offer = Buffer.from("0002000200000000000000", "hex");
  offer.writeUInt32LE(chat.pageRole.spec.definitions[1].fingerprints[0], 7);
  await paste([hello, poke, hex(offer), poke], 4);
  const [, before, , after] = await texts("#rows .summary");
  assert.equal([before.split(":")[0], after], ["UNKNOWN_LAYOUT", "times: 3"]);
});

test("a device that runs the link is greeted, and its text shows as text", async () => {
  await choose("chat", "WebSocket");
  await connect("/refused");
  await shows("#status.error", `its origins option lists ${site.url.slice(0, -1)}.`);

  const link = chat.createLink(chat.deviceRole);
  await accept((socket) => chat.acceptWebSocket(link, socket));
  await link.whenUp();
  link.send.Say({ level: 1, loud: false, words: HOSTILE });
  await shows("#status", "The link is up, in the role page.");
  await page.locator("#rows .message").click();
  const shown = JSON.stringify(HOSTILE).replace("\u202e", "\\u{202E}");
  assert.is((await texts("td.value")).at(-1), shown);
  assert.is(await page.locator("main img, main script").count(), 0);
  assert.is(await page.title(), "chat · wirepact inspector");
  link.close();
  await shows("#status", "closed the connection");
});

test("the page keeps getting synced state as it changes", async () => {
  await choose("chat", "WebSocket");
  const server = chat.createServer(chat.deviceRole, { synced: { Mood: { initial: { joy: 1 } } } });
  await accept((socket) => server.accept(socket, "page"));
  await shows("#rows .summary", "joy: 1");
  server.synced.Mood.set({ joy: 2 });
  await shows("#rows .summary", "joy: 2");
  await page.click("#disconnect");
});

test("a live stream is followed, and a pause loses nothing", async () => {
  await choose("modbus_rtu", "WebSocket");
  const socket = await accept();
  const send = (count) => socket.send(Buffer.from(READ.replaceAll(" ", "").repeat(count), "hex"));
  send(100);
  await page.waitForSelector("#entry-100");
  await page.click("#pause");
  send(100);
  await shows(".counter.message", "200 messages");
  assert.equal(await texts("#shown"), ["100 shown"]);
  await page.click("#pause");
  await page.waitForSelector("#entry-200");
  await Promise.all([once(socket, "close"), page.click("#disconnect")]);
});

test("a capture outlasts a cut, a failed attempt and another source, and opens again once saved", async () => {
  await choose("modbus_rtu", "WebSocket");
  const first = await accept();
  first.send(Buffer.from(READ.replaceAll(" ", ""), "hex"));
  await page.press("#url", "Enter");
  await page.dblclick("#connect", { force: true });
  first.close(4000, "rebooting");
  await shows("#status", "rebooting");
  await connect("/refused");
  await shows("#status.error", "Could not connect");
  (await accept()).send(Uint8Array.of(1, 7, 0x41, 0xe2));
  await shows("#shown", /^4 shown/);
  const rows = await texts("#rows .row");
  assert.match(rows[1], /Gap at \d\d:\d\d:\d\d.*code 4000: "rebooting"/);

  for (const source of ["Serial", "Hex", "WebSocket"]) await page.locator("#sources").getByText(source).click();
  await shows("#shown", /^4 shown/);
  assert.equal(await texts("#rows .row"), rows);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await page.click("#disconnect");
  await choose("chat", "File");
  await page.setInputFiles("#file", await download.path());
  await shows("#status", "as a saved capture");
  await shows("#shown", /^4 shown/);
  assert.equal(await texts("#rows .row"), rows);
});

test("a change of framing keeps the connection, whether or not the other side runs the link", async () => {
  await choose("chat", "WebSocket");
  const relay = await accept();
  await page.selectOption("#framing", "bare");
  await shows("#status", "No handshake came");
  relay.send(chat.encodePoke({ times: 3 }));
  await shows("#rows .summary", "times: 3");
  await page.click("#disconnect");

  const link = chat.createLink(chat.deviceRole);
  await accept((socket) => chat.acceptWebSocket(link, socket));
  await page.selectOption("#framing", "websocket");
  await link.whenUp();
  await page.click("#disconnect");
});

test("the page follows the declaration, and keeps the last good one through a mistake", async () => {
  await choose("chat", "Hex");
  await paste(["02 03"], 1);
  const edited = [protocols[0], versionsOf(await protocolOf(CHAT.replace("times: int(0, 9)", "taps: int(1, 9)")))];
  publish(files, edited, "chat.ts:2:1: a mistake");
  await shows("#rows .summary", "taps: 4");
  await shows("#problem", "chat.ts:2:1: a mistake");
});

test("a serial port is opened at the chosen rate, and silence ends a frame", async () => {
  await choose("modbus_rtu", "Serial");
  await page.evaluate(`window.released = Promise.withResolvers();
  navigator.serial.requestPort = async () => ({
    readable: new ReadableStream({ start: (port) => port.enqueue(Uint8Array.of(1, 7, 0x41, 0xe2)) }),
    open: async (options) => (window.opened = options.baudRate),
    setSignals: async (signals) => (window.opened += " " + Object.entries(signals)),
    close: async () => released.resolve(opened),
  }); 0`);
  await page.fill("#baud", "19200");
  await page.click("#connect");
  await shows("#words", "WRONG_ID: no message has the id 7");
  await page.click("#disconnect");
  assert.is(await page.evaluate("released.promise"), "19200 requestToSend,false dataTerminalReady,false");
});

test("a capture of 100,000 frames makes only the rows in view, and can be filtered", async () => {
  await choose("modbus_rtu", "File");
  await page.selectOption("#sender", "client");
  const buffer = Buffer.from(`${READ.repeat(99_999)} 01 01 00 13 00 13 8C 02`.replaceAll(" ", ""), "hex");
  await page.setInputFiles("#file", { name: "<b>line.bin", mimeType: "application/octet-stream", buffer });
  await shows("#status", "Read <b>line.bin, 800,000 bytes, as binary.");
  await shows("#shown", "100,000 shown");
  await page.press("#list", "End");
  await page.waitForSelector("#entry-100000[aria-selected=true]");
  assert.ok((await page.locator("#rows .row").count()) < 40);
  await page.fill("#filter", "read -holding");
  assert.equal(await texts("#rows .number"), ["100000"]);
  await page.fill("#filter", "");

  await page.setInputFiles("#file", {
    name: "line.txt",
    mimeType: "text/plain",
    buffer: Buffer.from(`# two\n${READ}\r\n${READ}`),
  });
  await shows("#status", "as hex text");
  await shows("#shown", /^2 shown/);
});

test("on a phone, a tap on a row brings its fields into view", async () => {
  await page.setViewportSize({ width: 390, height: 664 });
  await page.click("#entry-2");
  await page.waitForFunction(() => document.querySelector("#detail").getBoundingClientRect().bottom <= innerHeight + 1);
  assert.is(await page.evaluate("document.documentElement.scrollWidth"), 390);
});

test.run();
