// The adapter's logic, on a fake of NVS. docs/reference/chips.md says what has run on ESP-IDF itself.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { nvsKey, nvsName } from "../../naming/c.ts";
import { packagePath } from "../../package-root.ts";
import { buildProgram, run, SANITIZERS, sourcesOf, WARNINGS } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { inVersion1, packedBytes } from "../../../testing/records.ts";
import { scratch } from "../../../testing/scratch.ts";
import { render } from "../index.ts";

const OTHERS = `
  export const CalibrationOfTheLeft = record({ gain: u8 });
  export const CalibrationOfTheRight = record({ gain: u8 });
  export const Log = record({ lines: bytes(8000) });
  export default protocol({ name: "radio" });`;
const declared = (record) => `export const ${record};${OTHERS}`;

const first = inVersion1(await protocolOf(declared("Config = record({ volume: u8, note: text(200) })")));
const second = inVersion1(await protocolOf(declared("Prefs = record({ volume: u8, password: text(8) })")));
const current = await generate(
  declared(`Settings = record({ volume: int(0, 300), password: text(8).default("none"), pin: u16.default(0) }, { removed: { note: "" } })
    .formerly("Prefs", "Config")`),
  [first, second].map((protocol, i) => ({ label: String(i + 1), protocol })),
);
// This build was never released, knows the record by one former name, and has more in it.
const other = await importGenerated(await generate(declared("Prefs = record({ volume: u16, extra: bytes(900) })")));
const theirs = (volume) => other.encodePrefs({ volume, extra: new Uint8Array(900).fill(7) });

const blob = (name, bytes) => `static const uint8_t ${name}[] = { ${bytes.join(", ")} };`;
const STORED = [
  blob("CONFIG", packedBytes(first.records[0], { volume: 11, note: "x".repeat(200) })),
  blob("CONFIG_AGAIN", packedBytes(first.records[0], { volume: 12, note: "" })),
  blob("PREFS", packedBytes(second.records[0], { volume: 22, password: "old" })),
  blob("UNKNOWN", packedBytes(second.records[1], { gain: 1 })),
  blob("OTHER", [0, 0, 0, 0, ...theirs(44)]),
  blob("TOO_LOUD", [0, 0, 0, 0, ...theirs(999)]),
];

