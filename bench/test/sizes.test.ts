import { test } from "uvu";
import * as assert from "uvu/assert";
import { measure } from "../c/index.ts";
import { baseline, wirepact } from "../c/subjects.ts";
import { meanRatio } from "../report.ts";
import { benchSizes } from "../sizes.ts";
import { workload } from "../workloads/index.ts";

for (const { what, found, met } of (await benchSizes()).targets) test(what, () => assert.ok(met, `it is ${found}`));

test("five: the C takes no more instructions than the baseline, by geometric mean", async () => {
  const five = await workload("five");
  const ratio = meanRatio(measure(wirepact(five), five), measure(baseline(), five));
  assert.ok(ratio > 0.5 && ratio <= 1, `it takes ${ratio} times as many`);
});

test.run();
