import * as assert from "uvu/assert";
import { BREAKING_IMPACT, directionMembers } from "../../../generated/maze/ts/index.ts";
import { cellIn, hasSide, samePoint, toward } from "../map/grid.ts";
import { DESKTOP, PHONE, startMatch } from "./arcade.ts";

const size = { width: 12, height: 12 };
const LETTERS = { Up: ["KeyW", "ц"], Right: ["KeyD", "в"], Down: ["KeyS", "ы"], Left: ["KeyA", "ф"] };

const isWalled = (player, direction, at = player.at) => hasSide(cellIn(player.last("View"), at).walls, direction);
const count = (log, name) => log.filter(({ message }) => message === name).length;

async function middleOf({ page }, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export function controlTests(test) {
  // At this pace, even a tap that a busy machine drags out is over before it could repeat.
  const slow = { rules: { ...size, moveIntervalMs: 700 } };
  test("a key in any layout, a swipe, a drag and the pad each move one cell", slow, async ({ visit }) => {
    const player = await visit({ ...PHONE, reducedMotion: "no-preference" });
    await startMatch(player, await visit(DESKTOP));
    const devtools = await player.page.context().newCDPSession(player.page);
    const send = (method, events) => Promise.all(events.map((event) => devtools.send(`Input.${method}`, event)));
    const touch = (start, ...rest) =>
      send("dispatchTouchEvent", [
        { type: "touchStart", touchPoints: [start] },
        ...rest.map((point) => ({ type: "touchMove", touchPoints: [point] })),
        { type: "touchEnd", touchPoints: [] },
      ]);
    const stroke = (from, direction) => touch(from, toward(from, direction, 40), toward(from, direction, 80));
    const avatar = await middleOf(player, "#sight");

    const ways = {
      arrow: (direction) => player.tap(`Arrow${direction}`),
      russianLetter(direction) {
        const [code, key] = LETTERS[direction];
        return send(
          "dispatchKeyEvent",
          ["keyDown", "keyUp"].map((type) => ({ type, code, key })),
        );
      },
      swipe: (direction) => stroke({ x: 120, y: 520 }, direction),
      drag: (direction) => stroke(avatar, direction),
      pad: async (direction) => touch(await middleOf(player, `#pad [value=${direction}]`)),
      screenReader: (direction) => player.page.$eval(`#pad [value=${direction}]`, (button) => button.click()),
    };
    for (const [name, act] of Object.entries(ways)) {
      const from = player.at;
      const direction = directionMembers.find((each) => !isWalled(player, each));
      await act(direction);
      await player.until(() => !samePoint(player.at, from));
      assert.equal(player.at, toward(from, direction), name);
    }
    assert.is(count(player.sent, "Move") - count(player.received, "Blocked"), Object.keys(ways).length);

    const map = await player.page.locator("#player-map").boundingBox();
    assert.equal([avatar.x, Math.round((100 * (avatar.y - map.y)) / map.height)], [PHONE.viewport.width / 2, 30]);
    await player.page.setViewportSize({ width: 916, height: 412 });
    const [sight, pad] = await Promise.all(["#sight", "#pad"].map((each) => player.page.locator(each).boundingBox()));
    assert.ok(sight.x + sight.width / 2 < 916 * 0.4 && sight.x + sight.width < pad.x, "left of the middle and the pad");
    assert.not(await player.scrolls());
  });

  const brisk = { rules: { ...size, moveIntervalMs: 150 } };
  test("only the tap that breaks a wall is told of, and a held key runs to the next one", brisk, async ({ visit }) => {
    const player = await visit(DESKTOP);
    await startMatch(player, await visit(PHONE));
    const isInside = ({ x, y }) => x >= 0 && y >= 0 && x < size.width && y < size.height;
    const start = player.at;
    const wall = directionMembers.find((each) => isWalled(player, each) && isInside(toward(start, each)));
    for (let impacts = 1; impacts < BREAKING_IMPACT; impacts++) {
      await player.tap(`Arrow${wall}`);
      await player.until(() => player.last("Blocked")?.impacts === impacts);
    }
    assert.match(await player.page.textContent("#rail"), /Вперёд|Цель/);
    await player.step(wall);
    await player.sees("#rail", "Изгородь пробита");

    const runsOn = (direction) =>
      !isWalled(player, direction) && !isWalled(player, direction, toward(player.at, direction));
    const corridor = directionMembers.find(runsOn);
    assert.ok(corridor, "this seed has a corridor here");
    const from = player.at;
    await player.page.keyboard.down(`Arrow${corridor}`);
    await player.until(() => !samePoint(player.at, from) && isWalled(player, corridor));
    assert.ok(Math.hypot(player.at.x - from.x, player.at.y - from.y) >= 2);
  });
}
