import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare, protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { inVersion1 } from "../../../testing/records.ts";
import { compile } from "../../compile.ts";
import { diffProtocols } from "../diff/index.ts";

const whole = (source) =>
  source.includes("export default") ? source : `${source}\nexport default protocol({ name: "app" });`;
const stored = (fields, removed = "") => `export const R = record({ ${fields} }, { removed: { ${removed} } });`;
const sent = (fields, removed = "") =>
  `export const M = message({ id: 1, fields: { ${fields} }, removed: { ${removed} } });`;

/** Some releases, labelled 1, 2 and so on, with the last source as the current declaration. */
async function history(...sources) {
  const protocols = [];
  for (const source of sources) protocols.push(await protocolOf(whole(source)));
  const current = protocols.pop();
  return { current, releases: protocols.map((protocol, i) => ({ label: `${i + 1}`, protocol })) };
}

/** What `generate` says, which `diff` must agree with against the newest release. */
function refusals({ current, releases }) {
  const { diagnostics } = compile(current, releases);
  assert.is(diffProtocols(releases.at(-1).protocol, current, releases).verdict === "breaking", diagnostics.length > 0);
  return diagnostics.map(({ code, cause, fix }) => `${code}: ${cause} ${fix}`).join("\n");
}

const refusalsOf = async (...sources) => refusals(await history(...sources));

/** What the current code loads from the record R as the first release saved it. */
async function loaded({ current, releases }, value) {
  const [old, now] = [await generate(releases[0].protocol), await generate(current, releases)];
  return (await importGenerated(now)).decodeR((await importGenerated(old)).encodeR(value));
}

test("a record's field may turn into a type that is stored alike, unless version 1 stored it", async () => {
  const [before, after] = ["a: u8, b: f32, c: array(u8, 2)", "a: optional(u16), b: f64, c: list(u16, 3)"].map(
    (fields) => stored(fields),
  );
  const { current, releases } = await history(before, after);
  assert.is(refusals({ current, releases }), "");
  assert.equal(await loaded({ current, releases }, { a: 1, b: 0.5, c: [2, 3] }), { a: 1, b: 0.5, c: [2, 3] });
  const packed = [{ label: "1", protocol: inVersion1(releases[0].protocol) }];
  for (const refused of [refusals({ current, releases: packed }), await refusalsOf(after, before)])
    assert.is(refused.match(/no-bridge/g).length, 3);
});

test("a field that comes or goes inside what a patch replaces is refused, through every container", async () => {
  const containers = [
    "S",
    "array(S, 2)",
    "list(S, 2)",
    "union({ A: S, B: null })",
    "list(optional(S), 2)",
    "struct({ s: S })",
  ];
  const source = (fields, removed = "") => `const S = struct({ on: bool, ${fields} }, { removed: { ${removed} } });
    ${containers.map((type, i) => `export const M${i} = message({ id: ${i + 1}, fields: { p: partial(struct({ x: ${type} })) } });`).join("\n")}`;
  const [without, withField] = [source(""), source("warmth: u8.default(127).ignorable()")];
  assert.is((await refusalsOf(without, withField)).match(/warmth is new inside x.* would reset it/g).length, 6);
  assert.is((await refusalsOf(withField, without)).match(/warmth was removed inside x/g).length, 6);
  assert.is(await refusalsOf(withField, source("", "warmth: 0")), "");
});

test("a member that goes while another comes is refused, until it is said to be renamed or removed", async () => {
  const mode = (member, modifier = "") => stored(`mode: enumeration(["Off", "${member}"]).fallback("Off")${modifier}`);
  assert.match(
    await refusalsOf(mode("Heat"), mode("Heating")),
    /formerly\(\{ Heating: "Heat" \}\).*\n.*removed\("Heat"\)/,
  );
  const read = async (modifier) => loaded(await history(mode("Heat"), mode("Heating", modifier)), { mode: "Heat" });
  assert.equal(await read('.formerly({ Heating: "Heat" })'), { mode: "Heating" });
  assert.equal(await read('.removed("Heat")'), { mode: "Off" });
});

test("so is a string, a state, and a message's field that may have been renamed or moved", async () => {
  const source = (name, string = "", state = "") => `
    const Say = strings({ locales: ["en"], entries: { Hi: { en: "hi" }, ${name}: { en: "x" } } });
    export const Flow = machine({ events: { Go: {} }, initial: "Hi", states: { Hi: { on: { Go: "${name}" } }, ${name}: {} } });
    ${sent(`say: Say.fallback({ kind: "Hi" })${string}, state: Flow.state.fallback("Hi")${state}`)}`;
  assert.match(await refusalsOf(source("Bye"), source("Ciao")), /string Bye is gone[^]*member Bye is gone/);
  assert.is(await refusalsOf(source("Bye"), source("Ciao", '.removed("Bye")', '.removed("Bye")')), "");

  const gain = sent("gain: u8.default(1), mix: struct({ on: bool })");
  assert.match(await refusalsOf(gain, gain.replace("gain", "level")), "It may have become level");
  assert.match(await refusalsOf(gain, sent("mix: struct({ on: bool, gain: u8.default(1) })")), "moved to mix.gain");
  assert.is(await refusalsOf(gain, sent("level: u8.default(1), mix: struct({ on: bool })", "gain: 1")), "");
});

