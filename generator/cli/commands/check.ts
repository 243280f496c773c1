import type { Command } from "commander";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { compareWithDisk } from "../output/compare.ts";
import { planOutputs, type Output } from "../output/plan.ts";
import { pathWord, realPath, shownPath } from "../paths.ts";
import { addTarget, CONFIG_FILE, findProject, withTargets } from "../project.ts";
import { startOf, stopOn } from "../report.ts";

const EXAMPLES = `
Examples:
  wirepact check
  wirepact check protocol.ts --out components/thermostat`;

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("fail if a declaration is wrong or its output is stale; writes nothing")
    .argument("[entry]", `the declaration (default: each one in ${CONFIG_FILE})`)
    .option("--out <dir>", "the folder that was written, in place of generated/<name>")
    .option("--target <name>", "fail also if this target has not been written", addTarget)
    .addHelpText("after", EXAMPLES)
    .action(check);
}

async function check(
  entry: string | undefined,
  { out, target = [] }: { out?: string; target?: string[] },
): Promise<void> {
  const { outputs, diagnostics } = await planOutputs(withTargets(findProject(entry, out), target));
  const command = [
    "wirepact generate",
    ...(entry === undefined ? [] : [pathWord(realPath(entry))]),
    ...(out === undefined ? [] : ["--out", pathWord(realPath(out))]),
    ...target.flatMap((name) => ["--target", name]),
  ].join(" ");
  stopOn([...diagnostics, ...outputs.flatMap((output) => staleness(output, command))]);
  for (const { protocol, folder } of outputs) console.log(`${protocol.name}: ${shownPath(folder)} (up to date)`);
}

function staleness(output: Output, command: string): Diagnostic[] {
  const { changes, diagnostics } = compareWithDisk(output);
  if (changes.length === 0) return diagnostics;
  const { name, at = startOf(output.declaration.entry) } = output.protocol;
  const files = changes.map(({ path, state }) => `${shownPath(path)} is ${state}`);
  return [...diagnostics, diagnostic("stale-output", at, { name, files, command })];
}
