import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import type { News, Served, Version } from "../../../web/inspector/served.ts";
import { packagePath } from "../../package-root.ts";
import type { Site } from "./server.ts";

const source = (name: string): string => readFileSync(packagePath("web", "inspector", name), "utf8");

/** The page, and the model of each protocol. */
export async function siteOf(protocols: Version[][]): Promise<Site> {
  const site: Site = new Map([
    ["/", { type: "text/html", text: source("index.html") }],
    ["/style.css", { type: "text/css", text: source("style.css") }],
    ["/page.js", { type: "text/javascript", text: await bundlePage("main.ts") }],
  ]);
  publish(site, protocols);
  return site;
}

/** The panel of `dev`, around the inspector's list and detail. */
export async function panelSite(): Promise<Site> {
  const main = /<main>[^]*<\/main>/;
  const html = source("panel/index.html").replace(main, () => main.exec(source("index.html"))![0]);
  return new Map([
    ["/", { type: "text/html", text: html }],
    ["/style.css", { type: "text/css", text: source("style.css") + source("panel/style.css") }],
    ["/page.js", { type: "text/javascript", text: await bundlePage("panel/main.ts") }],
  ]);
}

/** Open pages take these protocols from now on, and show the problem that keeps newer ones from loading. Gives their edition. */
export function publish(site: Site, protocols: Version[][], problem?: string): string {
  const edition = createHash("sha256").update(JSON.stringify(protocols)).digest("hex");
  const json = (value: Served | News): { type: string; text: string } => ({
    type: "application/json",
    text: JSON.stringify(value),
  });
  site.set("/protocols.json", json({ edition, protocols })).set("/news.json", json({ edition, problem }));
  return edition;
}

/** The page plans and decodes, and uses none of the functions beside those that need Node. */
const DROP_NODE: Plugin = {
  name: "drop-node",
  setup: (bundler) => bundler.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false })),
};

export async function bundlePage(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [packagePath("web", "inspector", entry)],
    bundle: true,
    write: false,
    format: "esm",
    tsconfigRaw: {},
    plugins: [DROP_NODE],
  });
  return outputFiles[0]!.text;
}
