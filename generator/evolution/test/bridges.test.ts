import { test } from "uvu";
import * as assert from "uvu/assert";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { assertCleanC, assertCleanTypeScript, runC } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { compile } from "../../compile.ts";

const declared = (source) => protocolOf(`${source}\nexport default protocol({ name: "app" });`);
const releases = async (...sources) =>
  Promise.all(sources.map(async (source, i) => ({ label: `${i + 1}`, protocol: await declared(source) })));

/** Sends values of the message M from the older side, and from the current one. */
async function across(oldSource, currentSource) {
  const frozen = await releases(oldSource);
  const generated = await generate(await declared(currentSource), frozen);
  assertCleanC(generated);
  assertCleanTypeScript(generated);
  const [old, current] = [await ThreeCodecs.of(await generate(frozen[0].protocol)), await ThreeCodecs.of(generated)];
  const plain = { message: "M" };
  const bridged = { ...plain, fingerprint: generated.compiled.messages[0].bridges[0].fingerprint };
  const send = (from, writing, to, reading) => (value) => {
    const [{ code, bytes }] = from.run([{ ...writing, value }]);
    return bytes ? to.run([{ ...reading, bytes }])[0].value : code;
  };
  return { fromOld: send(old, plain, current, bridged), fromCurrent: send(current, bridged, old, plain) };
}

test("an old page's patch leaves alone a field that it has never heard of", async () => {
  const source = (more) => `
    export const Settings = record({ volume: u8.default(3), ${more} });
    export const Patch = partial(Settings);
    export const M = message({ id: 1, fields: { patch: Patch } });`;
  const { fromOld } = await across(source(""), source("bass: u8.default(9)"));
  const generated = await generate(await declared(source("bass: u8.default(9)")));
  const { applyPatch } = await importGenerated(generated);
  assert.equal(applyPatch({ volume: 1, bass: 2 }, fromOld({ patch: { volume: 7 } }).patch), { volume: 7, bass: 2 });
  runC(
    generated,
    "app_settings_t s = {1, 2}; app_patch_t p = {.volume = {true, 7}}; app_patch_apply(&s, &p); assert(s.volume == 7 && s.bass == 2);",
  );
});

test("a state keeps its meaning when another state makes its name longer, or shorter again", async () => {
  const source = (more) => `
    export const Flow = machine({
      events: { Go: {} },
      initial: "Menu",
      states: {
        Menu: { initial: "Idle", states: { Idle: {} }, on: { Go: "Play" } },
        Play: { initial: "Run", states: { Run: { on: { Go: ${more ? '"Idle"' : '"Run"'} } }, ${more} } },
      },
    });
    export const M = message({ id: 1, fields: { state: Flow.state.fallback("Run") } });`;
  const grown = await across(source(""), source("Idle: {}"));
  assert.equal(
    [grown.fromOld({ state: "Idle" }), grown.fromCurrent({ state: "PlayIdle" })],
    [{ state: "MenuIdle" }, { state: "Run" }],
  );
  const shrunk = await across(source("Idle: {}"), source(""));
  assert.equal(
    [shrunk.fromOld({ state: "MenuIdle" }), shrunk.fromOld({ state: "PlayIdle" })],
    [{ state: "Idle" }, { state: "Run" }],
  );
});

test("a string can gain its first argument", async () => {
  const source = (entry) =>
    `export const M = message({ id: 1, fields: { say: strings({ locales: ["en"], entries: { Bye: { en: "bye" }, Hi: ${entry} } }) } });`;
  const { fromOld, fromCurrent } = await across(
    source('{ en: "hi" }'),
    source('{ args: { n: u8.default(1) }, en: "hi {n}" }'),
  );
  const hi = (n) => ({ say: { kind: "Hi", value: { n } } });
  assert.equal(
    [fromOld({ say: { kind: "Hi" } }), fromCurrent(hi(1)), fromCurrent(hi(2))],
    [hi(1), { say: { kind: "Hi" } }, "UNSUPPORTED"],
  );
});

test("a default longer than a C string literal may be is filled in and compared whole", async () => {
  const source = (more) => `export const M = message({ id: 1, fields: { ${more} } });`;
  const { fromOld, fromCurrent } = await across(source(""), source('cert: text(9000).default("x".repeat(8190))'));
  const cert = "x".repeat(8190);
  assert.equal([fromOld({}), fromCurrent({ cert }), fromCurrent({ cert: `${cert}x` })], [{ cert }, {}, "UNSUPPORTED"]);
});

test("releases that share a layout but disagree on a removed field's default need `removed`", async () => {
  const source = (options) => `export const M = message({ id: 1, ${options} });`;
  const frozen = await releases(source("fields: { gain: u8.default(5) }"), source("fields: { gain: u8.default(200) }"));
  const codes = async (options) => compile(await declared(source(options)), frozen).diagnostics.map(({ code }) => code);
  assert.equal([await codes(""), await codes("removed: { gain: 7 }")], [["unclear-default"], []]);
});

test.run();