test("swapped or merged names are refused, also where the fingerprint stays the same", async () => {
  const old = stored("low: u8, high: u8");
  const [low, high] = ['low: u8.formerly("high")', 'high: u8.formerly("low")'];
  assert.match(
    await refusalsOf(old, stored(`${high}, ${low}`)),
    /^ambiguous-rename: R.low .*\nambiguous-rename: R.high/,
  );
  const same = await history(old, stored(`${low}, ${high}`));
  assert.match(refusals(same), "ambiguous-rename");
  assert.is(diffProtocols(same.releases[0].protocol, same.current).verdict, "breaking");

  const mode = (members, modifier = "") => stored(`mode: enumeration(["Off", ${members}]).fallback("Off")${modifier}`);
  const merged = mode('"Heat"', '.formerly({ Heat: "Warm" })');
  assert.match(await refusalsOf(mode('"Heat", "Warm"'), merged), "has both Warm and Heat");
});

test("a name may be handed on in a message, through later releases too, but not in a record", async () => {
  const shifted = 'b: u8.formerly("a"), a: u8.default(0)';
  assert.is(await refusalsOf(sent("a: u8"), sent(shifted), sent(`${shifted}, c: optional(u8)`)), "");
  assert.match(await refusalsOf(stored("a: u8"), stored(shifted)), /^name-reused: .* now called b/);
  assert.is(await refusalsOf(stored("a: u8"), stored(shifted), stored(shifted)), "");
});

test("a modifier where it can never take effect is a diagnostic", async () => {
  const { diagnostics } = await declare(
    whole(`const Level = u8.ignorable();
    ${sent(`a: list(u16.ignorable(), 2), b: array(u16.formerly("x"), 2), c: union({ A: u16.ignorable() }),
      d: bool.fallback(true), e: optional(struct({ x: u8 }).fallback({ x: 1 })), level: Level, levels: list(Level, 2)`)}`),
  );
  assert.equal(
    diagnostics.map(({ code, cause }) => `${code} ${cause.split(" ")[0]}`).sort(),
    ["fallback", "fallback", "formerly", "ignorable", "ignorable"].map((name) => `ignored-modifier .${name}()`),
  );
});

test("a name that a release removed cannot come back, unless it is said to mean the same", async () => {
  const past = [stored("timeout: u32"), stored("", "timeout: 0")];
  const back = "timeout: u32.default(30000)";
  const again = await history(...past, stored(back));
  assert.match(refusals(again), /^name-reused: The name timeout had a meaning in release 1, which release 2 removed/);
  again.releases[0].retired = ["R"];
  assert.match(refusals(again), "name-reused", "the layout is back, so retiring it leaves the stored value in use");

  assert.match(await refusalsOf(past[0], stored(back, "timeout: 0")), /^not-removed: .* release 1/);
  const renamed = await history(...past, stored("timeoutMs: u32.default(30000)", "timeout: 0"));
  assert.equal(await loaded(renamed, { timeout: 45 }), { timeoutMs: 30000 });
  const same = await history(...past, stored(`${back}.formerly("timeout")`));
  assert.equal(await loaded(same, { timeout: 45 }), { timeout: 45 });
});

test("labels with no order among them show a removal only where a release states it", async () => {
  const relabelled = ({ current, releases }) => ({
    current,
    releases: releases.map((each, i) => ({ ...each, label: ["1.0", "beta"][i] })),
  });
  const gain = sent("gain: u8.default(1)");
  const silent = await history(gain, sent(""), gain);
  assert.match(refusals(silent), "name-reused");
  assert.is(refusals(relabelled(silent)), "");
  assert.match(refusals(relabelled(await history(gain, sent("", "gain: 1"), gain))), "name-reused");
});

test("diff fails on whatever generate refuses, though the older side is not at fault", async () => {
  const gain = (value) => sent(`gain: u8.default(${value})`);
  assert.match(await refusalsOf(gain(1), gain(2), sent("")), /^unclear-default/);
  assert.match(await refusalsOf(stored("a: u8"), stored('b: u8.formerly("a")'), stored("b: u8")), "release 1");

  const linked = (fields, options) => `${sent(fields)} export default protocol({ name: "app", ${options} });`;
  const packets = (fields, size) => linked(fields, `transports: ["packet"], maxSize: ${size}`);
  assert.match(await refusalsOf(packets("a: u64.default(0n)", 20), packets("", 12)), /^packet-too-large/);
  const over = (transport) => linked("", `transports: ["${transport}"]`);
  assert.match(await refusalsOf(over("serial"), over("websocket")), /^no-common-transport/);
});

test("the advice to retire says what it costs", async () => {
  const source = (fields, more = "") =>
    `${fields ? sent(fields) : ""} ${more} export default protocol({ name: "app", transports: ["websocket"] });`;
  const advice = async (...sources) => {
    const { current, releases } = await history(source("n: u8"), ...sources);
    const way = diffProtocols(releases[0].protocol, current, releases).sections[0].findings[0].waysOut.at(-1);
    assert.match(refusals({ current, releases }), way);
    return way;
  };
  assert.match(await advice(source("n: bool")), /retire 1 --only M.* stops at mismatch, and no message at all passes/);
  const upload = "export const Upload = message({ id: 2, evenOnMismatch: true });";
  assert.match(await advice(source("n: bool", upload)), "only evenOnMismatch messages pass");
  assert.match(await advice(source("")), "loses only what is retired");
});

test.run();
