import { test } from "uvu";
import * as assert from "uvu/assert";
import { wirepact } from "../../cli.ts";
import { IMPORT_ALL } from "../../declare.ts";
import { generate, importGenerated } from "../../generated.ts";
import { scratch } from "../../scratch.ts";
import { sizeOf } from "../emulator.ts";
import { startRv32, startRv32OnPty } from "../rv32.ts";
import { buildThermostat, thermostat } from "../thermostat.ts";
import { assertFits, failureOf, FIRST_STATE, SESSION, withHost } from "./session.ts";

const first = await generate(thermostat());
const next = await generate(thermostat({ next: true }), [{ label: "1.0", protocol: first.protocol }]);
const [firstHost, nextHost] = [await importGenerated(first), await importGenerated(next)];
const firmware = buildThermostat(first);

let chip;
test.before(async () => void (chip = await startRv32(firmware)));
test.after(() => chip.stop());

async function carriesBytesBothWays({ link }) {
  const bytes = Uint8Array.from({ length: 3000 }, (_, i) => (i * i) >> 3);
  assert.equal(await failureOf(link.transfer.Upload({ name: "" }, bytes)), ["FAILED", "NoName"]);
  await link.transfer.Upload({ name: "week" }, bytes);
  const download = new Promise((resolve) =>
    link.on("Download", async ({ name }, body) => {
      const chunks = [];
      for await (const chunk of body) chunks.push(...chunk);
      resolve([name, chunks]);
    }),
  );
  link.send.AskDownload({});
  assert.equal(await download, ["week", [...bytes]]);
}

const WHOLE_SESSION = { ...SESSION, "takes and gives a transfer": carriesBytesBothWays };

for (const [name, body] of Object.entries(WHOLE_SESSION)) test(`rv32 ${name}`, () => withHost(firstHost, chip, body));

test("rv32 keeps to its flash, RAM and stack", async () => {
  assertFits({ ...sizeOf(firmware), stack: await chip.peakStack() }, { flash: 16_800, ram: 6000, stack: 800 });
});

test("a host of the next release talks to rv32 firmware of the first", () =>
  withHost(nextHost, chip, async ({ link, Settings }) => {
    assert.equal(await link.send.Measure({}), { humidity: 0, temperature: 18.5, heating: false });
    assert.not(link.supports("Identify"));
    await Settings.update((draft) => (draft.target = 22.5));
    assert.equal(Settings.get(), { ...FIRST_STATE, target: 22.5, childLock: false });
    assert.equal(await failureOf(Settings.update((draft) => (draft.childLock = true))), ["UNSUPPORTED", undefined]);
  }));

test("rv32 firmware of the next release gives a host of the first the whole session, and keeps what that cannot see", async () => {
  const updated = await startRv32(buildThermostat(next));
  try {
    for (const body of Object.values(WHOLE_SESSION)) await withHost(firstHost, updated, body);
    await withHost(nextHost, updated, ({ Settings }) => Settings.update((draft) => (draft.childLock = true)));
    await withHost(firstHost, updated, ({ Settings }) => Settings.update((draft) => (draft.room = "Den")));
    await withHost(nextHost, updated, async ({ link, Settings }) => {
      assert.equal(Settings.get(), { ...FIRST_STATE, room: "Den", childLock: true });
      assert.is((await link.send.Measure({})).humidity, 45);
    });
  } finally {
    await updated.stop();
  }
});

test("wirepact call reaches rv32 through a serial port", async () => {
  const { path, stop } = await startRv32OnPty(firmware);
  try {
    const folder = scratch({ "thermostat.ts": IMPORT_ALL + thermostat() });
    const { stdout, stderr } = await wirepact(folder, "call", "thermostat.ts", path, "Measure", "--timeout", "120");
    assert.equal(JSON.parse(stdout || JSON.stringify(stderr)), { temperature: 18.5, heating: false });
  } finally {
    await stop();
  }
});

test.run();
