import { join } from "node:path";
import type { Command } from "commander";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { identityOf } from "../../model/protocol.ts";
import { applyChanges } from "../output/apply.ts";
import { compareWithDisk, type Change } from "../output/compare.ts";
import { planOutputs } from "../output/plan.ts";
import { shownPath } from "../paths.ts";
import { CONFIG_FILE, findProject } from "../project.ts";
import {
  isSameLabel,
  labelProblem,
  labelsIn,
  readFrozenFiles,
  releaseFile,
  RETIRED_FILE,
  schemasOf,
} from "../releases/files.ts";
import { readRetirements } from "../releases/retirements.ts";
import { startOf, stopOn, WrongUse } from "../report.ts";

const EXAMPLES = `
Examples:
  wirepact release 1.0
  wirepact release 2026-03 protocol.ts --out components/thermostat`;

export function addRelease(program: Command): void {
  program
    .command("release")
    .description("freeze the declaration, so that later versions get bridges to it; also generates")
    .argument("<label>", "the release's name, such as 1.0")
    .argument("[entry]", `the declaration (default: each one in ${CONFIG_FILE})`)
    .option("--out <dir>", "the folder to write, in place of generated/<name>")
    .addHelpText("after", EXAMPLES)
    .action(release);
}

/** The output names its releases, so it is written in the same step: all of it for every protocol, or nothing. */
async function release(label: string, entry: string | undefined, { out }: { out?: string }): Promise<void> {
  const problem = labelProblem(label);
  if (problem) throw new WrongUse(`${JSON.stringify(label)} cannot be a label: ${problem}.`);
  const project = findProject(entry, out);
  const { outputs, diagnostics } = await planOutputs(project, label);
  const compared = outputs.map(compareWithDisk);
  const taken = outputs.flatMap(({ protocol }) =>
    takenLabel(schemasOf(project.root, identityOf(protocol)), protocol.name, label),
  );
  stopOn([...taken, ...diagnostics, ...compared.flatMap((result) => result.diagnostics)]);

  const frozen = outputs.map(({ protocol, snapshot }): Change => {
    const path = join(schemasOf(project.root, identityOf(protocol)), releaseFile(label));
    return { path, state: "missing", text: snapshot.text, exclusive: true };
  });
  await applyChanges([...frozen, ...compared.flatMap((result) => result.changes)]);
  outputs.forEach(({ protocol, folder }, index) => {
    const file = shownPath(frozen[index]!.path);
    console.log(`${protocol.name}: froze release ${label} in ${file}, and brought ${shownPath(folder)} up to date`);
  });
}

/** A label stays taken while retirements name it, or they would apply to the new release. */
function takenLabel(folder: string, name: string, wanted: string): Diagnostic[] {
  const files = readFrozenFiles(folder);
  const { retirements } = readRetirements(files.get(RETIRED_FILE), RETIRED_FILE, new Map());
  const label = [...labelsIn(files), ...retirements.keys()].find((each) => isSameLabel(each, wanted));
  if (label === undefined) return [];
  const file = files.has(releaseFile(label)) ? releaseFile(label) : RETIRED_FILE;
  return [diagnostic("release-exists", startOf(join(folder, file)), { name, label })];
}
