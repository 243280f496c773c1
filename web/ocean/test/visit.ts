import { once } from "node:events";
import { createServer } from "node:http";
import * as assert from "uvu/assert";
import { launchChromium } from "../../../testing/browser.ts";
import { buildSite } from "../site.ts";

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

/** Runs the page's frames on demand. Playwright's clock would paint each of them, at several times the cost. */
const CLOCK = `
  let now = 0;
  const frames = [];
  performance.now = () => now;
  window.requestAnimationFrame = (frame) => frames.push(frame);
  window.frameAfter = (ms) => {
    now += ms;
    for (const frame of frames.splice(0)) frame(now);
  };
  window.pass = (ms, isDone = () => false) => {
    for (; ms > 0 && !isDone(); ms -= 50) frameAfter(50);
    if (ms <= 0) for (const animation of document.getAnimations()) animation.finish();
  };`;

/** Makes the page's seed repeatable, and notes the length and peak of each sound that it starts. */
const INSTRUMENTS = `
  crypto.getRandomValues = (array) => array.fill(7);
  window.sounds = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function () {
    const peak = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample));
    sounds.push({ ms: Math.round(this.buffer.duration * 1000), peak });
    start.call(this);
  };`;

/** Serves the real page to Chromium. Each visit starts with empty storage, on a clock that only the test moves. */
export async function openSite() {
  const server = createServer(buildSite()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  const browser = await launchChromium();

  const faults = [];
  let open;
  /** A new page costs seconds, so visits from one device share theirs. */
  async function pageFor(device) {
    if (open?.device === device) {
      await open.page.evaluate("addEventListener('pagehide', () => localStorage.clear())");
      return open.page;
    }
    await open?.page.close();
    const { script = "", ...options } = device;
    const page = await browser.newPage({ ...options, reducedMotion: "reduce" });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.addInitScript(`{${CLOCK}${INSTRUMENTS}${script}}`);
    open = { device, page };
    return page;
  }

  async function visit(device = DESKTOP) {
    const page = await pageFor(device);
    const pass = (ms) => page.evaluate(`pass(${ms})`);
    const players = [1, 2].map((number) => playerAt(page, number, pass, device.hasTouch));
    async function load(title = "PRESS THE DIAL TO HOST") {
      await page.goto(url);
      await page.locator(".console").first().waitFor();
      await players[0].sees(title);
    }
    await load();

    const button = (name) => page.getByRole("button", { name, exact: true });
    const flip = (name) => page.getByRole("switch", { name }).click();
    async function confirm(name) {
      await pass(50);
      await button(name).click();
    }
    const sounds = () => page.evaluate("sounds");
    return { page, players, pass, load, button, flip, confirm, sounds };
  }

  return { visit, takeFaults: () => faults.splice(0), close: () => browser.close().then(() => server.close()) };
}

/** A player, who knows only what one console shows. */
function playerAt(page, number, pass, byTouch) {
  const place = `[aria-label="Player ${number}"]`;
  const root = page.locator(place);
  const words = () => player.sees("");
  const keys = () => root.locator(".key").evaluateAll((all) => all.map((key) => key.ariaLabel));

  // Playwright's own click waits for two more painted frames, which is most of a test's time.
  async function hit(selector) {
    const { x, y, width, height } = await page.evaluate(
      (selector) => document.querySelector(selector).getBoundingClientRect().toJSON(),
      `${place} ${selector}`,
    );
    const point = [x + width / 2, y + height / 2];
    await (byTouch ? page.touchscreen.tap(...point) : page.mouse.click(...point));
    await pass(100);
  }
  const player = {
    root,
    words,
    keys,
    cells: async (state) => (await keys()).filter((key) => key.endsWith(`, ${state}`)).map((key) => key.split(",")[0]),
    press: (cell) => hit(`[aria-label^="${cell},"]`),
    lift: () => hit(".lift"),
    /** Whether its grid, or what its messages hold, is there to be read. */
    isExposed: () =>
      page.evaluate(
        (parts) =>
          [...document.querySelectorAll(parts)].some((part) => part.checkVisibility({ visibilityProperty: true })),
        `${place} .grid, #traffic [data-port="${number - 1}"] .detail`,
      ),
    pressDial: () => hit(".knob"),
    turn: (detents) => hit(`[data-detents="${detents}"]`),
    /** Lets time pass until the panel says this, and gives all that it says. */
    async sees(text) {
      const seen = await page.evaluate(
        ([selector, text]) => {
          const words = document.querySelector(selector);
          window.pass(30_000, () => words.textContent.replaceAll("\n", " ").includes(text));
          return words.textContent.replaceAll("\n", " ");
        },
        [`${place} .words`, text],
      );
      assert.ok(seen.includes(text), `Player ${number} should see "${text}", and sees "${seen}"`);
      return seen;
    },
    async choose(row) {
      await player.sees(row);
      for (const detents of [1, -1]) {
        for (let turns = 0; turns < 6 && !(await words()).includes(`> ${row}`); turns++) await player.turn(detents);
      }
      await player.sees(`> ${row}`);
      await player.pressDial();
    },
    async host(size) {
      await player.pressDial();
      await player.choose("Start Game");
      await player.choose(size);
    },
    /** Accepts the brain's fleet, and gives its cells. */
    async autoPlace() {
      await player.choose("Auto");
      await player.sees("Shuffle");
      const fleet = await player.cells("ship");
      await player.choose("OK");
      return fleet;
    },
    async fire(cell) {
      await player.sees("YOUR TURN");
      await player.press(cell);
      await player.press(cell);
      await pass(250);
    },
  };
  return player;
}
