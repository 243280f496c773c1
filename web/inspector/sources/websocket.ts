import { WireCore } from "../../../generator/runtime/typescript/core.ts";
import type { WireRole, WireSpec } from "../../../generator/runtime/typescript/roles.ts";
import { WireWebSocket } from "../../../generator/runtime/typescript/websocket.ts";
import type { Sink, Source } from "./source.ts";

/** Listens to a WebSocket. A device that runs the link says nothing before a handshake: with `spec`, this is its client. */
export function webSocketSource(url: string, spec: WireSpec | undefined): Source {
  return (sink) =>
    new Promise((resolve, reject) => {
      if (!/^wss?:\/\//i.test(url) || !URL.canParse(url))
        throw new Error("Write an address like ws://device.local/ws.");
      const socket = new WebSocket(url);
      socket.binaryType = "arraybuffer";
      let opened = false;
      sink.say(`Connecting to ${url}…`);
      sink.signal.addEventListener("abort", () => socket.close());
      socket.addEventListener("open", () => {
        opened = true;
        sink.say(`Connected to ${url}.`);
        if (spec) runLink(socket, spec, sink, reject);
      });
      socket.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer | string>) => {
        sink.feed(bytesOf(data));
        sink.boundary();
      });
      socket.addEventListener("close", ({ code }) => {
        if (!opened) return reject(new Error(`Could not connect to ${url}. ${adviceOn(spec)}`));
        sink.say(`The other side closed the connection, with the code ${code}.`);
        resolve();
      });
    });
}

const bytesOf = (data: ArrayBuffer | string): Uint8Array =>
  typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data);

/** A browser does not tell a page why an upgrade failed. */
function adviceOn(spec: WireSpec | undefined): string {
  return spec
    ? `Check the address. A device also refuses this page unless its origins option lists ${location.origin}.`
    : `Check the address, and that the server accepts the origin ${location.origin}.`;
}

/** Shakes hands and keeps the heartbeat. It sends no message, and refuses each request. */
function runLink(socket: WebSocket, spec: WireSpec, sink: Sink, fail: (error: Error) => void): void {
  const decoders = Object.fromEntries(spec.definitions.map(({ key }) => [key, () => undefined]));
  const roles = spec.roles.map(({ name }): WireRole => ({
    name,
    spec,
    largestIn: Infinity,
    largestOut: 0,
    encoders: {},
    decoders,
  }));
  let greeted = false;
  const report = (): void => {
    const { phase, connection } = core;
    if (phase === "down") return;
    greeted = true;
    sink.say(
      phase === "up"
        ? `The link is up, ${connection?.role ? `in the role ${connection.role}` : "with no role"}.`
        : `The device has another version, which differs in ${connection?.differing().join(", ")}. Inspect its declaration.`,
    );
  };
  const onOutdated = (message: string): void =>
    sink.say(`The device holds back ${message}, whose value this declaration cannot hold. Inspect its declaration.`);
  const core = new WireCore(roles, { onPhase: report, onRole: report, onOutdated });
  const transport = new WireWebSocket({ core }, performance.now());
  const flush = (): void => {
    for (let packet; socket.readyState === socket.OPEN && (packet = transport.next());) socket.send(packet);
  };
  const tick = (): void => {
    if (transport.tick(performance.now())) return flush();
    fail(new Error(greeted ? "The device's heartbeat stopped." : "No handshake came. Does the device run the link?"));
  };
  const timer = setInterval(tick, Math.min(100, spec.everyMs / 4));
  sink.signal.addEventListener("abort", () => clearInterval(timer));
  socket.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer | string>) => {
    transport.receive(bytesOf(data), performance.now());
    flush();
  });
  flush();
}
