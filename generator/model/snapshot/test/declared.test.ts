import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compile } from "../../../compile.ts";
import { loadDeclaration } from "../../../frontend/index.ts";
import { packagePath } from "../../../package-root.ts";
import { anyFields, EFFORT } from "../../../../testing/arbitrary.ts";
import { protocolOf } from "../../../../testing/declare.ts";
import { declarationOf } from "../../../../testing/source.ts";
import { readSnapshot } from "../read.ts";
import { writeSnapshot } from "../write.ts";

const isPosition = (key, value) => key === "at" && typeof value?.file === "string";
const withoutPositions = (protocol) =>
  JSON.parse(JSON.stringify(protocol, (key, value) => (isPosition(key, value) ? undefined : value)));
const fingerprints = (protocol) => compile(protocol, []).compiled.messages.map(({ current }) => current.fingerprint);

function assertRoundTrip(declared) {
  const { protocol, diagnostics } = readSnapshot(writeSnapshot(declared), "current.json");
  assert.equal(diagnostics, [], "A new property of the model needs its place in schemas/snapshot.schema.json.");
  assert.equal(protocol, withoutPositions(declared));
  assert.equal(fingerprints(protocol), fingerprints(declared));
}

for (const game of ["ocean", "maze"]) {
  test(`${game} comes back from its snapshot`, async () => {
    assertRoundTrip((await loadDeclaration(packagePath("dsl", game, "index.ts"))).protocol);
  });
}

for (let seed = 1; seed <= 3 * EFFORT; seed++) {
  test(`drawn protocol ${seed} comes back from its snapshot`, async () => {
    assertRoundTrip(await protocolOf(declarationOf(fc.sample(fc.noBias(anyFields(3)), { seed, numRuns: 40 }))));
  });
}

test.run();
