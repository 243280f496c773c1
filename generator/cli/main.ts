import { Command, CommanderError } from "commander";
import PACKAGE from "../../package.json" with { type: "json" };
import { addBundle } from "./commands/bundle.ts";
import { addCall } from "./commands/call.ts";
import { addCheck } from "./commands/check.ts";
import { addDecode } from "./commands/decode.ts";
import { addDev } from "./commands/dev.ts";
import { addDiff } from "./commands/diff.ts";
import { addEmbed } from "./commands/embed.ts";
import { addEncode } from "./commands/encode.ts";
import { addGenerate } from "./commands/generate.ts";
import { addImport } from "./commands/import.ts";
import { addInit } from "./commands/init.ts";
import { addInspect } from "./commands/inspect.ts";
import { addRelease } from "./commands/release.ts";
import { addRetire } from "./commands/retire.ts";
import { EXIT, reportFailure } from "./report.ts";

export { vitePlugin } from "./dev/vite.ts";

const COMMANDS = [
  addInit,
  addImport,
  addDev,
  addGenerate,
  addCheck,
  addDiff,
  addRelease,
  addRetire,
  addEncode,
  addDecode,
  addCall,
  addInspect,
  addBundle,
  addEmbed,
];

/** Runs one command, and leaves its status in `process.exitCode`. */
export async function main(args: string[]): Promise<void> {
  const program = new Command("wirepact")
    .description(PACKAGE.description)
    .version(PACKAGE.version)
    .addHelpText(
      "after",
      "\nExample:\n  wirepact generate protocol.ts\n\nExit codes: 0 fine, 1 a finding, 2 wrong use.",
    )
    .showHelpAfterError("Add --help for the usage and an example.")
    .exitOverride();
  for (const add of COMMANDS) add(program);

  await program.parseAsync(args, { from: "user" }).catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongUse;
    else process.exitCode = reportFailure(error);
  });
}
