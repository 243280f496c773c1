import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BIN, contentsOf, succeedIn, wirepact, writesOf } from "../../../testing/cli.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { HEAT, SOURCES } from "./fixture.ts";

const APP = {
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(app C)
add_subdirectory(generated/heat)
add_executable(app main.c)
target_link_libraries(app heat)
`,
  "main.c": `#include <stdio.h>
#include "heat.h"
int main(void)
{
    heat_plan_t plan = {.modes = {.count = sizeof plan.modes.items / sizeof plan.modes.items[0]}, .fan = 5};
    uint8_t buf[HEAT_PLAN_MAX_SIZE];
    size_t len = 0;
    heat_err_t err = heat_plan_encode(&plan, buf, sizeof buf, &len);
    for (size_t i = 0; i < len; i++) printf("%02X", buf[i]);
    return err;
}
`,
};

test("a build picks up a constant in an import and a deleted message, and a second build writes nothing", () => {
  const root = join(scratch(), "my app");
  writeFiles(root, { ...SOURCES, ...APP });
  wirepact(root, "generate", "heat.ts");
  succeedIn(root, ["cmake", "-B", "build", "-G", "Ninja", `-DWIREPACT=${BIN}`]);
  const build = () => succeedIn(root, ["cmake", "--build", "build"]).output;
  const bytes = () => succeedIn(root, [join(root, "build/app")]).stdout;

  assert.not.match(build(), "Regenerating");
  assert.is(bytes(), "01030005");

  writeFiles(root, { "lib/limits.ts": "export const SLOTS = 5;\n" });
  assert.match(build(), "Regenerating heat: lib/limits.ts has changed");
  assert.is(bytes(), "0105000005");

  writeFiles(root, { "heat.ts": HEAT.replace(/export const About[^]*?\n}\);/, "") });
  build();
  assert.not.match(JSON.stringify(contentsOf(join(root, "generated"))), "heat_about");
  assert.not.match(succeedIn(root, ["nm", "build/generated/heat/libheat.a"]).stdout, "heat_about");
  assert.is(wirepact(root, "check", "heat.ts").status, 0);

  const writes = () => Object.entries(writesOf(root)).filter(([path]) => path !== "build/.ninja_log");
  const before = writes();
  assert.not.match(build(), "Regenerating");
  assert.equal(writes(), before);
});

test("a build picks up a release that is added or removed, and a retirement", () => {
  const root = join(scratch(), "my [app]");
  writeFiles(root, SOURCES);
  wirepact(root, "generate", "heat.ts");
  const script = ["cmake", `-DWIREPACT=${BIN}`, "-P", "generated/heat/cmake/regenerate.cmake"];
  const build = () => succeedIn(root, script).output;
  const older = readFileSync(join(root, "schemas/heat/current.json"), "utf8").replace('"max": 3', '"max": 2');
  const hasBridge = () => JSON.stringify(contentsOf(join(root, "generated/heat/src"))).includes("heat_plan_decode_");

  writeFiles(root, { "schemas/heat/releases/v1.json": older, "schemas/heat/releases/._v1.json": "" });
  assert.match(build(), "schemas/heat/releases/v1.json is new");
  assert.ok(hasBridge());
  assert.is(build(), "");

  rmSync(join(root, "schemas/heat/releases/v1.json"));
  assert.match(build(), "schemas/heat/releases/v1.json is gone");
  assert.not(hasBridge());

  writeFiles(root, { "schemas/heat/retired.json": '{ "wirepactRetired": 1, "retired": [] }' });
  assert.match(build(), "schemas/heat/retired.json is new");
  assert.is(build(), "");
});

test.run();
