// Brings a link up over a WebSocket, a serial port, or a serial line behind TCP.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants, existsSync, openSync } from "node:fs";
import { connect as connectTcp, type Socket } from "node:net";
import { isatty, ReadStream } from "node:tty";
import { WebSocket } from "ws";
import type { Protocol } from "../../model/protocol.ts";
import type { createLink, WireLink } from "../../runtime/typescript/link.ts";
import type { WireRole } from "../../runtime/typescript/roles.ts";
import type { connectStream } from "../../runtime/typescript/serial-adapters.ts";
import type { watchLog } from "../../runtime/typescript/serial-log.ts";
import type { connectWebSocket } from "../../runtime/typescript/websocket-adapters.ts";
import { Failed, WrongUse } from "../report.ts";

const CLOSING_MS = 3000;

export interface LinkExports {
  createLink: typeof createLink;
  connectStream: typeof connectStream;
  connectWebSocket: typeof connectWebSocket;
  watchLog: typeof watchLog;
}

export interface Line {
  transport: "websocket" | "serial";
  /** `lose` hears why the line failed. The result lets go of it. */
  attach(module: LinkExports, link: WireLink<WireRole>, lose: (reason: string) => void): () => Promise<void>;
}

export function lineTo(address: string, protocol: Protocol, options: { baud: number; header: string[] }): Line {
  const isPort = /^(\.*[\\/]|COM\d+$)/i.test(address) || existsSync(address);
  const text = address.includes("://") ? address.replace(/^http/i, "ws") : `ws://${address}`;
  const url = !isPort && URL.canParse(text) ? new URL(text) : undefined;
  if (!isPort && !/^wss?:$/.test(url?.protocol ?? "") && !(url?.protocol === "tcp:" && url.port))
    throw new WrongUse(`${address} is no address. Give one like ws://192.168.4.1/ws, /dev/ttyUSB0 or tcp://host:port.`);
  const line = !url
    ? serialLine(() => openPort(address, options.baud))
    : url.protocol === "tcp:"
      ? serialLine(() =>
          connectTcp({ host: url.hostname.replace(/[[\]]/g, ""), port: Number(url.port), noDelay: true }),
        )
      : socketLine(url, options.header);
  if (!protocol.link?.transports.includes(line.transport))
    throw new WrongUse(`${address} needs the transport ${line.transport}, which ${protocol.name} does not declare.`);
  return line;
}

function socketLine(url: URL, lines: string[]): Line {
  if (url.pathname === "/") url.pathname = "/ws";
  url.hash = "";
  const headers = Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([\w-]+):\s*([ -~]*)$/.exec(line) ?? [];
      if (!name) throw new WrongUse('--header takes a line of ASCII, such as "Cookie: session=1234".');
      return [name, value!];
    }),
  );
  return {
    transport: "websocket",
    attach(module, link, lose) {
      let socket: WebSocket;
      class Watched extends WebSocket {
        constructor(address: string) {
          super(address, { headers });
          socket = this.on("error", ({ message, code }: NodeJS.ErrnoException) => lose(message || code!));
          this.on("close", () => lose("the connection was closed"));
        }
      }
      module.connectWebSocket(link, url, { WebSocket: Watched as never });
      // The peer's answer to the close shows that it has read all before it.
      return async () => {
        if (socket.readyState === WebSocket.CLOSING)
          await once(socket, "close", { signal: AbortSignal.timeout(CLOSING_MS) }).catch(() => undefined);
        socket.terminate();
      };
    },
  };
}

function serialLine(open: () => Socket): Line {
  return {
    transport: "serial",
    attach(module, link, lose) {
      const stream = open().on("error", () => undefined);
      module.connectStream(link, stream).then(
        () => lose("the line was closed"),
        (error: NodeJS.ErrnoException) => lose(error.message || error.code!),
      );
      return async () => void stream.destroy();
    },
  };
}

/** Node cannot set a port's speed, and stty can. Without -hupcl, closing the port would reset many boards. */
function openPort(path: string, baud: number): Socket {
  if (process.platform === "win32")
    throw new WrongUse("on Windows, call reaches a serial port only through a bridge, as tcp://host:port.");
  if (!existsSync(path)) throw new WrongUse(`there is no serial port at ${path}.`);
  const fd = openSync(path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
  if (!isatty(fd)) throw new WrongUse(`${path} is not a serial port.`);
  const settings = `${baud} raw -echo -iexten cs8 -parenb -cstopb -crtscts -hupcl clocal`.split(" ");
  const { status, stderr, error } = spawnSync("stty", settings, { stdio: [fd, "ignore", "pipe"], encoding: "utf8" });
  if (status !== 0) throw new Failed(`${path} cannot be set to ${baud} baud: ${error?.message ?? stderr.trim()}`);
  return new ReadStream(fd);
}
