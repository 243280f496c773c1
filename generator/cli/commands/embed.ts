import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Command } from "commander";
import { applyChanges } from "../output/apply.ts";
import type { Change } from "../output/compare.ts";
import { isFile, realPath, shownPath } from "../paths.ts";
import { WrongUse } from "../report.ts";
import { bundled } from "./bundle.ts";

/** No ESP32 maps more flash than this. */
const MOST_BYTES = 32 * 2 ** 20;
export const SOURCE = /\.([cm]?ts|[jt]sx)$/;
const SCRIPT = /<!--.*?-->|<script\b[^>]*?\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/gis;

export function addEmbed(program: Command): void {
  program
    .command("embed")
    .description("turn a page's folder into C that serves it from esp_http_server")
    .argument("<folder>", "what a bundler has built, or plain HTML with its TypeScript")
    .requiredOption("--out <file.c>", "the source to write; its header goes beside it")
    .option("--spa", "answer the page's own routes with index.html")
    .addHelpText("after", "\nExample:\n  wirepact embed dist --out main/page.c")
    .action(embed);
}

async function embed(folder: string, { out, spa = false }: { out: string; spa?: boolean }): Promise<void> {
  const { PAGE_BANNER, renderPage } = await import("../../backends/component/page.ts");
  const name = /^([a-z]\w*)\.c$/i.exec(basename(out))?.[1];
  if (!name) throw new WrongUse(`--out takes a file such as page.c. Its name starts those of the C functions.`);
  if (!existsSync(folder) || isFile(folder))
    throw new WrongUse(`there is no folder at ${folder}. Build the page first.`);

  const outputs = [realPath(out), realPath(out.replace(/c$/i, "h"))];
  const files = await pageIn(realPath(folder), outputs);
  if (files.size === 0 || (spa && !files.has("/index.html")))
    throw new WrongUse(`${folder} has no index.html. Build the page first.`);
  const { source, header, size } = renderPage(files, { name, spa });
  const changes = [source, header].flatMap((text, index): Change[] => {
    const path = outputs[index]!;
    const before = isFile(path) ? readFileSync(path, "utf8") : undefined;
    if (before !== undefined && !before.startsWith(PAGE_BANNER))
      throw new WrongUse(`${shownPath(path)} is not wirepact's. Move it, or name another file with --out.`);
    return before === text ? [] : [{ path, text, state: before === undefined ? "missing" : "different" }];
  });
  await applyChanges(changes);
  console.log(`${shownPath(outputs[0]!)}: ${files.size} file${files.size === 1 ? "" : "s"}, ${size} bytes of flash`);
}

/** What a browser may load, by its path on the server. */
async function pageIn(root: string, outputs: string[]): Promise<Map<string, Buffer>> {
  const all = pathsIn(root, "/").filter((path) => !outputs.includes(join(root, path)));
  const isDerived = (path: string): boolean => /\.(map|gz|br)$/.test(path) && has(path.replace(/\.\w+$/, ""));
  const has = (path: string): boolean => isFile(join(root, path));
  const paths = all.filter((path) => !SOURCE.test(path) && !isDerived(path));
  if (paths.reduce((sum, path) => sum + statSync(join(root, path)).size, 0) > MOST_BYTES)
    throw new WrongUse(`${shownPath(root)} holds more than 32 MB. Name the folder that has only the built page.`);

  const files = new Map(paths.map((path) => [path, readFileSync(join(root, path))]));
  for (const page of paths.filter((path) => /\.html?$/i.test(path))) {
    for (const [, ...quoted] of files.get(page)!.toString().matchAll(SCRIPT)) {
      const address = quoted.join("").replace(/[?#].*/s, "");
      if (/^(\w+:|\/\/|$)/.test(address)) continue;
      const path = posix.resolve(posix.dirname(page), address);
      const source = [path, path.replace(/\.js$/, ".ts")].find((each) => SOURCE.test(each) && has(each));
      if (source) files.set(path, Buffer.from(await bundled(join(root, source))));
    }
  }
  return files;
}

/** Hidden files, such as .env, are left out: anyone who reaches the device can read the page. */
function pathsIn(root: string, folder: string): string[] {
  return readdirSync(join(root, folder))
    .sort()
    .filter((name) => name === ".well-known" || !/^(\.|node_modules$)/.test(name))
    .flatMap((name) =>
      statSync(join(root, folder, name)).isDirectory() ? pathsIn(root, `${folder}${name}/`) : folder + name,
    );
}
