import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BIN, wirepact } from "../../../testing/cli.ts";
import { IMPORT_ALL } from "../../../testing/declare.ts";
import { scratch } from "../../../testing/scratch.ts";

const folder = scratch({
  "wirepact.config.json": '{ "protocols": ["lamp.ts"] }',
  "lamp.ts": `${IMPORT_ALL}export const On = message({ id: 1 });\nexport default protocol({ name: "lamp" });`,
});

test("inspect serves the config's protocols under its own host name only, and says when its port is taken", async () => {
  const child = spawn(process.execPath, [BIN, "inspect", "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const [printed] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    const [, url, port] = /^Inspecting lamp at (http:\/\/127\.0\.0\.1:(\d+)\/)/.exec(printed);
    const statusOf = async (path, host) => {
      const [response] = await once(get(url, { path, headers: { host }, agent: false }), "response");
      return response.resume().statusCode;
    };
    assert.is(await statusOf("/page.js", `localhost:${port}`), 200);
    assert.is(await statusOf("/protocols.json", `localhost.example:${port}`), 403);
    assert.is(await statusOf("/../lamp.ts", `localhost:${port}`), 404);

    const second = wirepact(folder, "inspect", "--port", port);
    assert.is(second.status, 2);
    assert.match(second.stderr, `the port ${port} is in use`);
  } finally {
    child.kill();
  }
});

test("a port that is no number is wrong use", () => {
  assert.is(wirepact(folder, "inspect", "--port", "http").status, 2);
});

test.run();
