import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertCleanC, assertCleanTypeScript } from "../../../../testing/compilers.ts";
import { protocolOf } from "../../../../testing/declare.ts";
import { generate } from "../../../../testing/generated.ts";
import { scratch } from "../../../../testing/scratch.ts";
import { declarationOf } from "../declaration.ts";
import { parseDbc } from "../parse.ts";
import { assertAgreement, cantoolsFrames } from "./cantools.ts";
import { drawnDbc } from "./drawn.ts";

for (let seed = 1; seed <= (process.env.THOROUGH ? 20 : 1); seed++) {
  test(`C and TypeScript agree with cantools on every signal of drawn file ${seed}, in both directions`, async () => {
    const dbc = drawnDbc(seed, 40);
    const { text, notes } = declarationOf(parseDbc(dbc), "drawn.dbc");
    assert.equal(
      notes.filter((note) => !note.text.startsWith("Names for the values")),
      [],
    );
    if (seed === 1) {
      for (const part of ["when(", "from:", '"motorola"', "f32", "f64", "64.at", "step: -", "signed: true"])
        assert.match(text, part);
      for (const part of [/ m\d+M /, "SG_MUL_VAL_", '"Page ', ": 64 A", "BO_ 2147483"]) assert.match(dbc, part);
    }
    const generated = await generate(await protocolOf({ "protocol.ts": text }));
    const frames = cantoolsFrames(join(scratch({ "drawn.dbc": Buffer.from(dbc, "latin1") }), "drawn.dbc"), 20);
    assert.ok((await assertAgreement(generated, frames)) > 2000);
    if (!process.env.THOROUGH) return;
    assertCleanC(generated);
    assertCleanTypeScript(generated);
  });
}

test.run();
