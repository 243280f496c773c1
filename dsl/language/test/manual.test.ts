import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../../generator/package-root.ts";
import { protocolOf } from "../../../testing/declare.ts";

test("the examples in docs/reference/language.md make one valid protocol", async () => {
  const blocks = [...readFileSync(packagePath("docs/reference/language.md"), "utf8").matchAll(/```ts\n(.*?)```/gs)];
  const source = `import { array, type AnyType } from "wirepact";\n${blocks.map(([, code]) => code).join("\n")}`;
  const { messages } = await protocolOf({ "protocol.ts": source });
  assert.equal(
    messages.map(({ name }) => name),
    ["SetMode", "History", "Alarm"],
  );
});

test.run();
