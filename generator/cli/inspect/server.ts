import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { WrongUse } from "../report.ts";

/** Each file by its path. Nothing else is ever served. */
export type Site = Map<string, { type: string; text: string }>;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'self'; connect-src 'self' ws: wss:; img-src data:; base-uri 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

/** Another site can point its own name at 127.0.0.1, and would then read the declaration. Any port passes, for tunnels. */
export const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

function answer(response: ServerResponse, status: number, text: string, type = "text/plain"): void {
  response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` }).end(text);
}

export function answerFrom(site: Site, path: string, { method }: IncomingMessage, response: ServerResponse): void {
  const file = site.get(path);
  if (method !== "GET" && method !== "HEAD") answer(response, 405, "The inspector only serves its page.");
  else if (!file) answer(response, 404, "There is no such page.");
  else answer(response, 200, file.text, file.type);
}

export async function serve(site: Site, port: number): Promise<{ url: string; close: () => void }> {
  const server = createServer((request, response) => {
    if (OWN_HOST.test(request.headers.host ?? "")) answerFrom(site, request.url!.split("?")[0]!, request, response);
    else answer(response, 403, "The inspector answers only as 127.0.0.1 or localhost.");
  });
  return { url: await listenOn(server, port), close: () => server.close().closeAllConnections() };
}

export function portOf(typed: string): number {
  if (!/^\d+$/.test(typed) || Number(typed) > 65535) throw new WrongUse(`--port takes 0 to 65535, not "${typed}".`);
  return Number(typed);
}

/** Listens on loopback, and gives the address. */
export async function listenOn(server: Server, port: number): Promise<string> {
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "is in use" : `cannot be used (${error.code})`;
    throw new WrongUse(`the port ${port} ${cause}. Choose another with --port, or any free one with --port 0.`);
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
