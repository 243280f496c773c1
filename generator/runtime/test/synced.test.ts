import { deepStrictEqual } from "node:assert";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript, runC } from "../../../testing/compilers.ts";
import { toJson } from "../../model/values.ts";
import { controller, newer, older, segment, STATES } from "./support/controller.ts";
import { faults, join } from "./support/ends.ts";
import { seeded } from "./support/random.ts";

const same = (a, b) => deepStrictEqual(toJson(a), toJson(b));
const LANGUAGES = ["C", "TypeScript"];
const passwords = (device) => device.get("Networks").networks.map(({ ssid, password }) => `${ssid}: ${password}`);

test("the code is clean in both languages", () => {
  assertCleanC(newer);
  assertCleanTypeScript(newer);
});

test("C starts with a state that encodes, and refuses to be set to one that does not", () => {
  runC(
    newer,
    `static led_server_t server; static led_client_t client; static const led_server_handlers_t handlers; led_state_t state, good;
    led_server_init(&server, &client, 1, &handlers, NULL);
    led_server_get_lights(&server, &good);
    assert(good.nightlight.minutes == 1 && good.preset == 0 && led_server_set_lights(&server, &good) == LED_OK);
    good.segments.count = 1;
#define REFUSES(edit, code) state = good; edit; assert(led_server_set_lights(&server, &state) == LED_ERR_##code)
    REFUSES(state.preset = -2, OUT_OF_RANGE);
    REFUSES(state.segments.count = 17, TOO_LONG);
    REFUSES(state.segments.items[0].effect = 7, UNKNOWN_MEMBER);
    REFUSES(memset(state.segments.items[0].name, 'a', 33), TOO_LONG);
    REFUSES(state.segments.items[0].name[0] = (char)0xFF, BAD_TEXT);
    led_server_get_lights(&server, &state);
    assert(state.segments.count == 0);`,
  );
});

