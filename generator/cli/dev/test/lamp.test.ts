import { symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket } from "ws";
import { launchChromium } from "../../../../testing/browser.ts";
import { contentsOf, succeedIn, wirepact } from "../../../../testing/cli.ts";
import { installedPackage } from "../../../../testing/installed.ts";
import { blocksOf, patched } from "../../../../testing/manual.ts";
import { scratch, writeFiles } from "../../../../testing/scratch.ts";
import { edit, holds, serving, shows, tabAt } from "./support.ts";

const root = join(scratch(), "app");
let bin, browser, dev, first, second;

test.before(async () => {
  bin = join(installedPackage().folder, "bin", "wirepact.js");
  succeedIn(join(root, ".."), [bin, "init", "app"]);
  [browser, dev] = await Promise.all([launchChromium(), serving(root, [bin, "dev", "--port", "0"])]);
  [first, second] = [await tabAt(browser, dev.url), await tabAt(browser, dev.url)];
});
test.after(() => Promise.all([browser?.close(), dev?.stop()]));

test("from the tarball, init and dev give a lamp that works in two tabs", async () => {
  await first.getByText("Turn on").click();
  await shows(second, "Turn off");
  await second.locator("#level").fill("35");
  await holds(first, "#level", "value", "35");
  await second.locator("#level").fill("95");
  await shows(second, "Above 90%");
  await holds(second, "#level", "value", "35");
});

test("the tutorial's new field reaches both tabs, and the record outlasts the restart", async () => {
  assert.is(wirepact(root, "release", "1.0").status, 0);
  const diffs = blocksOf("docs/guides/tutorial.md").filter(({ language }) => language === "diff");
  const files = contentsOf(root);
  for (const [index, path] of ["lamp.ts", "web/index.html", "web/page.ts"].entries())
    writeFiles(root, { [path]: patched(files[path], diffs[index].code) });
  for (const tab of [first, second]) await holds(tab, "#warm", "checked", true);
  await holds(first, "#level", "value", "35");
  await first.locator("#warm").uncheck();
  await holds(second, "#warm", "checked", false);
});

test("the panel shows traffic, changes state, cuts the link, and makes the device an earlier release", async () => {
  const panel = await tabAt(browser, `${dev.url}__wirepact/`);
  await shows(panel, "→ Light write");
  await panel.getByLabel("level", { exact: true }).fill("99");
  await panel.getByText("Apply").click();
  await holds(first, "#level", "value", "99");

  await panel.getByLabel("Cut the link").check();
  await shows(first, "Connecting…");
  await panel.getByLabel("Cut the link").uncheck();
  await holds(first, "fieldset", "disabled", false);

  // Release 1.0 has no such field, so the page sees its default. It keeps the stored value all the same.
  await panel.getByLabel("Release").selectOption("1.0");
  await holds(first, "#warm", "checked", true);
  await first.locator("#level").fill("20");
  await holds(panel, "[aria-label=level]", "value", "20");
  await panel.getByLabel("Release").selectOption("");
  await holds(first, "#warm", "checked", false);
  await holds(first, "#level", "value", "20");
  await panel.close();
});

test("with --device, the page and the panel reach another server", async () => {
  const relay = await serving(root, [bin, "dev", "--port", "0", "--device", dev.url]);
  try {
    const [page, panel] = [await tabAt(browser, relay.url), await tabAt(browser, `${relay.url}__wirepact/`)];
    await page.locator("#level").fill("41");
    await holds(first, "#level", "value", "41");
    await holds(panel, "[aria-label=level]", "value", "41");
    await panel.getByLabel("level", { exact: true }).fill("99");
    await panel.getByText("Apply").click();
    await shows(panel, 'Failed: {"kind":"TooBright"');
    await Promise.all([page.close(), panel.close()]);
  } finally {
    await relay.stop();
  }
});

test("a mistake in any file shows in the page at its position, until it is mended", async () => {
  await second.close();
  const mistakes = [
    ["lamp.ts", "int(1, 100)", "int(100, 1)", /lamp\.ts:4:\d+: error [^]*4 \| const Level/],
    ["web/page.ts", "let writes = 0", "let writes = = 0", /page\.ts:\d+:14: error bundle-error/],
    ["stand-in.ts", "= 90", "= JSON.parse('90').a.b", /stand-in\.ts:4:\d+: error in the stand-in: Cannot read/],
  ];
  for (const [path, right, wrong, shown] of mistakes) {
    edit(root, path, right, wrong);
    await shows(first, shown);
    edit(root, path, wrong, right);
    await first.locator("wirepact-notice").waitFor({ state: "detached" });
    await holds(first, "fieldset", "disabled", false);
  }
});

test("it refuses another host, another origin, and files that are not the page's", async () => {
  writeFiles(root, { "web/.env": "secret" });
  symlinkSync(join(root, "sdkconfig.defaults"), join(root, "web", "linked.txt"));
  const { port } = new URL(dev.url);
  const status = (path, headers) =>
    new Promise((resolve) =>
      get({ host: "127.0.0.1", port, path, headers }, (got) => resolve(got.resume().statusCode)),
    );
  for (const path of ["/", "/__wirepact/protocols.json"]) {
    assert.is(await status(path), 200);
    assert.is(await status(path, { host: "example.com" }), 403);
    assert.is(await status(path, { origin: "http://example.com" }), 403);
  }
  for (const path of ["/../lamp.ts", "/%2e%2e/lamp.js", "/.env", "/linked.txt", "/%00"])
    assert.is(await status(path), 404, path);
  assert.is(await status("/%"), 400);
  for (const path of ["ws", "__wirepact/panel", "__wirepact/page"]) {
    for (const origin of ["http://example.com", "http://127.0.0.1:1", "null"]) {
      const socket = new WebSocket(dev.url + path, { origin });
      assert.match(await new Promise((resolve) => socket.on("error", resolve).on("open", resolve)).then(String), "403");
    }
  }
});

test("wrong use is named", () => {
  for (const args of [
    ["--port", "x"],
    ["--page", "nowhere"],
    ["--device", "ftp://lamp"],
    ["--port", new URL(dev.url).port],
  ]) {
    const { status, stderr } = wirepact(root, "dev", ...args);
    assert.is(status, 2);
    assert.match(stderr, args[1]);
  }
});

test.run();
