import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { isOriginAllowed } from "../../../generated/maze/ts/index.ts";
import { buildCore, Core, type CoreOptions, type Socket } from "./core.ts";
import { pathOf, servePage } from "./pages.ts";
import { PretendWifi } from "./pretend-wifi.ts";

const TICK_MS = 10;
const LONGEST_FRAME = 4096;
/** About what a board's TCP buffer holds. Past it, packets wait in the link. */
const BACKLOG = 8192;
/** Only the pongs for a client that pings and never reads can pile up this far. */
const HOPELESS_BACKLOG = 1 << 20;

export interface HostOptions extends Pick<CoreOptions, "rules" | "seed"> {
  /** 0 takes any free one. */
  port: number;
  /** Listens on every interface, and not only on loopback. */
  lan?: boolean;
  /** File name to content, as `buildAssets` of web/maze gives them. */
  assets?: Map<string, Uint8Array>;
  /** Whether clients count as coming over the fallback access point. By default, those on this computer do. */
  accessPoint?: boolean;
  /** How long the pretend radio takes to scan or to join: 1500 by default. */
  wifiDelayMs?: number;
  /** The server's clock, in milliseconds. */
  now?: () => number;
  /** A core that is already compiled. */
  module?: WebAssembly.Module;
}

export interface Host {
  /** Such as "http://127.0.0.1:8032". The set-up page is at /setup. */
  url: string;
  socketUrl: string;
  port: number;
  close(): Promise<void>;
}

/** Serves the client, and runs the C core as WebAssembly behind a WebSocket at /ws. */
export async function startHost(options: HostOptions): Promise<Host> {
  const { rules, seed, assets = new Map(), wifiDelayMs = 1500, now = () => performance.now() } = options;
  const wifi = new PretendWifi(() => core, wifiDelayMs);
  const core: Core = new Core(options.module ?? buildCore(), { rules, seed, wifi });
  const tick = (): void => core.tick(Math.floor(now()) >>> 0);

  const attach = (client: WebSocket, request: IncomingMessage): void => {
    const socket: Socket = {
      isOnAccessPoint: options.accessPoint ?? request.socket.remoteAddress === request.socket.localAddress,
      hasRoom: () => client.bufferedAmount < BACKLOG,
      send: (packet) => client.send(packet),
      close: () => client.close(),
    };
    const lose = (): void => {
      tick();
      core.closed(socket);
    };
    client.on("message", (data: Buffer, isBinary) => {
      tick();
      core.receive(socket, isBinary ? data : new Uint8Array());
    });
    client.on("ping", () => client.bufferedAmount > HOPELESS_BACKLOG && client.terminate());
    client.on("close", lose).on("error", lose);
    tick();
    core.accept(socket);
  };

  // One message at each turn of the event loop, so that a flood holds up nobody else.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LONGEST_FRAME, allowSynchronousEvents: false });
  const server = createServer((request, response) => {
    // As on a board, a page that has lost its socket asks here whether a new one would get a link.
    if (pathOf(request) === "/ws") response.writeHead(core.isFull ? 503 : 400).end();
    else servePage(assets, request, response);
  });
  server.on("upgrade", (request, stream, head) => {
    const refusal = pathOf(request) !== "/ws" ? 404 : !isOriginAllowed(request) ? 403 : core.isFull ? 503 : undefined;
    if (!refusal) return sockets.handleUpgrade(request, stream, head, attach);
    stream.on("error", () => stream.destroy());
    stream.end(`HTTP/1.1 ${refusal} ${STATUS_CODES[refusal]}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
  });
  await once(server.listen(options.port, options.lan ? "0.0.0.0" : "127.0.0.1"), "listening");
  const timer = setInterval(tick, TICK_MS);

  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    socketUrl: `ws://127.0.0.1:${port}/ws`,
    port,
    async close() {
      clearInterval(timer);
      for (const client of sockets.clients) client.terminate();
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
