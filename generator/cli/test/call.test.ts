import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WebSocketServer } from "ws";
import { BIN, wirepact } from "../../../testing/cli.ts";
import { scratch } from "../../../testing/scratch.ts";
import { loadSnapshot } from "../load.ts";
import { main } from "../main.ts";
import { exportsOf } from "../module.ts";

const source = (more = "") => `
import { int, list, message, protocol, struct, synced, text, transfer, u64, u8 } from "wirepact";
export const Zone = struct({ level: int(0, 100), name: text(8).default("") });
export const State = struct({ serial: u64, zones: list(Zone, 4), ${more} });
export const Done = message({ id: 1, from: "device" });
export const SignIn = message({ id: 2, from: "guest", to: "device", fields: { pin: u8 }, reply: Done, error: text(9) });
export const Note = message({ id: 3, from: ["guest", "admin"], to: "device", fields: { line: text(20) } });
export const Fetch = message({ id: 4, from: "admin", to: "device", reply: Done });
export const Log = message({ id: 5, from: "device", to: ["guest", "admin"], fields: { line: text(20) } });
export const Zones = synced({ id: 6, state: State, owner: "device", writers: "admin" });
export const Image = transfer({ id: 7, from: "admin", to: "device", maxBytes: 99999, evenOnMismatch: true });
export const Backup = transfer({ id: 8, from: "device", to: "admin", header: { day: u8 }, maxBytes: 99999 });
export default protocol({
  name: "pump", roles: ["guest", "admin", "device"], transports: ["websocket", "serial"], heartbeat: { everyMs: 5000, missed: 9 },
});`;
const root = scratch({ "pump.ts": source(), "other.ts": source("more: u8") });
wirepact(root, "generate", "pump.ts");
// A snapshot loads in a fraction of a declaration's time.
const SNAPSHOT = "schemas/pump/current.json";
const pump = await exportsOf((await loadSnapshot(join(root, SNAPSHOT))).compiled);
const IMAGE = randomBytes(70000);
writeFileSync(join(root, "image.bin"), IMAGE);

/** Runs in this process, since the device must go on meanwhile, and a process for each call is slow. */
async function run(...args) {
  const [{ log, error }, { exitCode }] = [console, process];
  const outcome = { status: 0, stderr: "", printed: [] };
  console.log = (line) => outcome.printed.push(JSON.parse(line));
  console.error = (line) => (outcome.stderr += line);
  process.exitCode = 0;
  try {
    await main(["call", ...args.map((arg) => (/^(got\d|never|.*\.(json|ts|bin))$/.test(arg) ? join(root, arg) : arg))]);
    return { ...outcome, status: process.exitCode };
  } finally {
    Object.assign(console, { log, error });
    process.exitCode = exitCode;
  }
}

const withDevice = (name, body, declare = test) =>
  declare(name, async () => {
    const heard = [];
    const zones = [10, 20].map((level) => ({ level, name: "z" }));
    const device = pump.createServer(pump.deviceRole, {
      synced: { Zones: { initial: { serial: 1n, zones } } },
      on: {
        SignIn({ pin }, link) {
          if (pin !== 7) throw pump.fail("wrong pin");
          link.assignRole("admin");
          return {};
        },
        Note: ({ line }, link) => (heard.push(line), link.send.Log({ line })),
        Fetch: (_, link) => (heard.push(link.transfer.Backup({ day: 3 }, IMAGE)), {}),
        Image: async (_, bytes) => heard.push(await buffer(bytes)),
      },
    });
    const sockets = new WebSocketServer({ host: "127.0.0.1", port: 0, path: "/ws" });
    sockets.on("connection", (socket, { headers }) => device.accept(socket, headers.cookie ?? "guest"));
    const bridge = createServer((socket) => pump.connectStream(device.createLink(), socket).catch(() => {}));
    await Promise.all([once(sockets, "listening"), once(bridge.listen(0, "127.0.0.1"), "listening")]);
    const [host, serial] = [`127.0.0.1:${sockets.address().port}`, `tcp://127.0.0.1:${bridge.address().port}`];
    try {
      await body({ device, heard, host, serial, call: (...args) => run(SNAPSHOT, ...args) });
    } finally {
      for (const each of [device, sockets, bridge]) each.close();
    }
  });

const ADMIN = ["--header", "Cookie: admin"];

withDevice("steps run in order, and a write changes only what it names", async ({ host, call, heard }) => {
  const edit = '{"serial": 9007199254740993, "zones": {"1": {"level": 5}}}';
  const state = { serial: "9007199254740993", zones: [10, 5].map((level) => ({ level, name: "z" })) };
  assert.equal(await call(host, "SignIn", '{"pin": 7}', "Zones", edit, "Note", '{"line": "last"}'), {
    status: 0,
    stderr: "",
    printed: [{}, state],
  });
  assert.equal(heard, ["last"]);
});

