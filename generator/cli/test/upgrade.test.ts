// wirepact 0.1.0 made the files in stored/ and the bytes here. They must open in every later version, so never regenerate them.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../package-root.ts";
import { wirepact } from "../../../testing/cli.ts";
import { runC } from "../../../testing/compilers.ts";
import { importGenerated } from "../../../testing/generated.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";

const stored = (file) => readFileSync(new URL(`stored/${file}`, import.meta.url), "utf8");
const bytesOf = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
const RELEASED = bytesOf("b902857a940f68756e74657232f7b466d0");
const UNRELEASED = bytesOf("6910e6241e0401027151de79");

const source = (
  more,
) => `import { enumeration, int, list, optional, protocol, record, struct, text, u8 } from "wirepact";
export const Settings = record({ level: int(0, 100), mode: enumeration(["Off", "On"]), password: optional(text(16)), ${more} });
export default protocol({ name: "app" });`;

const project = (more) =>
  scratch({
    "app.ts": source(more),
    "schemas/app/current.json": stored("current.json"),
    "schemas/app/releases/1.0.json": stored("1.0.json"),
  });

test("records of version 1 open under a release's layout and under the last current.json's, however often it is replaced", async () => {
  const root = project("scenes: list(struct({ hue: u8 }), 3).default([])");
  assert.is(wirepact(root, "generate", "app.ts").status, 0);
  assert.is(wirepact(root, "check", "app.ts").status, 0);
  writeFiles(root, {
    "app.ts": source("scenes: list(struct({ hue: u8, speed: u8.default(4) }), 3).default([]), pin: u8.default(7)"),
  });
  assert.is(wirepact(root, "release", "2.0", "app.ts").status, 0);
  assert.is(readdirSync(join(root, "schemas/app/version1")).length, 1);

  const folder = join(root, "generated/app");
  const { decodeSettings, encodeSettings } = await importGenerated({ folder });
  assert.equal(decodeSettings(RELEASED), { level: 20, mode: "On", password: "hunter2", scenes: [], pin: 7 });
  const scenes = [1, 2].map((hue) => ({ hue, speed: 4 }));
  assert.equal(decodeSettings(UNRELEASED), { level: 30, mode: "Off", scenes, pin: 7 });

  // The older firmware has saved since, with a scene in front. It knows neither the pin nor the speed.
  const since = encodeSettings({ level: 1, mode: "On", scenes: [{ hue: 2, speed: 9 }], pin: 42 });
  runC(
    { folder, protocol: { name: "app" } },
    `static const uint8_t old[] = {${UNRELEASED}}, since[] = {${since}};
    uint8_t buf[sizeof since + APP_SETTINGS_MAX_SIZE];
    app_settings_t value;
    size_t len;
    assert(!app_settings_upgrade(&value, old, sizeof old, since, sizeof since, buf, sizeof buf, &len));
    assert(!app_settings_decode(&value, buf, len) && value.level == 30 && value.pin == 42);
    assert(value.scenes.count == 2 && value.scenes.items[0].speed == 4 && value.scenes.items[1].speed == 9);`,
  );
});

test("a record of version 1 opens under the current layout, in a project that has kept no snapshot", async () => {
  const root = scratch({ "app.ts": source("") });
  assert.is(wirepact(root, "generate", "app.ts").status, 0);
  const folder = join(root, "generated/app");
  assert.equal((await importGenerated({ folder })).decodeSettings(RELEASED), {
    level: 20,
    mode: "On",
    password: "hunter2",
  });
  runC(
    { folder, protocol: { name: "app" } },
    `static const uint8_t old[] = {${RELEASED}};
    app_settings_t value;
    assert(!app_settings_decode(&value, old, sizeof old) && value.level == 20 && !strcmp(value.password.value, "hunter2"));`,
  );
});

test("decode reads records of both versions, by a declaration, a release or a snapshot, and also as NVS holds them", async () => {
  const root = project("scenes: list(struct({ hue: u8 }), 3).default([])");
  const hex = (bytes) => Buffer.from(bytes).toString("hex");
  const decode = (entry, bytes, ...options) => wirepact(root, "decode", entry, hex(bytes), ...options);
  const read = (...args) => JSON.parse(decode(...args).output);
  const value = { level: 20, mode: "On", password: "hunter2" };
  assert.equal(read("app.ts", RELEASED), { record: "Settings", value: { ...value, scenes: [] } });
  assert.equal(read("app.ts", RELEASED, "--release", "1.0").value, value);
  assert.equal(read("schemas/app/current.json", UNRELEASED, "--record", "Settings").value.scenes, [
    { hue: 1 },
    { hue: 2 },
  ]);
  assert.match(decode("schemas/app/releases/1.0.json", UNRELEASED).stderr, "UNKNOWN_LAYOUT");
  assert.match(decode("app.ts", RELEASED.slice(1), "--record", "Settings").stderr, "DAMAGED");
  assert.match(decode("app.ts", RELEASED, "--record", "Setting").stderr, "Did you mean Settings?");

  wirepact(root, "generate", "app.ts");
  const { encodeSettings } = await importGenerated({ folder: join(root, "generated/app") });
  const blob = [0, 0, 0, 0, ...encodeSettings({ ...value, scenes: [{ hue: 1 }] })];
  assert.equal(read("schemas/app/releases/1.0.json", blob).value, value);
  const later = scratch({ "app.ts": source("pin: u8") });
  assert.equal(JSON.parse(wirepact(later, "decode", "app.ts", hex(blob)).output), {
    record: "Settings",
    value: { ...value, pin: 0 },
    unread: ["pin"],
  });
});

test("a change that would lose what an unreleased build stored in version 1 is refused, with the file to delete", () => {
  const root = project("");
  assert.match(wirepact(root, "generate", "app.ts").stderr, "by deleting schemas/app/current.json");
  writeFiles(root, { "app.ts": source("scenes: list(struct({ hue: u8 }), 3).default([])") });
  assert.is(wirepact(root, "generate", "app.ts").status, 0);
  writeFiles(root, { "app.ts": source("") });
  const { stderr } = wirepact(root, "generate", "app.ts");
  assert.match(stderr, "The field scenes was removed");
  rmSync(join(root, /by deleting (\S+\.json)/.exec(stderr)[1]));
  assert.is(wirepact(root, "generate", "app.ts").status, 0);
});

test("what the games stored in version 1 still opens", async () => {
  const [ocean, maze] = [
    await import(packagePath("generated/ocean/ts/index.ts")),
    await import(packagePath("generated/maze/ts/index.ts")),
  ];
  assert.equal(ocean.decodeBrainSettings(bytesOf("60d7413ef1008e2a1982")), {
    rules: { hitFiresAgain: true, salvo: false, oneHitSink: false, shipsCanTouch: false, announceSunk: true },
    size: "Twelve",
    volume: 1,
  });
  assert.equal(ocean.decodeConsoleSettings(bytesOf("f35eae4a08d6facf35")), { brightness: 9 });
  const wifi = maze.decodeWifiSettings(bytesOf("8482ddc00541747469630e68756e7465723268756e746572324b192f58"));
  assert.equal(wifi, { ssid: "Attic", password: "hunter2hunter2" });
});

test.run();
