import * as assert from "uvu/assert";
import { PRETEND_PASSWORD } from "../../../firmware/maze/sim/pretend-wifi.ts";
import { formatNotice } from "../../../generated/maze/ts/index.ts";
import { PHONE, SMALL_PHONE } from "./arcade.ts";

export function setupTests(test) {
  test("the set-up page joins a network, and says what is wrong on the way", {}, async ({ visit }) => {
    const installer = await visit(SMALL_PHONE, "/setup");
    const { page } = installer;
    const save = async (password) => {
      await page.fill("#password", password);
      await page.click("text=Сохранить");
    };
    await installer.sees("#networks", "Тупик");
    assert.ok(await installer.showsWhole("#networks button"), "every network");
    await page.fill("#ssid", "я".repeat(17));
    await save(PRETEND_PASSWORD);
    await installer.sees("#rail", formatNotice({ kind: "LongNetworkName" }, "ru"));
    await page.click("text=Дом минотавра");
    await save("short");
    await installer.sees("#rail", formatNotice({ kind: "BadPassword" }, "ru"));
    await save("not the password");
    await installer.sees("#state", "не приняла пароль");
    assert.ok(await installer.showsWhole("#state"), "the refusal");
    assert.is(await page.getAttribute("#rail", "data-tone"), "rest");
    await save(PRETEND_PASSWORD);
    await installer.sees("#state", "Готово");
    assert.is(await page.getAttribute("#state a", "href"), "http://127.0.0.1/");
    assert.ok(await installer.showsWhole("#state a"), "the address");
    assert.is(installer.requests.length, 2);
  });

  test("the set-up form stays shut away from the access point", { accessPoint: false }, async ({ visit }) => {
    const visitor = await visit(PHONE, "/setup");
    await visitor.sees("#rail[data-tone=warning]", formatNotice({ kind: "SetupNeedsAccessPoint" }, "ru"));
    assert.ok(await visitor.page.isDisabled("#password"));
  });
}
