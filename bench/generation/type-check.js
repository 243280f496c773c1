// ts-morph alone. It does the least that checks the given declarations: no DOM, and no check of the language's own files.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";

// As in bin/wirepact.js, so that the two differ only in their work.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");

// An import would have Node scan the whole compiler for its exports first.
/** @type {import("ts-morph")} */
const { Project, ts } = createRequire(import.meta.url)("ts-morph");

const project = new Project({
  compilerOptions: {
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.es2023.d.ts"],
    types: [],
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
    paths: { wirepact: [fileURLToPath(new URL("../../dsl/language/index.ts", import.meta.url))] },
  },
});
for (const entry of process.argv.slice(2)) project.addSourceFileAtPath(entry);

const program = project.getProgram().compilerObject;
const files = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(process.cwd()));
const errors = files.flatMap((file) => program.getSemanticDiagnostics(file));
for (const { messageText } of errors) console.error(ts.flattenDiagnosticMessageText(messageText, "\n"));
process.exitCode = files.length > 0 && errors.length === 0 ? 0 : 1;
