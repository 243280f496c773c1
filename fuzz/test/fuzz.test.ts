import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../../testing/scratch.ts";
import { buildFuzzer } from "../build.ts";
import { fuzz, startingInputs } from "../run.ts";
import { TARGETS } from "../targets/index.ts";

/** The seeds, each case that once failed, and then seeded mutations up to this many executions. */
async function assertSurvives(name, runs) {
  const harness = await TARGETS[name]();
  const flags = ["-seed=1", `-runs=${runs}`, `-max_len=${harness.maxLength}`];
  const inputs = [scratch(), ...startingInputs(name, harness)];
  const { passed, executions, log } = await fuzz(buildFuzzer(harness, "quick"), flags, inputs, scratch());
  assert.ok(passed, log.replace(/^#\d+\t.*\n/gm, ""));
  assert.is(executions, runs);
  for (const file of harness.drivers) {
    for (const [, label] of readFileSync(file, "utf8").matchAll(/REACHED\("(.*?)"/g))
      assert.ok(log.includes(`reached: ${label}\n`), `no input reaches ${label}`);
  }
}

test("fuzzed decoders and bridges accept only what encodes back", () => assertSurvives("codecs", 5000));

test("a fuzzed record loads as a value that can be saved, and a save over it loads as what was saved", () =>
  assertSurvives("records", 5000));
test("fuzzed decoders of external formats accept only what encodes back", () => assertSurvives("formats", 5000));
test("fuzzed stream parsers account for each byte, however it is cut", () => assertSurvives("parsers", 2000));
test("fuzzed links keep to their roles, end each request once, and recover", () => assertSurvives("links", 5000));
test("a fuzzed server keeps its state, secrets and buffers, and ends each transfer once", () =>
  assertSurvives("services", 2000));
test("OceanBattle's brain and consoles outlast a fuzzed peer", () => assertSurvives("ocean", 500));
test("maze32's server keeps its seats and secrets from fuzzed clients", () => assertSurvives("maze", 1000));

test.run();
