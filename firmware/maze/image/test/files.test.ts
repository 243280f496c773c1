import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../../../../testing/scratch.ts";
import { compress, problemsOf, writeFolder } from "../files.ts";

test("a build replaces the files of the last one, and leaves others alone", () => {
  const folder = scratch({ "game.0000000000.js.gz": "old", "index.html.gz": "old", "notes.txt": "mine" });
  writeFolder(folder, compress(new Map([["index.html", Buffer.from("Ёж")]])));
  assert.equal(readdirSync(folder).sort(), ["index.html.gz", "notes.txt"]);
  assert.is(gunzipSync(readFileSync(join(folder, "index.html.gz"))).toString(), "Ёж");
});

test("the budget of 1.5 MiB counts compressed bytes", () => {
  const size = 1.5 * 2 ** 20;
  const noise = createHash("shake128", { outputLength: size }).digest();
  assert.equal(problemsOf(compress(new Map([["a.png", new Uint8Array(2 * size)]]))), []);
  assert.match(problemsOf(compress(new Map([["a.png", noise]])))[0], "may take 1572864");
});

test.run();
