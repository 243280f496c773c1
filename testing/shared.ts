import { existsSync } from "node:fs";
import { test } from "uvu";
import { packagePath } from "../generator/package-root.ts";

/** Registers a test that reads published files from the `shared` folder beside the checkout, or skips it without them. */
export function sharedTest(name: string, file: string, body: (path: string) => void | Promise<void>): void {
  const path = packagePath("..", "shared", file);
  if (existsSync(path)) return test(name, () => body(path));
  console.log(`SKIPPED: ${name} (needs ../shared/${file})`);
  test.skip(name, () => body(path));
}
