import { readFileSync } from "node:fs";
import { build, transform, type Plugin } from "esbuild";
import type { Served } from "../../../web/inspector/served.ts";
import { linkPlanOf } from "../../backends/shared/link-plan.ts";
import { renderTypeScript } from "../../backends/typescript/index.ts";
import type { Compiled } from "../../compile.ts";
import { TsNames } from "../../naming/typescript.ts";
import { packagePath } from "../../package-root.ts";
import type { WireSpec } from "../../runtime/typescript/roles.ts";
import type { Site } from "./server.ts";

const SCRIPT = "text/javascript";

/** The page, and for each protocol its model and its generated TypeScript. */
export async function siteOf(protocols: Compiled[]): Promise<Site> {
  const source = (name: string): string => readFileSync(packagePath("web", "inspector", name), "utf8");
  const served = protocols.map(servedOf);
  const site: Site = new Map([
    ["/", { type: "text/html", text: source("index.html") }],
    ["/style.css", { type: "text/css", text: source("style.css") }],
    ["/page.js", { type: SCRIPT, text: await bundlePage() }],
    ["/protocols.json", { type: "application/json", text: JSON.stringify(served) }],
  ]);
  for (const [index, compiled] of protocols.entries()) {
    const { code } = await transform(renderTypeScript(compiled), { loader: "ts" });
    site.set(served[index]!.module, { type: SCRIPT, text: code });
  }
  return site;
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

function servedOf(compiled: Compiled, index: number): Served {
  const { name, roles, messages, format, link } = compiled.protocol;
  const names = new TsNames(compiled.protocol, new Set());
  const exported = (local: string): string => names.aliases().get(local) ?? local;
  return {
    protocol: { name, roles, messages, format, link, constants: [], types: [], records: [], tables: [] },
    module: `/codecs/${index}.js`,
    parser: exported(names.extra("createParser")),
    decoders: messages.map((message) => exported(names.codec(message.name, "decode"))),
    ...(!format && { spec: specOf(compiled) }),
  };
}

function specOf(compiled: Compiled): WireSpec {
  const { key, digest, roles, definitions } = linkPlanOf(compiled);
  return {
    key,
    digest,
    ...(compiled.protocol.link?.heartbeat ?? { everyMs: 0, missed: 0 }),
    roles: roles.map((role) => ({ name: role.name, key: role.key })),
    definitions: definitions.map(({ message, current: _, ...definition }) => ({
      ...definition,
      ...(message ? { from: message.from, to: message.to, reply: message.reply?.definition.id } : { table: true }),
    })),
    releases: [],
  };
}
