import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { generate, importGenerated } from "../../generated.ts";
import { scratch } from "../../scratch.ts";
import { sizeOf } from "../emulator.ts";
import { thermostat, THERMOSTAT_FOLDER } from "../thermostat.ts";
import { arduinoLibraries, buildSketch, startUno } from "../uno.ts";
import { assertFits, SESSION, until, withHost } from "./session.ts";

const generated = await generate(thermostat({ transfers: false }));
const host = await importGenerated(generated);
const files = ["thermostat.ino", "app.c", "app.h"].map((file) => [file, readFileSync(join(THERMOSTAT_FOLDER, file))]);
const firmware = buildSketch(join(scratch(Object.fromEntries(files)), "thermostat.ino"), arduinoLibraries(generated));

let chip;
test.before(() => void (chip = startUno(firmware)));
test.after(() => chip.stop());

for (const [name, body] of Object.entries(SESSION)) test(`an Uno ${name}`, () => withHost(host, chip, body));

test("what an Uno prints beside its link arrives as text", () =>
  withHost(host, chip, async ({ link }) => {
    const lines = [];
    host.watchLog(link, (line) => lines.push(line));
    await chip.reset();
    // The reset may cut a frame, whose last bytes can pass for text.
    await until(() => lines.some((line) => line.endsWith("Thermostat started")));
  }));

test("an Uno keeps to its flash, RAM and stack", async () => {
  assertFits({ ...sizeOf(firmware), stack: await chip.peakStack() }, { flash: 19_400, ram: 1100, stack: 320 });
});

test.run();