const CASES = {
  "nothing stored is not found, before and after the namespace exists": `
    fake_space[0] = 0;
    refused(ESP_ERR_NVS_NOT_FOUND);
    assert(radio_settings_erase() == ESP_OK);
    refused(ESP_ERR_NVS_NOT_FOUND);`,
  "a saved record is committed, loads again, and is gone once erased, in both versions": `
    PUT("Config", CONFIG);
    save();
    assert(!fake_uncommitted && loaded() == 33 && strcmp(s_got.password, "hunter2") == 0);
    assert(radio_settings_erase() == ESP_OK && !fake_uncommitted && !fake_find("Config"));
    refused(ESP_ERR_NVS_NOT_FOUND);`,
  "a record of version 1 loads, and stays as it is for the firmware that saved it": `
    PUT("Config", CONFIG);
    assert(sizeof CONFIG > RADIO_SETTINGS_MAX_SIZE && sizeof CONFIG <= RADIO_SETTINGS_MAX_STORED_SIZE);
    assert(loaded() == 11 && strcmp(s_got.password, "none") == 0 && !fake_find("Settings.2"));
    save();
    assert(loaded() == 33 && memcmp(fake_find("Config")->bytes, CONFIG, sizeof CONFIG) == 0);`,
  "what firmware of version 1 saves after a rollback is taken in, and the fields that it lacks are kept": `
    PUT("Config", CONFIG);
    save();
    PUT("Config", CONFIG_AGAIN);
    assert(loaded() == 12 && s_got.pin == 1234 && strcmp(s_got.password, "hunter2") == 0);
    save();
    assert(loaded() == 33);`,
  "another build's record loads at any size, and a save keeps what this build does not know": `
    PUT("Prefs.2", OTHER);
    assert(loaded() == 44 && sizeof OTHER > RADIO_SETTINGS_MAX_STORED_SIZE);
    save();
    assert(loaded() == 33 && fake_find("Prefs+2")->len > sizeof OTHER && !fake_find("Prefs.2"));`,
  "each name of a renamed record leads to one blob, also after an erase": `
    PUT("Prefs.2", OTHER);
    for (int round = 0; round < 2; round++) {
      save();
      assert(strcmp((char *)fake_find("Settings.2")->bytes, "Prefs.2") == 0);
      assert(strcmp((char *)fake_find("Config.2")->bytes, "Prefs.2") == 0);
      PUT("Prefs.2", OTHER);
      assert(loaded() == 44 && radio_settings_erase() == ESP_OK && !fake_find("Prefs.2") && !fake_find("Prefs+2"));
    }`,
  "a value that does not fit is reported, and stays stored until it is changed": `
    PUT("Prefs.2", TOO_LOUD);
    for (int round = 0; round < 3; round++) {
      int count = 0;
      assert(radio_settings_load_reporting(&s_got, on_unread, &count) == ESP_OK && count == (round < 2));
      s_got.pin++;
      s_got.volume += round;
      assert(radio_settings_save(&s_got) == ESP_OK);
    }`,
  "a save that changes nothing writes nothing": `
    PUT("Config", CONFIG);
    save();
    fake_writes_left = 0;
    save();`,
  "an unknown layout of version 1 is an error, until a save": `
    PUT("Settings", UNKNOWN);
    PUT("Config", CONFIG);
    refused(ESP_ERR_INVALID_VERSION);
    save();
    assert(loaded() == 33);`,
  "damage is an error that uncovers no older record, and stays until a save": `
    PUT("Config", CONFIG);
    save();
    fake_find("Settings.2")->bytes[12] ^= 1;
    refused(ESP_ERR_INVALID_CRC);
    fake_find("Config")->key[0] = 0;
    fake_find("Settings.2")->len = 0;
    refused(ESP_ERR_INVALID_CRC);
    save();
    assert(loaded() == 33);`,
  "a value out of range is refused, and what was stored stays": `
    PUT("Prefs", PREFS);
    assert(radio_settings_save(&(radio_settings_t){ .volume = 301 }) == ESP_ERR_INVALID_ARG);
    assert(loaded() == 22);`,
  "a power cut at any write of a save that migrates leaves the old value or the new": `
    for (int writes = 0; writes <= 3; writes++) {
      memset(fake_blobs, 0, sizeof fake_blobs);
      PUT("Config", CONFIG);
      PUT("Prefs", PREFS);
      fake_writes_left = writes;
      assert(radio_settings_save(&VALUE) == (writes == 3 ? ESP_OK : ESP_FAIL));
      assert(loaded() == (writes == 0 ? 22 : 33));
    }`,
  "a power cut at any write of later saves leaves the old value or the new, whatever earlier cuts have left": `
    save();
    for (int round = 0, volume = 33; round < 60; round++) {
      fake_writes_left = round * round / 7 % 3;
      const bool is_saved = radio_settings_save(&(radio_settings_t){ .volume = round }) == ESP_OK;
      assert(loaded() == round || (loaded() == volume && !is_saved));
      volume = loaded();
    }`,
  "a power cut during an erase never brings back a stale value": `
    PUT("Config", CONFIG);
    PUT("Prefs", PREFS);
    save();
    for (int writes = 0; writes < 2; writes++) {
      fake_writes_left = 1;
      assert(radio_settings_erase() == ESP_FAIL && loaded() == 33);
    }
    fake_writes_left = 1;
    assert(radio_settings_erase() == ESP_OK);
    refused(ESP_ERR_NVS_NOT_FOUND);`,
  "a load or a save that another task's save interrupts still finds or leaves a record": `
    for (int calls = 0; calls < 80; calls++) {
      memset(fake_blobs, 0, sizeof fake_blobs);
      PUT(calls % 2 ? "Prefs.2" : "Prefs+2", OTHER);
      fake_interruption = save;
      fake_calls_before_interruption = calls / 2;
      const int during = loaded();
      assert(during == 33 || during == 44);
      PUT("Prefs.2", OTHER);
      fake_calls_before_interruption = calls / 2;
      assert(radio_settings_save(&(radio_settings_t){ .volume = 55 }) == ESP_OK);
      fake_interruption = NULL;
      assert(loaded() == 33 || loaded() == 55);
    }`,
  "two long names that start alike keep their own records": `
    radio_calibration_of_the_left_t left = { 1 };
    radio_calibration_of_the_right_t right = { 2 };
    assert(radio_calibration_of_the_left_save(&left) == ESP_OK && radio_calibration_of_the_right_save(&right) == ESP_OK);
    left.gain = right.gain = 0;
    assert(radio_calibration_of_the_left_load(&left) == ESP_OK && radio_calibration_of_the_right_load(&right) == ESP_OK);
    assert(left.gain == 1 && right.gain == 2);`,
  "a full heap is an error, and changes nothing": `
    PUT("Prefs", PREFS);
    fake_heap_is_full = true;
    refused(ESP_ERR_NO_MEM);
    assert(radio_settings_save(&VALUE) == ESP_ERR_NO_MEM && !fake_find("Settings.2"));`,
};

