import { resolve } from "node:path";
import { diagnostic, distinct, type Diagnostic } from "../model/diagnostics/index.ts";
import type { Protocol } from "../model/protocol.ts";
import { SourceFacts } from "./call.ts";
import { explain, syntaxErrors, type TypeMistake, typeMistakes } from "./compiler-errors.ts";
import { readProtocol } from "./read.ts";
import { exportsOf, run } from "./run.ts";
import { type Sources, Workspace } from "./sources.ts";
import { positionIn } from "./syntax.ts";
import { Trace } from "./trace.ts";

export interface Loaded {
  /**
   * Present whenever the declaration ran, so that the checks can add their findings to the same report.
   * Generate from it only if there are no diagnostics: stand-ins fill the places of mistakes.
   */
  protocol: Protocol | undefined;
  diagnostics: Diagnostic[];
  /** The absolute path of the entry, then of each file that it imports, directly or not. */
  sources: string[];
}

const TIME_LIMIT_SECONDS = 10;

let workspace: Workspace | undefined;
/** The workspace holds one declaration at a time, so loads take turns. */
let previous: Promise<unknown> = Promise.resolve();

/** Type-checks and runs a declaration, and reads its model. Each call reads the user's files afresh. */
export function loadDeclaration(entry: string, seconds = TIME_LIMIT_SECONDS): Promise<Loaded> {
  const path = resolve(entry);
  const loading = previous.then(async () => {
    workspace ??= new Workspace();
    const sources = workspace.open(path);
    const { protocol, diagnostics = [] } = await load(workspace, sources, seconds).catch(
      (error: unknown): Partial<Loaded> => {
        // The checker recurses over types, which can nest far deeper than their syntax.
        if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
        return { diagnostics: [diagnostic("source-too-deep", { file: path, line: 1, column: 1 })] };
      },
    );
    return { protocol, diagnostics: distinct([...sources.diagnostics, ...diagnostics]), sources: sources.paths };
  });
  previous = loading.catch(() => undefined);
  return loading;
}

/** The compiler's time grows with the square of a file's length. Past this many recorded expressions, it shows. */
const LONG_DECLARATION = 3000;

async function load({ project }: Workspace, sources: Sources, seconds: number): Promise<Partial<Loaded>> {
  const program = project.getProgram().compilerObject;
  const files = sources.files.map(({ file }) => file.compilerNode);
  const syntax = syntaxErrors(program, files);
  if (syntax.length > 0 || !sources.complete) return { diagnostics: syntax };
  if (sources.diagnostics.length > 0) return { diagnostics: explain(typeMistakes(program, files)) };

  const trace = new Trace(project);
  const outcome = await run(sources.files, trace, seconds);
  if ("thrown" in outcome) return { diagnostics: explain(typeMistakes(program, files), outcome.thrown) };
  if ("diagnostics" in outcome) {
    const explained = explain(typeMistakes(program, files));
    const isNew = ({ at }: Diagnostic): boolean =>
      !explained.some((other) => other.at?.file === at?.file && other.at?.line === at?.line);
    return { diagnostics: [...explained, ...outcome.diagnostics.filter(isNew)] };
  }

  const checker = program.getTypeChecker();
  const exports = exportsOf(files[0]!, outcome, checker);
  const read = (mistakes: TypeMistake[]): Omit<Loaded, "sources"> => {
    const source = new SourceFacts(
      trace,
      checker,
      mistakes.map(({ node }) => node),
    );
    const protocol = readProtocol(exports, source, positionIn(files[0]!, 0));
    return { protocol, diagnostics: [...explain(mistakes), ...source.diagnostics] };
  };
  const unchecked = read([]);
  const tooDeep = unchecked.diagnostics.filter(({ code }) => code === "too-deep");
  if (tooDeep.length > 0 && trace.sites.length > LONG_DECLARATION) return { diagnostics: tooDeep };
  const mistakes = typeMistakes(program, files);
  return mistakes.length === 0 ? unchecked : read(mistakes);
}
