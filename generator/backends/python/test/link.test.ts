import { test } from "uvu";
import * as assert from "uvu/assert";
import { generate, importGenerated } from "../../../../testing/generated.ts";
import { writePython } from "../../../../testing/python.ts";
import { packagePath } from "../../../package-root.ts";
import { onCable, onWebSocket, rig } from "./rig.ts";
import { PYTEST, runTool } from "./tools.ts";

test("the client passes test_link.py, against a device in TypeScript", async () => {
  const [foreign, older] = [await generate(rig(0)), await generate(rig(1))];
  const same = await generate(rig(2), [{ label: "1", protocol: older.protocol }]);
  const newer = await generate(rig(3), [{ label: "2", protocol: same.protocol }]);
  const device = await importGenerated(same);
  const devices = {
    WEBSOCKET: await onWebSocket(device),
    CABLE: await onCable(device, 0),
    NOISY: await onCable(device, 10),
    FOREIGN: await onWebSocket(await importGenerated(foreign)),
    OLDER: await onCable(await importGenerated(older), 0),
    NEWER: await onWebSocket(await importGenerated(newer)),
  };
  const env = Object.fromEntries(Object.entries(devices).map(([name, { address }]) => [name, address]));
  try {
    const file = packagePath("generator/backends/python/test/test_link.py");
    const folder = writePython(same.compiled);
    assert.match(await runTool(folder, [...PYTEST, file], { ...env, PYTHONDONTWRITEBYTECODE: "1" }), /\d\d passed in/);
  } finally {
    for (const { stop } of Object.values(devices)) stop();
  }
});

test.run();
