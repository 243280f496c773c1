import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { anyValue, EFFORT } from "../../../testing/arbitrary.ts";
import { Dice } from "../../../testing/dice.ts";
import { compile } from "../../compile.ts";
import { diffProtocols } from "../diff/index.ts";
import { frozenLayouts } from "../frozen.ts";
import { Codec } from "../witness/codec.ts";
import { Author, CAREFUL, meaningIn, protocolOf } from "./histories.ts";

const PATCHED = ["struct", "partial", "union", "list", "array", "list optional", "struct optional"];

/** Each draft that an author tried, with the releases before it. A draft that `generate` accepts is released. */
function* history(seed) {
  const author = new Author(new Dice(Math.imul(seed, 2654435761)));
  const isRecord = seed % 3 === 0;
  const patched = seed % 4 === 0 ? PATCHED[seed % PATCHED.length] : undefined;
  let draft = patched ? author.patched(patched.split(" ")) : author.draft("struct", 3);
  const releases = [{ label: "1", draft, protocol: protocolOf(draft, isRecord) }];
  const edits = [];
  for (let attempt = 0; attempt < 7; attempt++) {
    const { next, edit } = author.edited(draft);
    const protocol = protocolOf(next, isRecord);
    const refusals = compile(protocol, releases).diagnostics;
    const story = `history ${seed}: ${[...edits, edit].join(", ")}. ${refusals[0]?.cause ?? ""}`;
    const step = { seed, story, isRecord, patched, protocol, refusals };
    yield { ...step, edits: [...edits, edit], draft: next, releases: [...releases] };
    if (refusals.length > 0) continue;
    draft = next;
    edits.push(edit);
    releases.push({ label: `${releases.length + 1}`, draft, protocol });
  }
}

const steps = Array.from({ length: 100 * EFFORT }, (_, index) => [...history(index + 1)]).flat();
const accepted = steps.filter(({ refusals }) => refusals.length === 0);

/** Calls back with values of each release, and what the current side reads from their bytes. */
function eachReading({ seed, protocol, releases }, check) {
  const frozen = frozenLayouts(protocol, releases);
  for (const { label, draft } of releases) {
    const { old, current, bridge } = frozen.find((layout) => layout.releases.includes(label)).comparison;
    const [writer, reader] = [new Codec(old.type), new Codec(current.type, undefined, bridge)];
    for (const value of fc.sample(anyValue(old.type), { seed, numRuns: 6 })) {
      check(draft, value, () => reader.decode(writer.encode(value)));
    }
  }
}

test("what generate accepts reads each release's values as their author meant them", () => {
  for (const step of accepted) {
    eachReading(step, (old, value, read) => {
      const meant = meaningIn(old, step.draft, value, () => {});
      deepStrictEqual(read(), meant, step.story);
    });
  }
});

test("no release's patch resets a field that it does not know", () => {
  for (const step of accepted.filter(({ isRecord }) => !isRecord)) {
    const fail = (field) => assert.unreachable(`${step.story} resets ${field}`);
    eachReading(step, (old, value) => meaningIn(old, step.draft, value, fail));
  }
});

test("diff passes exactly what generate accepts, whichever release is the older side", () => {
  for (const [index, { story, protocol, releases, refusals }] of steps.entries()) {
    const { verdict } = diffProtocols(releases[index % releases.length].protocol, protocol, releases);
    assert.is(verdict === "breaking", refusals.length > 0, story);
  }
});

test("an author who states each rename and removal is never refused", () => {
  for (const { story, edits, refusals } of steps) {
    if (edits.every((edit) => CAREFUL.includes(edit))) assert.equal(refusals, [], story);
  }
});

test("the histories meet each kind of refusal, and some run to five releases", () => {
  const codes = new Set(steps.flatMap(({ refusals }) => refusals.map(({ code }) => code)));
  assert.equal([...codes].sort(), ["ambiguous-rename", "name-reused", "no-bridge", "unclear-default"]);
  assert.ok(accepted.some(({ releases }) => releases.length >= 5));
});

test("the histories add a field inside a patch through every container", () => {
  const tried = steps.filter((step) => step.patched && !step.isRecord && step.edits.at(-1) === "add inside a patch");
  assert.equal([...new Set(tried.map(({ patched }) => patched))].sort(), PATCHED.toSorted());
});

test.run();
