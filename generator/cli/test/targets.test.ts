import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { wirepact } from "../../../testing/cli.ts";
import { scratch } from "../../../testing/scratch.ts";
import { named } from "./fixture.ts";

test("a target is kept up to date without its flag, until its folder is deleted", () => {
  const root = scratch({ "a.ts": named("alpha") });
  const library = join(root, "generated/alpha/arduino");
  assert.match(wirepact(root, "check", "a.ts", "--target", "arduino").stderr, "generate a.ts --target arduino");
  assert.match(wirepact(root, "generate", "a.ts", "--target", "arduino").stdout, "generated/alpha, with arduino (");

  writeFileSync(join(root, "a.ts"), named("alpha").replace("count", "total"));
  assert.match(wirepact(root, "check", "a.ts").stderr, "arduino/alpha/src/alpha.h is different");
  wirepact(root, "generate", "a.ts");
  assert.match(readFileSync(join(library, "alpha/src/alpha.h"), "utf8"), "uint8_t total;");

  rmSync(library, { recursive: true });
  assert.is(wirepact(root, "generate", "a.ts").status, 0);
  assert.not(existsSync(library));
});

test("the config file gives targets to one protocol, or to all", () => {
  const root = scratch({ "a.ts": named("alpha"), "b.ts": named("beta") });
  const written = (config) => {
    writeFileSync(join(root, "wirepact.config.json"), JSON.stringify(config));
    assert.is(wirepact(root, "generate").status, 0);
    return ["alpha", "beta"].filter((name) => existsSync(join(root, "generated", name, "arduino")));
  };
  assert.equal(written({ protocols: ["a.ts", { entry: "b.ts", targets: ["arduino"] }] }), ["beta"]);
  assert.equal(written({ protocols: ["a.ts", "b.ts"], targets: ["arduino"] }), ["alpha", "beta"]);
});

test("a name that Arduino has taken is refused for that target alone", () => {
  const sleep = `${named("sleep")}\nexport const MODE_IDLE = 1;`;
  const root = scratch({ "a.ts": named("servo"), "b.ts": sleep });
  assert.match(wirepact(root, "generate", "a.ts", "--target", "arduino").stderr, "the name of Arduino's Servo.h");
  assert.match(wirepact(root, "generate", "b.ts", "--target", "arduino").stderr, "both become SLEEP_MODE_IDLE");
  assert.not(existsSync(join(root, "generated")));
  assert.is(wirepact(root, "generate", "a.ts").status, 0);
});

test("an unknown target is refused with the names of the known ones", () => {
  const config = JSON.stringify({ protocols: ["a.ts"], targets: ["rust"] });
  const root = scratch({ "a.ts": named("alpha"), "wirepact.config.json": config });
  assert.match(wirepact(root, "generate").stderr, "targets[0] must be one of arduino, python");
  const { status, stderr } = wirepact(root, "generate", "a.ts", "--target", "esp32");
  assert.is(status, 2);
  assert.match(stderr, "no target named esp32. The targets are arduino and python.");
});

test.run();
