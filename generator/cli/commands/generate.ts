import { idLiteral } from "../../backends/shared/describe.ts";
import type { Command } from "commander";
import type { Compiled } from "../../compile.ts";
import { isCompanion } from "../../model/protocol.ts";
import { applyChanges } from "../output/apply.ts";
import { compareWithDisk, type Change } from "../output/compare.ts";
import { planOutputs, type Output } from "../output/plan.ts";
import { shownPath } from "../paths.ts";
import { addTarget, CONFIG_FILE, findProject, TARGET_NAMES, withTargets, type Project } from "../project.ts";
import { shownPosition, stopOn } from "../report.ts";
import { watch, type NoteInputs } from "../watch.ts";

const EXAMPLES = `
Examples:
  wirepact generate protocol.ts
  wirepact generate protocol.ts --out components/thermostat
  wirepact generate protocol.ts --target arduino --target python
  wirepact generate --watch`;

export function addGenerate(program: Command): void {
  program
    .command("generate")
    .description("write the C, the TypeScript, the reference and the snapshot of a protocol")
    .argument("[entry]", `the declaration (default: each one in ${CONFIG_FILE})`)
    .option("--out <dir>", "the folder to write, in place of generated/<name>")
    .option("--target <name>", `also write ${TARGET_NAMES.join(" or ")}; later runs keep it up to date`, addTarget)
    .option("--watch", "generate again whenever the declaration, an import, a release or the config file changes")
    .addHelpText("after", EXAMPLES)
    .action(async (entry: string | undefined, options: { out?: string; target?: string[]; watch?: true }) => {
      const project = (): Project => withTargets(findProject(entry, options.out), options.target);
      if (options.watch) await watch((note) => generate(project(), note));
      else await generate(project());
    });
}

/** Writes the output of every protocol, or of none. */
export async function generate(project: Project, noteInputs?: NoteInputs): Promise<Output[]> {
  const { outputs, diagnostics, inputs, schemas } = await planOutputs(project);
  noteInputs?.(inputs, schemas);
  const compared = outputs.map(compareWithDisk);
  stopOn([...diagnostics, ...compared.flatMap((result) => result.diagnostics)]);
  await applyChanges(compared.flatMap((result) => result.changes));
  console.log(outputs.map((output, index) => summary(output, compared[index]!.changes)).join("\n\n"));
  for (const { compiled } of outputs) warnOfNvsRoom(compiled);
  return outputs;
}

/** docs/guides/records.md has the measurements. One page of a partition always stays free. */
const NVS = { pageSize: 4096, pageRoom: 3994, defaultPages: 6, perBlob: 64, prefix: 4, alias: 16 };

/** Not a diagnostic, since the partition table is the project's, and a record may be stored elsewhere. */
function warnOfNvsRoom({ records }: Compiled): void {
  const sizes = records.map(({ size }) => size.max);
  const olds = records.flatMap(({ packed }) => {
    const known = packed.layouts.filter(({ releases }) => releases.length > 0);
    return known.length > 0 ? Math.max(...known.map(({ size }) => size.max)) : [];
  });
  const aliases = records.flatMap(({ definition: { formerly = [] } }) => formerly.map(() => NVS.alias));
  const largest = Math.max(0, ...sizes);
  const needed = [...sizes, ...olds, ...aliases, largest].reduce(
    (sum, size) => sum + Math.ceil((size + NVS.prefix) / 32) * 32 + NVS.perBlob,
    0,
  );
  const pages = 1 + Math.ceil(needed / NVS.pageRoom);
  if (pages <= NVS.defaultPages) return;
  const { name, at } = records[sizes.indexOf(largest)]!.definition;
  console.warn(
    `${shownPosition(at)}: warning: ${name} can take ${largest} bytes. With any other records,${olds.length > 0 ? " those of version 1," : ""} and a second copy during a save, ` +
      `that needs ${needed} bytes of NVS. ESP-IDF's default partition holds about 20000.\n` +
      `  Fix: Make the nvs partition at least 0x${(pages * NVS.pageSize).toString(16)} bytes, plus room for Wi-Fi's data, or store less.`,
  );
}

function summary({ protocol, compiled, folder, targets }: Output, changes: Change[]): string {
  const removed = changes.filter(({ state }) => state === "left over").length;
  const written = changes.length - removed;
  const outcome =
    changes.length === 0
      ? "up to date"
      : `${written} ${written === 1 ? "file" : "files"} written${removed > 0 ? `, ${removed} removed` : ""}`;
  const messages = compiled.messages.filter(({ definition }) => !isCompanion(definition));
  const width = Math.max(0, ...messages.map(({ definition }) => definition.name.length));
  const idWidth = Math.max(3, ...messages.map(({ definition }) => idLiteral(definition).length));
  const rows = messages.map(({ definition, current: { size } }) => {
    const bytes = size.min === size.max ? `${size.max}` : `${size.min} to ${size.max}`;
    return `  ${idLiteral(definition).padStart(idWidth)}  ${definition.name.padEnd(width)}  ${bytes} ${size.max === 1 ? "byte" : "bytes"}`;
  });
  const also = targets.length > 0 ? `, with ${targets.join(" and ")}` : "";
  return [`${protocol.name}: ${shownPath(folder)}${also} (${outcome})`, ...rows].join("\n");
}
