// The project's main.c on a FAKE of ESP-IDF, against its page in Chromium. It is not an ESP-IDF build.
import { once } from "node:events";
import { createReadStream, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { launchChromium } from "../../../../testing/browser.ts";
import { wirepact } from "../../../../testing/cli.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { bootOnFake, buildOnFake } from "../../../runtime/test/support/fake-idf/build.ts";

const root = scratch();
wirepact(root, "init");
wirepact(root, "bundle", "web/page.ts", "--out", "web/page.js");
wirepact(root, "embed", "web", "--out", "main/page.c");
const main = readFileSync(join(root, "main", "main.c"), "utf8");

test("main.c has at most 60 lines, and no loop", () => {
  assert.ok(main.split("\n").length <= 60);
  assert.not.match(main, /\b(for|while) \(/);
});

test("two pages follow each other, hear of a refusal, and find the settings after a restart", async () => {
  const board = `void board_start(void) {}
    esp_err_t page_serve(httpd_handle_t server) { return ESP_OK; }
    int main(void) { app_main(); for (unsigned ms; scanf("%u", &ms) == 1;) fake_advance(ms); _Exit(0); }`;
  const flags = [`-I${join(root, "main")}`, "-DCONFIG_LAMP_HTTP_PORT=0"];
  const program = buildOnFake({ folder: join(root, "generated", "lamp") }, main + board, flags);
  const browser = await launchChromium();
  let lamp = await bootOnFake(program);
  // The fake serves no files, so this does, and passes each upgrade on.
  const files = createServer(({ url }, response) => {
    response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
    pipeline(createReadStream(join(root, "web", url)), response, () => {});
  }).on("upgrade", ({ url, headers }, socket) => {
    const device = connect(...lamp.host.split(":").reverse());
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    device.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(socket, device, socket, () => {});
  });
  await once(files.listen(0, "127.0.0.1"), "listening");
  /** Both clocks stand still, so that a busy machine times nothing out. */
  const open = async () => {
    const page = await browser.newPage();
    await page.addInitScript("performance.now = () => 0");
    await page.goto(`http://127.0.0.1:${files.address().port}/index.html`);
    return page;
  };
  const shows = (page, level) => page.waitForFunction(`document.querySelector("#level").value === "${level}"`);
  try {
    const [first, second] = [await open(), await open()];
    await lamp.printed(/^off, level 60$/);
    await first.click("text=Turn on");
    await second.waitForSelector("text=Turn off");
    for (const level of [10, 20, 30]) await second.fill("#level", String(level));
    await shows(first, 30);
    await first.fill("#level", "95");
    await first.waitForSelector("text=Above 90%, the lamp would overheat.");
    await shows(first, 30);

    assert.not(lamp.lines.some((line) => line.startsWith("saved")));
    lamp.advance(1000);
    await lamp.printed(/^saved Settings/);
    assert.is(await lamp.stop(), 0);
    assert.is(lamp.lines.filter((line) => line.startsWith("saved")).length, 1);

    lamp = await bootOnFake(program, lamp.folder);
    await lamp.printed(/^on, level 30$/);
    await shows(await open(), 30);
  } finally {
    await browser.close();
    files.close().closeAllConnections();
    await lamp.stop();
  }
});

test.run();
