// Serves a folder as the page, bundles its TypeScript, and notices when anything that it has served changes.
import { readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { typeOf } from "../../backends/component/page.ts";
import { SOURCE } from "../commands/embed.ts";
import { isFile, realPath, shownPath } from "../paths.ts";
import { Findings } from "../report.ts";
import { bundleWatched } from "./bundles.ts";
import { problemText } from "./problems.ts";

const HTML = typeOf("index.html");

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
    // The same names as in the firmware, which `embed` serves.
    const file = [path.replace(/\.js$/, ".ts"), path, `${path}.html`].find(
      (each) => this.note(each) && isFile(each) && this.isPublic(each),
    );
    const html = (status: number, text: string): Answer => ({ status, type: HTML, body: `${text}\n${tag}` });
    if (!file) {
      const name = shownPath(path).replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
      return html(404, `<!doctype html><title>Not found</title><p>There is no file to serve at ${name}.</p>`);
    }
    const type = typeOf(file);
    if (type === HTML) return html(200, readFileSync(file, "utf8"));
    return { status: 200, type, body: SOURCE.test(file) ? await this.bundled(file) : readFileSync(file) };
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
      this.onProblem(problemText(error));
      return "";
    }
  }
}
