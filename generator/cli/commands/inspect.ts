import type { Command } from "commander";
import type { Version } from "../../../web/inspector/served.ts";
import { portOf, serve } from "../inspect/server.ts";
import { CONFIG_FILE, findProject } from "../project.ts";
import { WrongUse } from "../report.ts";
import { watch } from "../watch.ts";

/** A device's `origins` option names the page's port, so it stays the same from run to run. */
const DEFAULT_PORT = "7420";

const EXAMPLES = `
Examples:
  wirepact inspect protocol.ts
  wirepact inspect --port 0`;

export function addInspect(program: Command): void {
  program
    .command("inspect")
    .description("serve a page that decodes pasted hex, a capture file, a WebSocket or a serial port")
    .argument("[entry]", `the declaration (default: each one in ${CONFIG_FILE})`)
    .option("--port <number>", "the port on 127.0.0.1, or 0 for any that is free", DEFAULT_PORT)
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(entry: string | undefined, options: { port: string }): Promise<void> {
  const port = portOf(options.port);
  const { publish, siteOf } = await import("../inspect/site.ts");
  const { loadVersions } = await import("../inspect/versions.ts");
  let seen = { inputs: new Map<string, string>(), schemas: [] };
  const loadAll = async (): Promise<Version[][]> => {
    seen = { inputs: new Map(), schemas: [] };
    const { root, declarations } = findProject(entry);
    const all = [];
    for (const declaration of declarations) all.push(await loadVersions(declaration.entry, root, seen));
    const declaring = all.filter(([current]) => current!.protocol.messages.length > 0);
    if (declaring.length === 0) throw new WrongUse("there is nothing to inspect: no message is declared.");
    return declaring;
  };

  let protocols = await loadAll();
  const site = await siteOf(protocols);
  const { url } = await serve(site, port);
  const names = protocols.map(([current]) => current!.protocol.name);
  console.log(`Inspecting ${names.join(", ")} at ${url}\nCtrl-C stops it.`);

  let round = 0;
  await watch(async (note) => {
    try {
      if (round++ > 0) publish(site, (protocols = await loadAll()));
    } catch (error) {
      publish(site, protocols, (error as Error).message);
      throw error;
    } finally {
      if (seen.inputs.size > 0) note(seen.inputs, seen.schemas);
    }
  });
}
