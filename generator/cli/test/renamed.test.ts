import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { contentsOf, wirepact } from "../../../testing/cli.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { named, storing } from "./fixture.ts";

const linked = (name, options = "") =>
  storing(name).replace(`"${name}"`, `"${name}", transports: ["serial"], ${options}`);
const released = async () => ({
  "schemas/heater/releases/1.0.json": writeSnapshot(await protocolOf({ "protocol.ts": linked("heater") })),
});

test("a renamed protocol is refused until `formerly` carries its releases and records over", async () => {
  const root = scratch({ ...(await released()), "p.ts": linked("boiler") });
  for (const command of [["generate"], ["check"], ["diff", "p.ts"]]) {
    const { status, stderr } = wirepact(root, ...command, "p.ts");
    assert.is(status, 1);
    assert.match(stderr, /protocol-renamed.*\n.*formerly: "heater"/);
  }
  assert.not(existsSync(join(root, "schemas/boiler")));

  writeFiles(root, {
    "p.ts": linked("boiler", 'formerly: "heater"').replace("volume: u8", 'level: u8.formerly("volume")'),
  });
  assert.is(wirepact(root, "release", "2.0", "p.ts").status, 0);
  assert.equal(Object.keys(contentsOf(join(root, "schemas"))), [
    "heater/current.json",
    "heater/releases/1.0.json",
    "heater/releases/2.0.json",
  ]);
  const { status, stdout } = wirepact(root, "diff", "schemas/heater/releases/1.0.json", "p.ts");
  assert.is(status, 0);
  assert.match(stdout, "record Saved: bridged to release 1.0");
  const nvs = Object.entries(contentsOf(join(root, "generated/boiler"))).find(([path]) => path.endsWith("nvs.c"))[1];
  assert.equal([nvs.includes('"heater"'), nvs.includes('"boiler"')], [true, false]);
});

test("a protocol with other messages is new, and so is one that has its folder", async () => {
  const root = scratch({
    ...(await released()),
    "new.ts": named("fan").replace("Ping", "Spin"),
    "twin.ts": storing("twin"),
  });
  mkdirSync(join(root, "schemas/twin"));
  for (const entry of ["new.ts", "twin.ts"]) assert.is(wirepact(root, "generate", entry).status, 0);
});

test.run();
