import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare } from "../../../testing/declare.ts";
import { withProtocol } from "../../../testing/mistakes.ts";

test("a declaration that never ends is stopped, and spoils no later load", async () => {
  const { diagnostics } = await declare(withProtocol("while (Date.now() > 0);"));
  assert.equal(
    diagnostics.map(({ code }) => code),
    ["never-ends"],
  );
  assert.equal((await declare(withProtocol(""))).diagnostics, []);
});

test.run();
