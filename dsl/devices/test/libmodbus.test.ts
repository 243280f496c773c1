import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildProgram, run, SANITIZERS } from "../../../testing/compilers.ts";
import { generateDevice } from "./load.ts";

test("the generated Modbus code serves libmodbus and is served by it, over a pseudo-terminal", async () => {
  const main = readFileSync(new URL("libmodbus.c", import.meta.url), "utf8");
  const program = buildProgram(await generateDevice("modbus-rtu"), main, [
    ...SANITIZERS,
    "-Wl,--no-as-needed",
    "-lmodbus",
  ]);
  assert.is(run(program), "wrote 3 at 5\nread 3: 1000 to 3000\ncoils 0100000010000000\nIllegalDataAddress\n");
});

test.run();
