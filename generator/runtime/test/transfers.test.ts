import { createHash } from "node:crypto";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { controller, newer, STATES } from "./support/controller.ts";
import { faults, join, PAIRS, settled } from "./support/ends.ts";
import { timeTransfer } from "./support/line.ts";

const bytesOf = (size) => new Uint8Array(createHash("shake256", { outputLength: size }).update("image").digest());
const [DATA, FINISH] = [13, 14];

/** Starts a transfer from the page or from the device, and notes what its receiver is told. */
async function start(languages, name, size, { transport, refuse = () => {} } = {}) {
  const { device, page, wire } = await controller(...languages, { transport });
  const [sender, receiver] = name === "Firmware" ? [page, device] : [device, page];
  const [bytes, chunks, calls] = [bytesOf(size), [], []];
  receiver.take = (_, header, total) => {
    calls.push(["begin", header, total]);
    refuse("begin");
    return {
      data: (chunk) => (chunks.push(chunk), refuse("data")),
      end: () => (calls.push(["end"]), refuse("end")),
      abort: (code) => calls.push(["abort", code]),
    };
  };
  const give = () => sender.give(name, name === "Firmware" ? { version: "2.0" } : {}, bytes);
  const outcome = give();
  const finish = async (which = outcome) => {
    for (let rounds = 0; !which.code && rounds < 2000; rounds++) await wire.run(25);
    await wire.run();
    return which.code;
  };
  const isWhole = () => Buffer.concat(chunks).equals(bytes);
  return { device, page, wire, calls, chunks, outcome, give, finish, isWhole, to: name === "Firmware" ? 0 : 1 };
}

for (const languages of PAIRS) {
  for (const name of ["Firmware", "Backup"]) {
    const title = `${name}, with a device in ${languages[0]}`;

    test(`${title}: 4 MB cross, while state goes on syncing`, async () => {
      const { device, page, wire, calls, outcome, finish, isWhole } = await start(languages, name, 4_194_304);
      for (let brightness = 1; brightness <= 3; brightness++) {
        const write = page.update("Lights", (draft) => void (draft.brightness = brightness));
        await wire.run(50);
        assert.equal([write.code, page.get("Lights").brightness, outcome.code], ["OK", brightness, undefined]);
      }
      assert.is(await finish(), "OK");
      assert.ok(isWhole());
      assert.equal(calls, [["begin", name === "Firmware" ? { version: "2.0" } : {}, 4_194_304], ["end"]]);
      assert.equal([faults(device.client(0)), faults(page.client(0))], [{}, {}]);
    });

    test(`${title}: any length crosses a serial line, and one past the limit is refused`, async () => {
      for (const size of [0, 1, 384, 385, 20000]) {
        const { finish, isWhole } = await start(languages, name, size, { transport: "serial" });
        assert.equal([await finish(), isWhole()], ["OK", true]);
      }
      const { finish, calls } = await start(languages, name, 4_194_305);
      assert.equal([await finish(), calls], ["TOO_LONG", []]);
    });

    test(`${title}: a cut, an abort, a wrong checksum and a silent sender each end in abort`, async () => {
      const onPackets = ({ wire, to }, change) => {
        const side = wire.sides[to];
        wire.sides[to] = { ...side, receive: (packet, now) => change(packet) !== false && side.receive(packet, now) };
      };
      const FAULTS = {
        LINK_DOWN: ({ wire }) => wire.sides.forEach((side) => side.closed()),
        ABORTED: ({ outcome }) => outcome.abort(),
        DAMAGED: (run) => onPackets(run, (packet) => void (packet[0] === 0 && packet[1] === FINISH && packet[4]++)),
        TIMEOUT: (run) =>
          onPackets(run, (packet) => packet[0] !== 0 || (packet[1] !== DATA && packet[1] !== FINISH + 1)),
      };
      for (const [code, cause] of Object.entries(FAULTS)) {
        const run = await start(languages, name, 300_000);
        while (run.chunks.length === 0) await run.wire.run(5);
        cause(run);
        assert.is(await run.finish(), code);
        await run.wire.run(code === "TIMEOUT" ? 1000 : 0);
        assert.equal(run.calls.slice(1), [["abort", code]]);
      }
    });
  }

  test(`a device in ${languages[0]} fails a transfer at any step, and takes the next`, async () => {
    for (const step of ["begin", "data", "end"]) {
      let refused = step;
      const refuse = (now) => {
        if (now === refused) throw "WrongBoard";
      };
      const { outcome, finish, give, calls } = await start(languages, "Firmware", 5000, { refuse });
      assert.equal([await finish(), outcome.detail], ["FAILED", "WrongBoard"]);
      assert.equal(
        calls.slice(1).map(([call]) => call),
        { begin: [], data: ["abort"], end: ["end"] }[step],
      );
      refused = undefined;
      assert.is(await finish(give()), "OK");
    }
  });
}

test("on a simulated line, a transfer does not wait for each round trip", async () => {
  const line = { size: 300_000, bytesPerMs: 125, roundTripMs: 50 };
  for (const isUpload of [true, false]) assert.ok((await timeTransfer({ ...line, isUpload })) < 300_000 / 125 / 0.9);
});

test("a Blob is read piece by piece, with progress, and a slow receiver sets the pace", async () => {
  const { device, page, wire } = await controller("TypeScript", "TypeScript");
  const [bytes, progress] = [bytesOf(200_000), []];
  let resume, taken;
  device.link.on("Firmware", async (_, body) => {
    await new Promise((resolve) => (resume = resolve));
    const chunks = [];
    for await (const chunk of body) chunks.push(chunk);
    taken = Buffer.concat(chunks);
  });
  const sent = page.link.transfer.Firmware({ version: "" }, new Blob([bytes]), {
    onProgress: (done) => progress.push(done),
  });
  await wire.run(500);
  assert.not(wire.log[1].some(([zero, type]) => zero === 0 && type === DATA));
  resume();
  while (!taken) await wire.run().then(settled);
  await wire.run();
  await sent;
  assert.ok(taken.equals(bytes));
  assert.equal([progress.at(-1), progress.length > 3, progress], [200_000, true, progress.toSorted((a, b) => a - b)]);
});

test("a guest cannot start a transfer, whatever its own code says", async () => {
  const [device, page] = [newer.boot("C", "device", STATES), newer.boot("TypeScript", "admin")];
  device.take = () => assert.unreachable();
  const wire = await join("websocket", device.client(0), page.client(0), { clientRole: "guest" });
  page.link.core.connection.role = "admin";
  const outcome = page.give("Firmware", { version: "" }, bytesOf(10));
  await wire.run();
  assert.is(outcome.code, "WRONG_ROLE");
});

test.run();
