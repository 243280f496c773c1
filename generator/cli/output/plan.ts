import { join } from "node:path";
import type { Compiled } from "../../compile.ts";
import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import { identityOf, type Protocol } from "../../model/protocol.ts";
import { writeSnapshot } from "../../model/snapshot/write.ts";
import { load, type Inputs } from "../load.ts";
import { portablePath, realPath, shownPath } from "../paths.ts";
import type { Project, Declaration } from "../project.ts";
import { CURRENT_FILE } from "../releases/files.ts";
import { releasesLeftBehind } from "../releases/renamed.ts";
import { lostReleases, MANIFEST_FILE, manifestOf, stillHolds } from "./manifest.ts";

/** All that one protocol should have on disk. */
export interface Output {
  declaration: Declaration;
  protocol: Protocol;
  compiled: Compiled;
  folder: string;
  /** Those asked for, and those that the folder already holds. */
  targets: string[];
  /** By path inside the folder, in the order in which to write them. */
  files: Map<string, string>;
  snapshot: { path: string; text: string };
  /** The snapshot that it replaces, if that must be kept. */
  kept?: { path: string; text: string } | undefined;
}

export interface Planned {
  outputs: Output[];
  diagnostics: Diagnostic[];
  inputs: Inputs;
  /** The folders in which a new release or retirement would be an input too. */
  schemas: string[];
}

/** Works out the output of each protocol in memory. A faulty protocol gives diagnostics, and the others go on. */
export async function planOutputs({ root, declarations }: Project, releasing?: string): Promise<Planned> {
  const planned: Planned = { outputs: [], diagnostics: [], inputs: new Map(), schemas: [] };
  for (const declaration of declarations) {
    const { result, diagnostics, inputs, schemas, kept } = await load(declaration.entry, root, releasing);
    if (schemas) planned.schemas.push(schemas);
    for (const [file, digest] of inputs) planned.inputs.set(file, digest);
    planned.diagnostics = planned.diagnostics.concat(diagnostics);
    if (!result) continue;

    const { protocol, compiled } = result;
    const folder = declaration.out ?? realPath(join(root, "generated", protocol.name));
    const clash = clashOf({ declaration, protocol, folder }, planned.outputs);
    if (clash) {
      planned.diagnostics.push(clash);
      continue;
    }
    const { render, renderTargets, TARGETS } = await import("../../backends/index.ts");
    const { renderComponent } = await import("../../backends/component/index.ts");
    const code = render(compiled);
    const component = renderComponent(protocol.name, code, {
      root: portablePath(folder, root),
      entry: portablePath(root, declaration.entry),
      schemas: portablePath(root, schemas!),
      inputs: [...inputs]
        .map(([file, digest]) => ({ path: portablePath(root, file), digest }))
        .sort((a, b) => (a.path < b.path ? -1 : 1)),
    });
    // A build regenerates without `--target`, and must neither remove a target nor leave it stale.
    const targets = Object.keys(TARGETS).filter(
      (name) => declaration.targets.includes(name) || stillHolds(folder, TARGETS[name]!.folder),
    );
    const refusals = targets.flatMap((name) => TARGETS[name]!.check?.(protocol) ?? []);
    planned.diagnostics.push(...refusals);
    if (refusals.length > 0) continue;
    // If the process is killed part way, the manifest already owns each new file, and the origin still reads as stale.
    const written = [...code.files, ...renderTargets(targets, compiled, code), ...component];
    const files = new Map([[MANIFEST_FILE, manifestOf(written.map(([path]) => path))], ...written]);
    const snapshot = { path: join(schemas!, CURRENT_FILE), text: writeSnapshot(protocol) };
    const output = {
      declaration,
      protocol,
      compiled,
      folder,
      targets,
      files,
      snapshot,
      kept: kept && { ...kept, path: join(schemas!, kept.path) },
    };
    planned.diagnostics.push(...lostReleases(output));
    planned.outputs.push(output);
  }
  // A protocol with mistakes has no name yet, and its releases would seem to be nobody's.
  if (planned.diagnostics.length > 0) return planned;
  return {
    ...planned,
    diagnostics: releasesLeftBehind(
      root,
      planned.outputs.map(({ protocol }) => protocol),
    ),
  };
}

function clashOf(next: Pick<Output, "declaration" | "protocol" | "folder">, earlier: Output[]): Diagnostic | undefined {
  const { declaration, protocol, folder } = next;
  const sharedName = ({ protocol: other }: Output): string | undefined =>
    other.name === protocol.name
      ? other.name
      : identityOf(other) === identityOf(protocol)
        ? identityOf(other)
        : undefined;
  const other = earlier.find((output) => sharedName(output) || output.folder === folder);
  if (!other) return undefined;
  const entries = { first: shownPath(other.declaration.entry), second: shownPath(declaration.entry) };
  return sharedName(other)
    ? diagnostic("same-protocol-name", declaration.at, { name: sharedName(other)!, ...entries })
    : diagnostic("same-output-folder", declaration.at, { folder: shownPath(folder), ...entries });
}
