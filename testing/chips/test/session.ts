// What a host does with the thermostat, whichever chip runs it.
import { Duplex } from "node:stream";
import { setTimeout } from "node:timers/promises";
import * as assert from "uvu/assert";

export const FIRST_STATE = { mode: "Off", target: 20, room: "Hall" };

export async function until(isDone) {
  for (const limit = Date.now() + 120_000; !isDone(); await setTimeout(5)) {
    if (Date.now() > limit) assert.unreachable(`still waiting for ${isDone}`);
  }
}

export const failureOf = (promise) => promise.then(assert.unreachable, ({ code, detail }) => [code, detail]);

/** FIGURES=1 prints what was found. */
export function assertFits(found, limits) {
  if (process.env.FIGURES) console.log(found);
  for (const [what, limit] of Object.entries(limits))
    assert.ok(found[what] > limit / 2 && found[what] <= limit, `${what} is ${found[what]}, and its limit ${limit}`);
}

/** Runs `body` with a link of the generated `module` to a chip. Every `cable.damageEvery`th byte is damaged. */
export async function withHost(module, chip, body, options = {}) {
  const cable = { damageEvery: Infinity };
  const damager = (count = 0) => {
    return (bytes) => bytes.map((byte) => (++count % cable.damageEvery === 0 ? byte ^ (1 << (count % 8)) : byte));
  };
  const [inward, outward] = [damager(), damager()];
  const stream = new Duplex({ read() {}, write: (bytes, _, done) => chip.uart.write(outward(bytes), done) });
  const pass = (bytes) => stream.push(inward(bytes));
  chip.uart.on("data", pass);

  const heard = [];
  const on = { Heater: ({ on }) => heard.push(on) };
  const link = module.createLink(module.hostRole, { replyTimeoutMs: 120_000, on, ...options });
  const running = module.connectStream(link, stream);
  try {
    await until(() => link.synced.Settings.get());
    await body({ link, heard, cable, chip, Settings: link.synced.Settings });
  } finally {
    stream.destroy();
    await running;
    chip.uart.off("data", pass);
  }
}

/** Each leaves the thermostat as it found it. */
export const SESSION = {
  async "shakes hands, and answers and fails requests"({ link }) {
    assert.equal([link.phase, link.peerRole], ["up", "device"]);
    assert.equal(await link.send.Measure({}), { temperature: 18.5, heating: false });
    assert.equal(await link.send.Calibrate({ offset: -2.5 }), { temperature: 16, heating: false });
    assert.equal(await failureOf(link.send.Calibrate({ offset: 5.1 })), ["FAILED", "TooFar"]);
    assert.is((await link.send.Calibrate({ offset: 0 })).temperature, 18.5);
  },

  async "syncs state, judges writes, and sends messages of its own"({ Settings, heard }) {
    assert.equal(Settings.get(), FIRST_STATE);
    await Settings.update((draft) => Object.assign(draft, { mode: "Heat", room: "Küche" }));
    assert.equal(await failureOf(Settings.update((draft) => (draft.target = 30.1))), ["FAILED", "TooHot"]);
    assert.equal(Settings.get(), { mode: "Heat", target: 20, room: "Küche" });
    await Settings.update((draft) => Object.assign(draft, FIRST_STATE));
    await until(() => heard.length === 2);
    assert.equal(heard, [true, false]);
  },

  async "loses and repeats nothing on a noisy cable"({ link, Settings, heard, cable, chip }) {
    chip.uart.write(Uint8Array.from({ length: 300 }, (_, i) => i * 89));
    cable.damageEvery = 149;
    const modes = ["Heat", "Off", "Heat", "Off", "Heat", "Off"];
    // Until damage has hit a frame of the host's that had to be sent again.
    let rounds = 0;
    for (; link.counters.resent === 0 || link.counters.damaged === 0; rounds++) {
      for (const mode of modes) {
        await Settings.update((draft) => (draft.mode = mode));
        assert.is(Settings.get().mode, mode);
      }
    }
    assert.equal(await link.send.Measure({}), { temperature: 18.5, heating: false });
    await until(() => heard.length >= rounds * modes.length);
    assert.equal(
      heard,
      Array.from({ length: rounds * modes.length }, (_, i) => i % 2 === 0),
    );
    assert.is(link.counters.downs, 0);
  },

  async "comes back after a reset, with its first state"({ link, Settings, chip }) {
    for (const reset of [() => chip.reset(), () => link.send.Restart({})]) {
      const { downs } = link.counters;
      await Settings.update((draft) => (draft.room = "Attic"));
      await link.send.Calibrate({ offset: 1 });
      await reset();
      await until(() => link.counters.downs > downs && link.phase === "up" && Settings.get().room === "Hall");
      assert.is((await link.send.Measure({})).temperature, 18.5);
    }
  },
};
