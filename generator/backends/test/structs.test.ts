import { deepStrictEqual } from "node:assert";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { own, toJson } from "../../model/values.ts";
import { anyFields, anyValue, BREADTH, EFFORT } from "../../../testing/arbitrary.ts";
import { flatten, visitor } from "../../../testing/c-values.ts";
import { assertCleanC, assertCleanTypeScript, runC } from "../../../testing/compilers.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { sourceOf } from "../../../testing/source.ts";
import { cNames } from "../c/index.ts";
import { driven } from "./driven.ts";

const lamp = await generate(`
  export const Color = struct({ r: u8, g: u8 }).default({ r: 1, g: 2 });
  export const Scenes = list(text(4), 3);
  export const Look = struct({
    level: scaled(u8, { step: 0.5 }).default(20.5),
    colors: array(Color, 3),
    scenes: Scenes.default(["day"]),
    key: bytes(2).default(new Uint8Array([7])),
  });
  export const LookPatch = partial(Look);
  export const Settings = record({ look: Look, pin: optional(u16) });
  export const Blink = message({ id: 1, fields: { times: u8.default(3) } });
  export const Point = struct({ x: u8.default(1), y: u8 });
  export const Line = struct({ from: Point.default({ x: 5, y: 6 }) });
  export const Query = struct({ limit: optional(u8) });
  export default protocol({ name: "lamp" });`);
const module = await importGenerated(lamp);
const LOOK = { level: 20.5, colors: Array(3).fill({ r: 1, g: 2 }), scenes: ["day"], key: Uint8Array.of(7) };

test("defaults exist where every field has one, and one is declared", () => {
  assertCleanC(lamp);
  assertCleanTypeScript(lamp);
  const found = Object.keys(module).filter((name) => name.startsWith("default"));
  assert.equal(found.sort(), ["defaultBlink", "defaultColor", "defaultLine", "defaultLook", "defaultSettings"]);
  deepStrictEqual(module.defaultSettings(), { look: LOOK });
  deepStrictEqual(module.defaultLine(), { from: { x: 5, y: 6 } });
});

test("each default value is new throughout", () => {
  const look = module.defaultLook();
  look.colors[0].r = look.key[0] = 9;
  look.scenes.push("dusk");
  assert.is(look.colors[1].r, 1);
  deepStrictEqual(module.defaultLook(), LOOK);
});

test("C's defaults leave no byte as it was", () => {
  runC(
    lamp,
    `lamp_settings_t a, b;
    memset(&a, 0x11, sizeof a); memset(&b, 0x22, sizeof b);
    lamp_settings_set_defaults(&a); lamp_settings_set_defaults(&b);
    assert(memcmp(&a, &b, sizeof a) == 0 && a.look.level_raw == 41 && !a.pin.present);`,
  );
});

test("a patch sets zeros and empty lists, never a default, and changes neither argument", () => {
  const target = Object.freeze({ ...LOOK, level: 3, key: Uint8Array.of(1, 2) });
  deepStrictEqual(module.applyLookPatch(target, Object.freeze({})), { ...target });
  deepStrictEqual(module.applyLookPatch(target, { level: 0, scenes: [], key: undefined }), {
    ...target,
    level: 0,
    scenes: [],
  });
  runC(
    lamp,
    `lamp_look_t look;
    lamp_look_set_defaults(&look);
    look.level_raw = 6;
    lamp_look_patch_apply(&look, &(lamp_look_patch_t){ .scenes.present = true });
    assert(look.level_raw == 6 && look.scenes.count == 0 && look.key.count == 1);`,
  );
});

test("a record is a field of a message, a list and another record, and a patch sets, keeps or clears an optional", async () => {
  const generated = await generate(`
    export const Wifi = record({ ssid: text(8).default(""), pin: optional(u16), key: optional(text(4)) }).formerly("Net");
    export const All = record({ home: Wifi.formerly("first"), work: Wifi.default({ ssid: "w" }), more: list(Wifi, 2).default([]) });
    export const Patch = partial(Wifi);
    export const Show = message({ id: 1, fields: { all: All, patch: Patch } });
    export default protocol({ name: "led" });`);
  const { records } = generated.protocol;
  assert.equal(
    [...records, ...records[1].type.fields.map(({ type }) => type)].map(({ formerly }) => formerly),
    [["Net"], undefined, ["first"], undefined, undefined],
  );
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const led = await importGenerated(generated);
  const shown = { all: led.defaultAll(), patch: { pin: 0, clearKey: true } };
  assert.is(shown.all.work.ssid, "w");
  const { all, patch } = led.decodeShow(led.encodeShow(shown));
  assert.equal(toJson(led.decodeAll(led.encodeAll(all))), shown.all);
  const target = { ssid: "a", pin: 7, key: "k" };
  assert.equal(toJson(led.applyPatch(target, patch)), { ssid: "a", pin: 0 });
  assert.equal(led.applyPatch(target, { clearPin: false }), target);
  runC(
    generated,
    `led_wifi_t wifi = { .ssid = "a", .key = { true, "k" } };
    led_patch_apply(&wifi, &(led_patch_t){ .pin = { true, 3 }, .clear_key = { true, false } });
    assert(wifi.pin.present && wifi.pin.value == 3 && wifi.key.present);
    led_patch_apply(&wifi, &(led_patch_t){ .clear_key = { true, true } });
    assert(wifi.pin.present && !wifi.key.present && wifi.key.value[0] == 0);`,
  );
});

