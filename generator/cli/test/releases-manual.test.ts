import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packagePath } from "../../package-root.ts";
import { contentsOf, wirepact } from "../../../testing/cli.ts";
import { runC } from "../../../testing/compilers.ts";
import { importGenerated } from "../../../testing/generated.ts";
import { patched, sessionOf } from "../../../testing/manual.ts";
import { scratch, writeFiles } from "../../../testing/scratch.ts";
import { toHex } from "../values.ts";

test("the thermostat of docs/guides/releases.md goes through three releases, and the third reads what the first stored", async () => {
  const [example] = /^## A thermostat[^]*?^## /m.exec(readFileSync(packagePath("docs/guides/releases.md"), "utf8"));
  const root = scratch();
  const output = { folder: join(root, "generated/thermostat"), protocol: { name: "thermostat" } };
  // A module is loaded once for each path.
  const load = () => importGenerated({ folder: scratch(contentsOf(output.folder)) });
  let source, stored;

  const steps = {
    json: (body) => writeFiles(root, { "wirepact.config.json": body }),
    ts: (body) => writeFiles(root, { "thermostat.ts": (source = body) }),
    diff: (body) => steps.ts(patched(source, body)),
    async console(body) {
      for (const { args, printed } of sessionOf(body)) {
        const { output: found, status } = wirepact(root, ...args);
        assert.is(found.replaceAll(sep, "/"), printed);
        assert.is(status, printed.includes("breaking") ? 1 : 0);
      }
      if (stored) return;
      stored = (await load()).encodeSettings({ mode: "Heat", temp: 32 });
      assert.match(example, `as \`${toHex(stored)}\``);
      runC(
        output,
        `thermostat_settings_t settings = {THERMOSTAT_MODE_HEAT, 32}; uint8_t out[THERMOSTAT_SETTINGS_MAX_SIZE], want[] = {${stored}}; size_t len;
        assert(!thermostat_settings_encode(&settings, out, sizeof out, &len) && len == sizeof want && !memcmp(out, want, len));`,
      );
    },
    c(body) {
      assert.match(body, `{${toHex(stored).replace(/\w+/g, "0x$&").replaceAll(" ", ", ")}}`);
      runC(output, body);
    },
    async js(body) {
      const [call, result] = body.split("; // ");
      const run = new Function("decodeSettings", "stored", `return [${call}, ${result}];`);
      assert.equal(...run((await load()).decodeSettings, stored));
    },
  };
  const blocks = [...example.matchAll(/^```(\w+)\n([^]*?)^```/gm)];
  assert.equal(new Set(blocks.map(([, language]) => language)), new Set(Object.keys(steps)));
  for (const [, language, body] of blocks) await steps[language](body);
  assert.is(wirepact(root, "check").status, 0);
});

test.run();
