import { EventEmitter, once } from "node:events";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { firstStep, samePoint } from "../../../firmware/maze/sim/bot/grid.ts";
import { buildCore } from "../../../firmware/maze/sim/core.ts";
import { startHost, type HostOptions } from "../../../firmware/maze/sim/host.ts";
import { messageFromBytes, type AnyMessage, type Direction, type Point } from "../../../generated/maze/ts/index.ts";
import { launchChromium } from "../../../testing/browser.ts";
import { buildAssets } from "../build.ts";

// Without a GPU, animation would take most of the tests' time.
const reducedMotion = "reduce";
export const PHONE = { viewport: { width: 412, height: 916 }, hasTouch: true, isMobile: true, reducedMotion };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 390, height: 664 } };
export const DESKTOP = { viewport: { width: 1024, height: 768 }, reducedMotion };

const TIMEOUT_MS = 60_000;

const CUTTABLE_SOCKET = `window.WebSocket = class extends WebSocket {
  constructor(url) {
    window.socket = super(sessionStorage.offline ? url + "/nowhere" : url);
  }
}`;

/** A page, with what has crossed its WebSocket. */
export class Visitor {
  readonly errors: string[] = [];
  readonly requests: string[] = [];
  readonly sent: AnyMessage[] = [];
  readonly received: AnyMessage[] = [];
  readonly events = new EventEmitter();
  readonly page: Page;
  sockets = 0;

  constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("request", (request) => this.requests.push(request.url()));
    page.on("websocket", (socket) => {
      this.sockets++;
      socket.on("framesent", ({ payload }) => this.note(this.sent, payload as Buffer));
      socket.on("framereceived", ({ payload }) => this.note(this.received, payload as Buffer));
    });
  }

  /** Requests and the link's own packets start with 0, and are left out. */
  note(log, payload: Buffer) {
    if (payload[0] !== 0) log.push(messageFromBytes(payload));
    this.events.emit("frame");
  }

  last(name: string) {
    return this.received.findLast(({ message }) => message === name)?.value;
  }

  get at(): Point {
    return this.last("View").self.at;
  }

  async until(condition: () => unknown) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    while (!condition()) await once(this.events, "frame", { signal });
  }

  sees(selector: string, hasText?: string | RegExp) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  async join(name: string) {
    await this.sees("body[data-connection=online] #door");
    await this.page.fill("#name", name);
    await this.page.click("#join .primary");
    await this.sees("#lobby");
  }

  async observe() {
    await this.page.click("#observe");
    await this.page.waitForSelector("#door", { state: "hidden" });
  }

  /** Both halves leave together, so that a busy machine cannot stretch a tap into a hold. */
  async tap(key: string) {
    await Promise.all([this.page.keyboard.down(key), this.page.keyboard.up(key)]);
  }

  async step(direction: Direction) {
    const before = this.last("View").self;
    await this.tap(`Arrow${direction}`);
    await this.until(() => this.last("View").self.escaped || !samePoint(this.at, before.at));
  }

  /** Whether all of each such element is on the screen, with nothing over it. */
  showsWhole(selector: string) {
    return this.page.$$eval(selector, (all) =>
      all.every((each) => {
        const { x, width, top, bottom } = each.getBoundingClientRect();
        return [top + 1, bottom - 1].every((y) => each.contains(document.elementFromPoint(x + width / 2, y)));
      }),
    );
  }

  /** Closes the page's socket, and lets it open no other until `reconnect`. */
  async disconnect() {
    await this.page.evaluate("sessionStorage.offline = 1; socket.close()");
    await this.sees("body[data-connection=lost]");
  }

  async reconnect() {
    await this.page.evaluate("delete sessionStorage.offline");
    await this.sees("body[data-connection=online]");
  }

  /** The page's own scrolling, and that of the screen that is up. */
  scrolls() {
    return this.page.$$eval("html, body, main, main > section", (all) =>
      all.some((each) => each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth),
    );
  }
}

/** The maze as an observer was first sent it, with which a test finds its way. */
export async function chartOf(observer: Visitor) {
  await observer.until(() => observer.last("MapStart"));
  const size = observer.last("MapStart");
  const rows = () => observer.received.filter(({ message }) => message === "MapRow").slice(-size.height);
  await observer.until(() => rows().length === size.height);
  const cells = rows().flatMap(({ value }) => value.cells);
  return {
    find(feature: string): Point {
      const index = cells.findIndex((cell) => cell.feature === feature);
      return { x: index % size.width, y: Math.floor(index / size.width) };
    },
    keyOf: (slot: string): Point => observer.last("MapUpdate").keys.find(({ owner }) => owner === slot).at,
    async walk(player: Visitor, to: Point, steps = Infinity) {
      while (!samePoint(player.at, to) && steps-- > 0) {
        const cost = (index, side) => (cells[index].walls & side ? Infinity : 1);
        await player.step(firstStep(size, player.at, to, cost)!.direction);
      }
    },
  };
}

/** Seats both players and starts their match. */
export async function startMatch(owner: Visitor, rival: Visitor, names = ["Ёж", "Уж"]) {
  await owner.join(names[0]);
  await rival.join(names[1]);
  await owner.page.click("#start");
  await owner.sees("#rail", /Вперёд|Цель/);
}

/** One browser for a file's tests. Each test gets a host of its own, and fails on any error in a page. */
export async function openArcade() {
  const [browser, assets] = await Promise.all([launchChromium(), buildAssets()]);
  const module = buildCore();
  // A browser's first AudioContext blocks its page, on a busy machine for long enough to lose the link.
  const warmUp = await browser.newPage();
  await warmUp.evaluate("(window.audio = new AudioContext()).suspend()");
  return {
    assets,
    close: () => browser.close(),
    async run(options: Partial<HostOptions>, test) {
      let skippedMs = 0;
      const now = () => performance.now() + skippedMs;
      const start = (port) => startHost({ now, seed: 7, wifiDelayMs: 0, assets, module, ...options, port });
      let host = await start(0);
      const visitors: Visitor[] = [];
      const open = async (context: BrowserContext, path = "/") => {
        const visitor = new Visitor(await context.newPage());
        visitors.push(visitor);
        await visitor.page.addInitScript(CUTTABLE_SOCKET);
        await visitor.page.goto(host.url + path);
        return visitor;
      };
      try {
        await test({
          open,
          visit: async (device: BrowserContextOptions, path?: string) => open(await browser.newContext(device), path),
          skip: (ms) => void (skippedMs += ms),
          async reboot(meanwhile) {
            await host.close();
            await meanwhile().finally(async () => (host = await start(host.port)));
          },
        });
        const errors = visitors.flatMap(({ errors }) => errors);
        if (errors.length > 0) throw new Error(`A page threw: ${errors.join("; ")}`);
      } catch (error) {
        const sockets = visitors.map(({ sockets }) => sockets).join(", ");
        throw Object.assign(error, { message: `${error.message} (WebSockets opened by each page: ${sockets})` });
      } finally {
        await Promise.all([...new Set(visitors.map(({ page }) => page.context()))].map((context) => context.close()));
        await host.close();
      }
    },
  };
}