for (const owner of LANGUAGES) {
  for (const reader of LANGUAGES) {
    const pair = `an owner in ${owner} and a reader in ${reader}`;

    for (const transport of ["websocket", "serial"]) {
      test(`${pair}, ${transport}: the whole state comes first, then changes and writes`, async () => {
        const { device, page, wire } = await controller(owner, reader, { transport });
        same(page.get("Lights"), STATES.Lights);
        assert.is(device.set("Lights", { ...STATES.Lights, on: false }), "OK");
        await wire.run();
        const write = page.update("Lights", (draft) => void draft.segments.push(segment(9)));
        await wire.run(200);
        assert.is(write.code, "OK");
        const expected = { ...STATES.Lights, on: false, segments: [...STATES.Lights.segments, segment(9)] };
        for (const end of [device, page]) same(end.get("Lights"), expected);
        same(device.heard.findLast(({ message }) => message === "Lights").value, expected);
        assert.equal([faults(device.client(0)), faults(page.client(0))], [{}, {}]);
      });
    }

    test(`${pair}: a handler adjusts, declines or fails a write`, async () => {
      const { device, page, wire } = await controller(owner, reader);
      device.onWrite = (next) => {
        if (next.brightness > 200) throw next.brightness === 255 ? "TooBright" : undefined;
        next.brightness = Math.min(next.brightness, 150);
      };
      const outcomes = [];
      for (const brightness of [180, 255, 254]) {
        outcomes.push(page.update("Lights", (draft) => void (draft.brightness = brightness)));
        await wire.run();
      }
      assert.equal(outcomes, [{ code: "OK" }, { code: "FAILED", detail: "TooBright" }, { code: "DECLINED" }]);
      assert.equal([device.get("Lights").brightness, page.get("Lights").brightness], [150, 150]);
    });

    test(`${pair}: a write to a list that has changed meanwhile is stale, and one to another field is not`, async () => {
      const { device, page, wire } = await controller(owner, reader);
      const [first, ...rest] = STATES.Lights.segments;
      device.set("Lights", { ...STATES.Lights, segments: rest });
      device.set("Lights", { ...STATES.Lights, segments: [...rest, first] });
      const stale = page.update("Lights", (draft) => void (draft.segments[0].speed = 1));
      await wire.run();
      device.set("Lights", { ...STATES.Lights, segments: rest });
      const other = page.update("Lights", (draft) => void (draft.fadeMs = 5));
      await wire.run();
      assert.equal([stale.code, other.code], ["STALE", "OK"]);
      same(page.get("Lights"), { ...STATES.Lights, fadeMs: 5, segments: rest });
    });

    test(`${pair}: a secret can be written, and stays with its item or the write is refused`, async () => {
      const { device, page, wire } = await controller(owner, reader);
      const outcomes = [];
      for (const edit of [({ networks }) => (networks[1].password = "secret 2"), ({ networks }) => networks.shift()]) {
        outcomes.push(page.update("Networks", edit));
        await wire.run();
      }
      assert.equal(
        outcomes.map(({ code }) => code),
        ["OK", reader === "C" ? "UNSUPPORTED" : "OK"],
      );
      assert.equal(passwords(device), [...(reader === "C" ? ["home: secret of home"] : []), "work: secret 2"]);
      assert.is(passwords(page).at(-1), "work: ");
      assert.not(Buffer.concat(wire.log[0]).includes("secret"));
    });

    test(`${pair}: a request fails with its declared error`, async () => {
      const { device, page, wire } = await controller(owner, reader, { role: "guest" });
      device.hear = () => {
        throw "try again";
      };
      const outcome = page.request("SignIn", { password: "x" });
      await wire.run();
      assert.equal(outcome, { code: "FAILED", detail: "try again" });
    });
  }

  test(`an owner in ${owner}: one segment's speed takes at most 12 bytes, and a slow reader gets no backlog`, async () => {
    const { device, page, wire } = await controller(owner, "TypeScript");
    const setSpeed = (speed) => {
      const state = structuredClone(device.get("Lights"));
      state.segments[2].speed = speed;
      device.set("Lights", state);
    };
    const updates = () => wire.log[0].splice(0).filter(([id]) => id === 20);
    updates();
    setSpeed(40);
    await wire.run();
    assert.ok(updates().reduce((all, { length }) => all + length, 0) <= 12);
    assert.is(page.get("Lights").segments[2].speed, 40);

    const held = wire.log[1].length;
    wire.cut[1] = true;
    for (let speed = 0; speed < 50; speed++) await (setSpeed(speed), wire.run(10));
    wire.cut[1] = false;
    for (const packet of wire.log[1].slice(held)) wire.sides[0].receive(packet, wire.now);
    await wire.run();
    assert.equal([updates().length, page.get("Lights").segments[2].speed], [2, 49]);
  });

  test(`an owner in ${owner}: a writer cannot tell a right guess at a secret from a wrong one`, async () => {
    const { device, page, wire } = await controller(owner, "TypeScript");
    for (const guess of ["secret of home", "wrong"]) {
      wire.log[0].length = 0;
      page.update("Networks", ({ networks }) => void (networks[0].password = guess));
      await wire.run();
      assert.equal(
        wire.log[0].map(([zero, type]) => [zero, type]),
        [[0, 10]],
      );
    }
    assert.is(passwords(device)[0], "home: wrong");
  });

  test(`an owner in ${owner}: a role gets only what it may read, also when it changes`, async () => {
    const device = newer.boot(owner, "device", STATES);
    const { guestRole, adminRole, createLink, WireWebSocket } = newer.module;
    const link = createLink([guestRole, adminRole]);
    const client = device.client(0);
    const wire = await join(
      "websocket",
      client,
      { socket: (now) => new WireWebSocket(link, now) },
      { clientRole: "guest" },
    );
    const seen = () => [link.status.get().role, link.synced.Lights.get()?.on, link.synced.Networks.get()?.hostname];
    await wire.run();
    assert.equal(seen(), ["guest", true, undefined]);
    assert.is(
      await link.synced.Lights.update((draft) => void (draft.on = false)).catch(({ code }) => code),
      "WRONG_ROLE",
    );
    for (const [role, hostname] of [
      ["admin", "led"],
      ["guest", undefined],
      ["admin", "led"],
    ]) {
      client.assign(role);
      await wire.run();
      assert.equal(seen(), [role, true, hostname]);
    }
  });

  test(`an owner in ${owner}: an old page moves items with the fields that it does not know`, async () => {
    const { device, page, wire } = await controller(owner, "TypeScript", { release: older });
    const write = page.update("Lights", (draft) => {
      draft.segments = [{ ...draft.segments[2], speed: 1 }, segment(7, {}), draft.segments[0]];
    });
    await wire.run();
    assert.is(write.code, "OK");
    const found = device.get("Lights").segments.map(({ start, speed, grouping }) => [start, speed, grouping]);
    assert.equal(found, [
      [2, 1, 12],
      [7, 128, 1],
      [0, 128, 10],
    ]);
  });

  test(`an owner in ${owner}: writes in flight are merged, and a state keeps the identity of what has not changed`, async () => {
    const { page, wire } = await controller(owner, "TypeScript");
    const before = page.get("Lights");
    wire.log[1].length = 0;
    const writes = Array.from({ length: 100 }, (_, speed) =>
      page.update("Lights", (draft) => void (draft.segments[speed % 2].speed = speed)),
    );
    await wire.run(200);
    assert.ok(writes.every(({ code }) => code === "OK"));
    assert.is(wire.log[1].filter(([zero, type]) => zero === 0 && type === 5).length, 2);
    const after = page.get("Lights");
    assert.equal(
      after.segments.map(({ speed }) => speed),
      [98, 99, 128],
    );
    assert.ok(
      after === page.get("Lights") &&
        after.nightlight === before.nightlight &&
        after.segments[2] === before.segments[2],
    );
  });

  test(`an owner in ${owner}: four pages of two releases agree after drawn edits, stalls and reconnects`, async () => {
    for (let seed = 1; seed <= 6; seed++) await session(owner, seeded(seed));
  });
}

