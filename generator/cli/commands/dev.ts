import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { portOf } from "../inspect/server.ts";
import { isFile } from "../paths.ts";
import { CONFIG_FILE, findProject } from "../project.ts";
import { WrongUse } from "../report.ts";

const EXAMPLES = `
Examples:
  wirepact dev
  wirepact dev protocol.ts --page www
  wirepact dev --device 192.168.4.1`;

export function addDev(program: Command): void {
  program
    .command("dev")
    .description("serve the page with live reload, a stand-in for the device, and a panel; needs no ESP-IDF")
    .argument("[entry]", `the declaration (default: each one in ${CONFIG_FILE})`)
    .option("--port <number>", "the port on 127.0.0.1, or 0 for any that is free", "7410")
    .option("--page <dir>", "the folder with the page's index.html (default: web)")
    .option("--device <url>", "lead /ws to a real device, in place of the stand-in")
    .addHelpText("after", EXAMPLES)
    .action(
      async (entry: string | undefined, { port, page, device }: { port: string; page?: string; device?: string }) => {
        if (page !== undefined && (!existsSync(page) || isFile(page)))
          throw new WrongUse(`there is no folder at ${page}. Name the one that holds index.html.`);
        const options = { entry, device, port: portOf(port), folder: page ?? join(findProject(entry).root, "web") };
        const { serveDev } = await import("../dev/server.ts");
        await serveDev(options);
      },
    );
}
