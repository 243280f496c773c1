// What `dev` and the Vite plugin both serve: the device's socket, the panel, and the script that shows mistakes.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer, type WebSocket } from "ws";
import { LONGEST_DELAY_MS, type Command, type Report } from "../../../web/inspector/panel/talk.ts";
import type { Version } from "../../../web/inspector/served.ts";
import { answerFrom, type Site } from "../inspect/server.ts";
import { bundlePage, panelSite, publish } from "../inspect/site.ts";
import { WrongUse } from "../report.ts";
import type { Bench } from "./bench.ts";
import { socketEnd } from "./ends.ts";

export const PANEL_PATH = "/__wirepact/";
export const NOTICE_SCRIPT = `${PANEL_PATH}notice.js`;
/** More than the longest packet, and than a form of the largest message as JSON. */
const LONGEST_MESSAGE = 2 ** 24;

/** Takes a device's address as people have it at hand: a socket's, a page's, or a bare host. */
export function deviceUrl(typed: string | undefined, path: string): URL | undefined {
  if (typed === undefined) return undefined;
  const text = typed.includes("://") ? typed.trim().replace(/^http/i, "ws") : `ws://${typed.trim()}`;
  if (!/^wss?:/i.test(text) || !URL.canParse(text))
    throw new WrongUse(`the device needs an address such as lamp.local or ws://192.168.4.1/ws, not "${typed}".`);
  const url = new URL(text);
  url.hash = "";
  if (url.pathname === "/") url.pathname = path;
  return url;
}

export class Routes {
  /** Changes whenever open pages should load again. */
  pageEdition = "";
  private readonly bench: Bench;
  private readonly socketPath: string;
  private readonly ownHost: RegExp;
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: LONGEST_MESSAGE });
  private readonly pages = new Set<WebSocket>();
  private readonly panels = new Set<WebSocket>();
  private readonly site: Site = new Map();
  private filled: Promise<unknown> | undefined;

  constructor(bench: Bench, socketPath: string, ownHost: RegExp) {
    [this.bench, this.socketPath, this.ownHost] = [bench, socketPath, ownHost];
    bench.on("versions", (versions: Version[]) => bench.report({ edition: publish(this.site, [versions]) }));
    bench.on("report", (report: Report) => {
      for (const panel of this.panels) panel.send(JSON.stringify(report));
      if (report.problem !== undefined) this.tellPages();
    });
  }

  reloadPages(): void {
    this.pageEdition = crypto.randomUUID();
    this.tellPages();
  }

  /** Another site may point its own name at this computer, or have a visitor's browser ask here. */
  isAllowed({ headers: { host = "", origin } }: IncomingMessage): boolean {
    return this.ownHost.test(host) && (origin === undefined || origin.replace(/^https?:\/\//, "") === host);
  }

  /** False if the request is for someone else. */
  request(request: IncomingMessage, response: ServerResponse): boolean {
    const [path] = partsOf(request);
    if (path !== this.socketPath && !`${path}/`.startsWith(PANEL_PATH)) return false;
    if (!this.isAllowed(request)) response.writeHead(403).end("wirepact answers only its own pages, on this computer.");
    // A page that has lost its socket asks here whether the device is back.
    else if (path === this.socketPath) response.writeHead(this.bench.state.conditions.isCut ? 503 : 204).end();
    else if (`${path}/` === PANEL_PATH) response.writeHead(302, { Location: PANEL_PATH }).end();
    else if (path === NOTICE_SCRIPT) {
      void bundlePage("panel/notice.ts").then((text) =>
        answerFrom(new Map([[path, { type: "text/javascript", text }]]), path, request, response),
      );
    } else {
      this.filled ??= panelSite().then((files) => files.forEach((file, name) => this.site.set(name, file)));
      void this.filled.then(() => answerFrom(this.site, path.slice(PANEL_PATH.length - 1), request, response));
    }
    return true;
  }

  /** False if the upgrade is for someone else. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean {
    const [path, query] = partsOf(request);
    if (![this.socketPath, `${PANEL_PATH}page`, `${PANEL_PATH}panel`].includes(path)) return false;
    const accept = (use: (socket: WebSocket) => void): void => this.sockets.handleUpgrade(request, stream, head, use);
    stream.on("error", () => stream.destroy());
    if (!this.isAllowed(request)) refuse(stream, "403 Forbidden");
    else if (path === `${PANEL_PATH}page`) accept((socket) => this.addPage(socket));
    else if (path === `${PANEL_PATH}panel`) accept((socket) => this.addPanel(socket));
    else {
      void this.bench.dial(query).then((device) => {
        if (!device) return refuse(stream, "503 Service Unavailable");
        let isJoined = false;
        accept((socket) => {
          isJoined = true;
          this.bench.relay.join(socketEnd(socket), device);
        });
        if (!isJoined) device.close();
      });
    }
    return true;
  }

  close(): void {
    for (const socket of this.sockets.clients) socket.terminate();
  }

  private tellPages(pages: Iterable<WebSocket> = this.pages): void {
    for (const page of pages)
      page.send(JSON.stringify({ edition: this.pageEdition, problem: this.bench.state.problem }));
  }

  private addPage(socket: WebSocket): void {
    this.pages.add(socket);
    socket.on("error", () => undefined).on("close", () => this.pages.delete(socket));
    this.tellPages([socket]);
  }

  private addPanel(socket: WebSocket): void {
    const { bench, panels } = this;
    panels.add(socket);
    bench.setWatched(true);
    socket.send(JSON.stringify({ ...bench.state, passages: bench.relay.history() }));
    socket.on("error", () => undefined).on("close", () => bench.setWatched(panels.delete(socket) && panels.size > 0));
    socket.on("message", (data: Buffer) => void this.obey(socket, data).catch(() => socket.close(1008)));
  }

  private async obey(panel: WebSocket, data: Buffer): Promise<void> {
    const command = JSON.parse(data.toString()) as Command;
    if ("conditions" in command) {
      const { delayMs = this.bench.state.conditions.delayMs } = command.conditions;
      const bounded = Math.min(LONGEST_DELAY_MS, Math.max(0, Number(delayMs) || 0));
      this.bench.setConditions({ ...command.conditions, delayMs: bounded });
    } else {
      const answer = { ...(await this.bench.obey(command.order)), ticket: command.ticket };
      panel.send(JSON.stringify({ answer } satisfies Report));
    }
  }
}

export function partsOf({ url = "" }: IncomingMessage): [path: string, query: string] {
  const [path, ...query] = url.split("?");
  return [path!, query.join("?")];
}

export function refuse(stream: Duplex, status: string): void {
  stream.on("error", () => stream.destroy()).end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
}
