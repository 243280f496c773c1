import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { until } from "../../../../testing/chips/test/session.ts";
import { thermostat } from "../../../../testing/chips/thermostat.ts";
import { arduinoLibraries, buildSketch, startUno } from "../../../../testing/chips/uno.ts";
import { run } from "../../../../testing/compilers.ts";
import { generate } from "../../../../testing/generated.ts";
import { blocksOf } from "../../../../testing/manual.ts";
import { scratch } from "../../../../testing/scratch.ts";

const NOTE = "export const Note = message({ id: 1, fields: { words: text(24) } });";
const linked = (name, more = "") =>
  generate(`${NOTE} ${more} export default protocol({
    name: "${name}", formerly: "near", transports: ["serial"], heartbeat: { everyMs: 100, missed: 4 },
  });`);

const libraries = arduinoLibraries(
  await linked("near"),
  await linked("far", "export const Kept = record({ on: bool.default(true) });"),
  await generate(`export const Level = message({ id: 1, fields: { value: u8 } });
    const frame = envelope({ sync: [0xaa], length: { type: u8, from: "id", to: "payload" }, id: u8, maxSize: 16 });
    export default protocol({ name: "meter", format: { byteOrder: "little", bitOrder: "lsb", envelope: frame } });`),
);

const found = {};
test.before(async () => {
  const folder = scratch({ "streams.ino": readFileSync(join(import.meta.dirname, "streams.ino")) });
  const chip = startUno(buildSketch(join(folder, "streams.ino"), libraries));
  let printed = "";
  chip.uart.on("data", (bytes) => (printed += bytes));
  await until(() => printed.includes("end")).finally(chip.stop);
  for (const [, name, value] of printed.matchAll(/(\w+)=(\d+)/g)) found[name] = Number(value);
});

// These times are the emulated chip's, so they are the same in every run.
test("a slow Stream that never tells its room holds up a poll for about one byte", () => {
  assert.ok(found.longestPollUs > 1000 && found.longestPollUs < 3000, `${found.longestPollUs} µs`);
});

test("a fast Stream that never tells its room gets many bytes in each write", () => {
  assert.ok(found.fastWrites >= 1 && found.fastWrites <= 4, `${found.fastWrites} writes`);
});

test("a Stream that tells its room is never given more", () => assert.is(found.overfilled, 0));

test("what a Stream leaves of a write is written again", () => assert.is(found.damagedByShortWrites, 0));

test("text that is printed through the adapter damages no frame", () => assert.is(found.resent, 0));

test("a send after a long delay() is refused", () => assert.is(found.refusedAfterDelay, 1));

test("the parser hears of silence, and gives the frame that waited for it", () => {
  assert.ok(found.silenceMs >= 5 && found.silenceMs <= 8, `${found.silenceMs} ms`);
  assert.is(found.level, 42);
});

function assertCompiles(ino, library) {
  const core = "/usr/share/arduino/hardware/arduino/avr";
  run("avr-g++", [
    ...["-mmcu=atmega328p", "-DF_CPU=16000000L", "-std=gnu++11", "-Os", "-Wall", "-Werror", "-fsyntax-only"],
    ...[`-I${core}/cores/arduino`, `-I${core}/variants/standard`, `-I${join(library, "src")}`],
    ...["-include", "Arduino.h", "-x", "c++", ino],
  ]);
}

test("the manual's sketch compiles against the Uno's core", async () => {
  const [declaration, , sketch] = blocksOf("docs/guides/arduino.md").map(({ code }) => code);
  const blink = arduinoLibraries(await generate(declaration.replace(/^import .*/m, "")));
  assertCompiles(join(scratch({ "blink.ino": sketch }), "blink.ino"), join(blink, "blink"));
});

test("each kind of protocol has an example that compiles against the Uno's core", async () => {
  const more = arduinoLibraries(
    await generate(thermostat()),
    await generate(`${NOTE} export default protocol({ name: "bare" });`),
    await generate(`export const Speed = message({ id: 1, fields: { kph: u8 } });
      export default protocol({ name: "car", format: { bus: "can" } });`),
    await generate(`${NOTE} export default protocol({ name: "web", transports: ["websocket"] });`),
    await generate(
      `export const Kept = record({ on: bool.default(true) }); export default protocol({ name: "kept" });`,
    ),
  );
  const titles = {};
  for (const [folder, name] of [libraries, more].flatMap((each) => readdirSync(each).map((one) => [each, one]))) {
    const [title] = (titles[name] = readdirSync(join(folder, name, "examples")));
    assertCompiles(join(folder, name, "examples", title, `${title}.ino`), join(folder, name));
  }
  assert.equal(titles, {
    ...{ near: ["SerialLink"], far: ["SerialLink"], thermostat: ["SerialLink"], meter: ["Parser"] },
    ...{ bare: ["Encode"], car: ["Encode"], kept: ["Encode"], web: ["Encode", "WebSocket"] },
  });
});

test.run();