withDevice("a file crosses each way, on either transport", async ({ host, serial, call, heard }) => {
  for (const [at, way] of [[host, ...ADMIN], [serial]].entries()) {
    assert.equal(await call(...way, "Image", "--file", "image.bin"), { status: 0, stderr: "", printed: [] });
    assert.ok(IMAGE.equals(heard.pop()));
    assert.equal((await call(...way, "Fetch", "Backup", "--out", `got${at}`)).printed, [{}, { day: 3 }]);
    assert.ok(IMAGE.equals(readFileSync(join(root, `got${at}`))));
    await heard.pop();
  }
  assert.not.match(readdirSync(root).join(), ".tmp");
  assert.is((await call(serial, "Note", '{"line": "wired"}')).status, 0);
  assert.equal(heard, ["wired"]);
});

// A new terminal echoes and edits lines, as a port does until it is set up.
const TERMINAL = `import os, pty, select
main, port = pty.openpty()
os.write(2, os.ttyname(port).encode())
while True:
    source = select.select([0, main], [], [])[0][0]
    os.write(main if source == 0 else 1, os.read(source, 256))`;

withDevice(
  "every byte crosses a terminal's port",
  async ({ device, call, heard }) => {
    const cable = spawn("python3", ["-c", TERMINAL]);
    try {
      const port = String(await once(cable.stderr, "data"));
      const stream = Duplex.from({ readable: cable.stdout, writable: cable.stdin }).on("error", () => {});
      pump.connectStream(device.createLink(), stream).catch(() => {});
      const outcome = await call(port, "Image", "--file", "image.bin", "Note", '{"line": "last"}', "--baud", "921600");
      assert.equal(outcome, { status: 0, stderr: "", printed: [] });
      assert.equal([IMAGE.equals(heard[0]), heard[1]], [true, "last"]);
    } finally {
      cable.kill();
    }
  },
  spawnSync("python3", ["-c", "import pty"]).status === 0 ? test : test.skip,
);

withDevice("--listen prints states and messages, and fails when the device goes", async ({ host, device }) => {
  const child = spawn(process.execPath, [
    BIN,
    "call",
    join(root, SNAPSHOT),
    `http://${host}`,
    "--listen",
    "Note",
    '{"line": "echo"}',
  ]);
  let seen = "";
  child.stdout.on("data", (chunk) => (seen += chunk));
  const until = async (word) => {
    while (!seen.includes(word)) await once(child.stdout, "data");
  };
  await until("echo");
  await until("Zones");
  device.synced.Zones.update((draft) => void (draft.zones = []));
  await until("[]");
  device.close();
  assert.equal(await once(child, "exit"), [1, null]);
  assert.equal(
    seen
      .trim()
      .split("\n")
      .filter((line) => !line.includes("level"))
      .map(JSON.parse),
    [
      { message: "Log", value: { line: "echo" } },
      { message: "Zones", value: { serial: "1", zones: [] } },
    ],
  );
});

withDevice("each failure names its cause", async ({ host, call }) => {
  for (const [args, status, expected] of [
    [[host, "SignIn", '{"pin": 1}'], 1, 'SignIn: FAILED: "wrong pin"'],
    [[host, "Zones", '{"serial": 2}'], 1, "takes the role admin, and this client is guest"],
    [[host, ...ADMIN, "Zones", '{"zones": {"2": {}}}'], 1, "at zones[2]: no such item; there are 2"],
    [[`ws://${host}/nowhere`, "Zones"], 1, "Unexpected server response: 400"],
    [[host, ...ADMIN, "Backup", "--out", "never", "--timeout", "0.5"], 1, "timed out after 0.5 s"],
  ]) {
    const outcome = await call(...args);
    assert.match(outcome.stderr, expected);
    assert.is(outcome.status, status);
  }
});

withDevice("on a mismatch, only what is declared for one passes", async ({ host, heard }) => {
  assert.match((await run("other.ts", host, "Zones")).stderr, "differ in Zones");
  assert.is((await run("other.ts", host, ...ADMIN, "Image", "--file", "image.bin")).status, 0);
  assert.ok(IMAGE.equals(heard.pop()));
});

test("wrong use is refused before anything is opened", () => {
  for (const [args, status, expected] of [
    [["Zoness"], 2, "Did you mean Zones?"],
    [["Note", '{"line": 1}'], 1, "at line: expected text"],
    [["Image"], 2, "--file to send"],
    [["Backup", "--out", "image.bin"], 2, "already there"],
    [["Zones"], 2, "there is no serial port at ./absent"],
  ]) {
    const outcome = wirepact(root, "call", SNAPSHOT, "./absent", ...args);
    assert.match(outcome.stderr, expected);
    assert.is(outcome.status, status);
  }
});

test.run();
