import { Console } from "node:console";
import { createRequire, SourceMap } from "node:module";
import { compileFunction, runInNewContext } from "node:vm";
import { type Message, transform, type TransformFailure } from "esbuild";
import { ts } from "ts-morph";
import * as language from "../../dsl/language/index.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostics/index.ts";
import { HOOKS, instrument, type Instrumented } from "./instrument.ts";
import { LANGUAGE_ENTRY, type Source } from "./sources.ts";
import { nodeAt, positionIn } from "./syntax.ts";
import type { Trace } from "./trace.ts";

/** A file as CommonJS. Files are not bundled, since a bundle turns `const` into `var`, which hides a recursive type. */
interface Compiled extends Instrumented {
  source: Source;
  script: string;
  map: string;
}

export interface Finished {
  exports: Record<string, unknown>;
  /** The files in the order in which they finished running: each after those that it imports. */
  order: ts.SourceFile[];
}

export interface Thrown {
  message: string;
  /** The innermost of the user's code on the stack, or else the entry file. */
  node: ts.Node;
}

export type Outcome = Finished | { thrown: Thrown } | { diagnostics: Diagnostic[] };

/** Runs a declaration, whose entry is the first file, for at most `seconds`. */
export async function run(sources: Source[], trace: Trace, seconds: number): Promise<Outcome> {
  const runnable = sources.filter(({ file }, index) => index === 0 || !file.isDeclarationFile());
  const results = await Promise.all(runnable.map((source) => compile(source, trace)));
  const diagnostics = results.filter((result) => "cause" in result);
  if (diagnostics.length > 0) return { diagnostics };

  const files = results as Compiled[];
  const entry = files[0]!.source.file.compilerNode;
  const realConsole = console;
  // Commands print their results to stdout, where a declaration's logging would spoil them.
  globalThis.console = new Console(process.stderr);
  try {
    return runInNewContext("start()", { start: () => execute(files, trace) }, { timeout: seconds * 1000 });
  } catch (error) {
    const { code, message, stack } = Object(error) as Partial<NodeJS.ErrnoException>;
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
      return { diagnostics: [diagnostic("never-ends", positionIn(entry, 0), { seconds })] };
    }
    const text = message ?? (typeof error === "object" ? "an object that is not an Error" : String(error));
    return { thrown: { message: String(text), node: innermostNode(String(stack), files) ?? trace.lastThrow ?? entry } };
  } finally {
    globalThis.console = realConsole;
  }
}

async function compile(source: Source, trace: Trace): Promise<Compiled | Diagnostic> {
  const file = source.file.compilerNode;
  const isJson = source.path.endsWith(".json");
  const instrumented = isJson ? { code: file.text, sourceOffset: (n: number) => n } : instrument(file, trace.sites);
  try {
    const { code: script, map } = await transform(instrumented.code, {
      loader: isJson ? "json" : "ts",
      format: "cjs",
      target: "node20",
      sourcemap: true,
      sourcesContent: false,
      supported: { "dynamic-import": false },
      tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
    });
    return { ...instrumented, source, script, map };
  } catch (error) {
    const failure: Message | undefined = (error as TransformFailure).errors?.[0];
    if (!failure?.location) throw error;
    const { line, column } = failure.location;
    const message = failure.text.startsWith("Top-level await") ? "A declaration cannot use await" : failure.text;
    return diagnostic("syntax-error", positionIn(file, sourceOffset(instrumented, line - 1, column)), { message });
  }
}

const scriptName = (index: number): string => `wirepact-source-${index}`;

function execute(files: Compiled[], trace: Trace): Finished {
  const indexes = new Map(files.map(({ source }, index) => [source.path, index]));
  const modules = new Map<number, { exports: Finished["exports"] }>();
  const order: ts.SourceFile[] = [];

  const load = (index: number): Finished["exports"] => {
    if (modules.has(index)) return modules.get(index)!.exports;
    const { source, script } = files[index]!;
    const module = { exports: {} };
    modules.set(index, module);
    const require = (name: string): unknown => {
      const path = source.imports.get(name) ?? "";
      if (path === LANGUAGE_ENTRY) return language;
      // What has only a .d.ts file here is a compiled package, which Node loads.
      return indexes.has(path) ? load(indexes.get(path)!) : createRequire(source.path)(name);
    };
    const scope = { module, exports: module.exports, require, console, [HOOKS]: trace.hooks };
    // The block lets a file declare names such as `console` for itself.
    const body = compileFunction(`"use strict"; {\n${script}\n}`, Object.keys(scope), {
      filename: scriptName(index),
      lineOffset: -1,
    });
    body(...Object.values(scope));
    order.push(source.file.compilerNode);
    return module.exports;
  };
  // Reading each export now keeps a getter that throws inside the run.
  return { exports: { ...load(0) }, order };
}

function sourceOffset(file: Instrumented, line: number, column: number): number {
  const before = file.code.split("\n", line);
  return file.sourceOffset(before.reduce((sum, text) => sum + text.length + 1, column));
}

function innermostNode(stack: string, files: Compiled[]): ts.Node | undefined {
  for (const [, index, line, column] of stack.matchAll(/^ +at .*wirepact-source-(\d+):(\d+):(\d+)/gm)) {
    const file = files[Number(index)];
    // esbuild's helpers and the getters of the exports come first, and are not the user's code.
    const preamble = file?.script.split("\n").findIndex((text) => text.startsWith("module.exports = "));
    if (!file || Number(line) <= preamble!) continue;
    const mapped = new SourceMap(JSON.parse(file.map)).findEntry(Number(line) - 1, Number(column) - 1);
    if (!("originalLine" in mapped)) continue;
    return nodeAt(file.source.file.compilerNode, sourceOffset(file, mapped.originalLine, mapped.originalColumn));
  }
  return undefined;
}

export interface Export {
  name: string;
  value: unknown;
  /** Its declaration, through any re-exports. */
  node: ts.Node | undefined;
}

/** The entry's exports in written order, with those of an imported file before those of its importer. */
export function exportsOf(entry: ts.SourceFile, { exports, order }: Finished, checker: ts.TypeChecker): Export[] {
  const module = checker.getSymbolAtLocation(entry);
  const ranks = new Map(order.map((file, index) => [file, index]));
  const rank = ({ node }: Export): number => (node && ranks.get(node.getSourceFile())) ?? -1;
  return (module ? checker.getExportsOfModule(module) : [])
    .filter(({ name }) => Object.hasOwn(exports, name))
    .map((symbol): Export => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const node = [target.valueDeclaration, symbol.declarations?.[0]].find((n) => n && ranks.has(n.getSourceFile()));
      return { name: symbol.name, value: exports[symbol.name], node };
    })
    .sort((a, b) => rank(a) - rank(b) || (a.node?.pos ?? 0) - (b.node?.pos ?? 0));
}
