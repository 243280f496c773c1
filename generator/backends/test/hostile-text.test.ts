import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readChecked } from "../../cli/releases/read.ts";
import { compile } from "../../compile.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { assertCleanC, buildProgram, run } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate, importGenerated } from "../../../testing/generated.ts";
import { render } from "../index.ts";

const HOSTILE = 'EVIL" */ ??/\n#error \\x41 %s%n $ENV @d@;\n```\n<img src=x>|[a](b) `\u202e\u2028é1\\';
const QUOTED = JSON.stringify(HOSTILE);
const DOC = "/** EVIL %% --> <img src=x> ``` ${a} ??/ */";

const declaration = (fields, more = "") => `
  ${DOC} export const Key = enumeration(["A", "B"]);
  ${DOC} export const Names = table(Key, text(99), { A: ${QUOTED}, B: "" });
  ${DOC} export const Saved = record({ ${DOC} name: text(99).default(${QUOTED}) });
  ${DOC} export const Hello = message({ id: 1, from: "page", to: "device", fields: { ${fields} }, ${more} });
  ${DOC} export const Door = machine({
    context: { key: Key.default("A"), n: u8.default(0) },
    events: { Hello },
    initial: "Shut",
    states: {
      ${DOC} Shut: { on: { Hello: { target: "Open", guard: ({ context }) => context.key === "A" || context.n % 2 < 1 } } },
      Open: { after: { 5: "Shut" } },
    },
  });
  ${DOC} export default protocol({ name: "app", roles: ["device", "page"], transports: ["packet"] });`;

const earlier = await protocolOf(declaration("key: Key, gone: u8.ignorable().default(1)"));
const generated = await generate(
  declaration(`key: Key, name: text(99).default(${QUOTED}).ignorable()`, "removed: { gone: 1 }"),
  [{ label: "1.0", protocol: earlier }],
);

test("a text is the same bytes in a C literal and in TypeScript, even with trigraphs on", async () => {
  assertCleanC(generated);
  const main = `#include <stdio.h>
    #include "app.h"
    int main(void) {
      app_saved_t saved;
      app_saved_set_defaults(&saved);
      printf("%s%s", saved.name, app_names(APP_KEY_A));
    }`;
  assert.is(run(buildProgram(generated, main, ["-trigraphs"])), HOSTILE + HOSTILE);
  const module = await importGenerated(generated);
  assert.equal([module.defaultSaved().name, module.Names.A], [HOSTILE, HOSTILE]);
});

test("text makes no markup in the generated README, nor in its Mermaid diagram", () => {
  const readme = readFileSync(join(generated.folder, "README.md"), "utf8");
  const [, diagram] = /^```mermaid\nstateDiagram-v2\n([^]*?)^```$/m.exec(readme);
  assert.match(diagram, /--> s\d+: Hello #91;.*#37;/);
  assert.not.match(diagram.replace(/#\d+;|-->|\[\*\]|state "\w+"/g, ""), /EVIL|[<>"%;#|[\]`]/);

  const outsideCode = readme.replace(/^```\w+$[^]*?^```$/gm, "").replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  assert.match(outsideCode, "EVIL");
  for (const markup of ["<img", "](b)", "`", "\n#error"]) assert.not.match(outsideCode, markup);
});

test("text in a snapshot is refused, or stays out of the code that is generated from it", async () => {
  const snapshot = writeSnapshot(earlier);
  const strings = [...new Set(snapshot.match(/"(?:[^"\\]|\\.)*"/g))];
  let refusals = 0;
  for (const string of strings) {
    const { protocol } = await readChecked(snapshot.replaceAll(string, JSON.stringify("x*/\nINJECTED")), "1.0.json");
    const bridged = protocol && compile(generated.protocol, [{ label: "1.0", protocol }]);
    if (!bridged) refusals++;
    if (!bridged || bridged.diagnostics.length > 0) continue;
    for (const [path, text] of render(bridged.compiled).files)
      assert.not.match(text, /^INJECTED/m, `${string} in ${path}`);
  }
  assert.ok(refusals > 0 && refusals < strings.length);
});

test.run();
