// Serves a folder as the page, bundles its TypeScript, and notices when anything that it has served changes.
import { readFileSync, statSync } from "node:fs";
import { extname, join, relative, sep } from "node:path";
import { isFile, realPath, shownPath } from "../paths.ts";
import { Findings } from "../report.ts";
import { importedFolders } from "../watch.ts";
import { bundleWatched } from "./bundles.ts";
import { problemText } from "./problems.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".ico": "image/x-icon",
  ".woff2": "font/woff2",
};

export interface Answer {
  status: number;
  type: string;
  body: string | Buffer;
}

function markOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return "absent";
  }
}

export class Page {
  private readonly folder: string;
  private readonly onProblem: (text: string | undefined) => void;
  private readonly marks = new Map<string, string>();

  constructor(folder: string, onProblem: (text: string | undefined) => void) {
    [this.folder, this.onProblem] = [realPath(folder), onProblem];
  }

  /** True once for each change. Pages then load again, and so ask anew for all that they need. */
  hasChanged(): boolean {
    if ([...this.marks].every(([path, mark]) => markOf(path) === mark)) return false;
    this.marks.clear();
    this.onProblem(undefined);
    return true;
  }

  /** `tag` goes into each HTML file. */
  async answer(urlPath: string, tag: string): Promise<Answer> {
    const path = join(this.folder, decodeURIComponent(urlPath), urlPath.endsWith("/") ? "index.html" : "");
    const scripts = /\.(js|tsx?)$/.test(path) ? [".ts", ".tsx"].map((end) => path.replace(/\.\w+$/, end)) : [];
    const file = [...scripts, path].find((each) => this.note(each) && isFile(each) && this.isPublic(each));
    const html = (status: number, text: string): Answer => ({ status, type: TYPES[".html"]!, body: `${text}\n${tag}` });
    if (!file) {
      const name = shownPath(path).replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
      return html(404, `<!doctype html><title>Not found</title><p>There is no file to serve at ${name}.</p>`);
    }
    if (scripts.includes(file)) return { status: 200, type: TYPES[".js"]!, body: await this.bundled(file) };
    const extension = extname(file).toLowerCase();
    if (extension === ".html") return html(200, readFileSync(file, "utf8"));
    return { status: 200, type: TYPES[extension] ?? "application/octet-stream", body: readFileSync(file) };
  }

  /** Nothing outside the folder, also by way of a link, and no hidden file. */
  private isPublic(file: string): boolean {
    const path = realPath(file);
    return (
      path.startsWith(join(this.folder, sep)) &&
      !relative(this.folder, path)
        .split(sep)
        .some((name) => name.startsWith("."))
    );
  }

  private note(path: string): true {
    if (!this.marks.has(path)) this.marks.set(path, markOf(path));
    return true;
  }

  private async bundled(script: string): Promise<string> {
    try {
      const files = await bundleWatched({ entryPoints: [script], target: "es2020" }, (file) => this.note(file));
      return files[0]!.text;
    } catch (error) {
      if (!(error instanceof Findings)) throw error;
      for (const { at } of error.diagnostics)
        for (const folder of at ? importedFolders(at.file) : []) this.note(folder);
      this.onProblem(problemText(error));
      return "";
    }
  }
}
