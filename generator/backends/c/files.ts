import { posix } from "node:path";
import type { Protocol } from "../../model/protocol.ts";
import { docComment } from "../shared/code.ts";
import { NOTICE, template } from "../shared/templates.ts";
import { type CFile, type COutput, header, source } from "./context.ts";
import { wrapped } from "./lines.ts";

/**
 * The text of each file. Every declaration but the errors goes into `<name>.h`, and the small functions into `<name>.c`.
 * A link keeps its own source file, so that a program that uses none need not link it.
 */
export function printFiles(given: COutput["files"], { name, doc, link }: Protocol): Record<string, string> {
  const files = new Map(Object.entries(given));
  const quoted = (path: string): string => `"${posix.basename(path)}"`;
  const join = (paths: string[], into: CFile): CFile => {
    for (const path of paths) {
      const { includes, blocks } = (files.get(path) ?? source([], [])) as CFile;
      into.includes.push(...includes);
      into.blocks = [...into.blocks, ...blocks];
      files.delete(path);
    }
    return into;
  };

  const main = `include/${name}.h`;
  const headers = [...files.keys()].filter((path) => path.startsWith("include/"));
  const joined = headers.filter((path) => typeof files.get(path) !== "string" && path !== `include/${name}_error.h`);
  const whole = join(joined, header([], []));
  const [gone, kept] = [new Set(joined.map(quoted)), headers.filter((path) => files.has(path)).map(quoted)];
  whole.includes = [...whole.includes.filter((include) => !gone.has(include)), ...kept];
  files.set(main, whole);
  const small = ["error", "types", "structs", ...(link ? [] : ["link"])].map((word) => `src/${name}_${word}.c`);
  files.set(`src/${name}.c`, join(small, source([quoted(main)], [])));

  const printed = [...files].map(([path, file]) => {
    if (typeof file === "string") return [path, wrapped(file)];
    const includes = [...new Set(file.includes.map((include) => (gone.has(include) ? quoted(main) : include)))];
    const data = {
      notice: NOTICE,
      doc: path === main && docComment(doc),
      includes,
      blocks: file.blocks.filter(Boolean),
    };
    return [path, wrapped(template("c", file.template, data))];
  });
  return Object.fromEntries(printed);
}
