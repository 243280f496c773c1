// Takes the tool's place in tests of the CMake files. It starts in an instant, and a test chooses the files and
// adapters: its "declaration" is a list of words, and each word becomes a C file with a function of that name.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { manifestOf, MANIFEST_FILE } from "../../../cli/output/manifest.ts";
import { portablePath } from "../../../cli/paths.ts";
import { writeFiles } from "../../../../testing/scratch.ts";
import { digestOf } from "../../../cli/load.ts";
import { renderComponent } from "../index.ts";

const ADAPTERS = [
  { source: "esp/store.c", requires: ["nvs_flash"], hostTarget: true },
  { source: "esp/uart.c", requires: ["esp_driver_uart", "esp_timer"], hostTarget: false },
];

/** A line `@path` imports a file. */
export function generate(root, entry, out) {
  const sources = [entry];
  const words = [];
  for (const source of sources) {
    for (const line of readFileSync(source, "utf8").match(/[^\r\n\uFEFF]+/g) ?? []) {
      if (line.startsWith("@")) sources.push(join(dirname(source), line.slice(1)));
      else if (line === "wrong") throw new Error("the declaration is wrong");
      else if (/^\w+$/.test(line)) words.push(line);
    }
  }
  const files = new Map(words.map((word) => [`src/${word}.c`, `const char *${word}(void) { return "${word}"; }\n`]));
  const declarations = words.map((word) => `const char *${word}(void);\n`).join("");
  files.set(
    "include/demo.h",
    `${declarations}#define DEMO_PRINT ${words.map((word) => `puts(${word}());`).join(" ")}\n`,
  );
  const component = renderComponent(
    "demo",
    { files, adapters: words.includes("adapters") ? ADAPTERS : [] },
    {
      root: portablePath(out, root),
      entry: portablePath(root, entry),
      schemas: "schemas/demo",
      inputs: sources.map((file) => ({ path: portablePath(root, file), digest: digestOf(readFileSync(file)) })),
    },
  );
  const all = Object.fromEntries([...files, ...component]);
  rmSync(join(out, "src"), { recursive: true, force: true });
  writeFiles(out, { ...all, [MANIFEST_FILE]: manifestOf(Object.keys(all)) });
}

export function main(log) {
  const [, , , entry, , out] = process.argv;
  appendFileSync(log, "run\n");
  generate(process.cwd(), entry, out);
}
