// The budgets are the peers' sizes, as `npm run bench` measures them, so that this test needs no peer installed.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { linkedSize } from "../c/flash.ts";
import * as c from "../c/subject.ts";
import * as typescript from "../typescript/bundle.ts";

/** nanopb 0.4.7 in its smallest build, under clang 14. */
const NANOPB_FLASH = 7006;
/** pbf 5.2.1, minified and gzipped. */
const PBF_BUNDLE = 3213;

const all = linkedSize(c.wirepact(), "clang");

test("the five messages take at most half of nanopb's flash on an rv32imac", () => {
  assert.ok(all.flash > 0 && all.flash <= NANOPB_FLASH / 2, `they take ${all.flash} bytes`);
});

test("they take no static RAM", () => {
  assert.is(all.ram, 0);
});

test("firmware that uses one small message pays for that one alone", () => {
  const { flash } = linkedSize(c.wirepact(), "clang", ["Fire"]);
  assert.ok(flash > 0 && flash < 200, `it takes ${flash} bytes`);
});

test("their bundle is smaller than pbf's", () => {
  const size = typescript.bundleSize(typescript.wirepact());
  assert.ok(size < PBF_BUNDLE, `it is ${size} bytes`);
});

test.run();
