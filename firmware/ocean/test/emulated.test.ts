import { readdirSync, readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../../generator/package-root.ts";
import { sizeOf } from "../../../testing/chips/emulator.ts";
import { buildRv32, startRv32 } from "../../../testing/chips/rv32.ts";
import { assertFits } from "../../../testing/chips/test/session.ts";
import { SimulatedConsole } from "../table/console.ts";
import { act, shuffledCells } from "./support/bots.ts";
import { cores } from "./support/cores.ts";
import { Player, SIZES } from "./support/game.ts";

const STEP_MS = 50;
const BYTES_PER_STEP = 96;

function buildBrain() {
  const folders = ["common", "brain/core"].map((folder) => packagePath("firmware", "ocean", folder));
  const sources = folders.flatMap((folder) => [
    `-I${folder}/include`,
    ...readdirSync(folder).flatMap((file) => (file.endsWith(".c") ? `${folder}/${file}` : [])),
  ]);
  const main = readFileSync(new URL("support/brain-rv32.c", import.meta.url), "utf8");
  return buildRv32({ folder: packagePath("generated", "ocean") }, main, sources);
}

test("the brain's core, on an emulated rv32imac, plays a console to the end of a game over its UART", async () => {
  const firmware = buildBrain();
  const chip = await startRv32(firmware);
  let now = 0;
  const unit = new SimulatedConsole("console1", { cores, seed: 1 }, new Map(), () => now);
  const player = new Player({ table: { consoles: [unit], cables: [] } }, 0);
  const modes = new Set();
  const wait = async (ms) => {
    for (const end = now + ms; now < end; now += STEP_MS) {
      unit.receive(await chip.step(now, unit.transmit(BYTES_PER_STEP)));
      unit.tick();
      modes.add(player.mode);
    }
  };
  try {
    await wait(1000);
    player.mustSay("PRESS THE DIAL TO PRACTISE");
    modes.clear();
    for (const row of [undefined, "Start Game", SIZES.Six]) {
      if (row) player.pointAt(row);
      unit.pressDial();
      await wait(300);
    }
    for (const order = shuffledCells(1, "player"); player.mode !== "GameOver"; await wait(600)) {
      assert.ok(now < 3_600_000, `stuck at: ${player.text.join(" | ")}`);
      act(player, order);
    }
    await wait(2500);
    player.mustSay("PRACTICE", "THEIR FLEET");
    assert.ok(modes.has("MyTurn") && modes.has("TheirTurn") && !modes.has("LinkLost"), [...modes].join());
    assertFits({ ...sizeOf(firmware), stack: await chip.peakStack() }, { flash: 31_000, ram: 6400, stack: 900 });
  } finally {
    await chip.stop();
  }
});

test.run();
