import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fromJson } from "../../model/values.ts";
import { ThreeCodecs } from "../../../testing/codecs.ts";
import { MIPS, NATIVE } from "../../../testing/compilers.ts";
import { protocolOf } from "../../../testing/declare.ts";
import { generate } from "../../../testing/generated.ts";
import { sharedTest } from "../../../testing/shared.ts";

const bytesOf = (hex) => new Uint8Array(Buffer.from(hex, "hex"));

async function assertVectorsPass(path, processor) {
  const protocol = await protocolOf({ "protocol.ts": readFileSync(path.replace(/json$/, "ts"), "utf8") });
  const codecs = await ThreeCodecs.of(await generate(protocol), processor);
  const { cases } = JSON.parse(readFileSync(path, "utf8"));
  assert.ok(cases.length > 0);
  for (const { message, value: json, hex, refused } of cases) {
    const value = fromJson(protocol.messages.find(({ name }) => name === message).type, json);
    const jobs = [{ message, value }, ...[hex, ...refused].map((each) => ({ message, bytes: bytesOf(each) }))];
    const [encoded, decoded, ...refusals] = codecs.run(jobs);
    deepStrictEqual(encoded.bytes, bytesOf(hex));
    deepStrictEqual(decoded.value, value);
    refusals.forEach(({ code }, i) => assert.is.not(code, "OK", `${message} accepted ${refused[i]}`));
  }
}

sharedTest("an independent codec's vectors pass in C and TypeScript", "vectors/wire.json", (path) =>
  assertVectorsPass(path, NATIVE),
);
sharedTest("they also pass in 32-bit big-endian C", "vectors/wire.json", (path) => assertVectorsPass(path, MIPS));

test.run();
