import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { launchChromium } from "../../../../testing/browser.ts";
import { runIn } from "../../../../testing/cli.ts";
import { installedPackage, linkModules } from "../../../../testing/installed.ts";
import { blocksOf } from "../../../../testing/manual.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { packagePath } from "../../../package-root.ts";
import { edit, serving, shows, tabAt } from "./support.ts";

const VITE = packagePath("node_modules/vite/bin/vite.js");
const MOUNTS = {
  react: `import { createElement, StrictMode } from "react"; import { createRoot } from "react-dom/client"; import Lamp from "./src/Lamp.tsx";
    createRoot(app).render(createElement(StrictMode, null, createElement(Lamp)));`,
  svelte: `import { mount } from "svelte"; import Lamp from "./src/Lamp.svelte"; mount(Lamp, { target: app });`,
  vue: `import { createApp } from "vue"; import Lamp from "./src/Lamp.vue"; createApp(Lamp).mount(app);`,
};
const html = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><div id="app"></div><script type="module">${script}</script>`;
const root = scratch({
  ...Object.fromEntries(blocksOf("docs/guides/vite.md").map(({ code }) => [/^\S+ (\S+)/.exec(code)[1], code])),
  ...Object.fromEntries(Object.entries(MOUNTS).map(([name, script]) => [`${name}.html`, html(script)])),
  "index.html": html('import "./src/link.ts";'),
  "package.json": '{ "type": "module" }',
  "wirepact.config.json": '{ "protocols": ["lamp.ts"] }',
  "lamp.ts": readFileSync(packagePath("generator/cli/init/project/lamp.ts")),
  // One server for all three, to spare the processor.
  "all.config.js": `import base from "./vite.config.js"; import vue from "@vitejs/plugin-vue"; import { svelte } from "@sveltejs/vite-plugin-svelte";
    export default { plugins: [...base.plugins, vue(), svelte({ configFile: false })], optimizeDeps: { include: ["react/jsx-dev-runtime"] } };`,
});
const [tabs, errors] = [[], []];
let browser, vite;

test.before(async () => {
  linkModules(root, ["react", "react-dom", "svelte", "vue", "@vitejs/plugin-vue", "@sveltejs/vite-plugin-svelte"]);
  symlinkSync(installedPackage().folder, join(root, "node_modules", "wirepact"));
  const args = [VITE, "--config", "all.config.js", "--host", "127.0.0.1", "--port", "0"];
  [browser, vite] = await Promise.all([launchChromium(), serving(root, args, /Local: +(\S+)\s/)]);
});
test.after(() => Promise.all([browser?.close(), vite?.stop()]));

test("the manual's React, Svelte and Vue pages follow each other", async () => {
  for (const name of Object.keys(MOUNTS)) {
    const tab = await browser.newPage();
    tab.on("pageerror", (error) => errors.push(error));
    await tab.goto(`${vite.url}${name}.html`);
    tabs.push(tab);
  }
  for (const [index, tab] of tabs.entries()) {
    await tab.getByRole("button").click();
    for (const each of tabs) await shows(each, index % 2 ? "Turn on" : "Turn off");
  }
  assert.equal(errors, []);
});

test("a mistake shows in the page, and a changed declaration reloads it", async () => {
  edit(root, "lamp.ts", "int(1, 100)", "int(200, 1)");
  await shows(tabs[0], /lamp\.ts:4:\d+: error/);
  const loads = tabs.map((tab) => tab.waitForEvent("load"));
  edit(root, "lamp.ts", "int(200, 1)", "int(1, 200)");
  await Promise.all(loads);
  await tabs[2].getByText("Turn off").click();
  await shows(tabs[1], "Turn on");
  await shows(await tabAt(browser, `${vite.url}__wirepact/`), "1 to 200");
});

test("after Vite restarts, the stand-in is back with its record", async () => {
  await Promise.all(tabs.splice(1).map((tab) => tab.close()));
  await tabs[0].getByText("Turn on").click();
  await shows(tabs[0], "Turn off");
  const load = tabs[0].waitForEvent("load");
  edit(root, "all.config.js", "export default", "// Edited.\nexport default");
  await load;
  await tabs[0].getByText("Turn off").click();
  await shows(tabs[0], "Turn on");
});

test("a build generates first", async () => {
  await Promise.all([browser.close(), vite.stop()]);
  rmSync(join(root, "generated"), { recursive: true });
  const { status, output } = runIn(root, [process.execPath, VITE, "build"]);
  assert.is(status, 0, output);
  assert.ok(existsSync(join(root, "generated/lamp/ts/index.ts")));
  assert.not.match(readFileSync(join(root, "dist/index.html"), "utf8"), "__wirepact");
});

test.run();
