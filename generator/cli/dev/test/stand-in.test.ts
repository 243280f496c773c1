import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocket } from "ws";
import { launchChromium } from "../../../../testing/browser.ts";
import { BIN } from "../../../../testing/cli.ts";
import { IMPORT_ALL } from "../../../../testing/declare.ts";
import { blocksOf } from "../../../../testing/manual.ts";
import { scratch, writeFiles } from "../../../../testing/scratch.ts";
import { holds, serving, shows, tabAt } from "./support.ts";

const [declaration, handlers] = blocksOf("docs/guides/dev.md").flatMap(({ language, code }) =>
  language === "ts" ? code : [],
);
const MORE = `
export const Mode = enumeration(["Slow", "Fast"]);
export const Step = struct({ mode: Mode, seconds: int(5, 60) });
export const Cue = union({ Never: null, After: Step });
export const Plan = message({ id: 5, from: "device", to: "page", fields: {
  name: text(4), steps: list(Step, 3), cue: Cue, limit: optional(int(-9, -2)), key: bytes(4), serial: u64, pair: array(bool, 2), gain: f32 } });
export const Ask = message({ id: 6, from: "page", to: "device", fields: {}, reply: Plan });
export const Wiped = message({ id: 9, from: "device", to: "admin", fields: { count: u8 } });
export const Wipe = message({ id: 8, from: "admin", to: "device", fields: {}, reply: Wiped });
export const Image = transfer({ id: 7, from: "page", to: "device", header: {}, maxBytes: 1_000_000 });
`;
const root = scratch({
  "kettle.ts": IMPORT_ALL + declaration.replace('"page"]', '"page", "admin"]') + MORE,
  "stand-in.ts": handlers,
});
let browser, dev, link, panel;

const next = (name) => new Promise((resolve) => link.on(name, resolve));
async function formOf(name) {
  await panel.locator("summary", { hasText: name }).first().click();
  return panel.getByRole("form", { name });
}

test.before(async () => {
  [browser, dev] = await Promise.all([launchChromium(), serving(root, [BIN, "dev", "kettle.ts", "--port", "0"])]);
  const kettle = await import(pathToFileURL(join(root, "generated/kettle/ts/index.ts")).href);
  link = kettle.createLink([kettle.pageRole, kettle.adminRole]);
  kettle.connectWebSocket(link, `${dev.url}ws`, { WebSocket });
  await link.whenUp();
  panel = await tabAt(browser, `${dev.url}__wirepact/`);
});
test.after(() => Promise.all([link?.close(), browser?.close(), dev?.stop()]));

test("the manual's handlers run", async () => {
  assert.equal(await link.send.Boil({}), { boils: 1 });
  await link.synced.Heat.update((draft) => (draft.target = 64));
  assert.equal(await next("Reading"), { degrees: 60 });
});

test("with no handler, a request gets a valid reply and a transfer is taken", async () => {
  const { steps, cue, serial, pair } = await link.send.Ask({});
  assert.equal([steps, cue.kind, serial, pair], [[], "Never", 0n, [false, false]]);
  await link.transfer.Image({}, new Uint8Array(300_000));
});

test("a form sends a value of every kind, and names one that does not fit", async () => {
  const form = await formOf("Plan");
  const input = (label) => form.getByLabel(label, { exact: true });
  await input("name").fill("ééé");
  await form.getByText("Send").click();
  await shows(form, "name: 6 bytes of text, but the limit is 4.");
  await input("name").fill("<b>");
  for (let count = 0; count < 2; count++) await input("Add to steps").click();
  await input("steps[1].mode").selectOption("Fast");
  await input("Remove steps[0]").click();
  await input("cue").selectOption("After");
  await input("limit is present").check();
  await input("key").fill("01 fF");
  await input("serial").fill("18446744073709551615");
  await input("pair[1]").check();
  await input("gain").fill("-Infinity");
  const [plan] = await Promise.all([next("Plan"), form.getByText("Send").click()]);
  assert.equal(plan, {
    name: "<b>",
    steps: [{ mode: "Fast", seconds: 5 }],
    cue: { kind: "After", value: { mode: "Slow", seconds: 5 } },
    limit: -2,
    key: Uint8Array.of(1, 255),
    serial: 2n ** 64n - 1n,
    pair: [false, true],
    gain: -Infinity,
  });
});

test("a client's request is sent from the panel, which follows the record that it changes", async () => {
  const form = await formOf("Boil from");
  await form.getByText("Send").click();
  await shows(form, 'Reply: {"boils":2}');
  await holds(panel, "[aria-label='Usage record'] input", "value", "2");
});

test("the panel gives pages another role", async () => {
  const hasRole = (wanted) =>
    new Promise((resolve) =>
      link.status.subscribe(({ phase, role }) => phase === "up" && role === wanted && resolve()),
    );
  assert.not.ok(link.supports("Wipe"));
  await panel.getByLabel("Pages' role").selectOption("admin");
  await hasRole("admin");
  assert.equal(await link.send.Wipe({}), { count: 0 });
  await panel.getByLabel("Pages' role").selectOption("page");
  await hasRole("page");
});

test("a delay holds each direction back", async () => {
  await panel.getByLabel("Delay").fill("150");
  await panel.getByLabel("Delay").press("Enter");
  await panel.reload();
  await holds(panel, "#delayMs", "value", "150");
  const started = performance.now();
  await link.send.Ask({});
  assert.ok(performance.now() - started > 290);
});

test("without its file, the stand-in restarts with the defaults, and with the stored state", async () => {
  const down = new Promise((resolve) => link.status.subscribe(({ phase }) => phase === "down" && resolve()));
  rmSync(join(root, "stand-in.ts"));
  await down;
  await link.whenUp();
  assert.equal(await link.send.Boil({}), { boils: 0 });
  assert.equal(link.synced.Heat.get(), { target: 60 });
});

test("handlers start once a file that they import appears", async () => {
  writeFiles(root, { "stand-in.ts": 'export { default } from "./later.ts";' });
  await shows(panel, /stand-in\.ts:1:\d+: error bundle-error/);
  writeFiles(root, { "later.ts": "export default () => ({ on: { Boil: () => ({ boils: 77 }) } });" });
  await panel.locator("#problem").waitFor({ state: "hidden" });
  await link.whenUp();
  assert.equal(await link.send.Boil({}), { boils: 77 });
});

test.run();