test("a bundle holds only the functions that it uses", () => {
  const stdin = { contents: 'export { defaultBlink } from "./ts/index.ts";', resolveDir: lamp.folder };
  const { outputFiles } = buildSync({ stdin, bundle: true, format: "esm", write: false, tsconfigRaw: {} });
  assert.not.match(outputFiles[0].text, /Look|Settings|encode/);
});

test("a user's name wins over that of a default or an apply function", async () => {
  const generated = await generate(`
    export const Level = struct({ n: u8.default(4) });
    export const Patch = partial(Level);
    export const defaultLevel = 1, applyPatch = 2;
    export const LevelSetDefaults = table(enumeration(["A"]), u8, { A: 3 });
    export const Default = message({ id: 9 });
    export const Id = struct({ n: u8.default(5) });
    export default protocol({ name: "own" });`);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const names = await importGenerated(generated);
  assert.equal([names.defaultLevel, names.applyPatch, names.defaultId], [1, 2, 9]);
  assert.equal(names.applyPatch_(names.defaultLevel_(), names.defaultId_()), { n: 5 });
  runC(generated, "own_level_t level; own_level_set_defaults_(&level); assert(level.n == 4);");
});

for (let seed = 1; seed <= EFFORT; seed++) {
  test(`C and TypeScript agree on the defaults and patches of drawn structs ${seed}`, async () => {
    const drawn = fc.sample(fc.noBias(anyFields(3)), { seed, numRuns: BREADTH }).map((type, i) => {
      const required = { ...type, fields: type.fields.filter((field) => field.type.kind !== "optional") };
      const [value] = fc.sample(anyValue(required), { seed: seed + i, numRuns: 1 });
      const fields = required.fields.map(({ name, type }) => ({
        name,
        type: { ...type, default: toJson(value[name]) },
      }));
      return { source: sourceOf({ ...required, fields }), value };
    });
    const generated = await generate(`
      ${drawn.map(({ source }, i) => `export const S${i} = ${source}; export const P${i} = partial(S${i});`).join("\n")}
      export default protocol({ name: "drawn" });`);
    assertCleanC(generated);
    assertCleanTypeScript(generated);
    const functions = await importGenerated(generated);
    const names = cNames(generated.compiled);
    const typeOf = (wanted) => generated.protocol.types.find(({ name }) => name === wanted);

    // The driver's decoders print a struct. The second of each pair first reads a target and a patch from the input.
    const rows = drawn.flatMap((_, i) => {
      const [type, patch] = [typeOf(`S${i}`), typeOf(`P${i}`)];
      const read = `${visitor(type, "(*target)", names)} ${visitor(patch, "patch", names)}`;
      return [
        { type, decode: `${type.fields.length > 0 ? `drawn_s${i}_set_defaults(msg);` : ""} return 0;` },
        {
          type,
          decode: `drawn_s${i}_t *target = msg; drawn_p${i}_t patch; memset(&patch, 0xA5, sizeof patch);
            ${read} drawn_p${i}_apply(target, &patch); return 0;`,
        },
      ];
    });
    const jobs = drawn.flatMap(({ value }, i) => {
      const [type, patchType] = [typeOf(`S${i}`), typeOf(`P${i}`)];
      if (type.fields.length > 0) deepStrictEqual(flatten(type, functions[`defaultS${i}`]()), flatten(type, value));
      const patched = fc
        .sample(fc.tuple(anyValue(type), anyValue(patchType)), { seed, numRuns: 8 })
        .map(([target, patch]) => {
          const result = functions[`applyP${i}`](target, patch);
          for (const { name } of type.fields) deepStrictEqual(result[name], own(patch, name) ?? target[name]);
          const input = ["d", 2 * i + 1, 0, ...flatten(type, target), ...flatten(patchType, patch)];
          return { input, output: ["OK", ...flatten(type, result)] };
        });
      return [{ input: ["d", 2 * i, 0], output: ["OK", ...flatten(type, value)] }, ...patched];
    });
    driven(generated, rows)(jobs);
  });
}

test.run();
