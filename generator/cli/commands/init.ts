import { existsSync, lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { diagnostic } from "../../model/diagnostics/index.ts";
import { languageFiles, projectFiles, TYPES_FOLDER, type Files } from "../init/files.ts";
import { applyChanges } from "../output/apply.ts";
import { pathWord, realPath, shownPath } from "../paths.ts";
import { Findings, WrongUse } from "../report.ts";

const EXAMPLES = `
Examples:
  wirepact init app
  wirepact init --types`;

const NEXT_STEPS = `
  lamp.ts      the declaration: stored settings, strings and synced state
  main/        the firmware
  web/         the page, which the firmware serves
  stand-in.ts  what runs in place of the firmware while you work on the page

In that folder, this runs the page with no board and no ESP-IDF:
  wirepact dev

In ESP-IDF's shell, run the firmware on this computer (Linux only):
  idf.py --preview set-target linux
  idf.py build
  build/lamp.elf

Or on a board, with your Wi-Fi network named under Lamp in menuconfig:
  idf.py set-target esp32c6
  idf.py menuconfig
  idf.py flash monitor`;

export function addInit(program: Command): void {
  program
    .command("init")
    .description("make an ESP-IDF project and a page that talk to each other; never overwrites a file")
    .argument("[dir]", "the project's folder", ".")
    .option("--types", `write only ${TYPES_FOLDER}/, where an editor finds "wirepact"`)
    .addHelpText("after", EXAMPLES)
    .action(init);
}

async function init(dir: string, { types }: { types?: true }): Promise<void> {
  if (dir === "") throw new WrongUse("init needs a folder, or no argument for the current one.");
  const root = realPath(dir);
  await writeNew(root, types ? languageFiles() : await projectFiles());
  if (types) {
    console.log(
      `Wrote ${shownPath(join(root, TYPES_FOLDER))}. An editor needs these compilerOptions in tsconfig.json:`,
    );
    console.log(`  "paths": { "wirepact": ["./${TYPES_FOLDER}/index.ts"] }`);
    console.log(`  "module": "Preserve", "target": "ES2023", "allowImportingTsExtensions": true, "noEmit": true`);
  } else {
    console.log(`Made a project in ${root === realPath(".") ? "this folder" : pathWord(root)}:${NEXT_STEPS}`);
  }
}

async function writeNew(root: string, files: Files): Promise<void> {
  const wanted = [...files].map(([path, text]) => ({ path: join(root, path), text }));
  const inTheWay = new Set(wanted.flatMap(({ path }) => obstacleTo(path) ?? []));
  if (inTheWay.size > 0) {
    throw new Findings([diagnostic("init-conflict", undefined, { files: [...inTheWay].map(shownPath).sort() })]);
  }
  await applyChanges(wanted.map((file) => ({ ...file, state: "missing", exclusive: true })));
}

/** What keeps a file from being new: anything at its path, even a broken link, or a file where a folder must be. */
function obstacleTo(path: string, mayBeFolder = false): string | undefined {
  if (mayBeFolder && existsSync(path) && statSync(path).isDirectory()) return undefined;
  const above = dirname(path) === path ? undefined : obstacleTo(dirname(path), true);
  return above ?? (lstatSync(path, { throwIfNoEntry: false }) && path);
}
