import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { startRv32OnPty } from "../../../../testing/chips/rv32.ts";
import { buildThermostat, thermostat } from "../../../../testing/chips/thermostat.ts";
import { BIN, wirepact } from "../../../../testing/cli.ts";
import { IMPORT_ALL } from "../../../../testing/declare.ts";
import { generate } from "../../../../testing/generated.ts";
import { blocksOf } from "../../../../testing/manual.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { serving } from "../../../cli/dev/test/support.ts";
import { PYTEST, runTool } from "./tools.ts";

const example = (wanted) => blocksOf("docs/guides/python.md").find(({ language }) => language === wanted).code;

/** What testing/chips/thermostat/app.c does. */
const STAND_IN = `
import { fail } from "./generated/thermostat/ts/index.ts";
export default ({ server }) => {
  let [offset, heating, file] = [0, false, undefined];
  const reading = () => ({ temperature: 18.5 + offset, heating });
  server.synced.Settings.subscribe(({ mode, target }) => {
    if (heating !== (mode === "Heat" && 18.5 + offset < target)) server.broadcast.Heater({ on: (heating = !heating) });
  });
  return {
    on: {
      Measure: reading,
      Calibrate(value) {
        if (Math.abs(value.offset) > 5) throw fail("TooFar");
        return (offset = value.offset), reading();
      },
      Restart: (_, link) => ((offset = 0), link.close()),
      async Upload(header, body) {
        const bytes = [];
        for await (const chunk of body) bytes.push(...chunk);
        file = [header, Uint8Array.from(bytes)];
      },
      AskDownload: (_, link) => link.transfer.Download(...file),
    },
  };
};`;

// The slower heartbeat of the two sides holds, so that a busy computer does not take the link down.
const declaration = example("ts").replace("transports:", "heartbeat: { everyMs: 250, missed: 250 }, transports:");
const root = scratch({
  "thermostat.ts": IMPORT_ALL + declaration,
  "stand-in.ts": STAND_IN,
  "test_thermostat.py": example("python"),
});
const site = join(root, "site");
const passes = async (DEVICE) => assert.match(await runTool(root, PYTEST, { DEVICE, PYTHONPATH: site }), /\b4 passed/);

test("pip installs the package, which needs nothing but for its extras", async () => {
  assert.is(wirepact(root, "generate", "thermostat.ts", "--target", "python").status, 0);
  await runTool(root, [
    "pip",
    "install",
    "--no-index",
    "--no-build-isolation",
    "--no-compile",
    "--target",
    site,
    "./generated/thermostat/py",
  ]);
  const metadata = readFileSync(join(site, "thermostat_protocol-1.0.0.dist-info", "METADATA"), "utf8");
  assert.equal(metadata.match(/(?<=^Requires-Dist: ).*/gm), [
    'pyserial>=3.5 ; extra == "serial"',
    'websockets>=15 ; extra == "websocket"',
  ]);
  assert.ok(readdirSync(join(site, "thermostat")).includes("py.typed"));
  assert.equal(readdirSync(join(root, "generated/thermostat/py")).sort(), ["pyproject.toml", "thermostat"]);
});

test("the manual's tests pass against rv32 firmware, on its serial port", async () => {
  const { path, stop } = await startRv32OnPty(buildThermostat(await generate(thermostat())));
  await passes(path).finally(stop);
});

test("the manual's tests pass against wirepact dev, on a WebSocket", async () => {
  const { url, stop } = await serving(root, [BIN, "dev", "thermostat.ts", "--port", "0"]);
  await passes(`${url.replace("http", "ws")}ws`).finally(stop);
});

test.run();
