import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkProtocol } from "../../../checks/index.ts";
import { digestsOf } from "../../../evolution/compare.ts";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { readSnapshot } from "../read.ts";

// Users have files and records like these. They must open in every later version, so never regenerate them.

function stored(file) {
  const { protocol, diagnostics } = readSnapshot(
    readFileSync(new URL(`stored/${file}`, import.meta.url), "utf8"),
    file,
  );
  assert.equal(diagnostics, []);
  assert.equal(checkProtocol(protocol), []);
  return protocol;
}

const bytesOf = (hex) => new Uint8Array(Buffer.from(hex, "hex"));

test("a snapshot of format 1 keeps its fingerprints, and reads a record that was stored under it", async () => {
  const protocol = stored("1-stove.json");
  const fingerprints = Object.fromEntries(
    [...digestsOf(protocol)].map(([{ name }, digest]) => [name, digest.slice(0, 8)]),
  );
  assert.equal(fingerprints, { Report: "f534ccad", Change: "e450fddb", Settings: "a57de413", Watts: "fde56976" });
  const { decodeSettings } = await importGenerated(await generate(protocol, [{ label: "1", protocol }]));
  const settings = decodeSettings(bytesOf("13e47da5c30468616c6c0000000000000080ce659467"));
  deepStrictEqual(settings, { mode: "Heat", target: 21.5, name: "hall", serial: 2n ** 63n });
});

test("a snapshot of format 1 still describes the frames of an external format", async () => {
  const { decodeSample } = await importGenerated(await generate(stored("1-probe.json")));
  assert.equal(decodeSample(bytesOf("aa010009070001020105096f6bedff55")), {
    unit: 1,
    level: 258,
    items: [5],
    pick: { kind: "B", value: "ok" },
  });
});

test.run();
