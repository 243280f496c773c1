import * as assert from "uvu/assert";
import { formatNotice, playerRole } from "../../../generated/maze/ts/index.ts";
import { DESKTOP, PHONE, startMatch } from "./arcade.ts";

const words = (kind) => formatNotice({ kind }, "ru");

export function sessionTests(test) {
  test("a second tab takes the match over, and a confirmed exit holds even offline", {}, async ({ visit, open }) => {
    const [first, rival] = [await visit(PHONE), await visit(DESKTOP)];
    await startMatch(first, rival);
    const second = await open(first.page.context());
    await second.sees("#me", "Ёж");
    await first.sees("#rail[data-tone=warning]", words("TakenOver"));
    await first.page.click("#reload");
    await first.sees("#me", "Ёж");
    await second.sees("#halted");
    await second.page.click("#someone-else");
    await second.sees("#door");

    await first.page.click("#leave");
    await first.page.click("#stay");
    assert.is(rival.last("Status").phase, "Running");
    await first.page.waitForFunction(`document.querySelector("#clock").textContent >= "0:02"`);
    await first.page.evaluate("window.shown = document.querySelector('#clock').textContent");
    await first.disconnect();
    assert.ok(
      await first.page.evaluate("document.querySelector('#clock').textContent >= shown"),
      "the clock went back",
    );
    await first.page.click("#leave");
    await first.page.click("#quit");
    await first.sees("#rail", words("LeavingOffline"));
    await first.page.reload();
    await first.reconnect();
    await first.sees("#door");
    await rival.sees("#rail", `Ёж покидает лабиринт. ${words("NowOwner")}`);
    await rival.page.reload();
    await rival.sees("#last", "Ёж выходит из игры");
  });

  test("a cut between Join and Welcome loses no seat", {}, async ({ visit }) => {
    const guest = await visit(PHONE);
    await guest.sees("body[data-connection=online] #door");
    // A closed socket delivers nothing more, so the Join leaves and no Welcome arrives.
    await guest.page.evaluate(`socket.send = function (packet) {
      WebSocket.prototype.send.call(this, packet);
      if (packet[1] === 5) this.close();
    }; 0`);
    await guest.join("Ёж");
    assert.is(guest.sockets, 2);
    assert.equal(
      guest.last("Status").seats.map((seat) => seat?.name),
      ["Ёж", undefined],
    );
  });

  test("a player who returns too late is told of the draw", {}, async ({ visit, skip }) => {
    const [late, rival] = [await visit(PHONE), await visit(DESKTOP)];
    await late.join("Ёж");
    await rival.join("Уж");
    await late.page.click("#start");
    await late.sees("#countdown");
    await late.disconnect();
    await rival.sees("#paused");
    skip(60_000);
    await late.reconnect();
    await late.sees("#rail", words("DrawnWhileAway"));
  });

  test("refusals and a lost connection are told on the rail", {}, async ({ visit, reboot }) => {
    const [owner, guest] = [await visit(DESKTOP), await visit(PHONE)];
    await owner.join("Ёж");
    const names = [
      ["🦔".repeat(17), "BadName"],
      ["ёЖ", "NameTaken"],
      ["  ", "BadName"],
    ];
    for (const [name, refusal] of names) {
      await guest.page.fill("#name", name);
      await guest.page.press("#name", "Enter");
      await guest.sees("#rail[data-tone=warning]", words(refusal));
    }

    await guest.join("Уж");
    assert.is(await guest.page.getAttribute("#rail", "data-tone"), "rest");

    await owner.page.click("text=Разминка");
    await owner.sees("#sizes [aria-pressed=true]", "Разминка");
    await owner.page.fill("[name=width]", "999");
    await owner.page.press("[name=width]", "Tab");
    await guest.until(() => guest.last("Status").rules.width === 64 && guest.last("Status").rules.height === 16);

    await reboot(() => owner.sees("#rail[data-tone=warning]", words("ConnectionLost")));
    await owner.sees("#rail", words("UnknownToken"));
    assert.is(await owner.page.inputValue("#name"), "Ёж");
    await owner.join("Ёж");
  });

  test(
    "a page of another version asks for a reload, and one without its script reloads itself",
    {},
    async ({ visit }) => {
      const stale = await visit(PHONE);
      const { digest, definitions } = playerRole.spec;
      const changed = [digest, definitions.find(({ name }) => name === "View").fingerprints[0]];
      const age = async (route) => {
        const response = await route.fetch();
        const body = changed.reduce((script, number) => script.replaceAll(number, "1"), await response.text());
        await route.fulfill({ response, body });
      };
      await stale.page.route("**/*.js", age, { times: 1 });
      await stale.page.reload();
      await stale.sees("#rail[data-tone=warning]", words("OutOfDate"));
      await stale.page.getByRole("button", { name: "Перезагрузить" }).click();
      await stale.sees("#door");

      await stale.page.route("**/*.js", (route) => route.abort(), { times: 1 });
      await stale.page.reload();
      await stale.sees("#door");
    },
  );

  test("sound and vibration start with the first touch, and a mute outlasts a reload", {}, async ({ visit }) => {
    const { page } = await visit(PHONE);
    await page.addInitScript(`{
      window.cues = [];
      const Audio = AudioContext;
      window.AudioContext = class extends Audio { constructor() { super(); cues.push("audio"); } };
      navigator.vibrate = () => cues.push("buzz");
    }`);
    const cuesOfRefusal = async () => {
      await page.reload();
      await page.waitForSelector("#door");
      assert.equal(await page.evaluate("cues"), []);
      await page.fill("#name", "");
      await page.tap("#join .primary");
      await page.waitForSelector("#rail[data-tone=warning]");
      return page.evaluate("cues");
    };
    assert.equal(await cuesOfRefusal(), ["audio", "buzz"]);
    await page.tap("#mute");
    assert.equal(await cuesOfRefusal(), []);
  });
}
