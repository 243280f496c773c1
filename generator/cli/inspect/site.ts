import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import type { News, Served, Version } from "../../../web/inspector/served.ts";
import { packagePath } from "../../package-root.ts";
import type { Site } from "./server.ts";

/** The page, and the model of each protocol. */
export async function siteOf(protocols: Version[][]): Promise<Site> {
  const source = (name: string): string => readFileSync(packagePath("web", "inspector", name), "utf8");
  const site: Site = new Map([
    ["/", { type: "text/html", text: source("index.html") }],
    ["/style.css", { type: "text/css", text: source("style.css") }],
    ["/page.js", { type: "text/javascript", text: await bundlePage() }],
  ]);
  publish(site, protocols);
  return site;
}

/** Open pages take these protocols from now on, and show the problem that keeps newer ones from loading. */
export function publish(site: Site, protocols: Version[][], problem?: string): void {
  const edition = createHash("sha256").update(JSON.stringify(protocols)).digest("hex");
  const json = (value: Served | News): { type: string; text: string } => ({
    type: "application/json",
    text: JSON.stringify(value),
  });
  site.set("/protocols.json", json({ edition, protocols })).set("/news.json", json({ edition, problem }));
}

/** The page plans and decodes, and uses none of the functions beside those that need Node. */
const DROP_NODE: Plugin = {
  name: "drop-node",
  setup: (bundler) => bundler.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false })),
};

async function bundlePage(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [packagePath("web", "inspector", "main.ts")],
    bundle: true,
    write: false,
    format: "esm",
    tsconfigRaw: {},
    plugins: [DROP_NODE],
  });
  return outputFiles[0]!.text;
}
