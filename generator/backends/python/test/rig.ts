// A protocol in three releases, and its device in TypeScript, for test_link.py.
import { once } from "node:events";
import { createServer as createTcpServer } from "node:net";
import { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { Dice } from "../../../../testing/dice.ts";

/** Release 2 is Python's. Release 3 can bridge to it, and release 0 cannot. */
export const rig = (release) => `
  const [up, down] = [{ from: ["host", "admin"], to: "device" }, { from: "device", to: ["host", "admin"] }] as const;
  export const Denial = enumeration(["No", "Never"]);
  export const Mode = enumeration(["Slow", "Fast"${release > 2 ? ', "Turbo"' : ""}]);
  export const Step = struct({ from: u8, gain: optional(f32), ${release > 2 ? "mark: u8.default(0).ignorable()" : ""} });
  export const Cue = union({ Never: null, At: u16, After: Step });
  export const State = struct({
    level: int(0, 100), steps: list(Step, 4), levels: list(u8, 3), pair: array(Cue, 2), next: optional(Step),
    grid: list(list(optional(u8), 2), 2), key: text(8).writeOnly(),
  });
  export const Plan = synced({ id: 1, state: State, owner: "device", writers: ["host", "admin"], error: Denial });
  export const Text = message({ id: 2, ...down, fields: { text: text(3000) ${release === 0 ? ", more: u8" : ""} } });
  export const Do = message({ id: 3, ...up, fields: { what: text(3000) }, reply: Text, error: Denial });
  export const Tick = message({ id: 4, ...down, fields: { n: u16 ${release > 1 ? ", mode: Mode.default('Slow')" : ""} } });
  export const Note = message({ id: 5, ...up, fields: { n: u16 } });
  export const Sum = message({ id: 6, ...up, fields: { total: u16 } });
  export const Add = message({ id: 7, ...down, fields: { a: u8, b: u8 }, reply: Sum, error: Denial });
  export const Wipe = message({ id: 8, from: "admin", to: "device" });
  export const Image = transfer({ id: 9, ...up, header: { name: text(8) }, maxBytes: 200_000, error: Denial, evenOnMismatch: true });
  export const Dump = transfer({ id: 10, ...down, header: { name: text(8) }, maxBytes: 200_000 });
  ${release > 1 ? "export const Later = message({ id: 11, ...up });" : ""}
  export default protocol({
    name: "rig", roles: ["device", "host", "admin"], transports: ["serial", "websocket"], heartbeat: { everyMs: 400, missed: 250 },
  });`;

function deviceOf(module, line) {
  const { createServer, deviceRole, fail } = module;
  const steps = [1, 2, 3].map((n) => ({ from: n, mark: 10 * n }));
  const initial = { level: 0, steps, levels: [], pair: [{ kind: "Never" }, { kind: "Never" }], grid: [], key: "" };
  const notes = [];
  let image = new Uint8Array(0);
  const codeOf = (promise) =>
    promise.then(
      (value) => JSON.stringify(value ?? "OK"),
      ({ code, detail }) => `${code} ${detail ?? ""}`.trim(),
    );
  const commands = {
    echo: (_, text) => text,
    fail: () => Promise.reject(fail("Never")),
    hang: () => new Promise(() => undefined),
    state: () => JSON.stringify(server.synced.Plan.get()),
    set: (_, json) => void server.synced.Plan.set({ ...server.synced.Plan.get(), ...JSON.parse(json) }),
    ticks: (link, count) =>
      Array.from({ length: Number(count) }).forEach((_, n) => link.send.Tick({ n, mode: "Fast" })),
    turbo: () => void server.broadcast.Tick({ n: 0, mode: "Turbo" }),
    notes: () => notes.join(),
    add: (link, b) => codeOf(link.send.Add({ a: 1, b: Number(b) })),
    promote: (link) => (link.assignRole("admin"), "secret"),
    dump: (link) => void codeOf(link.transfer.Dump({ name: "core" }, image)).then((text) => notes.push(text)),
    log: (_, text) => line.print(text),
    reset: () => (line.reset(), commands.hang()),
    /** Answers only after the client, which is blocked meanwhile, has been heard from by itself. */
    async listen() {
      for (let beats = 0; beats < 2; beats++) await line.heard();
    },
  };
  const server = createServer(deviceRole, {
    replyTimeoutMs: 600_000,
    synced: {
      Plan: {
        initial,
        onWrite(next) {
          if (next.level === 13) throw fail("No");
        },
      },
    },
    on: {
      async Do({ what }, link) {
        const [, command, rest] = /^(\w+) ?([^]*)/.exec(what);
        return { text: (await commands[command](link, rest)) ?? "" };
      },
      Note: ({ n }) => notes.push(n),
      async Image({ name }, body) {
        if (name === "") throw fail("No");
        const chunks = [];
        for await (const chunk of body) chunks.push(chunk);
        image = Buffer.concat(chunks);
      },
    },
  });
  return server;
}

/** A device on a socket. Each connection has its own, except for those that share a path. */
export async function onWebSocket(module) {
  const shared = new Map();
  const verifyClient = ({ req }, done) => done(req.headers.cookie !== "token=banned", 403);
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, verifyClient });
  server.on("connection", (socket, { url, headers }) => {
    const line = { reset: () => socket.terminate(), heard: () => once(socket, "message") };
    const device = shared.get(url) ?? deviceOf(module, line);
    if (url !== "/") shared.set(url, device);
    device.accept(socket, headers.cookie === "token=secret" ? "admin" : "host");
  });
  await once(server, "listening");
  return { address: `ws://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

/** A device at the end of a cable that damages `percent` of the writes in each direction. It prints a log between its frames. */
export async function onCable(module, percent) {
  const server = createTcpServer({ noDelay: true }, (socket) => {
    const dice = new Dice(1);
    const damaged = (bytes) => {
      const at = dice.chance(percent) ? dice.below(bytes.length) : -1;
      return bytes.map((byte, i) => (i === at ? byte ^ 0x40 : byte));
    };
    let stream;
    const line = {
      print: (text) => void socket.write(text),
      heard: () => once(socket, "data"),
      reset() {
        stream?.destroy();
        line.print("ESP-ROM:esp32c6\r\n\x1b[0;32mI (25) boot: ready\x1b[0m\r\n");
        stream = new Duplex({
          read: () => undefined,
          write: (bytes, _, done) => (socket.write(damaged(bytes)), done()),
        });
        void module.connectStream(deviceOf(module, line).createLink(), stream);
      },
    };
    socket.on("data", (bytes) => (stream || line.reset(), stream.push(damaged(bytes))));
    socket.on("error", () => undefined).on("close", () => stream?.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `socket://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}
