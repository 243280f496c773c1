import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BIN, wirepact } from "../../../testing/cli.ts";
import { IMPORT_ALL } from "../../../testing/declare.ts";
import { scratch } from "../../../testing/scratch.ts";

const LAMP = `${IMPORT_ALL}export const On = message({ id: 1 });\nexport default protocol({ name: "lamp" });`;
const folder = scratch({
  "wirepact.config.json": '{ "protocols": ["lamp.ts"] }',
  "lamp.ts": LAMP,
  "plug.ts": LAMP.replace("lamp", "plug"),
  "line.txt": "01\n09\n01\n",
  "typo.txt": "01\n01 01 01 0g\n",
});

test("inspect serves the config's protocols under its own host name only, follows their edits, and says when its port is taken", async () => {
  const child = spawn(process.execPath, [BIN, "inspect", "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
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

    const newsWith = async (isWanted) => {
      for (;;) {
        const news = await (await fetch(`${url}news.json`)).json();
        if (isWanted(news)) return news;
        await setTimeout(100);
      }
    };
    const { edition } = await newsWith(() => true);
    writeFileSync(join(folder, "lamp.ts"), LAMP.replace("id: 1", "id: 0"));
    assert.is((await newsWith(({ problem }) => problem?.includes("lamp.ts:"))).edition, edition);
    writeFileSync(join(folder, "lamp.ts"), LAMP.replace("id: 1", "id: 2"));
    assert.is.not((await newsWith(({ problem }) => !problem)).edition, edition);

    const second = wirepact(folder, "inspect", "--port", port);
    assert.is(second.status, 2);
    assert.match(second.stderr, `the port ${port} is in use`);
  } finally {
    child.kill();
  }
});

test("decode --capture prints a line for each message, and says what else it met", () => {
  const { status, stdout, stderr } = wirepact(folder, "decode", "plug.ts", "--capture", "line.txt");
  assert.equal([status, stdout], [0, '{"message":"On","value":{}}\n'.repeat(2)]);
  assert.match(stderr, "#2 unknown Unknown id: WRONG_ID");
  const typo = wirepact(folder, "decode", "plug.ts", "--capture", "typo.txt");
  assert.is(typo.status, 2);
  assert.match(typo.stderr, 'typo.txt: Line 2: "0g" is not hex');
});

test("a port that is no number is wrong use", () => {
  assert.is(wirepact(folder, "inspect", "--port", "http").status, 2);
});

test.run();