/**
 * Each segment is known by its `start`, and its `grouping` follows from that or is the default. Each page has a field
 * of each segment to itself, so the last write to it that was accepted must be the one that stays.
 */
async function session(owner, draw) {
  const device = newer.boot(owner, "device", STATES);
  const FIELDS = ["speed", "intensity", "stop", "palette"];
  const pages = [newer, older, newer, older].map((release, at) => ({
    release,
    at,
    ...release.boot("TypeScript", "admin"),
    writes: [],
    now: 0,
  }));
  const connect = async (page) => {
    page.wire?.sides.forEach((side) => side.closed());
    page.wire = await join("websocket", device.client(page.at), page.client(0), {
      clientRole: "admin",
      start: page.wire?.now ?? 0,
    });
    sent.push(page.wire.log[0]);
  };
  const [sent, groupings] = [[], new Map([0, 1, 2].map((start) => [start, 10 + start]))];
  for (const page of pages) await connect(page);
  for (let step = 0, next = 3; step < 250; step++) {
    const page = pages[draw(4)];
    const kind = draw(20);
    if (kind === 0) await connect(page);
    else if (kind === 1) page.stalledUntil = step + draw(40);
    else if (kind === 2) device.set("Lights", { ...device.get("Lights"), brightness: draw(256) });
    else if (kind === 3)
      page.update("Networks", ({ networks }) => void (networks.reverse()[0].password &&= "never read"));
    else {
      const write = { value: draw(70) };
      page.writes.push(write);
      write.outcome = page.update("Lights", ({ segments }) => {
        const at = draw(segments.length);
        if (kind === 4 && segments.length > 2) segments.splice(at, 1);
        else if (kind === 5) segments.unshift(...segments.splice(at, 1));
        else if (kind < 8 && segments.length < 16) {
          groupings.set(next, page.release === newer ? 10 + next : 1);
          segments.splice(at, 0, segment(next, page.release === newer ? { grouping: groupings.get(next) } : {}));
          next++;
        } else [write.start, segments[at][FIELDS[page.at]]] = [segments[at].start, write.value];
      });
    }
    for (const each of pages) if (!(each.stalledUntil > step) && draw(2)) await each.wire.run(5);
  }
  for (let round = 0; round < 8; round++) for (const { wire } of pages) await wire.run(25);

  const state = device.get("Lights");
  const asOld = { ...state, segments: state.segments.map(({ grouping: _, ...rest }) => rest) };
  for (const { start, grouping, name } of state.segments)
    assert.equal([grouping, name], [groupings.get(start), `segment ${start}`]);
  assert.equal(passwords(device).sort(), ["home: secret of home", "work: secret of work"]);
  assert.not(sent.some((log) => Buffer.concat(log).includes("secret")));
  for (const { release, at, get, writes } of pages) {
    same(get("Lights"), release === newer ? state : asOld);
    assert.equal(
      passwords({ get }),
      device.get("Networks").networks.map(({ ssid }) => `${ssid}: `),
    );
    assert.equal(
      writes.filter(({ outcome }) => !["OK", "STALE", "LINK_DOWN"].includes(outcome.code)),
      [],
    );
    assert.ok(writes.some(({ outcome }) => outcome.code === "OK"));
    for (const each of state.segments) {
      // A write whose link was cut may or may not have arrived.
      const own = writes.filter(({ start, outcome }) => start === each.start && outcome.code !== "STALE");
      const last = own.findLastIndex(({ outcome }) => outcome.code === "OK");
      const allowed = [
        ...(last < 0 ? [segment(0)[FIELDS[at]]] : []),
        ...own.slice(Math.max(last, 0)).map(({ value }) => value),
      ];
      assert.ok(
        allowed.includes(each[FIELDS[at]]),
        `segment ${each.start} has ${FIELDS[at]} ${each[FIELDS[at]]}, not ${allowed}`,
      );
    }
  }
}

test.run();
