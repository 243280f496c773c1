import * as assert from "uvu/assert";
import { outwardFrom } from "../map/grid.ts";
import { chartOf, DESKTOP, PHONE } from "./arcade.ts";

const rules = { width: 12, height: 12, moveIntervalMs: 20 };
const MARKUP = "<b>Ёж</b>";

export function matchTests(test) {
  test(
    "two players and four observers see a match to its end, through a reload and a pause",
    { rules },
    async ({ visit }) => {
      // One by one: six pages that start together can starve each other of a heartbeat on a busy machine.
      const visitors = [];
      for (const device of [PHONE, ...Array(5).fill(DESKTOP)]) {
        visitors.push(await visit(device));
        await visitors.at(-1).sees("#door");
      }
      const [one, two, ...observers] = visitors;
      const [observer] = observers;
      const allSee = (selector, text) => Promise.all(observers.map((each) => each.sees(selector, text)));
      const fitsPhone = async (screen) => assert.not(await one.scrolls(), `${screen} scrolls`);

      await fitsPhone("the door");
      assert.not(await one.page.isVisible("#observe"));
      await one.join(MARKUP);
      await one.page.fill("[name=moveIntervalMs]", "21");
      await one.page.press("[name=moveIntervalMs]", "Tab");
      await two.join("Уж");
      await Promise.all(observers.map((each) => each.observe()));
      await allSee("#lobby .seats", MARKUP);
      await fitsPhone("the lobby");
      assert.is(one.requests.length, 2, "the page and its script");
      for (const other of [two, observer]) assert.ok(await other.page.isDisabled("#start"));

      await Promise.all([one.sees("#countdown"), two.sees("#countdown"), one.page.click("#start")]);
      const chart = await chartOf(observer);
      await one.sees("#rail", /Вперёд|Цель/);
      await chart.walk(two, chart.keyOf("Two"), 2);
      await chart.walk(one, chart.keyOf("One"));
      await allSee("#watch [data-slot=One]", "несёт свой ключ");
      await fitsPhone("the match");

      const before = one.last("View");
      one.received.length = 0;
      await one.page.reload();
      await one.sees("#pocket", "Ваш ключ");
      await one.until(() => one.last("View"));
      assert.equal(one.last("View"), before);
      await one.sees("#me", MARKUP);

      const address = two.page.url();
      await two.page.goto("data:,");
      await one.sees("#paused");
      await one.sees("#rail[data-tone=pause]", "Уж не на связи");
      await allSee("#watch [data-slot=Two]", "нет связи");
      await fitsPhone("the pause");
      await two.page.goto(address);
      await one.page.waitForSelector("#paused", { state: "hidden" });

      await one.page.getByRole("button", { name: "Сбросить ключ" }).tap();
      await one.sees("#pocket", "Нет ключа");
      const dropped = one.at;
      await chart.walk(one, chart.find("ExitOne"), 1);
      await chart.walk(one, dropped);
      await chart.walk(one, chart.find("ExitOne"));
      await chart.walk(one, dropped, 1);
      await one.page.reload();
      await one.sees("#pocket", "Ключ в замке");
      await one.sees("#rail", "Ваш выход открыт");
      await chart.walk(one, chart.find("ExitOne"));
      await one.step(outwardFrom(one.at, rules));
      await one.sees("#result:focus", "Победа");
      await two.sees("#result", "Поражение");
      await allSee("#result", `${MARKUP} на свободе`);
      await fitsPhone("the result");
      for (const { page } of [one, two, observer]) assert.is(await page.locator("bdi *, #rail span *").count(), 0);

      const picture = () => observer.page.$eval("#observer-map", (canvas) => canvas.toDataURL());
      const changes = async (act) => {
        const old = await picture();
        await act();
        await observer.page.waitForFunction((url) => document.querySelector("#observer-map").toDataURL() !== url, old);
      };
      await observer.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
      const fitted = await picture();
      await observer.page.mouse.move(300, 400);
      await changes(() => observer.page.mouse.wheel(0, -400));
      await observer.page.mouse.down();
      await changes(() => observer.page.mouse.move(200, 300));
      await observer.page.mouse.up();
      await changes(() => observer.page.click("#zoom-fit"));
      assert.ok((await picture()) === fitted, "the whole map is back");
      await observer.page.setViewportSize({ width: 1023, height: 768 });
      await observer.sees("#too-small", "Нужен большой экран");
      await one.until(() => one.last("Status").observers === 3);
      await observer.page.setViewportSize(DESKTOP.viewport);
      await one.until(() => one.last("Status").observers === 4);

      await Promise.all([one, two].map(({ page }) => page.$eval("#again", (button) => button.click())));
      await two.sees("#lobby .seats", MARKUP);
      await two.sees("#last", MARKUP);
      await one.sees("#lobby [data-slot=One]", "вы, хозяин");
      assert.is(await one.page.inputValue("[name=moveIntervalMs]"), "21");
      await fitsPhone("the next lobby");
    },
  );
}
