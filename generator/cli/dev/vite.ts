import type { Plugin, ViteDevServer } from "vite";
import type { Options } from "../../../bin/vite.d.ts";
import { generate } from "../commands/generate.ts";
import { realPath } from "../paths.ts";
import { findProject } from "../project.ts";
import type { Bench } from "./bench.ts";

/** `vite --host` serves a phone too. Nobody can point an address at another computer, as they can a name. */
const LOCAL_HOST = /^([\d.]+|\[[\da-f:.]+\]|([\w-]+\.)*localhost)(:\d+)?$/i;

export function vitePlugin({ entry, device, path = "/ws" }: Options = {}): Plugin {
  let bench: Bench | undefined;
  let script = "";
  // On a restart, Vite sets up the new server before it closes the old one. So each server stops its own bench.
  async function serve({ httpServer, middlewares, config }: ViteDevServer): Promise<void> {
    if (!httpServer) return void (await generate(findProject(entry)));
    const [{ Bench }, { deviceUrl, NOTICE_SCRIPT, PANEL_PATH, Routes }] = await Promise.all([
      import("./bench.ts"),
      import("./routes.ts"),
    ]);
    const own = (bench = new Bench(entry, deviceUrl(device, path)));
    const routes = new Routes(own, path, LOCAL_HOST);
    script = NOTICE_SCRIPT;
    await own.start();
    middlewares.use((request, response, next) => routes.request(request, response) || next());
    httpServer.on("upgrade", routes.upgrade.bind(routes));
    httpServer.once("listening", () => {
      const { port } = httpServer.address() as { port: number };
      config.logger.info(`wirepact's panel: http${config.server.https ? "s" : ""}://localhost:${port}${PANEL_PATH}`);
    });
    httpServer.once("close", () => {
      routes.close();
      void own.stop();
    });
  }

  return {
    name: "wirepact",
    configureServer: serve,
    async configResolved({ command }) {
      if (command === "build") await generate(findProject(entry));
    },
    transformIndexHtml: () => (script ? [{ tag: "script", attrs: { type: "module", src: script } }] : []),
    // A hot update would leave the old link open beside the new one.
    handleHotUpdate({ file, server }) {
      if (!bench?.modules.includes(realPath(file))) return undefined;
      server.ws.send({ type: "full-reload" });
      return [];
    },
  };
}
