import { WIRE_SEEN } from "../../../generator/runtime/typescript/control.ts";
import { WireCore } from "../../../generator/runtime/typescript/core.ts";
import type { WireRole } from "../../../generator/runtime/typescript/roles.ts";
import { WireWebSocket } from "../../../generator/runtime/typescript/websocket.ts";
import type { Version } from "../served.ts";
import { valueText } from "../text.ts";
import type { Sink, Source } from "./source.ts";

/** More than the packets of any handshake. */
const MOST_EARLY = 256;
const TICK_MS = 10;

/**
 * Listens to a WebSocket. A device that runs the link says nothing before a handshake, so this becomes its client
 * as soon as `wanted` gives a version, and stays that.
 */
export function webSocketSource(url: string, wanted: () => Version | undefined): Source {
  return (sink) =>
    new Promise((resolve, reject) => {
      if (!/^wss?:\/\//i.test(url) || !URL.canParse(url))
        throw new Error("Write an address like ws://device.local/ws.");
      const socket = new WebSocket(url);
      socket.binaryType = "arraybuffer";
      let opened = false;
      let client: Client | undefined;
      const early: Uint8Array[] = [];
      const tick = (): void => {
        const version = !client && socket.readyState === socket.OPEN && wanted();
        if (version) client = clientOf(socket, version, sink, reject);
        if (version) for (const packet of early) client!.receive(packet);
        client?.tick();
      };
      const timer = setInterval(tick, TICK_MS);
      sink.say(`Connecting to ${url}…`);
      sink.signal.addEventListener("abort", () => {
        clearInterval(timer);
        socket.close();
      });
      socket.addEventListener("open", () => {
        opened = true;
        sink.say(`Connected to ${url}.`);
        tick();
      });
      socket.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer | string>) => {
        const bytes = bytesOf(data);
        sink.add({ is: "bytes", bytes, ends: "message" });
        if (client) client.receive(bytes);
        else if (early.length < MOST_EARLY) early.push(bytes);
      });
      socket.addEventListener("close", ({ code, reason, wasClean }) => {
        if (!opened) return reject(new Error(`Could not connect to ${url}. ${adviceOn(wanted())}`));
        if (!wasClean) return reject(new Error(`The connection was cut, with the code ${code}.`));
        resolve(`The other side closed the connection, with the code ${code}${reason && `: ${valueText(reason)}`}.`);
      });
    });
}

const bytesOf = (data: ArrayBuffer | string): Uint8Array =>
  typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data);

/** A browser does not tell a page why an upgrade failed. */
function adviceOn(version: Version | undefined): string {
  return version
    ? `Check the address. A device also refuses this page unless its origins option lists ${location.origin}.`
    : `Check the address, and that the server accepts the origin ${location.origin}.`;
}

interface Client {
  receive(packet: Uint8Array): void;
  tick(): void;
}

/** Shakes hands, keeps the heartbeat and reads synced state. It sends no message, and refuses each request. */
function clientOf(socket: WebSocket, version: Version, sink: Sink, fail: (error: Error) => void): Client {
  const spec = version.spec!;
  const synced = version.protocol.messages.flatMap(({ kind, id }) => (kind === "synced" ? id : []));
  sink.add({ is: "client", digest: spec.digest });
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
  let gaveUp = false;
  return {
    receive(packet) {
      if (gaveUp) return;
      transport.receive(packet, performance.now());
      // The owner of synced state holds its next change back until this one is seen.
      if (synced.includes(packet[0]!)) core.push([0, WIRE_SEEN, packet[0]!, 0]);
      flush();
    },
    tick() {
      if (gaveUp) return;
      if (transport.tick(performance.now())) return flush();
      gaveUp = true;
      if (greeted) fail(new Error("The device's heartbeat stopped."));
      else sink.say("No handshake came, so the other side does not run the link. The page goes on listening.");
    },
  };
}
