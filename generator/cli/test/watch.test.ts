import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BIN } from "../../../testing/cli.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { SOURCES } from "./fixture.ts";

test("--watch follows imports as they come and go, and survives errors", async () => {
  const root = scratch(SOURCES);
  const child = spawn(process.execPath, [BIN, "generate", "heat.ts", "--watch"], { cwd: root, timeout: 300_000 });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

  /** Saves files, waits for the round that follows, and gives the length of the list in the snapshot. */
  async function slotsAfter(files) {
    writeFiles(root, files);
    for (let line; line?.value !== "Watching for changes.";) {
      line = await lines.next();
      assert.not(line.done, "the watcher has ended");
    }
    const { types } = JSON.parse(readFileSync(join(root, "schemas/heat/current.json"), "utf8"));
    return types.find(({ name }) => name === "Plan").fields[0].type.max;
  }

  try {
    assert.is(await slotsAfter({}), 3);
    assert.is(await slotsAfter({ "lib/limits.ts": "export const SLOTS = 4;" }), 4);
    assert.is(await slotsAfter({ "lib/limits.ts": "export const SLOTS = ;" }), 4);
    assert.is(await slotsAfter({ "lib/limits.ts": 'export { SLOTS } from "../later/more.ts";' }), 4);
    assert.is(await slotsAfter({ "later/more.ts": "export const SLOTS = 5;" }), 5);
    assert.is(await slotsAfter({ "later/more.ts": "export const SLOTS = 6;" }), 6);

    const snapshot = readFileSync(join(root, "schemas/heat/current.json"), "utf8");
    await slotsAfter({ "schemas/heat/releases/v1.json": snapshot });
    assert.match(readFileSync(join(root, "generated/heat/cmake/origin.cmake"), "utf8"), "releases/v1.json");
  } finally {
    child.kill();
  }
});

test.run();
