import { test } from "uvu";
import * as assert from "uvu/assert";
import { declare } from "../../../testing/declare.ts";

test("a new record cannot take the key of a renamed one", async () => {
  const { diagnostics } = await declare(`
    export const Prefs = record({ volume: u8 }).formerly("Settings");
    export const Settings = record({ other: u8 });
    export default protocol({ name: "app" });`);
  assert.equal(
    diagnostics.map(({ code }) => code),
    ["record-name-reused"],
  );
});

test.run();
