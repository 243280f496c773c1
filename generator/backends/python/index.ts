import type { Compiled } from "../../compile.ts";
import { PyNames } from "../../naming/python.ts";
import { NOTICE, readSource, template } from "../shared/templates.ts";
import { docstring, listing, modulesIn } from "./code.ts";
import { codecBlocks, CodecSymbols } from "./codecs.ts";
import { formatBlocks } from "./format.ts";
import { basesOf, extrasOf, linkBlocks } from "./link.ts";
import { recordBlocks } from "./records.ts";
import { stringBlocks } from "./strings.ts";
import { typeBlocks } from "./types.ts";

export interface PyContext {
  compiled: Compiled;
  names: PyNames;
  symbols: CodecSymbols;
}

const STANDARD = ["builtins", "collections.abc", "dataclasses", "enum", "math", "typing"];
/** The modules of runtime/python that generated code names. They bring what they import. */
const RUNTIME = ["_changes", "_envelope", "_link", "_parser", "_records", "_serial", "_spec", "_websocket", "_wire"];

/** A package for pip. Its `__init__.py` has all that is generated, and the other modules are the runtime's. */
export function renderPython(compiled: Compiled): Map<string, string> {
  const { protocol } = compiled;
  const names = new PyNames(protocol);
  const context = { compiled, names, symbols: new CodecSymbols(compiled, names) };
  const types = typeBlocks(context, basesOf(context));
  const functions = [codecBlocks, recordBlocks, stringBlocks, formatBlocks].flatMap((feature) => feature(context));
  const link = linkBlocks(context);
  const error = `${names.class("WireError")}: typing.TypeAlias = _wire.WireError`;
  const blocks = [error, ...types, context.symbols.definitions.join("\n"), ...functions, ...link].filter(Boolean);

  const used = modulesIn(blocks.join("\n"));
  const runtime = RUNTIME.filter((name) => used.has(name));
  const imports = STANDARD.filter((name) => used.has(name.split(".")[0]!)).map((name) => `import ${name}`);
  const main = template("python", "__init__.py", {
    notice: NOTICE,
    doc: docstring(protocol.doc ?? `The protocol ${protocol.name}.`),
    imports: [...imports, "", `from . import ${runtime.join(", ")}`],
    all: listing(
      "__all__ = [",
      names.exports.map((name) => `"${name}"`),
      "]",
      0,
    ),
    blocks,
  });
  const project = { notice: NOTICE, name: protocol.name, package: names.package, extras: extrasOf(protocol) };
  const files = [["__init__.py", main], ["py.typed", ""], ...runtimeFiles(runtime)];
  return new Map([
    ["pyproject.toml", template("python", "pyproject.toml", project)],
    ...files.map(([path, text]) => [`${names.package}/${path}`, text!] as const),
  ]);
}

function runtimeFiles(wanted: string[]): [path: string, text: string][] {
  const all = new Set(wanted);
  const files: [string, string][] = [];
  for (const name of all) {
    const text = readSource(`runtime/python/${name}.py`);
    for (const [line] of text.matchAll(/^ *from \..*/gm))
      for (const imported of line.match(/^ *from \. /.test(line) ? /\b_\w+/g : /(?<=\.)_\w+/g)!) all.add(imported);
    files.push([`${name}.py`, `# ${NOTICE}\n${text}`]);
  }
  return files;
}
