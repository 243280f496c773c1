import { createServer } from "node:http";
import { listenOn, OWN_HOST } from "../inspect/server.ts";
import { POLL_MS } from "../watch.ts";
import { Bench } from "./bench.ts";
import { Page, type Answer } from "./page.ts";
import { problemText } from "./problems.ts";
import { deviceUrl, NOTICE_SCRIPT, PANEL_PATH, partsOf, refuse, Routes } from "./routes.ts";

const SOCKET_PATH = "/ws";
const HEADERS = {
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

export interface DevOptions {
  entry: string | undefined;
  folder: string;
  port: number;
  device: string | undefined;
}

export async function serveDev({ entry, folder, port, device }: DevOptions): Promise<void> {
  const bench = new Bench(entry, deviceUrl(device, SOCKET_PATH));
  const routes = new Routes(bench, SOCKET_PATH, OWN_HOST);
  const page = new Page(folder, (text) => bench.setTrouble("page", text));
  const text = (status: number, body: string): Answer => ({ status, type: "text/plain; charset=utf-8", body });

  const server = createServer((request, response) => {
    if (routes.request(request, response)) return;
    const answer = async (): Promise<Answer> => {
      if (!routes.isAllowed(request)) return text(403, "wirepact dev answers only as 127.0.0.1 or localhost.");
      if (request.method !== "GET" && request.method !== "HEAD") return text(405, "wirepact dev only serves files.");
      await bench.settled();
      const tag = `<script type="module" src="${NOTICE_SCRIPT}?${routes.pageEdition}"></script>`;
      return page.answer(partsOf(request)[0], tag);
    };
    void answer()
      .catch((error: unknown) => text(error instanceof URIError ? 400 : 500, problemText(error)))
      .then(({ status, type, body }) => response.writeHead(status, { ...HEADERS, "Content-Type": type }).end(body));
  });
  server.on(
    "upgrade",
    (request, stream, head) => routes.upgrade(request, stream, head) || refuse(stream, "404 Not Found"),
  );

  const url = await listenOn(server, port);
  routes.reloadPages();
  await bench.start().catch((error: unknown) => {
    server.close().closeAllConnections();
    throw error;
  });
  setInterval(() => page.hasChanged() && routes.reloadPages(), POLL_MS / 2);
  console.log(`\n  Page:   ${url}\n  Panel:  ${new URL(PANEL_PATH, url).href}`);
  console.log(`  Device: ${bench.state.device || (bench.subject ? "a stand-in" : "none")}\n\nCtrl-C stops it.`);
}