const MAIN = `
#include "fake.c"
#include "radio_nvs.h"
#define PUT(key, bytes) fake_put(key, bytes, sizeof bytes)
${STORED.join("\n")}
static const radio_settings_t VALUE = { .volume = 33, .password = "hunter2", .pin = 1234 };
static radio_settings_t s_got;

static void save(void) { assert(radio_settings_save(&VALUE) == ESP_OK); }
static int loaded(void) { assert(radio_settings_load(&s_got) == ESP_OK); return s_got.volume; }

static void on_unread(void *count, const char *name, const void *member) {
  assert(strcmp(name, "volume") == 0 && member == &s_got.volume);
  ++*(int *)count;
}

static void refused(esp_err_t expected) {
  static fake_blob_t before[SLOTS];
  memcpy(before, fake_blobs, sizeof before);
  memset(&s_got, 0x5A, sizeof s_got);
  assert(radio_settings_load(&s_got) == expected);
  for (size_t i = 0; i < sizeof s_got; i++) assert(((uint8_t *)&s_got)[i] == 0x5A);
  assert(memcmp(before, fake_blobs, sizeof before) == 0);
}

int main(int argc, char **argv) {
  strcpy(fake_space, "radio");
  switch (atoi(argv[1])) {
    ${Object.values(CASES)
      .map((body, i) => `case ${i}: { ${body} } break;`)
      .join("\n")}
    default: return 1;
  }
  assert(fake_open_handles == 0 && fake_blocks_held == 0);
}`;

const adapter = join(current.folder, "esp", "radio_nvs.c");
const includes = [
  packagePath("generator", "backends", "test", "fake-nvs"),
  ...["include", "src", "esp/include"].map((path) => join(current.folder, path)),
].map((path) => `-I${path}`);
// Optimised, so that the fake's free would notice a wipe that the compiler had dropped.
const wrapped = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=free";
const program = buildProgram(current, MAIN, [...SANITIZERS, "-O2", wrapped, ...includes, adapter]);

Object.keys(CASES).forEach((name, i) => test(name, () => void run(program, [String(i)])));

test("the adapter compiles without warnings, and an 8 KB record needs no frame over 1 KB", () => {
  for (const level of ["-O0", "-O2"]) {
    const cwd = scratch();
    run("gcc", ["-std=c99", level, "-S", "-fstack-usage", ...WARNINGS, ...includes, adapter, ...sourcesOf(current)], {
      cwd,
    });
    const reports = readdirSync(cwd).filter((file) => file.endsWith(".su"));
    const frames = reports.flatMap((file) => readFileSync(join(cwd, file), "utf8").split("\n")).filter(Boolean);
    assert.ok(frames.some((line) => line.includes("radio_log_load")));
    assert.equal(
      frames.filter((line) => Number(line.split("\t")[1]) > 1024),
      [],
    );
  }
});

test("only a protocol with records needs nvs_flash", async () => {
  const required = ({ compiled }) => render(compiled).adapters.flatMap(({ requires }) => requires);
  assert.equal(required(current), ["nvs_flash"]);
  assert.equal(
    required(await generate('export const Go = message({ id: 1 }); export default protocol({ name: "radio" });')),
    [],
  );
});

test("keys stay what devices already hold", () => {
  assert.equal(["FifteenLetters_", "EmptyRecordWithALongName"].map(nvsName), ["FifteenLetters_", "EmptyR~T8CCFyw5"]);
  assert.is(nvsKey("Settings"), "Settings.2");
});

test.run();
