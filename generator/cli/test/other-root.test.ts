import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { contentsOf, wirepact } from "../../../testing/cli.ts";
import { scratch } from "../../../testing/scratch.ts";

test("generating from another folder never drops the bridges to releases", () => {
  const folder = scratch({
    "p.ts":
      'import { protocol, record, u8 } from "wirepact";\nexport const R = record({ n: u8 });\nexport default protocol({ name: "app" });',
    "sub/.keep": "",
  });
  assert.is(wirepact(folder, "release", "1.0", "p.ts").status, 0);
  const before = contentsOf(folder);
  const { status, output } = wirepact(join(folder, "sub"), "generate", "../p.ts", "--out", "../generated/app");
  assert.is(status, 1);
  assert.match(output, /other-root.*1\.0/);
  assert.equal(contentsOf(folder), before);
});

test.run();
