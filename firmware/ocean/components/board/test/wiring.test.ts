import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { run } from "../../../../../testing/compilers.ts";
import { scratch } from "../../../../../testing/scratch.ts";
import { ocean } from "./host.ts";

/** On the headers of an ESP32-S3-DevKitC-1, and not for strapping, USB, PSRAM, the board's LED or the log. */
const FREE = [1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 21, 39, 40, 41, 42, 47];

const manual = readFileSync(ocean("../../docs/games/ocean-battle-board.md"), "utf8");
const kconfig = (unit) => readFileSync(ocean(`${unit}/main/Kconfig.projbuild`), "utf8");
const pinsIn = (text, pattern) => Object.fromEntries([...text.matchAll(pattern)].map(([, name, pin]) => [name, +pin]));

function compilePins(unit, pins) {
  const defines = Object.entries(pins).map(([name, pin]) => `#define CONFIG_${name} ${pin}\n`);
  const includes = [scratch({ "sdkconfig.h": defines.join("") }), ocean("components/board/include")];
  run("gcc", ["-fsyntax-only", ...includes.map((folder) => `-I${folder}`), ocean(`${unit}/main/pins.c`)]);
}

for (const [unit, heading] of [
  ["brain", "Brain"],
  ["console", "Console"],
]) {
  const defaults = pinsIn(kconfig(unit), /config (OCEAN_PIN_\w+)[^]*?default (\d+)/g);
  const names = Object.keys(defaults);

  test(`the ${unit}'s wiring table has the defaults of its Kconfig`, () => {
    const section = manual.split(/^### /m).find((text) => text.startsWith(heading));
    assert.ok(names.length > 0);
    assert.equal(pinsIn(section, /^\| `(\w+)` \| (\d+) \|/gm), defaults);
  });

  test(`the ${unit}'s default pins are free on the board, and pass the build's check`, () => {
    assert.equal(
      names.filter((name) => !FREE.includes(defaults[name])),
      [],
    );
    compilePins(unit, defaults);
  });

  test(`the ${unit}'s build refuses any signal on the pin of another, or on the flash`, () => {
    names.forEach((name, index) => {
      const clash = { ...defaults, [name]: defaults[names.at(index - 1)] };
      assert.throws(() => compilePins(unit, clash), /Two signals have the same GPIO/, name);
    });
    for (const pin of [22, 32])
      assert.throws(() => compilePins(unit, { ...defaults, [names[0]]: pin }), /GPIO 22 to 32 cannot be used/);
  });
}

test("the manual names every option, and no other", () => {
  const options = (text) => [...new Set(text.match(/\bOCEAN_\w+/g))].sort();
  assert.equal(options(manual), options(kconfig("brain") + kconfig("console")));
});

test.run();
